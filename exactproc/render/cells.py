"""What a table is made of: results already written out, so that they cross processes as text."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple, TypeAlias, TypeVar

from exactproc.algebra import printing, reading
from exactproc.algebra.driver import Cases, Unwritten
from exactproc.algebra.exact.scalars import Rational
from exactproc.algebra.geometry import widening
from exactproc.algebra.geometry.regions import PlainRegion, coalesced
from exactproc.algebra.outcomes import Infinite, Outcome, Unknown
from exactproc.algebra.printing import decisions, sentences
from exactproc.algebra.printing.bounds import short_bounds
from exactproc.algebra.printing.letters import latex_name
from exactproc.algebra.printing.powers import Centre
from exactproc.algebra.reals import forms
from exactproc.algebra.values import Region, Value
from exactproc.algebra.verdicts import Counterexample, Verdict, word_text
from exactproc.jobs.tasks import Failure
from exactproc.render import styles
from exactproc.render.notation import math_latex
from exactproc.render.styles import Style

T = TypeVar("T")

MAX_UNBROKEN = 48
"""The length of text beyond which a formula is written so that TeX can break it anywhere."""

_LARGE_FRACTION = re.compile(r"\\frac(\{[^{}]*\})?\{[^{}]*[-+^]")
"""One with a sum or a power in it, which is hard to read at the size of running text."""


class Math(NamedTuple):
    """A formula as text, and for math mode."""

    text: str
    latex: str
    tight: str = ""
    """For a narrow column, if `latex` may have a fraction or a number too wide for one."""


INDENT = Math("  ", r"{}\quad")
_UNWRITTEN = Math("too large to work out for all parameter values", "")
_TOO_LONG = Math("a formula too long to show", "")
_ABRIDGED = Math("a long formula", "")
_NO_FORMULA = Math("no closed form found", "")


class ByCases(NamedTuple):
    """Formulas, of which the first whose condition holds applies. The last has None."""

    rows: tuple[tuple["Line", Math | None], ...]


Line: TypeAlias = tuple[str | Math | ByCases, ...]
"""Prose and formulas side by side. Prose is escaped when it is written. Cases come last."""


@dataclass(frozen=True)
class TableCell:
    """Lines for people, and data for programs."""

    lines: tuple[Line, ...] = ()
    data: Any = None
    """What JSON holds in place of the text."""
    status: str = ""
    """Empty, or a status such as "proved", "unknown" or "error"."""
    remarks: tuple[str, ...] = ()
    """Why something in it is unknown, for a footnote."""
    is_outline: bool = False
    """Whether it names special cases, or describes a formula, instead of giving them."""
    is_abridged: bool = False
    """Whether it leaves out what is too long to read."""

    @staticmethod
    def of(*parts: str | Math | ByCases, status: str = "") -> "TableCell":
        """A cell of one line."""
        return TableCell((parts,), status=status)

    def above(self, *lines: Line) -> "TableCell":
        """The cell with more lines."""
        return replace(self, lines=self.lines + lines)

    def led_by(self, *parts: str | Math | ByCases) -> "TableCell":
        """The cell with something before its first line."""
        return replace(self, lines=(parts + self.lines[0], *self.lines[1:]))


def math(text: str) -> Math:
    """Mathematics in plain Unicode."""
    return Math(text, math_latex(text))


def marked(text: str) -> Line:
    """Prose in which mathematics stands between backticks."""
    parts = text.split("`")
    if len(parts) % 2 == 0:
        return (text,)
    return tuple(math(part) if i % 2 else part for i, part in enumerate(parts) if part)


def joined(parts: Iterable[Math], separator: str = ", ") -> Line:
    """Formulas with prose between them."""
    return tuple(each for part in parts for each in (separator, part))[1:]


def parameter(name: str) -> Math:
    """A parameter's name."""
    return Math(name, latex_name(name))


def word(symbols: Iterable[Any]) -> str:
    """A word of the process."""
    return word_text(tuple(symbols))


def region(part: PlainRegion) -> Math:
    """A region as inequalities."""
    return Math(printing.region_text(part), printing.region_latex(part, breakable=True))


def condition(part: PlainRegion) -> Math:
    """A region as the condition of a case."""
    return Math(sentences.condition_text(part), sentences.condition_latex(part, breakable=True))


def decision_list(results: Sequence[Line], parts: Sequence[PlainRegion]) -> Line:
    """The results on a partition, with the special ones first."""
    if len(results) == 1:
        return results[0]
    rows = decisions.rows(parts)
    return (ByCases(tuple((results[i], at if at is None else condition(at)) for i, at in rows)),)


def excepting(cell: TableCell, unless: Sequence[str]) -> TableCell:
    """The cell, with the names of the special cases that it leaves out."""
    if not unless:
        return cell
    words, (first, *others) = decisions.exceptions(unless), cell.lines
    data = cell.data | {"unless": list(unless)} if isinstance(cell.data, dict) else cell.data
    cell = replace(cell, data=data, is_outline=True)
    if others or isinstance(first[-1], ByCases) or sum(map(_length, first)) > MAX_UNBROKEN:
        return cell.above((words,))
    return replace(cell, lines=((*first, f" {words}"),))


def _length(part: str | Math | ByCases) -> int:
    return len(part.text if isinstance(part, Math) else part)


def point(values: Mapping[str, Value]) -> Line:
    """Values of parameters."""
    return joined(Math(f"{k} = {x}", f"{latex_name(k)} = {x.latex()}") for k, x in values.items())


def witness(found: Counterexample | None) -> Line:
    """The parameter values and the word at which a statement fails."""
    if found is None:
        return ()
    line = point(found.parameters)
    return line if found.word is None else (*line, f"{', ' * bool(line)}word {word(found.word)}")


def value_cell(value: Value, style: Style) -> TableCell:
    """A value by cases, as closed forms and certified decimals."""
    found, unless = value.outline
    lines, data = [], []
    below: list[Line] = []
    parts = [part for part, _ in found]
    for part, x in found:
        exact = _formula(x, part, style, value.centre)
        if not isinstance(x, Rational) and re.fullmatch("-?[0-9]+(/[0-9]+)?", exact.text):
            x = Rational(exact.text)  # logarithms may have cancelled, as in log(2)/log(2)
        decimal = styles.decimal(x, replace(style, show="both") if exact is _ABRIDGED else style)
        lines.append(_line(exact, decimal, x, style))
        data.append({"region": str(part), "value": exact.text, "decimal": decimal})
        if isinstance(x, Unknown):
            data[-1]["reason"] = x.reason
        elif isinstance(x, forms.Form) and exact == _NO_FORMULA and decimal is None:
            ends = {s: _formula(y, part, style, None) for s, y in short_bounds(x, part).items()}
            if part is parts[widening.order(parts)[-1]]:  # this case is written last
                below = [(INDENT, f"{side} ", end) for side, end in ends.items()]
            else:
                lines[-1] += tuple(y for side, end in ends.items() for y in (f", {side} ", end))
            data[-1] |= {side.replace(" ", "_"): end.text for side, end in ends.items()}
    doubts = (x for _, x in found if isinstance(x, Unknown) and not isinstance(x, Unwritten))
    cell = TableCell(
        (decision_list(lines, parts), *below),
        {
            "value": decisions.text([str(case["value"]) for case in data], parts, unless),
            "decimal": data[0]["decimal"] if len(found) == 1 and not unless else None,
            "closed_form": value.is_closed_form,
            "cases": data,
        },
        "" if value.is_known else "unknown",
        tuple(dict.fromkeys(x.reason for x in doubts)),
        any(case["value"] in (_TOO_LONG.text, _UNWRITTEN.text) for case in data),
        any(_ABRIDGED.text in case.values() for case in data),
    )
    return excepting(cell, unless)


def _formula(x: Outcome, part: PlainRegion, style: Style, centre: Centre | None) -> Math:
    if isinstance(x, Unknown):
        return _UNWRITTEN if isinstance(x, Unwritten) else Math("unknown", r"\text{unknown}")
    if not isinstance(x, Infinite) and not forms.is_closed(x):
        return _NO_FORMULA
    if not isinstance(x, Infinite) and styles.is_too_long(x, style):
        return _TOO_LONG
    if style.is_abridged and not isinstance(x, Infinite) and styles.is_unreadable(x):
        return _ABRIDGED
    text = printing.number_text(x, part, binary_entropy=style.binary_entropy, centre=centre)
    if style.is_abridged and len(text) > styles.LONGEST_CONSTANT and not part.names:
        return _ABRIDGED
    if not style.typeset:
        return Math(text, "")
    write = partial(
        printing.number_latex, x, part, binary_entropy=style.binary_entropy, centre=centre
    )
    latex = write(breakable=len(text) > MAX_UNBROKEN)
    tight = write(tight=True) if len(text) > MAX_UNBROKEN // 3 else latex
    sized = r"\displaystyle " * bool(_LARGE_FRACTION.search(latex)) + latex
    return Math(text, sized, tight if tight != latex else "")


def _line(exact: Math, decimal: str | None, x: Outcome, style: Style) -> Line:
    if isinstance(x, Unknown) or (decimal is None and exact in (_NO_FORMULA, _TOO_LONG, _ABRIDGED)):
        return (exact.text,)
    if decimal is None or decimal == exact.text:
        return (exact,)
    digits, _, power = decimal.partition("e")
    latex = math_latex(digits) + (f" \\times 10^{{{int(power)}}}" if power else "")
    if decimal.startswith("["):
        return ("in ", Math(decimal, latex))
    if exact is _ABRIDGED:
        return (Math(f"≈ {decimal}", latex),)
    if style.show == "decimal":
        return (Math(decimal, latex),)
    if isinstance(x, Rational) and not power and (x * 10**style.digits).q == 1:
        return (
            exact,
            " ",
            Math(f"= {(short := decimal.rstrip('0'))}", f"{{=}}\\; {math_latex(short)}"),
        )
    near = Math(f"≈ {decimal}", f"{{\\approx}}\\; {latex}")
    return (exact, " ", near) if isinstance(x, Infinite) or forms.is_closed(x) else (near,)


def verdict_data(verdict: Verdict) -> dict[str, Any]:
    """A verdict for JSON."""
    found = verdict.counterexample
    return {
        "status": verdict.status,
        "reason": verdict.reason,
        "region": str(verdict.region),
        "counterexample": found
        and {
            "parameters": {name: str(x) for name, x in found.parameters.items()},
            "word": None if found.word is None else [str(symbol) for symbol in found.word],
        },
    }


def verdict_cell(verdict: Verdict, *, explained: bool = False) -> TableCell:
    """Yes or no, or where it is yes; with `explained`, also why not."""
    found, unless = verdict.outline or (None, ())
    if found is None:
        found = verdict.truth() if callable(verdict.truth) else verdict.truth
    data = verdict_data(verdict)
    if not unless:
        data["holds_on"] = str(verdict.holds_on)
    if verdict.status == "proved":
        return TableCell((("yes",),), data)
    doubts = tuple(dict.fromkeys(x.reason for _, x in found if isinstance(x, Unknown)))
    line = _where_true(found, verdict.status == "refuted" and not unless)
    if verdict.status == "unknown" and (doubts or not unless):
        return TableCell((line,), data, "unknown", doubts if unless else (verdict.reason,))
    cell = excepting(TableCell((line,), data, remarks=doubts), unless)
    if verdict.status == "unknown":
        return cell
    at = point(verdict.counterexample.parameters) if verdict.counterexample else ()
    return cell.above((*(("at ", *at, ": ") if at else ()), verdict.reason)) if explained else cell


def _where_true(truth: Cases[bool], is_refuted: bool) -> Line:
    """Yes or no, with the condition of whichever is the exception."""
    yes, others = ([part for part, x in truth if (x is True) == b] for b in (True, False))
    is_unsure = any(isinstance(x, Unknown) for _, x in truth) or not truth
    if not yes:
        return (("not everywhere" if is_refuted else "unknown") if is_unsure else "no",)
    if not others:
        return ("unknown",) if is_refuted else ("yes",)
    if not is_unsure and min(p.codimension for p in others) > min(p.codimension for p in yes):
        return ("yes unless ", _among(others, yes))
    if not is_unsure:
        return ("only if ", _among(yes, others))
    where = _among(yes, others)
    return (
        ("not everywhere; yes if ", where) if is_refuted else ("yes if ", where, ", else unknown")
    )


def _among(parts: list[PlainRegion], others: list[PlainRegion]) -> Math:
    together = PlainRegion(coalesced(cell for part in parts for cell in part.cells))
    return condition(widening.widened(together, others))


def result_cell(result: Any, style: Style) -> TableCell:
    """Whatever a function gave: a number, a verdict, a region, a distribution, or a failure."""
    if isinstance(result, TableCell):
        return result
    if isinstance(result, Failure):
        status = "unknown" if result.undecided else "error"
        data = {"status": status, "reason": result.reason}
        return TableCell(((status,),), data, status, (result.reason,))
    if isinstance(result, Verdict):
        return verdict_cell(result)
    if isinstance(result, Region):
        return TableCell.of(region(result))
    if isinstance(result, bool):
        return TableCell((("yes" if result else "no",),), result)
    if isinstance(result, Mapping):
        shown = first_items(list(result.items()), style)
        cell = listed({str(label): result_cell(x, style) for label, x in shown})
        return with_rest(cell, len(result) - len(shown))
    if isinstance(result, str | float) or not reading.is_number(result):
        return TableCell.of(str(result))
    return value_cell(reading.value(result), style)


def first_items(items: list[T], style: Style) -> list[T]:
    """As many of a list as the style shows."""
    is_long = style.is_abridged and len(items) > styles.MOST_ITEMS
    return items[: styles.MOST_ITEMS // 4] if is_long else items


def with_rest(cell: TableCell, count: int) -> TableCell:
    """The first items of a list, and how many are left out."""
    return replace(cell.above((f"… and {count:,} more",)), is_abridged=True) if count else cell


def listed(cells: Mapping[str, TableCell]) -> TableCell:
    """Labelled cells as one."""
    return stacked(
        [cell.led_by(f"{label}: ") for label, cell in cells.items()],
        {label: cell.data for label, cell in cells.items()},
    )


def stacked(cells: list[TableCell], data: Any) -> TableCell:
    """Cells below one another."""
    return TableCell(
        tuple(line for cell in cells for line in cell.lines),
        data,
        next((cell.status for cell in cells if cell.status), ""),
        tuple(dict.fromkeys(remark for cell in cells for remark in cell.remarks)),
        any(cell.is_outline for cell in cells),
        any(cell.is_abridged for cell in cells),
    )
