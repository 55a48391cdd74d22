"""Sparse balance equations over the integers, by shooting from a few unknowns.

Once the values of some unknowns, the seeds, are chosen, an equation with one other unknown gives
that one, and so on through the system. The equations that were not used on the way are a small
dense system for the seeds. A band has as many seeds as it is wide, and every step multiplies a long
number by a short one, where elimination would multiply two long ones.
"""

from collections.abc import Sequence
from functools import reduce
from heapq import heapify, heappop, heappush
from operator import add
from typing import NamedTuple, TypeAlias

from flint import fmpz, fmpz_mat, fmpz_poly

from exactproc.algebra.exact.rings import Member

Terms: TypeAlias = dict[int, fmpz]
"""The coefficients of a homogeneous equation, none of them zero, or the values of unknowns."""


class Plan(NamedTuple):
    """The seeds, the equation that gives each other unknown in turn, and the unused equations."""

    seeds: list[int]
    steps: list[tuple[int, Terms]]
    unused: list[Terms]


def plan(equations: dict[int, Terms], most: float) -> Plan | None:
    """A plan with at most so many seeds, if a greedy search finds one.

    There is an equation for each unknown. Each seed comes from an equation that lacks fewest.
    """
    if most < 1:
        return None
    uses: dict[int, list[int]] = {i: [] for i in equations}
    for j, terms in equations.items():
        for i in terms:
            uses[i].append(j)
    lacking = {j: len(terms) for j, terms in equations.items()}
    queue = [(count, j) for j, count in lacking.items()]
    heapify(queue)
    seeds: list[int] = []
    steps, unused = [], dict(equations)
    while uses:
        count, j = heappop(queue)
        if count != lacking[j]:
            continue
        i = max(filter(uses.__contains__, equations[j]), key=lambda i: len(uses[i]))
        if count == 1:
            steps.append((i, unused.pop(j)))
        elif len(seeds) + 1 > most:
            return None
        else:
            seeds.append(i)
        for k in uses.pop(i):
            lacking[k] = count = lacking[k] - 1
            if count:
                heappush(queue, (count, k))
    return Plan(seeds, steps, list(unused.values()))


def solution(plan: Plan) -> Terms:
    """A solution in integers, if the equations add up to zero and one line of positive vectors
    solves them. Then any one equation can be left out, and any seed be given the value 1.
    """
    scale = _denominator(plan)
    count, rows = len(plan.seeds), _seed_equations(plan, scale)
    left = fmpz_mat(count - 1, count - 1, [x for row in rows for x in row[:-1]])
    right = fmpz_mat(count - 1, 1, [-row[-1] for row in rows])
    tops, bottom = left.solve(right).numer_denom()  # type: ignore[attr-defined]
    return _followed(plan, [scale * x for x in (*tops.entries(), bottom)])


def _seed_equations(plan: Plan, scale: fmpz) -> list[list[fmpz]]:
    """All unused equations but one. With the seeds 1, t, t², ... one pass gives them whole."""
    count = len(plan.seeds)
    values = _followed(plan, [fmpz_poly([scale]).left_shift(k) for k in range(count)])
    sums = (reduce(add, [values[i] * c for i, c in terms.items()]) for terms in plan.unused[1:])
    return [(x / x.content()).coeffs() + [0] * (count - len(x)) for x in sums]


def _denominator(plan: Plan) -> fmpz:
    """One for the coefficients of the seeds in all unknowns."""
    bottoms = dict.fromkeys(plan.seeds, fmpz(1))
    for unknown, terms in plan.steps:
        earlier = reduce(fmpz.lcm, [bottoms[i] for i in terms if i != unknown])
        bottoms[unknown] = earlier * terms[unknown]
    return reduce(fmpz.lcm, bottoms.values())


def _followed(plan: Plan, seeds: Sequence[Member]) -> dict[int, Member]:
    """Every unknown. The seeds are multiples of the denominator, so each division is exact."""
    values = dict(zip(plan.seeds, seeds))
    for unknown, terms in plan.steps:
        total = reduce(add, [values[i] * c for i, c in terms.items() if i != unknown])
        values[unknown] = total / -terms[unknown]
    return values
