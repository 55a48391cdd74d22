"""Memoryless channels: the process that comes out of one, and the information that gets through."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias, overload

from exactproc import guards
from exactproc.algebra import cases, reading
from exactproc.algebra.exact import scalars
from exactproc.algebra.exact.scalars import ZERO, Point, Scalar
from exactproc.algebra.matrices import linear, spans, sparse
from exactproc.algebra.matrices.linear import Matrix, Vector
from exactproc.algebra.reals import forms
from exactproc.algebra.reals.forms import Number
from exactproc.algebra.types import Assumption, ByLabel, NumberLike
from exactproc.algebra.values import Region, Value
from exactproc.errors import InputError
from exactproc.models import arrays, floats, frames
from exactproc.models.arrays import MatrixLike
from exactproc.models.edges import Description
from exactproc.models.floats import Rounding
from exactproc.models.hmm import HMM
from exactproc.models.labels import Label, Labels
from exactproc.models.machine import Machine
from exactproc.models.model import Model, substituted
from exactproc.models.oom import OOM
from exactproc.models.validation import Reader, Row
from exactproc.theory import invariant, runs
from exactproc.theory.budget import STEPS
from exactproc.theory.measures.rate import entropy_rate

ChannelLike: TypeAlias = MatrixLike | ByLabel[Label]
"""For each symbol, the law of the output; in a mapping, also the output itself."""


class Channel(NamedTuple):
    """A law on the outputs for each of a model's symbols, valid on the region."""

    rows: Matrix
    outputs: Labels
    region: Region
    notes: tuple[str, ...] = ()
    rounding: Rounding | None = None
    everywhere: Scalar = ZERO
    """Added to every entry, so that a large channel with one level of noise stays sparse."""


@overload
def through_channel(model: HMM, channel: ChannelLike, *, assume: Assumption = None) -> HMM: ...
@overload
def through_channel(model: OOM, channel: ChannelLike, *, assume: Assumption = None) -> OOM: ...
def through_channel(model: Model, channel: ChannelLike, *, assume: Assumption = None) -> Model:
    """The process that comes out when each symbol passes independently through a channel.

    Parameters
    ----------
    model : HMM or OOM
        The input.
    channel : matrix or mapping
        A row for each symbol of `model.alphabet`. The outputs are 0, 1, ..., except that a square
        matrix keeps the alphabet. A mapping takes each symbol to {output: probability}, or to
        its one output.
    assume : str or Region, optional
        The parameters' region. By default, where the channel's probabilities are positive.

    Returns
    -------
    HMM or OOM
        A model with the same states and the same μ.

    Examples
    --------
    >>> import exactproc as xp
    >>> erasure = {0: {0: "1 - δ", "?": "δ"}, 1: {1: "1 - δ", "?": "δ"}}
    >>> xp.probability(through_channel(xp.catalog.golden_mean("1/2"), erasure), "0?")
    δ*(1 - δ)/3
    """
    return output(model, _read(model, channel, assume))


def information_rate(
    model: Model,
    channel: ChannelLike,
    base: NumberLike | None = None,
    *,
    assume: Assumption = None,
    budget: int = STEPS,
) -> Value:
    """The mutual information per symbol between a stationary process and a channel's output.

    Parameters
    ----------
    model, channel, assume
        As for `through_channel`.
    base : number, optional
        Of the logarithm: 2 gives bits. By default, nats.
    budget : int
        The steps that the entropy rate of the output may take.

    Returns
    -------
    Value
        h(output) − H(one output | its input), which is a closed form or an enclosure as h is.

    Examples
    --------
    >>> import exactproc as xp
    >>> flip = [["1 - δ", "δ"], ["δ", "1 - δ"]]
    >>> information_rate(xp.catalog.fair_coin(), flip) == "log(2) + δ log(δ) + (1 - δ) log(1 - δ)"
    True
    """
    read = _read(model, channel, assume)

    def noise(point: Point) -> Number:
        machine = _require_stationary(model.at(point), model)
        return forms.total(
            forms.entropy(substituted(read.rows[d], point).values()) * linear.dot(y, machine.final)
            for d, y in machine.following(machine.initial)
        )

    lost = Value.by_cases(cases.split(noise, read.region), read.region)
    return reading.in_base(entropy_rate(output(model, read), budget=budget) - lost, base)


def _require_stationary(machine: Machine, model: Model) -> Machine:
    if isinstance(model, HMM):
        return invariant.require_invariant(machine)
    change = spans.Series(invariant.drift(machine), machine.matrices, machine.final)
    if change.initial and spans.first_nonzero(change) is not None:
        raise InputError("the OOM's process is not stationary, and this needs one that is")
    return machine


def output(model: Model, channel: Channel) -> Model:
    """The model whose operator for the output y is Σ W(y | x) T_x."""
    machine, model = model.general, model.restricted(channel.region)
    terms: list[dict[int, list[tuple[Scalar, Vector]]]] = [{} for _ in channel.outputs.items]
    noise = scalars.sparse(dict.fromkeys(range(len(terms)), channel.everywhere))
    sent = [*zip(channel.rows, machine.matrices), (noise, machine.chain if noise else [])]
    parts = [(law, list(sparse.filled(matrix))) for law, matrix in sent]
    most = sum(len(law) * len(row) for law, filled in parts for _, row in filled)
    _require_few_edges(most, machine, len(terms))
    for law, filled in parts:
        for y, weight in law.items():
            for state, row in filled:
                terms[y].setdefault(state, []).append((weight, row))
    rows = [{g: linear.combination(sums) for g, sums in own.items()} for own in terms]
    matrices, region, initial = (
        sparse.family(rows, machine.size),
        model.region,
        machine.given_initial,
    )
    if isinstance(model, OOM):
        source = model.source and output(model.source, channel)
        return OOM.of(Machine(matrices, initial, machine.final), channel.outputs, region, source)
    assert isinstance(model, HMM)
    if model.stated_initial is not initial:  # μ is a limit from outside the region
        region, initial = runs.structure(lambda limit: limit.initial, model)
    rounding = floats.widest([model.rounding, channel.rounding])
    labels, notes = (model.state_labels, channel.outputs), model.adjustments + channel.notes
    return HMM.of(Description(*labels, Machine(matrices, initial), region, notes, rounding))


def _require_few_edges(products: int, machine: Machine, outputs: int) -> None:
    """Products that share source, target and output add up to one edge."""
    if products > guards.MAX_ITEMS:
        edges = min(products, outputs * sum(map(len, machine.chain)))
        guards.require("the edges of the output", edges, guards.MAX_ITEMS, "merge some symbols")


def _read(model: Model, channel: ChannelLike, assume: Assumption) -> Channel:
    region, inputs = runs.common_region(model), model.symbol_labels
    table = frames.plain(channel)
    listed = table if isinstance(table, Mapping) else arrays.items(table, "a channel")
    given = arrays.vector(listed, inputs, "the channel")
    if missing := [x for i, x in enumerate(inputs.items) if i not in given]:
        raise InputError(f"the channel has no row for the symbol {missing[0]}")
    laws = [given[i] for i in range(len(inputs))]
    if isinstance(table, Mapping):
        laws = [law if _is_row(law) or floats.radius(law) else {law: 1} for law in laws]
    outputs = _outputs(laws, inputs)
    entries = arrays.matrix(laws, inputs, outputs, "the channel")
    reader = Reader(
        [_row(x, row, outputs) for x, row in zip(inputs.items, entries)], assume, region
    )
    rows = [scalars.sparse(dict(zip(row, values))) for row, values in zip(entries, reader.laws())]
    return Channel(rows, outputs, reader.region, tuple(reader.notes), reader.rounding)


def _is_row(x: object) -> bool:
    return isinstance(x, Iterable) and not isinstance(x, str)


def _outputs(laws: Sequence[Any], inputs: Labels) -> Labels:
    labelled = [arrays.is_labelled(frames.plain(law)) for law in laws]
    if all(labelled):
        return Labels.alphabet(y for law in laws for y in frames.plain(law))
    if any(labelled):
        raise InputError("either all rows of a channel name their outputs, or none does")
    if not _is_row(laws[0]):
        raise InputError("a channel is a matrix or a mapping, not a single row")
    numbered = arrays.row_labels(laws[0], None, "output")
    return inputs if len(numbered) == len(inputs) else Labels.alphabet(numbered.items)


def _row(symbol: Label, entries: dict[int, Any], outputs: Labels) -> Row:
    name, names = f"the channel's row for {symbol}", outputs.spelled(entries)
    return Row(name, list(entries.values()), lambda i: f"{name}, output {names[i]}")
