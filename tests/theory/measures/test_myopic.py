import pytest
from hidden import block_entropies, side_by_side, sticky

import exactproc as xp

MESS3 = xp.catalog.mess3("1/20", "17/20")


def holds(value, number, digits):
    lower, upper = value.bounds(digits)
    return lower - 1e-11 <= number <= upper + 1e-11 and upper - lower <= 10**-digits


@pytest.mark.parametrize(
    ("model", "longest", "digits"),
    [
        (MESS3, 11, 5),
        (xp.HMM(MESS3.edges, initial="A"), 11, 5),
        (sticky(4, 2, 0.8, seed=1), 17, 4),
        (xp.HMM(sticky(4, 2, 0.5, seed=2).edges, initial=3), 17, 4),
    ],
)
def test_every_position_agrees_with_all_words(model, longest, digits):
    blocks = block_entropies(model, longest)
    for n in range(1, longest + 1):
        assert holds(xp.myopic_entropy(model, n, budget=6000), blocks[n] - blocks[n - 1], digits)


@pytest.mark.parametrize("initial", [None, "0 0"])
def test_far_positions_of_a_product_are_its_entropy_rate(initial):
    parts = sticky(2, 2, 0.6, seed=3), sticky(2, 2, 0.5, seed=4)
    rate = sum(float(xp.entropy_rate(part)) for part in parts)
    model = xp.HMM(side_by_side(*parts).edges, initial=initial)
    assert holds(xp.myopic_entropy(model, 300, budget=3000), rate, 4)


def test_a_phase_is_never_forgotten():
    # Even positions repeat a hidden chain through noise, and odd ones are the symbol 2.
    edges = [
        (f"{e.source}", f"{e.target}'", e.symbol, e.probability) for e in sticky(2, 2, 0.7, 5).edges
    ]
    model = xp.HMM([*edges, ("0'", "0", 2, 1), ("1'", "1", 2, 1)], initial="0")
    rate = float(xp.entropy_rate(sticky(2, 2, 0.7, 5)))
    assert holds(xp.myopic_entropy(model, 201, budget=3000), rate, 4)
    assert holds(xp.myopic_entropy(model, 200, budget=3000), 0, 4)


def test_closed_forms_with_parameters():
    model = xp.catalog.even()
    assert xp.myopic_entropy(model, 4) == xp.block_entropy(model, 4) - xp.block_entropy(model, 3)
    chain = xp.catalog.golden_mean()
    assert xp.myopic_entropy(chain, 10_000) == xp.entropy_rate(chain)


def test_an_enclosure_with_parameters_gets_digits_at_a_point():
    far = xp.myopic_entropy(xp.catalog.mess3("1/20", "a"), 60, budget=6000)
    assert not far.is_closed_form and holds(far.subs(a="17/20"), 0.79345755, 4)


def test_positions_count_from_one():
    with pytest.raises(xp.InputError, match="count from 1"):
        xp.myopic_entropy(MESS3, 0)


def test_a_late_position_where_nearly_all_words_are_impossible():
    start = dict.fromkeys("ABC", "1/3")
    model = xp.HMM("A B 1 1; B B 1 5/7; B A 1 2/7; C A 0 1", initial=start)
    late = xp.myopic_entropy(model, 302, budget=1500)  # every symbol but the first is 1
    assert format(late, ".5f").lstrip("-") == "0.00000" and str(late).lstrip("-").startswith("0.0")
