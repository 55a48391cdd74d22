"""New models from old: mixtures, time reversal, and the stationary version."""

from collections.abc import Iterable
from contextlib import suppress
from typing import overload

from exactproc import guards
from exactproc.algebra import cases
from exactproc.algebra.exact import scalars
from exactproc.algebra.exact.scalars import Point
from exactproc.algebra.geometry.cells import RELATIONS, ZERO
from exactproc.algebra.matrices import linear, spans
from exactproc.algebra.matrices.linear import Vector
from exactproc.algebra.types import Assumption, NumberLike
from exactproc.errors import InputError
from exactproc.models import arrays, floats
from exactproc.models.edges import Description
from exactproc.models.hmm import HMM
from exactproc.models.labels import Labels
from exactproc.models.machine import Machine, side_by_side
from exactproc.models.model import Model
from exactproc.models.oom import OOM
from exactproc.models.validation import Reader, Row
from exactproc.theory import invariant, runs


def mixture(components: Iterable[tuple[NumberLike, Model]], assume: Assumption = None) -> Model:
    """Draws one of the (weight, model) pairs at the start, and follows that model for ever.

    States keep their names if those are distinct, and otherwise get ".0", ".1", ... appended.

    Parameters
    ----------
    components
        (weight, model) pairs whose weights sum to 1.
    assume
        The range of any parameters in the weights.

    Returns
    -------
    HMM or OOM
        An HMM if all the models are.

    Examples
    --------
    >>> coin = HMM([("A", "A", 0, "1/3"), ("A", "A", 1, "2/3")])
    >>> mixture([("1/4", coin), ("3/4", coin)]).initial
    {'A.0': 1/4, 'A.1': 3/4}
    """
    pairs = arrays.items(components, "a mixture's (weight, model) pairs")
    if not pairs or not all(isinstance(pair, tuple | list) and len(pair) == 2 for pair in pairs):
        raise InputError("a mixture needs a list of (weight, model) pairs")
    models = tuple(model for _, model in pairs)
    guards.require_few_states(sum(len(m.states) for m in models if isinstance(m, Model)))
    row = Row("the mixture's weights", [weight for weight, _ in pairs], lambda i: f"weight {i}")
    reader = Reader([row], assume, runs.common_region(*models))
    (weights,) = reader.laws()

    def starts(point: Point) -> list[Vector]:
        return [model.at(point).initial for model in models]

    region, initials = cases.generic(cases.split(starts, reader.region), reader.region)
    symbols = runs.common_alphabet(*models)
    parts = [runs.widened(m.general.starting(v), m, symbols) for m, v in zip(models, initials)]
    machine = side_by_side(list(zip(weights, parts)))
    if not all(isinstance(model, HMM) for model in models):
        return OOM.of(machine, symbols, region)
    states = Labels("state", (state for model in models for state in model.states))
    if len(states) < machine.size:
        states = Labels("state", (f"{g}.{k}" for k, m in enumerate(models) for g in m.states))
    notes = [note for model in models if isinstance(model, HMM) for note in model.notes]
    rounding = floats.widest([reader.rounding, *(model.rounding for model in models)])
    return HMM.of(Description(states, symbols, machine, region, (*notes, *reader.notes), rounding))


def stationary(model: HMM) -> HMM:
    """The same generator, started from its long-run distribution.

    Parameters
    ----------
    model
        The model, with its hidden states.

    Returns
    -------
    HMM
        The same edges, with an invariant initial distribution.

    Examples
    --------
    >>> import exactproc as xp
    >>> xp.stationary(xp.HMM("A A 0 1/2; A B 1 1/2; B A 1", initial="A")).initial
    {'A': 2/3, 'B': 1/3}

    References
    ----------
    Löhr (2009), Definition 2.14.
    """
    region, initial = runs.structure(invariant.long_run, runs.require_hmm(model))
    machine = model.general.starting(initial)
    parts = Description(model.state_labels, model.symbol_labels, machine, region)
    return HMM.of(parts.derived_from(model), model.name)


@overload
def reverse(model: HMM) -> HMM: ...
@overload
def reverse(model: OOM) -> OOM: ...
def reverse(model: Model) -> Model:
    """A model of the time-reversed process; for an HMM, on the states of positive probability.

    Parameters
    ----------
    model
        A stationary HMM or OOM.

    Returns
    -------
    HMM or OOM
        A model of the same kind, in which each word has the probability of its mirror image.

    Examples
    --------
    >>> import exactproc as xp
    >>> cycle = xp.catalog.periodic("abc")
    >>> xp.probability(cycle, "cb"), xp.probability(xp.reverse(cycle), "cb")
    (0, 1/3)
    """
    return (
        _reversed_oom(model) if isinstance(model, OOM) else _reversed_hmm(runs.require_hmm(model))
    )


def _reversed_oom(model: OOM) -> OOM:
    """Transposing initial · T_w · final reads the word backwards."""

    def backwards(machine: Machine) -> spans.Series:
        # In a minimal model, a stationary process has an invariant initial vector.
        initial, matrices, final = spans.minimal(machine.series)
        invariant.require_invariant(Machine(matrices, initial, final))
        return spans.Series(final, [linear.transposed(matrix) for matrix in matrices], initial)

    region, (initial, matrices, final) = runs.structure(backwards, model)
    result = OOM.of(Machine(matrices, initial, final), model.symbol_labels, region)
    with suppress(InputError):  # the source of a stationary process need not be invariant
        if isinstance(model.source, HMM) and region <= (source := reverse(model.source)).region:
            return result.vouched_by(source)
    return result


def _reversed_hmm(model: HMM) -> HMM:
    region, (law, flows) = runs.structure(invariant.backward_flows, model)
    kept, machine = sorted(law), invariant.from_flows(law, flows)
    # Where μ(g) vanishes, the row of g is the limit of a quotient, which may not exist.
    for g, rows in zip(kept, machine.leaving):
        if model.has_boundary and not region.where(law[g], ZERO).is_empty:
            entries = [x for _, row in rows for x in row.values()]
            region = region.meeting(dict.fromkeys(entries, RELATIONS[">="]))
            region = region.where(scalars.total(entries) - 1, ZERO)
    states = Labels("state", model.state_labels.spelled(kept))
    return HMM.of(
        Description(
            states,
            model.symbol_labels,
            machine,
            region,
            model.notes,
            floats.widest([model.rounding]),
        )
    )
