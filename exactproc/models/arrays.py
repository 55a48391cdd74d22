"""Users' matrices and vectors: nested sequences, arrays, SymPy matrices, or mappings by label."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any, Protocol, TypeAlias

from exactproc import guards
from exactproc.algebra.types import ByLabel, NumberLike
from exactproc.errors import InputError, excerpt
from exactproc.models import frames
from exactproc.models.labels import Label, Labels


class Array(Protocol):
    """A NumPy array, a SciPy sparse matrix, a SymPy matrix, or a pandas frame or series."""

    @property
    def shape(self) -> tuple[int, ...]:
        """The length of each axis."""


VectorLike: TypeAlias = Sequence[NumberLike] | ByLabel[NumberLike] | Array
"""Numbers in the order of the states, or by label."""

MatrixLike: TypeAlias = Sequence[VectorLike] | ByLabel[VectorLike] | Array
"""Rows in the order of the states, or by label."""

MatricesLike: TypeAlias = Sequence[MatrixLike] | ByLabel[MatrixLike] | Array
"""A matrix for each symbol."""

InitialLike: TypeAlias = VectorLike | Label | None
"""A law on the states, one state, or None for the invariant distribution."""


def items(x: Any, subject: str) -> list[Any]:
    """The members of a sequence or array."""
    if type(x) in (list, tuple):
        return list(x)
    if hasattr(x, "is_Matrix") and x.is_Matrix:
        return list(x.tolist())
    if hasattr(x, "getA"):  # NumPy's matrix, whose rows are matrices again
        return list(x.getA())
    if hasattr(x, "iloc"):
        return list(frames.plain(x, by_position=False).values())
    if hasattr(x, "tocsr"):
        guards.require_few_states(max(x.shape))
        return _sparse_rows(x.tocsr(copy=True))
    if (
        isinstance(x, str | bytes | Mapping)
        or not isinstance(x, Iterable)
        or not getattr(x, "ndim", 1)
    ):
        raise InputError(f"{subject} must be a list, not {excerpt(x)}")
    if hasattr(x, "dtype") and hasattr(x, "flat"):
        return frames.entries(x)
    return guards.listed(x, f"the number of items in {subject}")


class _ByPosition(dict[int, Any]):
    """A row of a SciPy sparse matrix."""

    length = 0


def _sparse_rows(x: Any) -> list[_ByPosition]:
    x.sum_duplicates()
    ends, columns, entries = x.indptr.tolist(), x.indices.tolist(), frames.entries(x.data)
    rows = [_ByPosition(zip(columns[i:j], entries[i:j])) for i, j in pairwise(ends)]
    for row in rows:
        row.length = x.shape[-1]
    return rows


def is_labelled(x: Any) -> bool:
    """Whether a row gives its entries by label."""
    return isinstance(x, Mapping) and not isinstance(x, _ByPosition)


def unframed(x: Any, labels: Labels) -> Any:
    """`frames.plain`. The numbers that pandas gives to rows are labels where they are these."""
    if not hasattr(x, "iloc"):
        return x
    return frames.plain(x, by_position=set(map(str, x.index)) != labels.positions.keys())


def vector(x: Any, labels: Labels, subject: str) -> dict[int, Any]:
    """The entries by position, from a mapping by label or a sequence with one for each label."""
    if isinstance(x, _ByPosition):
        _require_length(x.length, labels, subject)
        return x
    if isinstance(x := unframed(x, labels), Mapping):
        try:
            found = {labels.index(label): entry for label, entry in x.items()}
        except InputError as error:
            raise InputError(f"{subject}: {error}") from None
        if len(found) < len(x):
            raise InputError(f"{subject} names one {labels.kind} twice")
        return found
    entries = list(x) if getattr(x, "is_Matrix", False) else items(x, subject)
    _require_length(len(entries), labels, subject)
    return dict(enumerate(entries))


def _require_length(length: int, labels: Labels, subject: str) -> None:
    if length != len(labels):
        raise InputError(f"{subject} has {length} entries for {len(labels)} {labels.kind}s")


def matrix(x: Any, rows: Labels, columns: Labels, subject: str) -> list[dict[int, Any]]:
    """The rows, each by position, without the plain zeros."""
    given = vector(x if isinstance(x, Mapping) else items(x, subject), rows, subject)
    found = (
        vector(given.get(i, {}), columns, f"{subject}, row {g}") for i, g in enumerate(rows.items)
    )
    return [{j: y for j, y in row.items() if type(y) not in (int, float) or y} for row in found]


def row_labels(x: Any, given: Sequence[Label] | None, kind: str = "state") -> Labels:
    """The labels given; else the keys of a mapping; else 0, 1, ..."""
    if given is None and isinstance(x, _ByPosition):
        given = range(x.length)
    if given is None:
        given = list(x if isinstance(x, Mapping) else range(len(items(x, f"the {kind}s' table"))))
    listed = list(given) if isinstance(given, str | Mapping) else items(given, f"the {kind}s")
    if kind == "state":
        guards.require_few_states(len(listed))
    labels = Labels(kind, listed)
    if len(labels) < len(listed):
        raise InputError(f"two {kind}s have the same name")
    if not labels:
        raise InputError(f"a model needs at least one {kind}")
    return labels


def by_symbol(matrices: Any, symbols: Sequence[Label] | None) -> dict[Label, Any]:
    """A matrix for each symbol, from a mapping or from an array T[symbol, source, target]."""
    labels = row_labels(matrices, symbols, "symbol")
    found = vector(matrices, labels, "the matrices")
    return {symbol: frames.square(found.get(i, {})) for i, symbol in enumerate(labels.items)}
