"""`for_all` proves only what holds at every parameter value, and keeps what it has finished."""

import os
import signal
import threading
from concurrent.futures import ProcessPoolExecutor
from itertools import repeat

import pytest

import exactproc as xp

SMALL = xp.machines(range(1, 3))
CHAIN = xp.catalog.binary_markov_chain()  # a coin exactly where p + q = 1


def test_a_true_statement():
    verdict = xp.for_all(SMALL, lambda m: xp.prove(xp.dimension(m), "<=", len(m.states)))
    assert verdict
    assert (verdict.proved, verdict.unknown, list(verdict.remaining)) == (18, {}, [])
    assert "every unifilar HMM with up to 2 states on 2 symbols, at all prob" in verdict.reason


@pytest.mark.parametrize("jobs", [None, 2])
def test_the_counterexample_is_a_smallest_one(jobs):
    def rare_ones(model):
        return xp.prove(xp.probability(model, "11") + xp.probability(model, "00"), ">=", "1/2")

    verdict = xp.for_all(xp.machines(range(1, 5)), rare_ones, jobs=jobs)
    assert verdict.counterexample.model.name == "A B 0; B A 1"
    assert verdict.status == "refuted"


@pytest.mark.parametrize(
    "generically_true",
    [
        lambda m: len(xp.epsilon_machine(m).states) == 2,
        lambda m: xp.prove(xp.dimension(xp.epsilon_machine(m)), "==", 2),
        lambda m: xp.dimension(m) != 1,
        lambda m: not xp.prove(xp.dimension(m), "<", 2),
        lambda m: xp.prove(xp.dimension(m), "<", 2).status == "refuted",
        lambda m: xp.prove(xp.excess_entropy(m), "==", 0).status != "proved",
        lambda m: xp.prove(xp.dimension(m), "<", 2).counterexample is not None,
        lambda m: xp.prove(xp.dimension(m), "<", 2).holds_on != m.region,
        lambda m: [False] if xp.dimension(m) == 1 else [True],
        lambda m: [len(e.states) == 2 for _, e in xp.by_cases(xp.epsilon_machine, m)],
    ],
)
def test_a_special_value_refutes(generically_true):
    witness = xp.for_all([CHAIN], generically_true).counterexample
    assert witness.parameters["p"] + witness.parameters["q"] == 1
    assert witness.model.parameters == ()
    assert xp.dimension(witness.model) == 1


@pytest.mark.parametrize(
    "true",
    [
        lambda m: xp.prove(xp.dimension(m), "==", len(xp.epsilon_machine(m).states)),
        lambda m: xp.dimension(m) == 1 or xp.dimension(m) == 2,
        lambda m: [xp.equivalent(e, m) for _, e in xp.by_cases(xp.epsilon_machine, m)],
        lambda m: xp.equivalent(xp.mixture([("w", m), ("1 - w", m)]), m),
    ],
)
def test_what_holds_case_by_case_is_proved(true):
    assert xp.for_all([CHAIN], true)


def test_a_verdict_about_a_part_proves_nothing():
    half = xp.prove("p", "<", "1/2", assume="0 < p < 1/2")
    assert xp.for_all([CHAIN], lambda m: half).status == "unknown"


def test_a_false_comparison_gives_a_point_at_which_it_is_false():
    witness = xp.for_all(SMALL, lambda m: xp.probability(m, "01") <= "1/5").counterexample
    assert len(witness.model.states) == 1
    assert xp.probability(witness.model, "01") > "1/5"


def test_an_assertion_refutes():
    def statement(model):
        assert len(model.edges) < 4
        return True

    assert len(xp.for_all(SMALL, statement).counterexample.model.edges) == 4


def test_unknown_graphs_are_listed():
    def statement(model):
        if len(model.edges) == 4:
            raise xp.UndecidedError("too hard")
        return 1 / (len(model.edges) - 1) > 0

    verdict = xp.for_all(SMALL, statement)
    assert verdict.status == "unknown"
    assert sorted(len(m.edges) for m in verdict.unknown) == [1, 1, *[4] * 6]
    assert "[A A 0]: ZeroDivisionError" in verdict.reason
    assert verdict.proved == 10


@pytest.mark.parametrize("jobs", [None, 1])
def test_ctrl_c_keeps_what_is_finished(jobs):
    parent = os.getpid()

    def statement(model):
        if len(model.edges) == 4:
            os.kill(parent, signal.SIGINT)
            threading.Event().wait(30)
        return True

    verdict = xp.for_all(SMALL, statement, jobs=jobs)
    assert (verdict.status, verdict.proved, len(verdict.remaining)) == ("unknown", 12, 6)
    assert list(verdict.remaining) == list(SMALL)[12:]
    assert xp.for_all(verdict.remaining, xp.is_unifilar).proved == 6


def test_a_crash_costs_one_graph():
    def statement(model):
        return os._exit(1) if model.name == "A B 0; B A 1" else xp.is_unifilar(model)

    verdict = xp.for_all(SMALL, statement, jobs=2)
    assert ([m.name for m in verdict.unknown], verdict.proved) == (["A B 0; B A 1"], 17)


def test_an_executor_that_breaks_loses_nothing_finished():
    family = xp.machines(range(1, 4))
    with ProcessPoolExecutor(1) as executor:
        assert xp.for_all(SMALL, lambda m: xp.is_unifilar(m), executor)
        verdict = xp.for_all(family, lambda m: len(m.states) < 3 or os._exit(1), executor)
    assert (verdict.status, verdict.proved) == ("unknown", 18)
    assert len(verdict.unknown) + len(verdict.remaining) == 142


def test_too_large_a_family_is_refused_with_its_size():
    with pytest.raises(xp.LimitError, match="79,672,638 unifilar graphs"):
        xp.for_all(xp.machines(7), xp.is_unifilar)
    with pytest.raises(xp.LimitError, match="limit of 5"):
        xp.for_all(repeat(CHAIN), xp.is_unifilar, limit=5)


def test_bad_input():
    lock = threading.Lock()
    for arguments, options in [
        ((xp.is_unifilar, SMALL), {}),
        ((3, xp.is_unifilar), {}),
        (([], xp.is_unifilar), {}),
        ((["even"], xp.is_unifilar), {}),
        ((SMALL, xp.entropy_rate), {}),
        ((SMALL, lambda m: []), {}),
        ((SMALL, xp.is_unifilar, 2), {}),
        ((SMALL, xp.is_unifilar), {"jobs": 0}),
        ((SMALL, lambda m: lock.locked()), {"jobs": 1}),
    ]:
        with pytest.raises(xp.InputError):
            xp.for_all(*arguments, **options)


def test_one_counterexample_does_not_prove_that_a_statement_fails_on_every_machine():
    machines = xp.machines(2)
    assert (~xp.for_all(machines, lambda m: xp.crypticity(m) == 0)).status == "unknown"
    assert (~xp.for_all(machines, xp.is_unifilar)).status == "refuted"


def test_models_that_are_equal_at_one_point_are_not_proved_to_differ():
    coin, fair = xp.HMM("A A 0 p; A A 1 1-p"), xp.HMM("A A 0 1/2; A A 1 1/2")
    assert coin != fair == coin.subs(p="1/2")
    assert xp.for_all([coin], lambda m: m != fair).status != "proved"
    assert xp.for_all([coin], lambda m: fair not in [m]).status != "proved"
    assert xp.for_all([coin.restricted("p < 1/2")], lambda m: m != fair).status == "proved"
    free, fixed = (
        xp.HMM("A A 0 1/2; A B 1 1/2; B A 1 1", initial=[x, f"1 - {x}"]) for x in ("p", "1/2")
    )
    assert xp.for_all([free], lambda m: m != fixed).status != "proved"
    assert xp.for_all([coin], lambda m: xp.as_oom(m) != xp.as_oom(fair)).status != "proved"
