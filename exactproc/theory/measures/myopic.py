"""The entropy of one symbol given those before it, against its position."""

from dataclasses import dataclass, replace
from functools import lru_cache

from exactproc.algebra import ledger
from exactproc.algebra.exact import scalars
from exactproc.algebra.exact.scalars import ONE, Scalar
from exactproc.algebra.matrices import linear
from exactproc.algebra.matrices.linear import Vector
from exactproc.algebra.outcomes import Origin
from exactproc.algebra.reals import forms
from exactproc.algebra.reals.balls import Ball
from exactproc.algebra.reals.forms import Number
from exactproc.algebra.types import NumberLike
from exactproc.algebra.values import Value
from exactproc.errors import InputError
from exactproc.models.machine import Machine
from exactproc.models.model import Model
from exactproc.theory import generators, words
from exactproc.theory.budget import STEPS, Budget, parameters
from exactproc.theory.enclosures.myopic import MyopicTable
from exactproc.theory.measures.declaration import Measure
from exactproc.theory.measures.enclosed import EnclosedWhole

FEW_BELIEFS = 64
"""Without parameters, a formula with more beliefs than this and twice the states is not wanted."""


def myopic_entropy(
    model: Model, n: int, base: NumberLike | None = None, *, budget: int = STEPS
) -> Value:
    """H(Xₙ | X₁ … Xₙ₋₁), the least mean loss of any predictor at position n.

    All positions of one model share one computation, so a table of them costs little more than
    its last entry.

    Parameters
    ----------
    model
        An HMM or an OOM. It need not be stationary.
    n
        The position, from 1.
    base
        The base of the logarithms, such as 2 for bits. The default is nats.
    budget
        The steps that the call may take. A larger budget narrows an enclosure.

    Returns
    -------
    Value
        A closed form if the first n − 1 symbols leave few beliefs, and otherwise an enclosure.

    Examples
    --------
    >>> import exactproc as xp
    >>> myopic_entropy(xp.catalog.golden_mean(p="1/2"), 2, base=2)
    2/3
    >>> format(myopic_entropy(xp.catalog.mess3("1/20", "17/20"), 100, budget=5000), ".5f")
    '0.79346'

    References
    ----------
    Crutchfield and Feldman (2003).
    """
    if (position := words.length(n, subject="a position")) == 0:
        raise InputError("positions count from 1, so there is no myopic entropy at position 0")
    origin = Origin("myopic_entropy", (model, position))

    def on_oom(machine: Machine, _: Budget) -> Number:
        blocks = words.block_entropies(machine, [position - 1, position], is_oom=True)
        return blocks[position] - blocks[position - 1]

    return generators.value(lambda m, left: myopic(m, position, left), origin, base, budget, on_oom)


@ledger.generic("0 log 0 = 0, words are possible on the whole case, and merging only saves work")
def myopic(machine: Machine, n: int, budget: Budget) -> Number:
    """The myopic entropy of an HMM."""
    key = "beliefs by position", budget.steps
    if not isinstance(beliefs := machine.memo.get(key), _Beliefs):
        beliefs = machine.memo[key] = _Beliefs(machine, budget.limit // 2)
    level = beliefs.after(n - 1)
    if level is None:
        return MyopicEntropy.of(machine, budget, n)
    return forms.total(
        forms.entropy(linear.times(belief, machine.emissions).values()) * mass
        for mass, belief in level
    )


class _Beliefs:
    """The beliefs after 0, 1, 2, … symbols, with their probabilities, while they are few."""

    def __init__(self, machine: Machine, work: int):
        self._machine = machine
        self._edges = [sum(len(row) for _, row in rows) for rows in machine.leaving]
        self._most = work if parameters(machine) else FEW_BELIEFS + 2 * machine.size
        first: list[tuple[Scalar, Vector]] = [(ONE, machine.initial)]
        self._levels = [(first, work + 4 * sum(self._edges))]
        """Each with the work that was left after it."""
        self._ending: str | None = None

    def after(self, n: int) -> list[tuple[Scalar, Vector]] | None:
        """Those after n symbols, or None if they are too many or too long."""
        while len(self._levels) <= n and self._ending is None:
            self._ending = self._extend()
        if n < len(self._levels) or self._ending == "repeats":
            return self._levels[min(n, len(self._levels) - 1)][0]
        return None

    def _extend(self) -> str | None:
        level, left = self._levels[-1]
        for mass, belief in level:
            weight = scalars.weight(mass)
            left -= sum(self._edges[g] * max(scalars.weight(x), weight) for g, x in belief.items())
        if left < 0:
            return "too long"
        found: dict[object, tuple[Scalar, Vector]] = {}
        for mass, belief in level:
            for _, image in self._machine.following(belief):
                key = _key(after := linear.normalized(image))
                share = mass * scalars.total(image.values())
                found[key] = (share + found[key][0] if key in found else share), after
                if len(found) > self._most:
                    return "too many"
        if len(found) == len(level) and all(found.get(_key(b), (0,))[0] == x for x, b in level):
            return "repeats"
        self._levels.append((list(found.values()), left))
        return None


def _key(belief: Vector) -> object:
    return frozenset((g, scalars.key(x)) for g, x in belief.items())


@dataclass(frozen=True)
class MyopicEntropy(EnclosedWhole):
    """The myopic entropy without closed form."""

    position: int

    def label(self) -> str:
        return f"myopic entropy at {self.position}"

    def again(self, machine: Machine, budget: Budget) -> Number:
        return myopic(machine, self.position, budget)

    def enclose(self, bits: int, budget: int) -> Ball:
        return _table(replace(self, position=0), budget).at(self.position, bits)


@lru_cache(8)
def _table(atom: MyopicEntropy, budget: int) -> MyopicTable:
    return MyopicTable(atom.machine, budget)


MEASURES = (Measure(myopic_entropy, "Myopic entropy"),)
