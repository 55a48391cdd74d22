"""Other ways to write the logarithms of a closed form, of which the shortest will be shown."""

from collections.abc import Callable, Iterable
from math import prod

from flint import arb, fmpq, fmpq_mpoly, fmpz

from exactproc.algebra.exact import caches, scalars
from exactproc.algebra.exact.fields import Element
from exactproc.algebra.exact.scalars import Point, Scalar
from exactproc.algebra.printing.quotients import (
    MAX_SQUAREFREE_TERMS,
    integer_factors,
    is_small,
    primitive,
)
from exactproc.algebra.reals import forms, logarithms
from exactproc.algebra.reals.forms import Atom, Box, Form, Function, Log, Monomial, Number

MAX_EXPANDED_TERMS = 40
"""In longer sums, logarithms are only split over factors, and never joined."""

MAX_COPRIME_PARTS = 200
MAX_JOINED_BITS = 20

LOG_TWO = Log(fmpq(2))


class BinaryEntropy(Function):
    """−x log x − (1 − x) log(1 − x), as one symbol."""

    def substitute(self, point: Point) -> Number:
        return forms.substitute(forms.entropy([self.argument, 1 - self.argument]), point)

    def ball(self, box: Box) -> arb:
        return forms.ball(forms.entropy([self.argument, 1 - self.argument]), box)


def scalar_logs(x: Number) -> dict[Log, Scalar]:
    """The outermost logarithms of scalars, with their arguments."""
    return {
        atom: atom.argument
        for monomial in forms.terms(x)
        for atom, _ in monomial
        if isinstance(atom, Log) and not isinstance(atom.argument, Form)
    }


def is_short(x: Number) -> bool:
    """Whether `logarithms.expand` is sure to be quick."""
    terms = forms.terms(x)
    return (
        len(terms) <= MAX_EXPANDED_TERMS
        and all(sum(abs(k) for _, k in monomial) <= 4 for monomial in terms)
        and all(map(is_small, scalar_logs(x).values()))
    )


def rewritten(x: Number, images: dict[Log, Number]) -> Number:
    """`x` with logarithms replaced, but by a sum only where that need not be multiplied out."""

    def image(atom: Atom, exponent: int) -> Number:
        found = images.get(atom) if isinstance(atom, Log) else None
        if found is None or (exponent != 1 and len(forms.terms(found)) > 1):
            return atom**exponent
        return found if exponent == 1 else found**exponent

    if not images:
        return x
    sums: dict[Monomial, Scalar] = {}
    for monomial, coefficient in forms.terms(x).items():
        first, *others = [image(atom, k) for atom, k in monomial] or [scalars.ONE]
        for m, c in forms.terms(prod(others, start=first)).items():
            sums[m] = sums[m] + c * coefficient if m in sums else c * coefficient
    return forms.total([Form(sums)])


def over_factors(x: Number) -> Number:
    """With products and powers taken out of the logarithms of parameters, as far as is quick."""
    images: dict[Log, Number] = {}
    for atom, argument in scalar_logs(x).items():
        if isinstance(argument, Element) and argument.field.modulus is None:
            parts = _factor_logs(argument.top, argument), _factor_logs(argument.bottom, argument)
            images[atom] = parts[0] - parts[1]
    return rewritten(x, images)


def _factor_logs(polynomial: fmpq_mpoly, source: Element) -> Number:
    """The logarithm of a polynomial, over its variables and its square-free or small factors."""
    home, monomial = source.field, polynomial.term_content()
    pieces = list(zip(home.ring.gens(), monomial.monoms()[0]))
    rest = polynomial / monomial
    is_cheap = len(rest) <= MAX_SQUAREFREE_TERMS and rest.total_degree() <= 8 * len(rest)
    for part, k in rest.factor_squarefree()[1] if is_cheap else [(rest, 1)]:
        pieces += [(f, k) for f, _ in part.factor()[1]] if is_small(part) else [(part, k)]
    constant, logs = polynomial.leading_coefficient(), []
    for piece, k in pieces:
        if k and not piece.is_constant():
            piece = primitive(piece) * (1 if piece.leading_coefficient() > 0 else -1)
            constant /= piece.leading_coefficient() ** int(k)
            logs.append(forms.log(home.coprime_quotient(piece, home.one)) * int(k))
    return forms.total([*logs, forms.log(abs(constant))])


def upright(x: Number) -> Number:
    """With log(2) for −log(1/2), and log(1 + p) for −log(1/(1 + p))."""
    images: dict[Log, Number] = {}
    for atom, argument in scalar_logs(x).items():
        if isinstance(argument, fmpq) and argument.p > 1:
            continue
        if not scalars.parameters(argument):
            size = argument * scalars.sign(argument)
            small = size.p == 1 if isinstance(size, fmpq) else scalars.sign(size - 1) < 0
            images[atom] = -_constant_log(1 / size) if small else _constant_log(size)
        elif not scalars.parameters(scalars.numerator(argument)):
            images[atom] = -forms.log(1 / argument)
    return rewritten(x, images)


def _constant_log(x: Scalar) -> Number:
    """log x, as 2 log √x if both are quadratic irrationals, such as the golden ratio's square."""
    if _degree(x) == 2 and is_small(x) and _degree(root := scalars.nth_root(x)) == 2:
        return _constant_log(root) * 2
    return forms.log(x)


def _degree(x: Scalar) -> int:
    number = scalars.canonical(x)
    return 1 if isinstance(number, fmpq) else number.degree


def over_primes(x: Number) -> Number:
    """With the logarithms of rationals written through those of pairwise coprime integers."""
    constants = {atom: c for atom, c in scalar_logs(x).items() if isinstance(c, fmpq)}
    powers = _integer_powers(n for c in constants.values() for n in (abs(c.p), c.q))
    logs: dict[int, Monomial] = {
        f: frozenset([(Log(fmpq(f)), 1)]) for f in {f for each in powers.values() for f in each}
    }

    def image(top: dict[int, int], bottom: dict[int, int]) -> Number:
        net = {f: top.get(f, 0) - bottom.get(f, 0) for f in top | bottom}
        terms: dict[Monomial, Scalar] = {logs[f]: fmpq(k) for f, k in net.items() if k}
        return Form(terms) if terms else scalars.ZERO

    images = {a: image(powers[abs(int(c.p))], powers[int(c.q)]) for a, c in constants.items()}
    return rewritten(x, images)


def _integer_powers(numbers: Iterable[fmpz]) -> dict[int, dict[int, int]]:
    """For each number, its factors with their exponents."""
    factored = {int(n): integer_factors(n) for n in set(numbers)}
    parts = {f: [f] for factors in factored.values() for f, _ in factors}
    if any(f.bit_length() > 24 for f in parts) and len(parts) <= MAX_COPRIME_PARTS:
        basis = logarithms.coprime_basis(parts)  # the parts left whole may share factors
        parts = {f: list(_with_multiplicity(f, basis)) for f in parts}
    powers: dict[int, dict[int, int]] = {n: {} for n in factored}
    for n, factors in factored.items():
        for f, k in factors:
            for part in map(int, parts[f]):
                powers[n][part] = powers[n].get(part, 0) + k
    return powers


def _with_multiplicity(n: fmpz, basis: list[fmpz]) -> Iterable[fmpz]:
    for factor in basis:
        while n % factor == 0:
            n //= factor
            yield factor


def hidden_scalar(x: Number) -> Scalar | None:
    """The scalar that a closed form is, if its logarithms cancel, as in log(100)/log(10)."""
    return _hidden_scalar(x) if is_short(x) and not _is_transcendental(x) else None


def _is_transcendental(x: Number) -> bool:
    """Whether it is a sum of logarithms of rationals that is seen not to be zero."""
    terms = forms.terms(x)
    logs = [a for m in terms for a, k in m if len(m) == k == 1 and isinstance(a, Log)]
    scalars_in = [*terms.values(), *(atom.argument for atom in logs)]
    is_plain = len(logs) == len(terms) and all(isinstance(c, fmpq) for c in scalars_in)
    return is_plain and not forms.ball(x).contains(0)


@caches.remembered(2)
def _hidden_scalar(x: Number) -> Scalar | None:
    top, bottom = forms.cleared(x)
    if not is_short(top) or not is_short(bottom):
        return None
    # Both are expanded in one call, over one basis; the marker keeps their terms apart.
    marker = BinaryEntropy(scalars.ZERO)
    both = forms.terms(logarithms.expand(top + bottom * marker**1))
    above = {m: c for m, c in both.items() if (marker, 1) not in m}
    below = {m - {(marker, 1)}: c for m, c in both.items() if (marker, 1) in m}
    if not above:
        return scalars.ZERO
    ratios = {c / below[m] for m, c in above.items()} if above.keys() == below.keys() else set()
    return ratios.pop() if len(ratios) == 1 else None


def _single_logs(x: Number) -> tuple[dict[Monomial, dict[Scalar, Scalar]], list[Number]]:
    """The terms c · log(a) · m with just one logarithm on top, as {m: {a: c}}, and the others."""
    groups: dict[Monomial, dict[Scalar, Scalar]] = {}
    others: list[Number] = []
    for monomial, c in forms.terms(x).items():
        match [(atom, k) for atom, k in monomial if k > 0 and isinstance(atom, Log)]:
            case [(atom, 1)] if not isinstance(atom.argument, Form):
                groups.setdefault(monomial - {(atom, 1)}, {})[atom.argument] = c
            case _:
                others.append(_term(monomial, c))
    return groups, others


def _term(monomial: Monomial, coefficient: Scalar) -> Number:
    return Form({monomial: coefficient}) if monomial else coefficient


def _regrouped(x: Number, rule: Callable[[dict[Scalar, Scalar]], Iterable[Number]]) -> Number:
    groups, others = _single_logs(x)
    changed = [forms.total(rule(logs)) * _term(m, scalars.ONE) for m, logs in groups.items()]
    return forms.total([*changed, *others])


def joined(x: Number) -> Number:
    """With c log(a) ± c log(b) written as one logarithm."""

    def rule(logs: dict[Scalar, Scalar]) -> Iterable[Number]:
        products: dict[Scalar, Scalar] = {}
        for argument, c in sorted(logs.items(), key=lambda log: not scalars.parameters(log[0])):
            if c not in products and -c in products:
                argument, c = 1 / argument, -c
            together = products.get(c, scalars.ONE) * argument
            if c in products and _is_unwieldy(together):
                yield forms.log(argument) * c
            else:
                products[c] = together
        for c, argument in products.items():
            small = isinstance(argument, fmpq) and abs(argument) < 1
            yield forms.log(1 / argument) * -c if small else forms.log(argument) * c

    return _regrouped(x, rule)


def _is_unwieldy(x: Scalar) -> bool:
    if isinstance(x, fmpq):
        return bool(x.height_bits() > MAX_JOINED_BITS)
    return x.field.root is not None or not is_small(x)


def with_binary_entropy(x: Number, is_probability: Callable[[Scalar], bool]) -> Number:
    """With −c a log(a) − c (1 − a) log(1 − a) written as c H(a)."""

    def rule(logs: dict[Scalar, Scalar]) -> Iterable[Number]:
        for argument in sorted(logs, key=_plainness):
            for a in (argument, -argument):
                b = next((b for b in (1 - a, a - 1) if b in logs and b != argument), None)
                if argument not in logs or b is None:
                    continue
                if logs[argument] * (1 - a) == logs[b] * a and is_probability(a):
                    del logs[b]
                    yield BinaryEntropy(a) ** 1 * (-logs.pop(argument) / a)
        yield from (forms.log(argument) * c for argument, c in logs.items())

    return _regrouped(x, rule)


def _plainness(x: Scalar) -> tuple[int, fmpq]:
    """Puts p before 1 − p, and 1/3 before 2/3."""
    return (0, abs(x)) if isinstance(x, fmpq) else (len(x.top), scalars.ZERO)
