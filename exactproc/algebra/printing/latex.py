"""Layouts as LaTeX for math mode."""

from dataclasses import dataclass

from flint import fmpz

from exactproc.algebra.printing import tree
from exactproc.algebra.printing.letters import latex_name, latex_text
from exactproc.algebra.printing.tree import (
    Call,
    Chain,
    Decimal,
    Factor,
    Labelled,
    Power,
    RootOf,
    Sum,
    Term,
)

MAX_UNBROKEN_SIZE = 16
"""In breakable formulas, the `tree.size` beyond which a fraction or root is not one box."""

MAX_TIGHT_SIZE = 6
DIGITS_BETWEEN_BREAKS = 20

_FUNCTIONS = {"log": r"\log", "log2": r"\log_2", "H": "H", "H2": "H_2"}
_RELATIONS = {"<=": r"\leq", ">=": r"\geq", "!=": r"\neq"}


@dataclass(frozen=True)
class Writer:
    """With `breakable`, nothing long is a box, so TeX can break it in a paragraph or table cell."""

    breakable: bool = False
    tight: bool = False
    """For a narrow column, in which boxes and runs of digits are smaller still."""

    def formula(self, x: Sum) -> str:
        """A formula without outer brackets."""
        text = "".join((" - " if term.negative else " + ") + self._term(term) for term in x.terms)
        return ("-" if text.startswith(" -") else "") + text[3:] or "0"

    def chain(self, x: Chain) -> str:
        """A chain of comparisons."""
        sides = [self.formula(side) for side in x.sides]
        links = (f" {_RELATIONS.get(r, r)} {side}" for r, side in zip(x.relations, sides[1:]))
        return sides[0] + "".join(links)

    def _is_long(self, *factors: Factor) -> bool:
        most = MAX_TIGHT_SIZE if self.tight else MAX_UNBROKEN_SIZE
        return self.breakable and sum(map(tree.size, factors)) > most

    def _term(self, term: Term) -> str:
        if not term.bottom:
            return self._product(term.top + term.tail) or "1"
        if self._is_long(*term.top) and not self._is_long(*term.bottom):
            top = self._product(term.top + term.tail)
            return f"\\frac{{1}}{{{self._bare(term.bottom)}}} \\cdot {top}"
        if self._is_long(*term.bottom):
            top = self._product(term.top + term.tail, ends=False) or "1"
            bottom = self._product(term.bottom)
            bottom = f"({bottom})" if len(term.bottom) > 1 else bottom
            return f"{top} \\big/ \\allowbreak {bottom}"
        if not (term.top or self._is_long(*term.tail) or isinstance(term.bottom[-1], fmpz)):
            term = Term(top=term.tail, bottom=term.bottom)
        top, bottom = (self._bare(part) for part in (term.top, term.bottom))
        return f"\\frac{{{top}}}{{{bottom}}} {self._product(term.tail)}".rstrip()

    def _bare(self, factors: tuple[Factor, ...]) -> str:
        """A product that needs no outer brackets."""
        if len(factors) == 1 and isinstance(factors[0], Sum):
            return self.formula(factors[0])
        return self._product(factors) or "1"

    def _product(self, factors: tuple[Factor, ...], ends: bool = True) -> str:
        """Only a logarithm that ends its term can do without brackets."""
        if len(factors) < 2:
            return self._factor(factors[0], last=ends) if factors else ""
        parts = []
        for i, factor in enumerate(factors):
            if i and self._is_long(*factors):
                parts.append(r"\allowbreak")
            parts.append(self._factor(factor, last=ends and i == len(factors) - 1))
            if i < len(factors) - 1 and parts[-1].startswith((r"\mathit", r"\text")):
                parts.append(r"\,")
        return " ".join(parts)

    def _factor(self, x: Factor, last: bool = False) -> str:
        match x:
            case Sum():
                return self._bracketed(x)
            case Power(base=Call(function="log" | "log2")):
                return f"({self._factor(x.base, last=True)})^{{{x.exponent}}}"
            case Power():
                return f"{self._factor(x.base)}^{{{x.exponent}}}"
            case Call(function="sqrt") if self._is_long(x.argument):
                return f"{self._bracketed(x.argument)}^{{1/2}}"
            case Call(function="sqrt"):
                return f"\\sqrt{{{self.formula(x.argument)}}}"
            case Call(function="abs"):
                return f"\\lvert {self.formula(x.argument)} \\rvert"
            case Call(function="log" | "log2") if last and _is_simple(x.argument):
                return f"{_FUNCTIONS[x.function]} {self.formula(x.argument)}"
            case Call():
                return _FUNCTIONS[x.function] + self._bracketed(x.argument)
            case RootOf():
                return f"\\operatorname{{root}}_{{{x.index}}}{self._bracketed(x.polynomial)}"
            case Decimal():
                return x.digits
            case Labelled() if x.digits:
                return rf"{x.digits}\ldots"
            case Labelled():
                return f"[\\text{{{latex_text(x.label)}}}]"
            case str():
                return latex_name(x)
        digits = str(x)
        step = DIGITS_BETWEEN_BREAKS >> self.tight if self.breakable else len(digits)
        return r"\allowbreak ".join(digits[i : i + step] for i in range(0, len(digits), step))

    def _bracketed(self, x: Sum) -> str:
        inner = self.formula(x)
        if r"\frac" in inner and not self._is_long(x):
            return f"\\mathopen{{}}\\left({inner}\\right)\\mathclose{{}}"
        return f"\\bigl({inner}\\bigr)" if "(" in inner or r"\frac" in inner else f"({inner})"


def _is_simple(x: Sum) -> bool:
    """Whether it is one name, integer or absolute value."""
    match x.terms:
        case (Term(False, (str() | fmpz() | Call(function="abs"),), (), ()),):
            return True
    return False
