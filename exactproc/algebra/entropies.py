"""A weighted sum of entropies, collected so that large models keep a short form."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from flint import fmpq, fmpz

from exactproc.algebra.exact.rings import Ring
from exactproc.algebra.exact.scalars import Scalar
from exactproc.algebra.matrices.linear import Vector
from exactproc.algebra.reals import forms
from exactproc.algebra.reals.forms import Number

MANY = 1000
"""With fewer probabilities than this, each keeps a logarithm of its own."""


def mean(weights: Vector, laws: Sequence[Vector]) -> Number:
    """Σ weights[g] · H(laws[g])."""
    if sum(len(laws[g]) for g in weights) >= MANY:
        ring = Ring.of([weights, *(laws[g] for g in weights)])
        if not ring.variables and (found := _of_counts(weights, laws, ring)) is not None:
            return found
    return forms.total(forms.entropy(laws[g].values()) * x for g, x in weights.items())


def _of_counts(weights: Vector, laws: Sequence[Vector], ring: Ring) -> Number | None:
    """Counts c with the total t have the entropy (t log t − Σ c log c) / t. Few of them differ."""
    counts: dict[int, Counter[int]] = {}
    shares: dict[int, Scalar] = {}
    for g, x in weights.items():
        tops, total = ring.cleared(laws[g])
        counts[g], shares[g] = Counter(map(int, tops.values())), x / total
        counts[g][int(total)] -= 1
    if 2 * len(set().union(*counts.values())) > sum(len(laws[g]) for g in weights):
        return None
    tops, bottom = ring.cleared(shares)
    sums: dict[int, fmpz] = defaultdict(fmpz)
    for g, top in tops.items():
        for count, times in counts[g].items():
            sums[count] -= top * (count * times)
    return forms.total(forms.log(fmpq(n)) * fmpq(x, bottom) for n, x in sums.items())
