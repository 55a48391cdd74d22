"""exactproc, through its public interface. The clock covers building the models from text, the
search for special cases, and reading the result. Each function gives an answer to compare.
"""

import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.clock import POINT
from benchmarks.loaded import xp


def _read(*values):
    for value in values:
        assert value.is_known and value.cases
    return values


def _at_point(value):
    return value.subs({name: POINT[name] for name in value.parameters})


def _invariant(clock, edges):
    with clock:
        return _read(*xp.invariant_distribution(xp.HMM(edges)).values())


def invariant(clock, edges):
    """All the invariant probabilities, exactly."""
    return sorted(str(x.scalar()) for x in _invariant(clock, edges))


def invariant_exactly_at_point(clock, edges):
    """All the invariant probabilities; the first is compared, exactly."""
    return str(_at_point(_invariant(clock, edges)[0]).scalar())


def invariant_at_point(clock, edges):
    """All the invariant probabilities; the first is compared, as a float."""
    return float(_at_point(_invariant(clock, edges)[0]))


def equivalent(clock, first, second):
    """Equivalence on the whole region, with a shortest word if there is a difference."""
    with clock:
        return bool(xp.equivalent(xp.HMM(first), xp.HMM(second)))


def dimension(clock, edges):
    """The dimension, with all special values."""
    with clock:
        (found,) = _read(xp.dimension(xp.HMM(edges)))
    return int(_at_point(found))


def measures(clock, edges):
    """The entropy rate and statistical complexity, with all special values."""
    with clock:
        model = xp.HMM(edges)
        found = _read(xp.entropy_rate(model, base=2), xp.statistical_complexity(model, base=2))
    return [float(_at_point(x)) for x in found]


def anatomy(clock, edges):
    """All six parts, with h and E, in closed form."""
    parts = ["predicted", "ephemeral", "bound", "enigmatic", "exogenous", "elusive"]
    measures = [
        xp.entropy_rate,
        xp.excess_entropy,
        *(getattr(xp, f"{x}_information") for x in parts),
    ]
    with clock:
        model = xp.HMM(edges)
        found = _read(*(measure(model, base=2) for measure in measures))
    return [float(x) for x in found[:5]]


def entropy_rate(clock, edges):
    """30 certified digits."""
    with clock:
        lower, upper = xp.entropy_rate(xp.HMM(edges)).bounds(30)
    assert (upper - lower) * 10**30 <= 1
    return float(lower)


def chain_rate(clock, edges):
    """The closed form, and its digits."""
    with clock:
        return float(xp.entropy_rate(xp.HMM(edges, normalize=True)).decimal(15))


def epsilon_machine(clock, edges):
    """The ε-machine, which is compared by the entropy of its states."""
    with clock:
        machine = xp.epsilon_machine(xp.HMM(edges))
    return float(xp.entropy([float(x) for x in machine.initial.values()]))


def constant_uncertainty(clock, edges):
    """Both conclusions of Theorem 2.27."""
    with clock:
        return bool(xp.constant_uncertainty(xp.HMM(edges)))


def forward(clock, edges, word):
    """A word's probability, and the belief after it."""
    with clock:
        model = xp.HMM(edges)
        probability, first, *_ = _read(
            xp.probability(model, word), *xp.belief(model, word).values()
        )
    return [float(xp.log(_at_point(probability))), float(_at_point(first))]


def machines(clock, states):
    """Each topological ε-machine on two symbols is built as a model."""
    with clock:
        return sum(1 for _ in xp.machines(states, kind="topological"))


def analyze(clock, edges):
    """The command `exactproc analyze`, from the start of Python to its exit."""
    with TemporaryDirectory() as folder:
        (path := Path(folder, "model.json")).write_text(json.dumps({"edges": edges}))
        command = [sys.executable, "-m", "exactproc", "analyze", str(path)]
        with clock:
            return subprocess.run(command, capture_output=True, check=False).returncode == 0
