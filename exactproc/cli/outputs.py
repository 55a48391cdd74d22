"""Where a command's output goes, and the checks that keep it from destroying anything."""

import os
import re
import sys
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import click

from exactproc import formats
from exactproc.cli.statuses import complain
from exactproc.errors import InputError
from exactproc.formats import dot, files, numpy_files
from exactproc.jobs.tasks import Failure
from exactproc.jobs.workers import Workers
from exactproc.render import terminal
from exactproc.render.grid import flat
from exactproc.render.styles import Style
from exactproc.render.tables import FORMATS, Table

READING_SECONDS = 5
"""A file that takes longer than this to read is taken for a model."""

_ONLY_MODELS = (".toml", ".yaml", ".yml", ".npy", ".npz", ".tra", ".drn", ".cmpy")
_MENDABLE = re.compile("normalize=|initial=|layout=|assume=|sum to [0-9]|of its own|spell it")
"""Errors of a file that holds a model, although it does not load as it stands."""


def check_target(
    target: str | None, inputs: Iterable[str | Path | None], *, is_model: bool = False
) -> None:
    """Refuses, before any work, an output that cannot be written, or would replace a model."""
    if target is None or target == "-":
        return _require_standard_output()
    if not target:
        raise InputError("the name of the output is empty, so it cannot be written")
    files.require_writable(target)
    if not os.path.isfile(target):
        return None
    if any(x and os.path.isfile(x) and os.path.samefile(x, target) for x in inputs):
        raise InputError(f"{target} is also an input, and would be lost (write to another file)")
    if not is_model and _holds_model(Path(target)):
        raise InputError(f"{target} holds a model, which would be lost (write to another file)")
    return None


def _require_standard_output() -> None:
    try:
        os.write(1, b"")
    except OSError as error:
        raise InputError(f"the output cannot be written: {error.strerror}") from None


def _holds_model(path: Path) -> bool:
    suffix = path.suffix.lower()
    if suffix not in formats.SUFFIXES or not path.stat().st_size:
        return False
    if suffix in _ONLY_MODELS:
        return not (suffix in (".npy", ".npz") and numpy_files.holds_sample(path))
    with Workers(each=READING_SECONDS) as pool:
        (found,) = pool.run([partial(_is_users_model, path)])
    if isinstance(found, Failure):
        return found.undecided or bool(_MENDABLE.search(found.reason))
    return bool(found)


def _is_users_model(path: Path) -> bool:
    """A diagram or a table of ours may load, but it was made from a model that is elsewhere."""
    from exactproc.formats import matrix_tables, sheets  # loaded on first use

    with path.open(encoding="utf-8", errors="replace") as stream:
        start = stream.read(2**16)
    is_ours = dot.LEGEND in start or "─────" in start or re.match(r".*,unit\n", start)
    is_sample = re.fullmatch(r"[\w\n]+", start)  # a model has more than one cell on a line
    if is_ours or is_sample:
        return False
    with suppress(InputError):  # emissions are half of a model, and do not load alone
        if matrix_tables.holds_emissions(sheets.Sheet(start, has_counts=False)):
            return True
    return formats.load(path) is not None


def emit(content: str | bytes, target: str | None) -> None:
    """To the file, whole or not at all; without one, to standard output."""
    if target is not None and target != "-":
        return files.write_file(target, content)
    try:
        click.echo(content, nl=False)
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # or Python would try again as it exits
        if not isinstance(error, BrokenPipeError):  # a reader such as `head` has seen enough
            raise InputError(f"the output cannot be written: {error.strerror}") from None


def mention(notes: Iterable[str]) -> None:
    """Notes on adjusted input, for which the output has no place."""
    for note in dict.fromkeys(notes):
        complain(f"note: {note}")


@dataclass(frozen=True)
class Output:
    """Where a table goes, and in which format."""

    format: str
    standalone: bool
    target: str | None

    @staticmethod
    def of(given: dict[str, Any], inputs: Iterable[str | Path] = ()) -> "Output":
        """From the `reporting` options."""
        target, standalone = given["output"], given["standalone"]
        check_target(target, [*inputs, given.get("emission")])
        suffix = Path(target or "").suffix.lower()
        if suffix in (".pdf", ".png", ".svg", ".xlsx", ".docx"):
            raise InputError(f"{target}: tables are written as {', '.join(FORMATS)}")
        format = given["format"] or FORMATS.get(suffix, "latex" if standalone else "text")
        if standalone and format != "latex":
            raise InputError(f"--standalone is for LaTeX, not {format}")
        return Output(format, standalone, None if target == "-" else target)

    def style(self, given: dict[str, Any], show: str = "both") -> Style:
        """From the `numbers` options."""
        return Style(
            2 if given.get("bits") else None,
            given.get("show") or show,
            given.get("digits", 6),
            given.get("binary_entropy", False),
            typeset=self.format in ("latex", "html"),
        )

    def report_style(self, given: dict[str, Any], *, in_pipes: bool) -> Style:
        """The same, abridged for text that goes to a terminal, or `in_pipes` to any reader."""
        is_read = self.format == "text" and not self.target and (in_pipes or sys.stdout.isatty())
        is_asked = given.get("show") in ("exact", "both")
        return replace(self.style(given), is_abridged=is_read and not is_asked)

    def sparing(self, statuses: Iterable[str]) -> "Output":
        """Standard output, if every result has failed and the file holds earlier ones."""
        has_failed = set(statuses) <= {"error", "unknown"}
        if not (has_failed and self.target and os.path.isfile(self.target)):
            return self
        complain(f"there is no result, so {self.target} is kept as it was")
        return Output("text", False, None)

    def write(self, table: Table, notes: Iterable[str] = ()) -> None:
        """Only a terminal gets colours. The `notes` that the output lacks go to standard error."""
        own = table.data if self.format == "json" else None
        shown = str(own.get("notes", "")) if own else flat(*table.notes)
        mention(note for note in notes if self.format == "csv" or note not in shown)
        if self.format == "text" and self.target is None and sys.stdout.isatty():
            emit(terminal.fitted(table), None)
        else:
            emit(table.written(self.format, self.standalone), self.target)
