"""`sample`."""

import csv
import io
import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import exactproc as xp
from exactproc import guards
from exactproc.cli import files, session, subjects
from exactproc.errors import InputError, excerpt
from exactproc.formats import numpy_files, saving
from exactproc.models.model import Model

if TYPE_CHECKING:
    from exactproc.models.tensors import Integers

_FORMATS = ("txt", "csv", "npy", "npz")
MAX_TEXT = 2**30
"""In bytes."""


@click.command()
@click.argument("model")
@click.option(
    "-n", "--length", type=click.IntRange(1), default=100, metavar="N", help="Symbols each (100)."
)
@click.option("--count", type=click.IntRange(1), default=1, metavar="N", help="Sequences (1).")
@click.option("--seed", type=click.IntRange(0), metavar="N", help="Makes the sample repeatable.")
@click.option("--beliefs", is_flag=True, help="Add the belief after every prefix to an .npz.")
@click.option(
    "--format",
    type=click.Choice(_FORMATS, case_sensitive=False),
    help="By default what the suffix of -o names, else txt.",
)
@session.options(session.output, subjects.options(), session.timeout)
def sample(model: str, **given: Any) -> None:
    """Draw random sequences from a process.

    Text and CSV have the symbols of one sequence on each line. NumPy's files have their positions
    in the alphabet.

    \b
    Examples:
      exactproc sample even --at p=1/2 --length 60 --count 3 --seed 1
      exactproc sample mess3 --at x=0.05,a=0.85 --count 10000 --beliefs -o data.npz
    """
    format = given["format"] or Path(given["output"] or "").suffix[1:].lower() or "txt"
    if format not in _FORMATS:
        raise InputError(f"{given['output']}: a sample is written as .{', .'.join(_FORMATS)}")
    if given["beliefs"] and format != "npz":
        raise InputError("--beliefs needs an archive: give -o FILE.npz")
    if format in ("npy", "npz") and given["output"] in (None, "-") and sys.stdout.isatty():
        raise InputError(f"{format} is not for a terminal: give -o FILE")
    files.made(partial(_sampled, format), model, given)


def _sampled(format: str, model: Model, given: dict[str, Any]) -> bytes:
    from exactproc.models import tensors

    symbols = [str(symbol) for symbol in model.alphabet]
    count, length = given["count"], given["length"]
    if format in ("txt", "csv"):
        cells, separator = _cells(symbols, format)
        size = (max(map(len, cells)) + len(separator)) * length * count
        guards.require("the bytes of a sample as text", size, MAX_TEXT, "draw it in batches")
    if given["beliefs"]:
        shape = count, length + 1, len(model.states)
        tensors.require_few(shape, "an array of beliefs", "draw it in batches")
    sequences = xp.sample(model, length, count, given["seed"])
    beliefs = xp.belief_array(model, sequences) if given["beliefs"] else None
    if format == "npy":
        return numpy_files.to_npy(sequences)
    if format != "npz":
        return _lines(sequences, cells, separator)
    more = {} if beliefs is None else {"beliefs": beliefs, "states": list(map(str, model.states))}
    return numpy_files.to_npz({"sequences": sequences, "alphabet": symbols, **more})


def _cells(symbols: list[str], format: str) -> tuple[list[bytes], bytes]:
    """Each symbol as it is written, and what stands between two."""
    if format == "txt":
        if odd := [x for x in symbols if x.split() != [x] or not x.isprintable()]:
            raise InputError(f"the symbol {excerpt(odd[0])} would be unclear as text (write .npz)")
        return [x.encode() for x in symbols], b" " * any(len(x) > 1 for x in symbols)
    cells = []
    for symbol in symbols:
        if saving.is_formula(symbol) or "\0" in symbol:
            raise InputError(f"the symbol {excerpt(symbol)} is not safe in CSV (write .npz)")
        csv.writer(stream := io.StringIO()).writerow([symbol])
        cells.append(stream.getvalue()[:-2].encode(errors="backslashreplace"))
    return cells, b","


def _lines(sequences: "Integers", cells: list[bytes], separator: bytes) -> bytes:
    import numpy as np

    # NumPy pads short cells with zero bytes, which no symbol has.
    inner, last = (np.array([cell + end for cell in cells]) for end in (separator, b"\n"))
    parts = inner.take(sequences[:, :-1]), last.take(sequences[:, -1:])
    return np.hstack([x.view(np.uint8) for x in parts]).tobytes().replace(b"\0", b"")
