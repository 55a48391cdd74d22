"""Finite-history causal states (thesis, Definition 3.33)."""

from exactproc import guards
from exactproc.algebra import reading
from exactproc.algebra.exact import scalars
from exactproc.algebra.exact.scalars import ONE
from exactproc.algebra.matrices import linear
from exactproc.algebra.matrices.linear import Vector
from exactproc.algebra.matrices.spans import Word
from exactproc.algebra.reals import forms
from exactproc.algebra.types import NumberLike
from exactproc.algebra.values import Region, Value
from exactproc.errors import InputError, LimitError
from exactproc.models.labels import Label
from exactproc.models.machine import Machine
from exactproc.models.model import Model
from exactproc.theory import generators, words
from exactproc.theory.components import stationary
from exactproc.theory.futures import Futures
from exactproc.theory.mixed_states import MixedStates

MAX_LETTERS = 2**22
MAX_SYMBOLIC_STATES = 130
"""With parameters, every two states must be told apart on the whole region."""


class HistoryStates(list[tuple[tuple[Label, ...], ...]]):
    """Classes of words that have the same future, on `region`. Shorter words come first."""

    region: Region
    _laws: list[Vector]

    def entropy(self, n: int, base: NumberLike | None = None) -> Value:
        """H(Mⁿ), the entropy of the class of the last n symbols."""
        if words.length(n) >= len(self._laws):
            raise InputError(f"these states are those of words up to length {len(self._laws) - 1}")
        return reading.in_base(Value.of(forms.entropy(self._laws[n].values()), self.region), base)


def finite_history_states(model: Model, n: int) -> HistoryStates:
    """The possible words of length at most n, the empty one included, grouped by their future.

    Parameters
    ----------
    model
        A stationary HMM or OOM.
    n
        The greatest length of a word.

    Returns
    -------
    HistoryStates
        A list with a tuple of words for each state. `.entropy(k)` is the entropy of the state of
        the last k symbols.

    Examples
    --------
    >>> import exactproc as xp
    >>> finite_history_states(xp.catalog.golden_mean(), 2)
    [((),), ((0,), (1, 0)), ((1,), (0, 1), (1, 1))]

    References
    ----------
    Löhr (2009), Definition 3.33.
    """
    count = words.length(n)
    region, (classes, laws) = generators.structure(
        lambda machine, _: _classes(stationary(machine, model), count), model
    )
    result = HistoryStates(tuple(map(model.symbol_labels.spelled, each)) for each in classes)
    result.region, result._laws = region, laws
    return result


def _classes(machine: Machine, n: int) -> tuple[list[list[Word]], list[Vector]]:
    """The classes, and for each length the law of the class."""
    graph = MixedStates(Futures(machine))
    classes: dict[int, list[Word]] = {}
    laws, letters = [], 0
    level: list[tuple[Word, Vector]] = [((), machine.initial)]
    for length in range(n + 1):
        if length:
            words.require_few(machine, (vector for _, vector in level), n + 1 - length)
            level = [((*word, d), v) for word, u in level for d, v in machine.following(u)]
        letters += length * len(level)
        guards.require("the symbols of all histories", letters, MAX_LETTERS, "take shorter ones")
        masses: list[tuple[scalars.Scalar, Vector]] = []
        for word, vector in level:
            number = graph.add(linear.normalized(vector))
            classes.setdefault(number, []).append(word)
            masses.append((scalars.total(vector.values()), {number: ONE}))
        laws.append(linear.combination(masses))
        if len(graph) > MAX_SYMBOLIC_STATES and any(scalars.parameters(x) for x, _ in masses):
            raise LimitError(
                f"more than {MAX_SYMBOLIC_STATES} states would have to be told apart for all "
                "parameter values (ask for a shorter length, or fix the parameters with .subs())"
            )
    return list(classes.values()), laws
