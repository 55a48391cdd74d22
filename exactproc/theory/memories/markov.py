"""Whether a memory process is Markov, and whether a memory is deterministic (Proposition 3.14)."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import combinations
from typing import Any, NamedTuple, TypeVar

from exactproc.algebra import ledger, printing
from exactproc.algebra.exact import scalars
from exactproc.algebra.exact.scalars import ONE, ZERO, Scalar
from exactproc.algebra.matrices.linear import Vector
from exactproc.algebra.verdicts import Finding, Verdict
from exactproc.errors import UndecidedError
from exactproc.models.edges import Description
from exactproc.models.hmm import HMM
from exactproc.models.labels import Labels
from exactproc.models.machine import Machine
from exactproc.models.model import Model
from exactproc.theory import observability, unifilar
from exactproc.theory.budget import Budget
from exactproc.theory.equivalence import distinguishing_word
from exactproc.theory.memories.couplings import Coupling, Tracked, Window
from exactproc.theory.memories.induced import Masses, induced, masses, stationary
from exactproc.theory.memories.kinds import AppliedMemory, Kernel
from exactproc.theory.memories.sufficiency import decide, sufficiency

K = TypeVar("K")

NEAR_TIMES = 2
"""How far back a refutation is sought, if the whole memory process is too large to build."""


def is_markov_memory(memory: Kernel, model: Model) -> Verdict:
    """Whether the memory process is a Markov chain.

    Parameters
    ----------
    memory
        A `Memory`, or the result of `canonical_memory`.
    model
        A stationary HMM or OOM.

    Returns
    -------
    Verdict
        Proved, refuted with a counterexample, or unknown. `.holds_on` is where it is true.

    Examples
    --------
    >>> import exactproc as xp
    >>> last = xp.Memory([0], lambda symbol: symbol)
    >>> xp.is_markov_memory(last, xp.catalog.even()).status
    'refuted'

    References
    ----------
    Löhr (2009), Example 3.11.
    """

    def check(coupling: Coupling, applied: AppliedMemory) -> Finding:
        kept, machine = induced(stationary(coupling))
        chain = Machine([machine.chain], machine.initial)
        return _same_law(coupling, applied, Tracked(chain, range(chain.size), _points(kept)), False)

    return decide(check, "is_markov_memory", memory, model)


def _points(states: list[int]) -> list[Vector]:
    return [{state: ONE} for state in states]


def _same_law(
    coupling: Coupling, applied: AppliedMemory, other: Tracked, with_symbols: bool
) -> Finding:
    """Compares the process of M, or of (M, X), with its first-order Markov approximation."""
    subject = "(M, X)" if with_symbols else "M"
    emitted = [1] * with_symbols

    def refutation(chosen: Iterable[list[int]]) -> Finding | None:
        comparisons = _comparisons(coupling, other, chosen, emitted)
        return next(filter(None, (_mismatch(applied, *each) for each in comparisons)), None)

    if failure := refutation(_telling_times(coupling)):
        return failure
    try:
        tracked = coupling.tracked()
    except UndecidedError:
        if failure := refutation([-gap, 0, 1] for gap in range(1, NEAR_TIMES + 1)):
            return failure
        if (
            sufficiency(coupling, applied).holds
            and unifilar.first_fork(induced(coupling)[1]) is None
        ):
            return Finding(True, "the memory is sufficient and M₀ and X₁ determine M₁")
        raise
    processes = (each.process(len(applied.states), with_symbols) for each in (tracked, other))
    if (word := distinguishing_word(*processes)) is None:
        return Finding(True, f"{subject} has the law of its Markov approximation")
    states = applied.states.spelled(letter % len(applied.states) for letter in word)
    return Finding(False, f"{subject} differs from its Markov approximation on a word", states)


def _comparisons(
    coupling: Coupling, other: Tracked, chosen: Iterable[list[int]], symbol_times: list[int]
) -> Iterator[tuple[list[int], Masses, Masses]]:
    """Times (t, 0, 1), the law at these times, and a law that the Markov property would force.

    It makes the step from time 0 independent of M_t. That is tried first: a power of the one-step
    matrix, whose entries already grow with the lag, has numbers that grow with its square.
    """
    laws = []
    for times in chosen:
        laws.append((times, ours := masses(coupling.joint(times, symbol_times))))
        pairs = _summed((states[:2], x) for (states, _), x in ours.items())
        steps = _summed(((states[1:], symbols), x) for (states, symbols), x in ours.items())
        middles = _summed((middle, x) for (_, middle), x in pairs.items())
        theirs: Masses = {
            ((first, middle, last), symbols): x * y / middles[middle]
            for (first, middle), x in pairs.items()
            for ((start, last), symbols), y in steps.items()
            if start == middle
        }
        yield times, ours, theirs
    for times, ours in laws:
        yield times, ours, masses(other.joint(times, symbol_times))


def _mismatch(
    applied: AppliedMemory, times: list[int], ours: Masses, theirs: Masses
) -> Finding | None:
    gaps = {key: ours.get(key, ZERO) - theirs.get(key, ZERO) for key in {**ours, **theirs}}
    if not ledger.any_nonzero(gaps.values()):
        return None
    key = next(iter(scalars.sparse(gaps)))
    event = [f"M_{t} = {m}" for t, m in zip(times, applied.states.spelled(key[0]))]
    event += [f"X_1 = {d}" for d in applied.model.symbol_labels.spelled(key[1])]
    x, y = (printing.number_text(law.get(key, ZERO)) for law in (ours, theirs))
    return Finding(False, f"P({', '.join(event)}) is {x}, but the Markov property gives {y}")


def _summed(terms: Iterable[tuple[K, Scalar]]) -> dict[K, Scalar]:
    sums: dict[K, Scalar] = {}
    for key, x in terms:
        sums[key] = sums.get(key, ZERO) + x
    return sums


def _telling_times(coupling: Coupling) -> Iterator[list[int]]:
    """Times (t, 0, 1) at which M_t reads a symbol that M₀ or M₁ reads too."""
    lags = sorted(set(coupling.lags)) if isinstance(coupling, Window) else []
    gaps = {b - a - shift for a, b in combinations(lags, 2) for shift in (0, 1)}
    return ([-gap, 0, 1] for gap in sorted(gaps) if gap > 0 and len(lags) <= 4)


class Determinism(NamedTuple):
    """Proposition 3.14's five properties, which agree for sufficient deterministic memories."""

    state_observable: Verdict
    unifilar: Verdict
    next_state_determined: Verdict
    """H(M₁ | M₀, X₁) = 0."""
    update_well_defined: Verdict
    """f(h(x), d) = h(xd) does not depend on the past x."""
    same_joint_law: Verdict
    """The induced HMM's (W, X) has the law of (M, X)."""


def determinism_properties(memory: Kernel, model: Model) -> Determinism:
    """The five ways in which a memory can be deterministic, each computed on its own.

    Parameters
    ----------
    memory
        A `Memory`, or the result of `canonical_memory`.
    model
        A stationary HMM or OOM.

    Returns
    -------
    Determinism
        A named tuple of five Verdicts.

    Examples
    --------
    >>> import exactproc as xp
    >>> golden = xp.catalog.golden_mean(p="1/2")
    >>> last = xp.Memory([0], lambda symbol: symbol)
    >>> all(xp.determinism_properties(last, golden))
    True

    References
    ----------
    Löhr (2009), Proposition 3.14.
    """

    def of_induced(
        check: Callable[[Machine, Any], Finding],
    ) -> Callable[[Coupling, AppliedMemory], Finding]:
        def on_coupling(coupling: Coupling, applied: AppliedMemory) -> Finding:
            kept, machine = induced(stationary(coupling))
            states = Labels("state", applied.states.spelled(kept))
            parts = Description(states, applied.model.symbol_labels, machine, applied.region)
            return check(machine, HMM.of(parts))

        return on_coupling

    def joint_law(coupling: Coupling, applied: AppliedMemory) -> Finding:
        kept, machine = induced(stationary(coupling))
        return _same_law(
            coupling, applied, Tracked(machine, range(machine.size), _points(kept)), True
        )

    checks = [
        of_induced(partial(observability.observability, budget=Budget())),
        of_induced(unifilar.unifilarity),
        _next_state_determined,
        _update_well_defined,
        joint_law,
    ]
    return Determinism(*(decide(check, "determinism", memory, model) for check in checks))


def _next_state_determined(coupling: Coupling, _: AppliedMemory) -> Finding:
    triples = masses(stationary(coupling).joint([0, 1], [1]))
    pairs = masses(coupling.joint([0], [1]))
    # The conditional entropy is a sum of terms −p log(p/q) with 0 < p ≤ q.
    if ledger.any_nonzero(pairs[(m,), d] - x for ((m, _), d), x in triples.items()):
        return Finding(False, "H(M₁ | M₀, X₁) is positive")
    return Finding(True, "H(M₁ | M₀, X₁) = 0")


def _update_well_defined(coupling: Coupling, applied: AppliedMemory) -> Finding:
    updates: dict[tuple[int, int], int] = {}
    for (before, after), (symbol,) in stationary(coupling).joint([0, 1], [1]):
        if (other := updates.setdefault((before, symbol), after)) != after:
            m, first, second = applied.states.spelled([before, other, after])
            letter = applied.model.alphabet[symbol]
            return Finding(False, f"from {m}, symbol {letter} can lead to {first} and to {second}")
    return Finding(True, "the memory state and the next symbol fix the next memory state")
