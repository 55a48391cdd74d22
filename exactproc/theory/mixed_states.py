"""The graph of mixed states: the beliefs about the hidden state to which words lead.

Symbol d takes the belief y to L_d(y) = y T_d / (y T_d 1) (thesis, Definition 2.12). The graph is
often infinite, so it is built only as far as it is asked for.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

from exactproc.algebra.exact.scalars import ONE, Rational, Scalar
from exactproc.algebra.matrices import linear, sparse
from exactproc.algebra.matrices.linear import Vector
from exactproc.algebra.matrices.spans import Word
from exactproc.models.machine import Machine
from exactproc.theory.budget import Budget
from exactproc.theory.futures import Futures


@dataclass(slots=True)
class _Node:
    """A mixed state, and the edge by which it was first reached."""

    parent: int | None
    symbol: int
    depth: int
    belief: Vector | None
    moves: dict[int, int] | None = None
    probabilities: dict[int, Scalar] = field(default_factory=dict)


class MixedStates:
    """Mixed states, numbered as they are met. Beliefs that predict the same future count as one.

    The ledger learns that the states stay different. To generate the process they need not, and a
    search for that alone runs under `ledger.generic`.

    >>> import exactproc as xp
    >>> graph = MixedStates.of(xp.catalog.golden_mean(p="1/2").general)
    >>> [graph.word(state) for state in graph.in_order()]
    [(), (0,), (1,)]
    """

    def __init__(self, futures: Futures, *starts: Vector):
        self.futures, self.machine = futures, futures.machine
        self._nodes: list[_Node] = []
        self._keys = futures.distinct()
        self._keyed: list[int] = []
        """The state of each key. Those that were appended have none."""
        self._sure: dict[int, int] = {}
        """For hidden states, the number of the belief that is sure of them."""
        self._is_of_hmm = len(self.machine.final) == self.machine.size and all(
            isinstance(x, Rational) and x == 1 for x in self.machine.final.values()
        )
        for start in starts:
            self.add(start)

    @staticmethod
    def of(machine: Machine, start: Vector | None = None) -> "MixedStates":
        """The graph from a belief, or from μ, in which only equal beliefs count as one."""
        return MixedStates(Futures(machine, independent=True), start or machine.initial)

    def __len__(self) -> int:
        return len(self._nodes)

    def add(self, belief: Vector) -> int:
        """The number of a belief at which words start."""
        return self._number(_Node(None, 0, 0, belief), belief)

    def belief(self, state: int) -> Vector:
        """The first belief that was met with this state's future."""
        path = []
        while (node := self._nodes[state]).belief is None:
            assert node.parent is not None
            path.append(node)
            state = node.parent
        belief = node.belief
        for node in reversed(path):
            belief = node.belief = self._moved(belief, node.symbol)
        return belief

    def depth(self, state: int) -> int:
        """The length of `word(state)`."""
        return self._nodes[state].depth

    def word(self, state: int, most: int | None = None) -> Word:
        """The word by which the state was first reached from a start, or its last symbols."""
        letters: list[int] = []
        while (node := self._nodes[state]).parent is not None and len(letters) != most:
            letters.append(node.symbol)
            state = node.parent
        return tuple(reversed(letters))

    def moves(self, state: int) -> dict[int, int]:
        """The state after each possible symbol."""
        if (moves := self._nodes[state].moves) is None:
            moves = self._nodes[state].moves = dict(self._follow(state))
        return moves

    def is_followed(self, state: int) -> bool:
        """Whether the state's moves have been worked out."""
        return self._nodes[state].moves is not None

    @property
    def is_closed(self) -> bool:
        """Whether the graph is known to be complete."""
        return all(node.moves is not None for node in reversed(self._nodes))

    def probability(self, state: int, symbol: int) -> Scalar:
        """That of a symbol among the state's moves."""
        return self._nodes[state].probabilities[symbol]

    def in_order(self) -> Iterator[int]:
        """All states, nearest to the starts first. Each is followed after it has been given."""
        state = 0
        while state < len(self):
            yield state
            self.moves(state)
            state += 1

    def explore(self, budget: Budget, price: int = 0) -> Iterator[int]:
        """`in_order`, paying for each state before it is followed. Raises SpentError.

        `price` is for what the caller will do with each state, beyond four for each hidden one.
        """
        machine = self.machine
        cost = 2 * len(machine.matrices) + self.futures.edges // machine.size
        paid = 4 * machine.size
        for state in self.in_order():
            budget.spend_on([self.belief(state)], cost)
            budget.spend(price * max(len(self) - paid, 0))
            paid = max(paid, len(self))
            yield state

    def close(self, budget: Budget, price: int = 0) -> "MixedStates":
        """The whole graph. Raises SpentError if the budget ends first."""
        for _ in self.explore(budget, price):
            pass
        return self

    def as_machine(self, initial: Vector | None = None) -> Machine:
        """A closed graph as a unifilar machine."""
        rows: list[dict[int, Vector]] = [{} for _ in self.machine.matrices]
        for state in range(size := len(self)):
            for symbol, target in self.moves(state).items():
                rows[symbol][state] = {target: self.probability(state, symbol)}
        return Machine(sparse.family(rows, size), initial)

    def _follow(self, state: int) -> Iterator[tuple[int, int]]:
        node, belief = self._nodes[state], self.belief(state)
        if self._is_sure(belief):
            for symbol, row in self.machine.leaving[next(iter(belief))]:
                ((target, node.probabilities[symbol]),) = row.items()
                if target not in self._sure:
                    after: Vector = {target: ONE}
                    later = _Node(state, symbol, node.depth + 1, after)
                    self._sure[target] = self._number(later, after)
                yield symbol, self._sure[target]
            return
        for symbol, moved in self.machine.following(belief):
            mass = node.probabilities[symbol] = linear.dot(moved, self.machine.final)
            belief = linear.scaled(moved, ONE / mass)
            yield symbol, self._number(_Node(state, symbol, node.depth + 1, belief), belief)

    def _is_sure(self, belief: Vector) -> bool:
        """Whether it is one state of an HMM, from which each symbol leads to one state."""
        if len(belief) > 1 or not self._is_of_hmm:
            return False
        ((state, mass),) = belief.items()
        rows = self.machine.leaving[state]
        return isinstance(mass, Rational) and mass == 1 and all(len(row) == 1 for _, row in rows)

    def _moved(self, belief: Vector, symbol: int) -> Vector:
        moved = linear.times(belief, self.machine.matrices[symbol])
        return linear.scaled(moved, ONE / linear.dot(moved, self.machine.final))

    def _number(self, node: _Node, belief: Vector) -> int:
        if (number := self._keys.number(self.futures.key(belief))) == len(self._keyed):
            self._keyed.append(len(self))
            self._nodes.append(node)
        return self._keyed[number]

    def _append(self, parent: int, symbol: int) -> int:
        """A new state, whose belief is worked out if it is ever asked for."""
        self._nodes.append(_Node(parent, symbol, self.depth(parent) + 1, None))
        return len(self) - 1
