"""Polynomial conditions in several parameters, decided by z3's complete procedure under a limit.

z3 would catch Ctrl-C and answer "unknown", and Python cannot raise it during a foreign call. So z3
works in a thread of its own, on text, while the caller waits and can be interrupted as usual.
"""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any, NamedTuple

import z3
from flint import fmpq

from exactproc.algebra import effort
from exactproc.algebra.exact import scalars
from exactproc.algebra.exact.fields import Element
from exactproc.algebra.exact.roots import Root
from exactproc.algebra.exact.scalars import Point, Scalar
from exactproc.algebra.geometry.cells import Cell, Signs
from exactproc.algebra.geometry.lines import Line
from exactproc.algebra.reals.forms import Form, Number
from exactproc.errors import UndecidedError

STEP_LIMIT = 20_000_000
MILLISECONDS = 5_000
"""z3's step limit repeats exactly but does not bound time, so there is a time limit too."""

MAX_TERMS = 3_000
"""The most terms in all that are handed to z3, which heeds neither limit inside a resultant."""


class _Solution(NamedTuple):
    """A real root of a polynomial, as z3 writes it: coefficients from the constant term up."""

    coefficients: list[str]
    position: int


def witness(cell: Cell) -> Point | None:
    """A point of the cell, or None if there is none."""
    size = sum(len(x.top) for x in cell.conditions if isinstance(x, Element))
    if size > MAX_TERMS:
        raise UndecidedError("the conditions on the parameters are too large for the solver")
    problem = _Problem(cell)
    try:
        found = _interruptibly(problem.text, list(problem.variables.values()))
    except UndecidedError:
        effort.spend(1000 * MILLISECONDS)
        raise
    return None if found is None else dict(zip(problem.variables, map(_scalar, found)))


def _interruptibly(text: str, variables: Sequence[str]) -> list[str | _Solution] | None:
    contexts: list[Any] = []
    worker = ThreadPoolExecutor(1)
    answer = worker.submit(_solve, text, variables, contexts)
    worker.shutdown(wait=False)
    try:
        return answer.result()
    finally:
        for _ in range(20):  # an interrupt that comes before the search starts is lost
            if answer.done():
                break
            for context in contexts:
                context.interrupt()
            wait([answer], 0.05)


def _solve(
    text: str, variables: Sequence[str], contexts: list[Any]
) -> list[str | _Solution] | None:
    contexts.append(context := z3.Context())
    solver = z3.SolverFor("QF_NRA", ctx=context)
    solver.set(rlimit=STEP_LIMIT, timeout=MILLISECONDS, ctrl_c=False)
    solver.from_string(text)
    answer = solver.check()
    if answer == z3.unsat:
        return None
    if answer != z3.sat:
        raise UndecidedError("the solver reached its limit on the conditions on the parameters")
    model = solver.model()
    values = (model.evaluate(z3.Real(name, context), model_completion=True) for name in variables)
    return [
        x.as_string()
        if z3.is_rational_value(x)
        else _Solution([c.as_string() for c in x.poly()], x.index() - 1)
        for x in values
    ]


def _scalar(number: str | _Solution) -> Scalar:
    if isinstance(number, str):
        return fmpq(number)
    x = scalars.parameter("x")
    polynomial = scalars.total(x**k * fmpq(c) for k, c in enumerate(number.coefficients))
    return scalars.zeros(polynomial)[number.position]


class _Problem:
    """A cell in SMT-LIB. Each algebraic constant becomes a variable that is pinned down."""

    def __init__(self, cell: Cell):
        self.variables = {name: f"x{i}" for i, name in enumerate(sorted(cell.parameters))}
        self.roots: dict[Root, str] = {}
        facts = [self._on(self.variables[name], line) for name, line in cell.lines.items()]
        facts += [self._has_sign(self._term(x), signs) for x, signs in cell.conditions.items()]
        facts += [self._is_root(variable, root) for root, variable in self.roots.items()]
        names = [*self.variables.values(), *self.roots.values()]
        self.text = "".join(
            [*(f"(declare-const {name} Real)" for name in names), *(f"(assert {f})" for f in facts)]
        )

    def _has_sign(self, term: str, signs: Signs) -> str:
        return _call("or", *(f"({'=><'[sign]} {term} 0)" for sign in sorted(signs)))

    def _on(self, variable: str, line: Line) -> str:
        spans = []
        for lower, upper, lower_closed, upper_closed in line.spans:
            sides = ["true"]
            if lower is not None:
                sides.append(_call(">=" if lower_closed else ">", variable, self._term(lower)))
            if upper is not None:
                sides.append(_call("<=" if upper_closed else "<", variable, self._term(upper)))
            spans.append(_call("and", *sides))
        return _call("or", "false", *spans)

    def _term(self, polynomial: Number) -> str:
        if isinstance(polynomial, Form):
            raise UndecidedError("a transcendental end cannot be combined with other conditions")
        if not isinstance(polynomial, Element):
            size = f"(/ {abs(polynomial.p)} {polynomial.q})"
            return f"(- {size})" if polynomial < 0 else size
        home = polynomial.field
        variables = [self.variables.get(name, "") for name in home.parameters]
        if home.root:
            variables.insert(0, self.roots.setdefault(home.root, f"r{len(self.roots)}"))
        products = (
            _call("*", self._term(c), *(v for v, k in zip(variables, ks) for _ in range(k)))
            for ks, c in polynomial.top.terms()
        )
        return _call("+", "0", *products)

    def _is_root(self, variable: str, root: Root) -> str:
        value = "0"
        for coefficient in reversed(root.polynomial.coeffs()):
            value = f"(+ (* {value} {variable}) {self._term(coefficient)})"
        lower, upper = map(self._term, root.isolating_interval)
        return f"(and (= {value} 0) (< {lower} {variable} {upper}))"


def _call(operator: str, *operands: str) -> str:
    return f"({operator} {' '.join(operands)})"
