"""Unifilarity, and classes of states with equal futures (thesis, Definition 2.23)."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, combinations, product

from exactproc.algebra import ledger
from exactproc.algebra.exact import scalars
from exactproc.algebra.exact.scalars import Scalar
from exactproc.algebra.matrices import linear, lumping, spans
from exactproc.algebra.matrices.distinct import Distinct, differences, telling
from exactproc.algebra.matrices.linear import Matrix
from exactproc.algebra.matrices.lumping import numbered as numbered
from exactproc.algebra.verdicts import Finding, Verdict
from exactproc.models.hmm import HMM
from exactproc.models.labels import listing
from exactproc.models.machine import Machine
from exactproc.theory import runs

MAX_PAIRS = 400
"""If more pairs of states share two laws, it is cheaper to run again where these laws meet."""


def is_unifilar(model: HMM) -> Verdict:
    """Whether state and symbol determine the next state, on the states that μ can reach.

    The thesis calls this partially deterministic.

    Parameters
    ----------
    model
        The model, with its hidden states.

    Returns
    -------
    Verdict
        Proved, refuted with a counterexample, or unknown. `.holds_on` is where it is true.

    Examples
    --------
    >>> print(is_unifilar(HMM([("A", "A", 0, "1/2"), ("A", "B", 0, "1/2"), ("B", "A", 1, 1)])))
    refuted: from state A, symbol 0 can lead to A, B

    References
    ----------
    Löhr (2009), Definition 2.23.
    """
    return runs.verdict(lambda m: unifilarity(m, model), "is_unifilar", runs.require_hmm(model))


def unifilarity(machine: Machine, model: HMM) -> Finding:
    """The finding on one machine, in the model's own labels."""
    if (fork := first_fork(machine)) is None:
        return Finding(True, "each state has at most one successor for each symbol")
    state, symbol = fork
    targets = listing(model.state_labels.spelled(sorted(machine.matrices[symbol][state])))
    source, letter = model.states[state], model.alphabet[symbol]
    return Finding(False, f"from state {source}, symbol {letter} can lead to {targets}")


def first_fork(machine: Machine) -> tuple[int, int] | None:
    """A reachable state and a symbol with several successors, if there are any."""
    rows = ((g, d, row) for g in machine.support for d, row in machine.leaving[g])
    return next(((g, d) for g, d, row in rows if len(row) > 1), None)


def successors(machine: Machine) -> list[dict[int, int]]:
    """The transition function of a unifilar machine: state → possible symbol → state."""
    return [{d: g for d, row in rows for g in row} for rows in machine.leaving]


@ledger.unless("two states have the same future")
def future_classes(machine: Machine) -> list[int]:
    """For each state, the number of its class of states that generate the same process."""
    if not machine.is_unifilar:
        if _differ_at_once(machine):
            return list(range(machine.size))
        return list(map(Distinct().number, spans.futures(machine.matrices, machine.final)))
    # Refinement, from the states that the graph alone tells apart.
    moves, laws = successors(machine), machine.emissions
    shapes = _refined([0] * machine.size, moves)
    with ledger.generic("states with equal laws may still differ in what follows, which is noted"):
        kinds = list(map(Distinct().number, laws, shapes))
    classes = _refined(kinds, moves)
    # Wherever two classes merge, so do two whose laws of the next symbol differ in general.
    firsts = dict(zip(classes, range(machine.size))).values()
    if any(scalars.parameters(x) for law in laws for x in law.values()):
        states = [(shapes[g], kinds[g], g) for g in firsts]
        ledger.note(ledger.Unlisted(partial(_mergers, moves, laws, states)))
    return classes


def _differ_at_once(machine: Machine) -> bool:
    """Whether the first symbols have different rational probabilities in each two states."""
    laws = [
        tuple(linear.dot(matrix[g], machine.final) for matrix in machine.matrices[:3])
        for g in range(machine.size)
    ]
    is_rational = all(isinstance(x, scalars.Rational) for law in laws for x in law)
    return is_rational and len(set(laws)) == machine.size


def _mergers(
    moves: list[dict[int, int]], laws: Matrix, states: list[tuple[int, int, int]]
) -> Iterator[list[Scalar]]:
    """What keeps apart each two states of one shape whose laws of the next symbol differ."""
    laws = [{d: law[d] for d in sorted(law)[1:]} for law in laws]  # the rest follows by sum 1
    owners: dict[int, dict[int, list[int]]] = {}
    for shape, kind, state in states:
        owners.setdefault(shape, {}).setdefault(kind, []).append(state)
    for alike in owners.values():
        fixed: list[list[int]] = []
        varying: list[list[int]] = []
        for own in alike.values():
            varies = any(map(scalars.parameters, laws[own[0]].values()))
            (varying if varies else fixed).append(own)
        for left, right in chain(combinations(varying, 2), product(varying, fixed)):
            if len(left) * len(right) > MAX_PAIRS:
                yield from telling(differences(laws[left[0]], laws[right[0]]))
                continue
            for pair in product(left, right):
                walk = _walk(moves, pair)
                yield from telling(x for g, h in walk for x in differences(laws[g], laws[h]))


def _walk(moves: list[dict[int, int]], start: tuple[int, int]) -> Iterator[tuple[int, int]]:
    """Pairs that must merge if two states do, nearest first, less those that follow from others.

    This is Hopcroft and Karp's test of equivalence, so there are fewer pairs than states.
    """
    pairs, merged_into = [start], dict[int, int]()

    def leader(state: int) -> int:
        while state in merged_into:
            state = merged_into[state]
        return state

    for g, h in pairs:
        if (first := leader(g)) != (second := leader(h)):
            merged_into[first] = second
            yield g, h
            pairs += [(target, moves[h][symbol]) for symbol, target in moves[g].items()]


def _refined(classes: list[int], moves: list[dict[int, int]]) -> list[int]:
    def signature(state: int, current: list[int]) -> tuple[tuple[int, int], ...]:
        return tuple([(symbol, current[target]) for symbol, target in moves[state].items()])

    return lumping.refined(classes, lambda state: moves[state].values(), signature)


def quotient(machine: Machine, classes: Sequence[int]) -> Machine:
    """One state for each class of `future_classes`, with the edges of its first member.

    It generates the same process. If it is unifilar, the lumped μ is invariant whenever μ is.
    """
    if max(classes) + 1 == machine.size:
        return machine
    matrices, _ = lumping.quotient(machine.matrices, machine.final, classes)
    return Machine(matrices, lumping.merged(machine.initial, classes))
