"""Of the indeterminate forms, only 0 log 0 has a value."""

import pytest
import sympy

import exactproc as xp

RANGE = "0 <= p < 1"


@pytest.mark.parametrize(
    "text",
    [
        "oo/oo",
        "0*oo",
        "oo*(1/oo)",
        "p*oo",
        "p*log(oo)",
        "p*(oo - log(p))",
        "log(0)/log(0)",
        "log(0)*(1/log(0))",
        "log(p)/log(p^2)",
        "log(p)/log(p)",
        "1/log(p^2)*log(p)",
        "(1/log(p^2))*log(p)",
        "log(p)*log(p^2)^-1",
        "log(1/p)/log(p)",
        "log(1/p)*(1/log(p))",
        "log(p)/(1 - log(p))",
        "log(p)*sqrt(1/log(p)^2)",
        "log(p)*log(1 - 1/log(p))",
        "log(1 + p)/log(1 - p)",
    ],
)
@pytest.mark.parametrize("where", [RANGE, "p = 0", "p = 0 or p = 1/2"])
def test_they_have_no_value(text, where):
    with pytest.raises(xp.InputError, match="has no value"):
        xp.value(text, where)


@pytest.mark.parametrize(
    "text",
    [
        "0*log(0)",
        "p*log(p)",
        "p*log(1/p)",
        "p*log(p)^2",
        "p*(1 - 3*log(p))",
        "p*log2(p)",
        "sqrt(p)*log(p)",
        "p*sqrt(-log(p))",
        "p*log(-log(p))",
        "log(p)*log(1 - p)",
        "p/log(2 + p)*log(p)",
        "(p/log(2 + p))*log(p)",
        "1/log(p)",
        "p/oo",
    ],
)
def test_what_is_zero_at_zero(text):
    assert xp.value(text, RANGE).subs(p=0) == xp.value(text, "p = 0") == 0


@pytest.mark.parametrize(
    "text", ["p*log(-1/p^2)", "p*log2(-2 - 1/p^4)", "p*H(2 + 1/p^2)", "p*log(-log(1 + p^2)/p^2)"]
)
def test_a_pole_among_negative_arguments_has_no_value(text):
    with pytest.raises(xp.InputError, match="has no value"):
        xp.value(text)


def test_a_pole_counts_only_beside_points_that_have_a_value():
    assert xp.value("p*log((q - 1)/p^2)").region == "p = 0 and q >= 1 or q > 1"
    assert xp.value("(p + q)*H(p/(p + q))").region == "p*q >= 0"
    assert xp.value("p*log(q/p)", "0 <= p, 0 < q").subs(p=0) == 0


def test_operators_follow_the_same_rules():
    p = xp.value("p", RANGE)
    assert (p * xp.log(p)).subs(p=0) == 0
    x = sympy.Symbol("p")
    for attempt in (
        lambda: xp.log(p) / xp.log(p**2),
        lambda: xp.log(p) * (1 / xp.log(p**2)),
        lambda: xp.log(p**2) ** -1 * xp.log(p),
        lambda: xp.value(sympy.log(x) / sympy.log(x**2), RANGE),
    ):
        with pytest.raises(xp.InputError, match="at p = 0: oo / oo"):
            attempt()


def test_an_infinite_measure_does_not_cancel():
    divergence = xp.relative_entropy(["1/2", "1/2"], [1, 0])
    assert divergence == "oo"
    for attempt in (lambda: divergence / divergence, lambda: 0 * divergence):
        with pytest.raises(xp.InputError, match="has no value"):
            attempt()


def test_a_free_parameter_avoids_them():
    assert xp.value("log(p)/log(p^2)").region == "p > 0, p != 1"
