from itertools import product

import numpy as np
import pytest
from hidden import block_entropies, matrices, sticky

import exactproc as xp


def loss(model, successors, laws=None):
    """The long-run cross-entropy of an automaton, by powers of the chain on pairs."""
    steps, count = matrices(model), len(successors)
    size = steps.shape[1]
    chain = np.zeros((count, size, count, size))
    for q, d in product(range(count), range(len(steps))):
        chain[q, :, successors[q][d]] += steps[d]
    lazy = (chain.reshape(count * size, -1) + np.eye(count * size)) / 2
    joint = np.linalg.matrix_power(lazy, 2**14)[0].reshape(count, size) @ steps.sum(axis=2).T
    laws = (joint + 1e-99) / (joint + 1e-99).sum(axis=1, keepdims=True) if laws is None else laws
    return -(joint * np.log(laws)).sum()


def loss_of(model, predictor):
    shape = len(predictor.states), len(model.alphabet)
    successors, laws = np.zeros(shape, int), np.ones(shape)
    for source, target, symbol, p in predictor.edges:
        successors[source, symbol], laws[source, symbol] = target, float(p)
    return loss(model, successors, laws)


def test_no_automaton_of_two_states_does_better():
    model = sticky(4, 3, 0.9, seed=21)
    best = min(loss(model, np.reshape(moves, (2, 3))) for moves in product(range(2), repeat=6))
    assert loss_of(model, xp.predictor(model, 2)) < best + 1e-6


def test_the_loss_falls_to_the_entropy_rate():
    model = xp.catalog.mess3("1/20", "17/20")
    gaps = [loss_of(model, xp.predictor(model, n)) - 0.7934575 for n in (1, 3, 40)]
    _, one, two = block_entropies(model, 2)
    assert gaps[0] == pytest.approx(one - 0.7934575, abs=1e-6)
    assert two - one - 0.7934575 + 1e-6 > gaps[1] > 1e-3 > gaps[2] > 0


def test_a_predictor_is_an_ordinary_model(tmp_path):
    found = xp.predictor(sticky(4, 3, 0.9, seed=22), 6)
    xp.save(found, tmp_path / "predictor.toml")
    assert xp.load(tmp_path / "predictor.toml") == found and len(found.states) == 6
    assert xp.is_unifilar(found) and xp.entropy_rate(found).is_closed_form


def test_an_epsilon_machine_that_fits_is_returned():
    even = xp.catalog.even(p="1/3")
    assert xp.equivalent(xp.predictor(even, 5), even)
    assert len(xp.predictor(even, 1).states) == 1


@pytest.mark.parametrize(
    "model",
    [
        xp.HMM("A A 0 1/2; A B 0 1/2; B B 0 1 - 1e-400; B A 1 1e-400"),
        xp.HMM("A A 0 1/2; A B 0 1/2; B B 0 1/2; B A 1 1/2; C C 2 1", initial=["1/4", 0, "3/4"]),
    ],
)
def test_no_word_of_the_process_is_forbidden(model):
    found = xp.word_distribution(xp.predictor(model, 3), 4)
    assert set(xp.word_distribution(xp.stationary(model), 4)) <= set(found)


@pytest.mark.parametrize(
    ("model", "states", "message"),
    [
        (xp.catalog.even(), 2, "the model has p"),
        (xp.catalog.even(p="1/2"), 0, "1 or more"),
        (xp.catalog.even(p="1/2"), 2.5, "whole number"),
        (xp.catalog.even(p="1/2"), 10**9, "at most 100,000"),
    ],
)
def test_bad_requests_are_explained(model, states, message):
    with pytest.raises((xp.InputError, xp.LimitError), match=message):
        xp.predictor(model, states)
