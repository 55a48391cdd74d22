"""Layouts as SymPy expressions. Importing this module imports SymPy."""

from collections.abc import Iterator, Mapping
from functools import cmp_to_key
from math import prod
from typing import Any

import sympy
from flint import fmpz

from exactproc.algebra import piecewise, signs
from exactproc.algebra.exact import scalars
from exactproc.algebra.geometry.cells import ZERO
from exactproc.algebra.geometry.regions import NOWHERE, PlainRegion
from exactproc.algebra.outcomes import Infinite, Outcome, Unknown
from exactproc.algebra.piecewise import Pieces
from exactproc.algebra.printing import conditions, formulas, sentences
from exactproc.algebra.printing.tree import (
    Call,
    Chain,
    Decimal,
    Factor,
    Labelled,
    Power,
    RootOf,
    Sum,
    Term,
)
from exactproc.algebra.reals import forms
from exactproc.algebra.reals.forms import Form, Log, Number
from exactproc.errors import UndecidedError

MAX_EVALUATED_TERMS = 8
"""SymPy's own evaluation of a longer polynomial would study each of its coefficients."""


def _log(x: Any) -> Any:
    """SymPy leaves that of an integer or a polynomial as it is, but only after slow tests."""
    is_plain = (x.is_Integer and x.p > 1) or (x.is_Add and x.free_symbols)
    return sympy.log(x, evaluate=not is_plain)


_FUNCTIONS = {
    "log": _log,
    "log2": lambda x: _log(x) / sympy.log(2),
    "sqrt": sympy.sqrt,
    "abs": sympy.Abs,
}


def by_cases(pieces: Pieces, symbols: Mapping[str, Any]) -> Any:
    """One expression; the most general case is the last branch of a `Piecewise`."""
    *special, general = (case for piece in reversed(pieces) for case in _with_ends(*piece))
    branches = [(_outcome(x, part, symbols), boolean(part, symbols)) for part, x in special]
    last = _outcome(general[1], general[0], symbols)
    return sympy.Piecewise(*branches, (last, True)) if branches else last


def _with_ends(region: PlainRegion, x: Outcome) -> Iterator[tuple[PlainRegion, Outcome]]:
    """The case, after those parts of it on which its formula relies on 0 log 0 = 0."""
    rest = region
    for atom in reversed(forms.atoms(x)) if isinstance(x, Form) else ():
        if isinstance(atom, Log) and atom.parameters():
            rest -= (end := _singular(atom.argument, rest))
            for case in piecewise.substitute([(end, x)], {}):
                yield from [case] if case[1] == x else _with_ends(*case)
    yield region, x


def _singular(argument: Number, region: PlainRegion) -> PlainRegion:
    """Where the argument of a logarithm is 0 or ∞."""
    if isinstance(argument, Form):
        found = signs.sign_cases(argument, region)
        return NOWHERE.beside(*(part for part, sign in found if sign == 0))
    parts = scalars.numerator(argument), scalars.denominator(argument)
    return region.where(parts[0], ZERO) | region.where(parts[1], ZERO)


def _outcome(x: Outcome, region: PlainRegion, symbols: Mapping[str, Any]) -> Any:
    if isinstance(x, Unknown):
        where = f" for {sentences.region_text(region)}" if region.constrained else ""
        raise UndecidedError(f"the value is unknown{where}, so it has no SymPy form: {x.reason}")
    if isinstance(x, Infinite):
        return x.sign * sympy.oo
    return _expression(formulas.formula(x, region), symbols)


def _expression(x: Factor | Term, symbols: Mapping[str, Any]) -> Any:
    match x:
        case Sum() if len(x.terms) > MAX_EVALUATED_TERMS and (terms := _monomials(x, symbols)):
            return sympy.Add(*terms, evaluate=False)
        case Sum():
            return sympy.Add(*(_expression(term, symbols) for term in x.terms))
        case Term():
            above = (_expression(factor, symbols) for factor in x.top + x.tail)
            below = (1 / _expression(factor, symbols) for factor in x.bottom)
            return sympy.Mul(-1 if x.negative else 1, *above, *below)
        case Power():
            return _expression(x.base, symbols) ** x.exponent
        case Call():
            return _FUNCTIONS[x.function](_expression(x.argument, symbols))
        case RootOf():
            return sympy.CRootOf(_expression(x.polynomial, {}), x.index)
        case Decimal():
            return sympy.Rational(x.digits)
        case Labelled():
            raise UndecidedError(
                f"the {x.label} has no closed form for SymPy: use .evalf() or .bounds()"
            )
        case str():
            return symbols[x] if x in symbols else sympy.Symbol(x)
    return sympy.Integer(int(x))


def _monomials(x: Sum, symbols: Mapping[str, Any]) -> list[Any] | None:
    """The terms of a polynomial over ℤ in one name, just as SymPy would build and order them."""
    powers: dict[Any, Any] = {}
    for term in x.terms:
        numbers = [int(factor) for factor in term.top if isinstance(factor, fmpz)]
        rest = [_expression(f, symbols) for f in term.top if isinstance(f, str | Power)]
        if term.bottom or term.tail or len(rest) > 1 or len(numbers + rest) < len(term.top):
            return None
        powers[rest[0] if rest else sympy.S.One] = (-1 if term.negative else 1) * prod(numbers)
    if len(powers) < len(x.terms) or not all(
        y == 1 or y.as_base_exp()[0].is_Symbol for y in powers
    ):
        return None
    constant = [sympy.Integer(powers.pop(sympy.S.One))] if sympy.S.One in powers else []
    terms = (y if c == 1 else sympy.Mul(c, y, evaluate=False) for y, c in powers.items())
    return constant + sorted(terms, key=cmp_to_key(sympy.Basic.compare))


def boolean(region: PlainRegion, symbols: Mapping[str, Any]) -> Any:
    """The condition that a point lies in the region."""

    def holds(chain: Chain) -> Any:
        sides = [_expression(side, symbols) for side in chain.sides]
        relations = ["==" if relation == "=" else relation for relation in chain.relations]
        return sympy.And(*map(sympy.Rel, sides, sides[1:], relations))

    return sympy.Or(
        *(
            sympy.And(*(sympy.Or(*map(holds, clause)) for clause in clauses))
            for clauses in conditions.alternatives(region)
        )
    )
