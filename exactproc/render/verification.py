"""The report of `exactproc verify`: each claim, in the order of its source, and the counts."""

import re
from collections import Counter
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from exactproc.algebra.verdicts import Verdict
from exactproc.catalog.graphs.families import Machines
from exactproc.claims import Claim, Result, claims_in, judge
from exactproc.claims.judging import is_expected
from exactproc.errors import InputError
from exactproc.jobs.tasks import Failure, attempt
from exactproc.render import cells, escaping
from exactproc.render.cells import Line, TableCell
from exactproc.render.grid import Column, Row, flat
from exactproc.render.styles import Style
from exactproc.render.tables import Table

STATUSES = ("proved", "checked", "refuted", "unknown", "error", "not verified")

MAX_SIDE = 300
"""The longest side of a refuted comparison that is printed as a formula."""

_LEGEND = {
    "proved": "Proved: true at every parameter value of the stated range.",
    "checked": "Checked: a general statement, true on each of so many instances; not a proof.",
    "refuted": "Refuted: false, as an exact computation shows.",
}
_SCOPE = (
    "Scope: the strongly connected graphs on all of which a claim is proved ({} of the claims)."
)
_CERTIFICATES = "Certificate: whether all, some or none of the parts of the claim have one."
_NUMBER = re.compile(r"\b(?P<chapter>[0-9]{1,4}|[A-Z])(?P<rest>(?:\.[0-9]{1,4})+)")

_claims_in = cache(claims_in)  # a process runs each file once


class Listed(NamedTuple):
    """A claim without its code, and where to find it."""

    file: Path
    position: int
    name: str
    source: str
    statement: str
    expected: str = "proved"
    note: str = ""
    chapter: str | None = None
    scope: Machines | None = None

    def matches(self, keyword: str) -> bool:
        """Whether the keyword is in its source, statement, function's name or file's name."""
        texts = (self.source, self.statement.replace("`", ""), self.name, self.file.name)
        return any(keyword.casefold() in text.casefold() for text in texts)


class Judged(NamedTuple):
    """A claim's result, written out."""

    status: str
    reason: str
    instances: int | None = None
    lines: tuple[Line, ...] = ()
    data: dict[str, Any] | None = None
    scope: str | None = None
    graphs: int | None = None
    shortfall: str | None = None
    """Why `--deep` did not widen the scope."""

    @staticmethod
    def failed(failure: Failure) -> "Judged":
        """A claim whose process gave no result."""
        status = "unknown" if failure.undecided else "error"
        return Judged(status, failure.reason, lines=((failure.reason,),))


class Certified(NamedTuple):
    """The files that hold a claim's certificates, and how many of its parts they cover."""

    files: list[str]
    covered: int
    parts: int


def listing(file: Path) -> list[Listed]:
    """The claims of a file."""
    return [
        Listed(file, i, x.name, x.source, x.statement, x.expected, str(x.note), x.chapter, x.scope)
        for i, x in enumerate(_claims_in(file))
    ]


def claim_of(listed: Listed) -> Claim:
    """The claim with its code."""
    claim = _claims_in(listed.file)[listed.position]
    if (claim.source, claim.statement) != (listed.source, listed.statement):
        raise InputError(f"{listed.file} makes other claims each time that it is run")
    return claim


@cache  # certificates are built later, from the same verdicts if by the same process
def _result(listed: Listed, deep: bool = False) -> Result:
    claim = claim_of(listed)
    if deep and claim.scope is not None:
        claim = replace(claim, scope=claim.scope.deeper)
    return judge(claim)


def certificates(listed: Listed, status: str) -> list[dict[str, Any] | Failure | None]:
    """One for each part of a claim that has this status, or None where a part has none."""
    if listed.scope is not None and status == "checked":  # a family has none, and is not run again
        claim = claim_of(listed)
        return [*(_certificates(judge(claim, 0), status) if claim.on is not None else ()), None]
    result = _result(listed)
    if listed.scope is not None and result.status == "checked":  # it was refuted a size further
        result = _result(listed, True)
    return _certificates(result, status)


def _certificates(result: Result, status: str) -> list[dict[str, Any] | Failure | None]:
    if result.status != status:
        raise InputError(f"the claim was {status}, and is {result.status} when it is run again")
    made = [attempt(partial(getattr, verdict, "certificate")) for verdict in result.verdicts]
    return [*made, *[None] * result.comparisons]


def judged(listed: Listed, style: Style) -> Judged:
    """Runs a claim, and writes out its result."""
    return written(_result(listed), style)


def written(result: Result, style: Style) -> Judged:
    """A result without its verdicts, which need not be picklable."""
    shown = [(x.label, cells.result_cell(x.result, style)) for x in result.shown]
    lines = [line for label, cell in shown for line in _labelled(label, cell)]
    data: dict[str, Any] = {"shown": [{"label": k, "value": flat(*x.lines)} for k, x in shown]}
    sides: list[Line] = []
    if len(result.verdicts) == 1 and not result.comparisons and result.status != "checked":
        data |= cells.verdict_data(result.verdicts[0])
        sides = _sides(result.verdicts[0], style)
    if result.failing:
        witness = Verdict("refuted", "", result.failing.graph.region, [], result.failing)
        found = cells.verdict_data(witness)["counterexample"]
        data["counterexample"] = found | {"model": result.failing.graph.name}
    lines += [*sides, *_outcome(result, bool(sides))]
    scope = result.scope, result.graphs
    return Judged(result.status, result.reason, result.instances, tuple(lines), data, *scope)


def _labelled(label: str, cell: TableCell) -> tuple[Line, ...]:
    first = cell.lines[0][0]
    if cell.data is None:  # a region
        return cell.led_by(cells.math(label), ": ").lines
    if isinstance(first, str) or (isinstance(first, cells.Math) and first.text.startswith("≈")):
        return cell.led_by(cells.math(label), " ").lines
    return cell.led_by(cells.Math(f"{label} = ", cells.math(label).latex + " = {}")).lines


def _sides(verdict: Verdict, style: Style) -> list[Line]:
    """What `prove` compared, if that refutes a claim."""
    if verdict.status != "refuted" or verdict.origin is None or verdict.origin.kind != "prove":
        return []
    left, _, right = verdict.origin.arguments
    lines: list[Line] = []
    for label, side in (("Left side: ", left), ("Right side: ", right)):
        cell = cells.value_cell(side, style)
        if len(flat(*cell.lines)) > MAX_SIDE:
            cell = cells.value_cell(side, replace(style, show="decimal"))
            label = label.replace(":", ", rounded:")
        lines += cell.led_by(label).lines * (len(flat(*cell.lines)) <= MAX_SIDE)
    return lines


def _outcome(result: Result, has_sides: bool) -> list[Line]:
    if result.status == "proved":
        regions = {str(x.region): x.region for x in result.verdicts if x.region.constrained}
        if len(regions) != 1 or result.comparisons:
            return []
        return [("For all ", cells.region(*regions.values()), ".")]
    if result.status in ("checked", "not verified"):
        return []
    reason = result.reason
    if has_sides:  # they say it better
        reason = reason.removesuffix(result.verdicts[0].reason).removesuffix(": ")
    if witness := cells.witness(result.counterexample):
        return [("Counterexample: ", *witness, f"; {reason}." if reason else ".")]
    return [(reason,)] if reason else []


def in_order(claims: list[Listed]) -> list[Listed]:
    """By work, chapter and number; sections after a chapter's items; the rest as they came."""
    groups = list(dict.fromkeys(_place(claim)[0] for claim in claims))

    def key(claim: Listed) -> tuple[Any, ...]:
        heading, numbered, number = _place(claim)
        return (not numbered, number[0] if numbered else groups.index(heading), number)

    return sorted(claims, key=key)


def _place(claim: Listed) -> tuple[str, bool, tuple[int, ...]]:
    """The heading, whether that is a chapter of the main work, and the position under it."""
    found = _NUMBER.search(claim.source)
    work, comma, _ = claim.source[: found.start() if found else None].partition(",")
    if found is None:
        return claim.chapter or work * bool(comma), False, (10**5,)
    chapter = found["chapter"]
    rank = int(chapter) if chapter.isdigit() else 10**4 + ord(chapter)
    is_section = bool(re.search(r"(Section|§) ?$", claim.source[: found.start()]))
    number = (rank, is_section, *map(int, found["rest"].split(".")[1:]))
    if claim.chapter or comma:
        return claim.chapter or work, False, number
    return f"{'Chapter' if chapter.isdigit() else 'Appendix'} {chapter}", True, number


def summary(results: list[tuple[Listed, Judged]]) -> str:
    """The counts, as a sentence."""
    counts = Counter(
        "refuted as expected" if x.status == claim.expected == "refuted" else x.status
        for claim, x in results
    )
    order = (*STATUSES[:2], "refuted as expected", *STATUSES[2:])
    parts = ", ".join(f"{counts[status]} {status}" for status in order if counts[status])
    odd = sum(not is_expected(x.status, claim.expected) for claim, x in results)
    verdict = f"{odd} not as expected." if odd else "All as expected."
    return f"{len(results)} claim{'s' * (len(results) != 1)}: {parts}. {verdict}"


def report(
    results: list[tuple[Listed, Judged]], title: str, files: list[Certified] | None = None
) -> Table:
    """The table. `files` has each claim's certificates, if they were asked for."""
    columns = [Column.of(name) for name in ("Source", "Statement", "Status")]
    columns += [Column.of("Certificate")] * (files is not None)
    headings = [_place(claim)[0] for claim, _ in results]
    rows, records = [], []
    for i, (claim, found) in enumerate(results):
        details = (
            *found.lines,
            *_scope(claim, found),
            *[cells.marked(claim.note)] * bool(claim.note),
        )
        lines = (cells.marked(claim.statement), *((cells.INDENT, *line) for line in details))
        source = claim.source.removeprefix(f"{headings[i]}, ")
        row = [TableCell.of(source), TableCell(lines), _status(claim, found)]
        records.append(_record(claim, found) | {"chapter": headings[i] or None})
        if files is not None:
            records[-1]["certificates"], made, parts = files[i]
            row.append(
                TableCell.of(
                    "none" if not made else "yes" if made == parts else f"{made} of {parts}"
                )
            )
        rows.append(Row(row, (headings[i] or "Other claims",) if any(headings) else ()))
    counts = Counter(found.status for _, found in results)
    notes: list[Line] = [(text,) for status, text in _LEGEND.items() if counts[status]]
    data = {"claims": records, "counts": {x: counts[x] for x in STATUSES}, "unit": "nats"}
    notes *= len(notes) > 1
    if scoped := sum(found.scope is not None for _, found in results):
        notes.append((_SCOPE.format(scoped),))
    notes += [(_CERTIFICATES,)] * (files is not None) + [(summary(results),)]
    return Table((title,), "entropies in nats", columns, rows, notes, len(columns), data)


def _scope(claim: Listed, found: Judged) -> list[Line]:
    lines: list[Line] = []
    if claim.scope is not None and found.graphs is not None:
        lines += [(f"Scope: {found.scope}",), (f"({claim.scope.counted(found.graphs)}).",)]
    return lines + [(f"Not a size further: {found.shortfall}.",)] * (found.shortfall is not None)


def confirmations(checks: list[tuple[str, str, str]]) -> str:
    """What `exactproc check` confirmed, from each certificate's file, status and statement."""
    confirmed = [(file, text) for file, status, text in checks if status == "confirmed"]
    lines = []
    for file, text in confirmed:
        lines += [f"{file}: confirmed", *(f"  {line}" for line in text.splitlines())]
    lines += [f"{len(confirmed)} of {len(checks)} certificates confirmed."] * (len(checks) > 1)
    return "".join(f"{escaping.one_line(line)}\n" for line in lines)


def certificate_table(checks: list[tuple[str, str, str]]) -> Table:
    """The same as a table, with the reason for each certificate that was not confirmed."""
    rows = [
        Row([TableCell(tuple((x,) for x in text.splitlines())) for text in row]) for row in checks
    ]
    columns = [Column.of(name) for name in ("Certificate", "Status", "Statement")]
    records = [
        {"file": file, "status": status, "statement" if status == "confirmed" else "reason": text}
        for file, status, text in checks
    ]
    return Table(("Certificates",), "", columns, rows, keys=3, data={"certificates": records})


def _status(claim: Listed, found: Judged) -> TableCell:
    if found.status in ("unknown", "error", "not verified"):
        return TableCell.of(found.status, status=found.status)
    if not is_expected(found.status, claim.expected):
        return TableCell(((found.status,), ("UNEXPECTED",)), status="unexpected")
    if found.status == "checked":
        return TableCell.of(f"checked on {found.instances}", status="checked")
    return TableCell(
        ((found.status,), *[("as expected",)] * (found.status == "refuted")), None, found.status
    )


def _record(claim: Listed, found: Judged) -> dict[str, Any]:
    record = {
        "source": claim.source,
        "statement": claim.statement,
        "status": found.status,
        "expected": claim.expected,
        "as_expected": is_expected(found.status, claim.expected),
        "reason": found.reason or claim.note,
        "instances": found.instances,
        "scope": found.scope,
        "graphs": found.graphs,
        "by_symmetry": claim.scope is not None and not claim.scope.mirrored,
        "shortfall": found.shortfall,
        "note": claim.note,
        "file": str(claim.file),
        "function": claim.name,
    }
    blank: dict[str, Any] = {"region": None, "counterexample": None, "shown": []}
    return record | {k: x for k, x in (blank | (found.data or {})).items() if k not in record}
