"""Refusals: every one is about the input, and names its cause."""


class InputError(ValueError):
    """The input cannot be answered as it stands."""


class LimitError(InputError):
    """The input is past one of the stated limits."""
