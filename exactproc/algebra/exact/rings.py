"""Scalars with their denominators cleared, for algorithms that should not take a gcd at each step.

A ring's members support + - * `bool`, `gcd`, and `//` where the division is exact. An algebraic
constant, or a parameter on a curve, counts as a free variable until `quotients` reduces by it.
"""

from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias, TypeVar, cast

from flint import fmpq, fmpq_mat, fmpq_poly, fmpz, fmpz_poly

from exactproc.algebra import ledger
from exactproc.algebra.exact import polynomials
from exactproc.algebra.exact.fields import Field, Scalar, common_field

K = TypeVar("K")
Member: TypeAlias = Any
"""An `fmpz`, an `fmpz_poly` or an `fmpq_mpoly`, by the number of variables."""


@ledger.generic("these are the steps of eliminations, which say what they assume")
class Ring:
    """The polynomials whose quotients are the scalars of a field."""

    def __init__(self, home: Field):
        self.field = home
        self.variables: int = home.ring.nvars()
        self.one: Member = (fmpz(1), fmpz_poly([1]), home.one)[min(self.variables, 2)]
        self._known: dict[int, tuple[Scalar, Member, Member]] = {}

    @staticmethod
    def of(vectors: Iterable[Mapping[Any, Scalar]]) -> "Ring":
        """The ring for all the entries of some vectors."""
        entries = [x for vector in vectors for x in vector.values() if type(x) is not fmpq]
        return Ring(common_field(entries))

    def parts(self, x: Any) -> tuple[Member, Member]:
        """A numerator and a denominator of a scalar."""
        if not self.variables:
            return x.p, x.q
        if id(x) not in self._known:  # models repeat a few objects many times
            top: Member
            bottom: Member
            top, bottom = self.field.parts(x)
            if self.variables == 1:
                top, bottom = polynomials.univariate(top), polynomials.univariate(bottom)
                top, bottom = top.numer() * bottom.denom(), bottom.numer() * top.denom()
            self._known[id(x)] = x, top, bottom
        return self._known[id(x)][1:]

    def cleared(self, vector: Mapping[K, Scalar]) -> tuple[dict[K, Member], Member]:
        """The numerators of a vector over a common denominator, and that denominator."""
        if not self.variables:
            row = fmpq_mat(1, len(vector), cast(list[fmpq], list(vector.values())))
            tops, bottom = row.numer_denom()
            return dict(zip(vector, tops.entries())), bottom
        parts = [self.parts(x) for x in vector.values()]
        common = self.one
        for _, bottom in parts:
            if bottom != common:
                common = common * (bottom // common.gcd(bottom))
        return {i: top * (common // bottom) for i, (top, bottom) in zip(vector, parts)}, common

    def scalar(self, x: Member) -> Scalar:
        """A member as a scalar."""
        return self.field.quotient(self._general(x), self.field.one) if self.variables else fmpq(x)

    def is_nonzero(self, x: Member) -> bool:
        """Whether a member is not zero as a scalar."""
        return bool(x if self.field.modulus is None else self.scalar(x))

    def quotients(self, tops: Mapping[K, Member], bottom: Member) -> dict[K, Scalar]:
        """The inverse of `cleared`, less the entries that are zero."""
        if not self.variables:
            return {i: fmpq(top, bottom) for i, top in tops.items() if top}
        if self.field.modulus is not None:
            inverse = 1 / self.scalar(bottom)
            return {i: x for i, top in tops.items() if (x := self.scalar(top) * inverse)}
        found, whole = {}, self._general(bottom)
        for i, top in tops.items():
            if top:
                common = top.gcd(bottom)
                if common.is_constant():
                    pair = self._general(top), whole
                else:
                    pair = self._general(top // common), self._general(bottom // common)
                found[i] = self.field.coprime_quotient(*pair)
        return found

    def _general(self, x: Member) -> Member:
        return polynomials.multivariate(fmpq_poly(x), self.field.ring) if self.variables == 1 else x


def divided(vector: dict[K, Member], guess: Member) -> tuple[dict[K, Member], Member]:
    """A vector divided by the greatest divisor of `guess` that divides it, and that divisor."""
    quotients: dict[K, Member] = {}
    for i, x in vector.items():
        if guess == 1:
            return vector, guess
        quotient, remainder = divmod(x, guess)
        if remainder:
            spare, guess = guess // (common := guess.gcd(x)), common
            quotients, quotient = {k: y * spare for k, y in quotients.items()}, x // guess
        quotients[i] = quotient
    return quotients, guess
