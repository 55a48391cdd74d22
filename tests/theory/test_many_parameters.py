"""A parameter on every state: special cases are listed or named, and true at every point."""

import pickle
from fractions import Fraction
from itertools import product
from random import Random

import oracles
import pytest

import exactproc as xp
from exactproc.algebra.geometry import search
from exactproc.jobs.tasks import runner
from exactproc.render import analysis
from exactproc.render.styles import Style

BOX = "0 <= p0 < 1, 0 < p1 <= 1, 0 < p2 < 1, 0 < p3 < 1"
SQUARE = "0 <= p <= 1, 0 <= q <= 1"
CYCLE = xp.HMM("A B 0 p; A B 1 1-p; B C 0 q; B C 1 1-q; C A 0 1/2; C A 1 1/2", assume=SQUARE)


def chain(size):
    rows = [[f"p{i}{j}" for j in range(size - 1)] for i in range(size)]
    return xp.HMM.from_markov_chain([[*row, f"1 - {' - '.join(row)}"] for row in rows])


def unifilar(targets, size, **options):
    """State i has the parameter p_i, and goes to `targets(i, symbol)`."""
    states = range(size)
    edges = [(i, targets(i, d), d, f"p{i}" if d else f"1 - p{i}") for i in states for d in (0, 1)]
    return xp.HMM(edges, **options)


ORDER_THREE = unifilar(lambda i, d: (2 * i + d) % 8, size=8)
RING = unifilar(lambda i, d: (i + 1) % 6, size=6)
HIDDEN = xp.HMM(
    "A A 0 a; A B 0 b; A A 1 c; A B 1 1-a-b-c; B A 0 d; B B 0 e; B A 1 f; B B 1 1-d-e-f"
)


def test_cases_are_written_as_an_author_would():
    assert str(xp.dimension(CYCLE)) == "1 if p = q = 1/2, otherwise 3"
    assert str(xp.markov_order(CYCLE)) == (
        "0 if p = q = 1/2; 3 if p = 0 and q = 1 or p = 1 and q = 0; otherwise oo"
    )
    assert xp.dimension(CYCLE).latex() == (
        r"\begin{cases} {1} & \text{if } p = q = \frac{1}{2} \\ {3} & \text{otherwise} \end{cases}"
    )
    assert str(xp.statistical_complexity(RING, base=2)) == (
        "0 if p0 = p1 = p2 = p3 = p4 = p5; 1 if p0 = p2 = p4 and p1 = p3 = p5; "
        "log2(3) if p0 = p3 and p1 = p4 and p2 = p5; otherwise log2(3) + 1"
    )


def test_the_cases_still_partition_the_region():
    (general, three), (special, one) = xp.dimension(CYCLE).cases
    assert (three, one, special) == (3, 1, "p = 1/2, q = 1/2")
    assert general == CYCLE.region - special


CONDITIONS = {
    "p = q": lambda p, q: p == q,
    "p = 0": lambda p, q: p == 0,
    "q = 1": lambda p, q: q == 1,
    "p < 1/3": lambda p, q: 3 * p < 1,
    "p + q < 1": lambda p, q: p + q < 1,
    "p*q = 1/4": lambda p, q: 4 * p * q == 1,
    "q >= p": lambda p, q: q >= p,
    "p != 1/2": lambda p, q: 2 * p != 1,
}


def test_a_decision_list_reads_back(count=5):
    random = Random(14)
    for _ in range(count):
        rules = [random.sample(sorted(CONDITIONS), random.randint(1, 2)) for _ in range(3)]
        text = "".join(f"{k + 5} if {' and '.join(rule)}; " for k, rule in enumerate(rules))
        value = xp.value(f"{text}otherwise p", SQUARE)
        again = xp.value(str(value), value.region)
        for p, q in product([Fraction(k, 4) for k in (0, 1, 2, 4)], repeat=2):
            holding = (k + 5 for k, r in enumerate(rules) if all(CONDITIONS[x](p, q) for x in r))
            assert str(again.subs(p=p, q=q)) == str(next(holding, p))


@pytest.mark.parametrize("text", ["1 if p = 0", "1 if p = 0, q = 0, otherwise 2", "3 unless p = 0"])
def test_an_incomplete_list_is_refused(text):
    with pytest.raises(xp.InputError, match=r"otherwise|named|operator"):
        xp.value(text)


def test_conditions_are_printed_without_the_solver(monkeypatch):
    value = xp.markov_order(chain(3))
    monkeypatch.setattr(search, "witness", lambda cell: pytest.fail("the solver was asked"))
    assert str(value) == "0 if p00 = p10 = p20 and p01 = p11 = p21, otherwise 1"


def test_many_special_cases_are_named():
    assert str(xp.dimension(ORDER_THREE)) == "8 unless the Hankel rank falls"
    assert str(xp.markov_order(chain(4))) == "1 unless two states have the same future"
    assert str(xp.statistical_complexity(HIDDEN)) == (
        "oo unless two states have the same future, or the rank of a word falls"
    )
    assert xp.dimension(ORDER_THREE).is_known


@pytest.mark.parametrize(
    "model",
    [ORDER_THREE, unifilar(lambda i, d: (i + 1) % 4, 4), chain(4)],
    ids=["order 3", "ring", "chain"],
)
def test_substitution_is_true_at_special_points(model):
    """Few distinct values make many states merge. The oracle is the rank of a Hankel block."""
    random, dimension = Random(3), xp.dimension(model)
    difference = xp.statistical_complexity(model, base=2) - xp.entropy_rate(model, base=2)
    found = set()
    for count in (1, 2, 2, 2, 3, 5):
        point = {name: Fraction(1, 4 + random.randrange(count)) for name in model.parameters}
        there = model.subs(point)
        block = xp.hankel_matrix(there, 1 if len(model.alphabet) > 2 else 3)
        found.add(rank := len(oracles.reduced([[Fraction(str(x)) for x in row] for row in block])))
        assert dimension.subs(point) == rank
        direct = xp.statistical_complexity(there, base=2) - xp.entropy_rate(there, base=2)
        assert difference.subs(point) == direct
    assert 1 in found and len(found) > 1


def test_substituting_some_parameters_lists_what_remains():
    order = xp.markov_order(ORDER_THREE)
    assert "unless" in str(order)
    fixed = order.subs({f"p{i}": "s" if i % 2 else "t" for i in range(8)})
    assert str(fixed) == "0 if s = t, otherwise 1"
    assert str(order.restricted(xp.region("p0 = p1 = p2 = p3 = p4 = p5 = p6 = p7"))) == "0"


def test_named_cases_are_worked_out_on_demand():
    model = unifilar(lambda i, d: (2 * i + d) % 4, size=4, assume=BOX)
    order = xp.markov_order(model)
    assert "unless" in str(order)
    for region, x in order.cases:
        assert xp.markov_order(model.subs(shown(next(region.samples())))) == x
    assert {str(x) for _, x in order.cases} == {"0", "1", "2"}
    assert "unless" in str(order)


def test_a_case_that_cannot_be_listed_is_still_computed_at_points():
    ((region, value),) = xp.dimension(ORDER_THREE).cases
    assert region == ORDER_THREE.region
    assert value.subs(dict.fromkeys(ORDER_THREE.parameters, "1/3")) == 1


def test_a_generic_structure_leaves_out_the_cases_that_it_has_not_tried():
    machine = xp.epsilon_machine(ORDER_THREE)
    point = {f"p{i}": Fraction(1, i + 2) for i in range(8)}
    assert len(machine.states) == 8 and point in machine.region
    assert all(point | {f"p{i + 4}": point[f"p{i}"]} not in machine.region for i in range(4))


def test_transients_that_never_recur_need_no_system_of_equations():
    """T = Σ (E + nh − Hₙ), whose terms vanish from the Markov order on."""
    renewal = unifilar(lambda i, d: min(i + 1, 7) * d, size=8)
    general = xp.transient_information(renewal).outline.cases[0][1]
    point = {f"p{i}": Fraction(1, i + 2) for i in range(8)}
    there = renewal.subs(point)
    excess, rate = xp.excess_entropy(there), xp.entropy_rate(there)
    terms = (excess + n * rate - x for n, x in enumerate(xp.block_entropy_curve(there, 7)))
    assert xp.Value.of(general, renewal.region).subs(point) == sum(terms)


def shown(point):
    return {name: xp.Value.of(x) for name, x in point.items()}


def test_an_operation_is_refused_only_where_the_true_operands_fail():
    model = xp.HMM("A A 0 p; A B 1 1-p; B C 0 q; B B 1 1-q; C A 0 r; C B 1 1-r")
    dimension = xp.dimension(model)
    assert str(dimension) == "3 unless the Hankel rank falls"
    with pytest.raises(xp.InputError, match="division by zero") as refusal:
        1 / (dimension - 3)
    where = str(refusal.value).partition(" at ")[2].partition(":")[0]
    assert dimension.restricted(xp.region(where)) == 3
    # The general formula of this divisor vanishes only where the process is a coin.
    divisor = dimension - "3 + (p - q)^2 + (q - r)^2"
    assert (1 / divisor).subs(dict.fromkeys(dimension.parameters, "1/3")) == "-1/2"


def test_a_case_on_which_some_probability_is_always_zero_is_not_run():
    """μ(C) vanishes where p(1 − q) = 1. There the edges into C cancel, as formulas."""
    edges = "A B 0 p; A C 2 1-p; B C 1 q; B A 0 1-q; C D 2 1; D A 2 1"
    parts = [("w", xp.HMM(edges, assume=SQUARE)), ("1 - w", xp.HMM("A A 0 1/2; A A 1 1/2"))]
    complexity = xp.statistical_complexity(xp.mixture(parts), base=2)
    assert all(x.is_known for _, x in complexity.cases)
    assert complexity.subs(p=1, q=0, w="1/2") == 1


def test_a_named_value_crosses_processes():
    twice = pickle.loads(pickle.dumps(2 * xp.dimension(ORDER_THREE)))
    assert str(twice) == "16 unless the Hankel rank falls"
    assert twice.subs(dict.fromkeys(ORDER_THREE.parameters, "1/3")) == 2


def test_a_verdict_is_refuted_at_a_special_point_and_never_proved_from_an_outline():
    twins = unifilar(lambda i, d: i ^ (1 << d), size=4)
    cube = unifilar(lambda i, d: (i + 1) % 8 if d else i ^ 4, size=8)
    for model in (twins, cube):
        verdict = xp.is_state_observable(model)
        assert not xp.is_state_observable(model.subs(verdict.counterexample.parameters))
    assert xp.is_state_observable(twins).holds_on == twins.region - xp.region(
        "p0 = p1 and p2 = p3 or p0 = p2 and p1 = p3 or p0 = p3 and p1 = p2"
    )


def test_a_point_is_not_unknown_for_the_size_of_a_formula():
    dimension = xp.dimension(unifilar(lambda i, d: (i + 1) % 5 if d else 2 * i % 5, size=5))
    assert len(str(dimension)) < 50
    assert dimension.subs({f"p{i}": "1/3" for i in range(5)}) == 1
    order = xp.cryptic_order(xp.catalog.example_3_26(), budget=1)
    assert not order.is_known and order.subs(p=0) == xp.cryptic_order(xp.catalog.example_3_26(0))


@pytest.mark.parametrize("model", [chain(4), HIDDEN], ids=["chain", "hidden"])
def test_the_analysis_is_complete_and_short(model):
    found = analysis.analysis(model, Style(typeset=False), runner())
    assert [name for _, name, _, cell in found.rows if cell.status] == []
    assert len(found.table().text()) < 12_000
