"""The stationary vector of an irreducible stochastic matrix.

States are eliminated without fractions, always the one that creates the fewest new edges. That
solves tree-like chains outright. Other chains leave a core. Over ℚ, `shooting` solves a narrow one,
such as a band or a grid, FLINT a dense one and `refinement` a large one; in one parameter,
`pencils` does.
"""

from heapq import heappop, heappush
from math import inf
from typing import TypeAlias

from flint import fmpz, fmpz_mat

from exactproc.algebra.exact import rings, sizes
from exactproc.algebra.exact.rings import Member, Ring
from exactproc.algebra.exact.scalars import ONE
from exactproc.algebra.matrices import pencils, shooting
from exactproc.algebra.matrices.linear import Matrix, Vector
from exactproc.errors import FormulaTooLargeError, LimitError

Weights: TypeAlias = dict[int, Member]

SEEDS_PER_ROOT = 1.5
"""Over ℚ, shooting pays if its seeds are at most this many times the root of the states."""

MAX_EXACT_CORE, MAX_FLOAT_FILL = 450, 40
"""Over ℚ, a larger core left by steps of that fill repays loading NumPy for `refinement`."""

FILL_PER_STATE = 0.3
"""Over ℚ, elimination ends when a step would update this many entries per remaining state."""

MAX_POLYNOMIAL_FILL = 12
MAX_POLYNOMIAL_CORE = 9
MAX_PENCIL_GROWTH = 4
"""In one parameter, a larger core left by steps of that fill goes to `pencils`, if entries have
at most this degree on average."""


MAX_CORE, MAX_PENCIL, MAX_BITS = 5000, 1000, 2**33
"""Limits on the states of a core, the order of a pencil, and the bits of all weights together."""


def stationary_vector(matrix: Matrix) -> Vector:
    """The one probability vector π with πP = π. The diagonal of P is not read.

    Wherever every entry of P is positive, so is every entry of π and no denominator vanishes (the
    Markov chain tree theorem), so nothing needs noting in the ledger.

    >>> stationary_vector([{0: ONE / 2, 1: ONE / 2}, {0: ONE}])
    {0: 2/3, 1: 1/3}
    """
    if len(matrix) == 1:
        return {0: ONE}
    ring = Ring.of(matrix)
    # Multiplying the rates out of a state by a number divides its weight by that number.
    rates, scales = zip(*(ring.cleared(_without(row, i)) for i, row in enumerate(matrix)))
    found = _weights(rates, ring)
    weights = {i: found[i] * scale for i, scale in enumerate(scales)}
    total = sum(weights.values())
    weights, common = rings.divided(weights, weights[0].gcd(total))
    return ring.quotients(weights, total // common)


def _without(row: Vector, i: int) -> Vector:
    return {j: x for j, x in row.items() if j != i} if i in row else row


def _weights(rates: tuple[Weights, ...], ring: Ring) -> Weights:
    """A non-zero solution of the balance equations, without fractions."""
    if not ring.variables:
        return _integer_weights(rates, ring)
    balance = _Balance(rates, ring)
    if ring.variables == 1 and pencils.size(rates) <= MAX_PENCIL_GROWTH * len(rates):
        balance.eliminate(MAX_POLYNOMIAL_FILL)
        if len(balance.inflows) > MAX_POLYNOMIAL_CORE:
            if pencils.size(rates) > MAX_PENCIL:
                raise FormulaTooLargeError(
                    "the invariant distribution of a well-connected chain with a parameter is "
                    f"written for at most {MAX_PENCIL:,} states (fix the parameter with .subs())"
                )
            # One equation is redundant. The cofactors of its row do not depend on what it holds.
            columns = [{**row, i: -sum(row.values())} for i, row in enumerate(rates)]
            for i, column in enumerate(columns):
                column[0] = ring.one * (i == 0)
            return balance.substituted(pencils.cofactors(columns, 0, balance.inflows))
    balance.eliminate(inf)
    return balance.extended(dict.fromkeys(balance.inflows, ring.one))


def _integer_weights(rates: tuple[Weights, ...], ring: Ring) -> Weights:
    balance = _Balance(rates, ring)
    balance.eliminate(2)
    size = len(balance.inflows)
    if plan := shooting.plan(balance.equations(), min(size / 3, SEEDS_PER_ROOT * size**0.5)):
        _require_room(size, sum((abs(terms[i]) - 1).bit_length() for i, terms in plan.steps))
        return balance.extended(shooting.solution(plan))
    if size > MAX_EXACT_CORE:
        balance.eliminate(MAX_FLOAT_FILL)
    if len(balance.inflows) > MAX_EXACT_CORE:
        if len(balance.inflows) > MAX_CORE:
            raise LimitError(
                f"an exact invariant distribution is found for at most {MAX_CORE:,} well-connected "
                f"states, and this chain has {len(balance.inflows):,} (merge some, or use `sample`)"
            )
        from exactproc.algebra.matrices import refinement

        if weights := refinement.solution(_Balance(rates, ring).equations(), balance.inflows):
            return weights
    balance.eliminate(4, FILL_PER_STATE)
    return balance.extended(balance.integer_solution())


def _require_room(states: int, bits: int) -> None:
    if states * bits > MAX_BITS:
        raise LimitError(
            f"the exact invariant distribution of this chain would take over {MAX_BITS >> 33} GiB "
            "(take fewer states, or use `sample`)"
        )


class _Balance:
    """For each remaining state j, the equation outflows[j] · x_j = Σ inflows[j][i] · x_i."""

    def __init__(self, rates: tuple[Weights, ...], ring: Ring):
        self.can_outgrow = ring.variables > 1
        """Whether a product may be too large for memory."""
        self.outflows = [sum(row.values()) for row in rates]
        self.inflows: dict[int, Weights] = {j: {} for j in range(len(rates))}
        for i, row in enumerate(rates):
            for j, x in row.items():
                self.inflows[j][i] = x
        self.targets = [set(row) for row in rates]
        self.scales = [ring.one] * len(rates)
        """Each equation is this multiple of what elimination with fractions would give."""
        self.minor = ring.one
        """The determinant of the equations of the eliminated states."""
        self.eliminated: list[tuple[int, Weights]] = []

    def eliminate(self, most: float, more_per_state: float = 0) -> None:
        """Removes the cheapest state, again and again, until one is left or all are too dear."""
        inflows, targets = self.inflows, self.targets
        queue, changed = list[tuple[int, int]](), set(inflows)
        while len(inflows) > 1:
            dearest = most + more_per_state * len(inflows)
            for k in changed:
                if (fill := len(inflows[k]) * len(targets[k])) <= dearest:
                    heappush(queue, (fill, k))
            if not queue or queue[0][0] > dearest:
                return
            fill, k = heappop(queue)
            is_current = k in inflows and fill == len(inflows[k]) * len(targets[k])
            changed = self._remove(k) if is_current else set()

    def _remove(self, k: int) -> set[int]:
        """Substitutes state k's equation into the others, and returns its neighbours."""
        sources, targets = self.inflows.pop(k), self.targets[k]
        if len(sources) == 1:  # as on a path, where the whole scale cancels
            sources, common = rings.divided({**sources, k: self.outflows[k]}, self.scales[k])
            self.outflows[k], self.scales[k] = sources.pop(k), self.scales[k] // common
        pivot = self.outflows[k]
        self.eliminated.append((k, sources))
        if self.can_outgrow:
            sizes.require_step(pivot, [self.minor])
        self.minor = self.minor * pivot // self.scales[k]
        for j in targets:
            rate = self.inflows[j].pop(k)
            if self.can_outgrow:
                sizes.require_step(pivot, self.inflows[j].values())
                sizes.require_step(rate, sources.values())
            inflow = {i: x * pivot for i, x in self.inflows[j].items()}
            for i, x in sources.items():
                inflow[i] = inflow[i] + rate * x if i in inflow else rate * x
            inflow[j] = self.outflows[j] * pivot - inflow.get(j, 0)
            # What cancels is the minor of the eliminated states on which both equations rest.
            scale = self.scales[j]
            if (common := scale.gcd(self.scales[k])) != 1:
                inflow, common = rings.divided(inflow, common)
                scale //= common
            self.inflows[j], self.outflows[j], self.scales[j] = inflow, inflow.pop(j), scale * pivot
        for i in sources:
            own = self.targets[i]
            own |= targets
            own.discard(i)
            own.remove(k)
        return targets.union(sources)

    def equations(self) -> dict[int, Weights]:
        """Those of the remaining states, with all terms on one side."""
        return {j: {**inflow, j: -self.outflows[j]} for j, inflow in self.inflows.items()}

    def integer_solution(self) -> Weights:
        """Weights of the remaining states, by one dense solve in which the last has weight 1."""
        *others, last = self.inflows
        position = {state: i for i, state in enumerate(others)}
        left, right = fmpz_mat(len(others), len(others)), fmpz_mat(len(others), 1)
        for j, row in position.items():
            left[row, row] = self.outflows[j]
            for i, x in self.inflows[j].items():
                if i == last:
                    right[row, 0] = x
                else:
                    left[row, position[i]] = -x
        tops, bottom = left.solve(right).numer_denom()  # type: ignore[attr-defined]
        return {**dict(zip(others, tops.entries())), last: bottom}

    def extended(self, core: Weights) -> Weights:
        """Weights of all states. By Cramer's rule, the factor `minor` makes each division exact."""
        if isinstance(self.minor, fmpz):
            _require_room(len(self.eliminated), self.minor.bit_length())
        return self.substituted({i: x * self.minor for i, x in core.items()})

    def substituted(self, weights: Weights) -> Weights:
        """Weights of all states, from those of the core in a solution without fractions."""
        for k, sources in reversed(self.eliminated):
            for i, x in sources.items() if self.can_outgrow else ():
                sizes.require_step(x, [weights[i]])
            weights[k] = sum([x * weights[i] for i, x in sources.items()]) // self.outflows[k]
        return weights
