"""Every kind of number that users pass in, as a tree of our own grammar."""

import math
import numbers
import re
import sys
from collections.abc import Collection
from decimal import Decimal
from fractions import Fraction
from typing import Any

from flint import fmpq

from exactproc.algebra.language import syntax
from exactproc.algebra.language.syntax import Node, Parsed
from exactproc.errors import InputError, TooLargeError, excerpt

FLOAT_DENOMINATOR = 10**6
FLOAT_DISTANCE = 5e-16
_PLAIN_FRACTION = re.compile("([0-9]{1,99})(?:/([1-9][0-9]{0,98}))?")


def is_sympy(x: Any) -> bool:
    """Whether `x` is a SymPy object, without importing SymPy to find out."""
    sympy = sys.modules.get("sympy")
    return sympy is not None and isinstance(x, sympy.Basic)


def is_condition(x: Any) -> bool:
    """Whether `x` is a SymPy Boolean."""
    return is_sympy(x) and bool(x.is_Relational or x.is_Boolean)


def is_float(x: Any) -> bool:
    """Whether `x` is a binary floating-point number: Python's, NumPy's, mpmath's or SymPy's."""
    if is_sympy(x):
        return bool(x.is_Float)
    return isinstance(x, numbers.Real) and not isinstance(x, numbers.Rational)


def from_float(x: Any) -> fmpq:
    """The simple fraction that a finite float stands for, or else its decimal digits.

    >>> from_float(1 / 3), from_float(0.1234567)
    (1/3, 1234567/10000000)
    """
    if isinstance(x, float):
        return simple_fraction(x) or digits(x)
    return simple_fraction(Fraction(int((printed := digits(x)).p), int(printed.q))) or printed


def simple_fraction(
    x: float | Fraction, most: int = FLOAT_DENOMINATOR, distance: float = FLOAT_DISTANCE
) -> fmpq | None:
    """The non-zero fraction within that distance whose denominator is at most `most`, if any.

    The distance is below 1/(2 most²), so such a fraction is a convergent of the continued fraction.
    """
    top, bottom = a, b = x.as_integer_ratio()
    p, q, earlier_p, earlier_q = 1, 0, 0, 1
    while b and (later_q := (k := a // b) * q + earlier_q) <= most:
        p, q, earlier_p, earlier_q = k * p + earlier_p, later_q, p, q
        a, b = b, a - k * b
    return fmpq(p, q) if p and abs(top * q - p * bottom) / (bottom * q) <= distance else None


def digits(x: Any) -> fmpq:
    """The decimal digits of a finite float or Decimal, exactly."""
    if type(x).__name__ == "mpf":  # its str stops at mpmath's current precision
        return syntax.decimal(x.context.nstr(x, max(x.context.dps, x.bc * 3 // 10)))
    return syntax.decimal(str(x))


def plain_rational(x: Any) -> fmpq | None:
    """An int, a Fraction or text such as "3/7", which large models are made of and need no tree."""
    if type(x) is str:
        found = _PLAIN_FRACTION.fullmatch(x)
        return fmpq(int(found[1]), int(found[2] or 1)) if found else None
    return fmpq(int(x.numerator), int(x.denominator)) if type(x) in (int, Fraction) else None


def parsed(x: Any, known: Collection[str] = ()) -> Parsed:
    """The tree of a number of any accepted kind. `known` are parameters that stand elsewhere."""
    if isinstance(x, str):
        return syntax.parse_number(x, _taken(known))
    if is_sympy(x):
        return _parsed_sympy(x)
    if isinstance(x, numbers.Rational) and not isinstance(x, bool):
        return Parsed(_number(fmpq(int(x.numerator), int(x.denominator))), frozenset())
    if isinstance(x, Decimal) or is_float(x):
        if x.is_finite() if isinstance(x, Decimal) else x - x == 0:
            exact = digits(x) if isinstance(x, Decimal) else from_float(x)
            return Parsed(_number(exact), frozenset())
        if math.isinf(x):
            return syntax.parse_number("oo" if x > 0 else "-oo")
    raise InputError(f"{excerpt(x)} is not a number")


def parsed_condition(x: Any, known: Collection[str] = ()) -> Parsed:
    """The tree of a condition, given as text or as a SymPy Boolean."""
    if isinstance(x, str):
        return syntax.parse_condition(x, _taken(known))
    if is_condition(x):
        return _parsed_sympy(x)
    raise InputError(f'{excerpt(x)} is not a condition such as "0 < p < 1"')


def _taken(known: Collection[str]) -> frozenset[str]:
    return frozenset(name for name in syntax.NAMEABLE if name in known)


def symbols(x: Any) -> dict[str, Any]:
    """The SymPy symbols in `x`, by name."""
    return {syntax.normal_name(s.name): s for s in x.free_symbols} if is_sympy(x) else {}


def signs(symbol: Any) -> frozenset[int]:
    """The signs that a SymPy symbol's assumptions leave to it."""
    answers = {-1: symbol.is_negative, 0: symbol.is_zero, 1: symbol.is_positive}
    return frozenset(sign for sign, answer in answers.items() if answer is not False)


def _number(x: fmpq) -> Node:
    return Node("number", (x,))


def _parsed_sympy(x: Any) -> Parsed:
    return Parsed(_tree(x, 0), frozenset(symbols(x)))


_OPERATORS = {
    "Add": "sum",
    "Mul": "product",
    "Pow": "power",
    "log": "log",
    "Abs": "abs",
    "And": "and",
    "Or": "or",
    "Not": "not",
    "Piecewise": "piecewise",
    "ExprCondPair": "case",
}
_CONSTANTS = {"Infinity": "oo", "NegativeInfinity": "-oo", "GoldenRatio": "(1 + sqrt(5))/2"}


def _tree(x: Any, depth: int) -> Node:
    if depth > 2 * syntax.MAX_NESTING:
        raise TooLargeError(
            f"an expression is nested more than {2 * syntax.MAX_NESTING} deep {syntax.IN_PARTS}"
        )
    kind = type(x).__name__
    if kind in _CONSTANTS:
        return syntax.parse_number(_CONSTANTS[kind]).tree
    if kind in ("BooleanTrue", "BooleanFalse"):
        return Node("and" if x else "or", ())
    if kind in _OPERATORS or x.is_Relational:
        operator = x.rel_op if x.is_Relational else _OPERATORS[kind]
        return Node(operator, tuple(_tree(part, depth + 1) for part in x.args))
    if kind in ("Max", "Min"):
        return _tree(x.rewrite("Piecewise"), depth + 1)
    if kind == "ComplexRootOf" and x.is_real:
        return Node("root", (_tree(x.poly.as_expr(), depth + 1), _number(fmpq(x.index))))
    if x.is_Symbol:
        return Node("name", (syntax.normal_name(x.name),))
    if x.is_Rational or x.is_Float:
        return _number(from_float(x) if x.is_Float else fmpq(int(x.p), int(x.q)))
    raise InputError(
        f"cannot use SymPy's {kind}: only + - * / **, sqrt and log of real numbers are exact here"
    )
