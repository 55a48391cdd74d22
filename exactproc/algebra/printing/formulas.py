"""The layout of closed forms: of several ways to write one, the shortest."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from math import prod

from flint import fmpq, fmpz

from exactproc.algebra.exact import caches, scalars
from exactproc.algebra.exact.fields import Element
from exactproc.algebra.exact.scalars import ONE, Scalar
from exactproc.algebra.geometry.cells import Cell
from exactproc.algebra.geometry.regions import PlainRegion
from exactproc.algebra.printing import collecting, quotients, text, tree
from exactproc.algebra.printing.collecting import LOG_TWO, BinaryEntropy
from exactproc.algebra.printing.quotients import is_small
from exactproc.algebra.printing.settings import Setting
from exactproc.algebra.printing.tree import Call, Factor, Labelled, Sum, Term
from exactproc.algebra.prover import factoring
from exactproc.algebra.reals import forms, logarithms
from exactproc.algebra.reals.forms import (
    Atom,
    Enclosure,
    Form,
    Function,
    Log,
    Monomial,
    Number,
    Sqrt,
)

MAX_COMPARED_SIZE = 1000
"""Of ways to write a longer formula, only the one that looks shortest is laid out."""

MOST_REMEMBERED = 512


def formula(x: Number, region: PlainRegion | None = None, binary_entropy: bool = False) -> Sum:
    """The layout of a number on a region."""
    if isinstance(x, fmpq):
        return Sum((tree.rational(x),) if x else ())
    if region is None or not region.names:
        return _Layout(region, binary_entropy).formula(x)
    return _layout_on(region.cells, region.names, binary_entropy).formula(x)


@caches.remembered(4)
def _layout_on(cells: tuple[Cell, ...], names: frozenset[str], binary_entropy: bool) -> "_Layout":
    """The formulas on one region share most of their logarithms and factors."""
    return _Layout(PlainRegion(cells, names), binary_entropy)


class _Layout:
    """Lays out numbers on one region, and remembers their parts."""

    def __init__(self, region: PlainRegion | None, binary_entropy: bool):
        self.region = region
        self.setting = Setting(region)
        self.binary_entropy = binary_entropy and not (
            region is not None and region.names & {"H", "H2"}
        )
        self.formula = lru_cache(MOST_REMEMBERED)(self._formula)
        self._atom = lru_cache(MOST_REMEMBERED)(self._new_atom)

    def _formula(self, x: Number) -> Sum:
        if len(self.setting.terms) > 4 * MOST_REMEMBERED:
            self.setting = Setting(self.region)
        if isinstance(x, Form) and (scalar := collecting.hidden_scalar(x)) is not None:
            x = scalar
        if not isinstance(x, Form):
            return quotients.formula(x, self.setting)
        writings = list(dict.fromkeys(self._writings(x)))
        named = [y for y in writings if any(isinstance(a, BinaryEntropy) for a in forms.atoms(y))]
        writings = named or writings
        if len(writings) > 1 and forms.parameters(x):  # only those that may win are laid out
            lengths = list(map(_rough_size, writings))
            most = min(lengths) if min(lengths) > MAX_COMPARED_SIZE else 4 * MAX_COMPARED_SIZE
            short = [y for y, n in zip(writings, lengths) if n <= most]
            sure = [y for y in short if not self._doubts(y)]
            writings = sure or min(short, writings[:1], key=lambda each: self._doubts(each[0]))
        layouts = [self._sum(self._positive(y)) for y in writings]
        return min(layouts, key=tree.size) if len(layouts) > 1 else layouts[0]

    def _writings(self, x: Form) -> Iterator[Number]:
        """Equal numbers, the preferred first."""
        bases: list[Number] = [x]
        if self._may_regroup(x):
            bases += _expanded(x)
        elif self.region is not None and forms.parameters(x):
            bases.append(collecting.over_factors(x))
        if self.binary_entropy:
            bases += [collecting.with_binary_entropy(y, self._is_probability) for y in bases]
        seen: list[Number] = []  # they often coincide, and hashing them is slower than comparing
        for k, base in enumerate(bases):
            if base in bases[:k]:
                continue
            plain = collecting.upright(base)
            if (primes := collecting.over_primes(plain)) not in seen:
                seen.append(primes)
                yield collecting.joined(primes) if self._may_regroup(primes) else primes
            if len(forms.terms(primes)) > 2 * len(forms.terms(plain)) + 2:
                yield plain

    def _may_regroup(self, x: Number) -> bool:
        """Without a region, nothing says on which side of zero a new argument lies."""
        return collecting.is_short(x) and (self.region is not None or not forms.parameters(x))

    def _is_probability(self, x: Scalar) -> bool:
        return self.setting.sign(x) == 1 and self.setting.sign(1 - x) == 1

    def _doubts(self, x: Number) -> int:
        """How many of its logarithms need an absolute value."""
        return sum(not self.setting.sign(y) for y in collecting.scalar_logs(x).values())

    def _positive(self, x: Number) -> Number:
        """With the opposite argument in each logarithm whose argument is negative."""
        logs = (atom for atom in factoring.outer_atoms(x) if isinstance(atom, Log))
        images = {a: forms.log(-a.argument) for a in logs if self.setting.sign(a.argument) < 0}
        return collecting.rewritten(x, images) if images else x

    def _sum(self, x: Number) -> Sum:
        """Terms that share a denominator such as log(10) go over one bar."""
        groups: dict[Monomial, dict[Monomial, Scalar]] = {}
        for monomial, c in forms.terms(x).items():
            below = frozenset((atom, k) for atom, k in monomial if k < 0 and atom != LOG_TWO)
            groups.setdefault(below, {})[monomial - below] = c
        terms: list[Term] = []
        for below, group in groups.items():
            above = self._terms(group)
            if below:
                bottom = self._factors([(atom, -k) for atom, k in below])
                one = _as_term(above)
                above = [Term(one.negative, one.top + one.tail, one.bottom + bottom)]
            terms += above
        return tree.summed(terms)

    def _terms(self, group: dict[Monomial, Scalar]) -> list[Term]:
        """The terms one by one, or over their common denominator if that is shorter."""
        common = _common_denominator(list(group.values())) if len(group) > 1 else None
        if common is None or not scalars.parameters(common):
            return self._listed(group, ONE)
        scale = quotients.term(1 / common, self.setting)
        # The denominator as it is written: with integer coefficients, and positive.
        common = common * (-1 if scale.negative else 1)
        common = common * prod(int(n) for n in scale.top if isinstance(n, fmpz))
        apart = sum(map(_scalar_size, group.values()))
        is_long = apart > MAX_COMPARED_SIZE
        if is_long and sum(_scalar_size(c * common) for c in group.values()) >= apart:
            return self._listed(group, ONE)
        together = _as_term(self._listed(group, common)) * quotients.term(1 / common, self.setting)
        if is_long:
            return [together]
        return min(self._listed(group, ONE), [together], key=lambda each: sum(map(tree.size, each)))

    def _listed(self, group: dict[Monomial, Scalar], scale: Scalar) -> list[Term]:
        """The simplest logarithms first, and the terms without any last."""
        terms = [term for m, c in group.items() for term in self._term(m, c * scale)]
        return sorted(terms, key=lambda term: (not term.tail, sum(map(tree.size, term.tail))))

    def _term(self, monomial: Monomial, coefficient: Scalar) -> list[Term]:
        if not monomial:
            return list(quotients.formula(coefficient, self.setting).terms)
        twos = sum(-k for _, k in monomial if k < 0)  # by now only log(2) stands below
        factors = list(self._factors([(atom, k) for atom, k in monomial if k > 0]))
        for i, factor in enumerate(factors):
            base, k = (factor.base, factor.exponent) if type(factor) is tree.Power else (factor, 1)
            if isinstance(base, Call) and base.function in ("log", "H") and k <= twos:
                bits = replace(base, function="log2" if base.function == "log" else "H2")
                factors[i], twos = tree.raised(bits, k), twos - k
        bottom = self._factors([(LOG_TWO, twos)] if twos else [])
        scale = quotients.term(coefficient, self.setting)
        return [scale * Term(bottom=bottom, tail=tuple(factors))]

    def _factors(self, powers: list[tuple[Atom, int]]) -> tuple[Factor, ...]:
        factors = [tree.raised(self._atom(atom), k) for atom, k in powers]
        return tuple(sorted(factors, key=text.factor) if len(factors) > 1 else factors)

    def _new_atom(self, atom: Atom) -> Factor:
        if isinstance(atom, Enclosure):
            return Labelled(atom.label())
        assert isinstance(atom, Function)
        argument = self.formula(atom.argument)
        if isinstance(atom, Log) and self.setting.sign(atom.argument) != 1:
            argument = tree.alone(Call("abs", argument))  # a `Log` is of the absolute value
        if isinstance(atom, Log | Sqrt):
            return Call("log" if isinstance(atom, Log) else "sqrt", argument)
        if isinstance(atom, BinaryEntropy):
            return Call("H", argument)
        match argument.terms:
            case (Term(False, (), (), (only,)),) if isinstance(only, Call):
                return only  # a bracket such as log(2) + log(5) has become one logarithm
        return argument


def _expanded(x: Form) -> list[Number]:
    """Over irreducible factors, and joined again. A denominator such as the unit stays whole."""
    groups: dict[Monomial, list[Number]] = {}
    for monomial, c in x.terms.items():
        below = frozenset((atom, k) for atom, k in monomial if k < 0)
        groups.setdefault(below, []).append(forms.product(a**k for a, k in monomial - below) * c)
    parts = [
        (logarithms.expand(forms.total(above)), forms.product(atom**k for atom, k in below))
        for below, above in groups.items()
    ]
    return [
        forms.total(above * below for above, below in parts),
        forms.total(collecting.joined(above) * below for above, below in parts),
    ]


def _rough_size(x: Number) -> int:
    """About the `tree.size` of a number, were nothing factored and no denominator repeated."""
    if not isinstance(x, Form):
        return _scalar_size(x)
    bottoms = {scalars.denominator(c) for c in x.terms.values()}
    parts = [*bottoms, *map(scalars.numerator, x.terms.values())]
    arguments = (a.argument for m in x.terms for a, _ in m if isinstance(a, Function))
    return sum(map(_scalar_size, parts)) + sum(2 + _rough_size(y) for y in arguments)


def _scalar_size(x: Scalar) -> int:
    if not isinstance(x, Element):
        return 1
    parts = (part for part in (x.top, x.bottom) if not part.is_one())
    return sum(3 * len(part) for part in parts)


def _as_term(terms: list[Term]) -> Term:
    """A sum as one term: −(a + b) rather than (−a − b)."""
    if len(terms) == 1:
        return terms[0]
    if all(term.negative for term in terms):
        return Term(True, (Sum(tuple(-term for term in terms)),))
    return Term(False, (tree.summed(terms),))


def _common_denominator(coefficients: list[Scalar]) -> Scalar | None:
    """The least one, unless it is large beside theirs or the coefficients are not over ℚ."""
    if any(isinstance(c, Element) and c.field.modulus is not None for c in coefficients):
        return None
    bottoms = list(dict.fromkeys(map(scalars.denominator, coefficients)))
    most = 2 * max(map(_scalar_size, bottoms))
    common: Scalar = ONE
    for bottom in bottoms:
        common = common * scalars.denominator(common / bottom)
        if not is_small(common) and _scalar_size(common) > most:
            return None
    return common
