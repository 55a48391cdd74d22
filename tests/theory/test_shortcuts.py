"""What large models spare themselves, against the same answers worked out in full."""

import re
from fractions import Fraction
from functools import partial
from itertools import product

import pytest

import exactproc as xp
from benchmarks import families
from exactproc.algebra.exact.scalars import ONE
from exactproc.algebra.matrices import spans
from exactproc.theory.futures import Futures


def fuses(length, ends):
    """State (k, i) emits zeros until i = 0, and then a last 1 with probability `ends[k]`."""
    edges = [("end", "end", 0, 1)]
    for k, x in enumerate(ends):
        edges += [(f"{k}.{i}", f"{k}.{i - 1}", 0, 1) for i in range(1, length)]
        edges += [(f"{k}.0", "end", 1, x), (f"{k}.0", "end", 0, f"1 - ({x})")]
    return edges


def test_beliefs_that_agree_on_short_words_are_compared_on_all():
    model = xp.HMM(fuses(30, ["1/4", "1/2", "3/4"]), initial="0.29")
    low, middle, high = (model.states.index(f"{k}.29") for k in range(3))
    futures = Futures(model.general)
    beliefs = [{0: ONE}, {low: ONE}, {middle: ONE}, {low: ONE / 2, high: ONE / 2}, {high: ONE}]
    assert [beliefs.index(futures.key(y)) for y in beliefs] == [0, 1, 2, 2, 4]
    assert Futures(model.general).is_null({low: ONE, high: ONE, middle: -2 * ONE})
    assert not Futures(model.general).is_null({low: ONE, middle: -ONE})


@pytest.mark.parametrize("start", [1, 19])
def test_large_models_merge_at_special_values(start):
    law = [("1/2", xp.HMM(fuses(20, [x]), initial=f"0.{start}")) for x in ("p", "1/3")]
    found = xp.prediction_dynamic(law, 0)
    assert len(found) == 2
    assert found.region == "0 < p < 1, p != 1/3"


def test_a_large_generator_is_predictive_just_where_it_is_the_model():
    def ring(x):
        edges = [(i, (i + 1) % 20, 0, 1) for i in range(1, 20)]
        return xp.HMM([*edges, (0, 1, 1, x), (0, 1, 0, f"1 - {x}")])

    model = ring("1/3")
    assert xp.is_predictive(xp.canonical_memory(model), ring("p"), model).holds_on == "p = 1/3"


@pytest.mark.parametrize("seed", range(6))
def test_a_rank_that_is_seen_is_there(seed):
    series = xp.HMM(families.redundant(families.sparse(3, 3, seed), seed)).general.series
    rank = len(spans.hankel_basis(series)[0])
    assert [spans.rank_is_seen_above(series, k) for k in (rank - 1, rank)] == [True, False]


@pytest.mark.parametrize("entries", list(product([0, 1, 3], repeat=4)))
def test_a_power_has_the_fixed_points_of_its_matrix(entries):
    a, b, c, d = (Fraction(x, 7) for x in entries)
    edges = [(0, 0, 0, a), (0, 1, 0, b), (1, 0, 0, c), (1, 1, 0, d)]
    model = xp.HMM([*edges, (0, 1, 1, 1 - a - b), (1, 0, 1, 1 - c - d)])
    square = [a * a + b * c, b * (a + d), c * (a + d), d * d + b * c]
    edges = [(k // 2, k % 2, 0, x) for k, x in enumerate(square)]
    squared = xp.HMM([*edges, (0, 1, 1, 1 - sum(square[:2])), (1, 0, 1, 1 - sum(square[2:]))])
    if any(square):
        f, g = xp.update_map(model, 0) ** 2, xp.update_map(squared, 0)
        for x, y in zip(f.fixed_points(), g.fixed_points(), strict=True):
            assert x == y if y.is_known else not x.is_known
        assert f.is_increasing().status == g.is_increasing().status


def test_a_large_canonical_oom_has_small_entries_and_says_so():
    model = xp.HMM(families.redundant(families.unifilar(90, 1), 1))
    found = xp.canonical_oom(model)
    assert found.notes and len(found.states) == xp.dimension(model)
    for word in ("0", "0110", "111010"):
        assert xp.probability(found, word) == xp.probability(model, word)


@pytest.mark.parametrize("shifted", [True, False])
def test_either_basis_is_smallest_just_where_it_says(shifted):
    model = xp.HMM.from_markov_chain([["1 - p", "p"], ["p", "1 - p"]])
    found = xp.canonical_oom(model, shifted=shifted)
    assert found.region == "0 < p < 1, p != 1/2" and not found.notes
    assert xp.equivalent(xp.OOM(found.operators, found.initial, found.final), model)


def test_many_special_cases_are_left_out_untried(monkeypatch):
    model = xp.HMM(families.sparse(3, 3, 31, "p"))
    tried = xp.finite_history_states(model, 3)
    monkeypatch.setattr("exactproc.algebra.cases.MAX_TRIED_CASES", 0)
    untried = xp.finite_history_states(model, 3)
    assert untried == tried and untried.region == tried.region != model.region


def test_a_far_lag_is_refuted_by_numbers_of_its_own_size():
    chain = xp.HMM.from_markov_chain([["2/7", "5/7"], ["3/5", "2/5"]])
    memory = xp.Memory([0, 40], lambda now, then: now * then)
    reason = xp.is_markov_memory(memory, chain).reason
    event, ours, theirs = re.fullmatch(r"P\((.*)\) is (\S+), .* gives (\S+)", reason).groups()
    (t, a), (_, b), (_, c) = (map(int, x) for x in re.findall(r"M_(\S+) = (\d)", event))
    law = partial(xp.memory_probability, memory, chain)
    assert law({t: a, 0: b, 1: c}) == ours != theirs
    assert law({t: a, 0: b}) * law({0: b, 1: c}) / law({0: b}) == theirs


def test_a_memory_process_that_is_too_large_to_build_is_still_refuted(monkeypatch):
    monkeypatch.setattr("exactproc.theory.memories.couplings.MAX_TRACKED_STATES", 0)
    last = xp.Memory([0], lambda symbol: symbol)
    assert xp.is_markov_memory(last, xp.catalog.even()).status == "refuted"
    assert xp.is_markov_memory(last, xp.catalog.golden_mean()).status == "proved"


def test_a_memory_of_the_last_symbols_holds_their_entropy_less_their_rate():
    model = xp.HMM(families.unifilar(4, 31))
    for lags in ([0], [1, 0]):
        memory = xp.Memory(lags, lambda *symbols: symbols)
        found = xp.memory_information(memory, model)
        assert found.is_closed_form
        assert 0 < found - xp.memory_information(memory, model, 9) < "1/100"


def test_the_information_of_any_memory_is_enclosed():
    model = xp.HMM(families.unifilar(4, 31, "p"))
    noisy = xp.Memory([0], lambda x: {x: "9/10", 1 - x: "1/10"})
    found = xp.memory_information(noisy, model).subs(p="1/2")
    lower, upper = found.bounds(3)
    short = xp.memory_information(noisy, model.subs(p="1/2"), 8)
    assert not found.is_closed_form and upper - lower < 1e-3
    assert short < upper < short + "1/100"


@pytest.mark.parametrize("names", ["", "p"])
def test_words_that_are_met_in_the_middle_have_their_own_probabilities(names):
    model = xp.HMM(families.sparse(17, 2, 1, names) if names else families.sparse(4, 2, 1))
    law = xp.word_distribution(model, 7)
    assert list(law) == sorted(law) and sum(law.values()) == 1
    assert all(law[word] == xp.probability(model, word) for word in list(law)[::11])
    curve = xp.block_entropy_curve(model.subs(dict.fromkeys(names, "1/3")), 7)
    assert curve[7] == xp.entropy(x.subs(dict.fromkeys(names, "1/3")) for x in law.values())
