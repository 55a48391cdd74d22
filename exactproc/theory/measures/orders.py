"""The Markov order and the cryptic order, from pairs of causal states."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import combinations

from exactproc import guards
from exactproc.algebra import ledger
from exactproc.algebra.exact.scalars import ONE, Rational
from exactproc.algebra.outcomes import INFINITY, Origin, Outcome, Unknown
from exactproc.algebra.values import Value
from exactproc.models.machine import Machine, side_by_side
from exactproc.models.model import Model
from exactproc.theory import generators, rounding, synchronisation, unifilar
from exactproc.theory.budget import STEPS, Budget, SpentError
from exactproc.theory.causal.kinds import Finite, Undecided, classify
from exactproc.theory.causal.orbits import InfiniteOrbit, orbit
from exactproc.theory.components import Component, components
from exactproc.theory.futures import Futures
from exactproc.theory.measures.declaration import Measure
from exactproc.theory.synchronisation import Pair

Moves = list[dict[int, int]]

MAX_PAIRS = 5 * 10**6
"""The most pairs of causal states that are followed."""

_WAY = "take a model with fewer causal states"


def markov_order(model: Model, *, budget: int = STEPS) -> Value:
    """The least k for which the last k symbols fix the causal state. It is the same in reverse.

    Parameters
    ----------
    model
        A stationary HMM or OOM.
    budget
        The steps that the call may take. When they run out the answer is an enclosure or unknown,
        and a larger budget may improve it.

    Returns
    -------
    Value
        A whole number or `oo`, by cases in the parameters.

    Examples
    --------
    >>> import exactproc as xp
    >>> markov_order(xp.catalog.golden_mean()), markov_order(xp.catalog.even())
    (1, oo)

    References
    ----------
    Crutchfield and Feldman (2003).
    """

    def order(moves: Moves) -> Outcome:
        def following(pair: Pair) -> Iterator[Pair]:
            left, right = (moves[g] for g in pair)
            return ((g, right[symbol]) for symbol, g in left.items() if symbol in right)

        # One symbol confuses the states to which it can lead, and the empty word confuses all.
        entered: dict[int, set[int]] = {}
        for row in moves:
            for symbol, target in row.items():
                entered.setdefault(symbol, set()).add(target)
        pairs = (pair for targets in entered.values() for pair in combinations(targets, 2))
        longest = _longest_walk(pairs, following)
        return longest + int(len(moves) > 1) if isinstance(longest, Rational) else longest

    return _order(order, _is_not_markov, Origin("markov_order", (model,)), False, budget)


def cryptic_order(model: Model, *, reverse: bool = False, budget: int = STEPS) -> Value:
    """The least k for which the symbols from time 0 on fix the causal state at time k.

    The future confuses two causal states exactly if some word leads both to one state.

    Parameters
    ----------
    model
        A stationary HMM or OOM.
    reverse
        Whether to read the process backwards.
    budget
        The steps that the call may take. When they run out the answer is an enclosure or unknown,
        and a larger budget may improve it.

    Returns
    -------
    Value
        A whole number or `oo`, by cases in the parameters.

    Examples
    --------
    >>> import exactproc as xp
    >>> cryptic_order(xp.catalog.golden_mean()), cryptic_order(xp.catalog.even())
    (1, 0)
    """

    def order(moves: Moves) -> Outcome:
        steps = {step for row in moves for step in row.items()}
        if len(steps) == len(dict(steps)):  # each symbol shows the state, as in a Markov chain
            return Rational(int(len(steps) < sum(map(len, moves))))
        preceding = synchronisation.preceding_pairs(moves, [0] * len(moves))
        merging = (pair for g in range(len(moves)) for _, pair in preceding((g, g)))
        return _longest_walk(merging, lambda pair: (each for _, each in preceding(pair)))

    origin = Origin("reverse_" * reverse + "cryptic_order", (model,))
    return _order(order, lambda *_: False, origin, reverse, budget)


def _order(
    of_moves: Callable[[Moves], Outcome],
    is_infinite: Callable[[Component, Budget], bool],
    origin: Origin,
    reverse: bool,
    steps: int,
) -> Value:
    """A process of finite order, of either kind, has finitely many causal states."""

    def order(machine: Machine, budget: Budget) -> Outcome:
        causal, doubts = [], []
        parts = components(machine, origin.arguments[0], budget, reverse)
        rounding.require_distinct_pasts(origin.arguments[0], reverse)
        for _, component in parts:
            kind = classify(component := component.merged(budget), budget)
            if isinstance(kind, Finite):
                causal.append(kind.causal.machine)
            elif isinstance(kind, Undecided) and not (
                component.is_merged and is_infinite(component, budget)
            ):
                doubts.append(Unknown(kind.reason))
            else:
                return INFINITY
        if doubts:
            return doubts[0]
        whole = side_by_side([(ONE, x.starting({})) for x in causal]) if causal[1:] else causal[0]
        return of_moves(unifilar.successors(whole))

    return generators.value(order, origin, None, steps)


def _is_not_markov(component: Component, budget: Budget) -> bool:
    """Whether finite histories are found to have infinitely many futures."""
    with suppress(SpentError):
        found = orbit(Futures(component.machine), component.machine.initial, budget.share(4))
        return isinstance(found, InfiniteOrbit) and ledger.any_nonzero(found.gaps)
    return False


def _longest_walk(starts: Iterable[Pair], following: Callable[[Pair], Iterable[Pair]]) -> Outcome:
    """The most pairs of different states on a walk from one of the starts."""
    lengths: dict[Pair, int] = {}  # zero while the pair is on the path
    path: list[Pair] = []
    choices, longest = [iter(starts)], [0]
    while True:
        for g, h in choices[-1]:
            if g == h:
                continue
            if (pair := (g, h) if g < h else (h, g)) not in lengths:
                guards.require("the pairs of states behind an order", len(lengths), MAX_PAIRS, _WAY)
                lengths[pair] = 0
                path.append(pair)
                choices.append(iter(following(pair)))
                longest.append(0)
                break
            if not lengths[pair]:
                return INFINITY
            longest[-1] = max(longest[-1], lengths[pair])
        else:
            if not path:
                return Rational(longest[0])
            choices.pop()
            lengths[path.pop()] = length = longest.pop() + 1
            longest[-1] = max(longest[-1], length)


MEASURES = (
    Measure(markov_order, "Markov order", "R", row=180),
    Measure(cryptic_order, "Cryptic order", "k", row=190),
)
