"""The kinds of memory kernel that users can describe (Definition 3.7; paper, Definition 2.2)."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from exactproc.algebra import ledger
from exactproc.algebra.exact import scalars
from exactproc.algebra.exact.scalars import Point
from exactproc.algebra.matrices.spans import Word
from exactproc.algebra.types import Assumption
from exactproc.algebra.values import Region
from exactproc.errors import InputError
from exactproc.models.labels import Label, Labels
from exactproc.models.machine import Machine, side_by_side
from exactproc.models.model import Model
from exactproc.theory import generators, invariant, runs, words
from exactproc.theory.budget import Budget
from exactproc.theory.memories import couplings, rules
from exactproc.theory.memories.couplings import BEYOND, Coupling, History, Law, Window
from exactproc.theory.memories.rules import Rule, RuleLike


class Tabulated(NamedTuple):
    """A memory as plain data, without the user's functions. A certificate is written from it."""

    states: Labels
    laws: Mapping[Any, Law]
    """By the symbols at the lags or, if there are no lags, by the automaton's state."""
    lags: Sequence[int] | None = None
    moves: Sequence[Mapping[int, int]] = ()
    """For a memory of finite histories, each state's successors, by their places in `laws`."""


class AppliedMemory(NamedTuple):
    """A memory applied to a model: its states, its region, and its coupling on each stratum."""

    model: Model
    states: Labels
    region: Region
    coupling: Callable[[Point], Coupling]
    tabulated: Tabulated | None = None


class Kernel(ABC):
    """A map from pasts to laws on memory states."""

    @abstractmethod
    def apply(self, model: Model) -> AppliedMemory:
        """The memory on the process of a stationary model."""


class Memory(Kernel):
    """A memory that reads the symbols at given lags; lag 0 is the latest symbol.

    Parameters
    ----------
    lags
        How far back each symbol lies that the memory reads.
    rule
        A function of those symbols, or a mapping from their tuple. It gives a memory state, or a
        mapping from memory states to probabilities.
    assume
        The range of any new parameters in these probabilities.

    Examples
    --------
    >>> import exactproc as xp
    >>> coin = xp.HMM([("A", "A", 0, "1/2"), ("A", "A", 1, "1/2")])
    >>> xp.induced_hmm(Memory([0, 42], lambda now, then: now * then), coin).initial
    {0: 3/4, 1: 1/4}

    References
    ----------
    Löhr (2009), Definition 3.7; Löhr and Ay (2008), Definition 2.2.
    """

    def __init__(self, lags: Iterable[int], rule: RuleLike, *, assume: Assumption = None):
        if not isinstance(lags, Iterable):
            raise InputError(f"lags must be a list such as [0, 1], not {lags!r}")
        self.lags = tuple(words.length(lag, subject="a lag (0 is the latest)") for lag in lags)
        self.rule, self.assume = Rule(rule, "rule", len(self.lags)), assume

    @staticmethod
    def automaton(
        step: RuleLike, start: Label, output: RuleLike | None = None, *, assume: Assumption = None
    ) -> Kernel:
        """A memory that has run an automaton since the infinite past.

        `step(state, symbol)` gives the next state, and `output(state)` the memory state or a law
        of them; by default it is the state itself. The process must make it forget `start`.
        """
        return Automaton.of(step, start, output, assume, finite=False)

    @staticmethod
    def finite_history(
        step: RuleLike, start: Label, output: RuleLike | None = None, *, assume: Assumption = None
    ) -> Kernel:
        """A memory of finite histories: the automaton reads each from `start`, so it can count."""
        return Automaton.of(step, start, output, assume, finite=True)

    @staticmethod
    def from_histories(rule: RuleLike, longest: int, *, assume: Assumption = None) -> Kernel:
        """A memory of finite histories, by any function of the whole history, oldest symbol first.

        Only histories up to `longest` are tried, so statements about it can be refuted, not proved.
        """
        limit = words.length(longest)

        def step(history: tuple[Label, ...], symbol: Label) -> Hashable:
            return (*history, symbol) if len(history) < limit else BEYOND

        limitation = f"only histories of up to {limit} symbols were tried, and none fails"
        return Automaton(step, (), Rule(rule, "rule", 1), assume, True, limitation)

    def apply(self, model: Model) -> AppliedMemory:
        runs.common_region(model)
        spelled = model.symbol_labels.spelled
        outputs = {read: self.rule(*spelled(read)) for read in self._possible(model.general)}
        states, region, table = rules.laws(outputs, model, self.assume, spelled)
        return AppliedMemory(
            model,
            states,
            region,
            lambda p: Window(_process(model, p), self.lags, _at(table, p)),
            Tabulated(states, table, self.lags),
        )

    def _possible(self, machine: Machine) -> list[Word]:
        """What the graph allows at the lags; the rule is not asked about anything else."""
        order = sorted(set(self.lags), reverse=True)
        level: dict[Word, set[int]] = {(): set(range(machine.size))}
        for lag in range(max(order, default=-1), -1, -1):
            earlier, level = couplings.few(level), {}
            for read, states in earlier.items():
                for symbol, matrix in enumerate(machine.matrices):
                    if targets := {target for state in states for target in matrix[state]}:
                        key = (*read, symbol) if lag in order else read
                        level.setdefault(key, set()).update(targets)
        return [tuple(read[order.index(lag)] for lag in self.lags) for read in level]


@dataclass(frozen=True)
class Automaton(Kernel):
    """See `Memory.automaton` and `Memory.finite_history`."""

    step: Callable[[Any, Label], Any]
    start: Label
    output: Rule | None
    assume: Assumption
    finite: bool
    limitation: str | None = None

    @staticmethod
    def of(
        step: RuleLike, start: Label, output: RuleLike | None, assume: Assumption, *, finite: bool
    ) -> "Automaton":
        """From what a user gave. None is a state only if it is the start."""
        if not isinstance(start, Hashable):
            raise InputError(f"an automaton starts in a number, text or tuple, not {start!r}")
        moves = Rule(step, "step", 2, may_give_none=start is None)
        gives = None if output is None else Rule(output, "output", 1)
        return Automaton(moves, start, gives, assume, finite)

    def apply(self, model: Model) -> AppliedMemory:
        runs.common_region(model)

        @cache
        @ledger.generic("the user's rule sees no scalar of the run")
        def step(node: Any, symbol: int) -> Any:
            following = BEYOND if node is BEYOND else self.step(node, model.alphabet[symbol])
            if isinstance(following, Mapping):
                raise InputError("an automaton's step gives one state; only its output is random")
            return following

        everywhere = ((state, self.start) for state in range(model.general.size))
        pairs, _ = couplings.paired(model.general, everywhere, step)
        nodes = dict.fromkeys(node for _, node in pairs if node is not BEYOND)
        outputs = {n: n if self.output is None else self.output(n) for n in nodes}
        states, region, table = rules.laws(outputs, model, self.assume, lambda node: node)

        def coupling(point: Point) -> Coupling:
            machine, law = _process(model, point), _at(table, point).__getitem__
            if self.finite:
                return History(machine, self.start, step, law, self.limitation)
            return self._settled(machine, step, law)

        if not self.finite or self.limitation:
            return AppliedMemory(model, states, region, coupling)
        places = {node: place for place, node in enumerate(nodes)}  # the start comes first
        moves: list[dict[int, int]] = [{} for _ in nodes]
        for state, node in pairs:
            for symbol, _row in model.general.leaving[state]:
                moves[places[node]][symbol] = places[step(node, symbol)]
        return AppliedMemory(model, states, region, coupling, Tabulated(states, table, moves=moves))

    def _settled(
        self, machine: Machine, step: Callable[[Any, int], Hashable], law: Callable[[Any], Law]
    ) -> Coupling:
        """The automaton after an infinite past, on each closed class of the machine."""
        parts, nodes = [], []
        for weight, states in invariant.absorption(machine):
            pairs, _ = couplings.paired(machine, ((state, self.start) for state in states), step)
            runners = frozenset(node for state, node in pairs if state == states[0])
            pairs, joint = couplings.paired(
                machine, [_merged(machine, states[0], runners, step)], step
            )
            parts.append((weight, Machine(joint.matrices)))
            nodes += [node for _, node in pairs]
        return couplings.tracking(side_by_side(parts), nodes, law)


def _merged(
    machine: Machine, state: int, nodes: frozenset[Hashable], step: Callable[[Any, int], Hashable]
) -> tuple[int, Hashable]:
    """The end of a path along which all runs of the automaton meet.

    Such a path occurs in almost every past, so the time at which the run began does not matter.
    """
    pending, seen = deque([(state, nodes)]), {(state, nodes)}
    while len(nodes) > 1:
        if not pending:
            raise InputError(
                "the automaton never forgets its start, so an infinite past does not determine "
                "its state (Memory.finite_history describes such a memory)"
            )
        state, nodes = pending.popleft()
        following = {
            (target, frozenset(step(node, symbol) for node in nodes))
            for symbol, matrix in enumerate(machine.matrices)
            for target in matrix[state]
        } - couplings.few(seen)
        seen |= following
        if fewer := [pair for pair in following if len(pair[1]) < len(nodes)]:
            pending, seen = deque(fewer[:1]), set(fewer[:1])
        else:
            pending += following
    return state, next(iter(nodes))


def _process(model: Model, point: Point) -> Machine:
    return invariant.recurrent_part(generators.generator(model, point, Budget()))


def _at(table: Mapping[Any, Law], point: Point) -> dict[Any, Law]:
    """The laws on a stratum, each with just the states that are possible throughout it."""
    return {
        key: {m: y for m, x in law.items() if (y := scalars.substitute(x, point))}
        for key, law in table.items()
    }
