"""The memory process and the HMM that a memory induces (Propositions 3.12 and 3.14)."""

from collections.abc import Mapping
from itertools import product
from typing import TypeAlias

from exactproc.algebra import cases
from exactproc.algebra.exact import scalars
from exactproc.algebra.exact.scalars import ONE, ZERO, Scalar
from exactproc.algebra.matrices import linear
from exactproc.algebra.matrices.linear import Matrix, Vector
from exactproc.algebra.matrices.spans import Word
from exactproc.algebra.outcomes import Origin
from exactproc.algebra.values import Value
from exactproc.errors import InputError
from exactproc.models.edges import Description
from exactproc.models.hmm import HMM
from exactproc.models.labels import Label, Labels
from exactproc.models.machine import Machine
from exactproc.models.model import Model
from exactproc.theory import words
from exactproc.theory.memories.couplings import Coupling, History
from exactproc.theory.memories.kinds import Kernel
from exactproc.theory.memories.sufficiency import apply

Masses: TypeAlias = dict[tuple[Word, Word], Scalar]
"""(memory states, symbols) at chosen times → their probability."""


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
        steps = masses(coupling.joint([0, 1], [1]))
        start = {m: x for ((m,), _), x in masses(coupling.joint([0], [])).items()}
    kept = sorted({before for (before, _), _ in steps})
    position = {state: i for i, state in enumerate(kept)}
    leaving = linear.combination((x, {before: ONE}) for ((before, _), _), x in steps.items())
    matrices: list[list[Vector]] = [[{} for _ in kept] for _ in coupling.machine.matrices]
    for ((before, after), (symbol,)), x in steps.items():
        matrices[symbol][position[before]][position[after]] = x / leaving[before]
    return kept, Machine(matrices, {position[m]: x for m, x in start.items()})


def masses(joint: Mapping[tuple[Word, Word], Vector]) -> Masses:
    """A joint law with the last state summed over."""
    return {key: scalars.total(vector.values()) for key, vector in joint.items()}


def _history_steps(coupling: History) -> Masses:
    """P(M^t, X₁, M^(t+1)), for each memory state at the first length t at which it occurs."""
    coupling.require_complete()
    lengths: dict[int, int] = {}
    for past in coupling.pasts():
        for state in past.law:
            lengths.setdefault(state, len(past.word))
    steps: Masses = {}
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
        machine = stationary(applied.coupling(point)).tracked().process(len(applied.states), False)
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
        return masses(stationary(applied.coupling(point)).joint(times, [])).get(wanted, ZERO)

    event = tuple(zip(times, applied.states.spelled(wanted[0])))
    origin = Origin("memory_probability", (model, applied.tabulated, event))
    return Value.by_cases([*cases.split(probability, applied.region)], applied.region, origin)


def stationary(coupling: Coupling) -> Coupling:
    """The coupling, for a question about the memory process."""
    if isinstance(coupling, History):
        raise InputError("a memory of finite histories has no stationary memory process")
    return coupling
