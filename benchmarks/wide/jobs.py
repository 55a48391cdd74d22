"""What is timed. Each argument of a job is an attribute of `Inputs`, made off the clock."""

import pickle
from collections.abc import Callable
from math import isqrt
from typing import Any, NamedTuple

import exactproc as xp
from exactproc import cli

Call = Callable[..., Any]


class Group(NamedTuple):
    """Jobs with the same three sizes. Without sizes, a kind of input does not apply."""

    rational: tuple[int, ...]
    parametric: tuple[int, ...]
    jobs: dict[str, Call]


def on_unifilar(*functions: Call) -> dict[str, Call]:
    return {f.__name__: lambda unifilar, *, f=f: f(unifilar) for f in functions}


def on_hidden(*functions: Call) -> dict[str, Call]:
    return {f"{f.__name__}, hidden": lambda hidden, *, f=f: f(hidden) for f in functions}


def on_memories(*functions: Call) -> dict[str, Call]:
    return {
        **{
            f"{f.__name__}, many lags": lambda lags, chain, *, f=f: f(lags, chain)
            for f in functions
        },
        **{f"{f.__name__}, far lag": lambda far, chain, *, f=f: f(far, chain) for f in functions},
        **{
            f"{f.__name__}, many states": lambda last, unifilar, *, f=f: f(last, unifilar)
            for f in functions
        },
    }


def copied(x: Any) -> Any:
    return pickle.loads(pickle.dumps(x))


def printed(x: Any) -> Any:
    str(x)
    return x


def command(*arguments: Any) -> None:
    if cli.run([str(x) for x in arguments]) == cli.BAD_INPUT:
        raise xp.InputError("the command refused its input")


MEASURES = (
    *(xp.entropy_rate, xp.statistical_complexity, xp.excess_entropy, xp.crypticity),
    *(xp.generative_complexity, xp.markov_order, xp.cryptic_order, xp.uncertainty),
    *(xp.causal_states, xp.is_state_observable, xp.constant_uncertainty, xp.constant_future),
    *(xp.belief_distribution, xp.ergodic_components),
    *(xp.predicted_information, xp.ephemeral_information, xp.bound_information),
    *(xp.enigmatic_information, xp.exogenous_information, xp.elusive_information),
    *(xp.transient_information, xp.synchronization_information),
    *(xp.bidirectional_machine, xp.bidirectional_complexity),
)

MODELS: dict[str, Call] = {
    "HMM": lambda edges: xp.HMM(edges),
    "HMM ==": lambda unifilar, twin: unifilar == twin,
    "HMM hash": lambda unifilar: hash(unifilar),
    "HMM repr": lambda unifilar: repr(unifilar),
    "HMM pickle": lambda unifilar: copied(unifilar),
    "HMM.edges": lambda unifilar: unifilar.edges,
    "HMM.subs": lambda unifilar, point: unifilar.subs(point),
    "mixture": lambda unifilar, shuffled: xp.mixture([("1/3", unifilar), ("2/3", shuffled)]),
    "save": lambda unifilar, folder: xp.save(unifilar, folder / "model.toml"),
    "load, TOML": lambda file: xp.load(file),
    "load, JSON": lambda json_file: xp.load(json_file),
    "load, CSV": lambda csv_file: xp.load(csv_file),
    "save, NumPy": lambda unifilar, point, folder: xp.save(unifilar.subs(point), folder / "m.npz"),
    "load, DOT": lambda dot_file: xp.load(dot_file),
    "load, counts": lambda counts_file: xp.load(counts_file, normalize=True),
    "HMM.to_numpy": lambda unifilar, point: unifilar.subs(point).to_numpy(),
    "HMM.initial": lambda unifilar: unifilar.initial,
    "catalog.rk_golden_mean": lambda n, names: xp.catalog.rk_golden_mean(
        n // 2, n // 2, names or "2/7"
    ),
    "catalog.renewal": lambda n: xp.catalog.renewal([f"1/{n}"] * n),
    "catalog": lambda n, names: xp.catalog.multiples(n, names or "2/7"),
    "lump": lambda unifilar: xp.lump(unifilar),
    "through_channel": lambda unifilar: xp.through_channel(unifilar, [[0.9, 0.1], [0.2, 0.8]]),
    "information_rate": lambda unifilar: xp.information_rate(unifilar, [[0, 1], [1, 0]]),
    "sample": lambda unifilar, point: xp.sample(unifilar.subs(point), 100, 10_000, seed=1),
    "belief_array": lambda unifilar, point: xp.belief_array(
        m := unifilar.subs(point), xp.sample(m, 100, 100, seed=1)
    ),
    "exactproc sample": lambda n, folder: command(
        "sample", "multiples", "--at", f"n={n},p=2/7", "--count", 10_000, "-o", folder / "x.txt"
    ),
    "draw, DOT": lambda unifilar: xp.draw(unifilar, format="dot"),
    "isomorphic": lambda unifilar, shuffled: xp.isomorphic(unifilar, shuffled),
    "equivalent": lambda unifilar, shuffled: xp.equivalent(unifilar, shuffled),
    "relative_entropy_rate": lambda unifilar, shuffled: xp.relative_entropy_rate(
        unifilar, shuffled
    ),
    "update_map": lambda unifilar: xp.update_map(unifilar, 0)({0: "1/3", 1: "2/3"}),
    "entropy": lambda law: xp.entropy(law),
    "relative_entropy": lambda law, n: xp.relative_entropy(law, [f"1/{n}"] * n),
    "block_entropy, many states": lambda unifilar: xp.block_entropy(unifilar, 3),
    "by_cases": lambda unifilar: xp.by_cases(xp.epsilon_machine, unifilar),
    "prediction_dynamic": lambda unifilar: xp.prediction_dynamic(unifilar),
    "finite_history_states, many states": lambda unifilar: xp.finite_history_states(unifilar, 2),
    "equivalent, refuted": lambda unifilar, altered: printed(xp.equivalent(unifilar, altered)),
    "isomorphic, refuted": lambda unifilar, altered: xp.isomorphic(unifilar, altered),
    "causal_states, printed": lambda unifilar: printed(xp.causal_states(unifilar)),
    "is_entropy_based": lambda unifilar: xp.is_entropy_based(xp.entropy_rate, unifilar),
    **on_unifilar(xp.invariant_distribution, xp.is_invariant, xp.stationary, xp.reverse),
    **on_unifilar(xp.is_unifilar, xp.output_kernel, xp.as_oom, xp.epsilon_machine),
    **on_unifilar(xp.effect_distribution, xp.canonical_memory, xp.best_generator, *MEASURES),
    "exactproc convert": lambda file: command("convert", file, "--format", "json"),
    "exactproc draw": lambda file: command("draw", file, "--format", "dot"),
    "exactproc compare": lambda file, json_file: command("compare", file, json_file),
}

VALUES: dict[str, Call] = {
    "Value str, ratio": lambda ratio: str(ratio),
    "Value.sympy, ratio": lambda ratio: ratio.sympy(),
    "Value str, rate": lambda rate: str(rate),
    "Value.sympy, rate": lambda rate: rate.sympy(),
    "Value str": lambda complexity: str(complexity),
    "Value.latex": lambda complexity: complexity.latex(),
    "Value.sympy": lambda complexity: complexity.sympy(),
    "Value pickle": lambda complexity: copied(complexity),
    "Value ==": lambda complexity: complexity == complexity + 0,
    "Value ==, unequal": lambda complexity, rate: complexity == rate,
    "Value arithmetic": lambda complexity, rate: (complexity - rate) / 3,
    "Value.subs": lambda complexity, point: complexity.subs(point),
    "Value.bounds": lambda complexity, point: complexity.subs(point).bounds(30),
    "Value.evalf": lambda complexity, point: complexity.subs(point).evalf(30),
    "Value.decimal": lambda complexity, point: complexity.subs(point).decimal(6),
    "Value.estimate": lambda complexity, point: complexity.subs(point).estimate(),
    "Value.cases": lambda unifilar: xp.statistical_complexity(unifilar).cases,
    "Value sum": lambda law: sum(law.values()),
}

DENSE: dict[str, Call] = {
    "HMM.from_matrices": lambda matrices: xp.HMM.from_matrices(matrices),
    "HMM.from_markov_chain": lambda matrix: xp.HMM.from_markov_chain(matrix),
    "HMM.from_state_emitting": lambda matrix, n: xp.HMM.from_state_emitting(
        matrix, [[f"{k}/{n}", f"{n - k}/{n}"] for k in range(n)]
    ),
    "HMM.from_functional": lambda matrix, n: xp.HMM.from_functional(matrix, [0, 1] * (n // 2)),
    "HMM.from_partially_observed": lambda matrix, n: xp.HMM.from_partially_observed(
        matrix, states=[divmod(k, 2) for k in range(n)]
    ),
    "OOM.operators": lambda oom: oom.operators,
    "OOM": lambda matrices, n: xp.OOM(matrices, [1] + [0] * (n - 1), [1] * n),
    "rank": lambda matrix: xp.rank(matrix),
    "operator": lambda unifilar: xp.operator(unifilar, [0, 1]),
    "matrix_table": lambda unifilar: xp.matrix_table(unifilar).latex(),
    "hankel_matrix, many states": lambda hidden: xp.hankel_matrix(hidden, 3),
    "generates": lambda unifilar, shuffled: xp.generates(unifilar, shuffled),
    "is_invariant_cone": lambda unifilar, n: xp.is_invariant_cone(
        [{state: 1} for state in range(n)], unifilar
    ),
    "cone_hmm": lambda unifilar, n: xp.cone_hmm([{state: 1} for state in range(n)], unifilar),
    "myopic_entropy, hidden": lambda hidden: xp.myopic_entropy(hidden, 50),
    "predictor": lambda hidden: xp.predictor(hidden.subs(hidden.region.point()), 20),
    "block_entropy, hidden": lambda hidden: xp.block_entropy(hidden, 8),
    "word_distribution, hidden": lambda hidden: xp.word_distribution(hidden, 8),
    "cross_entropy_rate": lambda small, hidden: xp.cross_entropy_rate(small, hidden),
    "entropy_rate, OOM": lambda oom: xp.entropy_rate(oom),
    "prediction_hmm": lambda unifilar: xp.prediction_hmm([(1, xp.HMM(unifilar.edges, initial=0))]),
    "table": lambda unifilar: xp.table([unifilar]).latex(),
    "draw, TikZ": lambda unifilar: xp.draw(unifilar, format="tikz"),
    **on_unifilar(xp.dimension, xp.canonical_oom),
    **on_hidden(xp.dimension, xp.canonical_oom, *MEASURES),
    "entropy_rate, hidden, printed": lambda hidden, point: printed(
        xp.entropy_rate(hidden.subs(point))
    ),
    "excess_entropy, hidden, printed": lambda hidden, point: printed(
        xp.excess_entropy(hidden.subs(point))
    ),
    "equivalent, redundant": lambda hidden, redundant: xp.equivalent(hidden, redundant),
    "dimension, redundant": lambda redundant: xp.dimension(redundant),
    "certificates.of_model": lambda unifilar: xp.certificates.of_model(unifilar),
    "certificates.of_value": lambda unifilar: xp.certificates.of_value(xp.dimension(unifilar)),
    "certificates.of_comparison": lambda unifilar, altered: xp.certificates.of_comparison(
        unifilar, altered
    ),
    "Verdict.certificate": lambda unifilar, shuffled: xp.equivalent(unifilar, shuffled).certificate,
    "plot, block entropy": lambda hidden, point, folder: xp.plot(
        "block_entropy", hidden.subs(point), path=folder / "blocks.png"
    ),
    "exactproc sample, beliefs": lambda hidden, point, folder, saved: command(
        "sample", saved(hidden.subs(point), "m.toml"), "--beliefs", "-o", folder / "x.npz"
    ),
    "exactproc compare, certificates": lambda file, json_file, folder: command(
        "compare", file, json_file, "--certificates", folder / "certificates"
    ),
    "exactproc analyze": lambda file: command("analyze", file),
    "exactproc analyze, hidden": lambda hidden_file: command("analyze", hidden_file),
    "exactproc table": lambda file: command("table", file),
    "exactproc check": lambda certificate_file: command("check", certificate_file),
}

WORDS: dict[str, Call] = {
    "probability": lambda small, word: xp.probability(small, word),
    "belief": lambda small, word: xp.belief(small, word),
    "rectangle_probability": lambda small, word: xp.rectangle_probability(small, zip(word)),
    "word_distribution": lambda small, depth: xp.word_distribution(small, depth),
    "word_table": lambda small, depth: xp.word_table(small, depth).text(),
    "block_entropy": lambda small, depth: xp.block_entropy(small, depth),
    "block_entropy, printed": lambda small, depth: printed(xp.block_entropy(small, depth)),
    "block_entropy_curve": lambda small, depth: xp.block_entropy_curve(small, depth),
    "block_information": lambda small, depth: xp.block_information(small, depth // 2),
    "block_information_curve": lambda small, depth: xp.block_information_curve(small, depth // 2),
    "hankel_matrix": lambda small, depth: xp.hankel_matrix(small, depth // 2),
    "finite_history_states": lambda small, depth: xp.finite_history_states(small, depth),
    "update_map, iterated": lambda two, n: xp.update_map(two, 0).iterate(n).fixed_points(),
    "plot, beliefs": lambda small, point, depth, folder: xp.plot(
        "beliefs", small.subs(point), length=depth, path=folder / "beliefs.png"
    ),
    "UpdateMap.image": lambda two, n: xp.update_map(two, 0).iterate(n).image(),
    "UpdateMap.is_increasing": lambda two, n: xp.update_map(two, 0).iterate(n).is_increasing(),
    "UpdateMap call": lambda two, n: xp.update_map(two, 0).iterate(n)("1/3"),
    "catalog.periodic": lambda word: xp.catalog.periodic(word[: len(word) // 16]),
    "exactproc table, words": lambda small, depth, saved: command(
        "table", saved(small, "m.toml"), "--words", depth
    ),
}

MEMORIES: dict[str, Call] = {
    **on_memories(xp.is_sufficient, xp.is_strongly_predictive),
    **on_memories(xp.induced_hmm, xp.determinism_properties, xp.memory_distribution),
    **on_memories(xp.memory_process, xp.is_markov_memory, xp.memory_information),
    "is_predictive": lambda unifilar: xp.is_predictive(
        xp.canonical_memory(unifilar), unifilar, unifilar
    ),
    "is_sufficient, proved": lambda window, markov: xp.is_sufficient(window, markov),
    "is_markov_memory, proved": lambda window, markov: xp.is_markov_memory(window, markov),
    "is_sufficient, canonical": lambda unifilar: xp.is_sufficient(
        xp.canonical_memory(unifilar), unifilar
    ),
    "induced_hmm, canonical": lambda unifilar: xp.induced_hmm(
        xp.canonical_memory(unifilar), unifilar
    ),
    "Memory.from_histories": lambda chain, depth: xp.is_sufficient(
        xp.Memory.from_histories(lambda history: history[-1:] * (len(history) < depth), depth),
        chain,
    ),
    "memory_information, enclosed": lambda unifilar: printed(
        xp.memory_information(xp.Memory([0, 1], lambda a, b: a ^ b), unifilar)
    ),
    "memory_probability": lambda last, chain, n: xp.memory_probability(last, chain, {0: 1, n: 1}),
    "is_sufficient_at_each_length": lambda chain, n: xp.is_sufficient_at_each_length(
        xp.Memory.finite_history(lambda seen, x: ((seen[0] + 1) % n, x), (0, 0)), chain
    ),
    "Memory.automaton": lambda chain, n: xp.is_sufficient(
        xp.Memory.automaton(lambda run, symbol: min(run + 1, n) * symbol, 0), chain
    ),
}

FORMULAS: dict[str, Call] = {
    "value": lambda formula: xp.value(formula, assume="0 < p < 1"),
    "value, from SymPy": lambda terms: xp.value(terms.sympy(), assume="0 < p < 1"),
    "log": lambda terms: xp.log(terms),
    "sqrt": lambda terms: xp.sqrt(terms),
    "prove": lambda terms: xp.prove(terms, ">", 0),
    "solve": lambda terms, n: xp.solve(terms, ">", f"{n}/20"),
    "limit": lambda terms: xp.limit(terms, "p", 0),
    "derivative": lambda terms: xp.derivative(terms, "p"),
    "taylor": lambda terms: xp.taylor(terms, "p", 0, 4),
    "maximize": lambda terms: printed(xp.maximize(terms)),
    "minimize": lambda terms: printed(xp.minimize(terms)),
    "mutual_information": lambda n, names: xp.mutual_information(
        [
            [f"({share})*{2 * k}/{n * (n + 1)}" for k in range(1, n + 1)][::step]
            for share, step in [(names or "2/7", 1), (f"1 - {names or '2/7'}", -1)]
        ]
    ),
    "exactproc verify": lambda claims_file: command("verify", claims_file),
}

PARAMETERS: dict[str, Call] = {
    "region": lambda conditions: xp.region(conditions),
    "Region str": lambda region: str(region),
    "Region.latex": lambda region: region.latex(),
    "Region.sympy": lambda region: region.sympy(),
    "Region.intervals": lambda region: region.intervals,
    "Region in": lambda region: {"p": "1/3"} in region,
    "Region operators": lambda region: (
        (region & xp.region("p < 1/2")) | (region - xp.region("p < 2/3"))
    ),
    "Region pickle, ==": lambda region: copied(region) == region,
    "sweep": lambda chain, n: xp.sweep(
        xp.entropy_rate, chain, [{"p": f"{k + 1}/{n + 1}"} for k in range(n)]
    ),
    "update_table": lambda two: xp.update_table(two).text(),
    "plot": lambda chain, n, folder: xp.plot(
        xp.entropy_rate, chain, points=n, path=folder / "h.svg"
    ),
    "plot, two parameters": lambda n, folder: xp.plot(
        xp.entropy_rate, xp.catalog.nemo(), points=2 * isqrt(n), path=folder / "h.png"
    ),
    "table, many points": lambda chain, n: xp.table(
        [chain], ["h", "C", "E"], at=[{"p": f"{k + 1}/{n + 1}"} for k in range(n)]
    ).text(),
    "Table formats": lambda long_table: [
        long_table.latex(),
        long_table.html(),
        long_table.markdown(),
        long_table.csv(),
    ],
    "exactproc plot": lambda n, folder: command(
        "plot", "even", "--points", n, "-o", folder / "h.svg"
    ),
    "exactproc catalog": lambda: command("catalog"),
}

FAMILIES: dict[str, Call] = {
    "machines": lambda n: sum(1 for _ in xp.machines(n)),
    "for_all": lambda n: xp.for_all(xp.machines(n - 1), xp.is_invariant),
}

QUESTIONS: dict[str, Call] = {
    "prove, measures": lambda rate, complexity: xp.prove(rate, "<=", complexity + rate / 2),
    "solve, measures": lambda complexity: printed(xp.solve(complexity, ">", 1)),
    "maximize, measures": lambda complexity: printed(xp.maximize(complexity)),
    "taylor, measures": lambda complexity: printed(xp.taylor(complexity, "p", "1/2", 4)),
    "taylor, no closed form": lambda n: xp.taylor(
        xp.entropy_rate(xp.catalog.noisy_channel(xp.catalog.perturbed_coin("1/5"), "e")), "e", 0, n
    ).coefficient(n),
    "exactproc prove": lambda file: command("prove", file, "h <= log(2), C >= 0"),
    "exactproc solve": lambda file: command("solve", file, "h > 1/2"),
    "exactproc limit": lambda file: command("limit", file, "C - h", "p=0"),
    "exactproc taylor": lambda file: command("taylor", file, "h", "p=0", "--degree", 4),
    "exactproc maximize": lambda file: command("maximize", file, "h"),
    "exactproc minimize": lambda file: command("minimize", file, "C"),
}

GROUPS = {
    "models": Group((20, 200, 2000), (6, 20, 100), MODELS),
    "values": Group((20, 200, 1000), (6, 20, 100), VALUES),
    "dense": Group((4, 30, 300), (4, 8, 30), DENSE),
    "words": Group((64, 4096, 65536), (16, 128, 2048), WORDS),
    "memories": Group((4, 100, 1000), (4, 16, 128), MEMORIES),
    "formulas": Group((10, 100, 1000), (3, 30, 300), FORMULAS),
    "questions": Group((), (3, 12, 30), QUESTIONS),
    "families": Group((), (3, 4, 5), FAMILIES),
    "parameters": Group((), (10, 100, 1000), PARAMETERS),
}
