"""The exceptions that this package raises."""


class RacksimError(Exception):
    """The base of this package's exceptions."""


class ResultFileError(RacksimError):
    """The file is not a racksim result, or is damaged."""


class NewerFormatError(ResultFileError):
    """The file has a format that only a newer racksim can read."""
