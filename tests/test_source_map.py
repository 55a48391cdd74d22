"""The page that maps the sources to functions and claims agrees with the package."""

import re
from operator import attrgetter
from pathlib import Path

import exactproc as xp
from exactproc.claims import claim_files, claims_in

PAGE = (Path(__file__).parent.parent / "docs/reference/sources.md").read_text(encoding="utf-8")


def test_every_definition_has_a_public_name():
    table = PAGE.partition("## Definitions")[2].partition("## Statements")[0]
    names = re.findall(r"`([\w.]+)`", table)
    assert len(names) > 40
    assert all(callable(attrgetter(name)(xp)) for name in names)


def test_every_claim_is_listed_under_its_file():
    rows = re.findall(r"^\| \[`(.+?)`\]\(.*\) \| (.*) \|$", PAGE, re.MULTILINE)
    assert {file: set(items.split("; ")) for file, items in rows} == {
        path.name: {claim.source for claim in claims_in(path)} for path in claim_files()
    }
