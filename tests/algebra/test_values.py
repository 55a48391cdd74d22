"""Reading numbers, and the arithmetic, comparison and digits of Values."""

import pickle
from decimal import Decimal
from fractions import Fraction

import mpmath
import pytest

import exactproc as xp


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("2p", "2*p"),
        ("p(1-p)", "p - p*p"),
        ("p²(1 − p)", "p*p - p*p*p"),
        ("-p^2", "0 - p*p"),
        ("2^3^2", "512"),
        ("p**-1", "1/p"),
        ("0.1", "1/10"),
        ("1e-40", "1/10^40"),
        ("ϵ + ε", "2*ε"),
        ("E + S + I + pi + lambda + gamma + p1", "p1 + gamma + lambda + pi + I + S + E"),
        ("ln(8)", "3*log(2)"),
        ("log2(12)", "2 + log(3)/log(2)"),
        ("sqrt(8)", "2*sqrt(2)"),
    ],
)
def test_text_means_what_it_says(text, plain):
    assert xp.value(text) == plain
    assert xp.value(text) != f"{plain} + 1e-50"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1/2p", "could mean"),
        ("f(p)", "not a known function"),
        ("exp(p)", "not a known function"),
        ("2 3", "expected an operator"),
        ("log p", "needs brackets"),
        ("2^p", "exponent"),
        ("1/(p - p)", "division by zero"),
        ("log(-1)", "negative"),
        ("__import__('os')", "cannot read"),
        ("", "cannot read"),
    ],
)
def test_what_could_be_misread_is_an_error(text, cause):
    with pytest.raises(xp.InputError, match=cause):
        xp.value(text)


@pytest.mark.parametrize("text", ["9^9^9^9", "(1 + p)^10000000", "1e999999999", "(" * 500 + "1"])
def test_oversized_text_is_refused(text):
    with pytest.raises(xp.LimitError):
        xp.value(text)


def test_floats_are_simple_fractions_or_their_digits():
    assert xp.value(1 / 3) == "1/3"
    assert xp.value(0.333333333333333) == "1/3"
    assert xp.value(0.3333333333) == "3333333333/10^10"
    assert xp.value(1e-20) == "1/10^20"
    assert xp.value("0.333333333333333") != "1/3"
    assert xp.value(Decimal("0.333333333333333")) != Fraction(1, 3)


def test_zero_log_zero_is_zero():
    for text in ("p*log(p)", "-p*log(1/p)"):
        assert xp.value(text, assume="0 <= p <= 1").subs({"p": 0}) == 0
    p = xp.value("p", assume="0 <= p <= 1")
    assert xp.log(p).subs({"p": 0}) == "-oo"
    assert p * xp.log(p) == "p*log(p)"


def test_a_formula_must_have_a_value_on_a_stated_range():
    assert xp.value("1/p").region == "p != 0"
    assert xp.value("1/log(p)").region == "p > 0, p != 1"
    assert xp.value("p*log2(p)").region == "p >= 0"
    with pytest.raises(xp.InputError, match="p = 0"):
        xp.value("p/p", assume="0 <= p <= 1")
    assert xp.value(1, assume="0 <= p <= 1") != "p/p"


def test_identities_of_logarithms_need_no_factoring():
    a, b = 2**521 - 1, 2**607 - 1
    assert xp.log(a * b) - xp.log(a * a) == xp.log(b) - xp.log(a)
    assert xp.log(a * b + 1) != xp.log(a) + xp.log(b)
    assert xp.value("log((3 + sqrt(5))/2)") == "2*log((1 + sqrt(5))/2)"
    assert xp.value("log(p^2)", assume="p < 0") == "2*log(-p)"


def test_digits_are_certified():
    lower, upper = xp.value("log(3) - sqrt(2)").bounds(60)
    assert 0 < upper - lower <= Fraction(1, 10**60)
    with mpmath.workdps(90):
        truth = mpmath.log(3) - mpmath.sqrt(2)
        assert lower.numerator < truth * lower.denominator
        assert upper.numerator > truth * upper.denominator
    assert float(xp.value("log(1 + 1e-200)")) == 1e-200
    assert float(xp.value("log(4) - 2*log(2)")) == 0
    with pytest.raises(xp.InputError, match="depends on p"):
        float(xp.value("p"))


def test_regions_intersect_and_are_never_empty():
    small, large = xp.value("p", assume="0 < p < 1/2"), xp.value("p", assume="p > 1/4")
    assert (small + large).region == "1/4 < p < 1/2"
    with pytest.raises(xp.InputError, match="no parameter value"):
        small + xp.value("p", assume="p > 1")
    with pytest.raises(xp.InputError, match="outside"):
        small.subs({"p": 1})
    with pytest.raises(xp.InputError, match="q is not a parameter"):
        _ = small == "q"


def test_regions_are_sets():
    region = xp.region("p^2 <= 2, p != 0")
    left, right = region.intervals
    assert (left.lower, left.upper, right.upper) == ("-sqrt(2)", 0, "sqrt(2)")
    assert {"p": "sqrt(2)"} in region
    assert {"p": 0} not in region
    triangle = xp.region("0 < p < q < 1")
    assert triangle <= xp.region("0 < p, 0 < q")
    assert (triangle - xp.region("p + q < 1")) | (triangle & xp.region("p + q < 1")) == triangle
    assert triangle != "0 < p <= q < 1"


def test_square_roots_take_signs_into_account():
    assert xp.value("sqrt(p^2)") == abs(xp.value("p"))
    assert xp.value("sqrt(p^2)") != "p"


def test_values_survive_pickling():
    value = xp.value("sqrt(p^2)*log(1 + p^2)/log(2) + sqrt(3)")
    assert pickle.loads(pickle.dumps(value)) == value


def test_the_root_sign():
    assert xp.value("(1 + √5)/2 + 2√(p^2)", "p > 0") == "(1 + sqrt(5))/2 + 2*p"
    with pytest.raises(xp.InputError, match="could mean"):
        xp.value("√2p")


def test_a_range_for_two_names_is_not_misread():
    with pytest.raises(xp.InputError, match="both names"):
        xp.region("0 < p, q < 1")
    assert xp.region("0 < p, p < 1, q < 1") == "0 < p < 1, q < 1"


def test_a_region_combines_with_a_condition():
    assert xp.region("0 < p < 1") & "p < 1/2" == "0 < p < 1/2"
    assert xp.region("0 < p < 1") <= "p > 0"


@pytest.mark.parametrize("digits", [2.5, "3", -3])
def test_digits_are_whole_numbers(digits):
    for method in (xp.log(2).bounds, xp.log(2).evalf, xp.log(2).decimal):
        with pytest.raises(xp.InputError, match="whole number"):
            method(digits)


def test_a_fraction_of_numpy_integers():
    numpy = pytest.importorskip("numpy")
    assert xp.value(Fraction(numpy.int64(1), numpy.int64(3))) == "1/3"


def test_a_long_polynomial_is_the_expression_that_sympy_builds():
    import sympy

    text = "3 - p + p^2 - 5*p^3 + 7*p^4 - p^5 + 2*p^6 + 10^30*p^7 - 4*p^9 + p^10 + 6*p^11"
    for formula in (text, f"q + {text}", f"log({text})/({text} + p^12)"):
        found = xp.value(formula, assume="0 < p < 1").sympy()
        assert found == sympy.sympify(sympy.srepr(found)) == sympy.sympify(formula)
