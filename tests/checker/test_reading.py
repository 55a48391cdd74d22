"""Malformed and oversized input, and the checker's independence of the engine."""

import decimal
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from handwritten import BIASED, COIN, GOLDEN, cell, certificate, claim, comparison

from exactproc import checker
from exactproc.checker import MalformedError, check, check_file
from exactproc.checker.reading import LIMITS

GOOD = certificate(claim("validity", model=1), BIASED, where=cell(p="(0 1)"))
TEXT = json.dumps(GOOD)


def number(text, **ranges):
    return certificate(comparison(text, "==", text), where=cell(**ranges))


def nested(depth):
    expression = "1"
    for _ in range(depth):
        expression = ["+", expression, "1"]
    return expression


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "not JSON"),
        (TEXT[:-20].encode(), "cut short"),
        (b"\xff\x00\xfe\x80", "not JSON"),
        (b"[" * 100_000, "not JSON"),
        (b"1" * 5000, "not JSON"),
        (b"[]", "expected an object"),
        (TEXT.replace('"models"', '"models": [], "models"').encode(), "distinct keys"),
    ],
    ids=range(7),
)
def test_broken_files(tmp_path, content, reason):
    (tmp_path / "c.json").write_bytes(content)
    with pytest.raises(MalformedError, match=reason):
        check_file(tmp_path / "c.json")


def test_missing_and_oversized_files(tmp_path):
    with pytest.raises(MalformedError, match="cannot be read"):
        check_file(tmp_path / "c.json")
    (tmp_path / "c.json").write_text(TEXT + " " * LIMITS["bytes in a file"])
    with pytest.raises(MalformedError, match="too large"):
        check_file(tmp_path / "c.json")


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (GOOD | {"version": 2}, "version 1"),
        (GOOD | {"version": True}, "version 1"),
        (GOOD | {"format": "other"}, "the format"),
        (GOOD | {"note": "all is proved"}, "the keys"),
        (GOOD | {"cases": []}, "a case"),
        (GOOD | {"region": []}, "a region"),
        (GOOD | {"region": GOOD["region"] * 1000}, "too large"),
        (GOOD | {"parameters": ["p", "p"]}, "distinct names"),
        (GOOD | {"parameters": ["p or q"]}, "names of parameters"),
        (GOOD | {"quantifier": "some"}, "a single point"),
        (GOOD | {"models": []}, "an integer"),
        (GOOD | {"models": [COIN | {"states": ["A", "A"]}]}, "distinct states"),
        (GOOD | {"models": [COIN | {"edges": COIN["edges"][:1] * 2}]}, "each edge once"),
        (certificate(claim("everything")), "known kind"),
        (GOOD | {"models": [COIN | {"final": None}]}, "without null"),
        (certificate(claim("invariance", {"note": "x"}, model=1, holds=True), COIN), "the keys"),
        (certificate(claim("validity", {"precision": 64}, model=1), COIN), "the keys"),
        (certificate(comparison("1", "<", "2", logarithms=[["2", "x", {}]])), "an integer"),
        (number("p", p="[0 oo]"), "an open end"),
        (number("p", p="q", q="p"), "a number or parameter"),
        (number("p", p=GOLDEN, q=GOLDEN), "at most one"),
        (certificate(claim("validity"), where=cell([("p", ">")], p="(0 1)")), "a sample point"),
        (number(0.5), "an expression"),
        (number("0.5"), "a number or parameter"),
        (number("1 +"), "a number or parameter"),
        (number("2^3"), "a number or parameter"),
        (number("__import__('os')"), "a number or parameter"),
        (number("9" * 30_000), "too large"),
        (number("p^999999999", p="(0 1)"), "too large"),
        (
            certificate(
                comparison("1", "<", "2", logarithms=[["1 - p", 99_999, {}]]), where=cell(p="(0 1)")
            ),
            "degree",
        ),
        (number("p^3000", p="(0 1)"), "too large"),
        (number("p^70000", p="9" * 1000), "too large"),
        (number("(1)/(1 + p^1000)", p=f"(0 {'9' * 10_000})"), "too large"),
        (number("r^99", p="(0 1)", q="(0 1)", r="1 + p + q"), "too large"),
        (number(nested(2000)), "nested too deeply"),
    ],
)
def test_malformed_certificates(data, reason):
    with pytest.raises(MalformedError, match=reason) as error:
        check(data)
    assert "\n" not in str(error.value)


def test_numbers_past_pythons_own_limit_on_digits():
    assert check(certificate(comparison("1/" + "9" * 10_000, ">", "0")))


def test_a_copy_of_the_checker_runs_on_the_standard_library_alone(tmp_path):
    shutil.copytree(Path(checker.__file__).parent, tmp_path / "any name")
    files = sorted((Path(__file__).parent / "version_1").iterdir())
    # These flags leave no installed package and no PYTHONPATH within reach.
    command = [sys.executable, "-I", "-S", tmp_path / "any name", *files]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True)
    assert result.stdout.count(b": confirmed") == len(files) > 20


def test_the_callers_decimal_settings_do_not_reach_the_checker():
    close = certificate(comparison(["log", "1", "2"], "<", "69314718055994531/1" + "0" * 17))
    with decimal.localcontext(prec=2, traps=[decimal.Inexact]):
        assert check(close)


def test_the_example_in_the_manual():
    manual = (Path(__file__).parents[2] / "docs/reference/certificates.md").read_text(
        encoding="utf-8"
    )
    example = manual.split("```json")[1].split("```")[0]
    assert "where 1/2 < p <= 1: model 1 and model 2 differ" in check(json.loads(example))
