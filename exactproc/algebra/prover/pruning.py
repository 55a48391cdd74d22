"""Intervals on which a long sum of logarithms in one parameter is seen to have no zero.

Each derivative in Rolle's descent is larger than the one before. Balls rule out most of the range
at once, and on the small parts that are left the descent ends after a step or two.
docs/methods/inequalities.md has the bound.
"""

from collections.abc import Hashable
from typing import NamedTuple, TypeAlias

from flint import acb, acb_poly, arb, arb_poly, arb_series, fmpq, fmpq_poly

from exactproc.algebra.exact import caches, polynomials, roots, scalars
from exactproc.algebra.exact.fields import Element
from exactproc.algebra.exact.precisions import precision
from exactproc.algebra.exact.scalars import Scalar
from exactproc.algebra.reals import forms
from exactproc.algebra.reals.forms import Form, Log, Monomial, Number

Span: TypeAlias = tuple[fmpq, fmpq]

MIN_LOGARITHMS = 4
MIN_DEGREE = 5
"""With fewer logarithms, or with coefficients of lower degree, the whole descent is quicker."""

ORDER = 10
REACH = 4
"""The terms of a Taylor series, and the radii of its interval over which it must converge."""

HALVINGS = 9
MAX_DOUBTFUL = 48
"""How often an interval is halved, unless it leaves more pieces in doubt than this."""


class _Term(NamedTuple):
    """constant · top/bottom · log |argument|, with each polynomial given by its number."""

    constant: Monomial
    top: int
    bottom: int
    argument: tuple[int, int] | None


class LogSum:
    """A sum of rational functions over ℚ, each times constants and at most one logarithm."""

    def __init__(self, x: Number):
        self._parts: list[fmpq_poly] = []
        self._numbers: dict[Hashable, int] = {}
        self._logs: dict[Log, tuple[int, int]] = {}
        self._terms: list[_Term] = []
        for monomial, c in forms.terms(x).items():
            inner = None
            for log, _ in (varying := [power for power in monomial if power[0].parameters()]):
                assert isinstance(log, Log) and not isinstance(log.argument, Form)
                inner = self._logs[log] = self._numbered(log.argument)
            self._terms.append(_Term(monomial.difference(varying), *self._numbered(c), inner))
        self._bits = 128 + 2 * max(part.degree() for part in self._parts)

    def _numbered(self, x: Scalar) -> tuple[int, int]:
        """The numbers of a numerator and a denominator. Equal polynomials share theirs."""
        dense = [fmpq_poly([x]), fmpq_poly([1])] if isinstance(x, fmpq) else _dense(x)
        keys = [(int(f.denom()), *map(int, f.numer().coeffs())) for f in dense]
        for key, part in zip(keys, dense):
            if self._numbers.setdefault(key, len(self._parts)) == len(self._parts):
                self._parts.append(part)
        return self._numbers[keys[0]], self._numbers[keys[1]]

    def singular(self, span: Span) -> Log | None:
        """A logarithm that may have no value somewhere on a closed interval."""
        for log, numbers in self._logs.items():
            for part in map(self._parts.__getitem__, numbers):
                if not all(map(part, span)) or roots.sign_changes(part, *span):
                    return log
        return None

    def doubtful(self, span: Span) -> list[Span]:
        """Disjoint closed intervals, outside which it is analytic and not zero."""
        pieces = [span]
        for depth in range(HALVINGS + 1):
            if depth:
                pieces = [half for a, b in pieces for half in ((a, (a + b) / 2), ((a + b) / 2, b))]
            pieces = [piece for piece in pieces if not self.keeps_sign(piece)]
            if len(pieces) > MAX_DOUBTFUL:
                break
        joined: list[Span] = []
        for a, b in pieces:
            joined.append((joined.pop()[0] if joined and joined[-1][1] == a else a, b))
        return joined

    def keeps_sign(self, span: Span) -> bool:
        """Whether it is seen to be analytic and not zero on a closed interval."""
        with precision(self._bits):
            step = arb_poly([(span[0] + span[1]) / 2, (span[1] - span[0]) / 2])
            moved = [arb_poly(part)(step) for part in self._parts]
        with precision(128):
            square = acb(arb(0, REACH), arb(0, REACH))
            near = [arb_series([part[k] for k in range(ORDER)], prec=ORDER) for part in moved]
            far = [acb_poly(part)(square) for part in moved]
            series, spread = arb_series([], prec=ORDER), acb(0)
            for constant, top, bottom, argument in self._terms:
                divisors = (bottom, *(argument or ()))
                if not all((far[k] / moved[k][0]).real > 0 for k in divisors):
                    return False
                scale = forms.ball(Form({constant: scalars.ONE}))
                term, values = near[top] / near[bottom] * scale, far[top] / far[bottom] * scale
                if argument:
                    (a, b), side = argument, moved[argument[0]][0] / moved[argument[1]][0]
                    term *= (near[a] / near[b] * side.sgn()).log()
                    values *= (
                        abs(side).log()
                        + (far[a] / moved[a][0]).log()
                        - (far[b] / moved[b][0]).log()
                    )
                series, spread = series + term, spread + values
            # Cauchy's estimate bounds coefficient k by |f − f(0)| on the disc, over REACHᵏ.
            order = series.prec  # FLINT's `ctx.cap` may have cut it short
            tail = abs(spread - series[0]) / (REACH ** (order - 1) * (REACH - 1))
            return bool(abs(series[0]) > sum((abs(series[k]) for k in range(1, order)), tail))


@caches.remembered(64)
def long_sum(x: Number) -> LogSum | None:
    """A form in one parameter as such a sum, if it is one, and long enough to gain by that."""
    weights: dict[Monomial, Scalar] = {}
    for monomial, c in forms.terms(x).items():
        match [power for power in monomial if power[0].parameters()]:
            case [] if _is_plain(c):
                pass
            case [(Log(argument), 1)] if _is_plain(c) and _is_plain(argument):
                weights[monomial] = c
            case _:
                return None
    if len(weights) < MIN_LOGARITHMS or not forms.is_closed(x):
        return None
    (name,) = forms.parameters(x)
    degree = max(scalars.degree(c, name) for c in weights.values())
    if degree >= MIN_DEGREE:  # the descent divides by a common factor
        degree -= scalars.degree(scalars.gcd(weights.values()), name)
    return LogSum(x) if degree >= MIN_DEGREE else None


def _is_plain(x: Number) -> bool:
    return isinstance(x, fmpq) or (isinstance(x, Element) and x.field.modulus is None)


def _dense(x: Element) -> list[fmpq_poly]:
    (name,) = x.parameters
    return [polynomials.univariate(part, x.field.variables[name]) for part in (x.top, x.bottom)]
