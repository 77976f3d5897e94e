"""Results of racksim as pandas DataFrames.

>>> result = racksim.load("chat.h5")
>>> result.requests.latency_s.quantile(0.99)
"""

from racksim._errors import NewerFormatError, RacksimError, ResultFileError
from racksim._loader import load
from racksim._result import Result

__all__ = ["NewerFormatError", "RacksimError", "Result", "ResultFileError", "load"]
