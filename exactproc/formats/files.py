"""Bytes in and out: bounded reads, and writes that happen wholly or not at all."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeAlias

from exactproc.errors import Error, InputError, LimitError, TooLargeError

MAX_BYTES = 64 * 2**20
MAX_MESSAGE = 600

PathLike: TypeAlias = str | os.PathLike[str]


@contextmanager
def located(place: object = None) -> Iterator[None]:
    """Puts a file, row or key before the message of any error, and keeps that to one line."""
    prefix = "" if place is None else f"{place}: "
    try:
        yield
    except RecursionError:
        raise LimitError(_one_line(f"{prefix}nested too deeply")) from None
    except MemoryError:
        cause = "the model does not fit in memory (leave out its zeros, or its rarest edges)"
        raise LimitError(_one_line(prefix + cause)) from None
    except Error as error:
        raise type(error)(_one_line(f"{prefix}{error}")) from None


def _one_line(text: str) -> str:
    text = re.sub(r"[\0-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]", lambda m: repr(m[0])[1:-1], text)
    if len(text) > MAX_MESSAGE:
        text = f"{text[: MAX_MESSAGE // 2]} ... {text[-MAX_MESSAGE // 2 + 5 :]}"
    return text


def require_size(size: int) -> None:
    """Refuses more bytes than a model file may have."""
    if size > MAX_BYTES:
        raise TooLargeError(
            f"a model file may have at most {MAX_BYTES // 2**20} MiB "
            "(for a sparse model, an edge list such as .csv is the smallest)"
        )


def read_file(path: PathLike) -> bytes:
    """The bytes of a file that is within the limit."""
    try:
        with open(path, "rb") as stream:
            data = stream.read(MAX_BYTES + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot be read: {_cause(error)}") from None
    require_size(len(data))
    return data


def decoded(data: bytes) -> str:
    """UTF-8 text, with or without a byte-order mark, with every line ending made a newline."""
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"line {line} is not UTF-8 text (save the file as UTF-8)") from None
    if "\0" in text:
        raise InputError("holds zero bytes, so it is not UTF-8 text (save the file as UTF-8)")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def write_file(path: PathLike, content: str | bytes) -> None:
    """Writes a whole file, or leaves what was there. Text is written as UTF-8.

    A file that is replaced keeps its permissions, and a symbolic link is followed.
    """
    with located(os.fspath(path)):
        try:
            data = content.encode() if isinstance(content, str) else content
            if os.path.exists(path) and not os.path.isfile(path):
                Path(path).write_bytes(data)  # a device or a pipe is written to, not replaced
            else:
                _replace(Path(os.path.realpath(path)), data)
        except (OSError, ValueError) as error:
            raise InputError(f"cannot be written: {_cause(error)}") from None


def require_writable(path: PathLike) -> None:
    """Refuses a path that `write_file` would refuse, and changes nothing."""
    with located(os.fspath(path)):
        try:
            if os.path.isdir(path):
                raise IsADirectoryError("it is a folder")
            if os.path.isfile(path) or not os.path.exists(path):
                with suppress(FileNotFoundError):
                    os.stat(path)  # a name that is too long, or a loop of links
                (draft := _draft(Path(os.path.realpath(path)))).touch(exist_ok=False)
                draft.unlink()
        except (OSError, ValueError) as error:
            raise InputError(f"cannot be written: {_cause(error)}") from None


def _draft(target: Path) -> Path:
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError("the file is read-only")
    return target.with_name(f".exactproc-{os.urandom(8).hex()}")


def _replace(target: Path, data: bytes) -> None:
    draft = _draft(target)
    try:
        with draft.open("xb") as stream:
            if target.exists():
                shutil.copymode(target, draft)
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _cause(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error)
