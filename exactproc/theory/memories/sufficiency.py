"""Sufficient, strongly predictive and predictive memories (Definitions 3.8, 3.30 and 3.35)."""

from collections import deque
from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from typing import Any

from exactproc.algebra import printing
from exactproc.algebra.exact.scalars import ONE, ZERO, Point
from exactproc.algebra.matrices import linear, spans
from exactproc.algebra.matrices.linear import Echelon, Vector
from exactproc.algebra.matrices.spans import Word
from exactproc.algebra.outcomes import Origin
from exactproc.algebra.values import intersection
from exactproc.algebra.verdicts import Finding, Verdict, word_text
from exactproc.errors import InputError, excerpt
from exactproc.models.hmm import HMM
from exactproc.models.labels import Labels
from exactproc.models.machine import side_by_side
from exactproc.models.model import Model
from exactproc.theory import invariant, runs
from exactproc.theory.futures import Futures
from exactproc.theory.memories import canonical, couplings
from exactproc.theory.memories.couplings import Coupling, History, Past
from exactproc.theory.memories.kinds import AppliedMemory, Kernel


def apply(memory: Any, model: Model) -> AppliedMemory:
    """The memory on the model's process."""
    if not isinstance(memory, Kernel):
        raise InputError(f"the first argument must be a Memory, not {excerpt(memory)}")
    return memory.apply(model)


def decide(
    check: Callable[[Coupling, AppliedMemory], Finding], kind: str, memory: Kernel, model: Model
) -> Verdict:
    """A statement about a memory, on every case."""
    applied = apply(memory, model)
    origin = Origin(kind, (model, applied.tabulated))
    return runs.decided(lambda p: check(applied.coupling(p), applied), applied.region, origin)


def is_sufficient(memory: Kernel, model: Model) -> Verdict:
    """Whether past and future are independent given the memory state.

    By Proposition 3.20 that is so unless two pasts that can share a memory state have different
    futures. A memory of finite histories is tested across all lengths from 1 (Definition 3.30).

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
    >>> chain = xp.HMM.from_markov_chain([["1 - p", "p"], ["p", "1 - p"]])
    >>> is_sufficient(xp.Memory([0], lambda x: x), chain).status
    'proved'
    >>> is_sufficient(xp.Memory([1], lambda x: x), chain).holds_on
    p = 1/2

    References
    ----------
    Löhr (2009), Definitions 3.8 and 3.30.
    """

    def check(coupling: Coupling, applied: AppliedMemory) -> Finding:
        return sufficiency(
            replace(coupling, shortest=1) if isinstance(coupling, History) else coupling, applied
        )

    return decide(check, "is_sufficient", memory, model)


def is_strongly_predictive(memory: Kernel, model: Model) -> Verdict:
    """Sufficiency with the empty history counted too.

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
    >>> golden = xp.catalog.golden_mean(p="1/2")
    >>> xp.is_strongly_predictive(xp.canonical_memory(golden, finite=True), golden).status
    'refuted'

    References
    ----------
    Löhr and Ay (2008), Definition 3.2.
    """
    return decide(sufficiency, "is_strongly_predictive", memory, model)


def sufficiency(coupling: Coupling, applied: AppliedMemory) -> Finding:
    """Compares each past with the first one that can have the same memory state."""
    futures = Futures(coupling.machine)
    first: dict[int, Past] = {}
    for past in coupling.pasts():
        for state in past.law:
            if failure := _conflict(futures, first.setdefault(state, past), past, state, applied):
                return failure
    coupling.require_complete()
    return Finding(True, "pasts that can share a memory state have the same future")


def _difference(futures: Futures, a: Vector, b: Vector) -> tuple[Word, str, str] | None:
    """A shortest word to which two weightings of the states give different conditional laws."""
    a, b, machine = linear.normalized(a), linear.normalized(b), futures.machine
    gap = linear.combination([(ONE, a), (-ONE, b)])
    if futures.is_null(gap):
        return None
    word = spans.first_nonzero(spans.Series(gap, machine.matrices, machine.final))
    assert word is not None
    x, y = (linear.dot(spans.after(v, machine.matrices, word), machine.final) for v in (a, b))
    return word, printing.number_text(x), printing.number_text(y)


def _conflict(
    futures: Futures, a: Past, b: Past, state: int, applied: AppliedMemory
) -> Finding | None:
    if a is b or (found := _difference(futures, a.vector, b.vector)) is None:
        return None
    symbols = applied.model.symbol_labels
    future, x, y = found
    return Finding(
        False,
        f"pasts {_text(a.word, symbols)} and {_text(b.word, symbols)} can both give memory state "
        f"{applied.states.items[state]}, but {_text(future, symbols)} then follows with "
        f"probability {x} against {y}",
        symbols.spelled(future),
    )


def _text(word: Word, symbols: Labels) -> str:
    return word_text(symbols.spelled(word))


def is_sufficient_at_each_length(memory: Kernel, model: Model) -> Verdict:
    """Whether a memory of finite histories is sufficient for one who also knows the length.

    The condition is bilinear in two histories of equal length, so it is decided on a basis of the
    products of their vectors.

    Parameters
    ----------
    memory
        A memory of finite histories.
    model
        A stationary HMM or OOM.

    Returns
    -------
    Verdict
        Proved, refuted with a counterexample, or unknown. `.holds_on` is where it is true.

    Examples
    --------
    >>> import exactproc as xp
    >>> golden = xp.catalog.golden_mean(p="1/2")
    >>> last = xp.Memory.finite_history(lambda _, symbol: symbol, 1)
    >>> xp.is_sufficient_at_each_length(last, golden).status
    'proved'

    References
    ----------
    Löhr (2009), condition (3.5); Löhr and Ay (2008), condition (3).
    """

    def check(coupling: Coupling, applied: AppliedMemory) -> Finding:
        if not isinstance(coupling, History):
            raise InputError("only a memory of finite histories has lengths")
        futures, size = Futures(coupling.machine), coupling.machine.size
        empty: tuple[Word, Hashable, Vector] = ((), coupling.start, coupling.machine.initial)
        spaces: dict[Hashable, Echelon] = {}
        pending = deque([(empty, empty)])
        while pending:
            (u, p, a), (v, q, b) = pending.popleft()
            tensor = {i * size + j: x * y for i, x in a.items() for j, y in b.items()}
            if not couplings.few(spaces).setdefault((p, q), Echelon()).extends(tensor):
                continue
            for state in sorted(coupling.law(p).keys() & coupling.law(q).keys())[:1]:
                if failure := _conflict(futures, Past(u, a, {}), Past(v, b, {}), state, applied):
                    return failure
            pending += [
                (((*u, d), p2, a2), ((*v, e), q2, b2))
                for d, p2, a2 in coupling.moves(p, a)
                for e, q2, b2 in coupling.moves(q, b)
            ]
        coupling.require_complete()
        return Finding(True, "histories of one length that share a memory state have one future")

    return decide(check, "is_sufficient_at_each_length", memory, model)


def is_predictive(memory: Kernel, generator: HMM, model: Model) -> Verdict:
    """Whether the generator, started from the memory, gives the true conditional future.

    Parameters
    ----------
    memory
        A `Memory`, or the result of `canonical_memory`.
    generator
        An HMM whose states are the memory states. Its initial distribution plays no part.
    model
        A stationary HMM or OOM.

    Returns
    -------
    Verdict
        Proved, refuted with a counterexample, or unknown. `.holds_on` is where it is true.

    Examples
    --------
    >>> import exactproc as xp
    >>> model = xp.catalog.example_3_26(p="1/8")
    >>> xp.is_predictive(xp.canonical_memory(model), model, model).status
    'proved'

    References
    ----------
    Löhr (2009), Definition 3.35; Löhr and Ay (2008), Definition 2.3.
    """
    applied, labels = apply(memory, model), runs.require_hmm(generator).state_labels
    symbols = runs.common_alphabet(applied.model, generator)

    def check(point: Point) -> Finding:
        coupling = None
        if isinstance(memory, canonical.Canonical):
            machine = invariant.require_invariant(memory.model.at(point))
        else:
            machine = (coupling := applied.coupling(point)).machine
        truth = runs.widened(machine, applied.model, symbols)
        guess = runs.widened(generator.graph_at(point), generator, symbols)
        futures = Futures(side_by_side([(ZERO, truth), (ZERO, guess)]))

        def namesake(state: int) -> int:
            return truth.size + labels.index(applied.states.items[state])

        pasts: Iterable[Past] = ()
        if coupling:
            pasts = coupling.pasts()
        elif not all(futures.is_null({g: ONE, namesake(g): -ONE}) for g in machine.support):
            pasts = canonical.spanning_pasts(machine)  # mixtures may agree though states do not
        for past in pasts:
            start = {namesake(m): x for m, x in past.law.items()}
            if found := _difference(futures, start, past.vector):
                future, predicted, true = found
                return Finding(
                    False,
                    f"after {_text(past.word, applied.model.symbol_labels)}, the generator gives "
                    f"{_text(future, symbols)} probability {predicted}, but it has {true}",
                    symbols.spelled(future),
                )
        if coupling:
            coupling.require_complete()
        return Finding(True, "after every past, the predicted future has the true conditional law")

    region = intersection(applied.region, generator.region)
    return runs.decided(
        check, region, Origin("is_predictive", (generator, model, applied.tabulated))
    )
