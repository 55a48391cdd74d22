"""The anatomy, the two sums and the rates of two processes, against brute force over words."""

from fractions import Fraction
from itertools import product
from math import log
from random import Random

import numpy as np
import pytest

import exactproc as xp
from exactproc import catalog

ANATOMY = [
    *(xp.predicted_information, xp.ephemeral_information, xp.bound_information),
    *(xp.enigmatic_information, xp.exogenous_information, xp.elusive_information),
]
BUDGET = 2000


def hidden(seed, states, symbols=2, stay=2, zeros=0):
    random, edges = Random(seed), []
    for g in range(states):
        row = {
            (h, d): random.randint(1, 9) * (stay if h == g else 1) * (3 if d == h % symbols else 1)
            for h, d in product(range(states), range(symbols))
            if random.random() >= zeros or (h, d) == ((g + 1) % states, 0)
        }
        edges += [(g, h, d, Fraction(x, sum(row.values()))) for (h, d), x in row.items()]
    return xp.HMM(edges)


def paired(a, b):
    """Two independent processes, read as one."""
    pairs = product(a.edges, b.edges)
    return xp.HMM(
        [(f"{g}{i}", f"{h}{j}", f"{d}{e}", x * y) for (g, h, d, x), (i, j, e, y) in pairs]
    )


def joint(model, n, alphabet=None):
    """P(word, last state), with an axis for each symbol."""
    states, symbols = list(model.states), [str(d) for d in alphabet or model.alphabet]
    matrices = np.zeros((len(states), len(symbols), len(states)))
    for g, h, d, x in model.edges:
        matrices[states.index(g), symbols.index(str(d)), states.index(h)] = float(x)
    law = np.array([float(model.initial[g]) for g in states])
    for _ in range(n):
        law = np.tensordot(law, matrices, 1)
    return law


def entropy(masses):
    return -(masses[masses > 0] * np.log(masses[masses > 0])).sum()


def middle_symbol(model, n):
    words = joint(model, 2 * n + 1).sum(axis=-1)
    return entropy(words) - entropy(words.sum(axis=n))


def transient(model, n):
    blocks = np.array([entropy(joint(model, k).sum(axis=-1)) for k in range(n + 1)])
    return np.arange(1, n + 1) @ (
        np.diff(blocks) - xp.entropy_rate(model, budget=BUDGET).estimate()[0]
    )


def synchronization(model, n):
    laws = (joint(model, k) for k in range(n))
    return sum(entropy(law) - entropy(law.sum(axis=-1)) for law in laws)


def log_loss(p, q, n):
    """−Σ P(w) log Q(last symbol | the others), over the words of length n."""
    sums = []
    for k in (n, n - 1):
        ours, theirs = (joint(m, k, q.alphabet).sum(axis=-1) for m in (p, q))
        sums.append(-(ours[ours > 0] * np.log(theirs[ours > 0])).sum())
    return sums[0] - sums[1]


def assert_holds(value, truth, slack, width):
    lower, upper = map(float, value.bounds(9))
    assert lower - slack <= truth <= upper + slack and upper - lower < width


def test_the_published_anatomy_of_the_noisy_random_phase_slip():
    """James, Ellison and Crutchfield (2011) give ρ, r and b."""
    values = [each(catalog.noisy_random_phase_slip("1/2", "1/2"), base=2) for each in ANATOMY]
    assert all(value.is_closed_form for value in values)
    assert format(values[0], ".6f") == "0.479869" and values[1:3] == ["1/6", "1/3"]


@pytest.mark.parametrize(
    "model",
    [
        catalog.golden_mean(p="1/3"),
        catalog.butterfly(),
        catalog.irreversible("1/3", "1/4"),
        catalog.example_2_19(ε="1/3"),
        xp.mixture([("1/3", catalog.periodic("001")), ("2/3", catalog.periodic("01"))]),
    ],
)
def test_closed_forms_of_finite_order_are_those_of_words(model):
    reach = 2 if len(model.alphabet) > 3 else 4
    assert float(xp.ephemeral_information(model)) == pytest.approx(middle_symbol(model, reach))
    assert float(xp.transient_information(model)) == pytest.approx(transient(model, 5))
    machine = xp.epsilon_machine(model)
    assert float(xp.synchronization_information(model)) == pytest.approx(
        synchronization(machine, 5)
    )
    first = entropy(joint(model, 1).sum(axis=-1))
    assert float(
        xp.exogenous_information(model) + xp.ephemeral_information(model)
    ) == pytest.approx(first)
    assert xp.elusive_information(model) + xp.predicted_information(model) == xp.excess_entropy(
        model
    )


def test_a_geometric_sum_is_in_closed_form():
    """The even process is synchronized by its first 0, so the terms halve at every second step."""
    even = catalog.even(p="1/2")
    assert xp.transient_information(even, base=2) == "2 log2(3)"
    assert float(xp.synchronization_information(even)) == pytest.approx(
        synchronization(even, 18), abs=0.01
    )


@pytest.mark.parametrize("make", [catalog.golden_mean, catalog.irreversible, catalog.butterfly])
def test_the_bidirectional_machine_generates_the_process(make):
    machine, model = xp.bidirectional_machine(make()), make()
    assert xp.equivalent(machine, model) and xp.is_invariant(machine)
    both = xp.statistical_complexity(model) + xp.statistical_complexity(model, reverse=True)
    assert xp.entropy(machine.initial) == both - xp.excess_entropy(model)
    assert xp.bidirectional_complexity(model) == both - xp.excess_entropy(model)


def test_infinitely_many_causal_states():
    source = catalog.simple_nonunifilar_source("1/2", "1/2")
    assert format(xp.bidirectional_complexity(source, base=2), ".5f") == "5.27571"
    with pytest.raises(xp.UndecidedError):
        xp.bidirectional_machine(source)
    for measure in (xp.bidirectional_complexity, xp.synchronization_information):
        assert measure(catalog.example_3_26(p="1/8")) == "oo"


@pytest.mark.parametrize(
    ("seed", "states", "zeros"), [(1, 2, 0), (2, 3, 0), (3, 4, 0), (8, 3, 0.3)]
)
def test_enclosures_hold_what_words_give(seed, states, zeros):
    model = hidden(seed, states, zeros=zeros)
    near, far = middle_symbol(model, 6), middle_symbol(model, 8)
    assert_holds(xp.ephemeral_information(model, budget=BUDGET), far, near - far, 1e-3)
    assert_holds(xp.transient_information(model, budget=BUDGET), transient(model, 14), 1e-5, 0.02)


@pytest.mark.parametrize("measure", [*ANATOMY[1:4], xp.transient_information])
def test_independent_processes_add(measure):
    a, b = hidden(4, 2, stay=9), catalog.even(p="1/3")
    assert measure(b).is_closed_form
    middle, radius = (measure(a, budget=BUDGET) + measure(b)).estimate()
    assert_holds(measure(paired(a, b), budget=BUDGET), middle, radius, 0.1)


def test_a_renewal_process_against_its_first_causal_states():
    """After k ones the source's next symbol is 0 with probability k/(2k + 2)."""
    edges = [(k, k + 1, 1, Fraction(k + 2, 2 * k + 2)) for k in range(60)]
    edges += [(k, 0, 0, Fraction(k, 2 * k + 2)) for k in range(1, 60)]
    truncated = xp.synchronization_information(xp.HMM([*edges, (60, 0, 0, 1)]), budget=10**6)
    found = xp.synchronization_information(catalog.simple_nonunifilar_source("1/2", "1/2"))
    assert truncated.is_closed_form
    assert_holds(found, float(truncated), 1e-11, 1e-8)


def test_an_observer_who_is_never_sure():
    coins = catalog.alternating_biased_coins(p="1/50", q="19/20")
    found = xp.synchronization_information(coins, budget=BUDGET)
    assert not found.is_closed_form
    assert_holds(found, synchronization(coins, 19), 1e-7, 1e-4)
    mixed = catalog.coin_mixture("1/50", "19/20")
    assert_holds(xp.transient_information(mixed, budget=BUDGET), transient(mixed, 19), 1e-6, 1e-3)


def test_the_parts_of_a_hidden_process_have_their_signs():
    model = catalog.example_3_26()
    bound, total = (each(model, budget=100) for each in (ANATOMY[2], xp.transient_information))
    assert xp.prove(bound, ">=", 0) and xp.prove(total, ">=", xp.excess_entropy(model, budget=100))
    assert xp.prove(bound, "<=", 0).status == "refuted"


def test_the_divergence_of_two_markov_chains():
    found = xp.relative_entropy_rate(catalog.golden_mean(), catalog.golden_mean(p="q"))
    assert found == "(p log(p/q) + (1 - p) log((1 - p)/(1 - q)))/(2 - p)"


def test_a_forbidden_word_is_infinitely_surprising_only_where_it_occurs():
    source = xp.HMM("A A 1 1/2; A B 0 1/2; B A 1 1-p; B B 0 p", assume="0 <= p < 1")
    found = xp.relative_entropy_rate(source, catalog.golden_mean(p="1/2"))
    assert found.subs(p=0) == 0 and found.subs(p="1e-30") == "oo"
    assert xp.cross_entropy_rate(catalog.mess3("1/9", "1/2"), hidden(1, 2)) == "oo"


def test_a_model_that_never_synchronizes_is_judged_by_its_best_start():
    source = catalog.alternating_biased_coins(p="1/10", q="9/10")
    for odds in (("1/5", "2/3"), ("2/3", "1/5")):
        found = xp.cross_entropy_rate(source, catalog.alternating_biased_coins(*odds))
        best = 0.1 * log(1 / 5) + 0.9 * log(4 / 5) + 0.9 * log(2 / 3) + 0.1 * log(1 / 3)
        assert float(found) == pytest.approx(-best / 2)
    coin, mixed = catalog.biased_coin(p="1/4"), catalog.coin_mixture("1/3", "9/10")
    assert xp.cross_entropy_rate(coin, mixed) == xp.cross_entropy_rate(
        coin, catalog.biased_coin("1/3")
    )


def test_a_start_that_is_not_stationary_can_forbid_a_word():
    golden = catalog.golden_mean(p="1/2")
    assert xp.relative_entropy_rate(golden, xp.HMM(golden.edges, initial="A")) == 0
    assert xp.relative_entropy_rate(golden, xp.HMM(golden.edges, initial="B")) == "oo"


def test_a_hidden_source_under_a_unifilar_model_has_a_closed_form():
    source, chain = hidden(5, 3), catalog.binary_markov_chain("1/5", "1/3")
    assert float(xp.cross_entropy_rate(source, chain)) == pytest.approx(log_loss(source, chain, 2))
    assert xp.relative_entropy_rate(source, source) == 0


@pytest.mark.parametrize(
    ("p", "q"),
    [
        (hidden(1, 2), hidden(2, 2)),
        (hidden(3, 3), hidden(4, 4)),
        (catalog.even(p="1/3"), hidden(5, 3)),
        (catalog.periodic("0011"), hidden(6, 3)),
        (hidden(7, 2), xp.HMM(hidden(8, 3, zeros=0.3).edges, initial=0)),
    ],
)
def test_a_hidden_model_gives_an_enclosure(p, q):
    assert_holds(xp.cross_entropy_rate(p, q, budget=BUDGET), log_loss(p, q, 18), 1e-6, 1e-3)


def test_a_special_line_that_only_touches_the_region():
    """On p = q + 1 the formula for μ is 0/0, and the region has just one point of that line."""
    chain = xp.HMM("A A 0 p; A B 1 1-p; B A 0 q; B B 1 1-q", assume="0 < p <= 1, 0 <= q <= 1")
    coins = xp.HMM(
        "A A 0 p; A A 1 1-p; B B 0 1/2; B B 1 1/2", initial=["1/3", "2/3"], assume="0 <= p <= 1"
    )
    assert xp.cross_entropy_rate(chain, coins).subs(p="1/4", q=0) == "log(4/3)"


def test_unifilar_models_whose_sets_of_possible_states_are_many():
    def edges(odds):
        random, found = Random(2), []
        for g in range(40):
            d, x = random.randrange(2), Fraction(1 + g % odds, odds + 1)
            found += [(g, (g + 1) % 40, d, x), (g, random.randrange(40), 1 - d, 1 - x)]
        return found

    p, q = xp.HMM(edges(7)), xp.HMM(edges(3))
    terms = (p.initial[g] * x * xp.log(x / y) for (g, *_, x), (*_, y) in zip(edges(7), edges(3)))
    assert xp.relative_entropy_rate(p, q) == sum(terms)
    assert xp.cross_entropy_rate(hidden(1, 2), q).is_closed_form


def test_the_budget_bounds_a_model_whose_symbols_permute_its_states():
    def permuting(seed):
        targets = Random(seed).sample(range(200), 200)
        odds = [Fraction(1 + g % 7, 9) for g in range(200)]
        edges = [(g, (g + 1) % 200, 0, x) for g, x in enumerate(odds)]
        return xp.HMM(edges + [(g, targets[g], 1, 1 - x) for g, x in enumerate(odds)])

    assert "budget=" in str(xp.cross_entropy_rate(permuting(1), permuting(2), budget=5000))


@pytest.mark.parametrize("permutes", [False, True])
def test_many_pairs_of_states_give_an_enclosure_of_the_closed_form(permutes):
    def machine(seed, size=18):
        random = Random(seed)
        targets = (
            random.sample(range(size), size) if permutes else random.choices(range(size), k=size)
        )
        odds = [Fraction(random.randint(1, 8), 9) for _ in range(size)]
        edges = [(g, (g + 1) % size, 0, x) for g, x in enumerate(odds)]
        return xp.HMM(edges + [(g, targets[g], 1, 1 - x) for g, x in enumerate(odds)])

    exact, enclosed = (
        xp.cross_entropy_rate(machine(1), machine(2), budget=b) for b in (10**5, 2000)
    )
    assert exact.is_closed_form and not enclosed.is_closed_form
    (lower, upper), (least, most) = enclosed.bounds(9), exact.bounds(20)
    assert lower <= least <= most <= upper < lower + Fraction(1, 10**8)
