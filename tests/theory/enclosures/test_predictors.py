from fractions import Fraction
from random import Random

import numpy as np
import pytest
from enclosed import block_bounds, machine, overlaps
from flint import arb, ctx, fmpq
from hidden import side_by_side, sticky
from oracles import random_model

import exactproc as xp
from exactproc.algebra.reals import balls
from exactproc.theory import enclosures
from exactproc.theory.enclosures import birch
from exactproc.theory.enclosures.predictors import automata, excess, floats, rate
from exactproc.theory.enclosures.predictors.floats import Kernel, Law, Partition
from exactproc.theory.enclosures.predictors.operators import Operators

IN_FLOATS = [
    (rate.entropy_rate, enclosures.entropy_rate),
    (excess.excess_entropy, enclosures.excess_entropy),
]


def two_states(flip, back, noise):
    moves = [[f"1 - {flip}", flip], [back, f"1 - {back}"]]
    return xp.HMM.from_state_emitting(moves, [[f"1 - {noise}", noise], ["1/3", "2/3"]])


def width(ball):
    return 2 * float(ball.rad())


@pytest.mark.parametrize(
    ("parts", "widths"),
    [
        ((("1/10", "1/5", "1/10"), ("1/20", "1/4", "1/5")), (2e-4, 1e-2)),
        ((("1/2", "1", "0"), ("1/5", "1/5", "1e-300")), (1e-4, 1e-2)),
        ((("1", "1", "1/4"), ("1e-300", "1/2", "1/7")), (1e-6, 1e-4)),
    ],
)
def test_the_measures_of_a_product_are_the_sums(parts, widths):
    one, other = (two_states(*part) for part in parts)
    product = side_by_side(one, other).at({})
    for (method, exact), most in zip(IN_FLOATS, widths, strict=True):
        truth = exact(one.at({}), 40, 3000) + exact(other.at({}), 40, 3000)
        ball = method(product, 40, 1000)
        assert width(truth) < 1e-9 and ball.contains(truth) and width(ball) < most


@pytest.mark.parametrize(("odd", "phase"), [("1/2", 0.0), ("501/1000", np.log(2))])
def test_a_phase_counts_just_if_the_symbols_show_it_however_slowly(odd, phase):
    coins = xp.HMM.from_state_emitting(
        np.roll(np.eye(4, dtype=int), 1, axis=1), [["1/2", "1/2"], [odd, f"1 - {odd}"]] * 2
    )
    ball = excess.excess_entropy(coins.at({}), 40, 100)
    assert abs(float(ball.lower()) - phase) < 1e-6 and ball.lower() <= phase


def test_a_chain_that_hardly_ever_moves_is_a_mixture():
    # With flips of 1e-300 the measures are those of two coins, to within 1e-290.
    model = side_by_side(two_states("1e-300", "3e-300", "1/10"), two_states("1/2", "1/2", "1/3"))
    coins = [xp.entropy([x, f"1 - {x}"]) for x in ("1/10", "1/3", "1/2", "1/4")]
    truth = float(coins[0] * 3 / 4 + coins[1] / 4 + coins[2])
    ball = rate.entropy_rate(model.at({}), 40, 1000)
    assert ball.contains(arb(truth)) and width(ball) < 1e-3
    assert excess.excess_entropy(model.at({}), 40, 300).contains(arb(float(coins[3])))


@pytest.mark.parametrize("size", [4, 7])
def test_forward_against_reversed(size):
    model = sticky(size, 3, 0.8, seed=size)
    for method, _ in IN_FLOATS:
        forward, backward = (method(m.at({}), 40, 1000) for m in (model, xp.reverse(model)))
        assert forward.overlaps(backward) and max(width(forward), width(backward)) < 0.05


@pytest.mark.parametrize("seed", range(6))
def test_random_models_at_small_budgets(seed):
    naive = random_model(Random(seed), 3 + seed % 2)
    model = machine(naive.edges)
    model = model.on(model.support)
    for (method, _), bounds in zip(IN_FLOATS, block_bounds(naive, 4), strict=True):
        assert all(overlaps(method(model, 40, budget), *bounds) for budget in (1, 200))
    assert rate.uncertainty(model, 40, 200).overlaps(birch.uncertainty(model, 40, 500))


def test_any_automaton_with_any_masses_encloses_the_rate():
    one, other = two_states("1/10", "1/5", "1/10"), two_states("1/3", "1/4", "0")
    truth = enclosures.entropy_rate(one.at({}), 40) + enclosures.entropy_rate(other.at({}), 40)
    operators, random = Operators(side_by_side(one, other).at({})), np.random.default_rng(0)
    good = automata.grown(operators, 60)
    count = len(good.beliefs.masses)
    for depth in range(3):
        wrong_moves = good._replace(moves=Partition(random.integers(count, size=4 * count), count))
        masses = good.beliefs.masses * random.uniform(0.5, 1.5, (count, 4))
        masses *= operators.prior.masses / masses.sum(axis=0)
        sharp = good._replace(beliefs=Law(np.resize(np.diag(masses.sum(axis=0)), (count, 4)), 0))
        sharp.beliefs.masses[4:] = 0
        for automaton in (good, wrong_moves, good._replace(beliefs=Law(masses, 0)), sharp):
            assert rate.certified(automaton, depth).contains(truth)


def test_the_front_door_beats_the_tree():
    model = sticky(5, 3, 0.9, seed=9).at({})
    tree, ball = birch.entropy_rate(model, 40, 3000), enclosures.entropy_rate(model, 40, 3000)
    assert tree.overlaps(ball) and balls.accuracy(ball) >= balls.accuracy(tree) + 3


def test_logarithms_against_arb():
    random = np.random.default_rng(1)
    edges = 1 + np.arange(0, 1024, 37) / 1024
    x = np.concatenate([2.0 ** random.uniform(-960, 16, 500), edges, np.nextafter(edges, 0)])
    with ctx.workprec(100):
        errors = [abs(arb(a).log() - b) for a, b in zip(x.tolist(), floats.log(x).tolist())]
    assert floats.LOG_ERROR / 2 < max(map(float, errors)) < floats.LOG_ERROR


def test_the_claimed_errors_cover_an_exact_run():
    model = sticky(3, 2, 0.9, seed=2).at({})
    operators = Operators(model)
    automaton = automata.grown(operators, 5)
    law = Law(
        np.resize(operators.prior.masses, (len(automaton.successors), 3)), operators.prior.error
    )
    law.masses[1:] = 0
    exact = [dict(model.initial), *({} for _ in law.masses[1:])]
    for _ in range(12):
        law, before, exact = automaton.read(law), exact, [{} for _ in exact]
        for source, target, symbol, p in model.edges():
            for q, belief in enumerate(before):
                row = exact[automaton.successors[q, symbol]]
                row[target] = row.get(target, 0) + belief.get(source, 0) * p
    pairs = [
        (law.masses[q, g], row.get(g, fmpq(0))) for q, row in enumerate(exact) for g in range(3)
    ]
    distance = sum(abs(Fraction(x) - Fraction(str(y))) for x, y in pairs)
    assert 0 < distance <= law.error * Fraction(floats.UNIT) < 1e-12
    with ctx.workprec(100):
        truth = -sum(arb(y) * arb(y).log() for _, y in pairs if y)
    ball = floats.entropy(law, Kernel(np.eye(3), 0))
    assert ball.contains(truth) and width(ball) < 1e-9


@pytest.mark.parametrize("masses", [[[1.2, 0.0]], [[np.nan, 1.0]], [[-0.5, 1.5]]])
def test_masses_far_from_the_marginal_prove_nothing(masses):
    law = floats.with_marginal(np.array(masses), Law(np.array([[0.0, 1.0]]), 0))
    assert not floats.entropy(law, Kernel(np.eye(2), 0)).is_finite()


def test_an_algebraic_probability_whose_terms_cancel():
    tiny = two_states("(sqrt(2) - 1)^120", "1/2", "1/10")
    ball = rate.entropy_rate(tiny.at({}), 40, 100)
    assert ball.contains(arb(float(xp.entropy(["1/10", "9/10"])))) and width(ball) < 1e-6


def test_a_sparse_kernel_gives_the_entropy_of_the_dense_product():
    random = np.random.default_rng(5)
    rows = random.random((70, 900)) * (random.random((70, 900)) < 0.03)
    kernel = floats.Kernel(rows / rows.sum(axis=1, keepdims=True), 1000)
    law = Law(random.dirichlet(np.ones(75 * 70)).reshape(75, 70), 1000)
    masses = law.masses @ kernel.rows
    masses = masses[masses > 0]
    assert kernel.sparse_columns is not None
    assert floats.entropy(law, kernel).contains(-float(masses @ np.log(masses)))
