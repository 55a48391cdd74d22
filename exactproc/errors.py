"""The errors that exactproc raises on purpose."""


class Error(Exception):
    """Base of every error raised by exactproc."""


class InputError(Error, ValueError):
    """The input is malformed, ambiguous, or not what it claims to be."""


class DomainError(InputError):
    """A formula has no value at a point where one is needed."""


class UndecidedError(Error):
    """The question is well posed, but the answer could not be established."""


class LimitError(Error):
    """A size limit was passed or a budget was spent."""


class TooLargeError(LimitError):
    """The input itself is past a limit, so a command treats it as bad input."""


class FormulaTooLargeError(LimitError):
    """The limit is on a formula, so with numbers for its parameters there may be an answer."""


def excerpt(thing: object, most: int = 60) -> str:
    """Users' input for a message: quoted, on one line, and cut short if it is long."""
    try:
        text = repr(thing)
    except (RecursionError, ValueError):  # too deep, or an integer of too many digits
        return f"a very large {type(thing).__name__}"
    return text if len(text) <= most else text[: most - 3] + "..."
