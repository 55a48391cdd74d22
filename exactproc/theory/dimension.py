"""The Hankel matrix, the canonical OOM and the process dimension (thesis, section 2.2)."""

from itertools import product
from math import inf

from exactproc import guards
from exactproc.algebra import ledger
from exactproc.algebra.exact.scalars import ZERO, Rational
from exactproc.algebra.matrices import elimination, linear, spans, sparse
from exactproc.algebra.outcomes import Origin, Unknown
from exactproc.algebra.values import Value
from exactproc.models.hmm import HMM
from exactproc.models.labels import Label
from exactproc.models.machine import Machine
from exactproc.models.model import Model
from exactproc.models.oom import OOM
from exactproc.theory import rounding, runs, words

MAX_HANKEL_WORDS = 1_100

MANY_SYMBOLS = 32
"""Past this many, a Markov chain's dimension comes from one sparse matrix."""

MAX_SHIFTED_BITS = 2**27
MAX_SHIFTED_FORMULA_BITS = 2**25
"""Of an OOM in the basis of shifted laws. With parameters, the poles must be found as well."""

_UNSHIFTED = "the basis is an echelon basis, as that of shifted laws would be too large"


def dimension(model: Model) -> Value:
    """The rank of the Hankel matrix P(uv).

    Parameters
    ----------
    model
        An HMM or an OOM.

    Returns
    -------
    Value
        A whole number, by cases in the parameters.

    Examples
    --------
    >>> import exactproc as xp
    >>> chain = xp.HMM.from_markov_chain([["1 - p", "p"], ["p", "1 - p"]])
    >>> [(region, rank) for region, rank in dimension(chain).cases][1]
    (p = 1/2, 1)

    References
    ----------
    Löhr (2009), Definition 2.35.
    """

    def rank(machine: Machine) -> Rational:
        rounding.require_firm_rank(model)
        if isinstance(model, HMM) and _is_large_chain(machine):
            return Rational(_rank_of_chain(machine.lumped))
        return Rational(spans.hankel_rank(machine.lumped.series))

    return runs.value(rank, Origin("dimension", (model,)))


def _is_large_chain(machine: Machine) -> bool:
    """Whether there are many symbols, each of which reveals the state that it leads to."""
    many = min(machine.size, len(machine.matrices)) > MANY_SYMBOLS
    return many and sparse.is_narrow(machine.matrices, 1)


def _rank_of_chain(machine: Machine) -> int:
    """The law of the next symbol fixes the whole future, so the rank is that of those laws."""
    entered = {h for g in machine.support for h in machine.chain[g]}
    laws = [machine.emissions[g] for g in sorted(entered)]
    if not entered.issuperset(machine.support):
        laws.append(linear.times(machine.initial, machine.emissions))
    with ledger.unless("the Hankel rank falls"):
        return elimination.rank(laws)


def canonical_oom(model: Model, *, shifted: bool | None = None) -> OOM:
    """The smallest OOM of the process.

    Parameters
    ----------
    model
        An HMM or an OOM.
    shifted
        Whether its basis consists of shifted laws τ_w P. That makes equal processes give equal
        OOMs, but the size of the entries grows with the square of the dimension. The other basis is
        an echelon basis of the model's own states. By default the shifted laws are taken unless
        they may need over 16 MB (4 MB with parameters), and `.notes` then says so.

    Returns
    -------
    OOM
        The OOM in the generic case, which is its `.region`.

    Examples
    --------
    >>> import exactproc as xp
    >>> len(xp.canonical_oom(xp.catalog.example_2_19()).states)
    2

    References
    ----------
    Löhr (2009), Definition 2.33; Jaeger (2000).
    """
    runs.common_region(model)
    rounding.require_firm_rank(model)
    default = MAX_SHIFTED_FORMULA_BITS if model.parameters else MAX_SHIFTED_BITS
    most = {None: default, True: inf, False: -1}[shifted]
    region, ((initial, matrices, final), is_shifted) = runs.structure(
        lambda m: spans.smallest(m.lumped.series, most), model
    )
    found = OOM.of(Machine(matrices, initial, final), model.symbol_labels, region, model)
    return found if is_shifted or shifted is False else found._set(notes=(_UNSHIFTED,))


class HankelMatrix(list[list[Value]]):
    """Rows of Values P(uv). Rows and columns both run through `words`, shortest first."""

    words: list[tuple[Label, ...]]


def hankel_matrix(model: Model, n: int) -> HankelMatrix:
    """P(uv) for all words u and v of length at most n, the empty word first.

    Parameters
    ----------
    model
        An HMM or an OOM.
    n
        The greatest length of a word.

    Returns
    -------
    HankelMatrix
        A list of rows of Values. Its `.words` label both the rows and the columns.

    Examples
    --------
    >>> import exactproc as xp
    >>> xp.hankel_matrix(xp.catalog.golden_mean(p="1/2"), 1)
    [[1, 1/3, 2/3], [1/3, 0, 1/3], [2/3, 1/3, 1/3]]

    References
    ----------
    Löhr (2009), Definition 2.35.
    """
    runs.common_region(model)
    letters = range(len(model.alphabet))
    listed: list[spans.Word] = []
    for size in range(words.length(n) + 1):
        rows = len(listed) + len(letters) ** size
        guards.require("the rows of a Hankel matrix", rows, MAX_HANKEL_WORDS, "take shorter words")
        listed += product(letters, repeat=size)
    found, region = runs.run(lambda m: spans.hankel_block(m.series, listed, listed), model)

    def entry(i: int, j: int) -> Value:
        return Value.by_cases(
            [(r, h if isinstance(h, Unknown) else h[i].get(j, ZERO)) for r, h in found], region
        )

    positions = range(len(listed))
    matrix = HankelMatrix([entry(i, j) for j in positions] for i in positions)
    matrix.words = [model.symbol_labels.spelled(word) for word in listed]
    return matrix
