"""Linear feasibility, against a search over all small sets of rays."""

from fractions import Fraction
from itertools import combinations
from random import Random

import oracles
import pytest

import exactproc as xp
from exactproc.algebra.exact.scalars import Rational, parameter
from exactproc.algebra.matrices import linear
from exactproc.algebra.matrices.feasibility import in_cone


def by_caratheodory(rays, target):
    """A point of the cone is a positive combination of independent rays."""
    for size in range(len(target) + 1):
        for chosen in combinations(rays, size):
            solved = oracles.reduced([list(map(Fraction, row)) for row in zip(*chosen, target)])
            unique = len(solved) == size and all(row[i] == 1 for i, row in enumerate(solved))
            if unique and all(row[-1] >= 0 for row in solved):
                return True
    return False


@pytest.mark.parametrize("seed", range(40))
def test_membership_in_a_cone(seed):
    random = Random(seed)
    *rays, target = ([random.randint(-2, 2) for _ in range(3)] for _ in range(6))
    *sparse, goal = ({j: Rational(x) for j, x in enumerate(v) if x} for v in (*rays, target))
    assert in_cone(sparse, goal) == by_caratheodory(rays, target)


def test_a_generator_fits_exactly_the_mixtures_of_its_futures():
    generator = xp.HMM("A Z 0 1/4; A Z 1 3/4; B Z 0 2/3; B Z 1 1/3; Z Z 0 1")
    process = xp.HMM("S Z 0 p; S Z 1 1 - p; Z Z 0 1", initial="S")
    assert xp.generates(generator, process).holds_on == "1/4 <= p < 1"


def test_a_cone_that_is_too_narrow_is_refuted():
    model = xp.HMM(oracles.EXAMPLE_3_29)
    assert xp.is_invariant_cone([[1, 0], [0, 1]], model)
    assert xp.is_invariant_cone([[1, 0], ["1/100", 1]], model).status == "refuted"


def test_operators_of_sets_are_sums():
    model = xp.HMM(oracles.EXAMPLE_3_29)
    assert xp.operator(model, {0, 1}) == [["1/2", "1/2"], ["ε", "1 - ε"]]
    assert xp.rectangle_probability(model, [{0}, {0, 1}, set()]) == 0
    assert xp.equivalent(xp.as_oom(model), model)


@pytest.mark.parametrize("seed", range(12))
def test_many_targets_are_solved_at_once(seed):
    random = Random(seed)
    scale = parameter("p") if seed % 2 else Rational(1)

    def vector():
        return {j: random.randint(1, 3) * scale**j + j for j in range(4) if random.random() < 0.6}

    a, b, *others = (vector() for _ in range(5))
    rays = [a, linear.scaled(a, scale + 1), {}, b]
    targets = [*others, linear.combination([(scale, a), (Rational(-2), b)])]
    for target, weights in zip(targets, linear.solutions(rays, targets), strict=True):
        space = linear.Echelon()
        for ray in rays:
            space.add(ray)
        assert (weights is None) == bool(space.reduce(target))
        assert weights is None or linear.times(weights, rays) == target


def test_a_cone_loses_a_target_where_its_rays_become_dependent():
    model = xp.OOM({0: [[1, 0], [0, 1]]}, [1, 1], [1, 0], assume="0 < p < 1")
    rays = [[1, 0], [1, "4 (p - 1/2)^2"], [1, -1]]
    assert xp.is_invariant_cone(rays, model).status == "refuted"
    flat = xp.OOM({0: [[1, 0], [0, 1]]}, [1, "p - 1/2"], [1, 0], assume="0 < p < 1")
    assert (
        xp.is_invariant_cone([[1, 0], [1, "(2 p - 1)^2"]], flat).holds_on
        == "p = 1/2 or 3/4 <= p < 1"
    )
