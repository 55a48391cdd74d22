"""The rows that answer a question about a formula: a proof, a solution, a series or an extremum."""

from typing import Any, NamedTuple

from exactproc.algebra.extrema import Extremum
from exactproc.algebra.truncations import TaylorSeries
from exactproc.algebra.values import Region, Value
from exactproc.algebra.verdicts import Verdict
from exactproc.render import cells
from exactproc.render.cells import TableCell
from exactproc.render.styles import Style


class Answer(NamedTuple):
    """Rows by name and title, the status of the whole, and what else JSON says."""

    status: str
    rows: list[tuple[str, str, TableCell]]
    data: dict[str, Any]


def _where(region: Region) -> TableCell:
    return TableCell.of(cells.region(region))


def _status(value: Value) -> str:
    return "known" if value.is_known else "unknown"


def proof(verdicts: list[Verdict]) -> Answer:
    """Whether all of several comparisons hold."""
    decisive = min(verdicts, key=lambda each: ["refuted", "unknown", "proved"].index(each.status))
    rows = [("status", "Status", TableCell.of(decisive.status, status=decisive.status))]
    if witness := cells.witness(decisive.counterexample):
        rows.append(("counterexample", "Counterexample", TableCell.of(*witness)))
    if decisive.status == "unknown":
        rows.append(("reason", "Because", TableCell.of(decisive.reason)))
    return Answer(decisive.status, rows, cells.verdict_data(decisive))


def solution(verdicts: list[Verdict]) -> Answer:
    """Where all of several comparisons hold, and where that is not settled."""
    holds = possible = verdicts[0].region
    for verdict in verdicts:
        holds &= verdict.holds_on
        possible -= (~verdict).holds_on
    rows = [("holds_on", "Holds", _where(holds))]
    if not (open_ := possible - holds).is_empty:
        rows.append(("unsettled", "Not settled", _where(open_)))
    status = "known" if open_.is_empty else "unknown"
    return Answer(status, rows, {"holds_on": str(holds), "unsettled": str(open_)})


def limit(value: Value, style: Style) -> Answer:
    """A limit, by cases in the other parameters."""
    return Answer(_status(value), [("limit", "Limit", cells.value_cell(value, style))], {})


def expansion(series: TaylorSeries, style: Style) -> Answer:
    """A series, and each of its coefficients that is not zero."""
    rows = [("series", "Series", cells.value_cell(series, style))]
    for power in series.powers:
        cell = cells.value_cell(series.coefficient(power), style)
        rows.append((f"order_{power}", f"Order {power}", cell))
    return Answer(_status(series), rows, {"degree": series.degree})


def extremum(found: Extremum, title: str, style: Style) -> Answer:
    """A supremum or an infimum, and where it is attained."""
    rows = [("value", title, cells.value_cell(found.value, style))]
    if found.value.is_known and found.at.names:
        rows.append(
            ("at", "Attained" if found.is_exact else "Attained only within", _where(found.at))
        )
    return Answer(_status(found.value), rows, {"is_exact": found.is_exact})
