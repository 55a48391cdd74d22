"""Seeded families of models, as lists of (source, target, symbol, probability) edges.

Probabilities are text. Weights run from 1 to 9. With parameters, each state gives the share p (or
q, or r, in turn) to some of its edges and the share 1 - p to the others.
"""

from fractions import Fraction
from itertools import groupby
from operator import itemgetter
from random import Random

Edges = list[tuple[int, int, int, str]]

MILLIONTH = Fraction(1, 10**6)


def sparse(states: int, edges: int, seed: int, parameters: str = "") -> Edges:
    """A ring, plus edges to random other targets, with random symbols 0 and 1."""
    random = Random(seed)
    moves = []
    for state in range(states):
        following = (state + 1) % states
        others = [t for t in random.sample(range(states), edges) if t != following]
        moves.append([(t, random.randrange(2)) for t in [following, *others][:edges]])
    return _weighted(moves, random, parameters)


def dense(states: int, seed: int, parameters: str = "") -> Edges:
    """An edge from every state to every state."""
    return sparse(states, states, seed, parameters)


def banded(states: int, width: int, seed: int, parameters: str = "") -> Edges:
    """Edges to all other states at most `width` away on a line."""
    random = Random(seed)
    near = (range(max(0, i - width), min(states, i + width + 1)) for i in range(states))
    moves = [[(t, random.randrange(2)) for t in row if t != i] for i, row in enumerate(near)]
    return _weighted(moves, random, parameters)


def counts(states: int, edges: int, seed: int) -> Edges:
    """A sparse chain whose edges were seen up to 100 times. Rows are not yet normalized."""
    random = Random(seed)
    return [(g, h, h, str(random.randint(1, 100))) for g, h, _, _ in sparse(states, edges, seed)]


def fitted(states: int, seed: int) -> list[tuple[int, int, int, float]]:
    """Every edge on two symbols, with floats for probabilities, as a fit leaves them."""
    random, edges = Random(seed), []
    for source in range(states):
        weights = [random.random() for _ in range(2 * states)]
        edges += [(source, k // 2, k % 2, x / sum(weights)) for k, x in enumerate(weights)]
    return edges


def unifilar(states: int, seed: int, parameters: str = "") -> Edges:
    """One symbol moves along a ring, and the other to a random state."""
    random = Random(seed)
    moves = []
    for state in range(states):
        symbol = random.randrange(2)
        moves.append([((state + 1) % states, symbol), (random.randrange(states), 1 - symbol)])
    return _weighted(moves, random, parameters)


def binary_chain(order: int, seed: int, parameters: str = "") -> Edges:
    """The state is the last few symbols."""
    states = range(2**order)
    moves = [[((2 * state + d) % len(states), d) for d in (0, 1)] for state in states]
    return _weighted(moves, Random(seed), parameters)


def general_chain(states: int) -> Edges:
    """A Markov chain with a parameter for all but the last entry of each row."""
    rows = [[f"p{i}{j}" for j in range(states - 1)] for i in range(states)]
    full = ([*row, f"1 - {' - '.join(row)}"] for row in rows)
    return [(i, j, j, x) for i, row in enumerate(full) for j, x in enumerate(row)]


def general_binary_chain(order: int) -> Edges:
    """A parameter for each word of that length."""
    return _with_own_parameters(
        [(2 * i % 2**order, (2 * i + 1) % 2**order) for i in range(2**order)]
    )


def general_unifilar(states: int, seed: int) -> Edges:
    """As `unifilar`, with a parameter for each state."""
    random = Random(seed)
    moves = [[(i + 1) % states, random.randrange(states)] for i in range(states)]
    return _with_own_parameters([random.sample(targets, 2) for targets in moves])


def general_hidden() -> Edges:
    """Every edge on two states and two symbols."""
    shares = [["a", "b", "c", "1 - a - b - c"], ["d", "e", "f", "1 - d - e - f"]]
    return [(i, k % 2, k // 2, x) for i, row in enumerate(shares) for k, x in enumerate(row)]


def _with_own_parameters(moves) -> Edges:
    return [
        (i, target, symbol, f"p{i}" if symbol else f"1 - p{i}")
        for i, targets in enumerate(moves)
        for symbol, target in enumerate(targets)
    ]


def redundant(edges: Edges, seed: int) -> Edges:
    """The same process on twice the states: two copies of each target share its edge."""
    random = Random(seed)
    doubled = []
    for source, target, symbol, x in edges:
        for copy in (2 * source, 2 * source + 1):
            share = Fraction(random.randint(1, 9), 10)
            doubled.append((copy, 2 * target, symbol, _times(share, x)))
            doubled.append((copy, 2 * target + 1, symbol, _times(1 - share, x)))
    return doubled


def altered(edges: Edges) -> Edges:
    """Another process: the last state moves a millionth of its first edge to its last edge."""
    first = next(i for i, edge in enumerate(edges) if edge[0] == edges[-1][0])
    source, target, symbol, x = edges[first]
    return [
        *edges[:first],
        (source, target, symbol, _times(1 - MILLIONTH, x)),
        *edges[first + 1 :],
        (*edges[-1][:3], _times(MILLIONTH, x)),
    ]


def word(edges: Edges, length: int, seed: int) -> list[int]:
    """The symbols along a random path from state 0, which makes a possible word."""
    random, state, symbols = Random(seed), 0, []
    leaving = {source: list(own) for source, own in groupby(edges, key=itemgetter(0))}
    for _ in range(length):
        _, state, symbol, _ = random.choice(leaving[state])
        symbols.append(symbol)
    return symbols


def _times(share: Fraction, x: str) -> str:
    number, star, rest = x.partition("*")
    return f"{share * Fraction(number)}{star}{rest}"


def _weighted(moves: list[list[tuple[int, int]]], random: Random, parameters: str) -> Edges:
    edges = []
    for source, row in enumerate(moves):
        groups = [(row, "")]
        if parameters and len(row) > 1:
            name, half = parameters[source % len(parameters)], len(row) // 2
            shares = random.sample([f"*{name}", f"*(1 - {name})"], 2)
            if len(row) == 2:  # or every state would have the same two probabilities
                k = Fraction(random.randint(1, 9), 10)
                shares = random.sample([f"*{k}*{name}", f"*(1 - {k}*{name})"], 2)
            groups = [(row[:half], shares[0]), (row[half:], shares[1])]
        for group, share in groups:
            weights = [random.randint(1, 9) for _ in group]
            total = sum(weights)
            edges += [
                (source, target, symbol, f"{Fraction(weight, total)}{share}")
                for (target, symbol), weight in zip(group, weights)
            ]
    return edges
