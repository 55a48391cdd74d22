"""Number fields: the minimal polynomial of an element, and a field that holds two roots."""

from collections.abc import Callable
from functools import cache
from itertools import count
from math import factorial

from flint import arb, arb_poly, fmpq, fmpq_mat, fmpq_poly

from exactproc.algebra.exact.polynomials import multivariate, norm, ring
from exactproc.algebra.exact.precisions import precision
from exactproc.algebra.exact.roots import Root, real_roots
from exactproc.errors import UndecidedError

MAX_DEGREE = 256
"""The largest product of degrees for which two algebraic numbers are combined."""


def identify(polynomial: fmpq_poly, enclose: Callable[[], arb]) -> Root | fmpq:
    """The root of `polynomial` that `enclose` encloses at every working precision."""
    candidates: list[Root | fmpq] = []
    for factor, _ in polynomial.factor()[1]:
        candidates += real_roots(factor) if factor.degree() > 1 else [-factor[0] / factor[1]]
    bits = 64
    while len(candidates) > 1:
        with precision(bits):
            ball = enclose()
            candidates = [
                c for c in candidates if ball.overlaps(c.ball() if isinstance(c, Root) else arb(c))
            ]
        bits *= 2
    return candidates[0]


def evaluate(polynomial: fmpq_poly, root: Root) -> Root | fmpq:
    """The number polynomial(root), by its own minimal polynomial."""
    context = ring(2)
    graph = context.gen(1) - multivariate(polynomial, context)
    vanishing = norm(graph, root.polynomial, 1)
    return identify(vanishing, lambda: arb_poly(polynomial.coeffs())(root.ball()))


@cache
def compositum(a: Root, b: Root) -> tuple[Root, dict[Root, fmpq_poly]]:
    """A root that generates both, and each of them as a polynomial in it."""
    if b < a:
        return compositum(b, a)
    if a.degree * b.degree > MAX_DEGREE:
        raise UndecidedError(
            f"algebraic numbers of degrees {a.degree} and {b.degree} are too large to combine "
            f"(the limit on the product is {MAX_DEGREE})"
        )
    root, images = _primitive_element(a, b)
    # Staying in an operand's field keeps repeated joins from inventing ever new generators.
    for own in (a, b):
        if own.degree == root.degree:
            back = in_powers_of(images[own], root)
            return own, {each: image(back) % own.polynomial for each, image in images.items()}
    return root, images


def _primitive_element(a: Root, b: Root) -> tuple[Root, dict[Root, fmpq_poly]]:
    """Finds k for which the sums aᵢ + k·bⱼ over all conjugates are distinct.

    They are the roots of R(x, k) = ∏(x − aᵢ − k·bⱼ), and at such a root b = −∂ₖR / ∂ₓR.
    """
    size = a.degree * b.degree
    of_a, of_b = (_power_sums(each.polynomial, size + 2) for each in (a, b))
    norms = ((k, _from_power_sums(_binomial_product(of_a, of_b[:-1], k))) for k in count(1))
    k, summed = next((k, n) for k, n in norms if n.gcd(n.derivative()).is_constant())
    root = identify(summed, lambda: a.ball() + k * b.ball())
    assert isinstance(root, Root)
    # −∂ₖR / R = Σ bⱼ / (x − aᵢ − k·bⱼ), whose coefficient of x⁻ⁿ⁻¹ is Σ bⱼ (aᵢ + k·bⱼ)ⁿ.
    weighted = _binomial_product(of_a, of_b[1:], k)[:size]
    top = (summed * fmpq_poly(weighted[::-1])).right_shift(size) % root.polynomial
    _, inverse, _ = (summed.derivative() % root.polynomial).xgcd(root.polynomial)
    image = top * inverse % root.polynomial
    return root, {a: fmpq_poly([0, 1]) - k * image, b: image}


def _power_sums(polynomial: fmpq_poly, length: int) -> list[fmpq]:
    """The sums of the roots' powers 0, 1, ..., which are the coefficients of f′/f at infinity."""
    quotient = polynomial.derivative().left_shift(length) // polynomial
    return [quotient[length - 1 - n] for n in range(length)]


def _binomial_product(left: list[fmpq], right: list[fmpq], k: int) -> list[fmpq]:
    """The sequence Σₘ C(n, m) · left[n − m] · kᵐ · right[m], as long as `right`."""
    first = fmpq_poly([x / factorial(n) for n, x in enumerate(left)])
    second = fmpq_poly([x * k**n / factorial(n) for n, x in enumerate(right)])
    product = first * second
    return [product[n] * factorial(n) for n in range(len(right))]


def _from_power_sums(sums: list[fmpq]) -> fmpq_poly:
    """The monic polynomial whose roots have these power sums, by Newton's identities."""
    descending = [fmpq(1)]
    for n in range(1, len(sums)):
        descending.append(-sum((c * sums[n - i] for i, c in enumerate(descending)), fmpq(0)) / n)
    return fmpq_poly(descending[::-1])


def in_powers_of(generator: fmpq_poly, root: Root) -> fmpq_poly:
    """The root as a polynomial in another generator of its field."""
    powers = [fmpq_poly([1])]
    while len(powers) < root.degree:
        powers.append(powers[-1] * generator % root.polynomial)
    basis = fmpq_mat([[power[i] for power in powers] for i in range(root.degree)])
    return fmpq_poly(basis.solve(fmpq_mat([[int(i == 1)] for i in range(root.degree)])).entries())
