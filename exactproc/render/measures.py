"""Tables of measures, across models or across parameter values."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from exactproc.algebra import reading
from exactproc.algebra.types import NumberLike
from exactproc.errors import InputError
from exactproc.jobs import sweeps
from exactproc.jobs.tasks import Runner, attempt, runner
from exactproc.models.model import Model
from exactproc.render import cells
from exactproc.render.cells import Line, TableCell
from exactproc.render.grid import Column, Row
from exactproc.render.styles import ABRIDGED, Style
from exactproc.render.tables import Show, Table
from exactproc.theory import runs
from exactproc.theory.measures import lookup
from exactproc.theory.measures.declaration import Measure

if TYPE_CHECKING:
    from concurrent.futures import Executor

MeasureLike: TypeAlias = str | Callable[..., object]
"""The name of a measure, or a function of a model."""

DEFAULT = ("dimension", "entropy_rate", "excess_entropy", "statistical_complexity")


class Case(NamedTuple):
    """A row of the table: the name of a model, a point, and what makes the model at that point."""

    name: str
    point: Mapping[Any, Any]
    make: Callable[[], Model]


def table(
    models: Model | Iterable[Model] | Mapping[str, Model],
    measures: MeasureLike | Iterable[MeasureLike] | Mapping[str, MeasureLike] = DEFAULT,
    *,
    at: sweeps.Points | None = None,
    base: NumberLike | None = None,
    show: Show = "both",
    digits: int = 6,
    binary_entropy: bool = False,
    title: str | None = None,
    executor: "Executor | None" = None,
) -> Table:
    """A row for each model at each point of `at`, and a column for each measure.

    A cell that cannot be computed says so, with the reason in a note.

    Parameters
    ----------
    models : HMM, OOM, or a list or {name: model} of them
    measures : str, function, or a list or {heading: ...} of them
        Names such as "entropy_rate" or "h", or functions of a model.
    at : list or mapping, optional
        Parameter values, as for `sweep`.
    base : number, optional
        The base of logarithms; 2 gives bits.
    show : {"exact", "decimal", "both"}
        Closed forms, certified decimals, or both.
    digits : int
        Decimal places.
    binary_entropy : bool
        Whether to write H(p) for the binary entropy.
    title : str, optional
        Text, with mathematics between backticks.
    executor : concurrent.futures.Executor, optional
        Where the cells are computed.

    Returns
    -------
    Table

    Examples
    --------
    >>> import exactproc as xp
    >>> print(table(xp.catalog.biased_coin(), xp.entropy_rate, at=["1/2", "1/4"], base=2,
    ...             show="decimal", digits=3).csv(), end="")
    p,entropy_rate,unit
    1/2,1,bits
    1/4,0.811,bits
    """
    named = _by_name(models)
    known = runs.common_region().naming(
        name for _, model in named for name in runs.common_region(model).names
    )
    points = [
        {reading.parameter_name(key, known.names): x for key, x in point.items()}
        for point in ([{}] if at is None else sweeps.listed(at, *(m for _, m in named)))
    ]
    if any(points) and not known.names:
        raise InputError("at= gives parameter values, but no model has a parameter")
    cases = [Case(name, p, partial(_at, model, p)) for name, model in named for p in points]
    if isinstance(measures, Mapping):
        chosen = [lookup.meant(x, label) for label, x in measures.items()]
    elif isinstance(measures, Iterable) and not isinstance(measures, str):
        chosen = [lookup.meant(x) for x in measures]
    else:
        chosen = [lookup.meant(measures)]
    style = Style(base, show, digits, binary_entropy)
    return measure_table(cases, chosen, style, runner(executor), title)


def _by_name(models: Any) -> list[tuple[str, Model]]:
    if isinstance(models, Mapping):
        return [(str(name), model) for name, model in models.items()]
    listed = models if isinstance(models, Iterable) and not isinstance(models, str) else [models]
    found = list(listed)
    return list(zip(distinct([getattr(x, "name", None) or "model" for x in found]), found))


def distinct(names: list[str]) -> list[str]:
    """Names for rows: those that occur twice get their position."""
    counts = Counter(names)
    return [f"{name} {i}" if counts[name] > 1 else name for i, name in enumerate(names, 1)]


def _at(model: Model, point: Mapping[str, Any]) -> Model:
    own = {name: x for name, x in point.items() if name in model.parameters}
    return model.subs(own) if own else model


def measure_table(
    cases: Sequence[Case],
    measures: Sequence[Measure],
    style: Style,
    run: Runner,
    title: str | None = None,
    budget: int | None = None,
) -> Table:
    """The table, each cell of which is a task of its own."""
    if not cases or not measures:
        raise InputError("a table needs at least one model, one point and one measure")
    names = list(dict.fromkeys(name for case in cases for name in case.point))
    by_model = len({case.name for case in cases}) > 1 or not names
    columns = [Column.of("Model")] * by_model + [Column(x, (cells.parameter(x),)) for x in names]
    keys = len(columns)
    columns += [
        Column(x.name, (x.title,), cells.marked(f"`{x.symbol}`") if x.symbol else ())
        for x in measures
    ]
    tasks: list[Callable[[], Any]] = [partial(_notes, case.make) for case in cases]
    tasks += [partial(_cell, case.make, x, style, budget) for case in cases for x in measures]
    outcomes = run(tasks)
    results = iter(outcomes[len(cases) :])
    rows, remarks = [], _Remarks()
    for case, notes in zip(cases, outcomes):
        heads = [TableCell.of(case.name)] * by_model + [
            _coordinate(case.point.get(x)) for x in names
        ]
        where = [f"{name} = {x}" for name, x in case.point.items()]
        place = ", ".join([case.name] * by_model + where)
        row = [cells.result_cell(next(results), style) for _ in measures]
        for note in notes if isinstance(notes, list) else []:
            remarks.add(place, note)
        for measure, cell in zip(measures, row):
            for remark in cell.remarks:
                whole = all(remark in each.remarks for each in row)
                remarks.add(place, (remark if whole else f"{measure.title}: {remark}",))
        rows.append(Row(heads + row))
    notes = remarks.lines(len(cases))
    if any(cell.is_abridged for row in rows for cell in row.cells):
        notes.append((f"Note: {ABRIDGED}.",))
    foreign = [x.title for x in measures if not x.takes("base") and not _is_listed(x)]
    if foreign and style.base is not None:
        notes.append((f"Not converted to {style.unit}, having no base=: {', '.join(foreign)}.",))
    heading = ("Measures" if by_model else f"Measures of {cases[0].name}",)
    return Table(cells.marked(title) if title else heading, style.unit, columns, rows, notes, keys)


def _is_listed(measure: Measure) -> bool:
    return any(measure.function is each.function for each in lookup.declared())


def _cell(
    make: Callable[[], Model], measure: Measure, style: Style, budget: int | None
) -> TableCell:
    return cells.result_cell(measure(make(), style.base, budget), style)


def _notes(make: Callable[[], Model]) -> list[Line]:
    """What the row's numbers do not show: its range, and any adjustment of its model."""
    model = make()
    scope: list[Line] = [("for ", cells.region(model.region))] if model.parameters else []
    return scope + [(note,) for note in getattr(model, "notes", ())]


def _coordinate(given: Any) -> TableCell:
    if given is None:
        return TableCell.of("")
    if isinstance(given, str) and re.fullmatch(r"-?[0-9]*\.?[0-9]+(/[0-9]+)?", given):
        return TableCell.of(cells.math(given))
    found = attempt(lambda: cells.result_cell(reading.value(given), Style(show="exact")))
    return TableCell(found.lines) if isinstance(found, TableCell) else TableCell.of(str(given))


class _Remarks:
    """Notes, each given once with the rows that it concerns."""

    def __init__(self) -> None:
        self.places: dict[Line, dict[str, None]] = {}

    def add(self, place: str, note: Line) -> None:
        self.places.setdefault(note, {})[place] = None

    def lines(self, rows: int) -> list[Line]:
        return [
            ("All rows: " if len(places) == rows > 1 else f"{'; '.join(places)}: ", *note, ".")
            for note, places in self.places.items()
        ]
