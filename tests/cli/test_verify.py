"""`verify` and `check`."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import exactproc as xp
from exactproc import hooks

BODIES = {
    "true": 'return xp.equivalent(xp.catalog.biased_coin("1/2"), xp.catalog.fair_coin())',
    "false": 'return xp.prove("p^2", "<", "p", assume="0 < p <= 1")',
    "open": 'raise xp.UndecidedError("too hard")',
    "none": "pass",
    "noisy": 'print("chatter"); return True',
    "dies": "os._exit(7)",
    "stuck": 'open("started", "w").close(); (flint.fmpz(2) ** 1061 - 1).factor()',
}


def write(*kinds, name="claims.py", sources=None):
    text = "import os, flint\nimport exactproc as xp\n"
    for i, kind in enumerate(kinds):
        source = sources[i] if sources else f"Lemma {i}"
        text += f"@xp.claim({source!r}, 'it is {kind}')\ndef f():\n    {BODIES[kind]}\n"
    Path(name).write_text(text, encoding="utf-8")


def statuses(out):
    return [claim["status"] for claim in json.loads(out)["claims"]]


@pytest.mark.parametrize(
    ("kinds", "found", "status"),
    [
        (["true", "noisy"], ["proved", "proved"], 0),
        (["open", "false", "none"], ["unknown", "refuted", "error"], 1),
        (["none", "open"], ["error", "unknown"], 2),
        (["dies", "true"], ["unknown", "proved"], 3),
    ],
)
def test_exit_status(exactproc, kinds, found, status):
    write(*kinds)
    ran = exactproc("verify claims.py --format json --jobs 2")
    assert (ran.status, statuses(ran.out)) == (status, found)


def test_the_text_shows_the_witness_and_ends_with_counts(exactproc):
    write("true", "false")
    out = exactproc("verify claims.py").out
    assert "Counterexample: p = 1" in out and "UNEXPECTED" in out
    assert out.endswith("2 claims: 1 proved, 1 refuted. 1 not as expected.\n")


def test_order_and_selection(exactproc):
    ordered = ["Lemma 2.9", "Example 2.19", "Section 2.1", "Lemma 10.1", "Lemma A.1"]
    ordered += ["Paper, Example 1.1", "Paper, Lemma 3.2"]
    write(*["noisy"] * 7, sources=ordered[::-1])
    claims = json.loads(exactproc("verify claims.py --format json").out)["claims"]
    assert [claim["source"] for claim in claims] == ordered
    assert [claim["chapter"] for claim in claims[2:6]] == [
        *("Chapter 2", "Chapter 10", "Appendix A", "Paper")
    ]
    assert "2 claims" in exactproc("verify claims.py -k paper").out
    assert exactproc("verify claims.py -k nothing") == (
        2,
        "",
        "exactproc: no claim mentions nothing\n",
    )


def test_a_broken_file_loses_no_other(exactproc):
    write("true")
    Path("broken.py").write_text("def (")
    ran = exactproc("verify . --format json")
    assert (ran.status, statuses(ran.out)) == (2, ["proved", "error"])
    ran = exactproc("verify broken.py")
    assert ran.status == 2 and "line 1" in ran.err and ran.err.count("\n") == 1


def test_a_file_without_claims_is_no_success(exactproc):
    write()
    assert exactproc("verify claims.py").status == 2


def test_timeout_keeps_the_other_claims(exactproc):
    write("stuck", "noisy")
    ran = exactproc("verify claims.py --format json --timeout 1")
    assert (ran.status, statuses(ran.out)) == (3, ["unknown", "proved"])


def signalled(send):
    """Runs `verify` as a program, and signals it once its second claim has begun."""
    write("true", "stuck")
    os.mkfifo("started")
    command = [sys.executable, "-m", "exactproc", "verify", "claims.py", "--format", "json"]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        Path("started").read_text()
        send(process.pid)
        out, err = process.communicate(timeout=60)
    return process.returncode, out, err


def test_ctrl_c_inside_flint_keeps_the_results_so_far(exactproc):
    status, out, err = signalled(lambda pid: os.killpg(pid, signal.SIGINT))
    assert (status, statuses(out), err) == (3, ["proved", "unknown"], b"")


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a child waits for FLINT to return")
def test_no_child_outlives_a_killed_command(exactproc):
    # A child that lived on would hold the pipes open, and the wait for them would time out.
    assert signalled(lambda pid: os.kill(pid, signal.SIGKILL))[0] == -signal.SIGKILL


def test_a_certificate_that_the_checker_rejects_is_not_passed_over(exactproc, monkeypatch):
    def contradict(verdict):
        raise xp.Error("the checker contradicts the engine")

    write("true")
    monkeypatch.setattr(hooks, "certificate", contradict)
    ran = exactproc("verify claims.py --certificates c")
    assert ran.status == 1 and "contradicts" in ran.err


def test_certificates_are_written_and_rechecked(exactproc):
    write("true", "noisy")
    claims = json.loads(exactproc("verify claims.py --format json --certificates c").out)["claims"]
    assert [claim["certificates"] for claim in claims] == [["c/claims-1.json"], []]
    good = Path("c/claims-1.json").read_text()
    Path("false.json").write_text(good.replace('"1/2"', '"1/3"', 1))
    Path("cut.json").write_text(good[:50])
    ran = exactproc("check c false.json cut.json")
    assert ran.status == 1 and "c/claims-1.json: confirmed" in ran.out and "1 of 3" in ran.out
    assert "false.json: rejected" in ran.err and "cut.json: " in ran.err
    assert exactproc("check missing.json").status == 2


def test_a_slow_certificate_does_not_undo_its_claim(exactproc, monkeypatch):
    write("true")
    monkeypatch.setattr(hooks, "certificate", lambda verdict: signal.pause())
    ran = exactproc("verify claims.py --certificates c --row-timeout 1 --format json")
    (claim,) = json.loads(ran.out)["claims"]
    assert (claim["status"], claim["certificates"]) == ("proved", [])
    assert ran.status == 3 and "no certificate claims-1" in ran.err


def test_check_writes_json(exactproc):
    exactproc("compare golden_mean even --certificates c")
    assert exactproc("check c missing.json --format json -o out.json").status == 2
    good, bad = json.loads(Path("out.json").read_text(encoding="utf-8"))["certificates"]
    assert (good["status"], bad["status"]) == ("confirmed", "error") and "HMM" in good["statement"]


def test_a_closed_pipe_does_not_change_the_status():
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "exactproc", "compare", "even", "even"]
    ran = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (ran.returncode, ran.stderr) == (0, b"")


def test_a_named_file_without_claims_is_mentioned(exactproc):
    write("true")
    Path("bare.py").write_text("def forgot_the_decorator(): return False")
    ran = exactproc("verify claims.py bare.py")
    assert ran.status == 0 and "bare.py makes no claims" in ran.err
    assert exactproc("verify .").err == ""
