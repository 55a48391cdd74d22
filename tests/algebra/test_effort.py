"""Work on special cases is bounded. What it does not reach is unknown, and the rest stays true."""

from random import Random

import pytest
from flint import fmpq_poly

import exactproc as xp
from exactproc.algebra import effort
from exactproc.algebra.exact import polynomials
from exactproc.algebra.outcomes import Unknown


def companion_chain():
    """Its determinant has one root in (0, 1), of degree 6."""
    rows = {i: {i: "p", (i + 1) % 6: "1 - p"} for i in range(6)}
    return xp.HMM.from_markov_chain(rows | {0: {0: "p/3", 1: "(1 - p)/2", 3: "1/2 + p/6"}})


def general_chain():
    rows = [[f"a{i}", f"b{i}", f"1 - a{i} - b{i}"] for i in range(3)]
    return xp.HMM.from_markov_chain(rows)


def test_a_costly_algebraic_point_alone_is_unknown(monkeypatch):
    (_, general), (point, special) = xp.dimension(companion_chain()).cases
    assert (general, special) == (6, 5)
    monkeypatch.setattr(effort, "MAX_STEPS_EACH", 20)
    (_, general), (same, special) = xp.dimension(companion_chain()).cases
    assert general == 6 and same == point
    assert "this special case is past the limit on work" in str(special)


@pytest.mark.parametrize("steps", [0, 20_000, 100_000])
def test_cases_that_are_cut_short_are_unknown_or_right(steps, monkeypatch):
    monkeypatch.setattr(effort, "MAX_STEPS", steps)
    value = xp.markov_order(general_chain())
    cases = value.pieces
    assert steps or "limit on work" in str(cases)
    for row, order in (["1/3", "1/4"], 0), (["1/5", "1/2"], 1):
        point = {"a0": "1/3", "b0": "1/4", "a1": "1/3", "b1": "1/4", "a2": row[0], "b2": row[1]}
        (found,) = (x for region, x in cases if point in region)
        assert isinstance(found, Unknown) or found == order
        assert value.subs(point) == order


def test_an_inner_meter_does_not_stop_the_end_of_an_outer_one():
    outer = effort.Meter()
    outer.left = 10
    with pytest.raises(effort.ExhaustedError, match="outer"), outer.piece("outer"):  # noqa: SIM117
        with effort.Meter().piece("inner"):
            effort.spend(11)


@pytest.mark.parametrize("seed", range(4))
def test_norms_and_inverses_of_high_degree(seed):
    random, context = Random(seed), polynomials.ring(2)

    def drawn(degree):
        return fmpq_poly([random.randint(-99, 99) for _ in range(degree)] + [3])

    minimal, (_, y) = drawn(11), context.gens()
    modulus = polynomials.multivariate(minimal, context)
    f = sum(polynomials.multivariate(drawn(k + 7), context) * y**k for k in (0, 1, 3))
    norm, expected = polynomials.norm(f, minimal, 1), f.resultant(modulus, 0)
    assert norm and norm * expected.leading_coefficient() == norm.leading_coefficient() * (
        polynomials.univariate(expected, 1)
    )
    x = polynomials.multivariate(drawn(10) * 7**200 + 1, context)
    assert (x * polynomials.inverse_modulo(x, modulus, 0)[0] % modulus).is_one()
