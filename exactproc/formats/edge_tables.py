"""A table as a list of edges: with headings, without them, or as a CMPy edge string."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from typing import Any

from exactproc import guards
from exactproc.errors import Error, InputError, excerpt
from exactproc.formats import fields
from exactproc.formats.files import located
from exactproc.formats.requests import Reading, Request
from exactproc.formats.sheets import SPACE, TOTAL, Row, Sheet
from exactproc.models import edge_strings, flavours, headings
from exactproc.models.edges import Description

MAX_TITLE_ROWS = 100
_MOVE = ["source", "target", "probability"]


def header(sheet: Sheet, *wanted: str) -> tuple[Row, list[Row]] | None:
    """The row whose headings name these columns, and the rows below it."""
    for i, row in enumerate(sheet.all_rows[:MAX_TITLE_ROWS]):
        if len(row.cells) < 100 and set(wanted) <= set(headings.columns(row.cells)):
            below = sheet.all_rows[i + 1 :]
            if below and all(
                len(each.cells) == len(row.cells) + 1 and each.cells[0] == str(k)
                for k, each in enumerate(below, 1)
            ):
                row = Row(row.line, ["", *row.cells])  # R numbers the rows, without a heading
            return row, below
    return None


def records(
    sheet: Sheet, head: Row, rows: Sequence[Row]
) -> tuple[list[tuple[Any, ...]], list[str]]:
    """The labels and the number in each row, and the headings of the columns that are skipped."""
    names = headings.columns(head.cells)
    with located(f"row {head.line}"):
        where = fields.unique([(name, i) for i, name in enumerate(names) if name], "column")
    places = [where[name] for name in headings.COLUMNS[:3] if name in where]
    last, width, listed = where["probability"], len(head.cells), []
    states: set[str] = set()
    for row in rows:
        cells = row.cells
        if cells == head.cells or (row.filled <= 2 and any(map(TOTAL.fullmatch, cells))):
            continue
        states.add(row.cell(places[0]))
        if len(states) > guards.MAX_STATES:
            guards.require_few_states(len(states))
        try:
            if len(cells) != width or "" in cells:
                sheet.require_within(row, head)
                if missing := [name for name, i in where.items() if not row.cell(i)]:
                    raise InputError(f"the {missing[0]} is missing")
            listed.append((*[cells[i] for i in places], sheet.number(cells[last])))
        except Error:
            with located(f"row {row.line}"):
                raise
    return listed, [cell for cell, name in zip(head.cells, names) if cell and not name]


def _described(sheet: Sheet, head: Row, rows: Sequence[Row], request: Request) -> Description:
    listed, unread = records(sheet, head, rows)
    if "symbol" in headings.columns(head.cells):
        found = request.edges(listed)
    elif unknown := [cell for cell in unread if not headings.is_aside(cell)]:
        raise InputError(f"unknown column {excerpt(unknown[0])} (if it holds symbols, say symbol)")
    else:
        moves = flavours.moves(listed)
        found = request.chain(flavours.in_number_order(moves) if request.emission else moves)
    return found.noting(*(f"the column {excerpt(cell)} was not read" for cell in unread))


def headed(sheet: Sheet) -> Reading | None:
    """The list of edges, if headings say that the table is one."""
    found = header(sheet, *_MOVE)
    return found and Reading("edges", "a list of edges", partial(_described, sheet, *found))


def bare(sheet: Sheet, request: Request) -> Iterator[Reading]:
    """The lists of edges that a table without headings can be."""
    rows, is_spaced = sheet.body, sheet.separator == SPACE
    widths = {len(row.cells) for row in rows}
    has_names = not any(cell[:1].isdecimal() for cell in rows[0].cells)
    if widths == {3} and len(rows) == 4 and has_names and all(x.is_numbers for x in rows[1:]):
        rows = rows[1:]  # three names may head the columns of three edges, as well as of a matrix
    if is_numeric := all(row.is_numbers for row in rows):  # NumPy writes even states as floats
        rows = [Row(r.line, [*map(headings.whole, r.cells[:-1]), r.cells[-1]]) for r in rows]
    if min(widths) < 3 or (
        is_numeric and not all(c.isdecimal() for r in rows for c in r.cells[:2])
    ):
        if is_spaced and not is_numeric and max(widths) > 2:
            yield edge_string(sheet.text)  # for its error
        return
    sources = {row.cells[0] for row in rows}
    strays = sum(row.cells[1] not in sources for row in rows)
    if "" in sources:
        return
    if not request.layout and 2 * strays > len(rows) and (is_numeric or not is_spaced):
        return
    if widths == {4} and not request.layout and _has_weights_third(rows):
        raise InputError(
            "the probabilities seem to stand before the symbols "
            "(add the headings source, target, probability, symbol)"
        )
    if sheet.separator == "," and max(widths) == 4 and not request.layout and _is_cut(rows):
        raise InputError(
            "the probabilities seem to have decimal commas, which also separate the columns "
            '(write decimal points, or pass layout="edges" if these are symbols and counts)'
        )
    is_symbols = is_spaced and (widths != {3} or _may_be_symbols(rows, request))
    if widths == {3} and _may_be_weights(rows, is_symbols, request):
        meaning = "a list of edges (source, target, probability)"
        yield Reading("edges", meaning, partial(_described, sheet, Row(0, _MOVE), rows))
    if min(widths) > 3 and (not is_spaced or (is_numeric and widths == {4})):
        meaning = "a list of edges (source, target, symbol, probability)"
        yield Reading(
            "edges", meaning, partial(_described, sheet, Row(0, [*headings.COLUMNS]), rows)
        )
    elif is_symbols:
        yield edge_string(sheet.text)


def edge_string(text: str) -> Reading:
    """The text as CMPy reads it."""

    def describe(request: Request) -> Description:
        return request.edges(edge_strings.parse(unicodedata.normalize("NFC", text), fields.cell))

    return Reading("cmpy", "CMPy edges (source, target, symbol)", describe)


def _repeats(rows: Sequence[Row]) -> bool:
    return len({(row.cells[0], row.cells[1]) for row in rows}) < len(rows)


def _has_weights_third(rows: Sequence[Row]) -> bool:
    """Whether a state branches with numbers such as 0.5 for symbols, and whole probabilities."""
    return (
        all(row.cells[3].isdecimal() for row in rows)
        and len({row.cells[0] for row in rows}) < len(rows)
        and edge_strings.has_weight(row.cells[2] for row in rows)
    )


def _is_cut(rows: Sequence[Row]) -> bool:
    """Whether each state's probabilities sum to 1 once the last two cells are joined by a point."""
    totals: dict[str, Fraction] = {}
    for source, _, *parts in (row.cells for row in rows):
        if not re.fullmatch(r"[01](\.[0-9]{1,30})?", number := ".".join(parts)):
            return False
        totals[source] = totals.get(source, 0) + Fraction(number)
    return set(totals.values()) == {1}


def _may_be_symbols(rows: Sequence[Row], request: Request) -> bool:
    """Numbers in the third column are symbols only if they count up from 0 or 1."""
    texts = {row.cells[2] for row in rows}
    if edge_strings.has_weight(texts):
        return False
    if request.layout == "cmpy" or (_repeats(rows) and not request.options.normalize):
        return True
    return not all(map(str.isdecimal, texts)) or texts <= set(map(str, range(len(texts) + 1)))


def _may_be_weights(rows: Sequence[Row], is_symbols: bool, request: Request) -> bool:
    """Where they may be symbols, a 0 or a repeated move shows that they are."""
    if not is_symbols or request.layout == "edges":
        return True
    texts = {row.cells[2] for row in rows}
    is_plain = all(map(str.isdecimal, texts)) and len(rows) > 1 and not _repeats(rows)
    return is_plain and ("0" not in texts or request.options.normalize)
