"""The measure of maximal entropy on the sequences that avoid some words.

docs/methods/constructions.md has the argument.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from operator import mul
from typing import NamedTuple, TypeAlias

from exactproc import guards
from exactproc.algebra.exact import scalars
from exactproc.algebra.exact.scalars import ONE, Scalar
from exactproc.algebra.matrices import graphs, linear, lumping, perron, sparse
from exactproc.algebra.matrices.linear import Matrix, Vector
from exactproc.algebra.types import WordLike
from exactproc.algebra.values import EVERYWHERE
from exactproc.algebra.verdicts import word_text
from exactproc.catalog.listing import process, size
from exactproc.errors import InputError, excerpt
from exactproc.models import arrays
from exactproc.models.edges import Description
from exactproc.models.hmm import HMM
from exactproc.models.labels import Label, Labels, listing
from exactproc.models.machine import Machine

MAX_WORD, MAX_MOVES, MAX_STATES = 256, 100_000, 100
"""The longest forbidden word; their prefixes times the symbols; the states of one part."""

_ADVICE = "forbid fewer or shorter words"

Word: TypeAlias = tuple[int, ...]
Moves: TypeAlias = list[dict[int, int]]
"""For each state, the state after each symbol that is allowed there."""


class _Part(NamedTuple):
    """An irreducible part of the shift, on its smallest graph."""

    moves: Moves
    growth: Scalar
    """The factor by which the number of its words grows with each symbol."""


@process("Parry measure", "Parry (1964)", "parry measure of forbidden words", "subshift")
def parry_measure(
    forbidden: str | Iterable[WordLike] = "111", symbols: int | str | Iterable[Label] | None = None
) -> HMM:
    """The process of greatest entropy rate in which no forbidden word occurs.

    Parameters
    ----------
    forbidden : list of words, or str
        As text, words of one-character symbols, set apart by spaces, commas or semicolons.
    symbols : int or sequence, optional
        The alphabet, or its size. By default the symbols in the words; if those are digits, all
        from 0 to the greatest, and at least 0 and 1.

    Returns
    -------
    HMM
        The ε-machine, whose probabilities are algebraic numbers. It is an InputError if no infinite
        sequence is allowed, or if separate parts of the shift share the greatest entropy.

    Examples
    --------
    >>> import exactproc as xp
    >>> xp.entropy_rate(parry_measure(["11"])) == "log((1 + sqrt(5))/2)"
    True

    References
    ----------
    Parry (1964).
    """
    alphabet, words = _read(forbidden, symbols)
    parts = [_Part(m, perron.root(_counts(m))) for m in _parts(_automaton(words, len(alphabet)))]
    if not parts:
        raise InputError("every long sequence has a forbidden word, so there is no process")
    greatest = scalars.ascending(part.growth for part in parts)[-1]
    best = [part for part in parts if scalars.compare(part.growth, greatest) == 0]
    if len(best) > 1:
        cycles = listing((f"({word_text(alphabet.spelled(_cycle(p.moves)))})*" for p in best), 4)
        raise InputError(
            f"{len(best)} separate parts of the shift have the greatest entropy, so the measure is "
            f"not unique: they hold the periodic sequences {cycles} (forbid words of all but one)"
        )
    note = f"the shift has {len(parts)} irreducible parts; this is the one of greatest entropy"
    machine = _machine(best[0], len(alphabet))
    states = Labels("state", (f"S{i}" for i in range(machine.size)))
    return HMM.of(Description(states, alphabet, machine, EVERYWHERE, (note,) * (len(parts) > 1)))


def _read(forbidden: object, symbols: object) -> tuple[Labels, set[Word]]:
    if isinstance(forbidden, str):
        forbidden = re.findall(r"[^\s,;]+", forbidden)
    words = [
        list(word) if isinstance(word, str) else arrays.items(word, "a forbidden word")
        for word in arrays.items(forbidden, "the forbidden words")
    ]
    if not all(words):
        raise InputError("a forbidden word needs at least one symbol")
    longest = max(map(len, words), default=0)
    guards.require("the length of a forbidden word", longest, MAX_WORD, _ADVICE)
    if symbols is None:
        symbols = used = Labels.alphabet(d for word in words for d in word).items
        if all(re.fullmatch("[0-9]", str(d)) for d in used):
            symbols = range(max([1, *(int(str(d)) for d in used)]) + 1)
    elif not isinstance(symbols, Iterable) or re.fullmatch("[1-9][0-9]*", str(symbols)):
        symbols = range(size("symbols", symbols))
    elif isinstance(symbols, str):
        symbols = re.findall(r"[^\s,;]", symbols)
    if not (alphabet := Labels.alphabet(arrays.items(symbols, "the symbols"))):
        raise InputError(f"the alphabet {excerpt(symbols)} has no symbols")
    return alphabet, {alphabet.word(word) for word in words}


def _automaton(words: set[Word], symbols: int) -> Moves:
    """Aho and Corasick's: the state is the longest end of the past that begins a forbidden word."""
    prefixes: set[Word] = {()}
    for word in words:
        prefixes.update(word[:n] for n in range(len(word)))
        moves_made = len(prefixes) * symbols
        guards.require("the words' prefixes times the symbols", moves_made, MAX_MOVES, _ADVICE)
    states: list[tuple[Word, int]] = [((), 0)]  # with the state of the prefix less its first symbol
    moves: Moves = []
    for prefix, shorter in states:
        fallback = moves[shorter] if prefix else dict.fromkeys(range(symbols), 0)
        moves.append({d: target for d, target in fallback.items() if (*prefix, d) not in words})
        for symbol, target in moves[-1].items():
            if (longer := (*prefix, symbol)) in prefixes:
                moves[-1][symbol] = len(states)
                states.append((longer, target))
    return moves


def _parts(moves: Moves) -> Iterable[Moves]:
    """The strongly connected components that have an edge, with states of one future merged."""
    for states in graphs.strong_components([list(row.values()) for row in moves]):
        position = {state: i for i, state in enumerate(states)}
        part = [{d: position[h] for d, h in moves[g].items() if h in position} for g in states]
        if part[0]:
            used = {d for row in part for d in row}
            matrices: list[Matrix] = [
                [{row[d]: ONE} if d in row else {} for row in part] for d in used
            ]
            classes = lumping.classes(matrices, dict.fromkeys(range(len(part)), ONE))
            merged = {k: {d: classes[h] for d, h in row.items()} for k, row in zip(classes, part)}
            guards.require("the states of a Parry measure", len(merged), MAX_STATES, _ADVICE)
            yield list(merged.values())


def _counts(moves: Moves) -> list[Counter[int]]:
    return [Counter(row.values()) for row in moves]


def _cycle(moves: Moves) -> Sequence[int]:
    """A word that a part allows to be repeated for ever."""
    state, path = 0, dict[int, int]()
    while state not in path:
        path[state] = min(moves[state])
        state = moves[state][path[state]]
    return list(path.values())[list(path).index(state) :]


def _machine(part: _Part, symbols: int) -> Machine:
    """An edge from g to h has the probability v(h) / λ v(g), for the Perron vector v."""
    weights = perron.vector(_counts(part.moves), part.growth)
    matrices: list[dict[int, Vector]] = [{} for _ in range(symbols)]
    for state, row in enumerate(part.moves):
        scale = ONE / (part.growth * weights[state]) if len(row) > 1 else None
        for symbol, target in row.items():
            matrices[symbol][state] = {target: ONE if scale is None else weights[target] * scale}
    machine = Machine(sparse.family(matrices, len(part.moves)))
    # The left Perron vector gives μ at once, where elimination in the number field takes minutes.
    counts = _counts(part.moves)
    entering = [{g: row[h] for g, row in enumerate(counts) if h in row} for h in range(len(counts))]
    products = map(mul, perron.vector(entering, part.growth), weights)
    machine.initial = linear.normalized(dict(enumerate(products)))
    return machine
