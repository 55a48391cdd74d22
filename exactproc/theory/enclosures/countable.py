"""The statistical complexity of a process with a possible word of rank one.

Start at the causal state that the word leads to. By Kac's formula, the probability of a state is
proportional to the mean number of visits to it before the start is reached again. We follow the
largest masses, and bound the rest by the time that they wait for the word, whose first two moments
solve a linear system. Those moments are finite, so the complexity is finite too.
"""

from heapq import heappop, heappush
from itertools import count, islice, product
from typing import NamedTuple

from exactproc import progress
from exactproc.algebra.exact import scalars
from exactproc.algebra.matrices.spans import Word
from exactproc.algebra.reals import balls
from exactproc.algebra.reals.balls import ZERO, Ball, BallMatrix
from exactproc.models.machine import Machine
from exactproc.theory.budget import STEPS
from exactproc.theory.enclosures.causal_graph import CausalGraph
from exactproc.theory.enclosures.frontier import Frontier, working_bits


class LikelyStates(NamedTuple):
    """The causal states that were followed."""

    graph: CausalGraph
    masses: dict[int, BallMatrix]
    """For each, a belief whose total is no more than the state's probability."""
    wait: BallMatrix
    """For each hidden state, the mean number of symbols until the word of rank one is complete."""
    complexity: Ball


def statistical_complexity(machine: Machine, word: Word, bits: int, budget: int = STEPS) -> Ball:
    """C (Definition 3.23) to 2^-bits, for an ergodic HMM and a possible word of rank one."""
    return likely_states(machine, word, bits, budget).complexity if word else ZERO


def likely_states(machine: Machine, word: Word, bits: int, budget: int) -> LikelyStates:
    """Enough of the causal states to give C to 2^-bits, if the budget allows."""
    graph = _from_likeliest_word(CausalGraph(machine, word))
    wait, square = _waiting_times(machine, graph.reset)
    # The logarithms in the bound on the tail cost a few bits.
    goal = -bits - 6 - abs(bits).bit_length()
    with balls.precision(working_bits(bits) + balls.magnitude(max(square.mid().entries()))):
        matrices = [balls.matrix(matrix, machine.size) for matrix in machine.matrices]
        ones = BallMatrix([[1]] * machine.size)
        unfollowed = balls.matrix([graph.belief(0)], machine.size)
        unfollowed /= (unfollowed * ones)[0, 0]
        frontier: Frontier[int] = Frontier(square)
        frontier.add(0, unfollowed)
        visits: dict[int, BallMatrix] = {}
        spent = 0
        while frontier and balls.magnitude((unfollowed * square)[0, 0]) > goal:
            state, mass = frontier.pop()
            visits[state] = visits[state] + mass if state in visits else mass
            unfollowed -= mass
            for symbol, matrix in enumerate(matrices):
                successor = graph.moves(state).get(symbol)
                if successor != 0:
                    onward = mass * matrix
                    unfollowed += onward
                    if successor is not None:
                        frontier.add(successor, onward)
            progress.report("causal states", spent, budget)
            spent += len(matrices) * (1 + machine.size**2 // 32)
            if spent + graph.work >= budget:
                break
        later, length = ((unfollowed * each)[0, 0].abs_upper() for each in (wait, square))
        totals = [(mass * ones)[0, 0] for mass in visits.values()]
        known, entropy = balls.total(totals), balls.entropy(totals)
        # Gibbs' inequality, for a code that names where a mass waits and then spells its word.
        letters = Ball(len(matrices) + 1)
        code = later * (len(graph) * letters).log() + length * letters.log()
        upper = (entropy + balls.entropy([known, later]) + code) / known
        masses = {state: mass / (known + later) for state, mass in visits.items()}
        return LikelyStates(graph, masses, wait, balls.between(entropy / (known + later), upper))


def synchronization_information(machine: Machine, word: Word, bits: int, budget: int) -> Ball:
    """Σ H(causal state | the last n symbols), from the words that leave the most in doubt.

    No symbol adds to the doubt, and the word of rank one ends it. So all words that begin with one
    add at most its doubt times the longest wait. docs/methods/anatomy.md has the proof.
    """
    graph, masses, wait, complexity = likely_states(machine, word, bits + 8, budget // 8 + 1)
    with balls.precision(working_bits(bits)):
        matrices = [balls.matrix(matrix, machine.size) for matrix in machine.matrices]
        longest = max(x.upper() for x in wait.entries())

        def totals(law: dict[int, BallMatrix]) -> list[Ball]:
            return [balls.total(mass.entries()) for mass in law.values()]

        known, doubt = balls.total(totals(masses)), balls.entropy(totals(masses))
        missing = complexity - doubt + balls.entropy([known, 1 - known])
        thrift = 1 if longest * missing > 1 else 8  # no work here can make it narrower than that
        followed, order, spent = ZERO, count(), 0
        pending = [(0, next(order), doubt, masses)]
        while pending and spent < budget and balls.magnitude(doubt * longest) > -bits - 1:
            *_, own, law = heappop(pending)
            followed, doubt = followed + own, doubt - own
            for symbol, matrix in enumerate(matrices):
                after: dict[int, BallMatrix] = {}
                for state, mass in law.items():
                    if (target := graph.moves(state).get(symbol)) is not None:
                        after[target] = (
                            mass * matrix + after[target] if target in after else mass * matrix
                        )
                    elif not all(x.is_zero() for x in (mass * matrix).entries()):
                        return Ball("nan")  # the residues failed to tell the state
                if len(after) > 1:
                    doubt += (own := balls.entropy(totals(after)))
                    heappush(pending, (-balls.magnitude(own), next(order), own, after))
            spent += 1 + len(law) * len(matrices) * (1 + machine.size**2 // 32) // thrift
        return balls.between(followed + doubt, (followed + longest * (doubt + missing)).upper())


def _from_likeliest_word(graph: CausalGraph) -> CausalGraph:
    """The same graph from a better root, if a short word of rank one comes round more often."""
    machine = graph.machine
    letters = range(len(machine.matrices))
    short = (word for length in range(1, 5) for word in product(letters, repeat=length))
    words = [graph.reset, *filter(graph.settled, islice(short, 32 + len(letters)))]
    best = max(words, key=lambda word: scalars.ball(machine.probability(word)).mid())
    return graph if best == graph.reset else CausalGraph(machine, best)


def _waiting_times(machine: Machine, word: Word) -> tuple[BallMatrix, BallMatrix]:
    """For each hidden state, Σ P(u) and a bound on Σ (|u| + 1) P(u), over the u without the word.

    Let N = Σ T_u, and let F be the same sum over the u such that the word occurs in word · u only
    at the start. Then 1 + (Σ T_d) N = N + T_word F, and N = C F, where C sums the suffixes by
    which the word can overlap itself.
    """
    bits = 64
    while True:
        with balls.precision(bits):
            matrices = [balls.matrix(matrix, machine.size) for matrix in machine.matrices]
            identity = balls.identity(machine.size)
            suffix, overlaps = identity, identity * 0
            for length, symbol in enumerate(reversed(word)):
                if word[length:] == word[: len(word) - length]:
                    overlaps += suffix
                suffix = matrices[symbol] * suffix
            system = (identity - balls.matrix(machine.chain, machine.size)) * overlaps + suffix
            wait = overlaps * system.solve(BallMatrix([[1]] * machine.size), nonstop=True)
            square = overlaps * system.solve(wait, nonstop=True)
        if all(x.rel_accuracy_bits() > 16 for x in [*wait.entries(), *square.entries()]):
            return wait, square
        bits *= 2
