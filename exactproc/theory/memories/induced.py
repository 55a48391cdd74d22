"""The memory process and the HMM that a memory induces (Propositions 3.12 and 3.14)."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import combinations, product
from typing import Any, NamedTuple

from exactproc.algebra import cases, ledger, printing
from exactproc.algebra.exact import scalars
from exactproc.algebra.exact.scalars import ONE, ZERO, Scalar
from exactproc.algebra.matrices import linear
from exactproc.algebra.matrices.linear import Matrix, Vector
from exactproc.algebra.matrices.spans import Word
from exactproc.algebra.outcomes import Origin
from exactproc.algebra.values import Value
from exactproc.algebra.verdicts import Finding, Verdict
from exactproc.errors import InputError, UndecidedError
from exactproc.models.edges import Description
from exactproc.models.hmm import HMM
from exactproc.models.labels import Label, Labels
from exactproc.models.machine import Machine
from exactproc.models.model import Model
from exactproc.theory import observability, unifilar, words
from exactproc.theory.budget import Budget
from exactproc.theory.equivalence import distinguishing_word
from exactproc.theory.memories.couplings import Coupling, History, Tracked, Window
from exactproc.theory.memories.kinds import AppliedMemory, Kernel
from exactproc.theory.memories.sufficiency import apply, decide, sufficiency


def induced_hmm(memory: Kernel, model: Model) -> HMM:
    """The HMM T(g) = P(X₁, M₁ | M₀ = g), started from the law of M₀.

    It generates the process if the memory is sufficient. A memory of finite histories starts from
    its law after the empty history.

    Parameters
    ----------
    memory
        A `Memory`, or the result of `canonical_memory`.
    model
        A stationary HMM or OOM.

    Returns
    -------
    HMM
        Its states are the memory states.

    Examples
    --------
    >>> import exactproc as xp
    >>> golden = xp.catalog.golden_mean(p="1/2")
    >>> last = xp.Memory([0], lambda symbol: symbol)
    >>> xp.equivalent(xp.induced_hmm(last, golden), golden).status
    'proved'

    References
    ----------
    Löhr (2009), Definition 3.13; Löhr and Ay (2008), Proposition 3.4.
    """
    applied = apply(memory, model)

    def data(point: scalars.Point) -> tuple[list[int], list[Matrix], Vector]:
        kept, machine = induced(applied.coupling(point))
        return kept, list(machine.matrices), machine.initial

    region, (kept, matrices, initial) = cases.generic(
        cases.split(data, applied.region), applied.region
    )
    states = Labels("state", applied.states.spelled(kept))
    return HMM.of(
        Description(states, applied.model.symbol_labels, Machine(matrices, initial), region)
    )


def induced(coupling: Coupling) -> tuple[list[int], Machine]:
    """The memory states of positive probability, and the induced machine on them."""
    if isinstance(coupling, History):
        steps, start = _history_steps(coupling), coupling.law(coupling.start)
    else:
        steps = _masses(coupling.joint([0, 1], [1]))
        start = {m: x for ((m,), _), x in _masses(coupling.joint([0], [])).items()}
    kept = sorted({before for (before, _), _ in steps})
    position = {state: i for i, state in enumerate(kept)}
    leaving = linear.combination((x, {before: ONE}) for ((before, _), _), x in steps.items())
    matrices: list[list[Vector]] = [[{} for _ in kept] for _ in coupling.machine.matrices]
    for ((before, after), (symbol,)), x in steps.items():
        matrices[symbol][position[before]][position[after]] = x / leaving[before]
    return kept, Machine(matrices, {position[m]: x for m, x in start.items()})


def _masses(joint: Mapping[tuple[Word, Word], Vector]) -> dict[tuple[Word, Word], Scalar]:
    return {key: scalars.total(vector.values()) for key, vector in joint.items()}


def _history_steps(coupling: History) -> dict[tuple[Word, Word], Scalar]:
    """P(M^t, X₁, M^(t+1)), for each memory state at the first length t at which it occurs."""
    coupling.require_complete()
    lengths: dict[int, int] = {}
    for past in coupling.pasts():
        for state in past.law:
            lengths.setdefault(state, len(past.word))
    steps: dict[tuple[Word, Word], Scalar] = {}
    for length in set(lengths.values()):
        for node, vector in coupling.of_length(length).items():
            for symbol, following, moved in coupling.moves(node, vector):
                mass = scalars.total(moved.values())
                for (before, x), (after, y) in product(
                    coupling.law(node).items(), coupling.law(following).items()
                ):
                    if lengths[before] == length:
                        key = (before, after), (symbol,)
                        steps[key] = steps.get(key, ZERO) + x * y * mass
    return steps


def memory_process(memory: Kernel, model: Model) -> HMM:
    """An HMM that emits the memory states M_k. It must carry the memory's whole window along.

    Parameters
    ----------
    memory
        A `Memory`, or the result of `canonical_memory`.
    model
        A stationary HMM or OOM.

    Returns
    -------
    HMM
        Its symbols are the memory states.

    Examples
    --------
    >>> import exactproc as xp
    >>> golden = xp.catalog.golden_mean(p="1/2")
    >>> last = xp.Memory([0], lambda symbol: symbol)
    >>> xp.equivalent(xp.memory_process(last, golden), golden).status
    'proved'

    References
    ----------
    Löhr (2009), Definition 3.7.
    """
    applied = apply(memory, model)

    def data(point: scalars.Point) -> tuple[list[Matrix], Vector]:
        machine = _stationary(applied.coupling(point)).tracked().process(len(applied.states), False)
        return list(machine.matrices), machine.initial

    region, (matrices, initial) = cases.generic(cases.split(data, applied.region), applied.region)
    symbols = Labels.alphabet(applied.states.items)
    machine = Machine([matrices[applied.states.index(m)] for m in symbols.items], initial)
    return HMM.of(Description(Labels("state", range(machine.size)), symbols, machine, region))


def memory_probability(memory: Kernel, model: Model, states: Mapping[int, Label]) -> Value:
    """P(M_t = states[t] for each time t). Only the lags that matter are enumerated.

    Parameters
    ----------
    memory
        A `Memory`, or the result of `canonical_memory`.
    model
        A stationary HMM or OOM.
    states
        A mapping from times to memory states.

    Returns
    -------
    Value
        A closed form by cases in the parameters.

    Examples
    --------
    >>> import exactproc as xp
    >>> golden = xp.catalog.golden_mean(p="1/2")
    >>> last = xp.Memory([0], lambda symbol: symbol)
    >>> xp.memory_probability(last, golden, {0: 1, 1: 0})
    1/3

    References
    ----------
    Löhr (2009), Example 3.11.
    """
    applied = apply(memory, model)
    if not isinstance(states, Mapping) or not states or not all(isinstance(t, int) for t in states):
        raise InputError("give the memory states by time, such as {0: 1, -42: 1}")
    times = sorted(states)
    words.length(times[-1] - times[0], subject="the span of the times")
    wanted = tuple(applied.states.index(states[t]) for t in times), ()

    def probability(point: scalars.Point) -> Scalar:
        return _masses(_stationary(applied.coupling(point)).joint(times, [])).get(wanted, ZERO)

    event = tuple(zip(times, applied.states.spelled(wanted[0])))
    origin = Origin("memory_probability", (model, applied.tabulated, event))
    return Value.by_cases([*cases.split(probability, applied.region)], applied.region, origin)


def _stationary(coupling: Coupling) -> Coupling:
    if isinstance(coupling, History):
        raise InputError("a memory of finite histories has no stationary memory process")
    return coupling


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
        kept, machine = induced(_stationary(coupling))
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
    for times in _telling_times(coupling):
        ours, theirs = (_masses(v.joint(times, [1] * with_symbols)) for v in (coupling, other))
        gaps = {key: ours.get(key, ZERO) - theirs.get(key, ZERO) for key in {**ours, **theirs}}
        if ledger.any_nonzero(gaps.values()):
            key = next(iter(scalars.sparse(gaps)))
            event = [f"M_{t} = {m}" for t, m in zip(times, applied.states.spelled(key[0]))]
            event += [f"X_1 = {d}" for d in applied.model.symbol_labels.spelled(key[1])]
            x, y = (printing.number_text(law.get(key, ZERO)) for law in (ours, theirs))
            return Finding(
                False, f"P({', '.join(event)}) is {x}, but the Markov property gives {y}"
            )
    try:
        tracked = coupling.tracked()
    except UndecidedError:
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
            kept, machine = induced(_stationary(coupling))
            states = Labels("state", applied.states.spelled(kept))
            parts = Description(states, applied.model.symbol_labels, machine, applied.region)
            return check(machine, HMM.of(parts))

        return on_coupling

    def joint_law(coupling: Coupling, applied: AppliedMemory) -> Finding:
        kept, machine = induced(_stationary(coupling))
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
    triples = _masses(_stationary(coupling).joint([0, 1], [1]))
    pairs = _masses(coupling.joint([0], [1]))
    # The conditional entropy is a sum of terms −p log(p/q) with 0 < p ≤ q.
    if ledger.any_nonzero(pairs[(m,), d] - x for ((m, _), d), x in triples.items()):
        return Finding(False, "H(M₁ | M₀, X₁) is positive")
    return Finding(True, "H(M₁ | M₀, X₁) = 0")


def _update_well_defined(coupling: Coupling, applied: AppliedMemory) -> Finding:
    updates: dict[tuple[int, int], int] = {}
    for (before, after), (symbol,) in _stationary(coupling).joint([0, 1], [1]):
        if (other := updates.setdefault((before, symbol), after)) != after:
            m, first, second = applied.states.spelled([before, other, after])
            letter = applied.model.alphabet[symbol]
            return Finding(False, f"from {m}, symbol {letter} can lead to {first} and to {second}")
    return Finding(True, "the memory state and the next symbol fix the next memory state")
