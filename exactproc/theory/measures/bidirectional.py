"""The statistical complexity of both directions together."""

from exactproc.algebra.outcomes import INFINITY, Infinite, Outcome, Unknown
from exactproc.algebra.types import NumberLike
from exactproc.algebra.values import Value
from exactproc.models.model import Model
from exactproc.theory import rounding
from exactproc.theory.budget import STEPS, Budget
from exactproc.theory.causal.kinds import Finite, classify
from exactproc.theory.components import Component
from exactproc.theory.measures import decomposition
from exactproc.theory.measures.chains import Chain
from exactproc.theory.measures.complexity import complexity
from exactproc.theory.measures.declaration import Measure
from exactproc.theory.measures.excess import excess


def bidirectional_complexity(
    model: Model, base: NumberLike | None = None, *, budget: int = STEPS
) -> Value:
    """C±, the entropy of the causal state and the reversed causal state together.

    It is the state entropy of `bidirectional_machine`, and equals C + C of the reverse − E.

    Parameters
    ----------
    model, base, budget
        As for `statistical_complexity`.

    Returns
    -------
    Value
        A closed form if the ε-machine is finite both ways. Otherwise it is a certified enclosure,
        or `oo` if either direction has uncountably many causal states.

    Examples
    --------
    >>> import exactproc as xp
    >>> xp.bidirectional_complexity(xp.catalog.golden_mean(p="1/2"), base=2) == "log2(3)"
    True

    References
    ----------
    Crutchfield, Ellison and Mahoney (2009).
    """
    kind = "bidirectional_complexity"

    def both_ways(component: Component, budget: Budget) -> Outcome:
        rounding.require_distinct_pasts(model, reverse=True)
        return _joint_entropy(component, budget)

    return decomposition.measure(
        both_ways, kind, model, base, budget, entropy_based=True, jumps=True
    )


def _joint_entropy(component: Component, budget: Budget) -> Outcome:
    kind = classify(component, budget)
    if isinstance(forward := complexity(component, budget), Infinite):
        return INFINITY
    if (chain := Chain.of(component)) and not isinstance(forward, Unknown):
        return forward + chain.reverse_complexity - chain.excess
    simplest = kind.causal if isinstance(kind, Finite) else component.merged(budget)
    if isinstance(backward := complexity(simplest.reversed(budget), budget), Infinite | Unknown):
        return backward
    return (
        forward if isinstance(forward, Unknown) else forward + backward - excess(component, budget)
    )


MEASURES = (
    Measure(
        bidirectional_complexity,
        "Bidirectional complexity",
        "C_±",
        row=175,
        is_optional=True,
        is_costly=True,
    ),
)
