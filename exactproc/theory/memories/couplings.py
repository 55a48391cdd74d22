"""A memory together with the machine of its process, reduced to linear algebra.

Memory states are numbered here, and a `Law` is a sparse distribution on them.
"""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence, Sized
from dataclasses import dataclass
from itertools import islice, pairwise, product
from typing import NamedTuple, TypeAlias, TypeVar

from exactproc.algebra.exact import scalars
from exactproc.algebra.exact.scalars import ONE, Scalar
from exactproc.algebra.matrices import linear, spans
from exactproc.algebra.matrices.linear import Echelon, Vector
from exactproc.algebra.matrices.spans import Word
from exactproc.errors import LimitError, UndecidedError
from exactproc.models.machine import Machine

Law: TypeAlias = Vector
Joint: TypeAlias = dict[tuple[Word, Word], Vector]
"""(memory states, symbols) at chosen times → their probability, jointly with the last state."""

Node = TypeVar("Node", bound=Hashable)
Collected = TypeVar("Collected", bound=Sized)

MAX_TRACKED_STATES = 600
"""The most states of an HMM that is built to carry a window of symbols along."""

MAX_OUTCOMES = 2**16
FIRST_PASTS = 4

BEYOND = object()
"""Where a step leads when the memory is not known that far."""


class Past(NamedTuple):
    """Possible pasts that end in `word`: their weight on each state, and their memory's law."""

    word: Word
    vector: Vector
    law: Law


@dataclass
class Coupling(ABC):
    """What the algorithms need to know of a memory on one case."""

    machine: Machine

    @abstractmethod
    def pasts(self) -> Iterable[Past]:
        """Enough pasts that, for each law of the memory, their vectors span those of all pasts."""

    def require_complete(self) -> None:  # noqa: B027
        """Raises UndecidedError if `pasts` could only give some."""

    def joint(self, memory_times: Sequence[int], symbol_times: Sequence[int]) -> Joint:
        """The stationary joint law of M and X at ascending times."""
        return self.tracked().joint(memory_times, symbol_times)

    def tracked(self) -> "Tracked":
        """The same memory, read off the states of a finite HMM."""
        raise UndecidedError("no finite HMM was found that carries this memory along")


@dataclass
class Tracked(Coupling):
    """State g of the machine belongs to `nodes[g]`, a function of the past that fixes the law."""

    nodes: Sequence[int]
    laws: Sequence[Law]

    def tracked(self) -> "Tracked":
        return self

    def pasts(self) -> Iterator[Past]:
        """Pasts that reveal one state are all alike, and those of all states span the others."""
        hidden = set(self.machine.support)
        for word, vector in spans.spanning(self.machine.initial, self.machine.matrices):
            parts: dict[int, Vector] = {}
            for state, x in vector.items():
                parts.setdefault(self.nodes[state], {})[state] = x
            for node, part in parts.items():
                if len(part) > 1 or hidden.issuperset(part):
                    hidden.difference_update(part if len(part) == 1 else ())
                    yield Past(word, part, self.laws[node])
            if not hidden:
                return

    def joint(self, memory_times: Sequence[int], symbol_times: Sequence[int]) -> Joint:
        level: Joint = {((), ()): self.machine.initial}
        for time, skipped in _waits({*memory_times, *symbol_times}):
            level = {
                (states, symbols + read): moved
                for (states, symbols), vector in few(level).items()
                for read, moved in _advance(self.machine, vector, skipped, time in symbol_times)
            }
            if time in memory_times:
                level = {
                    ((*states, state), symbols): part
                    for (states, symbols), vector in level.items()
                    for state, part in self._by_memory_state(vector).items()
                }
        return level

    def _by_memory_state(self, vector: Vector) -> dict[int, Vector]:
        parts: dict[int, Vector] = {}
        for g, x in vector.items():
            for state, weight in self.laws[self.nodes[g]].items():
                parts.setdefault(state, {})[g] = x * weight
        return parts

    def process(self, count: int, with_symbols: bool) -> Machine:
        """A machine that emits M_k, or the pair (X_k, M_k) as X_k · count + M_k."""
        letters = len(self.machine.matrices) if with_symbols else 1
        size = self.machine.size
        matrices: list[list[Vector]] = [[{} for _ in range(size)] for _ in range(letters * count)]
        for d, matrix in enumerate(self.machine.matrices if with_symbols else [self.machine.chain]):
            for g, row in enumerate(matrix):
                for state, part in self._by_memory_state(row).items():
                    matrices[d * count + state][g] = part
        return Machine(matrices, self.machine.initial)


@dataclass
class Window(Coupling):
    """A memory that reads some lags. Only those positions are ever enumerated."""

    lags: Sequence[int]
    table: Mapping[Word, Law]

    @property
    def copied(self) -> int:
        """k, if the memory state is just a name for the last k symbols; otherwise 0."""
        states = [state for law in self.table.values() for state in law]
        is_name = len(set(states)) == len(states) == len(self.table)
        lags = sorted(set(self.lags))
        return len(lags) if is_name and lags == list(range(len(lags))) else 0

    def pasts(self) -> Iterator[Past]:
        """A few short pasts come first: they often refute, and a large basis is dear to find."""
        earlier = spans.spanning(self.machine.initial, self.machine.matrices)
        basis = list(islice(earlier, FIRST_PASTS + 1))
        if len(basis) > FIRST_PASTS:
            yield from self._continued(basis[:FIRST_PASTS], FIRST_PASTS)
        yield from self._continued([*basis, *earlier])

    def _continued(self, earlier: list[tuple[Word, Vector]], most: int = 0) -> list[Past]:
        """Enough of the ways in which some pasts go on, or else at `most` so many a reading."""
        machine, order = self.machine, sorted(set(self.lags), reverse=True)
        level: dict[Word, list[tuple[Word, Vector]]] = {(): earlier}
        for lag in range(max(order, default=-1), -1, -1):
            candidates = (
                ((*read, d) if lag in order else read, (*word, d), moved)
                for read, basis in level.items()
                for word, vector in basis
                for d, moved in machine.following(vector)
            )
            level, spaces = {}, dict[Word, Echelon]()
            for read, word, vector in candidates:
                kept, space = level.setdefault(read, []), spaces.setdefault(read, Echelon())
                if len(kept) < most if most else space.extends(vector):
                    kept.append((word, linear.normalized(vector)))
        return [
            Past(word, vector, self.table[tuple(read[order.index(lag)] for lag in self.lags)])
            for read, basis in level.items()
            for word, vector in basis
        ]

    def joint(self, memory_times: Sequence[int], symbol_times: Sequence[int]) -> Joint:
        needed = sorted({*symbol_times, *(t - lag for t in memory_times for lag in self.lags)})
        level: dict[Word, Vector] = {(): self.machine.initial}
        for time, skipped in _waits({*needed, max([*memory_times, *symbol_times])}):
            level = {
                seen + read: moved
                for seen, vector in few(level).items()
                for read, moved in _advance(self.machine, vector, skipped, time in needed)
            }
        terms: dict[tuple[Word, Word], list[tuple[Scalar, Vector]]] = {}
        for seen, vector in level.items():
            at = dict(zip(needed, seen))
            laws = [self.table[tuple(at[t - lag] for lag in self.lags)] for t in memory_times]
            for draws in product(*(law.items() for law in laws)):
                key = tuple(state for state, _ in draws), tuple(at[t] for t in symbol_times)
                terms.setdefault(key, []).append((scalars.product(x for _, x in draws), vector))
        return {key: linear.combination(parts) for key, parts in terms.items()}

    def tracked(self) -> Tracked:
        length = max(self.lags, default=-1) + 1
        level: dict[Word, Vector] = {(): self.machine.initial}
        for _ in range(length):
            level = {(*w, d): y for w, x in level.items() for d, y in self.machine.following(x)}
            if sum(map(len, level.values())) > MAX_TRACKED_STATES:
                raise UndecidedError(
                    f"carrying {length} symbols along takes over {MAX_TRACKED_STATES} states"
                )
        start = {(g, window): x for window, vector in level.items() for g, x in vector.items()}
        pairs, machine = paired(self.machine, start, lambda window, d: (*window, d)[1:])
        return tracking(
            machine.starting(dict(enumerate(start.values()))),
            [window for _, window in pairs],
            lambda window: self.table[tuple(window[-1 - lag] for lag in self.lags)],
        )


@dataclass
class Partial(Coupling):
    """A memory of which only some pasts are known: enough to refute, never to prove."""

    known: list[Past]
    reason: str

    def pasts(self) -> list[Past]:
        return self.known

    def require_complete(self) -> None:
        raise UndecidedError(self.reason)


@dataclass
class History(Coupling):
    """A memory of finite histories, as an automaton. `step` gives BEYOND past what is known."""

    start: Hashable
    step: Callable[[Hashable, int], Hashable]
    law: Callable[[Hashable], Law]
    limitation: str | None = None
    shortest: int = 0
    """The least length of the histories that count."""

    def moves(self, node: Hashable, vector: Vector) -> Iterator[tuple[int, Hashable, Vector]]:
        """Each possible symbol, with the node and the vector after it."""
        for symbol, moved in self.machine.following(vector):
            if (following := self.step(node, symbol)) is not BEYOND:
                yield symbol, following, moved

    def pasts(self) -> list[Past]:
        found: list[Past] = []
        spaces: dict[Hashable, Echelon] = {}
        pending: deque[tuple[Word, Hashable, Vector]]
        pending = deque([((), self.start, self.machine.initial)])
        while pending:
            word, node, vector = pending.popleft()
            if len(word) >= self.shortest:
                if not few(spaces).setdefault(node, Echelon()).extends(vector):
                    continue
                found.append(Past(word, vector, self.law(node)))
            pending += [((*word, d), after, moved) for d, after, moved in self.moves(node, vector)]
        return found

    def require_complete(self) -> None:
        if self.limitation:
            raise UndecidedError(self.limitation)

    def of_length(self, length: int) -> dict[Hashable, Vector]:
        """For each node, the weight on each state of the histories of one length that reach it."""
        level = {self.start: self.machine.initial}
        for known in range(length):
            terms: dict[Hashable, list[tuple[Scalar, Vector]]] = {}
            for node, vector in few(level).items():
                for symbol, moved in self.machine.following(vector):
                    if (following := self.step(node, symbol)) is BEYOND:
                        raise UndecidedError(
                            f"the memory is known only after histories of up to {known} symbols "
                            "(take a shorter length)"
                        )
                    terms.setdefault(following, []).append((ONE, moved))
            level = {node: linear.combination(parts) for node, parts in terms.items()}
        return level


def paired(
    machine: Machine, start: Iterable[tuple[int, Node]], step: Callable[[Node, int], Node]
) -> tuple[list[tuple[int, Node]], Machine]:
    """The machine run beside an automaton: the (state, node) pairs reached, and their matrices."""
    numbers = {pair: i for i, pair in enumerate(start)}
    pairs = list(numbers)
    matrices: list[list[Vector]] = [[] for _ in machine.matrices]
    for state, node in pairs:  # grows as new pairs are met
        for symbol, matrix in enumerate(machine.matrices):
            row = {}
            for target, x in matrix[state].items():
                pair = target, step(node, symbol)
                if pair not in few(numbers):
                    numbers[pair] = len(pairs)
                    pairs.append(pair)
                row[numbers[pair]] = x
            matrices[symbol].append(row)
    return pairs, Machine(matrices, {0: ONE})


def tracking(machine: Machine, nodes: Sequence[Node], law: Callable[[Node], Law]) -> Tracked:
    """A `Tracked` coupling from the node of each state."""
    numbers = {node: i for i, node in enumerate(dict.fromkeys(nodes))}
    return Tracked(machine, [numbers[node] for node in nodes], [law(node) for node in numbers])


def _waits(times: set[int]) -> Iterator[tuple[int, int]]:
    """The times in order, each with the number of steps between the one before and it."""
    order = sorted(times)
    return zip(order, [0, *(later - earlier - 1 for earlier, later in pairwise(order))])


def _advance(
    machine: Machine, vector: Vector, skipped: int, read: bool
) -> Iterator[tuple[Word, Vector]]:
    """Some steps whose symbols are summed over, and one more whose symbol may be read."""
    vector = spans.after(vector, [machine.chain], [0] * (skipped + (not read)))
    if read:
        yield from (((symbol,), moved) for symbol, moved in machine.following(vector))
    else:
        yield (), vector


def few(outcomes: Collected) -> Collected:
    """Its argument, unless that has grown past the limit."""
    if len(outcomes) > MAX_OUTCOMES:
        raise LimitError(
            f"the memory has more than {MAX_OUTCOMES} configurations to follow: "
            "read fewer lags, or give an automaton with fewer states"
        )
    return outcomes
