"""The grammar of numbers and conditions. Text becomes a tree; nothing in it is ever evaluated."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple, NoReturn

from flint import fmpq, fmpz

from exactproc.errors import InputError, TooLargeError

MAX_CHARACTERS = 1_000_000
MAX_NESTING = 60
MAX_NAMES = 200
MAX_TOTAL_EXPONENT = 10**7
"""Of all the decimal exponents in one text, each of which stands for that many digits."""
MAX_DECIMAL_EXPONENT = 100_000

IN_PARTS = "(build it from smaller Values)"
_AS_POWERS = "(write a power of 10 with ^)"

FUNCTIONS = {"sqrt": 1, "log": 1, "ln": 1, "log2": 1, "root": 2}
"""The known functions, and how many arguments each takes."""

NAMEABLE = frozenset(["abs", "H", "H2"])
"""Functions of one argument, unless a parameter has the name. H is the binary entropy."""


class Node(NamedTuple):
    """An operator and its operands: trees, or the `fmpq` of a "number" or the text of a "name".

    Numbers use "sum", "product", "negative", "inverse", "power", "infinity" and functions.
    Conditions use "and", "or" and the six relations.
    """

    operator: str
    operands: tuple[Any, ...]


class Parsed(NamedTuple):
    """A tree, the names that stand as parameters in it, and those that stand before a bracket."""

    tree: Node
    names: frozenset[str]
    applied: frozenset[str] = frozenset()


_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_TOKEN = re.compile(
    rf"""\s*(?:
        (?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
      | (?P<superscript>[⁻⁺]?[{_SUPERSCRIPTS}]+)
      | (?P<name>[^\W\d{_SUPERSCRIPTS}][^\W{_SUPERSCRIPTS}]*|∞)
      | (?P<sign>\*\*|[<>=!]=|\S)
    )""",
    re.VERBOSE,
)
_TYPOGRAPHY = str.maketrans(
    {"−": "-", "–": "-", "×": "*", "·": "*", "⋅": "*", "≤": "<=", "≥": ">=", "≠": "!="}
)
_SHARED_RANGE = re.compile(
    r"(?:^|[,;])(\s*-?[0-9./]+\s*(?:<=?|≤)\s*([^\W\d]\w*)\s*,"
    r"\s*(?!\2\b)[^\W\d]\w*\s*(?:<=?|≤)\s*[0-9./]+\s*)(?:$|[,;])"
)
"""As in 0 < p, q < 1."""
_RELATIONS = {"<", "<=", "=", "==", "!=", ">=", ">"}
_CONNECTIVES = {"and", "or", "if", "otherwise", "unless", "almost"}
"""After a formula these end it. Where a formula begins, all but the first two are names."""


def normal_name(name: str) -> str:
    """One spelling for letters that look alike, such as ϵ and ε."""
    return unicodedata.normalize("NFKC", name)


def decimal(text: str) -> fmpq:
    """A decimal numeral, exactly."""
    mantissa, _, exponent = text.lower().partition("e")
    whole, _, fractional = mantissa.partition(".")
    if len(exponent) > 20 or abs(shift := int(exponent or 0)) > MAX_DECIMAL_EXPONENT:
        raise TooLargeError(
            f"the exponent of {text[:40]} is beyond ±{MAX_DECIMAL_EXPONENT:,} {_AS_POWERS}"
        )
    return fmpz(whole + fractional) * fmpq(10) ** (shift - len(fractional))


@lru_cache(maxsize=4096)
def parse_number(text: str, taken: frozenset[str] = frozenset()) -> Parsed:
    """The tree of an expression. `taken` are those of `NAMEABLE` that are parameters elsewhere.

    >>> parse_number("2p²").tree.operator
    'product'
    """
    parser = _Parser(text, taken)
    return parser.finished(parser.cases())


@lru_cache(maxsize=256)
def parse_condition(text: str, taken: frozenset[str] = frozenset()) -> Parsed:
    """The tree of conditions such as "0 < p < q < 1, p != 1/2".

    `and` binds tighter than `or`, and a comma, which also means "and", binds loosest.
    """
    if operator := {"everywhere": "and", "nowhere": "or"}.get(text.strip()):
        return Parsed(Node(operator, ()), frozenset())
    parser = _Parser(text, taken)
    return parser.finished(parser.conditions())


class _Parser:
    """Recursive descent, one method to a level of precedence."""

    def __init__(self, text: str, taken: frozenset[str]):
        if len(text) > MAX_CHARACTERS:
            raise TooLargeError(
                f"an expression has more than {MAX_CHARACTERS:,} characters {IN_PARTS}"
            )
        self.text = text
        found = _TOKEN.finditer(text.translate(_TYPOGRAPHY).strip())
        self.tokens = [("end", ""), *reversed([(m.lastgroup or "", m[0].strip()) for m in found])]
        bare = {name for (_, after), (_, name) in pairwise(self.tokens) if after != "("}
        self.functions = NAMEABLE - taken - bare
        self.names: set[str] = set()
        self.applied: set[str] = set()
        self.depth = self.total_exponent = 0

    def fail(self, cause: str) -> NoReturn:
        shown = self.text if len(self.text) <= 60 else self.text[:57] + "..."
        raise InputError(f"cannot read {shown!r}: {cause}")

    def unexpected(self, wanted: str) -> NoReturn:
        kind, token = self.tokens[-1]
        self.fail(f"expected {wanted}, found {'the end' if kind == 'end' else repr(token[:20])}")

    def take(self, *choices: str) -> str:
        return self.tokens.pop()[1] if self.tokens[-1][1] in choices else ""

    def finished(self, tree: Node) -> Parsed:
        if len(self.tokens) > 1:
            self.unexpected("an operator")
        if len(self.names | self.applied) > MAX_NAMES:
            raise TooLargeError(f"an expression has more than {MAX_NAMES} parameters (fix some)")
        return Parsed(tree, frozenset(self.names), frozenset(self.applied))

    def cases(self) -> Node:
        """A formula, or a decision list such as "1 if p = q, otherwise 3"."""
        formula, branches = self.sum(), []
        while self.take("if"):
            branches.append(Node("case", (formula, self.alternatives())))
            if not self.take(",", ";"):
                self.unexpected("a comma, and then further cases or 'otherwise'")
            is_last = self.take("otherwise")
            formula = self.sum()
            if is_last:
                return Node("piecewise", (*branches, Node("case", (formula, Node("and", ())))))
        if branches:
            self.fail("the last case starts with 'otherwise', and conditions are joined by 'and'")
        if self.tokens[-1][1] in ("unless", "almost"):
            self.fail("special cases that are only named cannot be read back")
        return formula

    def listed(self, operator: str, separators: tuple[str, ...], item: Callable[[], Node]) -> Node:
        items = [item()]
        while self.take(*separators):
            items.append(item())
        return _joined(operator, items)

    def alternatives(self) -> Node:
        return self.listed("or", ("or",), lambda: self.listed("and", ("and", "&"), self.comparison))

    def conditions(self) -> Node:
        tree = self.listed("and", (",", ";"), self.alternatives)
        if found := _SHARED_RANGE.search(self.text):
            self.fail(f"{found[1].strip()!r} could give both names that range; write one for each")
        return tree

    def comparison(self) -> Node:
        left, links = self.sum(), []
        while relation := self.take(*_RELATIONS):
            right = self.sum()
            links.append(Node("==" if relation == "=" else relation, (left, right)))
            left = right
        if not links:
            self.unexpected("one of < <= = != >= >")
        return _joined("and", links)

    def sum(self) -> Node:
        terms = [self.product()]
        while sign := self.take("+", "-"):
            term = self.product()
            terms.append(Node("negative", (term,)) if sign == "-" else term)
        return _joined("sum", terms)

    def product(self) -> Node:
        factors = [self.signed()]
        while True:
            kind, token = self.tokens[-1]
            if operator := self.take("*", "/"):
                factor = self.signed()
                factors.append(Node("inverse", (factor,)) if operator == "/" else factor)
            elif token in ("(", "√") or (kind == "name" and token not in _CONNECTIVES):
                if factors[-1].operator == "inverse":
                    self.fail("a/bc could mean (a/b)*c or a/(b*c); write * or brackets")
                factors.append(self.signed())
            else:
                return _joined("product", factors)

    def signed(self) -> Node:
        self.depth += 1
        if self.depth > MAX_NESTING + 1:  # the whole formula is the first level
            raise TooLargeError(f"an expression is nested more than {MAX_NESTING} deep {IN_PARTS}")
        if sign := self.take("+", "-"):
            node = Node("negative", (self.signed(),)) if sign == "-" else self.signed()
        else:
            node = self.power()
        self.depth -= 1
        return node

    def power(self) -> Node:
        base = self.primary()
        if self.tokens[-1][0] == "superscript":
            digits = normal_name(self.tokens.pop()[1]).translate(_TYPOGRAPHY).lstrip("+")
            return Node("power", (base, Node("number", (fmpq(fmpz(digits)),))))
        return Node("power", (base, self.signed())) if self.take("^", "**") else base

    def primary(self) -> Node:
        kind, token = self.tokens[-1]
        if token == "(":
            return self.bracketed(1)[0]
        if self.take("√"):
            if self.tokens[-1][1] == "√":
                self.unexpected("a number, a name or a bracket")
            root = Node("sqrt", (self.primary(),))
            if self.tokens[-1][0] == "name" and self.tokens[-1][1] not in _CONNECTIVES:
                self.fail("√ab could mean sqrt(a)*b or sqrt(a*b); write * or brackets")
            return root
        if kind not in ("number", "name") or token in ("and", "or"):
            self.unexpected("a number, a name or a bracket")
        self.tokens.pop()
        if kind == "number":
            return self.number(token)
        name, before_bracket = normal_name(token), self.tokens[-1][1] == "("
        if name in ("oo", "∞"):
            return Node("infinity", ())
        if name in FUNCTIONS and (before_bracket or name != "root"):
            if not before_bracket:
                self.fail(f"{name} needs brackets around its argument")
            return self.call(name)
        if name in self.functions and before_bracket:
            return Node(name, tuple(self.bracketed(1)))
        if not name.isidentifier():
            self.fail(f"{token[:20]!r} is not a name")
        (self.applied if before_bracket else self.names).add(name)
        return Node("name", (name,))

    def number(self, token: str) -> Node:
        if token.isdigit():
            return Node("number", (fmpq(fmpz(token)),))
        value = decimal(token)
        self.total_exponent += abs(int(token.lower().partition("e")[2] or 0))
        if self.total_exponent > MAX_TOTAL_EXPONENT:
            raise TooLargeError(
                f"the exponents of an expression add up to over {MAX_TOTAL_EXPONENT:,} {IN_PARTS}"
            )
        return Node("number", (value,))

    def call(self, function: str) -> Node:
        outer = set(self.names)
        arguments = self.bracketed(FUNCTIONS[function])
        if function == "root":
            self.names = outer  # the polynomial's variable is not a parameter
        return Node(function, tuple(arguments))

    def bracketed(self, count: int) -> list[Node]:
        self.tokens.pop()
        items = []
        for closer in [","] * (count - 1) + [")"]:
            items.append(self.sum())
            if not self.take(closer):
                self.unexpected(repr(closer))
        return items


def _joined(operator: str, operands: list[Node]) -> Node:
    return operands[0] if len(operands) == 1 else Node(operator, tuple(operands))
