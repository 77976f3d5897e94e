"""One self-contained HTML page about a result. docs/plots.md describes it.

>>> racksim.report.write("chat.h5", "chat.html")
"""

from racksim.report._command import main
from racksim.report._page import render, write

__all__ = ["main", "render", "write"]
