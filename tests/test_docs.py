"""Every example in the manual runs, its links lead somewhere, and its reference is complete."""

import doctest
import re
import runpy
import shlex
from pathlib import Path
from types import ModuleType

import pytest

import exactproc as xp
from exactproc.cli import run

ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def name(page):
    return page.relative_to(ROOT).as_posix()


def text(page):
    return page.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "page", [p for p in PAGES if re.search(r"^(>>>|\$) ", text(p), re.M)], ids=name
)
def test_examples_run(page, tmp_path, monkeypatch, capsys):
    """Saves the page's files, and then runs its doctests, its commands and its test files."""
    monkeypatch.chdir(tmp_path)
    for file, content in re.findall(r"(?ms)^```\w+ file=(\S+)\n(.*?)^```", text(page)):
        Path(file).write_text(content, encoding="utf-8")
    assert doctest.testfile(str(page), module_relative=False, encoding="utf-8").failed == 0
    for command, shown in re.findall(r"^\$ exactproc (.*)\n((?:[^$`\n].*\n)*)", text(page), re.M):
        assert run(shlex.split(command, comments=True)) == 0, command
        printed = capsys.readouterr().out
        loosely = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
        assert doctest.OutputChecker().check_output(shown or "...", printed, loosely), printed
    for file in Path().glob("test_*.py"):
        tests = [x for key, x in runpy.run_path(str(file)).items() if key.startswith("test_")]
        assert tests
        for test in tests:
            cases = [(x,) for mark in getattr(test, "pytestmark", []) for x in mark.args[1]]
            for case in cases or [()]:
                test(*case)


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_python_blocks_are_doctests(page):
    assert all(x.startswith(">>>") for x in re.findall(r"^```python\n(.*)", text(page), re.M))


def links(page):
    """The file and the anchor of each link that stays in the project."""
    prose = re.sub(r"(?s)```.*?```|`.*?`", "", text(page))
    for target, anchor in re.findall(r"\]\((?!https?://)([^)#]*)#?([^)]*)\)", prose):
        yield (page.parent / target).resolve() if target else page, anchor


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=name)
def test_links_lead_somewhere(page):
    for path, anchor in links(page):
        assert path.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)$", re.sub(r"(?s)```.*?```", "", text(path)), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_every_page_is_in_an_index():
    indexes = [page for page in PAGES if page.name == "README.md"]
    assert set(PAGES) - {path for index in indexes for path, _ in links(index)} <= {PAGES[0]}


def test_the_code_names_only_pages_that_exist():
    sources = [p for d in ["exactproc", "proofs_examples"] for p in (ROOT / d).rglob("*.py")]
    named = {page for p in sources for page in re.findall(r"docs/[\w/-]+\.md", text(p))}
    assert named and not [page for page in named if not (ROOT / page).exists()]


def test_the_reference_lists_every_public_name():
    table = text(ROOT / "docs/reference/names.md").partition("\n\n[`exactproc.testing`]")[0]
    names = {n for n in dir(xp) if n[0] != "_" and not isinstance(getattr(xp, n), ModuleType)}
    assert set(xp.__all__) == names | {"catalog", "certificates"}
    assert set(re.findall(r"`(\w+)`", table)) == names | {"catalog"}
