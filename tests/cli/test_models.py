"""The commands that take models."""

import json
from pathlib import Path

import pytest
import tasks

import exactproc as xp
from exactproc.cli import NAMES
from exactproc.render import analysis

EVEN = 'edges = [["A", "A", 0, "1 - ε"], ["A", "B", 1, "ε"], ["B", "A", 1, 1]]\n'


@pytest.fixture(autouse=True)
def even(exactproc):
    Path("even.toml").write_text(EVEN, encoding="utf-8")


def test_analyze_at_a_point_in_bits(exactproc):
    ran = exactproc("analyze even.toml --at epsilon=1/2 --bits --format json")
    found = json.loads(ran.out)
    assert (ran.status, found["unit"]) == (0, "bits")
    assert found["results"]["entropy_rate"]["value"] == "2/3"
    assert found["results"]["excess_entropy"]["decimal"] == "0.918296"
    assert found["results"]["markov_order"]["value"] == "oo"


def test_analyze_gives_cases_and_bounds(exactproc):
    out = exactproc("analyze example_2_19").out
    assert "1 if ε = 0" in out and "2 otherwise" in out
    assert "at most " in exactproc("analyze example_3_29").out


def test_analyze_mentions_adjustments_and_what_does_not_apply(exactproc):
    Path("m.txt").write_text("A A 0 0.333; A B 1 0.666; B A 1 1")
    assert exactproc("analyze m.txt").status == 2
    ran = exactproc("analyze m.txt --normalize --initial A")
    assert ran.status == 0 and "rescaled" in ran.out and "not defined" in ran.out
    assert "not defined" not in exactproc("analyze m.txt --normalize --initial A --stationary").out


def test_one_lost_row_withholds_no_other(exactproc, monkeypatch):
    entries = [analysis.Entry(0, "", "hard", ("Hard",), tasks.die), *analysis._STRUCTURES]
    monkeypatch.setattr(analysis, "_STRUCTURES", entries)
    ran = exactproc("analyze even.toml --format json")
    results = json.loads(ran.out)["results"]
    assert ran.status == 3 and "died" in results["hard"]["reason"]
    assert results["dimension"]["value"] == "2"


def test_compare(exactproc):
    assert exactproc("compare example_2_19 example_2_19_markov").status == 0
    ran = exactproc("compare fair_coin perturbed_coin --format json")
    found = json.loads(ran.out)
    assert (ran.status, found["status"], found["holds_on"]) == (1, "refuted", "p = 1/2")
    assert len(found["counterexample"]["word"]) == 2
    assert exactproc("compare fair_coin perturbed_coin --at p=1/2").status == 0


def test_certificates_of_analyze_and_compare(exactproc):
    found = json.loads(exactproc("analyze even.toml --certificates c --format json").out)
    assert found["certificates"]["dimension"] == "c/even-dimension.json"
    assert found["certificates"]["markov_order"] is None
    assert exactproc("compare even.toml fair_coin --certificates c").status == 1
    assert Path("c/even-fair_coin-comparison.json").exists() and exactproc("check c").status == 0


def test_table_over_a_range_reaches_the_ends_of_a_catalog_process(exactproc):
    ran = exactproc("table biased_coin -m h --at p=0:1:1/2 --bits --jobs 2 -o t.csv")
    assert ran == (0, "", "")
    assert Path("t.csv").read_text() == "p,entropy_rate,unit\n0,0,bits\n1/2,1,bits\n1,0,bits\n"


def test_table_keeps_the_points_that_are_valid(exactproc):
    ran = exactproc("table even.toml -m dimension,block_entropy:1 --at ε=1/2,2 --format markdown")
    assert ran.status == 2 and "| `1/2` | `2` |" in ran.out and "| `2` | error |" in ran.out


def test_table_over_sizes(exactproc):
    out = exactproc("table rk_golden_mean -m R --at R=3,4,k=2,p=1/2 --format csv").out
    assert [line.split(",")[3] for line in out.splitlines()[1:]] == ["3", "4"]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("table even.toml --matrices", "1 - ε"),
        ("table even.toml --words 2 --at ε=1/2", "1/6"),
        ("table even.toml --update-maps --standalone", r"\documentclass"),
        ("draw even.toml --format latex", "tikzpicture"),
        ("draw even.toml --format dot --epsilon-machine", "digraph"),
        ("convert even.toml --format csv", "A,B,1,ε"),
        ("catalog", "golden_mean"),
        ("catalog nemo --format json", "arXiv"),
        ("--version", xp.__version__),
    ],
)
def test_other_output(exactproc, line, words):
    ran = exactproc(line)
    assert ran.status == 0 and words in ran.out


def test_convert_round_trips(exactproc):
    assert exactproc("convert even.toml even.json").status == 0
    assert xp.load("even.json") == xp.load("even.toml") and xp.load("even.json").name is None


def test_plot(exactproc):
    pytest.importorskip("matplotlib")
    assert exactproc("plot even.toml -m h,C --points 5 -o p.svg").status == 0
    assert "<svg" in Path("p.svg").read_text()


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("analyze missing.toml", "missing.toml"),
        ("analyze golden_men", "did you mean golden_mean"),
        ("analyze even.toml --at q=1", "q is not a parameter"),
        ("analyze fair_coin --at p=1", "no parameters"),
        ("analyze even.toml --at 1/2", "NAME=VALUE"),
        ("analyze even.toml --at ε=2", "ε = 2"),
        ("analyze even.toml --at ε=1/2,1/3", "one value"),
        ("analyze even.toml --at ε=1/2 --at epsilon=1/3", "twice"),
        ("analyze even.toml --format yaml", "--help"),
        ("analyze even.toml --timeout nan", "--timeout"),
        ("analyze even.toml --standalone --format json", "LaTeX"),
        ("analyze even.toml -o nowhere/out.txt", "cannot be written"),
        ("analyze even.toml -o ./even.toml", "also an input"),
        ("analyze even.toml --certificates even.toml", "even.toml"),
        ("convert even.toml even.toml", "also an input"),
        ("draw even.toml -o even.toml", "also an input"),
        ("table even.toml --at ε=0:1:0", "ascending"),
        ("table even.toml --at ε=0:1:1e-30", "at most"),
        ("table nemo --update-maps", "two states"),
        ("compare even.toml", "2 values"),
        ("analyse even.toml", "analyze"),
    ],
)
def test_bad_input_is_one_line_and_loses_nothing(exactproc, line, words):
    ran = exactproc(line)
    assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1) and words in ran.err
    assert Path("even.toml").read_text(encoding="utf-8") == EVEN


@pytest.mark.parametrize("name", NAMES)
def test_help_has_examples(exactproc, name):
    assert f"  exactproc {name} " in exactproc(f"{name} --help").out.partition("Examples:")[2]


def test_cases_that_read_alike_are_given_once(exactproc):
    ran = exactproc("analyze even --assume 0<=p<1")
    assert ran.out.count("1 (ergodic)") == 1


@pytest.mark.parametrize(
    "edges, advice",
    [
        ("A A 0 0.999", "pass --normalize to"),
        ("A A 0 1; B B 1 1", "pass --initial to"),
        ("A A 0 p; A A 1 q", 'pass --assume "p + q = 1'),
    ],
)
def test_errors_suggest_options_and_not_keywords(exactproc, edges, advice):
    Path("model.txt").write_text(edges)
    assert advice in exactproc("analyze model.txt").err


def test_analyze_takes_a_first_look_at_costly_enclosures_unless_given_a_budget(exactproc):
    def width(options):
        line = f"analyze alternating_biased_coins --at p=2/5 --at q=3/5 --format json {options}"
        results = json.loads(exactproc(line).out)["results"]
        lower, upper = json.loads(results["synchronization_information"]["decimal"])
        return upper - lower

    assert width("--budget 30000") < width("")


def test_a_long_report_is_abridged_only_where_no_file_is_asked_for(exactproc, tmp_path):
    rows = [{(g + k) % 41: 10**9 + g * g * k for k in (0, 1, 5)} for g in range(41)]
    edges = [(g, h, h, f"{n}/{sum(x.values())}") for g, x in enumerate(rows) for h, n in x.items()]
    xp.save(model := xp.HMM(edges), tmp_path / "chain.json")
    short = exactproc("analyze chain.json").out
    assert len(short) < 25_000 and "… and 31 more" in short and "--show both writes" in short
    assert f"≈ {xp.entropy_rate(model):.6f}" in short
    whole = exactproc("table chain.json -m h,invariant_distribution").out
    assert str(xp.entropy_rate(model)) in whole and str(model.initial[40]) in whole
    assert exactproc("analyze chain.json -o report.txt").status == 0
    whole = (tmp_path / "report.txt").read_text(encoding="utf-8")
    assert str(xp.entropy_rate(model)) in whole and str(model.initial[40]) in whole
    assert "abridged" not in whole
