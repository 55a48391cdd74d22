"""One HMM emits the symbols, and the states of another follow them."""

from dataclasses import dataclass
from typing import TypeAlias

from exactproc.algebra.exact.scalars import ONE, Scalar
from exactproc.algebra.matrices import linear, sparse
from exactproc.algebra.matrices.linear import Vector
from exactproc.models.machine import Machine
from exactproc.theory.budget import Budget

Pair: TypeAlias = tuple[int, frozenset[int]]

PRICE = 40
"""What each pair adds to the linear systems that follow, beyond the free ones."""


@dataclass(frozen=True)
class Pairs:
    """The chain of the source's state, and the set of states in which the follower can be."""

    pairs: list[Pair]
    machine: Machine

    def branches(self) -> int:
        """How many more states the tracks have than there are pairs."""
        return sum(len(self.pairs[i][1]) - 1 for each in self.machine.closed_classes for i in each)


def free_pairs(source: Machine, follower: Machine) -> int:
    """So many pairs cost no more than the models themselves, and are not paid for."""
    return 4 * (source.size + follower.size)


def follow(source: Machine, follower: Machine, budget: Budget, price: int = PRICE) -> Pairs | None:
    """For an irreducible source; None if it can emit a word that the follower cannot.

    If the follower may start wherever it can go, no symbol makes what follows likelier than it is
    from the start. The long run is then the same after every word, so the search begins again at
    each smaller set, and skips the many large ones. Raises SpentError.
    """
    start = frozenset(follower.initial)
    may_restart = start.issuperset(follower.support)
    found: Pairs | dict[Pair, Scalar] | None = {(g, start): x for g, x in source.initial.items()}
    while isinstance(found, dict):
        found = _reached(source, follower, found, may_restart, budget, price)
    return found


def _reached(
    source: Machine,
    follower: Machine,
    law: dict[Pair, Scalar],
    may_restart: bool,
    budget: Budget,
    price: int,
) -> Pairs | dict[Pair, Scalar] | None:
    """All the pairs that follow a law on them, or a law to begin again from."""
    pairs = list(law)
    numbers = {pair: i for i, pair in enumerate(pairs)}
    images: dict[tuple[frozenset[int], int], frozenset[int]] = {}
    matrices: list[dict[int, Vector]] = [{} for _ in source.matrices]
    for i, (g, states) in enumerate(pairs):  # grows as new pairs are met
        if i >= free_pairs(source, follower):
            budget.spend(max(price, len(source.chain[g]) // 2))
        for symbol, row in source.leaving[g]:
            moved = matrices[symbol][i] = {}
            for target, x in row.items():
                if (after := images.get((states, symbol))) is None:
                    matrix = follower.matrices[symbol]
                    after = images[states, symbol] = frozenset(h for s in states for h in matrix[s])
                if not after:
                    return None
                if may_restart and len(after) < len(pairs[0][1]):
                    return {(target, after): ONE}
                if numbers.setdefault((target, after), len(pairs)) == len(pairs):
                    pairs.append((target, after))
                moved[numbers[target, after]] = x
    return Pairs(pairs, Machine(sparse.family(matrices, len(pairs)), dict(enumerate(law.values()))))


@dataclass(frozen=True)
class Track:
    """One way in which a unifilar follower can go along with the source for ever."""

    machine: Machine
    """The irreducible chain of both, which emits the source's symbols."""
    states: list[int]
    """For each of its states, that of the follower."""

    def law(self, follower: Machine) -> list[tuple[Scalar, Scalar]]:
        """(how often, probability) for the probabilities that the follower gives to what comes."""
        by_state: dict[int, list[tuple[Scalar, Vector]]] = {}
        for k, mass in self.machine.initial.items():
            by_state.setdefault(self.states[k], []).append((mass, self.machine.emissions[k]))
        return [
            (x, follower.emissions[state][symbol])
            for state, terms in by_state.items()
            for symbol, x in linear.combination(terms).items()
        ]


def tracks(found: Pairs, closed: list[int], follower: Machine) -> list[Track]:
    """Those along a closed class of the pairs.

    There each symbol maps the follower's possible states one to one, so none is ever ruled out.
    """
    nodes = [(i, state) for i in closed for state in sorted(found.pairs[i][1])]
    numbers = {node: k for k, node in enumerate(nodes)}
    rows: list[dict[int, Vector]] = [{} for _ in follower.matrices]
    for k, (i, state) in enumerate(nodes):
        for symbol, row in found.machine.leaving[i]:
            (after,) = follower.matrices[symbol][state]
            rows[symbol][k] = {numbers[j, after]: x for j, x in row.items()}
    both = Machine(sparse.family(rows, len(nodes)))
    return [Track(both.on(states), [nodes[k][1] for k in states]) for states in both.closed_classes]
