"""Tables as text: whole for files and pipes, fitted and coloured for a terminal."""

import re
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import zip_longest

from exactproc.render import widths
from exactproc.render.cells import Line, Math, TableCell
from exactproc.render.grid import Grid, whole, written
from exactproc.render.widths import Extent

MAX_SHOWN = 240
"""The length beyond which a terminal shows only the two ends of a formula."""

MAX_LINES = 40
MAX_RULE = 100
GAP = 2

_PIECE = re.compile(r"(?:[^\s*/]|/(?=[0-9])(?<=[0-9]/))*[*/]*\s*")
"""What is never broken: a word, a number, or a factor with the sign that follows it."""
_TERM = re.compile(r"(?:\([^()]{1,16}\)|\S)+\s*")
"""What is broken only if it is long: a product, with its short brackets."""

_COLOURS = {
    "heading": "bold",
    "proved": "green",
    "checked": "cyan",
    "refuted": "magenta",
    "unexpected": "bold red",
    "error": "bold red",
    "unknown": "yellow",
    "not verified": "dim",
}


def _abbreviated(formula: Math) -> str:
    text = whole(formula)
    if len(text) <= MAX_SHOWN:
        return text
    start, end = re.sub(r"(?<=\W)[\w.]+$", "", text[:120]), re.sub(r"^[\w.]+\W", "", text[-40:])
    return f"{start} … {end} [{len(text):,} characters; -o FILE has them all]"


def _lines(lines: Iterable[Line], formula: Callable[[Math], str] = whole) -> list[str]:
    return [each for line in lines for each in written(line, formula=formula)]


def _rows(grid: Grid) -> Iterator[list[TableCell]]:
    """The rows below the head, with the heading of a section as a row of one cell."""
    for i, (section, cells) in enumerate(grid.sectioned()):
        if section:
            yield from [[TableCell()]] * bool(i)
            yield [TableCell((section,), status="heading")]
        yield cells


def text(grid: Grid) -> str:
    """Aligned columns. No line is broken, and an entry of great length widens only its own row."""
    from rich import cells

    def cell_len(x: str) -> int:
        is_narrow = x.replace("≈", "").isascii() and x.isprintable()
        return len(x) if is_narrow else cells.cell_len(x)

    head = [TableCell((column.heading,)) for column in grid.columns]
    rows = [
        parts
        for row in (head, *_rows(grid))
        for parts in zip_longest(*(_lines(x.lines) or [""] for x in row), fillvalue="")
    ]
    sizes = [
        max((cell_len(x) for x in column if len(x) <= MAX_SHOWN), default=0)
        for column in zip_longest(*rows, fillvalue="")
    ]
    lines = [
        "  ".join(x + " " * (width - cell_len(x[: MAX_SHOWN + 1])) for x, width in zip(row, sizes))
        for row in rows
    ]
    lines.insert(1, "─" * min(sum(sizes) + 2 * len(sizes) - 2, MAX_RULE))
    notes = _lines([(), *grid.notes]) if grid.notes else []
    return "".join(f"{x.rstrip()}\n" for x in (*_lines([grid.caption]), "", *lines, *notes))


def fitted(grid: Grid) -> str:
    """Coloured, and wrapped to the terminal's width between words. Very long entries are cut short.

    Columns that cannot stand side by side become rows, or go to a table below.
    """
    width = shutil.get_terminal_size().columns
    groups = _groups(grid, width)
    if grid.can_turn and (len(grid.rows) == 1 or len(groups) > 1):
        turned = _groups(other := grid.turned(), width)
        grid, groups = (other, turned) if len(turned) <= len(groups) else (grid, groups)
    lines = [_painted(x, "heading") for x in _wrapped(_shown([grid.caption]), width)]
    for group in groups:
        lines += ["", *_side_by_side(grid, group, width)]
    lines += _wrapped(_lines([(), *grid.notes], _abbreviated), width) if grid.notes else []
    return "".join(f"{line.rstrip()}\n" for line in lines)


def _shown(lines: Sequence[Line]) -> list[str]:
    more = [f"… [{len(lines):,} lines; -o FILE has them all]"] * (len(lines) > MAX_LINES)
    return _lines(lines[:MAX_LINES], _abbreviated) + more


def _extent(grid: Grid, i: int) -> Extent:
    from rich.cells import cell_len

    found = []
    for lines in ([grid.columns[i].heading], *(row.cells[i].lines for row in grid.rows)):
        for line in (texts := _shown(lines)):
            piece = max(cell_len(x.rstrip()) for x in _PIECE.findall(line))
            found.append(Extent(cell_len(line), min(piece + 2 * (len(texts) > 1), cell_len(line))))
    return widths.widest(found)


def _least(column: Extent) -> float:
    return max(column.piece, min(column.whole, 14))


def _groups(grid: Grid, width: int) -> list[dict[int, Extent]]:
    """The columns of each table. Every table begins with the keys."""
    keys: dict[int, Extent] = {}
    others: dict[int, Extent] = {}
    for i in range(len(grid.columns)):
        (keys if i < grid.keys else others)[i] = _extent(grid, i)
    groups = [dict(keys)]
    for i, column in others.items():
        needed = sum(_least(x) + GAP for x in (*groups[-1].values(), column)) - GAP
        if needed > width and len(groups[-1]) > len(keys):
            groups.append(dict(keys))
        groups[-1][i] = column
    return groups


def _sizes(columns: list[Extent], width: int) -> list[int]:
    """Each column's longest word, and then a character at a time to those that want more."""
    sizes = [int(column.piece) for column in columns]
    while sum(sizes) + GAP * (len(sizes) - 1) > width and max(sizes) > 4:
        sizes[sizes.index(max(sizes))] -= 1  # only a word that no layout can hold is broken
    for _ in range(width - sum(sizes) - GAP * (len(sizes) - 1)):
        if wanting := [i for i, column in enumerate(columns) if sizes[i] < column.whole]:
            sizes[
                min(wanting, key=lambda i: sizes[i] / min(columns[i].whole, 2 * width) ** 0.3)
            ] += 1
    return sizes


def _side_by_side(grid: Grid, group: dict[int, Extent], width: int) -> Iterator[str]:
    from rich.cells import cell_len

    sizes = _sizes(list(group.values()), width)

    def row(cells: Sequence[TableCell]) -> Iterator[str]:
        own = [cells[i] for i in group]
        texts = (_wrapped(_shown(cell.lines), size) for cell, size in zip(own, sizes))
        for parts in zip_longest(*texts, fillvalue=""):
            yield (" " * GAP).join(
                _painted(x, cell.status) + " " * (size - cell_len(x))
                for x, cell, size in zip(parts, own, sizes)
            )

    yield from row([TableCell((column.heading,), status="heading") for column in grid.columns])
    yield "─" * min(sum(sizes) + GAP * (len(sizes) - 1), width)
    for i, (section, cells) in enumerate(grid.sectioned()):
        if section:
            yield from [""] * bool(i)
            yield from (_painted(x, "heading") for x in _wrapped(_shown([section]), width))
        yield from row(cells)


def _wrapped(lines: list[str], width: int) -> list[str]:
    """Where there are several lines, one that is broken goes on indented."""
    from rich.cells import cell_len, chop_cells

    found = []
    for line in lines:
        start = len(line) - len(line.lstrip())
        pieces: list[str] = []
        for word in _TERM.findall(line.lstrip()):
            is_short = cell_len(word.rstrip()) <= max(width * 0.6, min(width - 4, 16))
            pieces += [word] if is_short else filter(None, _PIECE.findall(word))
        if any(cell_len(x.rstrip()) > width for x in pieces):
            short = (
                chop_cells(x, max(width - 2, 2)) if cell_len(x.rstrip()) > width else [x]
                for x in pieces
            )
            pieces = [x for each in short for x in each]
        spare = max(width - max((cell_len(x.rstrip()) for x in pieces), default=0), 0)
        current = " " * min(start, spare)
        for piece in pieces:
            if current.strip() and cell_len(current + piece.rstrip()) > width:
                found.append(current.rstrip())
                current = " " * min(start + 2 * (len(lines) > 1), width // 4, spare)
            current += piece
        found.append(current.rstrip())
    return found


def _painted(text: str, status: str) -> str:
    from rich.style import Style

    return Style.parse(_COLOURS[status]).render(text) if status in _COLOURS else text
