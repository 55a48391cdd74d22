"""Whether two models generate the same process (thesis, section 2.2.3)."""

from exactproc.algebra import printing
from exactproc.algebra.exact.scalars import ONE
from exactproc.algebra.matrices import lumping, spans, sparse
from exactproc.algebra.matrices.spans import Word
from exactproc.algebra.verdicts import Finding, Verdict, word_text
from exactproc.models.machine import Machine, side_by_side
from exactproc.models.model import Model
from exactproc.theory import rounding, runs


def equivalent(a: Model, b: Model) -> Verdict:
    """Whether every word has the same probability; if not, a shortest word that differs.

    Parameters
    ----------
    a
        An HMM or an OOM.
    b
        Another. Symbols and parameters are matched by name.

    Returns
    -------
    Verdict
        If it is refuted, `.counterexample.word` is the word, and `.holds_on` is where the processes
        agree.

    Examples
    --------
    >>> import exactproc as xp
    >>> coin = xp.HMM([("A", "A", 0, "1/2"), ("A", "A", 1, "1/2")])
    >>> chain = xp.HMM.from_markov_chain([["1 - p", "p"], ["p", "1 - p"]])
    >>> verdict = equivalent(coin, chain)
    >>> verdict.status, verdict.counterexample.word, verdict.holds_on
    ('refuted', (0, 0), p = 1/2)

    References
    ----------
    Löhr (2009), section 2.2.3.
    """

    def compare(first: Machine, second: Machine) -> Finding:
        first, second = first.lumped, second.lumped
        if (letters := distinguishing_word(first, second)) is None:
            return Finding(True, "every word has the same probability in both models")
        letters = rounding.telling_word(a, b, letters)
        word = runs.common_alphabet(a, b).spelled(letters)
        x, y = (printing.number_text(m.probability(letters)) for m in (first, second))
        return Finding(False, f"the word {word_text(word)} has probability {x} against {y}", word)

    return runs.verdict(compare, "equivalent", a, b)


def distinguishing_word(first: Machine, second: Machine) -> Word | None:
    """A shortest word on which the difference of the two laws is not zero."""
    if isinstance(first.matrices[0], sparse.Sparse) and _share_a_future(first, second):
        return None
    return spans.first_nonzero(side_by_side([(ONE, first), (-ONE, second)]).series)


def _share_a_future(first: Machine, second: Machine) -> bool:
    """Whether both start from their one invariant law, and two of their states are seen alike.

    Each process is then the long run from that state, so the costly laws are not needed.
    """
    if first.given_initial is not None or second.given_initial is not None:
        return False
    both = side_by_side([(ONE, first.starting({})), (ONE, second.starting({}))])
    classes = lumping.classes(both.matrices, both.final)
    return not set(classes[: first.size]).isdisjoint(classes[first.size :])
