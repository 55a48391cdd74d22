"""Running an algorithm on every case of some models, and dressing what it finds.

An algorithm is a function of `Machine`s. It tests scalars with `bool`, `==` and `!=`, which note
themselves, asks `signs.sign` for any sign, and raises UndecidedError where it cannot answer.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial, reduce
from itertools import islice
from operator import and_
from typing import Any, TypeVar

from exactproc.algebra import cases
from exactproc.algebra.cases import Cases
from exactproc.algebra.driver import Driver, Outline
from exactproc.algebra.exact.scalars import Point
from exactproc.algebra.matrices import sparse
from exactproc.algebra.outcomes import Origin, Outcome, Unknown
from exactproc.algebra.values import EVERYWHERE, Region, Value, intersection
from exactproc.algebra.verdicts import Counterexample, Finding, Verdict
from exactproc.errors import InputError, UndecidedError, excerpt
from exactproc.models.hmm import HMM
from exactproc.models.labels import Labels
from exactproc.models.machine import Machine
from exactproc.models.model import Model

R = TypeVar("R")
M = TypeVar("M", bound=Model)

SAMPLES = 12
"""How many points are tried for a counterexample, before many special cases are worked out."""


def require_hmm(model: Any) -> HMM:
    """The model, for a function that speaks of internal states."""
    if not isinstance(model, HMM):
        raise InputError(f"this needs an HMM, with its internal states, not {excerpt(model)}")
    return model


def common_region(*models: Any) -> Region:
    """Where all the models are defined."""
    region = EVERYWHERE
    for model in models:
        if not isinstance(model, Model):
            raise InputError(f"this needs an HMM or an OOM, not {excerpt(model)}")
        region = intersection(region, model.region)
    return region


def common_alphabet(*models: Model) -> Labels:
    """The symbols of all the models, in the order in which their machines number them."""
    return Labels.alphabet(symbol for model in models for symbol in model.alphabet)


def machines(models: tuple[Model, ...], point: Point) -> list[Machine]:
    """The models' machines on a stratum, over their common alphabet."""
    found = [model.at(point) for model in models]
    if len({tuple(model.symbol_labels.positions) for model in models}) == 1:
        return found
    symbols = common_alphabet(*models)
    return [widened(machine, model, symbols) for model, machine in zip(models, found)]


def widened(machine: Machine, model: Model, symbols: Labels) -> Machine:
    """A model's machine over a larger alphabet."""
    own = dict(zip(model.symbol_labels.positions, machine.matrices))
    matrices = [own.get(d) or sparse.empty(machine.size, len(symbols)) for d in symbols.positions]
    return Machine(matrices, machine.given_initial, machine.final)


def driver(algorithm: Callable[..., R], *models: Model) -> Driver[R]:
    """The algorithm on every case of the models."""
    return Driver(lambda: lambda at: algorithm(*machines(models, at)), common_region(*models))


def run(algorithm: Callable[..., R], *models: Model) -> tuple[Cases[R], Region]:
    """The algorithm's results by cases, and the region that they cover."""
    driven = driver(algorithm, *models)
    return driven.cases(), Region.of(driven.region)


def value(algorithm: Callable[[Machine], Outcome], origin: Origin) -> Value:
    """A quantity of the model that is the origin's first argument."""
    return Value.driven(driver(algorithm, origin.arguments[0]), origin)


def verdict(algorithm: Callable[..., Finding], kind: str, *models: Model) -> Verdict:
    """A statement about the models."""

    def check(point: Point) -> Finding:
        return algorithm(*machines(models, point))

    return decided(check, common_region(*models), Origin(kind, models))


def decided(check: Callable[[Point], Finding], region: Region, origin: Origin) -> Verdict:
    """A statement checked on every case. A refutation's reason and word are those at its point."""
    driven = Driver(lambda: check, region)
    found, unless = driven.outline()
    if unless and (refutation := _refuted_at_a_sample(check, region)):
        outline = Outline(_truth(found), unless)
        reason, witness = refutation
        truth = partial(_all_truth, driven)
        return Verdict("refuted", reason, region, truth, witness, origin, outline=outline)
    if unless and cases.is_outlining():
        reason = "the special cases were not examined"
        outline = Outline(_truth(found), unless)
        return Verdict("unknown", reason, region, partial(_all_truth, driven), outline=outline)
    result = Verdict.by_cases(driven.cases(), region, origin)
    if result.counterexample is None or not region.names:
        return result
    point = {name: x.scalar() for name, x in result.counterexample.parameters.items()}
    exact = {name: x for name, x in point.items() if x is not None}
    if len(exact) < len(point):
        return result
    ((_, finding),) = cases.split(lambda _: check(exact), EVERYWHERE)
    if isinstance(finding, Unknown):
        return result
    assert not finding.holds
    witness = replace(result.counterexample, word=finding.word)
    return replace(result, reason=finding.reason, counterexample=witness)


def _refuted_at_a_sample(
    check: Callable[[Point], Finding], region: Region
) -> tuple[str, Counterexample] | None:
    """The first samples are the most symmetric points, and later ones are generic."""
    for point in islice(region.samples(), SAMPLES):
        ((_, finding),) = cases.split(lambda _, at=point: check(at), EVERYWHERE)  # type: ignore[misc]
        if not isinstance(finding, Unknown) and not finding.holds:
            return finding.reason, Counterexample.at(point, finding.word)
    return None


def _truth(found: Cases[Finding]) -> Cases[bool]:
    return [(part, x if isinstance(x, Unknown) else x.holds) for part, x in found]


def _all_truth(driven: Driver[Finding]) -> Cases[bool]:
    return _truth(driven.cases())


def structure(algorithm: Callable[..., R], *models: Model) -> tuple[Region, R]:
    """The generic result, which is plain data, and the region on which it is the true one."""
    driven = driver(algorithm, *models)
    return cases.generic(*cases.for_generic(driven, Region.of(driven.region)))


def by_cases(function: Callable[[M], R], model: M) -> list[tuple[Region, R | Value]]:
    """Every (Region, result) pair of a function that gives, or works from, a generic result.

    A case that cannot be computed has an unknown Value as its result.

    Parameters
    ----------
    function
        A function of a model, such as `epsilon_machine`.
    model
        An HMM or an OOM.

    Returns
    -------
    list of (Region, result)
        The regions are disjoint, cover that of the model, and come most general first.

    Examples
    --------
    >>> import exactproc as xp
    >>> coin = xp.HMM.from_markov_chain([["1 - p", "p"], ["p", "1 - p"]])
    >>> by_cases(lambda m: len(xp.epsilon_machine(m).states), coin)[1]
    (p = 1/2, 1)
    """
    return _by_cases(function, model, None)


def in_outline(
    function: Callable[[M], R], model: M
) -> tuple[list[tuple[Region, R | Value]], tuple[str, ...]]:
    """`by_cases` for a report. If special cases are many, they are left in and named instead."""
    exceptions: list[str] = []
    return _by_cases(function, model, exceptions), tuple(dict.fromkeys(exceptions))


def _by_cases(
    function: Callable[[M], R], model: M, exceptions: list[str] | None
) -> list[tuple[Region, R | Value]]:
    found: list[tuple[Region, R | Value]] = []
    rest = common_region(model)
    while not rest.is_empty:
        try:
            with cases.generic_results(in_outline=exceptions is not None) as listener:
                result = function(model.restricted(rest))
        except UndecidedError as error:
            part = error.region if isinstance(error, cases.UndecidedCase) else rest
            found.append((Region.of(part), Value.of(Unknown(str(error)), part)))
        else:
            regions = [*listener.generic_regions, getattr(result, "region", rest)]
            # A region that also constrains a new name, such as a belief y, stays with the result.
            part = reduce(and_, (r for r in regions if r.constrained <= rest.names), rest)
            if isinstance(result, Value) and not part.is_empty:
                found += result.restricted(part).cases
            else:
                found.append((part, result))
        if exceptions is not None:
            exceptions += listener.exceptions or ()
        if (part & rest).is_empty:
            raise InputError("the function's result does not hold anywhere on the model's region")
        rest -= part
    return found
