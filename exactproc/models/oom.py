"""The observable operator model (thesis, Definition 2.30), in row convention."""

from collections.abc import Sequence
from copy import copy
from functools import partial
from typing import Any, Self

from exactproc.algebra import printing
from exactproc.algebra.exact.scalars import ONE, ZERO, Point, Rational, Scalar
from exactproc.algebra.geometry.cells import NONZERO
from exactproc.algebra.matrices import linear
from exactproc.algebra.matrices.linear import Vector
from exactproc.algebra.types import Assumption
from exactproc.algebra.values import Region, Value
from exactproc.errors import InputError
from exactproc.models import arrays, floats
from exactproc.models.arrays import MatricesLike, VectorLike
from exactproc.models.labels import ByText, Label, Labels, listing
from exactproc.models.machine import Machine
from exactproc.models.model import Model, machine_at
from exactproc.models.validation import Reader, Row


class OOM(Model):
    """An observable operator model, in which P(w) = initial · T_w · final.

    Axioms 1 and 2 are checked exactly. Whether every P(w) ≥ 0 is undecidable in general, so
    most measures are unknown unless an HMM of the same process, or an invariant cone, is found.

    Parameters
    ----------
    operators : mapping or array
        {symbol: T}, or an array T[symbol, row, column]. Entries may be negative.
    initial, final : sequence
        The initial row vector, and the evaluation form.
    assume : str or Region, optional
        The parameters' region. By default, where every entry is defined.
    name : str, optional
        The title of tables.

    References
    ----------
    Löhr (2009), Definition 2.30.

    Examples
    --------
    >>> coin = OOM({0: [["p"]], 1: [["1 - p"]]}, [1], [1], assume="0 < p < 1")
    >>> coin.operators[0]
    [[p]]
    """

    source: Model | None
    """A model of the same process from which this one was derived, and which vouches for it."""
    notes: tuple[str, ...] = ()
    """What there is to say of how it was made."""

    def __init__(
        self,
        operators: MatricesLike,
        initial: VectorLike,
        final: VectorLike,
        *,
        assume: Assumption = None,
        name: str | None = None,
    ):
        tables = arrays.by_symbol(operators, None)
        symbols = Labels.alphabet(tables)
        states = arrays.row_labels(next(iter(tables.values())), None)
        given = {"initial": arrays.vector(initial, states, "initial")}
        given["final"] = arrays.vector(final, states, "final")
        for symbol in symbols.items:
            rows = arrays.matrix(tables[symbol], states, states, f"the operator of {symbol}")
            given |= {f"the operator of {symbol}, row {i}": row for i, row in enumerate(rows)}
        reader = Reader(
            [Row(k, list(row.values()), partial(_entry, k, list(row))) for k, row in given.items()],
            assume,
        )
        reader.require_defined()
        start, end, *rows = (
            {j: x for j, x in zip(row, values) if x}
            for row, values in zip(given.values(), reader.values)
        )
        matrices = [rows[i : i + len(states)] for i in range(0, len(rows), len(states))]
        self._set(name=name, state_labels=states, symbol_labels=symbols, source=None)
        machine, numbers = (
            Machine(matrices, start, end),
            (x for r in reader.rows for x in r.numbers),
        )
        if radius := max(map(floats.radius, numbers), default=0):
            machine = _mended(machine, floats.slack(radius))
        self._set(general=machine, region=reader.region)
        self._require_axioms()

    @classmethod
    def of(
        cls, machine: Machine, symbols: Labels, region: Region, source: Model | None = None
    ) -> Self:
        """A model from parts that are already known to satisfy the axioms on the region."""
        states = Labels("state", range(machine.size))
        model = cls.__new__(cls)._set(name=None, state_labels=states, symbol_labels=symbols)
        return model._set(general=machine, region=region, source=source)

    def vouched_by(self, source: Model) -> Self:
        """The same model, with a source that is known to generate the same process."""
        return copy(self)._set(source=source)

    def _require_axioms(self) -> None:
        machine = self.general
        axioms: list[tuple[str, Scalar, Scalar]] = [
            ("initial · final", linear.dot(machine.initial, machine.final), ONE),
            *(
                (
                    f"entry {i} of (Σ T_d) · final",
                    linear.dot(row, machine.final),
                    machine.final.get(i, ZERO),
                )
                for i, row in enumerate(machine.chain)
            ),
        ]
        for subject, found, wanted in axioms:
            if self.region.where(found - wanted, NONZERO):
                found_text, wanted_text = map(printing.number_text, (found, wanted))
                raise InputError(f"{subject} is {found_text}, but an OOM needs {wanted_text}")

    def _values(self, vector: Vector) -> list[Value]:
        return [Value.of(vector.get(i, ZERO), self.region) for i in range(self.general.size)]

    @property
    def operators(self) -> dict[Label, list[list[Value]]]:
        """The matrix of each symbol."""
        matrices = zip(self.alphabet, self.general.matrices)
        return ByText(
            {symbol: [self._values(row) for row in matrix] for symbol, matrix in matrices}
        )

    @property
    def initial(self) -> Sequence[Value]:
        """The initial row vector."""
        return self._values(self.general.initial)

    @property
    def final(self) -> Sequence[Value]:
        """The evaluation form, as a column vector."""
        return self._values(self.general.final)

    def at(self, point: Point) -> Machine:
        return machine_at(self.general, point)

    def _ends(self, machine: Machine) -> list[Vector]:
        return [machine.initial, machine.final]

    def substitute(self, point: Point, domain: Region) -> Self:
        region = self._region_at(point, domain)
        source = self.source and self.source.substitute(point, domain)
        machine = machine_at(self.general, point)
        return self.of(machine, self.symbol_labels, region, source).named(self.name)

    def _data(self) -> tuple[Any, ...]:
        ends = (frozenset(vector.items()) for vector in (self.general.initial, self.general.final))
        return tuple(self.symbol_labels.positions), tuple(self.general.edges()), *ends

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, OOM):
            return NotImplemented
        is_same = self._data() == other._data() and self.region == other.region
        if not is_same:
            self._announce_where_unlike(other)
        return is_same

    def __hash__(self) -> int:
        return hash(self._data())

    def __repr__(self) -> str:
        scope = f"; for {self.region}" if self.parameters else ""
        return f"<OOM: size {self.general.size}; symbols {listing(self.alphabet)}{scope}>"


def _mended(machine: Machine, slack: float) -> Machine:
    """Where floats miss an axiom only by their rounding, its largest term makes up for that."""
    final, most = machine.final, Rational(*slack.as_integer_ratio())

    def mended(rows: Sequence[Vector], wanted: Scalar) -> list[Vector]:
        found = [dict(row) for row in rows]
        terms = [(row, j, x * final[j]) for row in found for j, x in row.items() if j in final]
        sizes = [abs(x) if isinstance(x, Rational) else ZERO for *_, x in terms]
        miss = wanted - sum(x for *_, x in terms)
        if sizes and isinstance(miss, Rational) and abs(miss) < most * max(sizes):
            row, j, _ = terms[sizes.index(max(sizes))]
            row[j] += miss / final[j]
        return found

    states = [mended(rows, final.get(i, ZERO)) for i, rows in enumerate(zip(*machine.matrices))]
    return Machine([list(rows) for rows in zip(*states)], mended([machine.initial], ONE)[0], final)


def _entry(row: str, positions: list[int], i: int) -> str:
    return f"{row}, entry {positions[i]}"
