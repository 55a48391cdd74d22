"""Text as rows of cells: the one reader of tables, whatever their separator or suffix."""

import csv
import io
import re
from collections import Counter
from itertools import product
from typing import Any, NamedTuple

from exactproc import guards
from exactproc.errors import InputError, excerpt
from exactproc.formats import fields
from exactproc.models import headings

SPACE = " "
_SEPARATORS = "\t;|,"
"""In order of preference: a comma beside any of the others is a decimal comma."""
_SAMPLE, _SAMPLE_LINES = 2**16, 60

TOTAL = re.compile(r"(grand |row )?(totals?|sum)|all", re.IGNORECASE)
MAX_LINES = 5_000_000
MAX_CELLS = 1_000_000
"""In one row."""

NUMBER = re.compile(r"[-+]?[0-9.,]++(?:[eE][-+]?[0-9]+|/[0-9]+|\s*%)?")
COMPLEMENT = re.compile(r"\(?1 ?[-−] ?[0-9]*\*?[^\W\d]")
_NO_ROW = re.compile(r"#\s|sep=.?$")
_RULE = re.compile(r":?-{3,}:?|")
_ONE_FIELD = re.compile(r"(?:[-+*/^]\s*+|\s*+[-+*/^%]\s*+|\S)++")
_NETWORKX = re.compile(
    r"\{'(?:weight|count|p|prob|probability)': "
    r"(?:np\.\w+\(([^(){},\n]{1,100})\)|([^{},\n]{1,100}))\} *$",
    re.MULTILINE,
)
_ATTRIBUTES = re.compile(r"^[^#\s]\S*+ \S++ (\{(?:'\w++':.*)?\}) *$", re.MULTILINE)
_COMMENTS = re.compile(r"(?:[ \t]*+\n|#.*\n)*+")


class Row(NamedTuple):
    """A row that is not empty, with its line in the file, and without empty cells at its end."""

    line: int
    cells: list[str]

    def cell(self, i: int) -> str:
        """A cell, which is empty beyond the end of the row."""
        return self.cells[i] if i < len(self.cells) else ""

    @property
    def filled(self) -> int:
        """How many cells are not empty."""
        return len(self.cells) - self.cells.count("")

    @property
    def is_numbers(self) -> bool:
        """Whether every cell is a plain number."""
        return all(map(NUMBER.fullmatch, self.cells))


class Sheet:
    """The rows of a file."""

    def __init__(self, text: str, has_counts: bool):
        self.separator = separator(text)
        _require_few(text, self.separator)
        self.has_counts = has_counts
        if self.separator == SPACE:
            text = _without_attributes(text)
        self.text = text = _with_headings(text, self.separator)
        self.all_rows = self._split()
        """With every column, as a list of edges with headings needs them."""
        table = [row for row in self.all_rows if row.filled > 1] or self.all_rows[-1:]
        if not table:
            raise InputError("the file is empty, and a model needs at least one edge")
        # Titles stand above the table, and empty columns to its left.
        margin = next(i for i, cell in enumerate(table[-1].cells) if cell)
        self.rows = self.all_rows
        if margin:
            self.rows = [Row(r.line, r.cells[margin:]) for r in self.rows if r.cells[margin:]]
        self.body = [row for row in self.rows if row.line >= table[0].line]
        """From the first row with several cells on."""

    def _split(self) -> list[Row]:
        text, is_spaced = self.text, self.separator == SPACE
        if is_spaced:
            text = re.sub(r"^#.*", "", re.sub(r"[^\S\n]", SPACE, text), flags=re.MULTILINE)
        # In an edge string a quotation mark is part of a label.
        is_quoted = not is_spaced or text.count('"') % 2 == 0
        reader = csv.reader(
            io.StringIO(text),
            delimiter=self.separator,
            skipinitialspace=True,
            quoting=csv.QUOTE_MINIMAL if is_quoted else csv.QUOTE_NONE,
        )
        rows, line, tidy = [], 1, str.strip if text.isascii() else fields.tidy
        try:
            for record in reader:
                cells = list(map(tidy, record))
                while cells and not cells[-1]:
                    cells.pop()
                is_rule = all(map(_RULE.fullmatch, cells))
                if not (is_rule or cells == ["#"] or _NO_ROW.match(cells[0] or cells[-1][:4])):
                    rows.append(Row(line, cells))
                line = reader.line_num + 1
        except csv.Error as error:
            raise InputError(f"row {line}: {error} (is a quotation mark left open?)") from None
        return rows

    def number(self, cell: str) -> Any:
        """A probability or a count."""
        # Only counts can reach a thousand, and only `normalize` admits counts.
        marks = "," if self.separator == "," else ".," if self.separator != SPACE else ","
        if self.has_counts and re.fullmatch(rf"[1-9][0-9]{{0,2}}[{marks}][0-9]{{3}}", cell):
            raise InputError(f"{cell} could be a decimal or a count (write it without the mark)")
        return fields.cell(cell)

    def require_within(self, row: Row, header: Row) -> None:
        """Refuses a row with more cells than there are columns."""
        if len(row.cells) > len(header.cells):
            hint = " (a decimal comma needs quotes here)" * (self.separator == ",")
            raise InputError(f"{len(row.cells)} cells, but {len(header.cells)} columns{hint}")


def _require_few(text: str, mark: str) -> None:
    """Sequences of symbols, given as a model by mistake, are often this long or this wide."""
    advice = "is this a model?"
    guards.require("the lines of a table", text.count("\n"), MAX_LINES, advice)
    if len(text) > MAX_CELLS:
        widest = max(line.count(mark) for line in text.split("\n")) + 1
        guards.require("the cells of a row", widest, MAX_CELLS, advice)


def _without_attributes(text: str) -> str:
    """networkx ends each edge with a dictionary, which may hold a weight and nothing else."""
    text = _NETWORKX.sub(r"\1\2", text)
    if found := _ATTRIBUTES.search(text):
        raise InputError(
            f"expected an edge's weight alone, found {excerpt(found[1])} "
            "(in networkx, give the edges weights and use write_weighted_edgelist)"
        )
    return text


def _with_headings(text: str, mark: str) -> str:
    """NumPy writes headings as a comment. They count if the columns are not in the usual order."""
    comments = _COMMENTS.match(text)
    *above, last = (comments[0] if comments else "").rstrip().split("\n")
    words = re.findall(r"[^\s#,;|]+", last[:200])
    names = headings.columns(words)
    usual = [name for name in headings.COLUMNS if name in names]
    if names == usual or len(names) != len(usual) or not {*headings.COLUMNS} <= {*usual, "symbol"}:
        return text
    return "\n" * len(above) + mark.join(words) + text[len("\n".join([*above, last])) :]


def separator(text: str) -> str:
    """The one between the headings of edges, or else the one that makes the most lines rows."""
    sample = text[:_SAMPLE].split("\n")
    lines = [x for x in map(str.strip, sample) if x and not re.match(r"#(\s|$)", x)]
    for line, mark in product(lines[:5], _SEPARATORS):
        if len(line) < 200 and {"source", "target"} <= set(map(headings.column, line.split(mark))):
            return mark
    votes = Counter(_vote(line[:2000]) for line in lines[:_SAMPLE_LINES])
    return max((*_SEPARATORS, SPACE), key=lambda each: votes[each] or (each == ",") / 2)


def _vote(line: str) -> str | None:
    if line.endswith(";") and len(line.split()) > 2 and line.count(";") == 1:
        return SPACE  # an edge, whatever its labels hold
    # What stands in quotes or brackets is in one cell.
    line = re.sub(r'"[^"]*"|\([^()]*\)|\{[^{}]*\}', "x", line)
    words = line.replace(";", " ").split()
    for mark in _SEPARATORS:
        first, *others = (cell.strip() for cell in line.split(mark))
        if not any(map(_ONE_FIELD.fullmatch, others)):
            continue
        if mark == "\t" and len(first.split()) > 1 and len(words) <= 4 > len(others) + 2:
            continue  # tabs and spaces, mixed
        is_decimal = (re.fullmatch(r"[0-9]+,[0-9]+(e-?[0-9]+)?%?", w) for w in words if "," in w)
        if mark != "," or len(words) < 2 or not all(is_decimal):
            return mark
    is_data = len(words) > 2 or any(NUMBER.fullmatch(w) or COMPLEMENT.match(w) for w in words)
    return SPACE if len(words) > 1 and is_data else None
