"""Memories, against published values and against enumeration of whole windows."""

import oracles
import pytest

import exactproc as xp

COIN = xp.HMM([("A", "A", 0, "1/2"), ("A", "A", 1, "1/2")])
DIE = xp.HMM([("A", "A", d, "1/3") for d in range(3)])
CHAIN = xp.HMM.from_markov_chain([["1 - p", "p"], ["p", "1 - p"]])
STICKY = CHAIN.subs({"p": "1/4"})
EVEN = xp.HMM([("A", "A", 0, "1/2"), ("A", "B", 1, "1/2"), ("B", "A", 1, 1)])
LAG_42 = xp.Memory([0, 42], lambda now, then: now * then)
THREE = xp.Memory([0, 1], lambda now, before: "m1" if now < 2 else "m2" if before == 1 else "m3")
LAST = xp.Memory([0], lambda x: x)


def edges(model):
    return {(e.source, e.target, e.symbol): e.probability for e in model.edges}


def test_lag_42_induces_the_machine_of_figure_3_1():
    assert xp.is_sufficient(LAG_42, COIN)
    induced = xp.induced_hmm(LAG_42, COIN)
    assert induced.initial == {0: "3/4", 1: "1/4"}
    shares = {(0, 0): "1/2", (0, 1): "1/4", (1, 1): "1/4"}
    assert edges(induced) == {(g, h, d): x for g in (0, 1) for (h, d), x in shares.items()}
    assert xp.equivalent(induced, COIN)


def test_lag_42_is_not_markov():
    assert xp.memory_probability(LAG_42, COIN, {0: 1, -42: 1}) == "1/8"
    assert xp.is_markov_memory(LAG_42, COIN).status == "refuted"
    assert {v.status for v in xp.determinism_properties(LAG_42, COIN)} == {"refuted"}
    with pytest.raises(xp.UndecidedError, match="43 symbols"):
        xp.memory_process(LAG_42, COIN)


def test_a_markov_memory_process_need_not_be_unifilar():
    assert xp.is_markov_memory(THREE, DIE)
    assert xp.memory_distribution(THREE, DIE) == {"m1": "2/3", "m2": "1/9", "m3": "2/9"}
    assert {v.status for v in xp.determinism_properties(THREE, DIE)} == {"refuted"}
    assert xp.probability(xp.memory_process(THREE, DIE), ["m1", "m2", "m3"]) == "1/27"


def test_the_last_symbol_of_a_chain_has_all_five_properties():
    assert all(xp.determinism_properties(LAST, CHAIN))
    assert xp.memory_information(LAST, CHAIN) == "log(2) + p*log(p) + (1 - p)*log(1 - p)"


def test_no_window_suffices_for_the_even_process_but_an_automaton_does():
    verdict = xp.is_sufficient(xp.Memory(range(6), lambda window: window), EVEN)
    assert verdict.status == "refuted"
    assert verdict.counterexample.word == (0,)
    parity = xp.Memory.automaton(lambda ones, x: (ones + 1) % 2 if x else 0, 0)
    assert xp.is_sufficient(parity, EVEN)
    assert xp.equivalent(xp.induced_hmm(parity, EVEN), EVEN)
    assert xp.memory_information(parity, EVEN) == "log(3) - 2/3*log(2)"


def test_an_automaton_that_never_forgets_is_refused():
    with pytest.raises(xp.InputError, match="never forgets"):
        xp.is_sufficient(xp.Memory.automaton(lambda total, x: (total + x) % 2, 0), COIN)


def test_a_stochastic_memory_can_predict_without_being_sufficient():
    guess = xp.Memory([0], lambda x: {x: "1 - p", 1 - x: "p"})
    generator = xp.HMM([(g, h, g, "1 - p" if g == h else "p") for g in (0, 1) for h in (0, 1)])
    assert xp.is_predictive(guess, generator, CHAIN)
    assert xp.is_sufficient(guess, CHAIN).holds_on == "p = 1/2"
    assert xp.is_predictive(LAST, generator, CHAIN).status == "refuted"
    for horizon in (1, 3, None):
        information = xp.memory_information(guess, CHAIN, horizon).subs({"p": "1/4"})
        assert information == "5/8*log(5/4) + 3/8*log(3/4)"


def test_lengths_matter_for_finite_histories():
    def step(state, x):
        return x, state == "empty" or not state[1]

    def flipped(state):
        return "empty" if state == "empty" else state[0] ^ (not state[1])

    memory = xp.Memory.finite_history(step, "empty", flipped)
    assert xp.is_sufficient_at_each_length(memory, STICKY)
    assert xp.is_sufficient(memory, STICKY).status == "refuted"
    assert xp.memory_information(memory, STICKY, 1, length=2) == "3/4*log(3) - log(2)"

    plain = xp.Memory.finite_history(lambda _, x: x, 0)
    assert xp.is_sufficient(plain, STICKY)
    assert xp.is_strongly_predictive(plain, STICKY).status == "refuted"
    honest = xp.Memory.finite_history(lambda _, x: x, "empty")
    assert xp.is_strongly_predictive(honest, STICKY)
    assert xp.is_predictive(honest, xp.induced_hmm(honest, STICKY), STICKY)
    first = xp.Memory.finite_history(lambda seen, x: x if seen == "empty" else seen, "empty")
    assert xp.is_sufficient_at_each_length(first, STICKY).status == "refuted"


def test_a_rule_on_whole_histories_is_refuted_or_unknown():
    last = xp.Memory.from_histories(lambda history: history[-1:], 4)
    assert xp.is_strongly_predictive(last, STICKY).status == "unknown"
    assert xp.is_strongly_predictive(last, EVEN).status == "refuted"


@pytest.mark.parametrize("finite", [False, True])
def test_the_canonical_memory_predicts(finite):
    model = xp.HMM(oracles.EXAMPLE_3_29)
    memory = xp.canonical_memory(model, finite)
    assert xp.is_predictive(memory, model, model)
    assert xp.is_sufficient(memory, model).status == "refuted"
    assert xp.is_predictive(memory, model.subs({"ε": "1/2"}), model).holds_on == "ε = 1/2"


def test_the_canonical_memory_of_an_observable_model_induces_it():
    memory = xp.canonical_memory(EVEN)
    assert xp.is_sufficient(memory, EVEN)
    assert xp.induced_hmm(memory, EVEN) == EVEN
    with pytest.raises(xp.InputError, match="another process"):
        xp.is_sufficient(memory, COIN)


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (lambda x: {x: "1/2"}, r"memory of \(0,\): probabilities sum to 1/2"),
        ({0: "a"}, "rule has no entry for 1"),
        (lambda x: None, "gives None for 0"),
        (lambda x: [x], r"gives \[0\] for 0"),
        (lambda x: 1 // x, r"fails on 0 \(ZeroDivisionError"),
        (lambda x, y, z: x, "must take 1 argument"),
        ("x", "a function or a mapping"),
    ],
)
def test_bad_rules_are_named(rule, message):
    with pytest.raises(xp.InputError, match=message):
        xp.is_sufficient(xp.Memory([0], rule), COIN)


def test_bad_questions_are_refused():
    with pytest.raises(xp.InputError, match="not invariant"):
        xp.is_sufficient(LAST, xp.HMM(EVEN.edges, initial="A"))
    with pytest.raises(xp.LimitError):
        xp.Memory([10**9], max)
    with pytest.raises(xp.LimitError):
        xp.memory_probability(LAST, COIN, {0: 1, 10**9: 1})


@pytest.mark.parametrize("keys", [[(0, 0), (0, 1), (1, 0), (1, 1)], ["00", "01", "10", "11"]])
@pytest.mark.parametrize("model", [COIN, xp.HMM("A A 0 1/2; A A 1 1/2")])
def test_tables_are_looked_up_by_text(keys, model):
    memory = xp.Memory([0, 1], dict(zip(keys, "aaab")))
    assert xp.memory_distribution(memory, model) == {"a": "3/4", "b": "1/4"}


def test_none_can_be_the_start():
    memory = xp.Memory.finite_history(lambda _, x: x, None)
    assert xp.is_strongly_predictive(memory, STICKY)
    assert xp.memory_distribution(memory, STICKY, 0) == {None: 1}


def test_an_oom_stands_for_its_process():
    oom = xp.canonical_oom(STICKY)
    assert xp.is_sufficient(LAST, oom)
    assert xp.equivalent(xp.induced_hmm(LAST, oom), STICKY)


def test_failing_everywhere_is_more_than_being_refuted():
    late = xp.is_sufficient(xp.Memory([1], lambda x: x), CHAIN)
    assert (~late).counterexample.parameters == {"p": "1/2"}
    assert (~late).holds_on == "0 < p < 1, p != 1/2"
    assert ~xp.is_unifilar(xp.induced_hmm(LAG_42, COIN))
    assert not ~xp.is_sufficient(LAST, CHAIN)
    undecided = xp.is_sufficient(xp.Memory.from_histories(tuple, 2), STICKY)
    assert (~undecided).status == "unknown"


def test_the_prediction_dynamic_conditions_on_the_first_symbol():
    moved = xp.prediction_dynamic(STICKY)
    assert [weight for weight, _ in moved] == ["1/2", "1/2"]
    assert [xp.probability(future, [0]) for _, future in moved] == ["3/4", "1/4"]
    assert len(xp.prediction_dynamic(moved)) == 2
    assert [len(law) for _, law in xp.by_cases(xp.prediction_dynamic, CHAIN)] == [2, 1]


def test_the_prediction_hmm_is_unifilar_and_generates_the_barycentre():
    law = [("1/3", STICKY), ("2/3", COIN)]
    machine = xp.prediction_hmm(law)
    assert len(machine.states) == 4
    assert xp.is_unifilar(machine)
    assert xp.equivalent(machine, xp.mixture(law))


def test_a_length_at_which_only_some_histories_were_followed_is_unknown():
    model = xp.catalog.example_3_26(p="1/8")
    memory = xp.canonical_memory(model, finite=True)
    laws = [xp.memory_distribution(memory, model, length) for length in range(7, 11)]
    known = [all(x.is_known for x in law.values()) for law in laws]
    assert known[0] and not known[-1]
    for length, law, is_known in zip(range(7, 11), laws, known):
        assert not is_known or law == model.initial  # the mean belief is μ at every length
        assert xp.memory_information(memory, model, 1, length=length).is_known == is_known
