"""Users' numbers, conditions and points, read into plain values and regions."""

import numbers
import unicodedata
from collections.abc import Collection, Iterable, Mapping
from decimal import Decimal
from typing import Any, NamedTuple, TypeVar

from exactproc.algebra.exact import scalars
from exactproc.algebra.exact.fields import Element
from exactproc.algebra.exact.scalars import Point, Rational, Scalar
from exactproc.algebra.geometry.cells import NONZERO
from exactproc.algebra.geometry.regions import EVERYWHERE, PlainRegion
from exactproc.algebra.language import conversion, evaluation
from exactproc.algebra.language.evaluation import Evaluation
from exactproc.algebra.language.syntax import Parsed, normal_name
from exactproc.algebra.outcomes import Outcome, Undefined
from exactproc.algebra.plain_values import PlainValue, intersection
from exactproc.algebra.reals import forms
from exactproc.algebra.reals.forms import Form, Number
from exactproc.errors import InputError, excerpt

R = TypeVar("R", bound=PlainRegion)
V = TypeVar("V", bound=PlainValue)

_OWN = (Rational, Element, Form)


def is_number(x: Any) -> bool:
    """Whether `x` is of a kind that can stand for a number."""
    return isinstance(x, (str, PlainValue, numbers.Real, Decimal, *_OWN)) or conversion.is_sympy(x)


def value(x: Any, assume: Any = None) -> PlainValue:
    """One number as a value, where it makes sense and `assume` holds."""
    return values([x], assume)[0]


def values(items: Iterable[Any], assume: Any = None) -> list[PlainValue]:
    """Several numbers as values on their common region."""
    items = list(items)
    known = frozenset().union(*map(names, items))
    common = region(assume, known)
    for x in items:
        if isinstance(x, PlainValue):
            common = intersection(common, x.region)
    common = common.naming(known)
    found = [on_region(x, common) for x in items]
    for each in found:
        common = intersection(common, each.region)
    return [each.restricted(common) for each in found]


def on_region(x: Any, context: PlainRegion) -> PlainValue:
    """A number as a value on `context`, or on as much of it as its free parameters allow."""
    if isinstance(x, PlainValue):
        return x
    if isinstance(x, _OWN):
        return PlainValue.of(x, context)
    if (number := conversion.plain_rational(x)) is not None:
        return PlainValue.of(number, context)
    parsed = checked(conversion.parsed(x, context.names), context.names)
    region = context.naming(parsed.names, conversion.symbols(x))
    result = Evaluation(region).value(parsed.tree)
    if result.is_known:  # naming a large SymPy expression would take longer than reading it
        return result
    return result.settled(excerpt(x if isinstance(x, str) else str(x), 80))


def names(x: Any) -> frozenset[str]:
    """The parameters that a number brings with it."""
    if isinstance(x, str):
        return conversion.parsed(x).names if conversion.plain_rational(x) is None else frozenset()
    if isinstance(x, Element):
        return scalars.parameters(x)
    return x.region.names if isinstance(x, PlainValue) else frozenset(conversion.symbols(x))


def checked(parsed: Parsed, known: Collection[str]) -> Parsed:
    """A name before a bracket is a factor only if it also stands somewhere as a parameter."""
    if not parsed.applied:
        return parsed
    if unknown := sorted(parsed.applied.difference(parsed.names, known)):
        raise InputError(
            f"{unknown[0]}(...) is not a known function (sqrt, log, ln, log2, abs, H and H2 are); "
            f"for a product write {unknown[0]}*(...)"
        )
    return Parsed(parsed.tree, parsed.names | parsed.applied)


class Entry(NamedTuple):
    """A number that must be a rational function, such as a probability in a model."""

    scalar: Scalar
    divisors: tuple[Scalar, ...] = ()
    """What it was written as being divided by. None of these may vanish on the region."""
    region: PlainRegion = EVERYWHERE
    """The region that a Value brought with it, and the names and symbols that were used."""


def entry(x: Any, known: Collection[str] = ()) -> Entry:
    """Reads a rational function. `known` are names that stand elsewhere as parameters."""
    if isinstance(x, Rational | Element):
        return Entry(x)
    if (number := conversion.plain_rational(x)) is not None:
        return Entry(number)
    if isinstance(x, PlainValue | Form):
        x = on_region(x, EVERYWHERE)
        return Entry(_rational_function(x), (), x.region)
    parsed = checked(conversion.parsed(x, known), known)
    region = EVERYWHERE.naming(parsed.names, conversion.symbols(x)) if parsed.names else EVERYWHERE
    reader = Evaluation(region)
    result = reader.operand(parsed.tree)
    scalar = _rational_function(result) if isinstance(result, PlainValue) else result
    return Entry(scalar, tuple(reader.divisors), region)


class NotRational(InputError):
    """A number that is no rational function stands where one is needed."""


def _rational_function(x: PlainValue) -> Scalar:
    if (scalar := x.scalar()) is not None:
        return scalar
    if isinstance(outcome := x.pieces[0][1], Undefined) and len(x.pieces) == 1:
        raise InputError(outcome.reason)
    raise NotRational(
        "only one rational function of the parameters can stand here, without logarithms, cases "
        'or roots of parameters (for sqrt(p), name it s and assume "s^2 = p, s > 0")'
    )


def region(assume: Any = None, known: Collection[str] = ()) -> PlainRegion:
    """Where all the conditions hold, which must be somewhere."""
    if assume is None or (isinstance(assume, str) and not assume.strip()):
        return EVERYWHERE
    if isinstance(assume, PlainRegion):
        found = assume
    elif isinstance(assume, list | tuple):
        found = EVERYWHERE
        for condition in assume:
            found &= region(condition, known)
    else:
        found = possibly_empty_region(assume, known)
    if found.is_empty:
        shown = " ".join(str(assume).split())
        raise InputError(f"no parameter value satisfies {shown[:200]}{'...' * (len(shown) > 200)}")
    return found


def possibly_empty_region(condition: Any, known: Collection[str] = ()) -> PlainRegion:
    """Where one condition holds."""
    parsed = checked(conversion.parsed_condition(condition, known), known)
    everywhere = EVERYWHERE.naming(parsed.names, conversion.symbols(condition))
    return evaluation.holding(parsed.tree, as_declared(everywhere))


def as_declared(region: R) -> R:
    """The region with each free SymPy symbol kept to the sign that it was declared to have.

    SymPy has already used that sign: for a positive p, it turns (p > 0) & (p < 1) into p < 1.
    """
    for name in region.symbols.keys() & region.names - region.constrained:
        region = region.where(scalars.parameter(name), conversion.signs(region.symbols[name]))
    return region


def parameter_name(key: Any, known: Collection[str]) -> str:
    """The parameter that a name or SymPy symbol stands for; "epsilon" will do for ε."""
    name = normal_name(str(getattr(key, "name", key)))
    if name in known or not known:
        return name
    spelled = name.upper().replace("LAMBDA", "LAMDA")  # Unicode's own spelling
    for candidate in known:
        size = "CAPITAL" if name[:1].isupper() else "SMALL"
        if (
            unicodedata.name(candidate[0], "") == f"GREEK {size} LETTER {spelled}"
            and not candidate[1:]
        ):
            return candidate
    raise InputError(f"{name} is not a parameter here (there is {', '.join(sorted(known))})")


class SharedPoint(dict[str, V]):
    """Values for the parameters of several operands. Each operand's `subs` takes its own."""


class Assignment(NamedTuple):
    """Values for some parameters of a region."""

    point: Point
    """Those that are algebraic numbers, or rational functions of parameters."""
    transcendental: dict[str, Number]
    domain: PlainRegion
    """Where those rational functions are defined."""


def assignment(
    context: PlainRegion, given: tuple[Any, ...], named: Mapping[str, Any]
) -> Assignment:
    """Reads the arguments of `subs`: a mapping, a list of pairs, one pair, or keywords."""
    point: dict[str, Scalar] = {}
    transcendental: dict[str, Number] = {}
    domain = EVERYWHERE
    for key, x in [*_pairs(given, context), *named.items()]:
        name = parameter_name(key, context.names)
        try:
            scalar, divisors, own = entry(x, context.names)
        except NotRational as error:
            if not isinstance(constant := _constant(x), Form):
                raise InputError(f"value of {name}: {error}") from None
            transcendental[name] = constant
        except InputError as error:
            raise InputError(f"value of {name}: {error}") from None
        else:
            point[name] = scalar
            if scalars.parameters(scalar):
                domain &= own.meeting(dict.fromkeys(divisors, NONZERO))
    if not context.names:
        return Assignment({}, {}, EVERYWHERE)
    return Assignment(point, transcendental, domain)


def _pairs(given: tuple[Any, ...], context: PlainRegion) -> Iterable[tuple[Any, Any]]:
    match given:
        case ():
            return []
        case (SharedPoint() as shared,):
            return [(name, x) for name, x in shared.items() if name in context.names]
        case (Mapping() as mapping,):
            return mapping.items()
        case ([*pairs],) if all(isinstance(pair, tuple) and len(pair) == 2 for pair in pairs):
            return pairs
        case (key, x):
            return [(key, x)]
    raise InputError('give parameter values as a mapping, such as {"p": "1/3"}')


def _constant(x: Any) -> Outcome | None:
    (_, outcome), *others = value(x).pieces
    return None if others or (isinstance(outcome, Form) and forms.parameters(outcome)) else outcome
