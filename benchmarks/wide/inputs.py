"""The seeded inputs of one size. A job names those it needs as its arguments."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from random import Random

import exactproc as xp
from benchmarks import families


@dataclass
class Inputs:
    """`n` counts states, symbols of a word, lags or terms. `names` are the parameters."""

    n: int
    names: str
    seed: int
    folder: Path

    @property
    def point(self) -> dict[str, str]:
        return dict.fromkeys(self.names, "2/7")

    @cached_property
    def edges(self) -> families.Edges:
        return families.unifilar(self.n, self.seed, self.names)

    @cached_property
    def unifilar(self) -> xp.HMM:
        return xp.HMM(self.edges)

    @property
    def twin(self) -> xp.HMM:
        """An equal model that shares nothing with `unifilar`."""
        return xp.HMM(self.edges)

    @property
    def shuffled(self) -> xp.HMM:
        random = Random(self.seed)
        labels = random.sample(range(self.n), self.n)
        edges = [(labels[s], labels[t], symbol, x) for s, t, symbol, x in self.edges]
        return xp.HMM(random.sample(edges, len(edges)))

    @property
    def hidden(self) -> xp.HMM:
        """A model that is not unifilar."""
        return xp.HMM(families.sparse(self.n, 3, self.seed, self.names))

    @property
    def altered(self) -> xp.HMM:
        """A process that differs from that of `unifilar` by a millionth on one edge."""
        return xp.HMM(families.altered(self.edges))

    @property
    def redundant(self) -> xp.HMM:
        """The process of `hidden` on twice as many states."""
        return xp.HMM(
            families.redundant(families.sparse(self.n, 3, self.seed, self.names), self.seed)
        )

    @property
    def markov(self) -> xp.HMM:
        """A Markov chain whose order is `depth`."""
        return xp.HMM(families.binary_chain(self.depth, self.seed, self.names))

    @property
    def small(self) -> xp.HMM:
        return xp.HMM(families.sparse(3, 3, self.seed, self.names))

    @property
    def two(self) -> xp.HMM:
        return xp.catalog.example_3_26("p" if self.names else "1/7")

    @property
    def chain(self) -> xp.HMM:
        """A Markov chain on two symbols."""
        p = self.names or "2/7"
        return xp.HMM.from_markov_chain([[p, f"1 - {p}"], ["3/5", "2/5"]])

    @property
    def oom(self) -> xp.OOM:
        return xp.as_oom(self.unifilar)

    @property
    def matrices(self) -> dict[int, list[list[str]]]:
        found = {symbol: [["0"] * self.n for _ in range(self.n)] for symbol in (0, 1)}
        for source, target, symbol, x in self.edges:
            found[symbol][source][target] = x
        return found

    @property
    def matrix(self) -> list[list[str]]:
        """An irreducible stochastic matrix."""
        return [[f"{a} + {b}" for a, b in zip(*rows)] for rows in zip(*self.matrices.values())]

    @property
    def word(self) -> list[int]:
        return families.word(families.sparse(3, 3, self.seed, self.names), self.n, self.seed)

    @property
    def depth(self) -> int:
        """The length at which there are about n binary words."""
        return self.n.bit_length() - 1

    @property
    def law(self) -> dict[int, xp.Value]:
        return xp.invariant_distribution(self.unifilar)

    @property
    def ratio(self) -> xp.Value:
        return self.law[0]

    @property
    def complexity(self) -> xp.Value:
        return xp.entropy(self.law)

    @property
    def rate(self) -> xp.Value:
        return xp.entropy_rate(self.unifilar)

    @property
    def formula(self) -> str:
        """A sum of n terms with logarithms."""
        random, p = Random(self.seed), self.names or "2/7"
        shares = (Fraction(random.randint(1, 999), 1000) for _ in range(self.n))
        return " + ".join(f"({x})*({p})*log(1 + ({x})*({p}))" for x in shares)

    @property
    def terms(self) -> xp.Value:
        return xp.value(self.formula, assume="0 < p < 1")

    @property
    def conditions(self) -> str:
        shares = Random(self.seed).sample(range(1, 10**6), self.n)
        return ", ".join(["0 < p < 1", *(f"p != {k}/1000000" for k in shares)])

    @property
    def region(self) -> xp.Region:
        return xp.region(self.conditions)

    @property
    def lags(self) -> xp.Memory:
        """The parity of as many of the latest symbols as have about n readings."""
        return xp.Memory(range(self.depth), lambda *symbols: sum(symbols) % 2)

    @property
    def window(self) -> xp.Memory:
        """Those symbols themselves."""
        return xp.Memory(range(self.depth), lambda *symbols: symbols)

    @property
    def far(self) -> xp.Memory:
        return xp.Memory([0, self.n], lambda now, then: now * then)

    @property
    def last(self) -> xp.Memory:
        return xp.Memory([0], lambda now: now)

    @property
    def file(self) -> str:
        return self.saved(self.unifilar, "unifilar.toml")

    @property
    def hidden_file(self) -> str:
        return self.saved(self.hidden, "hidden.toml")

    @property
    def json_file(self) -> str:
        return self.saved(self.shuffled, "shuffled.json")

    @property
    def csv_file(self) -> str:
        return self.saved(self.unifilar, "unifilar.csv")

    @property
    def dot_file(self) -> str:
        xp.draw(self.unifilar, path := self.folder / "unifilar.dot")
        return str(path)

    @property
    def counts_file(self) -> str:
        random, path = Random(self.seed), self.folder / "counts.csv"
        edges = families.sparse(self.n, 3, self.seed)
        rows = (f"s{source},s{target},{random.randint(1, 999)}\n" for source, target, *_ in edges)
        path.write_text("".join(["source,target,count\n", *rows]))
        return str(path)

    @property
    def long_table(self) -> xp.Table:
        points = [{"p": f"{k + 1}/{self.n + 1}"} for k in range(self.n)]
        return xp.table([self.chain], ["h"], at=points)

    @property
    def claims_file(self) -> str:
        """n claims, each about a model of its own."""
        p = self.names or "2/7"
        claims = (
            f"@xp.claim('Claim {k}', 'of dimension 2')\n"
            f"def claim_{k}():\n"
            f"    dimension = xp.dimension(xp.catalog.even('({p})/{k + 1}'))\n"
            "    xp.shown('dimension', dimension)\n"
            "    return xp.checked([dimension == 2])\n"
            for k in range(self.n)
        )
        path = self.folder / "claims.py"
        path.write_text(
            "".join(["import exactproc as xp\n", *claims, "xp.not_verified('A', 'b', 'c')"])
        )
        return str(path)

    @property
    def certificate_file(self) -> str:
        path = self.folder / "certificate.json"
        xp.certificates.write(xp.equivalent(self.unifilar, self.shuffled).certificate, path)
        return str(path)

    def saved(self, model: xp.HMM, name: str) -> str:
        xp.save(model, self.folder / name)
        return str(self.folder / name)
