"""Unifilar models, the ε-machine, and the law of the belief Y₀ given the infinite past."""

from functools import cache
from itertools import combinations

from .models import (
    Matrix,
    Model,
    Vector,
    combine,
    differences,
    read_model,
    require_hmm,
    require_invariant,
)
from .reading import Word, confirm, fields, items, labels, mapping, words
from .scalars import ONE, Scalar
from .subspaces import require_equivalent


def is_unifilar(model: Model) -> bool:
    """Definition 2.23, on the states that can occur."""
    states = model.reachable(model.support(model.initial))
    rows = (row for matrix in model.matrices.values() for g, row in matrix.items() if g in states)
    return all(len(model.support(row)) <= 1 for row in rows)


def unifilar_generator(model: Model, data: object, subspace: object) -> Model:
    """Confirm that the data is an invariant unifilar HMM of the model's process."""
    machine = require_hmm(read_model(data, model.cell, "the machine"))
    require_invariant(machine)
    confirm(is_unifilar(machine), "the machine is not unifilar")
    require_equivalent(model, machine, subspace)
    return machine


def epsilon_machine(model: Model, data: object, subspace: object, separating: object) -> Model:
    """Confirm that the data is the ε-machine of the model's process.

    By Corollary 2.29 the past tells the state of a unifilar generator up to equal futures. So if
    the futures are distinct, the states are the causal states.
    """
    machine = unifilar_generator(model, data, subspace)
    _require_distinct(machine, words(separating), may_merge=False)
    return machine


def _require_distinct(machine: Model, separating: list[Word], may_merge: bool) -> None:
    """Confirm that every state occurs, and that any two give some word different probabilities.

    With `may_merge`, it is enough that a word leads both to the same state.
    """
    states = range(len(machine.states))
    confirm(len(machine.support(machine.initial)) == len(states), "a state has probability 0")
    ends = [[machine.after({g: ONE}, word) for word in separating] for g in states]
    futures = [[machine.probability(end) for end in row] for row in ends]
    support = cache(lambda g, k: machine.support(ends[g][k]))
    for g, h in combinations(states, 2):
        supports = ((support(g, k), support(h, k)) for k in range(len(separating)))
        if not (may_merge and any(left and left == right for left, right in supports)):
            machine.cell.require_some(
                (x - y for x, y in zip(futures[g], futures[h])),
                f"no word tells {machine.states[g]!r} from {machine.states[h]!r} in {machine.name}",
            )


def update(model: Model, belief: Vector, word: Word) -> Vector:
    """Bayes' rule (Definition 2.12), for a word that is possible on the whole cell."""
    vector = model.after(belief, word)
    mass = model.probability(vector)
    model.cell.require(mass, "!=", f"the word {word} may be impossible in {model.name}")
    return combine([(1 / mass, vector)])


def updates(model: Model, belief: Vector) -> dict[str, Vector]:
    """The belief after each symbol that is possible."""
    possible = [d for d in model.matrices if model.support(model.after(belief, [d]))]
    return {d: update(model, belief, [d]) for d in possible}


def belief_law(model: Model, atoms: object, separating: object) -> list[tuple[Scalar, Vector]]:
    """Confirm that the (probability, belief) pairs are the law of Y₀ (Definition 2.20).

    Bayes' rule makes the beliefs the states of a unifilar HMM. If its law is invariant with mean μ,
    its state is the law of W₀ given the past and itself. If any two of its states have different
    futures or can merge, its state is a function of the past (Corollary 2.29), and so is Y₀.
    """
    require_invariant(require_hmm(model))
    cell, pairs = model.cell, [items(atom, 2) for atom in items(atoms)]
    law = [(cell.scalar(weight), model.read_law(belief)) for weight, belief in pairs]
    for weight, _ in law:
        cell.require(weight, ">", "a belief may have no positive probability")
    is_mean = not differences(cell, combine(law), model.initial)
    confirm(is_mean, "the mean belief is not the initial law")
    chain = _chain_of_beliefs(model, law)
    require_invariant(chain)
    _require_distinct(chain, words(separating), may_merge=True)
    return law


def _chain_of_beliefs(model: Model, law: list[tuple[Scalar, Vector]]) -> Model:
    cell, beliefs = model.cell, [belief for _, belief in law]
    matrices: dict[str, Matrix] = {d: {} for d in model.matrices}
    for index, belief in enumerate(beliefs):
        for d, image in updates(model, belief).items():
            alike = (k for k, other in enumerate(beliefs) if not differences(cell, image, other))
            found = [beliefs.index(image)] if image in beliefs else list(alike)
            confirm(found, f"the update of belief {index + 1} by {d!r} is not listed")
            matrices[d][index] = {found[0]: model.probability(belief, [d])}
    weights = {index: weight for index, (weight, _) in enumerate(law)}
    names = [str(index + 1) for index in weights]
    ones: Vector = dict.fromkeys(weights, ONE)
    return Model(cell, "the chain of beliefs", names, matrices, weights, ones, is_hmm=True)


def atoms_of_belief(model: Model, witness: object, complete: bool) -> list[Vector]:
    """Values that Y₀ takes with positive probability: all, or the one after a word of rank one."""
    if complete or "word" not in mapping(witness):
        return [belief for _, belief in belief_law(model, *fields(witness, "atoms", "words"))]
    require_invariant(model)
    return [belief_after_any_past(model, labels(*fields(witness, "word")))]


def belief_after_any_past(model: Model, word: Word) -> Vector:
    """Confirm that a word has rank one: whatever came before, it leads to this one belief."""
    belief = update(model, model.initial, word)
    for state in model.support(model.initial):
        row = model.after({state: ONE}, word)
        multiple = combine([(model.probability(row), belief)])
        is_multiple = not differences(model.cell, row, multiple)
        confirm(is_multiple, f"the word {word} does not fix the belief")
    return belief


def supports_of_belief(model: Model, witness: object, complete: bool) -> list[list[int]]:
    """Sets of states that lie in the support of Y₀ together, with positive probability.

    Besides the supports of atoms, these are the states that one word can reach from one state.
    """
    if complete or "state" not in mapping(witness):
        return [model.support(belief) for belief in atoms_of_belief(model, witness, complete)]
    require_invariant(model)
    name, word = fields(witness, "state", "word")
    starts = [g for g in model.support(model.initial) if model.states[g] == name]
    return [model.support(model.after({g: ONE}, labels(word))) for g in starts]
