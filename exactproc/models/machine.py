"""A model on one case of its parameters: numbered states and symbols, and exact matrices."""

from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property

from exactproc.algebra.exact import scalars
from exactproc.algebra.exact.scalars import ONE, Scalar
from exactproc.algebra.matrices import graphs, linear, lumping, products, sparse
from exactproc.algebra.matrices.linear import Matrix, Vector
from exactproc.algebra.matrices.spans import Series
from exactproc.algebra.matrices.stationary import stationary_vector


class Memo(dict[Hashable, object]):
    """Results that were worked out for a machine. They are not sent to other processes with it."""

    def __reduce__(self) -> tuple[type["Memo"], tuple[()]]:
        return Memo, ()


class Machine:
    """What the algorithms of `theory` work on. `matrices[d][g]` is row g of T_d.

    In the machine of an HMM every stored entry is positive on the whole case, so the graph is
    the same throughout it, and sums and products of entries need no note in the ledger.
    """

    def __init__(
        self, matrices: Sequence[Matrix], initial: Vector | None = None, final: Vector | None = None
    ):
        self.matrices = matrices
        self.size = len(matrices[0])
        self.given_initial = initial
        """None stands for the invariant distribution, which must then be unique."""
        self.final: Vector = dict.fromkeys(range(self.size), ONE) if final is None else final
        self.memo = Memo()

    @cached_property
    def initial(self) -> Vector:
        """μ."""
        if self.given_initial is not None:
            return self.given_initial
        (states,) = self.closed_classes
        return self.stationary_on(states)

    @cached_property
    def support(self) -> list[int]:
        """The states that ever have positive probability."""
        if self.given_initial is None:
            return self.closed_classes[0]
        return graphs.reachable(self.chain, self.given_initial)

    @cached_property
    def chain(self) -> Matrix:
        """Σ T_d, the transition matrix of the internal process."""
        return linear.summed(self.matrices)

    @cached_property
    def closed_classes(self) -> list[list[int]]:
        """The recurrent classes of the internal process."""
        return graphs.closed_classes(self.chain)

    @cached_property
    def emissions(self) -> Matrix:
        """The output kernel K: for each state, the law of the next symbol."""
        return [{d: scalars.total(row.values()) for d, row in rows} for rows in self.leaving]

    @cached_property
    def leaving(self) -> list[list[tuple[int, Vector]]]:
        """For each state, the symbols that it can emit, each with its row of T_d."""
        found: list[list[tuple[int, Vector]]] = [[] for _ in range(self.size)]
        for symbol, matrix in enumerate(self.matrices):
            for state, row in sparse.filled(matrix):
                found[state].append((symbol, row))
        return found

    @property
    def is_unifilar(self) -> bool:
        """Whether state and symbol determine the next state, in every state."""
        return all(len(row) == 1 for rows in self.leaving for _, row in rows)

    @property
    def series(self) -> Series:
        """The word probabilities, as a linear representation."""
        return Series(self.initial, self.matrices, self.final)

    @property
    def lumped(self) -> "Machine":
        """The same process, with states merged where the transitions alone show them alike.

        A default μ stays the default, and is then computed on the smaller chain.
        """
        classes = lumping.classes(self.matrices, self.final)
        if max(classes) + 1 == self.size:
            return self
        matrices, final = lumping.quotient(self.matrices, self.final, classes)
        initial = self.given_initial and lumping.merged(self.given_initial, classes)
        return Machine(matrices, initial, final)

    def stationary_on(self, states: Sequence[int]) -> Vector:
        """The invariant distribution of one closed class."""
        if len(states) == self.size:
            return stationary_vector(self.chain)
        vector = stationary_vector(linear.block(self.chain, states))
        return {states[i]: x for i, x in vector.items()}

    def edges(self) -> Iterator[tuple[int, int, int, Scalar]]:
        """(source, target, symbol, probability), by source."""
        for source, rows in enumerate(self.leaving):
            for symbol, row in rows:
                for target, x in sorted(row.items()):
                    yield source, target, symbol, x

    def following(self, vector: Vector) -> Iterator[tuple[int, Vector]]:
        """Each symbol d with vector · T_d ≠ 0, and that product."""
        terms: dict[int, list[tuple[Scalar, Vector]]] = {}
        for state, x in vector.items():
            for symbol, row in self.leaving[state]:
                terms.setdefault(symbol, []).append((x, row))
        for symbol in sorted(terms):
            if moved := linear.combination(terms[symbol]):
                yield symbol, moved

    def probability(self, word: Sequence[int]) -> Scalar:
        """μ T_w 1."""
        return products.value(self.initial, self.matrices, word, self.final)

    def starting(self, initial: Vector) -> "Machine":
        """The same generator with another initial law."""
        return Machine(self.matrices, initial, self.final)

    def on(self, states: Sequence[int]) -> "Machine":
        """The part of an HMM on a closed set of states that μ meets, with μ conditioned on it."""
        if len(states) == self.size:
            return self
        position = {old: new for new, old in enumerate(states)}
        rows: list[dict[int, Vector]] = [{} for _ in self.matrices]
        for state, i in position.items():
            for symbol, row in self.leaving[state]:
                rows[symbol][i] = {position[j]: x for j, x in row.items() if j in position}
        matrices = sparse.family(rows, len(states))
        if self.given_initial is None:
            return Machine(matrices)
        part = {i: self.initial[g] for i, g in enumerate(states) if g in self.initial}
        return Machine(matrices, linear.normalized(part))


def side_by_side(parts: Sequence[tuple[Scalar, Machine]]) -> Machine:
    """The weighted sum of machines over one alphabet, on the disjoint union of their states."""
    matrices: list[dict[int, Vector]] = [{} for _ in parts[0][1].matrices]
    initial: Vector = {}
    final: Vector = {}
    offset = 0
    for weight, machine in parts:
        if weight:
            initial |= linear.shifted(linear.scaled(machine.initial, weight), offset)
        final |= linear.shifted(machine.final, offset)
        for rows, matrix in zip(matrices, machine.matrices):
            rows |= {i + offset: linear.shifted(row, offset) for i, row in sparse.filled(matrix)}
        offset += machine.size
    return Machine(sparse.family(matrices, offset), initial, final)
