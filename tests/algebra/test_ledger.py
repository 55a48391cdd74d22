"""Plain tests on scalars are sound in a driven run, and the ways out are explicit."""

import ast
from pathlib import Path

import pytest

import exactproc as xp
from exactproc.algebra import cases, ledger, signs
from exactproc.algebra.exact import scalars
from exactproc.algebra.exact.scalars import ONE
from exactproc.algebra.matrices import linear
from exactproc.algebra.matrices.distinct import Distinct
from exactproc.algebra.reals import forms

P = scalars.parameter("p")
UNIT = xp.region("0 < p < 1")


def results(algorithm, region=UNIT):
    """The results by cases of a function of the region's parameters."""

    def on_case(point):
        names = region.parameters
        return algorithm(*(scalars.substitute(scalars.parameter(n), point) for n in names))

    found = cases.merged(cases.split(on_case, region), region)
    return [(xp.Region.of(part), x) for part, x in found]


@pytest.mark.parametrize(
    "test",
    [
        lambda p: bool(3 * p - 1),
        lambda p: p != ONE / 3,
        lambda p: not p == ONE / 3,  # noqa: SIM201
        lambda p: 3 * p != 1,
        lambda p: 2 * p != 1 - p,
        lambda p: {0: 2 * p} != {0: 1 - p},
        lambda p: ONE / 3 not in [p, 2 + p],
        lambda p: any([3 * p - 1, 9 * p * p - 1]),
        lambda p: linear.rank([{0: p, 1: ONE}, {0: ONE, 1: 3 * ONE}]) == 2,
        lambda p: list(map(Distinct().number, [{0: ONE / 3}, {0: p}])) == [0, 1],
        lambda p: list(map(Distinct().number, [{0: 3 * p - 1} if p * 3 - 1 else {}, {}])) == [0, 1],
    ],
)
def test_a_plain_test_finds_its_special_value(test):
    assert results(test) == [("0 < p < 1, p != 1/3", True), ("p = 1/3", False)]


def test_a_vector_that_is_not_found_is_noted():
    def find(p):
        seen = Distinct()
        seen.number({0: ONE / 3})
        return seen.find({0: p})

    assert results(find) == [("0 < p < 1, p != 1/3", None), ("p = 1/3", 0)]


def test_vectors_are_told_apart_by_their_images():
    def count(p):
        seen = Distinct(image=lambda v: [linear.dot(v, {0: p, 1: ONE / 3})])
        return [seen.number({g: ONE}) for g in (0, 1)]

    assert [part for part, _ in cases.split(lambda at: count(at.get("p", P)), UNIT)][1] == "p = 1/3"


@pytest.mark.parametrize(
    "misuse",
    [
        lambda p: len({p, ONE / 3}),
        lambda p: {(p, 0): 1},
        lambda p: bool(forms.log(3 * p)),
        lambda p: forms.log(p) != forms.log(1 - p),
    ],
)
def test_what_cannot_be_noted_is_refused(misuse):
    with pytest.raises(TypeError, match=r"ledger\.generic"):
        results(misuse)


def test_generic_code_notes_only_what_it_says():
    @ledger.generic("a test")
    def quiet(p):
        return p != ONE / 3 and len({p, ONE}) == 2 and ledger.any_nonzero([2 * p - 1])

    assert results(quiet) == [("0 < p < 1, p != 1/2", True), ("p = 1/2", False)]


def test_the_way_out_ends_with_its_block_and_between_the_steps_of_a_generator():
    @ledger.generic("a test")
    def multiples(p):
        yield from (k * p for k in (2, 3) if k * p != 1 or True)

    def algorithm(p):
        with pytest.raises(ZeroDivisionError), ledger.generic("a test"):
            p / (p - p)
        return sum(x != 1 for x in multiples(p))

    assert results(algorithm)[1] == ("p = 1/3 or p = 1/2", 1)


def test_lazy_terms_of_a_sum_are_noted():
    found = results(lambda p: forms.total(ONE for _ in [0] if 3 * p != 1))
    assert found[1] == ("p = 1/3", 0)


def test_a_run_inside_generic_code_notes_as_usual():
    with ledger.listening(UNIT), ledger.generic("a test"):
        assert len(results(lambda p: 3 * p != 1)) == 2


def test_notes_kept_apart_count_only_when_they_are_included():
    def algorithm(p, is_used):
        with ledger.apart() as notes:
            differs = 3 * p != 1
        if is_used:
            ledger.include(notes)
        return differs

    assert [len(results(lambda p, u=u: algorithm(p, u))) for u in (False, True)] == [1, 2]


def test_a_sign_that_varies_does_not_lose_the_pole_that_a_test_had_excluded():
    found = results(lambda p: signs.sign(1 / (3 * p - 1)) if 3 * p != 1 else "pole")
    assert sorted(found, key=str) == [("0 < p < 1/3", -1), ("1/3 < p < 1", 1), ("p = 1/3", "pole")]


def test_every_way_out_gives_a_reason_and_they_are_rare():
    reasons = [
        node.args
        for path in Path(xp.__file__).parent.rglob("*.py")
        if "ledger.generic(" in (source := path.read_text(encoding="utf-8"))
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Call) and ast.unparse(node.func) == "ledger.generic"
    ]
    assert 0 < len(reasons) <= 70
    assert all(isinstance(x, ast.Name) or len(x.value.split()) > 3 for (x,) in reasons)
