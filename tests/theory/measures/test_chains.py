"""The measures of large Markov chains, against sums over words in floats."""

from collections import defaultdict
from fractions import Fraction
from math import log
from random import Random

import pytest

import exactproc as xp

SIZE = 18


def chain(seed, symbols):
    """Symbol d leads to state d mod SIZE. The last two symbols have proportional columns."""
    random, edges = Random(seed), []
    for g in range(SIZE):
        chosen = {(g + 1) % SIZE, *random.sample(range(symbols - 2), 3)} - {
            symbols - 2,
            symbols - 1,
        }
        counts = {d: random.randint(1, 9) for d in chosen}
        if g % 3 == 0 or g == SIZE - 1:
            counts |= {symbols - 2: 1 + g, symbols - 1: 2 + 2 * g}
        edges += [(g, d % SIZE, d, Fraction(n, sum(counts.values()))) for d, n in counts.items()]
    return edges


def blocks(edges, model, n):
    law = {((), g): float(x) for g, x in model.initial.items()}
    for _ in range(n):
        longer = defaultdict(float)
        for (word, state), x in law.items():
            for _, target, d, p in (edge for edge in edges if edge[0] == state):
                longer[(*word, d), target] += x * p
        law = longer
    return {word: x for (word, _), x in law.items()}


def entropy(law, key=lambda word: word):
    sums = defaultdict(float)
    for word, x in law.items():
        sums[key(word)] += x
    return -sum(x * log(x) for x in sums.values())


@pytest.mark.parametrize(("seed", "symbols"), [(1, SIZE), (2, SIZE + 5)])
def test_measures_are_those_of_three_symbols(seed, symbols):
    model = xp.HMM(edges := chain(seed, symbols))
    law = blocks(edges, model, 3)
    one, two, three = (entropy(law, lambda word, n=n: word[:n]) for n in (1, 2, 3))
    rate, excess = three - two, 2 * one - two
    ephemeral = three - entropy(law, lambda word: word[::2])
    last = symbols - 1
    backward = entropy(law, lambda word: min(word[0], last - 1))
    stored = entropy(law, lambda word: word[0] % SIZE)
    for measure, truth in {
        xp.entropy_rate: rate,
        xp.excess_entropy: excess,
        xp.transient_information: excess,
        xp.synchronization_information: stored,
        xp.predicted_information: one - rate,
        xp.ephemeral_information: ephemeral,
        xp.bidirectional_complexity: stored + backward - excess,
    }.items():
        assert (value := measure(model)).is_closed_form
        assert float(value) == pytest.approx(truth, abs=1e-12), measure.__name__
    summed = xp.ephemeral_information(model, budget=20)
    assert not summed.is_closed_form and float(summed) == pytest.approx(ephemeral, abs=1e-12)
    assert xp.cryptic_order(model) == 1


def test_a_dense_chain_is_enclosed_without_its_reverse():
    random = Random(3)
    counts = [[random.randint(1, 9) for _ in range(42)] for _ in range(42)]
    model = xp.HMM.from_markov_chain([[Fraction(n, sum(row)) for n in row] for row in counts])
    moves = [[n / sum(row) for n in row] for row in counts]
    law = {
        (g, j): float(x) * sum(moves[g][k] * moves[k][j] for k in range(42))
        for g, x in enumerate(model.initial.values())
        for j in range(42)
    }
    second = entropy(law) - entropy(law, lambda pair: pair[0])
    rate, ephemeral = xp.entropy_rate(model), xp.ephemeral_information(model, budget=100)
    assert float(ephemeral) == pytest.approx(2 * float(rate) - second, abs=1e-12)
    ends = [float(f(model)) for f in (xp.excess_entropy, xp.statistical_complexity)]
    assert list(map(float, xp.generative_complexity(model).bounds(6))) == pytest.approx(ends)


def test_chains_with_the_same_two_kernels_do_not_share_an_enclosure():
    def model(first, second):
        """The symbols a and b together are as likely as c, so their targets can be exchanged."""
        edges, size = [], 42  # smaller chains have a general enclosure
        for g in range(size):
            edges += [(g, first, "a", 1 + g), (g, first, "b", 2), (g, second, "c", 3 + g)]
            edges.append((g, (g + 1) % size, f"n{g}", 1 + g * g))
        return xp.HMM(edges, normalize=True)

    one, other = (xp.generative_complexity(model(*ends)) for ends in [(0, 5), (5, 0)])
    assert not (one - other).is_closed_form
    assert (one - xp.generative_complexity(model(0, 5))).is_closed_form
