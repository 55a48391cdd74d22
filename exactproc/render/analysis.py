"""The reports of `exactproc analyze` and `exactproc compare`."""

import pickle
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from math import inf
from typing import Any, NamedTuple

from exactproc.algebra import cases, reading
from exactproc.algebra.geometry.regions import PlainRegion
from exactproc.algebra.outcomes import Unknown
from exactproc.algebra.printing import decisions
from exactproc.algebra.values import Region, Value
from exactproc.algebra.verdicts import Verdict
from exactproc.errors import InputError, UndecidedError
from exactproc.jobs.tasks import Runner
from exactproc.models.hmm import HMM
from exactproc.models.labels import listing
from exactproc.models.model import Model
from exactproc.render import cells
from exactproc.render.cells import Line, TableCell
from exactproc.render.grid import Column, Row, flat
from exactproc.render.model_tables import about, belief_name, emitted
from exactproc.render.plain import cell_data
from exactproc.render.styles import ABRIDGED, Style
from exactproc.render.tables import Table
from exactproc.theory import runs
from exactproc.theory.beliefs import belief_distribution
from exactproc.theory.budget import STEPS
from exactproc.theory.causal.states import CausalStates, causal_states
from exactproc.theory.decomposition import ergodic_components
from exactproc.theory.equivalence import equivalent
from exactproc.theory.measures import lookup
from exactproc.theory.measures.declaration import Measure
from exactproc.theory.updates import update_map

MAX_TERMS = 300
"""With many parameters, a formula of more terms than this is not written out."""

MAX_CASE = 30
"""Results up to this length stand before their conditions, as formulas do."""


@dataclass(frozen=True)
class Question:
    """What a row is computed from."""

    model: Any
    style: Style
    budget: int
    is_default: bool = False
    """Whether the user left the budget to us."""

    def __reduce__(self) -> tuple[Any, ...]:
        return _received, (self._message,)

    @cached_property
    def _message(self) -> bytes:
        return pickle.dumps((self.model, self.style, self.budget, self.is_default))


@lru_cache(maxsize=1)
def _received(message: bytes) -> Question:
    """The rows that one process gets have one model, and so share what is worked out about it."""
    return Question(*pickle.loads(message))


def _measured(measure: Measure, asked: Question) -> TableCell | None:
    with cases.generic_results(in_outline=True) as listener:
        result = measure(asked.model, budget=asked.budget)
    is_unknown = isinstance(result, Value) and isinstance(result.outline.cases[0][1], Unknown)
    if is_unknown and measure.is_optional:
        return None
    is_brief = measure.is_costly and asked.is_default
    style = replace(asked.style, tolerance=inf) if is_brief else asked.style
    return cells.excepting(_described(measure, result, style), listener.exceptions or ())


def _described(measure: Measure, result: object, style: Style) -> TableCell:
    if isinstance(result, Verdict):
        return cells.verdict_cell(result, explained=True)
    if not (isinstance(result, Value) and measure.takes("base")):
        return cells.result_cell(result, style)
    return cells.value_cell(reading.in_base(result, style.base), style)


def _by_cases(
    function: Callable[[Any], Any], describe: Callable[[Any], TableCell], model: Model
) -> TableCell:
    """A structured result on each of its cases. Those that read alike are given once."""
    results, unless = runs.in_outline(function, model)
    found = [
        (part, cells.result_cell(x, Style()) if isinstance(x, Value) else describe(x))
        for part, x in results
    ]
    data = {"cases": [{"region": str(part), "result": cell_data(x)} for part, x in found]}
    whole = cells.stacked([cell for _, cell in found], data)
    regions: dict[tuple[Line, ...], Region] = {}
    for part, cell in found:
        regions[cell.lines] = regions[cell.lines] | part if cell.lines in regions else part
    results_read, parts = list(regions), list(regions.values())
    if len(regions) == 1:
        lines = results_read[0]
    elif all(len(each) == 1 and len(flat(*each)) <= MAX_CASE for each in regions):
        lines = (cells.decision_list([each[0] for each in regions], parts),)
    else:
        rows = decisions.rows(parts)
        lines = tuple(line for i, where in rows for line in _under(results_read[i], where))
    return cells.excepting(replace(whole, lines=lines), unless)


def _under(lines: tuple[Line, ...], where: PlainRegion | None) -> list[Line]:
    head: Line = ("otherwise",) if where is None else ("if ", cells.condition(where))
    if len(lines) == 1:
        return [(*head, ": ", *lines[0])]
    return [(*head, ":"), *((cells.INDENT, *line) for line in lines)]


def _components(asked: Question) -> TableCell:
    def describe(law: Any) -> TableCell:
        weights = [cells.value_cell(x, replace(asked.style, show="exact")) for x, _ in law]
        data = [
            {"weight": x.data["value"], "states": list(map(str, m.states))}
            for x, (_, m) in zip(weights, law)
        ]
        if len(law) == 1:
            return TableCell((("1 (ergodic)",),), data)
        lines = [
            x.led_by(f"{{{listing(m.states)}}} with weight ") for x, (_, m) in zip(weights, law)
        ]
        return cells.stacked([TableCell.of(f"{len(law)} (not ergodic)"), *lines], data)

    return _by_cases(ergodic_components, describe, asked.model)


def _causal_states(asked: Question) -> TableCell:
    def describe(states: CausalStates) -> TableCell:
        data: dict[str, Any] = {"kind": states.kind, "evidence": states.evidence}
        if states.kind == "unknown":
            return TableCell((("unknown",),), data, "unknown", (states.evidence,))
        if states.machine is None:
            families = [(f"the pasts {family}",) for family in states.families]
            return TableCell(((f"{states.kind}: {states.evidence}",), *families), data)
        edges = [] if asked.style.is_abridged else [[*map(str, x)] for x in states.machine.edges]
        data |= {"count": len(states.machine.states), "epsilon_machine": edges}
        return TableCell(
            ((f"{data['count']}, namely {{{listing(states.machine.states)}}}",),), data
        )

    return _by_cases(partial(causal_states, budget=asked.budget), describe, asked.model)


def _update_maps(asked: Question) -> TableCell | None:
    model = asked.model
    if len(model.states) != 2:
        return None
    y, style = belief_name(model), replace(asked.style, show="exact")
    maps = cells.result_cell({d: update_map(model, d)(y) for d in emitted(model)}, style)
    return maps.above(
        ("where ", cells.parameter(y), f" is the probability of state {model.states[1]}")
    )


def _belief_law(asked: Question) -> TableCell | None:
    """The law of Y₀, where it has finitely many atoms."""

    def describe(law: Any) -> TableCell:
        shown = cells.first_items(list(zip(law, law.supports)), style)
        atoms = [
            (cells.value_cell(mass, style), {str(g): y[g] for g in states if y[g].scalar() != 0})
            for (mass, y), states in shown
        ]
        data = [
            {"probability": x.data["value"], "belief": {g: str(p) for g, p in y.items()}}
            for x, y in atoms
        ]
        if len(atoms) == 1:
            return TableCell((("always ", *_belief(atoms[0][1])),), data)
        lines = [x.led_by(*_belief(y), ", with probability ") for x, y in atoms]
        return cells.with_rest(cells.stacked(lines, data), len(law) - len(shown))

    style = replace(asked.style, show="exact")
    law = partial(belief_distribution, budget=asked.budget)
    try:
        with cases.generic_results(in_outline=True):
            law(asked.model)
    except UndecidedError:
        return None
    return _by_cases(law, describe, asked.model)


def _belief(law: Mapping[str, Value]) -> Line:
    if len(law) == 1:
        return (f"sure of state {next(iter(law))}",)
    parts = [(", ", f"{state}: ", cells.Math(str(x), x.latex())) for state, x in law.items()]
    return ("(", *[part for each in parts for part in each][1:], ")")


class Entry(NamedTuple):
    """A row of the analysis. It is left out if its function gives None."""

    row: int
    section: str
    name: str
    title: Line
    function: Callable[[Question], TableCell | None]


_MODEL, _PROCESS = "The model", "Its process"
_SECTIONS = {"model": _MODEL, "process": _PROCESS, "anatomy": "Its information anatomy"}
_STRUCTURES = [
    Entry(70, _MODEL, "update_maps", ("Update maps",), _update_maps),
    Entry(80, _MODEL, "belief_distribution", cells.marked("Law of the belief `Y_0`"), _belief_law),
    Entry(110, _PROCESS, "ergodic_components", ("Ergodic components",), _components),
]
_DESCRIBED = {"causal_states": _causal_states}
"""The measures of which a report says more than their value."""


def _entries() -> list[Entry]:
    """The rows of a report: the declared measures that have one, and the structures."""
    found = list(_STRUCTURES)
    for measure in lookup.declared():
        if measure.row is not None:
            title = (measure.title, " ", cells.math(measure.symbol))
            shown = title if measure.symbol not in ("", "dim") else title[:1]
            section = _SECTIONS[measure.subject]
            function = _DESCRIBED.get(measure.name, partial(_measured, measure))
            found.append(Entry(measure.row, section, measure.name, shown, function))
    return sorted(found, key=lambda entry: entry.row)


CERTIFIED_AS = {"causal_states": "epsilon_machine", "states": "validity"}
"""The rows whose certificates go by other names."""


def _row(function: Callable[[Question], TableCell | None], asked: Question) -> TableCell | None:
    try:
        return function(asked)
    except InputError as error:  # the model is valid, so it is the question that does not apply
        reason = (
            "the start is not stationary (try --stationary)"
            if "stationary" in str(error)
            else str(error)
        )
        return TableCell(
            ((f"not defined: {reason}",),), {"status": "not defined", "reason": reason}
        )


def _remarks(model: Model) -> list[str]:
    return list(getattr(model, "notes", ()))


def _tolerance(model: Model, style: Style) -> float:
    """A first look does if only the rounding is open, or if the whole budget adds one digit."""
    if isinstance(model, HMM) and len(model.states) > (2 if model.general.is_unifilar else 3):
        return inf
    return max(2 * 10.0**-style.digits, 1e-300)


def analysis(model: Model, style: Style, run: Runner, budget: int | None = None) -> "Findings":
    """All that can be said of a model. Each row is a task of its own."""
    entries = [x for x in _entries() if isinstance(model, HMM) or x.section != _MODEL]
    tolerance = _tolerance(model, style) if budget is None else 0.0
    shown = replace(style, most_terms=MAX_TERMS, tolerance=tolerance)
    asked = Question(model, shown, budget or STEPS, is_default=budget is None)
    notes, *found = run(
        [partial(_remarks, model), *(partial(_row, x.function, asked) for x in entries)]
    )
    rows: list[tuple[str, str, Line, TableCell]] = [
        (
            _MODEL,
            name,
            (name.capitalize(),),
            TableCell(((listing(labels, 40),),), [*map(str, labels)]),
        )
        for name, labels in (("states", model.states), ("alphabet", model.alphabet))
    ]
    rows += [
        (x.section, x.name, x.title, cells.result_cell(cell, style))
        for x, cell in zip(entries, found)
        if cell is not None
    ]
    if not isinstance(notes, list):
        notes = [*getattr(model, "adjustments", ()), f"any other notes are {notes}"]
    if model.parameters and any("no closed form" in flat(*x[3].lines) for x in rows):
        notes.append("with --at, a measure without closed form gets certified digits")
    if asked.is_default and any(
        "[" in str(cell.data.get("decimal")) for *_, cell in rows if isinstance(cell.data, dict)
    ):
        notes.append(f"an interval may be a first look: --budget {STEPS} or more can narrow it")
    if any(cell.is_outline for *_, cell in rows):
        notes.append("with --at, every row is worked out in full, even at a special point")
    if any(cell.is_abridged for *_, cell in rows):
        notes.append(ABRIDGED)
    head = {"model": model.name, "parameters": list(model.parameters), "region": str(model.region)}
    return Findings(about(model), style.unit, head, rows, notes)


def comparison(a: Model, b: Model) -> "Findings":
    """Whether two models generate the same process, and for which parameter values."""
    verdict = equivalent(a, b)
    same = cells.verdict_cell(verdict)
    rows: list[tuple[str, Line, TableCell]] = [("same_process", ("Same process",), same)]
    if verdict.region.constrained:
        rows.insert(0, ("region", ("Range",), TableCell.of(cells.region(verdict.region))))
    if witness := cells.witness(verdict.counterexample):
        rows.append(("counterexample", ("Counterexample",), TableCell.of(*witness)))
    if verdict.status != "unknown":
        rows.append(("reason", ("Because",), TableCell.of(verdict.reason)))
    notes = [f"{model.name}: {note}" for model in (a, b) for note in _remarks(model)]
    head = {"models": [a.name, b.name], **same.data}
    return Findings((f"{a.name} against {b.name}",), "", head, [("", *x) for x in rows], notes)


class Findings(NamedTuple):
    """Named results about one subject."""

    title: Line
    unit: str
    head: dict[str, Any]
    """What JSON says before the results."""
    rows: list[tuple[str, str, Line, TableCell]]
    """Section, name, title and result."""
    notes: list[str]

    def table(self, certificates: Mapping[str, str | None] | None = None) -> Table:
        """`certificates` gives the file or None for each row that is a result, if asked for."""
        columns = [Column.of("Quantity"), Column.of("Result")]
        rows = []
        for section, name, title, cell in self.rows:
            explained = cell.above(*((f"({remark})",) for remark in cell.remarks))
            row = [TableCell((title,)), explained]
            if certificates is not None:
                mark = "" if name not in certificates else "yes" if certificates[name] else "none"
                row.insert(1, TableCell.of(mark))
            rows.append(Row(row, (section,) if section else ()))
        results = {name: cell_data(cell) for _, name, _, cell in self.rows}
        unit = {"unit": self.unit} if self.unit else {}
        data = self.head | unit | {"results": results, "notes": self.notes}
        if certificates is not None:
            columns.insert(1, Column.of("Certificate"))
            data["certificates"] = dict(certificates)
        notes: list[Line] = [(f"Note: {note}.",) for note in self.notes]
        return Table(self.title, self.unit, columns, rows, notes, len(columns), data)
