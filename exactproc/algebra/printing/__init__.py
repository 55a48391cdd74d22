"""Numbers, regions and values as text, LaTeX and SymPy, written as a person would write them.

Each is laid out once, as a `tree`. The text of a closed form or a region can be read back.
Giving a number's region lets its factors be written so that they are positive there.
"""

from collections.abc import Mapping
from typing import Any, Protocol

from exactproc.algebra import ledger
from exactproc.algebra.driver import Outline, Unwritten
from exactproc.algebra.exact import caches
from exactproc.algebra.geometry.cells import Cell
from exactproc.algebra.geometry.regions import PlainRegion
from exactproc.algebra.outcomes import Infinite, Origin, Outcome, Unknown
from exactproc.algebra.piecewise import Pieces
from exactproc.algebra.printing import decimals, decisions, formulas, latex, powers, text
from exactproc.algebra.printing.powers import Centre
from exactproc.algebra.printing.sentences import region_latex as region_latex
from exactproc.algebra.printing.sentences import region_text as region_text
from exactproc.algebra.printing.tree import Sum
from exactproc.algebra.reals import forms
from exactproc.algebra.reals.forms import Number
from exactproc.errors import LimitError, UndecidedError


class ByCases(Protocol):
    """What printing needs of a value."""

    @property
    def region(self) -> PlainRegion:
        """Where it is stated."""

    @property
    def pieces(self) -> Pieces:
        """Its cases."""

    @property
    def centre(self) -> Centre | None:
        """The point, if it is an expansion."""

    @property
    def outline(self) -> Outline[Outcome]:
        """The cases that are printed, and the names of any others."""

    @property
    def origin(self) -> Origin | None:
        """The call that made it."""

    def constant(self) -> Number | Infinite:
        """Its one outcome, if it has no parameters."""


@ledger.generic("the text of a formula is true wherever the formula is")
def number_text(
    x: Outcome,
    region: PlainRegion | None = None,
    *,
    binary_entropy: bool = False,
    centre: Centre | None = None,
) -> str:
    """One outcome as text. An enclosure is a decimal with its error bound, or else its label."""
    if isinstance(x, Infinite):
        return "oo" if x.sign > 0 else "-oo"
    if isinstance(x, Unknown):
        return f"unknown ({x.reason})"
    if enclosed := _enclosed(x):
        digits, places = enclosed
        return f"{digits} ± 1e-{places}" if places else f"in {digits}"
    return text.formula(_layout(x, region, binary_entropy, centre))


def number_latex(
    x: Outcome,
    region: PlainRegion | None = None,
    *,
    binary_entropy: bool = False,
    breakable: bool = False,
    centre: Centre | None = None,
    tight: bool = False,
) -> str:
    """One outcome for math mode. `breakable` lets TeX break it over lines; `tight`, short ones."""
    if isinstance(x, Infinite):
        return r"\infty" if x.sign > 0 else r"-\infty"
    if isinstance(x, Unknown):
        return r"\text{unknown}"
    if enclosed := _enclosed(x):
        digits, places = enclosed
        return f"{digits} \\pm 10^{{-{places}}}" if places else f"\\text{{in }} {digits}"
    return latex.Writer(breakable or tight, tight).formula(
        _layout(x, region, binary_entropy, centre)
    )


def _layout(
    x: Number, region: PlainRegion | None, binary_entropy: bool, centre: Centre | None
) -> Sum:
    if centre is not None:
        return powers.formula(x, centre, region, binary_entropy)
    if region is None or not (region.names or isinstance(x, forms.Form)):
        return formulas.formula(x, region, binary_entropy)
    return _layout_on(x, region.cells, region.names, binary_entropy)


@caches.remembered(8)
def _layout_on(
    x: Number, cells: tuple[Cell, ...], names: frozenset[str], binary_entropy: bool
) -> Sum:
    """A table writes each formula as text and as LaTeX, and its rows often repeat one."""
    return formulas.formula(x, PlainRegion(cells, names), binary_entropy)


def _enclosed(x: Number) -> tuple[str, int | None] | None:
    if forms.is_closed(x) or forms.parameters(x):
        return None
    try:
        return decimals.enclosure(x)
    except (LimitError, UndecidedError):
        return None  # no bounds within the budget: it still has its label


def point_text(point: Mapping[str, Number]) -> str:
    """Values of parameters, such as "p = 1/2, q = 0"."""
    return ", ".join(f"{name} = {number_text(x)}" for name, x in sorted(point.items()))


def value_text(value: ByCases, *, binary_entropy: bool = False) -> str:
    """A value as text: its formula, or "formula if condition, otherwise formula"."""
    found, unless = value.outline
    texts = [
        f"[{_name(value)}]"
        if isinstance(x, Unwritten)
        else number_text(x, part, binary_entropy=binary_entropy, centre=value.centre)
        for part, x in found
    ]
    return decisions.text(texts, [part for part, _ in found], unless)


def value_latex(value: ByCases, *, binary_entropy: bool = False, breakable: bool = False) -> str:
    """A value for math mode. With `breakable`, its cases are lines of the paragraph."""
    found, unless = value.outline
    texts = [
        rf"[\text{{{_name(value)}}}]"
        if isinstance(x, Unwritten)
        else number_latex(
            x, part, binary_entropy=binary_entropy, breakable=breakable, centre=value.centre
        )
        for part, x in found
    ]
    return decisions.latex(texts, [part for part, _ in found], unless, breakable)


def _name(value: ByCases) -> str:
    """What stands for a formula that is too large to write, such as "entropy rate"."""
    kind = value.origin.kind.replace("_", " ") if value.origin else ""
    return kind if kind[:1].isalpha() and kind != "subs" else "a formula too large to write"


def value_format(value: ByCases, specification: str) -> str:
    """`format(value, specification)`: certified decimals, or the text padded as a string is."""
    if specification.endswith(tuple("eEfFgG%")) or specification[-2:-1] == ".":
        return decimals.formatted(value.constant(), specification)
    return format(value_text(value), specification)


def value_sympy(value: ByCases) -> Any:
    """A value as a SymPy expression in the user's own symbols."""
    from exactproc.algebra.printing import symbolic

    return symbolic.by_cases(value.pieces, value.region.symbols)


def region_sympy(region: PlainRegion) -> Any:
    """A region as a SymPy Boolean in the user's own symbols."""
    from exactproc.algebra.printing import symbolic

    return symbolic.boolean(region, region.symbols)
