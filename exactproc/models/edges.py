"""From a list of edges, as users write it, to validated matrices."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import chain, repeat
from typing import Any, NamedTuple, TypeAlias

from exactproc import guards
from exactproc.algebra.exact import scalars
from exactproc.algebra.exact.scalars import Rational, Scalar
from exactproc.algebra.language import conversion
from exactproc.algebra.matrices import linear, sparse
from exactproc.algebra.matrices.linear import Vector
from exactproc.algebra.values import Region
from exactproc.errors import InputError
from exactproc.models import arrays, edge_strings, floats, frames, mistakes
from exactproc.models.floats import Rounding
from exactproc.models.garbage import uncollected
from exactproc.models.labels import Label, Labels
from exactproc.models.machine import Machine
from exactproc.models.model import Model
from exactproc.models.validation import Reader, Row

EdgesLike: TypeAlias = str | Iterable[Sequence[object]] | arrays.Array
"""(source, target, symbol, probability) rows, a frame with those headings, or an edge string."""


class Description(NamedTuple):
    """Everything that an HMM holds."""

    states: Labels
    symbols: Labels
    machine: Machine
    region: Region
    notes: tuple[str, ...] = ()
    rounding: Rounding | None = None
    is_interior: bool = False
    """Whether the region was chosen so that every probability is positive on it."""

    def derived_from(self, *models: Model) -> "Description":
        """The same, with the notes on these models' input and the rounding of their floats."""
        notes = dict.fromkeys(note for each in models for note in getattr(each, "adjustments", ()))
        rounding = floats.widest(each.rounding for each in models)
        return self._replace(rounding=rounding).noting(*notes)

    def noting(self, *notes: str) -> "Description":
        """The same, with more notes."""
        return self._replace(notes=(*self.notes, *notes))


def edge_name(source: Label, target: Label, symbol: Label) -> str:
    """An edge, for a message."""
    return f"edge {source} -> {target} on {symbol}"


@uncollected()
def describe(
    edges: Any,
    initial: Any,
    assume: Any,
    normalize: bool,
    states: Labels | None = None,
    symbols: Iterable[Label] = (),
) -> Description:
    """Reads and validates (source, target, symbol, probability) edges. Parallel edges add up."""
    if isinstance(edges, str):
        edges = edge_strings.parse(edges)
    elif frames.is_frame(edges):
        edges = frames.edges(edges) or zip(*(column.tolist() for _, column in edges.items()))
    listed = [
        edge if type(edge) in (tuple, list) and len(edge) == 4 else _fields(edge, i)
        for i, edge in enumerate(arrays.items(edges, "the edges"), 1)
    ]
    if not listed and not states:
        raise InputError("a model needs at least one edge")
    sources, targets, emitted, numbers = zip(*listed) if listed else [()] * 4
    states = states or Labels("state", sources)
    guards.require_few_states(len(states))
    alphabet = Labels.alphabet([*symbols, *emitted])
    try:
        entered = states.indices(targets)
    except InputError:
        source, target, symbol, _ = next(e for e in listed if str(e[1]) not in states.positions)
        cause = mistakes.without_edges(target, states)
        raise InputError(f"{edge_name(source, target, symbol)}: {cause}") from None
    leaving = [Leaving([], [], []) for _ in states.items]
    for i, j, symbol, x in zip(
        states.indices(sources), entered, alphabet.indices(emitted), numbers
    ):
        own_targets, own_symbols, own_numbers = leaving[i]
        own_targets.append(j)
        own_symbols.append(symbol)
        own_numbers.append(x)
    return of_rows(states, alphabet, leaving, initial, assume, normalize)


class Leaving(NamedTuple):
    """The edges of one state, with targets and symbols by position."""

    targets: list[int]
    symbols: list[int]
    numbers: list[Any]


@uncollected()
def of_rows(
    states: Labels,
    alphabet: Labels,
    leaving: list[Leaving],
    initial: Any,
    assume: Any,
    normalize: bool,
) -> Description:
    """Reads and validates each state's edges."""
    guards.require_few_states(len(states))

    def name(source: int, i: int) -> str:
        target, symbol = leaving[source].targets[i], leaving[source].symbols[i]
        return edge_name(states.items[source], states.items[target], alphabet.items[symbol])

    rows = [
        Row(f"state {state}", own.numbers, partial(name, source))
        for source, (state, own) in enumerate(zip(states.items, leaving))
    ]
    start = initial_row(initial, states)
    reader = Reader([*rows, *([start] if start else [])], assume)
    read = mistakes.moves(reader, normalize, states, [own.targets for own in leaving])
    numbered = chain.from_iterable(
        zip(repeat(source), own.targets, own.symbols, values)
        for source, (own, values) in enumerate(zip(leaving, read))
    )
    described = assemble(states, alphabet, numbered, reader, read[len(rows) :])
    return described._replace(is_interior=not reader.has_assumption)


def _fields(edge: Any, number: int) -> Sequence[Any]:
    fields = edge if isinstance(edge, tuple | list) else arrays.items(edge, f"edge {number}")
    if len(fields) != 4:
        raise InputError(
            f"edge {number} has {len(fields)} fields, not source, target, symbol and probability"
        )
    return fields


def initial_row(initial: Any, states: Labels) -> Row | None:
    """`initial` as a row: a mapping by state, a sequence in the states' order, or one state."""
    if initial is None:
        return None
    is_table = isinstance(initial, list | dict) or hasattr(initial, "iloc")
    if isinstance(initial, str | int) or (not is_table and str(initial) in states.positions):
        initial = {initial: 1}
    given = arrays.vector(initial, states, "initial")
    numbers = [given.get(i, 0) for i in range(len(states))]
    return Row("initial", numbers, lambda i: f"initial probability of {states.items[i]}")


def assemble(
    states: Labels,
    alphabet: Labels,
    edges: Iterable[tuple[int, int, int, Scalar]],
    reader: Reader,
    initial: list[list[Scalar]],
) -> Description:
    """Validated edges and at most one initial row, as a machine."""
    matrices: list[dict[int, Vector]] = [{} for _ in alphabet.items]
    for source, target, symbol, x in edges:
        if x:
            row = matrices[symbol].setdefault(source, {})
            row[target] = row[target] + x if target in row else x
    machine = Machine(sparse.family(matrices, len(states)))
    if initial:
        given = {i: x for i, x in enumerate(initial[0]) if x}
        radii = [floats.radius(x) for x in reader.rows[-1].numbers if conversion.is_float(x)]
        if radii and _rounds_invariant(given, machine, reader.region, floats.slack(max(radii))):
            if given != machine.initial:
                reader.notes.append("initial: read as the invariant distribution, which it rounds")
            given = machine.initial
        machine = machine.starting(given)
    notes = tuple(reader.notes)
    return Description(states, alphabet, machine, reader.region, notes, reader.rounding)


def _rounds_invariant(given: Vector, machine: Machine, region: Region, slack: float) -> bool:
    if region.names or len(machine.closed_classes) > 1:
        return False
    most = Rational(*slack.as_integer_ratio())

    def is_near(vector: Vector, bound: Rational) -> bool:
        gaps = linear.combination([(scalars.ONE, given), (-scalars.ONE, vector)])
        return all(scalars.sign(x * x - bound**2) <= 0 for x in gaps.values())

    # One step is cheap, and moves a law near the invariant one hardly at all.
    is_steady = is_near(linear.times(given, machine.chain), most * (machine.size + 1))
    return is_steady and is_near(machine.initial, most)
