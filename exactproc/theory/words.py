"""Word probabilities, beliefs after a word, and block entropies (thesis, section 2.1.3)."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Iterator
from itertools import chain, islice

from exactproc import guards
from exactproc.algebra import ledger, signs
from exactproc.algebra.cases import Cases
from exactproc.algebra.exact import scalars
from exactproc.algebra.exact.scalars import Scalar
from exactproc.algebra.matrices import linear, products
from exactproc.algebra.matrices.linear import Vector
from exactproc.algebra.matrices.spans import Word
from exactproc.algebra.outcomes import Origin, Unknown
from exactproc.algebra.reals import forms
from exactproc.algebra.reals.forms import Number
from exactproc.algebra.types import WordLike
from exactproc.algebra.values import Value
from exactproc.algebra.verdicts import word_text
from exactproc.errors import InputError, LimitError, UndecidedError
from exactproc.models.distributions import distribution
from exactproc.models.hmm import HMM
from exactproc.models.labels import ByText, Distribution, Label
from exactproc.models.machine import Machine
from exactproc.models.model import Model
from exactproc.theory import endings, runs

MAX_LENGTH = 10_000
"""Of a block, a horizon or a lag. A word that is given may be longer."""

MAX_WORDS = 2**18
"""The most words of one length that are listed, and the most that may lie ahead."""

MAX_STEPS = 2**22
"""The most work, counted as `budget` counts it, that may lie ahead in following all words."""

_TOO_MANY = (
    "there are too many words to follow: their number times the symbols to come may be at most "
    f"{MAX_WORDS:,}, and less with long formulas (ask for a shorter length)"
)

_SURE_GROWTH = 2000
"""If so many words all lead to different vectors, longer ones are taken to do so too."""

_MOST_COUNTED_SETS = 1000
"""Past so many sets of states, counting the words is no quicker than listing them."""


def probability(model: Model, word: WordLike) -> Value:
    """P(w) = μ T_w 1, the probability that the process starts with the word.

    Parameters
    ----------
    model
        An HMM or an OOM.
    word
        Its symbols, written together or listed.

    Returns
    -------
    Value
        A closed form by cases in the parameters.

    Examples
    --------
    >>> coin = HMM([("A", "A", 0, "p"), ("A", "A", 1, "1 - p")])
    >>> probability(coin, "001") == "p^2 (1 - p)"
    True

    References
    ----------
    Löhr (2009), section 2.1.3.
    """
    runs.common_region(model)
    letters = model.symbol_labels.word(word)
    origin = Origin("probability", (model, model.symbol_labels.spelled(letters)))
    return runs.value(lambda machine: machine.probability(letters), origin)


def belief(model: HMM, word: WordLike) -> Distribution:
    """The law of the state after the word was seen, on the region where the word is possible.

    Parameters
    ----------
    model
        The model, with its hidden states.
    word
        Its symbols, written together or listed.

    Returns
    -------
    Distribution
        A mapping from each state to its probability.

    Examples
    --------
    >>> import exactproc as xp
    >>> xp.belief(xp.catalog.even(p="1/2"), "11")
    {'A': 2/3, 'B': 1/3}

    References
    ----------
    Löhr (2009), Definition 2.12.
    """
    letters = runs.require_hmm(model).symbol_labels.word(word)

    def update(machine: Machine) -> Vector:
        _, vector = products.factored(machine.initial, machine.matrices, letters)
        return vector and linear.normalized(vector)

    found, region = runs.run(update, model)
    possible: Cases[Vector] = [case for case in found if case[1]]
    if not possible:
        shown = word_text(model.symbol_labels.spelled(letters[:40])) + "..." * (len(letters) > 40)
        raise InputError(f"the word {shown} has probability 0, so no belief follows it")
    for part, vector in found:
        if not vector:
            region -= part
    origin = Origin("belief", (model, model.symbol_labels.spelled(letters)))
    return distribution(model.state_labels, possible, region, origin)


def length(n: object, subject: str = "a length") -> int:
    """A length, or a like number of steps, given by the user."""
    return guards.whole_number(n, subject, 0, MAX_LENGTH)


def possible_words(machine: Machine, n: int) -> list[tuple[Word, Vector]]:
    """The words of length n with μ T_w ≠ 0, in order, each with that vector."""
    level: list[tuple[Word, Vector]] = [((), machine.initial)]
    for remaining in range(n, 0, -1):
        level = _longer(machine, level, remaining)
    return level


def _longer(
    machine: Machine, level: list[tuple[Word, Vector]], remaining: int
) -> list[tuple[Word, Vector]]:
    require_few(machine, (vector for _, vector in level), remaining)
    longer = (((*word, d), moved) for word, v in level for d, moved in machine.following(v))
    _require_listable(len(level := list(islice(longer, MAX_WORDS + 1))))
    return level


def word_law(machine: Machine, n: int) -> dict[Word, Scalar]:
    """The probabilities of the words of length n, in order. A word that is left out has none."""
    level: list[tuple[Word, Vector]] = [((), machine.initial)]
    before = 1
    for remaining in range(n, 0, -1):
        if endings.are_due(machine, before, len(level), remaining, MAX_WORDS):
            *_, (ends, columns) = endings.columns(machine, remaining)
            table = linear.inner_products([vector for _, vector in level], columns, machine.size)
            return {u + ends[j]: row[j] for (u, _), row in zip(level, table) for j in sorted(row)}
        before, level = len(level), _longer(machine, level, remaining)
    return {word: linear.dot(vector, machine.final) for word, vector in level}


def _require_listable(count: int) -> None:
    guards.require("the number of words to list", count, MAX_WORDS, "ask for a shorter length")


def _count_words(machine: Machine, n: int) -> None:
    """Refuses too many words of an HMM, which are counted by the states that they can lead to."""
    level = Counter([frozenset(machine.initial)])
    for _ in range(n):
        longer, total = Counter[frozenset[int]](), 0
        for states, count in level.items():
            targets: dict[int, set[int]] = {}
            for symbol, row in chain.from_iterable(machine.leaving[g] for g in states):
                targets.setdefault(symbol, set()).update(row)
            _require_listable(total := total + count * len(targets))
            for reached in targets.values():
                longer[frozenset(reached)] += count
        if longer == level or len(longer) > _MOST_COUNTED_SETS:
            return
        level = longer


def require_few(machine: Machine, vectors: Iterable[Vector], remaining: int) -> None:
    """Refuses to go on for that many symbols, if it is too much even without further growth."""
    symbols = max(map(len, machine.leaving))
    work = [symbols + sum(map(scalars.weight, v.values())) for v in vectors]
    if len(work) * remaining > MAX_WORDS or sum(work) * remaining > MAX_STEPS:
        raise LimitError(_TOO_MANY)


def _require_slow_growth(count: int, factor: float, remaining: int) -> None:
    """Refuses now what `require_few` would later, if the words go on multiplying as they do."""
    if any(count * factor**k * (remaining - k) > 1.25 * MAX_WORDS for k in range(remaining)):
        raise LimitError(_TOO_MANY)


def word_distribution(model: Model, n: int) -> dict[tuple[Label, ...], Value]:
    """The probability of each word of length n that is possible somewhere on the region.

    Parameters
    ----------
    model
        An HMM or an OOM.
    n
        The length of the words.

    Returns
    -------
    dict
        A mapping from each word, as a tuple of symbols, to its probability.

    Examples
    --------
    >>> import exactproc as xp
    >>> xp.word_distribution(xp.catalog.golden_mean(p="1/2"), 2)
    {(0, 1): 1/3, (1, 0): 1/3, (1, 1): 1/3}

    References
    ----------
    Löhr (2009), section 2.1.3.
    """

    def probabilities(machine: Machine) -> dict[Word, Scalar]:
        if isinstance(model, HMM):
            _count_words(machine, length(n))
        return word_law(machine, length(n))

    found, region = runs.run(probabilities, model)
    known = [law for _, law in found if not isinstance(law, Unknown)]
    return ByText(
        {
            model.symbol_labels.spelled(word): Value.by_cases(
                [(r, x if isinstance(x, Unknown) else x.get(word, scalars.ZERO)) for r, x in found],
                region,
            )
            for word in sorted({word for law in known for word, x in law.items() if x})
        }
    )


def entropy_of_block(machine: Machine, n: int) -> Number:
    """−Σ P(w) log P(w) over the words of length n."""
    return block_entropies(machine, [n])[n]


@ledger.generic("0 log 0 = 0, and equal vectors are merged only to save work")
def block_entropies(
    machine: Machine, lengths: Collection[int], is_oom: bool = False
) -> dict[int, Number]:
    """Those of some lengths. Words that lead to the same vector are followed together.

    For an OOM, it raises UndecidedError if one of these words has a negative probability.
    """
    found = {}
    for n, masses in _counted_masses(machine, lengths):
        if is_oom and any(signs.sign(x) < 0 for x in scalars.unique(x for x, _ in masses)):
            raise UndecidedError(f"the OOM gives a word of length {n} a negative probability")
        found[n] = forms.total(forms.log(x) * (x * -count) for x, count in masses if x)
    return found


def _counted_masses(
    machine: Machine, lengths: Collection[int]
) -> Iterator[tuple[int, list[tuple[Scalar, int]]]]:
    """For each length, the probabilities of its words, each with how many words have it."""
    level, before = [(machine.initial, 1)], 1
    for n in range((longest := max(lengths)) + 1):
        vectors = [vector for vector, _ in level]
        if n in lengths:
            yield n, [(next(linear.dots(v, [machine.final])), count) for v, count in level]
        if endings.are_due(machine, before, len(level), longest - n, MAX_WORDS):
            for k, (_, columns) in enumerate(endings.columns(machine, longest - n), n + 1):
                if k in lengths:
                    table = zip(linear.inner_products(vectors, columns, machine.size), level)
                    yield k, [(row[j], count) for row, (_, count) in table for j in sorted(row)]
            return
        if n < longest:
            require_few(machine, vectors, longest - n)
            if len(level) >= _SURE_GROWTH and all(count == 1 for _, count in level):
                _require_slow_growth(len(level), len(level) / before, longest - n)
            before = len(level)
            level = _merged((y, count) for x, count in level for _, y in machine.following(x))


def _merged(counted: Iterable[tuple[Vector, int]]) -> list[tuple[Vector, int]]:
    merged: dict[Hashable, tuple[Vector, int]] = {}
    for vector, count in counted:
        key = frozenset((state, scalars.key(x)) for state, x in vector.items())
        merged[key] = vector, count + merged.get(key, (vector, 0))[1]
    return list(merged.values())
