"""The searches whose results let the checker do without any."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from itertools import combinations, islice, product
from typing import Any, TypeAlias, TypeVar

from exactproc.algebra.exact import scalars
from exactproc.algebra.exact.scalars import ONE, ZERO, Scalar
from exactproc.algebra.geometry.cells import ZERO as VANISHING
from exactproc.algebra.matrices import linear, spans
from exactproc.algebra.matrices.linear import Vector
from exactproc.algebra.matrices.spans import Word
from exactproc.algebra.matrices.subspaces import Orbit, spanned
from exactproc.certificates.bundles import Data
from exactproc.certificates.drafts import CaseDraft, model_data, spelled, vector_data
from exactproc.certificates.strata import NoCertificate, Stratum
from exactproc.models.labels import Labels
from exactproc.models.machine import Machine, side_by_side
from exactproc.models.model import Model, machine_at
from exactproc.theory import beliefs, runs, unifilar
from exactproc.theory.budget import Budget
from exactproc.theory.causal import states

W = TypeVar("W")
Block: TypeAlias = tuple[list[Word], list[Word]]

MAX_MINOR = 60
MAX_MINOR_DEGREE = 100
"""The largest size and degree of a minor. Beyond them, the checker takes minutes."""

EASY_DEGREE = 12

MAX_ALTERNATIVES = 6
"""How many minors or words share a case before it is cut instead."""


def subspace(stratum: Stratum, a: Machine, b: Machine) -> list[list[list[Any]]]:
    """An invariant subspace that holds the joint initial vector, as rows with the pivot first."""
    joint = side_by_side([(ONE, a), (ONE, b)])
    rows = _matched_states(a, joint) or spanned(Orbit(joint.initial, joint.matrices)).basis
    return [
        [[i, stratum.text(x)] for i, x in ({pivot: ONE} | row).items()]
        for pivot, row in rows.items()
    ]


def _matched_states(a: Machine, joint: Machine) -> dict[int, Vector]:
    """A row for each state of `a` and its one twin in the other machine, where that will do."""
    if any(len(row) > 1 for matrix in joint.matrices for row in matrix):
        return {}
    classes = unifilar.future_classes(joint)
    twins = {classes[h]: h for h in range(a.size, joint.size)}
    if len(twins) < joint.size - a.size or any(classes[g] not in twins for g in a.support):
        return {}
    rows: dict[int, Vector] = {g: {g: ONE, twins[classes[g]]: ONE} for g in a.support}
    start = linear.combination((x, rows[g]) for g, x in a.initial.items())
    return rows if start == joint.initial else {}


def alternatives(
    stratum: Stratum,
    machine: Machine,
    search: Callable[[Machine], W],
    value: Callable[[W], Scalar],
    spares: Iterable[W] = (),
) -> list[W]:
    """The generic find, then what is found where the values of the earlier ones all vanish.

    Roots of high degree are slow to work at, so in one parameter `spares` first lower the degree.
    """
    found, left = [search(machine)], stratum.region
    if not left.names:
        return found
    common = value(found[0])
    for spare in islice(spares, MAX_ALTERNATIVES if len(left.names) == 1 else 0):
        if scalars.degree(common, *left.names) <= EASY_DEGREE:
            break
        if (lower := scalars.gcd([common, x := value(spare)])) != common and x:
            found, common = [*found, spare], lower
    for _ in range(MAX_ALTERNATIVES):
        left = left.where(common, VANISHING)
        if (point := next(left.samples(), None)) is None:
            break
        if not (common := value(more := search(machine_at(machine, point)))):
            break
        found.append(more)
    return found


def differing_words(stratum: Stratum, a: Machine, b: Machine) -> list[Word]:
    """Words of which, at each point, one has different probabilities in the two machines."""
    gap = side_by_side([(ONE, a), (-ONE, b)])
    return alternatives(
        stratum, gap, lambda m: spans.first_nonzero(m.series) or (), gap.probability
    )


def dimension(draft: CaseDraft, model: Model) -> Data:
    """Hankel minors without a common zero and, unless the model is minimal, a minimal OOM."""
    machine, stratum = draft.machine(model), draft.stratum
    series = machine.series
    if (size := len(spans.hankel_basis(series)[0])) > MAX_MINOR:
        raise NoCertificate("the minor is too large for the checker")

    def minor(block: Block) -> Scalar:
        if len(block[0]) < size:
            return ZERO
        rows = spans.hankel_block(series, *block)
        if sum(max(map(degree, row.values()), default=0) for row in rows) > 5 * MAX_MINOR_DEGREE:
            raise NoCertificate("the minor's entries are too large for the checker")
        if degree(x := linear.determinant(rows)) > MAX_MINOR_DEGREE:
            raise NoCertificate("the minor's degree is too high for the checker")
        return x

    def degree(x: Scalar) -> int:
        return sum(scalars.degree(x, name) for name in stratum.region.names)

    def shifted(symbol: int) -> Block:
        """A block whose pasts begin, and whose futures end, with one symbol."""
        matrix = machine.matrices[symbol]
        final = linear.times(series.final, linear.transposed(matrix))
        start = linear.times(series.initial, matrix)
        pasts, futures = spans.hankel_basis(spans.Series(start, series.matrices, final))
        return [(symbol, *u) for u in pasts], [(*v, symbol) for v in futures]

    spares = map(shifted, range(len(machine.matrices)))
    blocks = alternatives(stratum, machine, lambda m: spans.hankel_basis(m.series), minor, spares)
    minors = [[[spelled(model.symbol_labels, w) for w in side] for side in b] for b in blocks]
    if size == machine.size:
        return {"minors": minors}
    initial, matrices, final = spans.minimal(series)
    small = Machine(matrices, initial, final)
    oom = model_data(stratum, small, range(small.size), model.alphabet, is_hmm=False)
    return {"minors": minors, "oom": oom, "subspace": subspace(stratum, machine, small)}


def epsilon_machine(draft: CaseDraft, model: Model) -> tuple[Machine, Data]:
    """The ε-machine on a stratum, and what shows that it is."""
    found, stratum, symbols = (
        states.epsilon_machine(draft.model(model)),
        draft.stratum,
        model.symbol_labels,
    )
    machine = runs.widened(found.general.starting(found.general.initial), found, symbols)
    return machine, {
        "machine": model_data(stratum, machine, found.states, model.alphabet, is_hmm=True),
        "subspace": subspace(stratum, draft.machine(model), machine),
        "words": [spelled(symbols, word) for word in _separating_words(machine)],
    }


def _separating_words(machine: Machine) -> list[Word]:
    """Words that tell apart all states of a unifilar machine that any word does.

    Only a word that splits a class is extended, as in Moore's refinement.
    """
    transposes = [linear.transposed(matrix) for matrix in machine.matrices]
    classes, found = [0] * machine.size, []
    pending: deque[tuple[Word, Vector]] = deque([((), machine.final)])
    while pending and max(classes) + 1 < machine.size:
        word, column = pending.popleft()
        for symbol, matrix in enumerate(transposes):
            longer = linear.times(column, matrix)
            finer = unifilar.numbered((own, longer.get(g)) for g, own in enumerate(classes))
            found.append((symbol, *word))
            if finer != classes:
                classes = finer
                pending.append((found[-1], longer))
    return found


def belief_law(draft: CaseDraft, model: Model) -> tuple[list[tuple[Scalar, Vector]], Data]:
    """The law of Y₀, and what shows that it is."""
    machine = draft.machine(model)
    law = beliefs.belief_law(machine, Budget())
    return law, law_data(draft.stratum, machine, law, model.states, model.symbol_labels)


def law_data(
    stratum: Stratum,
    machine: Machine,
    law: list[tuple[Scalar, Vector]],
    names: Sequence[object],
    symbols: Labels,
) -> Data:
    """The atoms of a machine's Y₀, with words that separate or merge any two."""
    numbers = {frozenset(belief.items()): i for i, (_, belief) in enumerate(law)}

    def row(belief: Vector, matrix: linear.Matrix) -> Vector:
        if not (moved := linear.times(belief, matrix)):
            return {}
        return {numbers[frozenset(linear.normalized(moved).items())]: sum(moved.values(), ZERO)}

    chain = Machine([[row(belief, matrix) for _, belief in law] for matrix in machine.matrices])
    words = dict.fromkeys([*_separating_words(chain), *_merging_words(chain)])
    return {
        "atoms": [[stratum.text(mass), vector_data(stratum, names, y)] for mass, y in law],
        "words": [spelled(symbols, word) for word in words],
    }


def _merging_words(machine: Machine) -> list[Word]:
    """For each two states with equal futures, a word that leads both to one state."""
    moves, classes = unifilar.successors(machine), unifilar.future_classes(machine)
    found = []
    for pair in combinations(range(machine.size), 2):
        words: dict[tuple[int, int], Word] = {pair: ()}
        pending = [pair] if classes[pair[0]] == classes[pair[1]] else []
        for g, h in pending:
            if g == h:
                found.append(words[g, h])
                break
            for symbol in moves[g]:
                if (following := (moves[g][symbol], moves[h][symbol])) not in words:
                    words[following] = (*words[g, h], symbol)
                    pending.append(following)
    return found


def fork(draft: CaseDraft, model: Model, kernels: bool) -> Data | None:
    """A state and a word that lead to two states; with `kernels`, to two with different kernels."""
    machine = draft.machine(model)
    paths: dict[tuple[int, int], tuple[int, Word]] = {(g, g): (g, ()) for g in machine.support}
    pending = list(paths)
    for g, h in pending:
        start, word = paths[g, h]
        if machine.emissions[g] != machine.emissions[h] if kernels else g != h:
            return {"state": str(model.states[start]), "word": spelled(model.symbol_labels, word)}
        for symbol, matrix in enumerate(machine.matrices):
            for pair in product(matrix[g], matrix[h]):
                if pair not in paths:
                    paths[pair] = start, (*word, symbol)
                    pending.append(pair)
    return None
