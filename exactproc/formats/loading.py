"""`load`: from a file, or from arrays in memory, to a model."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Protocol

from exactproc.algebra.types import Assumption
from exactproc.errors import InputError, excerpt
from exactproc.formats import (
    documents,
    dot,
    fields,
    native,
    numpy_files,
    peers,
)
from exactproc.formats.files import PathLike, decoded, located, read_file
from exactproc.formats.requests import LAYOUTS, Layout, Request
from exactproc.models import flavours, frames
from exactproc.models.arrays import InitialLike, MatricesLike, MatrixLike
from exactproc.models.flavours import Options
from exactproc.models.garbage import uncollected
from exactproc.models.hmm import HMM
from exactproc.models.labels import Label
from exactproc.models.model import Model

NAME_LINE = "# name: "
"""How the formats that are lists of edges keep a model's name."""


class Fitted(Protocol):
    """A fitted hmmlearn model."""

    transmat_: object


def _document(data: Any, options: Options) -> Model:
    if peers.is_sofic(fields.as_table(data)):
        return peers.sofic(data, options)
    return (peers.emic if peers.is_emic(data) else native.read)(data, options)


def _axes(x: Any) -> int:
    if isinstance(x, list | tuple):
        return 1 + (_axes(x[0]) if x else 0)
    return len(getattr(x, "shape", ()))


def _array(data: Any, request: Request) -> Model:
    if _axes(data) < 2:
        raise InputError("expected an array T[symbol, source, target] or P[source, target]")
    if _axes(data) == 2 and request.emission:
        return HMM.of(request.chain(data))
    return native.read({"matrices" if _axes(data) == 3 else "transitions": data}, request.whole())


def _archive(arrays: dict[str, Any], request: Request) -> Model:
    """Arrays that `numpy.savez` has only numbered are known by their shapes."""
    if not arrays or arrays.keys() != {f"arr_{i}" for i in range(len(arrays))}:
        return native.read(arrays, request.whole())
    listed = [arrays[f"arr_{i}"] for i in range(len(arrays))]
    if len(listed) == 1:
        return _array(listed[0], request)
    if (three := _hmmlearn_arrays(listed)) is not None:
        return native.read(dict(zip(native.HMMLEARN, three)), request.whole())
    # Square matrices could be one for each symbol, or transitions and emissions.
    keys = {"matrices": listed}, dict(zip(("transitions", "emission"), listed))
    for document in keys[: 1 + (len(listed) == 2)]:
        try:
            return native.read(document, request.whole()._replace(normalize=False))
        except InputError as error:
            cause = str(error).partition(" (pass norm")[0]
    raise InputError(
        f"{cause} (name the arrays in numpy.savez: matrices, or transitions and emission)"
    )


def _exported(kind: str, data: bytes, request: Request) -> Model:
    from exactproc.formats import model_checkers

    return (model_checkers.tra if kind == "tra" else model_checkers.drn)(decoded(data), request)


def _table(data: bytes, request: Request) -> Model:
    from exactproc.formats import tables  # loaded on first use, to keep `import exactproc` quick

    text = decoded(data)
    name = re.match(f"{NAME_LINE}(.*)", text)
    return tables.read(text[name.end() :] if name else text, request).named(name and name[1])


_READERS: dict[str, Callable[[bytes, Request], Model]] = {
    "toml": lambda data, asked: native.read(documents.from_toml(decoded(data)), asked.whole()),
    "json": lambda data, asked: _document(documents.from_json(decoded(data)), asked.whole()),
    "yaml": lambda data, asked: _document(documents.from_yaml(decoded(data)), asked.whole()),
    "csv": _table,
    "dot": lambda data, asked: dot.read(decoded(data), asked.whole()),
    "tra": partial(_exported, "tra"),
    "drn": partial(_exported, "drn"),
    "npy": lambda data, asked: _array(numpy_files.from_npy(data), asked),
    "npz": lambda data, asked: _archive(numpy_files.from_npz(data), asked),
}
_ALIASES = {"yml": "yaml", "gv": "dot"} | dict.fromkeys(("tsv", "txt", "dat", "cmpy"), "csv")
SUFFIXES = tuple(f".{name}" for name in (*_READERS, *_ALIASES))
"""The endings of the files that `load` reads."""


def loads(
    content: str | bytes,
    format: str,
    normalize: bool = False,
    *,
    initial: InitialLike = None,
    assume: Assumption = None,
    layout: Layout | None = None,
    emission: PathLike | MatrixLike | None = None,
) -> Model:
    """Like `load`, for the content of a file.

    Parameters
    ----------
    content : str or bytes
    format : str
        The suffix that the file would have.
    normalize, initial, assume, layout, emission
        As for `load`.

    Returns
    -------
    HMM or OOM

    Examples
    --------
    >>> loads("from;rain;sun\\nrain;0,5;0,5\\nsun;0,25;0,75", "csv").initial
    {'rain': 1/3, 'sun': 2/3}
    """
    data = content.encode(errors="surrogatepass") if isinstance(content, str) else content
    with located():
        return _reader(format)(
            data, _request(Options(initial, assume, normalize), layout, emission)
        )


def _reader(format: str) -> Callable[[bytes, Request], Model]:
    name = format.lower().removeprefix(".")
    if f".{name}" not in SUFFIXES:
        raise InputError(f"the suffix {excerpt(format)} is not one of {', '.join(SUFFIXES)}")
    return _READERS[_ALIASES.get(name, name)]


def load(
    path: PathLike | MatrixLike | MatricesLike | Fitted,
    normalize: bool = False,
    *,
    initial: InitialLike = None,
    assume: Assumption = None,
    layout: Layout | None = None,
    emission: PathLike | MatrixLike | None = None,
) -> Model:
    """The model in a file, or in arrays.

    Parameters
    ----------
    path : str, Path or array
        A file, whose suffix tells its format. Or a transition matrix, a matrix for each symbol, a
        pandas frame, or a fitted hmmlearn model or its three arrays.
    normalize : bool
        Whether to rescale rows that do not sum to 1, such as counts.
    initial : mapping, sequence or state, optional
        Replaces the file's initial law.
    assume : str or Region, optional
        Narrows the file's region.
    layout : {"matrix", "edges", "cmpy"}, optional
        Chooses among the readings of a table that has several.
    emission : str, Path or matrix, optional
        For each state of a transition matrix, the law of the symbol that it emits before it moves.

    Returns
    -------
    HMM or OOM
        Its `notes` say how the input was adjusted.

    Examples
    --------
    >>> load([[18, 2], [4, 6]], normalize=True).initial
    {0: 4/5, 1: 1/5}
    """
    request = _request(Options(initial, assume, normalize), layout, emission)
    if not isinstance(path, str | os.PathLike):
        with located():
            return _in_memory(path, request)
    with located(os.fspath(path)):
        data = read_file(path)
        with uncollected():
            return _reader(Path(path).suffix)(data, request)


def _request(options: Options, layout: Layout | None, emission: Any) -> Request:
    if layout is not None and layout not in LAYOUTS:
        raise InputError(f"layout is one of {', '.join(LAYOUTS)}, not {excerpt(layout)}")

    def matrix(states: Sequence[Label]) -> tuple[Any, list[str]]:
        if not isinstance(emission, str | os.PathLike):
            return emission, []
        with located(os.fspath(emission)):
            data, suffix = read_file(emission), Path(emission).suffix
            if suffix.lower() == ".npy":
                return numpy_files.from_npy(data), []
            if _reader(suffix) is not _table:
                raise InputError("emissions are read from a table, such as .csv, or from .npy")
            from exactproc.formats import matrix_tables, sheets

            return matrix_tables.emission(sheets.Sheet(decoded(data), options.normalize), states)

    return Request(options, layout, None if emission is None else matrix)


def _in_memory(x: Any, request: Request) -> HMM:
    if frames.is_frame(x):
        has_symbols = len((frames.edges(x) or [()])[0]) == 4
        return HMM.of(request.edges(x) if has_symbols else request.chain(flavours.transitions(x)))
    if arrays := _hmmlearn_arrays(x):
        start, moves, emission = arrays
        options = request.whole()
        options = options._replace(initial=start) if options.initial is None else options
        return HMM.of(flavours.state_emitting(moves, emission, None, None, options))
    if _axes(x) == 3 or isinstance(x, Mapping):
        return HMM.of(flavours.matrices(x, None, None, request.whole()))
    if _axes(x) == 2:
        return HMM.of(request.chain(x))
    raise InputError(f"load takes a path, a matrix or an array of matrices, not {excerpt(x)}")


def _hmmlearn_arrays(x: Any) -> list[Any] | None:
    """The three arrays of an hmmlearn model, or of a list or mapping that holds them."""
    names = [f"{name}_" for name in native.HMMLEARN]
    if isinstance(x, list | tuple):
        return list(x) if list(map(_axes, x[:4])) == [1, 2, 2] else None
    if isinstance(x, Mapping):
        keyed = {f"{str(key).rstrip('_')}_": array for key, array in x.items()}
        return [keyed[name] for name in names] if keyed.keys() == set(names) else None
    if not (hasattr(x, "transmat_") or hasattr(x, "n_components")):
        return None
    if missing := [name for name in names if not hasattr(x, name)]:
        raise InputError(f"this {type(x).__name__} has no {missing[0]} (fit a CategoricalHMM)")
    trials = getattr(x, "n_trials", 1)
    if trials is None or any(n != 1 for n in getattr(trials, "flat", [trials])):
        raise InputError("unless n_trials is 1, this model emits counts (use a CategoricalHMM)")
    return [getattr(x, name) for name in names]
