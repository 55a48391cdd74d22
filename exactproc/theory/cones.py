"""Linear feasibility: a start law for a generator, Heller's cone condition, and its HMM."""

from collections.abc import Iterable, Iterator

from exactproc.algebra import cases, signs
from exactproc.algebra.exact.scalars import ONE, ZERO, Point
from exactproc.algebra.matrices import linear, lumping, spans
from exactproc.algebra.matrices.feasibility import cone_weights, in_cone
from exactproc.algebra.matrices.linear import Matrix, Vector
from exactproc.algebra.outcomes import Origin
from exactproc.algebra.values import Region
from exactproc.algebra.verdicts import Finding, Verdict
from exactproc.errors import InputError
from exactproc.models import arrays
from exactproc.models.hmm import HMM
from exactproc.models.machine import Machine, side_by_side
from exactproc.models.model import Model, substituted
from exactproc.models.validation import Reader, Row
from exactproc.theory import invariant, runs
from exactproc.theory.components import as_model
from exactproc.theory.equivalence import distinguishing_word
from exactproc.theory.laws import DistributionLike


def generates(generator: HMM, model: Model) -> Verdict:
    """Whether some start law makes the generator produce the process.

    Parameters
    ----------
    generator
        An HMM, whose own initial distribution plays no part.
    model
        An HMM or an OOM of the process.

    Returns
    -------
    Verdict
        Proved, refuted with a counterexample, or unknown. `.holds_on` is where it is true.

    Examples
    --------
    >>> even = HMM("A A 0 1/2; A B 1 1/2; B A 1")
    >>> generates(even, HMM(even.edges, initial="B")).status
    'proved'

    References
    ----------
    Löhr and Ay (2008), Definition 2.1.
    """
    region = runs.common_region(runs.require_hmm(generator), model)
    symbols = runs.common_alphabet(generator, model)

    def check(point: Point) -> Finding:
        own = runs.widened(generator.graph_at(point), generator, symbols)
        other = runs.widened(model.at(point), model, symbols)
        both = side_by_side([(ZERO, own), (ZERO, other)])
        start = linear.shifted(other.initial, own.size)
        has_twins = isinstance(model, HMM) and _has_twins(both, start, own.size)
        if has_twins or _is_mixture(both, start, own.size):
            return Finding(True, "the process is a mixture of the futures of the states")
        return Finding(False, "the process is no mixture of the futures of the states")

    return runs.decided(check, region, Origin("generates", (generator, model)))


def _has_twins(machine: Machine, start: Vector, count: int) -> bool:
    """Whether each state of `start` has the transitions of one of the first states."""
    classes = lumping.classes(machine.matrices, machine.final)
    return {classes[g] for g in start} <= set(classes[:count])


def _is_mixture(machine: Machine, start: Vector, count: int) -> bool:
    """Whether the future of `start` is a mixture of those of the first states."""
    futures = spans.futures(machine.matrices, machine.final)
    return in_cone(futures[:count], linear.times(start, futures))


def is_invariant_cone(rays: Iterable[DistributionLike], model: Model) -> Verdict:
    """Whether row vectors span a cone that meets Heller's condition.

    It must hold the initial vector, be kept by every operator, and have a positive evaluation on
    each ray. Then the rays are the states of an HMM of the process, so an OOM is positive.

    Parameters
    ----------
    rays
        Row vectors, each with an entry for every state of the model.
    model
        An HMM or an OOM.

    Returns
    -------
    Verdict
        Proved, refuted with a counterexample, or unknown. `.holds_on` is where it is true.

    Examples
    --------
    >>> import exactproc as xp
    >>> xp.is_invariant_cone([[1, 0], [0, 1]], xp.as_oom(xp.catalog.even())).status
    'proved'

    References
    ----------
    Löhr (2009), section 2.2.3; Heller (1965).
    """
    given, region = _rays(rays, model)

    def check(point: Point) -> Finding:
        machine = model.at(point)
        cone = [substituted(ray, point) for ray in given]
        weights = _weights(cone, machine)
        if next(weights) is None:
            return Finding(False, "the initial vector is outside the cone")
        for i, ray in enumerate(cone):
            if signs.sign(linear.dot(ray, machine.final)) <= 0:
                return Finding(False, f"the evaluation of ray {i} is not positive")
            for symbol in model.alphabet:
                if next(weights) is None:
                    return Finding(False, f"symbol {symbol} takes ray {i} out of the cone")
        return Finding(True, "the cone holds the initial vector, and every operator keeps it")

    return runs.decided(check, region, Origin("is_invariant_cone", (model,)))


def cone_hmm(rays: Iterable[DistributionLike], model: Model) -> HMM:
    """The HMM whose states are the rays of an invariant cone. It has every measure of the process.

    Parameters
    ----------
    rays
        Row vectors that meet the condition of `is_invariant_cone`.
    model
        An HMM or an OOM.

    Returns
    -------
    HMM
        An HMM of the same process, whose state i predicts as ray i does. With parameters, it is
        given on the region where one formula for its edges holds.

    Examples
    --------
    >>> import exactproc as xp
    >>> turn = {0: [["1/2", "1/4"], ["1/4", "1/4"]], 1: [["1/2", "-1/4"], ["-1/4", "1/4"]]}
    >>> model = xp.OOM(turn, initial=[1, 0], final=[1, 0])
    >>> xp.equivalent(cone_hmm([[1, 1], [1, -1]], model), model).status
    'proved'

    References
    ----------
    Löhr (2009), section 2.2.3; Heller (1965).
    """
    given, region = _rays(rays, model)

    def on_rays(point: Point) -> Machine:
        machine, cone = model.at(point), []
        for i, ray in enumerate(substituted(ray, point) for ray in given):
            if signs.sign(mass := linear.dot(ray, machine.final)) <= 0:
                raise InputError(f"the evaluation of ray {i} is not positive")
            cone.append(linear.scaled(ray, ONE / mass))

        solved = _weights(cone, machine)

        def weights(name: str) -> Vector:
            if (found := next(solved)) is None:
                raise InputError(f"{name} is outside the cone (see xp.is_invariant_cone)")
            return {i: x for i, x in found.items() if signs.sign(x)}

        initial = weights("the initial vector")
        rows = [[weights(f"ray {i} after {d}") for d in model.alphabet] for i in range(len(cone))]
        found = Machine([list(matrix) for matrix in zip(*rows)], initial)
        # The process may be stationary although these weights of its initial vector are not.
        settled = found.starting(invariant.long_run(found))
        return found if distinguishing_word(found, settled) is not None else settled

    region, machine = cases.generic(cases.split(on_rays, region), region)
    return as_model(machine, list(range(machine.size)), model, region)


def _weights(cone: Matrix, machine: Machine) -> Iterator[Vector | None]:
    """Those of the initial vector, and then of each ray's image under each operator."""
    yield from cone_weights(cone, [machine.initial])  # apart, as its entries are far larger
    yield from cone_weights(cone, [linear.times(ray, m) for ray in cone for m in machine.matrices])


def _rays(rays: Iterable[DistributionLike], model: Model) -> tuple[list[Vector], Region]:
    region = runs.common_region(model)
    given = [arrays.vector(ray, model.state_labels, "a ray") for ray in arrays.items(rays, "rays")]
    rows = [Row("a ray", list(ray.values()), lambda _: "an entry of a ray") for ray in given]
    reader = Reader(rows, region)
    reader.require_defined()
    return [dict(zip(ray, xs)) for ray, xs in zip(given, reader.values)], reader.region
