"""The thesis and the paper: one test for each packaged claim, on a few machines of its scope.

While a general claim runs, the functions that rest on its own result are taken away.
"""

import re
from pathlib import Path
from types import SimpleNamespace

import pytest

import exactproc as xp
from exactproc.claims import as_tests, claim_files, claims_in, judge

PAGE = (Path(__file__).parent.parent / "docs/reference/sources.md").read_text(encoding="utf-8")
RELIANCE = PAGE.partition("## What the engine relies on")[2].partition("\n## ")[0]
ANALYSIS = re.search(r"analysis\" stands for (.*?)\.\n", RELIANCE, re.DOTALL)[1]
ROWS = [
    (
        results.split("; "),
        re.findall(r"`(\w+)`", text + ANALYSIS * ("causal analysis" in text)),
        models,
    )
    for results, text, models in re.findall(r"^\| (.*) \| (.*) \| (.*) \|$", RELIANCE, re.M)[1:]
]

test_claim = as_tests(sample=2)


def guarded(function, models):
    def call(model, *arguments, **options):
        if models == "Those without a closed form":
            found = function(model, *arguments, **options)
            return found if found.is_closed_form else SimpleNamespace(is_closed_form=False)
        if models == "Mixtures" and len(model.general.closed_classes) == 1:
            return function(model, *arguments, **options)
        raise xp.InputError(f"{function.__name__} rests on this very claim")

    return call


def forbid(source, monkeypatch):
    for results, names, models in ROWS:
        for name in names if source in results else ():
            monkeypatch.setattr(xp, name, guarded(getattr(xp, name), models))


@pytest.fixture(autouse=True)
def no_circles(request, monkeypatch):
    if "claim" in request.fixturenames:
        claim = request.getfixturevalue("claim")
        forbid(claim.source if claim.expected == "checked" else None, monkeypatch)


@pytest.mark.parametrize(
    ("source", "circle"),
    [
        ("Theorem 2.27", lambda m: xp.constant_uncertainty(m)),
        ("Corollary 3.42", lambda m: len(xp.epsilon_machine(m).states) <= len(m.states)),
        ("Theorem 4.12", lambda m: xp.statistical_complexity(m) >= 0),
    ],
)
def test_a_circle_is_caught(source, circle, monkeypatch):
    claim = xp.claim(source, "", on=[xp.catalog.example_4_1("1/4")])(circle)
    assert judge(claim).status == "checked"
    forbid(source, monkeypatch)
    assert "rests on this very claim" in judge(claim).reason


def test_the_scopes_are_as_the_manual_lists_them():
    claims = [claim for file in claim_files() for claim in claims_in(file)]
    assert {source for results, _, _ in ROWS for source in results} <= {x.source for x in claims}
    rows = re.findall(r"^\| (Every .*?) \| (\d+) \| (.*) \|$", PAGE, re.M)
    scopes = {}
    for claim in claims:
        if claim.scope is not None:
            scopes.setdefault(str(claim.scope).partition(" on 2")[0], []).append(claim.source)
    assert {"e" + text[1:]: (int(n), set(items.split("; "))) for text, n, items in rows} == {
        text: (len(sources), set(sources)) for text, sources in scopes.items()
    }
    assert sum(map(len, scopes.values())) >= 45
