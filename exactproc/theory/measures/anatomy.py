"""The information anatomy: what the present symbol shares with the past and with the future.

Each of its six parts is a sum of whole multiples of H(X₀), h, E and r.
"""

from exactproc.algebra.exact.scalars import Rational
from exactproc.algebra.matrices import linear
from exactproc.algebra.matrices.linear import Vector
from exactproc.algebra.outcomes import Origin
from exactproc.algebra.reals import forms
from exactproc.algebra.reals.forms import Number
from exactproc.algebra.types import NumberLike
from exactproc.algebra.values import Value
from exactproc.models.machine import Machine
from exactproc.models.model import Model
from exactproc.theory import generators, rounding
from exactproc.theory.budget import STEPS, Budget
from exactproc.theory.components import Component, components
from exactproc.theory.measures.chains import Chain
from exactproc.theory.measures.declaration import Measure
from exactproc.theory.measures.ephemeral import ephemeral as ephemeral_of
from exactproc.theory.measures.excess import excess as excess_of
from exactproc.theory.measures.rate import rate as rate_of


def predicted_information(
    model: Model, base: NumberLike | None = None, *, budget: int = STEPS
) -> Value:
    """ρ = H(X₀) − h, what the past tells of the present symbol.

    Parameters
    ----------
    model, base, budget
        As for `entropy_rate`.

    Returns
    -------
    Value
        A closed form if the ε-machine is finite either way, and otherwise a certified enclosure.

    Examples
    --------
    >>> import exactproc as xp
    >>> xp.predicted_information(xp.catalog.golden_mean(p="1/2"), base=2) == "log2(3) - 4/3"
    True

    References
    ----------
    James, Ellison and Crutchfield (2011).
    """
    return _sum("predicted_information", model, base, budget, symbol=1, rate=-1)


def ephemeral_information(
    model: Model, base: NumberLike | None = None, *, budget: int = STEPS
) -> Value:
    """r = H(X₀ | past, future), what the present symbol shares with no other.

    Parameters
    ----------
    model, base, budget
        As for `entropy_rate`.

    Returns
    -------
    Value
        A closed form if the ε-machine is finite both ways, and otherwise a certified enclosure.

    Examples
    --------
    >>> import exactproc as xp
    >>> xp.ephemeral_information(xp.catalog.golden_mean(p="1/2"), base=2) == "log2(3)/2 - 1/3"
    True

    References
    ----------
    James, Ellison and Crutchfield (2011).
    """
    return _sum("ephemeral_information", model, base, budget, ephemeral=1)


def bound_information(
    model: Model, base: NumberLike | None = None, *, budget: int = STEPS
) -> Value:
    """b = h − r, what the present symbol creates and the future keeps.

    Parameters
    ----------
    model, base, budget
        As for `entropy_rate`.

    Returns
    -------
    Value
        A closed form if the ε-machine is finite both ways, and otherwise a certified enclosure.

    Examples
    --------
    >>> import exactproc as xp
    >>> xp.bound_information(xp.catalog.even(p="1/2"), base=2) == "2/3"
    True

    References
    ----------
    James, Ellison and Crutchfield (2011).
    """
    return _sum("bound_information", model, base, budget, rate=1, ephemeral=-1)


def enigmatic_information(
    model: Model, base: NumberLike | None = None, *, budget: int = STEPS
) -> Value:
    """q = ρ − b, the co-information of past, present and future. It may be negative.

    Parameters
    ----------
    model, base, budget
        As for `entropy_rate`.

    Returns
    -------
    Value
        A closed form if the ε-machine is finite both ways, and otherwise a certified enclosure.

    Examples
    --------
    >>> import exactproc as xp
    >>> xp.enigmatic_information(xp.catalog.even(p="1/2"), base=2) == "log2(3) - 2"
    True

    References
    ----------
    James, Ellison and Crutchfield (2011).
    """
    return _sum("enigmatic_information", model, base, budget, symbol=1, rate=-2, ephemeral=1)


def exogenous_information(
    model: Model, base: NumberLike | None = None, *, budget: int = STEPS
) -> Value:
    """w = ρ + b, what the present symbol shares with past and future together.

    Parameters
    ----------
    model, base, budget
        As for `entropy_rate`.

    Returns
    -------
    Value
        A closed form if the ε-machine is finite both ways, and otherwise a certified enclosure.

    Examples
    --------
    >>> import exactproc as xp
    >>> xp.exogenous_information(xp.catalog.even(p="1/2"), base=2) == "log2(3) - 2/3"
    True

    References
    ----------
    James, Ellison and Crutchfield (2011).
    """
    return _sum("exogenous_information", model, base, budget, symbol=1, ephemeral=-1)


def elusive_information(
    model: Model, base: NumberLike | None = None, *, budget: int = STEPS
) -> Value:
    """σ = E − ρ, what past and future share that the present symbol does not hold.

    Parameters
    ----------
    model, base, budget
        As for `entropy_rate`.

    Returns
    -------
    Value
        A closed form if the ε-machine is finite both ways, and otherwise a certified enclosure.

    Examples
    --------
    >>> import exactproc as xp
    >>> xp.elusive_information(xp.catalog.even(p="1/2"), base=2) == "2/3"
    True

    References
    ----------
    James, Ellison and Crutchfield (2011).
    """
    return _sum("elusive_information", model, base, budget, excess=1, symbol=-1, rate=1)


def _sum(
    kind: str,
    model: Model,
    base: NumberLike | None,
    steps: int,
    *,
    symbol: int = 0,
    rate: int = 0,
    excess: int = 0,
    ephemeral: int = 0,
) -> Value:
    """These multiples of H(X₀), h, E and r. Past and future each reveal the ergodic component."""
    multiples = [(rate, rate_of), (excess, excess_of), (ephemeral, ephemeral_of)]

    def total(machine: Machine, budget: Budget) -> Number:
        parts = components(machine, model, budget)
        terms = [
            measure(component, budget) * weight * Rational(k)
            for weight, component in parts
            for k, measure in multiples
            if k
        ]
        if excess and len(parts) > 1:
            rounding.require_distinct_pasts(model)
            terms.append(forms.entropy(weight for weight, _ in parts) * Rational(excess))
        if symbol:
            laws = ((weight, _symbols(component)) for weight, component in parts)
            terms.append(forms.entropy(linear.combination(laws).values()) * Rational(symbol))
        return forms.total(terms)

    return generators.value(total, Origin(kind, (model,)), base, steps)


def _symbols(component: Component) -> Vector:
    if chain := Chain.of(component):
        return chain.symbols
    return linear.times(component.machine.initial, component.machine.emissions)


MEASURES = (
    Measure(predicted_information, "Predicted information", "ρ", row=200, subject="anatomy"),
    Measure(
        ephemeral_information,
        "Ephemeral information",
        "r",
        row=201,
        subject="anatomy",
        is_costly=True,
    ),
    Measure(
        bound_information, "Bound information", "b", row=202, subject="anatomy", is_costly=True
    ),
    Measure(
        enigmatic_information,
        "Enigmatic information",
        "q",
        row=203,
        subject="anatomy",
        is_costly=True,
    ),
    Measure(
        exogenous_information,
        "Exogenous information",
        "w",
        row=204,
        subject="anatomy",
        is_costly=True,
    ),
    Measure(elusive_information, "Elusive information", "σ", row=205, subject="anatomy"),
)
