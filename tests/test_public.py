"""Every public name says what it takes and gives, by named types and with an example."""

import inspect
import re
from pathlib import Path

import pytest

import exactproc as xp

ROOT = Path(__file__).parent.parent
PUBLIC = {name: getattr(xp, name) for name in xp.__all__}
FUNCTIONS = {name: x for name, x in PUBLIC.items() if inspect.isfunction(x)}
METHODS = {
    f"{owner}.{name}": method
    for owner, kind in PUBLIC.items()
    if inspect.isclass(kind)
    for name, method in inspect.getmembers(kind, inspect.isroutine)
    if (name == "__init__" or name[0] != "_")
    and getattr(method, "__module__", "").startswith("exactproc")
}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_docstring_names_each_parameter_and_has_an_example(name):
    text = inspect.getdoc(FUNCTIONS[name])
    assert "\nReturns\n" in text or inspect.signature(FUNCTIONS[name]).return_annotation is None
    assert ">>>" in text.partition("\nExamples\n")[2]
    section = text.partition("\nParameters\n")[2].partition("\nReturns\n")[0]
    headings = " ".join(re.findall(r"^\S.*", section, re.M))
    assert set(inspect.signature(FUNCTIONS[name]).parameters) <= set(re.findall(r"\w+", headings))


def test_no_public_signature_says_any():
    signatures = {name: str(inspect.signature(x)) for name, x in (FUNCTIONS | METHODS).items()}
    assert [name for name, text in signatures.items() if re.search(r"\bAny\b", text)] == []


def test_the_bibliography_has_every_work_that_a_docstring_cites():
    entries = (ROOT / "docs/reference/bibliography.md").read_text(encoding="utf-8").splitlines()
    references = (inspect.getdoc(x).partition("\nReferences\n")[2] for x in FUNCTIONS.values())
    cited = {found for text in references for found in re.findall(r"(\w+)\s\((\d{4})\)", text)}
    assert len(cited) > 5
    assert [w for w in cited if not any(w[0] in x and f"({w[1]})" in x for x in entries)] == []
