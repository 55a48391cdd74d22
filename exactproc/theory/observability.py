"""Theorem 2.27, Corollary 2.29 and state observability, tested on the atoms of Y₀."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from exactproc.algebra import cases, ledger, printing, signs
from exactproc.algebra.matrices.distinct import Distinct
from exactproc.algebra.matrices.linear import Vector
from exactproc.algebra.matrices.spans import Word
from exactproc.algebra.reals import forms
from exactproc.algebra.verdicts import Finding, Verdict, word_text
from exactproc.errors import UndecidedError
from exactproc.models.hmm import HMM
from exactproc.models.labels import listing
from exactproc.models.machine import Machine
from exactproc.theory import beliefs, ergodic, invariant, runs, unifilar
from exactproc.theory.budget import Budget, SpentError, parameters
from exactproc.theory.synchronisation import word_with_supports


class BeliefAtom(NamedTuple):
    """A belief of positive probability, the beliefs that follow it, and a word that leads to it."""

    belief: Vector
    following: dict[int, Vector]
    word: Word | None


class Failure(NamedTuple):
    """What goes wrong, and a word that shows it."""

    reason: str
    word: Word | None


def constant_uncertainty(model: HMM) -> Verdict:
    """Whether both conclusions of Theorem 2.27 hold, for any invariant model.

    First, H(Y_k) is constant along trajectories. Second, the output kernel K is constant on the
    support of Y₀. The reason says which one fails.

    Parameters
    ----------
    model
        An HMM with an invariant initial distribution.

    Returns
    -------
    Verdict
        Proved, refuted with a counterexample, or unknown. `.holds_on` is where it is true.

    Examples
    --------
    >>> m = HMM([("A", "A", 0, "1/2"), ("A", "B", 1, "1/2"), ("B", "A", 1, 1)])
    >>> constant_uncertainty(m).status
    'proved'

    References
    ----------
    Löhr (2009), Theorem 2.27.
    """
    budget = Budget()

    def check(machine: Machine) -> Finding:
        atoms, complete = _atoms(machine, budget)
        kernels = _Classes(machine, _kernel_classes)
        second = _mixed(atoms, kernels, model) or (None if complete else _fork(machine, model))
        if second and cases.current_region().names:
            return Finding(False, "K is not constant on the support of Y₀")  # detailed at a point
        first = next(_entropy_changes(atoms, model), None)
        if not (failure := first or second):
            _require(complete)
            return Finding(True, "both conclusions hold on every atom of Y₀")
        reasons = [
            *([f"the first conclusion fails: {first.reason}"] if first else []),
            *(
                [f"the second conclusion fails: K differs between {second.reason}"]
                if second
                else []
            ),
        ]
        only = "only " * (complete and len(reasons) == 1)
        return _refutation(only + "; ".join(reasons), failure.word, model)

    return runs.verdict(check, "constant_uncertainty", runs.require_hmm(model))


def constant_future(model: HMM) -> Verdict:
    """Whether all states in the support of Y₀ generate the same process.

    Parameters
    ----------
    model
        An HMM with an invariant initial distribution.

    Returns
    -------
    Verdict
        Proved, refuted with a counterexample, or unknown. `.holds_on` is where it is true.

    Examples
    --------
    >>> import exactproc as xp
    >>> xp.constant_future(xp.catalog.parity()).status
    'proved'

    References
    ----------
    Löhr (2009), Corollary 2.29.
    """
    budget = Budget()

    def check(machine: Machine) -> Finding:
        atoms, complete = _atoms(machine, budget)
        futures = _Classes(machine, unifilar.future_classes)
        failure = _mixed(atoms, futures, model) or (None if complete else _fork(machine, model))
        if failure:
            return _refutation(f"the future differs between {failure.reason}", failure.word, model)
        if not complete:  # without a fork, the classes of futures move as a unifilar machine
            part = machine.on(machine.support)
            quotient = unifilar.quotient(part, unifilar.future_classes(part))
            atoms, complete = _atoms(quotient, budget)
            complete &= all(len(atom.belief) == 1 for atom in atoms)
        _require(complete)
        return Finding(True, "the future is constant on the support of every atom of Y₀")

    return runs.verdict(check, "constant_future", runs.require_hmm(model))


def is_state_observable(model: HMM) -> Verdict:
    """Whether the past determines the present state almost surely.

    Parameters
    ----------
    model
        An HMM with an invariant initial distribution.

    Returns
    -------
    Verdict
        Proved, refuted with a counterexample, or unknown. `.holds_on` is where it is true.

    Examples
    --------
    >>> import exactproc as xp
    >>> xp.is_state_observable(xp.catalog.parity()).status
    'refuted'

    References
    ----------
    Löhr (2009), Definition 2.20.
    """
    budget = Budget()
    return runs.verdict(
        lambda machine: observability(machine, model, budget),
        "is_state_observable",
        runs.require_hmm(model),
    )


def observability(machine: Machine, model: HMM, budget: Budget) -> Finding:
    """The finding on one machine, in the model's own labels."""
    shape = unifilar.unifilarity(invariant.require_invariant(machine), model)
    if not shape.holds:  # Corollary 2.26
        return Finding(False, f"it is not unifilar: {shape.reason}")
    atoms, complete = ([], True) if _is_reset(machine, budget) else _atoms(machine, budget)
    for atom in atoms:
        if len(atom.belief) > 1:
            states = listing(model.state_labels.spelled(sorted(atom.belief)))
            return Finding(False, f"with positive probability the past leaves {states} open")
    _require(complete)
    return Finding(True, "every atom of Y₀ is a point mass")


def _is_reset(machine: Machine, budget: Budget) -> bool:
    """Whether the graph has a word that leaves one state, which spares all special cases.

    In an irreducible unifilar machine that word occurs in almost every past, and fixes the state.
    """
    if not parameters(machine) or len((part := machine.on(machine.support)).closed_classes) > 1:
        return False
    try:
        found = word_with_supports(part, lambda supports: len(supports) == 1, budget.share(16))
    except SpentError:
        return False
    return found is not None


def _atoms(machine: Machine, budget: Budget) -> tuple[list[BeliefAtom], bool]:
    """The atoms of Y₀ that were found, and whether they carry all of its law."""
    atoms, complete = [], True
    for _, states in ergodic.components(machine):
        found = beliefs.atoms(machine.on(states), budget)
        graph, placed = found.graph, found.placed(states)
        complete &= graph.is_closed
        for i in found.recurrent:
            moves = graph.moves(i) if graph.is_followed(i) else {}
            following = {symbol: placed[target] for symbol, target in moves.items()}
            word = None if found.prefix is None else found.prefix + graph.word(i)
            atoms.append(BeliefAtom(placed[i], following, word))
    return atoms, complete


class _Classes:
    """Classes of states, computed only if asked for, since they bring special cases with them."""

    def __init__(self, machine: Machine, classify: Callable[[Machine], Sequence[int]]):
        self.machine, self.classify = machine, classify
        self.numbers: dict[int, int] = {}

    def differing(self, states: Sequence[int]) -> tuple[int, int] | None:
        """Two of the states that lie in different classes."""
        if len(states) > 1 and not self.numbers:
            support = self.machine.support
            self.numbers = dict(zip(support, self.classify(self.machine.on(support))))
        first = states[0]
        return next(
            ((first, g) for g in states[1:] if self.numbers[g] != self.numbers[first]), None
        )


@ledger.unless("two states emit alike")
def _kernel_classes(machine: Machine) -> list[int]:
    return list(map(Distinct(positive=True).number, machine.emissions))


def _mixed(atoms: list[BeliefAtom], classes: _Classes, model: HMM) -> Failure | None:
    """An atom whose support meets two classes."""
    for atom in atoms:
        if pair := classes.differing(sorted(atom.belief)):
            g, h = model.state_labels.spelled(pair)
            return Failure(
                f"{g} and {h}, which are both possible{_after(atom.word, model)}", atom.word
            )
    return None


def _fork(machine: Machine, model: HMM) -> Failure | None:
    """Two successors of one state, on one symbol, with different futures.

    Both lie in the support of Y₁ with positive probability. Following them along a word on which
    they differ leads to two states of one support with different kernels K.
    """
    futures = _Classes(machine, unifilar.future_classes)
    for state in machine.support:
        for symbol, matrix in enumerate(machine.matrices):
            if matrix[state] and (pair := futures.differing(sorted(matrix[state]))):
                g, h = model.state_labels.spelled(pair)
                source, letter = model.states[state], model.alphabet[symbol]
                return Failure(
                    f"{g} and {h} or states after them, and {letter} leads from {source} to both",
                    (symbol,),
                )
    return None


def _entropy_changes(atoms: list[BeliefAtom], model: HMM) -> Iterator[Failure]:
    for atom in atoms:
        before = forms.entropy(atom.belief.values())
        for symbol, belief in atom.following.items():
            if len(belief) == len(atom.belief) == 1:
                continue
            if signs.sign(forms.entropy(belief.values()) - before):
                change = " to ".join(map(_entropy_text, (atom.belief, belief)))
                letter = model.alphabet[symbol]
                yield Failure(
                    f"symbol {letter}{_after(atom.word, model)} takes H from {change}",
                    None if atom.word is None else (*atom.word, symbol),
                )


def _entropy_text(belief: Vector) -> str:
    return f"H({', '.join(printing.number_text(belief[g]) for g in sorted(belief))})"


def _after(word: Word | None, model: HMM) -> str:
    return f" after {word_text(model.symbol_labels.spelled(word))}" if word else ""


def _refutation(reason: str, word: Word | None, model: HMM) -> Finding:
    return Finding(False, reason, None if word is None else model.symbol_labels.spelled(word))


def _require(complete: bool) -> None:
    if not complete:
        raise UndecidedError("the law of Y₀ was not found, and its known atoms show no failure")
