"""Times `sample` and `belief_array` beside their peers, and prints a Markdown table.

The peers start from float arrays and a known μ. exactproc starts from the exact model.
"""

import logging
from bisect import bisect
from time import process_time

import numpy as np
import sofic
from hmmlearn.hmm import CategoricalHMM

from benchmarks import families
from benchmarks.loaded import xp

MOST_FOR_PEERS = 20_000
"""hmmlearn and sofic draw this many symbols, and their time is scaled up to the whole job."""
MOST_DENSE = 1000


def arrays(edges):
    """For each state, its edges' cumulative probabilities, targets and symbols; and μ."""
    source, target, symbol = (np.array([edge[i] for edge in edges]) for i in range(3))
    weight = np.array([float(xp.value(x)) for x in {edge[3]: None for edge in edges}])
    number = {x: i for i, x in enumerate({edge[3]: None for edge in edges})}
    weight, size = weight[[number[edge[3]] for edge in edges]], source.max() + 1
    law = np.full(size, 1 / size)
    for _ in range(200):
        law = (law + np.bincount(target, law[source] * weight, size)) / 2
    place = np.arange(len(source)) - np.searchsorted(source, source)
    tables = [np.zeros((size, place.max() + 1), x.dtype) for x in (weight, target, symbol)]
    for table, x in zip(tables, (weight, target, symbol)):
        table[source, place] = x
    return tables[0].cumsum(axis=1), tables[1], tables[2], law / law.sum()


def by_rows(below, target, symbol, law, length, count):
    """The usual vectorised simulation: compare a uniform number with each state's row."""
    random, found = np.random.default_rng(1), np.empty((count, length), np.int64)
    state, below = random.choice(len(law), count, p=law), below[:, :-1].copy()
    for t in range(length):
        edge = (below[state] < random.random((count, 1))).sum(axis=1)
        found[:, t], state = symbol[state, edge], target[state, edge]
    return found


def by_columns(below, target, symbol, law, length, count):
    """The same, tuned: one comparison for each column, flat indices, and time as the first axis."""
    random, found = np.random.default_rng(1), np.empty((length, count), np.int64)
    state, columns = random.choice(len(law), count, p=law), below[:, :-1].T.copy()
    for t in range(length):
        u, edge = random.random(count), state * below.shape[1]
        for column in columns:
            edge += column.take(state) < u
        found[t], state = symbol.take(edge), target.take(edge)
    return found.T.copy()


def by_bisection(below, target, symbol, law, length, count):
    """One long sequence: NumPy's uniform numbers, and a loop over lists."""
    random, found = np.random.default_rng(1), []
    state = int(random.choice(len(law), p=law))
    below, target, symbol = below[:, :-1].tolist(), target.tolist(), symbol.tolist()
    for u in random.random(length).tolist():
        edge = bisect(below[state], u)
        found.append(symbol[state][edge])
        state = target[state][edge]
    return np.array(found)


def with_hmmlearn(below, target, symbol, law):
    """hmmlearn's states emit, so each stands for a pair of a state and the last symbol."""
    symbols, weight = symbol.max() + 1, np.diff(below, prepend=0)
    moves = np.zeros((len(law), len(law) * symbols))
    np.add.at(moves, (np.arange(len(law))[:, None], target * symbols + symbol), weight)
    model = CategoricalHMM(len(law) * symbols, n_features=symbols)
    model.startprob_, model.transmat_ = law @ moves, moves.repeat(symbols, axis=0)
    model.emissionprob_ = np.tile(np.eye(symbols), (len(law), 1))
    return model.sample


def with_sofic(below, target, symbol, law):
    model = sofic.MealyHMM(initial_distribution=dict(enumerate(law)))
    for state in range(len(law)):
        model.graph.add_state(state)
    for (state, edge), x in np.ndenumerate(np.diff(below, prepend=0)):
        if x:
            model.add_transition(state, int(target[state, edge]), int(symbol[state, edge]), x)
    return model.sample


def plain_beliefs(matrices, law, sequences):
    beliefs = np.empty((len(sequences), sequences.shape[1] + 1, len(law)))
    beliefs[:, 0] = now = np.tile(law, (len(sequences), 1))
    for t, symbols in enumerate(sequences.T, 1):
        now = np.einsum("ci,cij->cj", now, matrices[symbols])
        beliefs[:, t] = now = now / now.sum(axis=1, keepdims=True)
    return beliefs


def seconds(function, *arguments, runs=3):
    """The least CPU time of a few runs. One of over a second is not repeated."""
    start = process_time()
    function(*arguments)
    spent = process_time() - start
    return (
        spent
        if runs == 1 or spent > 1
        else min(spent, seconds(function, *arguments, runs=runs - 1))
    )


def peer_seconds(make, tables, length, count):
    if len(tables[3]) > MOST_DENSE:
        return None
    draw, part = make(*tables), min(length, MOST_FOR_PEERS)
    calls = max(1, min(count, MOST_FOR_PEERS // part // (1 + len(tables[3]) // 20)))
    spent = seconds(lambda: [draw(part) for _ in range(calls)], runs=1)
    return spent * length * count / (part * calls)


def numbered(model):
    number = {g: i for i, g in enumerate(model.states)}
    return [(number[g], number[h], d, str(x)) for g, h, d, x in model.edges]


def main() -> None:
    logging.disable()
    mess3 = numbered(xp.catalog.mess3("1/20", "17/20"))
    small = {"even process": numbered(xp.catalog.even("1/2")), "mess3": mess3}
    large = {f"{n:,} states, 4 edges each": families.sparse(n, 4, 1) for n in (1000, 100_000)}
    middle = {"30 states, dense": families.dense(30, 1)}
    jobs = [(name, edges, 100, 10_000) for name, edges in (small | middle | large).items()]
    jobs += [(name, edges, 10**7, 1) for name, edges in [("mess3", mess3), *large.items()]]
    print("| Model | Sequences × symbols | First call | Again | NumPy | hmmlearn | sofic | Ratio |")
    print("|---" * 8 + "|")
    xp.sample(xp.catalog.fair_coin(), 1)  # loads the code
    for name, edges, length, count in jobs:
        models, tables = [xp.HMM(edges) for _ in range(1 + 2 * (len(edges) < 10**4))], arrays(edges)
        first = min(seconds(xp.sample, m, length, count, 1, runs=1) for m in models)
        again = seconds(xp.sample, models[0], length, count, 1)
        plain = (by_rows, by_columns) if count > 1 else (by_bisection,)
        peers = [min(seconds(each, *tables, length, count) for each in plain)]
        peers += [peer_seconds(each, tables, length, count) for each in (with_hmmlearn, with_sofic)]
        best = min(filter(None, peers))
        times = " | ".join(f"{x:.3g}" if x else "" for x in (first, again, *peers))
        ratios = f"{best / first:.2g}×, {best / again:.2g}×"
        print(f"| {name} | {count:,} × {length:,} | {times} | {ratios} |", flush=True)
    print(
        "\n| Beliefs of | Sequences × symbols | `belief_array` | NumPy | Ratio |\n"
        + "|---" * 5
        + "|"
    )
    for name, edges, length, count in [*jobs[1:3], ("mess3", mess3, 10**5, 1)]:
        model = xp.HMM(edges)
        sequences, (matrices, law) = xp.sample(model, length, count, 1), model.to_numpy()
        ours = seconds(xp.belief_array, model, sequences)
        theirs = seconds(plain_beliefs, matrices, law, sequences)
        times = f"{ours:.3g} | {theirs:.3g} | {theirs / ours:.2g}×"
        print(f"| {name} | {count:,} × {length:,} | {times} |")


if __name__ == "__main__":
    main()
