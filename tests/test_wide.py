"""The wide benchmark runs, and leaves out no public function."""

import inspect
import re
import subprocess
import sys
from pathlib import Path

import exactproc as xp
from exactproc import cli

ROOT = Path(__file__).parent.parent


def test_every_function_and_command_has_a_job():
    source = "".join(path.read_text() for path in (ROOT / "benchmarks/wide").glob("*.py"))
    functions = {name for name in xp.__all__ if inspect.isfunction(getattr(xp, name))}
    assert functions <= set(re.findall(r"xp\.(\w+)", source))
    assert set(cli.NAMES) <= set(re.findall(r'command\(\s*"(\w+)"', source))


def test_a_job_is_timed_at_each_size():
    command = [sys.executable, "-m", "benchmarks.wide", "reverse", "--sizes", "3", "5"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert len(re.findall(r"\| reverse \| \w+ \| 3, 5 \| [\d.]+, [\d.]+ \|", done.stdout)) == 2
