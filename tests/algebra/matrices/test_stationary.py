"""Every route to a stationary vector, against dense elimination in Fractions."""

from fractions import Fraction
from itertools import islice
from random import Random

import pytest
from flint import fmpz
from oracles import Naive

import exactproc as xp
from exactproc.algebra.exact import residues
from exactproc.algebra.matrices import pencils, refinement, shooting, stationary

POINT = {"p": Fraction(2, 7), "q": Fraction(3, 5), "r": Fraction(1, 9)}


def chain(seed, states, edges, shares, width=None):
    """Edges as text. Each row gives one of `shares` to its first edge, and the rest at random."""
    random, found = Random(seed), []
    for g in range(states):
        targets = [(g + 1) % states, *random.choices(range(states), k=edges - 1)]
        if width:
            targets = [h for h in range(g - width, g + width + 1) if 0 <= h < states]
        share, weights = random.choice(shares), [random.randint(1, 9) for _ in targets[1:]]
        found.append((g, targets[0], 0, share))
        found += [
            (g, h, 1, f"(1 - {share})*{w}/{sum(weights)}") for h, w in zip(targets[1:], weights)
        ]
    return found


def assert_agrees_at_point(edges):
    model = xp.HMM(edges)
    point = {name: POINT[name] for name in model.parameters}
    fixed = [(*edge[:3], str(edge[3].scalar())) for edge in model.subs(point).edges]
    assert xp.invariant_distribution(model).subs(point) == Naive(fixed).initial


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("states", "edges", "shares", "width"),
    [
        (2, 2, ["1/3"], None),
        (20, 2, ["1/3", "1e-30"], None),
        (20, 5, ["1/3", "5/7"], None),
        (15, 0, ["1/3", "5/7"], 1),
        (15, 0, ["1/3", "p"], 1),
        (12, 0, ["1/3", "p"], 2),
        (10, 3, ["p", "p^2", "p/(1 + p)", "1/2"], None),
        (8, 3, ["p", "q", "r", "p*q/(1 + r)"], None),
    ],
)
def test_elimination(states, edges, shares, width, seed):
    assert_agrees_at_point(chain(seed, states, edges or 2, shares, width))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("states", "edges", "width"), [(24, 0, 2), (30, 0, 4), (40, 3, None)])
def test_shooting(monkeypatch, states, edges, width, seed):
    plans, solution = [], shooting.solution
    monkeypatch.setattr(stationary, "SEEDS_PER_ROOT", 100)
    monkeypatch.setattr(shooting, "solution", lambda plan: plans.append(plan) or solution(plan))
    assert_agrees_at_point(chain(seed, states, edges or 2, ["1/3", "5/7", "1e-9"], width))
    assert plans and len(plans[0].seeds) <= (width or 13)


@pytest.fixture
def refined(monkeypatch):
    """Sends every chain to the refinement, and lists whether it succeeded."""
    results, solution = [], refinement.solution

    def recorded(*arguments):
        results.append((found := solution(*arguments)) is not None)
        return found

    monkeypatch.setattr(stationary, "SEEDS_PER_ROOT", 0)
    monkeypatch.setattr(stationary, "MAX_EXACT_CORE", 1)
    monkeypatch.setattr(stationary, "MAX_FLOAT_FILL", 4)
    monkeypatch.setattr(refinement, "solution", recorded)
    return results


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("states", "edges", "shares"),
    [
        (25, 3, ["1/3", "5/7"]),
        (8, 30, ["1/2"]),
        (16, 4, ["0.123456789012345", "0.376543210987655"]),
    ],
)
def test_refinement(refined, states, edges, shares, seed):
    assert_agrees_at_point(chain(seed, states, edges, shares))
    assert refined and all(refined)


@pytest.mark.parametrize("leak", [10**12, 10**16, 10**30])
def test_a_chain_that_nearly_splits(refined, leak):
    edges = [
        (g, h, 0, f"{leak * (1 + g * h % 3) if g // 4 == h // 4 else 1}")
        for g in range(8)
        for h in range(8)
    ]
    totals = [sum(int(x) for source, *_, x in edges if source == g) for g in range(8)]
    assert_agrees_at_point([(g, h, d, f"{x}/{totals[g]}") for g, h, d, x in edges])
    assert refined


def test_wrong_digits_are_never_accepted(refined, monkeypatch):
    numerators = refinement._numerators
    monkeypatch.setattr(refinement, "_numerators", lambda *x: [y + 1 for y in numerators(*x)])
    assert_agrees_at_point(chain(1, 20, 4, ["1/3"]))
    assert refined and not any(refined)


def test_shooting_from_one_seed():
    # On a cycle whose rates are 2, 3 and 5, each weight is inversely proportional to its rate.
    rates = [fmpz(2), fmpz(3), fmpz(5)]
    plan = shooting.plan({j: {j: -rates[j], (j - 1) % 3: rates[j - 1]} for j in range(3)}, 1)
    found = shooting.solution(plan)
    assert found[0] * 2 == found[1] * 3 == found[2] * 5 != 0


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("shares", [["p"], ["p", "p^3", "p/(2 + p)", "1/2"], ["p*(1 - p)", "p"]])
def test_pencils(monkeypatch, shares, seed):
    monkeypatch.setattr(stationary, "MAX_POLYNOMIAL_FILL", 0)
    monkeypatch.setattr(stationary, "MAX_POLYNOMIAL_CORE", 0)
    assert_agrees_at_point(chain(seed, 7, 3, shares))


def test_pencils_skip_primes_that_divide_the_determinant():
    first, second = islice(residues.primes(), 1, 3)
    ring = stationary.Ring.of([{0: xp.value("p").scalar()}])
    a, b, c = (ring.parts(xp.value(x).scalar())[0] for x in (f"{first * second} + p", "p", "1 + p"))
    assert pencils.cofactors([{0: a, 1: b}, {0: b, 1: c}], 0, [0, 1]) == {0: c, 1: -b}


@pytest.mark.parametrize("shares", [["sqrt(2)/2", "1/3"], ["sqrt(2)/2", "sqrt(3)/3", "p"]])
@pytest.mark.parametrize("core", [0, 9])
def test_algebraic_constants(monkeypatch, shares, core):
    monkeypatch.setattr(stationary, "MAX_POLYNOMIAL_FILL", core)
    monkeypatch.setattr(stationary, "MAX_POLYNOMIAL_CORE", core)
    model = xp.HMM(chain(1, 5, 3, shares))
    law = xp.invariant_distribution(model)
    assert sum(law.values()) == 1
    for state in model.states:
        assert law[state] == sum(law[g] * x for g, h, _, x in model.edges if h == state)


@pytest.mark.parametrize(
    ("limit", "edges", "width", "cause"),
    [("MAX_CORE", 6, None, "well-connected"), ("MAX_BITS", 2, 1, "GiB"), ("MAX_BITS", 2, 2, "GiB")],
)
def test_limits(monkeypatch, limit, edges, width, cause):
    monkeypatch.setattr(stationary, "MAX_EXACT_CORE", 10)
    monkeypatch.setattr(stationary, limit, 10)
    with pytest.raises(xp.LimitError, match=cause):
        xp.invariant_distribution(xp.HMM(chain(1, 60, edges, ["1/3"], width)))


def test_a_law_that_is_too_large_to_write_still_has_values(monkeypatch):
    monkeypatch.setattr(stationary, "MAX_PENCIL", 10)
    model = xp.HMM(chain(1, 30, 4, ["p"]))
    law = xp.invariant_distribution(model)
    assert not law[0].is_closed_form
    assert law[0].subs(p="1/3") == xp.invariant_distribution(model.subs(p="1/3"))[0]
