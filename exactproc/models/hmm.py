"""The transition-emitting hidden Markov model (thesis, Definition 2.4)."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple, Self

from exactproc.algebra import cases, ledger, printing
from exactproc.algebra.driver import Driver
from exactproc.algebra.exact import scalars
from exactproc.algebra.exact.fields import Element
from exactproc.algebra.exact.scalars import Point, Scalar
from exactproc.algebra.geometry.cells import ZERO
from exactproc.algebra.matrices import sparse
from exactproc.algebra.matrices.linear import Vector
from exactproc.algebra.outcomes import Origin
from exactproc.algebra.reals import forms
from exactproc.algebra.types import Assumption
from exactproc.algebra.values import NOWHERE, Region, Value
from exactproc.errors import InputError
from exactproc.models import continuation, flavours, validation
from exactproc.models.arrays import InitialLike, MatricesLike, MatrixLike
from exactproc.models.distributions import driven_distribution
from exactproc.models.edges import Description, EdgesLike, describe, edge_name
from exactproc.models.flavours import Options
from exactproc.models.garbage import uncollected
from exactproc.models.labels import Distribution, Label, listing
from exactproc.models.machine import Machine
from exactproc.models.model import Model, machine_at


class Edge(NamedTuple):
    """From `source`, emit `symbol` and move to `target` with this probability."""

    source: Label
    target: Label
    symbol: Label
    probability: Value


class HMM(Model):
    """A hidden Markov model that emits a symbol on each transition.

    Parameters
    ----------
    edges : iterable of (source, target, symbol, probability), or str
        Also a pandas frame with those headings, or an edge string such as "A A 0 p; A A 1 1-p".
    initial : mapping, sequence or state, optional
        The initial law μ. By default the invariant distribution, and its limit at parameter values
        where that is not unique.
    assume : str or Region, optional
        The parameters' region. By default, where every probability is positive.
    normalize : bool
        Whether to rescale rows that do not sum to 1, such as counts.
    name : str, optional
        The title of tables and diagrams.

    References
    ----------
    Löhr (2009), Definition 2.4.

    Examples
    --------
    >>> m = HMM([("A", "A", 0, "1 - p"), ("A", "B", 1, "p"), ("B", "A", 1, 1)])
    >>> m.region
    0 < p < 1
    >>> m.subs({"p": "1/2"}).initial
    {'A': 2/3, 'B': 1/3}
    """

    adjustments: tuple[str, ...]
    """How the input was read other than literally, such as a rescaled row."""
    _whole: Region
    """The region before any `restricted`, from which limits of μ are taken."""

    def __init__(
        self,
        edges: EdgesLike,
        *,
        initial: InitialLike = None,
        assume: Assumption = None,
        normalize: bool = False,
        name: str | None = None,
    ):
        self._fill(describe(edges, initial, assume, normalize), name)

    @classmethod
    def of(cls, description: Description, name: str | None = None) -> Self:
        """A model from parts that are already known to be valid on the region."""
        return cls.__new__(cls)._fill(description, name)

    @uncollected()
    def _fill(self, description: Description, name: str | None) -> Self:
        states, symbols, machine, region, notes, rounding, is_interior = description
        self._set(name=name, state_labels=states, symbol_labels=symbols, general=machine)
        self._set(region=region, _whole=region, adjustments=notes, rounding=rounding)
        if is_interior:
            self._set(_vanishing_entries=[])
        if machine.given_initial is None and self._unique_stratum is None:
            classes = machine_at(machine, region.strata()[0][1]).closed_classes
            names = listing("{" + listing(states.spelled(each)) + "}" for each in classes)
            raise InputError(
                f"there are several invariant distributions, one for each closed class: {names} "
                "(pass initial= to choose)"
            )
        return self

    @classmethod
    def from_matrices(
        cls,
        matrices: MatricesLike,
        *,
        states: Sequence[Label] | None = None,
        alphabet: Sequence[Label] | None = None,
        initial: InitialLike = None,
        assume: Assumption = None,
        normalize: bool = False,
    ) -> Self:
        """The model with a matrix for each symbol.

        Parameters
        ----------
        matrices : mapping or array
            {symbol: T}, or an array T[symbol, source, target]. Rows are sources.
        states, alphabet : sequence, optional
            The labels, if the matrices have none.
        initial, assume, normalize
            As for `HMM`.

        Examples
        --------
        >>> HMM.from_matrices({"a": [["1/2", 0], [1, 0]], "b": [[0, "1/2"], [0, 0]]}).initial
        {0: 2/3, 1: 1/3}
        """
        options = Options(initial, assume, normalize)
        return cls.of(flavours.matrices(matrices, states, alphabet, options))

    @classmethod
    def from_markov_chain(
        cls,
        transitions: MatrixLike,
        *,
        states: Sequence[Label] | None = None,
        initial: InitialLike = None,
        assume: Assumption = None,
        normalize: bool = False,
    ) -> Self:
        """A Markov chain, which emits the state that it enters (thesis, Definition 2.1).

        `initial` is the law of the first symbol, so one that is not invariant adds a start state.

        Parameters
        ----------
        transitions : matrix
            The chain's transition matrix. Rows are sources.
        states : sequence, optional
            The labels of the rows, if the matrix has none.
        initial, assume, normalize
            As for `HMM`.

        Examples
        --------
        >>> HMM.from_markov_chain([[0.9, 0.1], [0.4, 0.6]], states=["dry", "wet"]).initial
        {'dry': 4/5, 'wet': 1/5}
        """
        options = Options(initial, assume, normalize)
        return cls.of(flavours.markov_chain(transitions, states, options))

    @classmethod
    def from_state_emitting(
        cls,
        transitions: MatrixLike,
        emission: MatrixLike,
        *,
        states: Sequence[Label] | None = None,
        alphabet: Sequence[Label] | None = None,
        initial: InitialLike = None,
        assume: Assumption = None,
        normalize: bool = False,
    ) -> Self:
        """A model whose current state emits, and then moves (thesis, Definition 2.3).

        Parameters
        ----------
        transitions : matrix
            The chain's transition matrix. Rows are sources.
        emission : matrix
            For each state, the law of its symbol.
        states, alphabet : sequence, optional
            The labels, if the matrices have none.
        initial, assume, normalize
            As for `HMM`.

        Examples
        --------
        >>> HMM.from_state_emitting([[0, 1], [1, 0]], [[1, 0], ["1/2", "1/2"]]).edges[-1]
        Edge(source=1, target=0, symbol=1, probability=1/2)
        """
        options = Options(initial, assume, normalize)
        return cls.of(flavours.state_emitting(transitions, emission, states, alphabet, options))

    @classmethod
    def from_functional(
        cls,
        transitions: MatrixLike,
        output: flavours.Output,
        *,
        states: Sequence[Label] | None = None,
        initial: InitialLike = None,
        assume: Assumption = None,
        normalize: bool = False,
    ) -> Self:
        """A Markov chain seen through a function of its state (thesis, Definition 2.2).

        Parameters
        ----------
        transitions : matrix
            The chain's transition matrix. Rows are sources.
        output : function, mapping or sequence
            The symbol of each state.
        states : sequence, optional
            The labels of the rows, if the matrix has none.
        initial, assume, normalize
            As for `HMM`.

        Examples
        --------
        >>> HMM.from_functional([[0, 1, 0], [0, 0, 1], [1, 0, 0]], "aab").alphabet
        ('a', 'b')
        """
        options = Options(initial, assume, normalize)
        return cls.of(flavours.functional(transitions, output, states, options))

    @classmethod
    def from_partially_observed(
        cls,
        transitions: MatrixLike,
        *,
        states: Sequence[Label] | None = None,
        initial: InitialLike = None,
        assume: Assumption = None,
        normalize: bool = False,
    ) -> Self:
        """A chain on (hidden state, symbol) pairs whose symbol is seen (thesis, Definition 2.5).

        Parameters
        ----------
        transitions : matrix
            The chain's transition matrix. Rows are sources.
        states : sequence of pairs, optional
            The labels of the rows, if the matrix has none.
        initial, assume, normalize
            As for `HMM`.

        Examples
        --------
        >>> HMM.from_partially_observed([[0, 1], [1, 0]], states=[("g", 0), ("g", 1)]).alphabet
        (0, 1)
        """
        options = Options(initial, assume, normalize)
        return cls.of(flavours.partially_observed(transitions, states, options))

    @property
    def edges(self) -> tuple[Edge, ...]:
        """The edges whose probability is not identically zero, by source."""
        states, symbols = self.states, self.alphabet
        return tuple(
            Edge(states[source], states[target], symbols[symbol], Value.of(x, self.region))
            for source, target, symbol, x in self.general.edges()
        )

    @property
    def initial(self) -> Distribution:
        """μ, by state."""
        driver = Driver(lambda: lambda point: self.at(point).initial, self.region)
        return driven_distribution(self.state_labels, driver, Origin("initial", (self,)))

    @property
    def notes(self) -> tuple[str, ...]:
        """What a report should mention: adjustments of the input, and where μ is a limit."""
        if self.general.given_initial is not None:
            return self.adjustments
        found, unless = Driver(lambda: self._is_limit, self.region).outline()
        if unless:
            return (
                *self.adjustments,
                "where the invariant distribution is not unique, μ is its limit",
            )
        limits = NOWHERE.beside(*(part for part, is_limit in found if is_limit is True))
        return self.adjustments + (_limit_note(str(limits)),) * (not limits.is_empty)

    def _is_limit(self, point: Point) -> bool:
        return self.at(point).given_initial is not None

    @property
    def has_boundary(self) -> bool:
        """Whether some probability vanishes on a part of the region."""
        return bool(self._vanishing_entries)

    @property
    def stated_initial(self) -> Vector | None:
        """The `initial` with which these edges and this region give this model again."""
        machines = (machine_at(self.general, point) for _, point in self.region.strata())
        if self.general.given_initial is None and all(len(m.closed_classes) > 1 for m in machines):
            # μ is a limit that was taken from outside the region.
            laws = cases.split(lambda point: self.at(point).initial, self.region)
            return cases.generic(laws, self.region)[1]
        return self.general.given_initial

    def at(self, point: Point) -> Machine:
        machine = self.graph_at(point)
        if machine.given_initial is None and len(machine.closed_classes) > 1:
            return machine.starting(self._limit(point))
        return machine

    def graph_at(self, point: Point) -> Machine:
        """Like `at`, for questions in which μ plays no part."""
        if entries := self._vanishing_entries:
            with ledger.unless("a probability of the model is 0"):
                cases.assume_nonzero(scalars.substitute(x, point) for x in entries)
        return machine_at(self.general, point)

    @cached_property
    def _vanishing_entries(self) -> list[Scalar]:
        """The probabilities that are zero somewhere in the region."""
        rows = [row for matrix in self.general.matrices for _, row in sparse.filled(matrix)]
        rows.append(self.general.given_initial or {})
        entries = scalars.unique(x for row in rows for x in row.values() if isinstance(x, Element))
        return [x for x in entries if not self._whole.where(x, ZERO).is_empty]

    @cached_property
    def _unique_stratum(self) -> tuple[Point, Machine] | None:
        """The most general stratum with a single invariant distribution, and its machine."""
        machines = ((point, machine_at(self.general, point)) for _, point in self._whole.strata())
        return next((each for each in machines if len(each[1].closed_classes) == 1), None)

    def _limit(self, point: Point) -> Vector:
        assert self._unique_stratum is not None
        stratum, machine = self._unique_stratum
        return continuation.limit(machine.initial, stratum, self._whole, point)

    def substitute(self, point: Point, domain: Region) -> Self:
        self._require_valid_at(point)
        region, notes = self._region_at(point, domain), self.adjustments
        machine = machine_at(self.general, point)
        stratum = region.strata()[0][1]
        if machine.given_initial is None and len(machine_at(machine, stratum).closed_classes) > 1:
            composed = {**stratum, **{n: scalars.substitute(x, stratum) for n, x in point.items()}}
            region, limit = cases.generic(
                cases.split(lambda inner: self._limit(cases.substituted(composed, inner)), region),
                region,
            )
            machine = machine.starting(limit)
            notes += (_limit_note(printing.point_text(point)),)
        labels = self.state_labels, self.symbol_labels
        return self.of(Description(*labels, machine, region, notes, self.rounding), self.name)

    def _require_valid_at(self, point: Point) -> None:
        """Names the edge that a point outside the region makes negative or undefined."""
        if not self.region.substitute(point).is_empty:
            return
        for source, target, symbol, x in self.general.edges():
            name = edge_name(self.states[source], self.states[target], self.alphabet[symbol])
            try:
                y = scalars.substitute(x, point)
            except ZeroDivisionError:
                at = printing.point_text(point)
                raise InputError(f"{name}: division by zero at {at}") from None
            if not forms.parameters(y) and scalars.sign(y) < 0:
                raise validation.negative(name, x, point)

    def _data(self) -> tuple[Any, ...]:
        labels = tuple(self.state_labels.positions), tuple(self.symbol_labels.positions)
        return *labels, tuple(self.general.edges())

    def __eq__(self, other: object) -> bool:
        """Whether states, symbols, edges, μ and region agree. `equivalent` compares processes."""
        if not isinstance(other, HMM):
            return NotImplemented
        is_same = (
            self._data() == other._data()
            and self.region == other.region
            and (
                self.general.given_initial == other.general.given_initial
                or self.initial == other.initial
            )
        )
        if not is_same:
            self._announce_where_unlike(other)
        return is_same

    def __hash__(self) -> int:
        return hash(self._data())

    def __repr__(self) -> str:
        parts = [f"states {listing(self.states)}", f"symbols {listing(self.alphabet)}"]
        parts += [f"for {self.region}"] * bool(self.parameters)
        return f"<HMM{f' {self.name!r}' if self.name else ''}: {'; '.join(parts)}>"


def _limit_note(where: str) -> str:
    return f"the invariant distribution is not unique at {where}; μ is its limit there"
