"""The internal operators L_d (Definition 2.12), and the update maps f_d of two-state models."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, TypeVar, overload

from exactproc import guards
from exactproc.algebra import cases, piecewise, reading, signs
from exactproc.algebra.cases import Cases
from exactproc.algebra.exact import scalars
from exactproc.algebra.exact.scalars import ONE, ZERO, Point, Scalar
from exactproc.algebra.geometry.cells import POSITIVE, RELATIONS
from exactproc.algebra.language import conversion
from exactproc.algebra.matrices import linear, products, spans
from exactproc.algebra.matrices.linear import Matrix
from exactproc.algebra.matrices.spans import Word
from exactproc.algebra.outcomes import Origin, Unknown
from exactproc.algebra.reals import forms
from exactproc.algebra.reals.forms import Number
from exactproc.algebra.types import NumberLike
from exactproc.algebra.values import NOWHERE, Region, Value
from exactproc.algebra.verdicts import Finding, Verdict, word_text
from exactproc.errors import InputError, UndecidedError
from exactproc.models import arrays
from exactproc.models.hmm import HMM
from exactproc.models.labels import Distribution, Label
from exactproc.theory import laws, runs
from exactproc.theory.laws import DistributionLike

R = TypeVar("R")

MAX_COMPOSED = 10**6
"""The most symbols whose updates one map applies."""


class Image(NamedTuple):
    """The closed interval onto which an update map sends the beliefs that allow its symbol."""

    lower: Value
    upper: Value


def update_map(model: HMM, symbol: Label) -> "UpdateMap":
    """What seeing `symbol` does to a belief about the state.

    Parameters
    ----------
    model
        The model, with its hidden states.
    symbol
        The symbol that is seen.

    Returns
    -------
    UpdateMap
        A function of a belief. Maps compose with `@` and iterate with `**`.

    Examples
    --------
    >>> m = HMM([("A", "A", 0, "1/2"), ("A", "B", 1, "1/2"), ("B", "A", 1, 1)])
    >>> f = update_map(m, 1)
    >>> f("y") == "(1 - y)/(1 + y)", (f @ f)("y") == "y"
    (True, True)
    >>> f({"A": "1/2", "B": "1/2"})
    {'A': 2/3, 'B': 1/3}

    References
    ----------
    Löhr (2009), Definition 2.12.
    """
    return UpdateMap(model, (runs.require_hmm(model).symbol_labels.index(symbol),))


@dataclass(frozen=True, repr=False)
class UpdateMap:
    """L_d, or a composition of such maps. `f @ g` applies g first, and `f ** n` iterates."""

    model: HMM
    letters: Word

    @property
    def word(self) -> tuple[Label, ...]:
        """The symbols whose updates it applies, in the order seen."""
        return self.model.symbol_labels.spelled(self.letters)

    def __repr__(self) -> str:
        return f"<update map of {word_text(self.word)}>"

    def __matmul__(self, inner: "UpdateMap") -> "UpdateMap":
        if not isinstance(inner, UpdateMap):
            return NotImplemented
        if inner.model is not self.model and inner.model != self.model:
            raise InputError("update maps of different models cannot be composed")
        _composable(len(inner.letters) + len(self.letters))
        return UpdateMap(self.model, inner.letters + self.letters)

    def compose(self, inner: "UpdateMap") -> "UpdateMap":
        """self ∘ inner."""
        return self @ inner

    def iterate(self, n: int) -> "UpdateMap":
        """The map applied n times."""
        count = _composable(n)
        _composable(count * len(self.letters))
        return UpdateMap(self.model, self.letters * count)

    __pow__ = iterate

    @overload
    def __call__(self, belief: NumberLike) -> Value: ...  # type: ignore[overload-overlap]
    @overload
    def __call__(self, belief: DistributionLike) -> Distribution: ...
    def __call__(self, belief: NumberLike | DistributionLike) -> Value | Distribution:
        """The next belief: a Distribution for a belief, or a Value for y = P(second state).

        A belief under which the symbol is impossible stays as it is, as in Definition 2.12. A new
        name ranges over the part of [0, 1] where the symbol is possible.
        """
        if reading.is_number(belief) and not getattr(belief, "is_Matrix", False):
            y = self._coordinate(belief)
            found, region = self._updated({0: 1 - y, 1: y})
            return _entry(found, 1, region, Origin("update_map", (self.model, self.word, y)))
        labels = self.model.state_labels
        found, region = self._updated(given := arrays.vector(belief, labels, "the belief"))
        origins = (Origin("next_belief", (self.model, self.word, given, g)) for g in labels.items)
        entries = (_entry(found, g, region, origin) for g, origin in enumerate(origins))
        return Distribution(labels, entries, region)

    def _updated(self, belief: Mapping[int, Any]) -> tuple[Cases[dict[int, Number]], Region]:
        def update(point: Point, law: Any) -> dict[int, Number]:
            matrices = self.model.graph_at(point).matrices
            is_plain = not any(isinstance(x, forms.Form) for x in law.values())
            if is_plain and (moved := products.factored(law, matrices, self.letters)[1]):
                return {**linear.normalized(moved)}
            for letter in self.letters:  # some symbol is impossible, or the belief has logarithms
                law = spans.after(law, matrices, [letter]) or law
            mass = forms.total(law.values())
            return {state: x / mass for state, x in law.items()}

        return laws.run(update, [belief], within=self.model.region)

    def _coordinate(self, given: Any) -> Value:
        """The argument y as a Value, with any new name confined to where it makes sense."""
        model = self._two_state_model()
        if not isinstance(given, Value):
            tree = conversion.parsed(given).tree
            if tree.operator == "name" and tree.operands[0] in model.parameters:
                raise InputError(
                    f"{given} is a parameter of the model: give the belief another name, such as y"
                )
        y = reading.on_region(given, model.region).restricted(model.region)
        fresh = y.region.names - model.region.names - y.region.constrained
        if (x := y.scalar()) is None:
            return y
        region = y.region.meeting({x: RELATIONS[">="], 1 - x: RELATIONS[">="]})
        if region.is_empty:
            raise InputError(f"y is a probability, so it cannot be {y}")
        if fresh:
            moved = spans.after({0: 1 - x, 1: x}, model.general.matrices, self.letters)
            y = y.restricted(region.where(sum(moved.values(), ZERO), POSITIVE))
        return y

    def _two_state_model(self) -> HMM:
        if len(self.model.states) != 2:
            raise InputError(
                f"a model with {len(self.model.states)} states has no coordinate y: "
                "call the map on a belief, as a mapping or sequence of probabilities"
            )
        return self.model

    def _on_cases(self, algorithm: Callable[[Sequence[Matrix]], R]) -> Cases[R]:
        """Runs an algorithm on the model's matrices."""
        model = self._two_state_model()
        return cases.split(lambda point: algorithm(model.graph_at(point).matrices), model.region)

    def image(self) -> Image:
        """The least and greatest value, on the region where the symbol can occur."""

        def ends(matrices: Sequence[Matrix]) -> list[Number]:
            a, b, c, d = _entries(matrices, self.letters)
            values: list[Number] = [v / (u + v) for u, v in ((a, b), (c, d)) if u or v]
            if len(values) < 2:
                return values * 2
            return values if _slope(matrices, self.letters) >= 0 else values[::-1]

        found = _by_position(self._on_cases(ends))
        if not found:
            raise InputError(f"{word_text(self.word)} is impossible, so its map has no image")
        return Image(*found)

    def fixed_points(self) -> list[Value]:
        """The y with f(y) = y that allow the symbol, ascending, each on the region where it exists.

        Where the map is the identity, the first one is unknown.
        """
        return _by_position(self._on_cases(partial(_fixed_points, word=self.letters)))

    def is_increasing(self, strict: bool = True) -> Verdict:
        """Whether f increases on the part of [0, 1] where the symbol is possible."""
        return self._monotone(1, strict)

    def is_decreasing(self, strict: bool = True) -> Verdict:
        """Whether f decreases on the part of [0, 1] where the symbol is possible."""
        return self._monotone(-1, strict)

    def _monotone(self, direction: int, strict: bool) -> Verdict:
        def check(matrices: Sequence[Matrix]) -> Finding:
            slope = _slope(matrices, self.letters)
            shape = ["constant", "strictly increasing", "strictly decreasing"][slope]
            return Finding(slope == direction or not (slope or strict), f"the map is {shape}")

        origin = Origin("monotone", (self, "<>"[direction < 0] + "=" * (not strict)))
        return Verdict.by_cases(self._on_cases(check), self.model.region, origin)


def _entries(matrices: Sequence[Matrix], word: Word) -> list[Scalar]:
    """Those of T_w = [[a, b], [c, d]]."""
    rows = [spans.after({g: ONE}, matrices, word) for g in (0, 1)]
    return [row.get(g, ZERO) for row in rows for g in (0, 1)]


def _slope(matrices: Sequence[Matrix], word: Word) -> int:
    """The sign of f′ = det T_w / K², to which each symbol's determinant gives its own."""
    powers = []
    for letter, count in Counter(word).items():
        a, b, c, d = _entries(matrices, (letter,))
        powers.append((a * d - b * c) ** (2 - count % 2))
    return signs.sign(scalars.product(powers))


def _fixed_points(matrices: Sequence[Matrix], word: Word) -> list[Number]:
    """The non-negative left eigenvectors (1 − y, y) of T_w with eigenvalue above 0.

    Those of Tᵏ are those of T, unless k is even and T swaps the states, so that T² is scalar.
    """
    n = len(word)
    period = next((k for k in range(1, n) if n % k == 0 and word[k:] == word[:-k]), n)
    a, b, c, d = _entries(matrices, word[:period])
    if word and not (a or d or n // period % 2):
        a, b, c, d = b * c, ZERO, ZERO, b * c
    if b and c:  # irreducible, so there is exactly one (Perron and Frobenius)
        curvature, slope = c + d - a - b, a + 2 * b - d
        if not curvature:
            return [b / slope]
        return [(piecewise.square_root((a - d) ** 2 + 4 * b * c) - slope) / (2 * curvature)]
    if not b and not c and a and a == d:
        raise UndecidedError("every belief is a fixed point")
    found: list[Number] = [ZERO] if a and not b else []
    if c and signs.sign(d - a) > 0:
        found.append((d - a) / (c + d - a))
    if b and signs.sign(a - d) > 0:
        found.append(b / (b + a - d))
    return [*found, ONE] if d and not c else found


def _by_position(found: Cases[list[Number]]) -> list[Value]:
    """The k-th members of lists by cases, each as a Value on the cases that have one."""
    lists = [(region, [xs] if isinstance(xs, Unknown) else xs) for region, xs in found]
    values = []
    for k in range(max(len(xs) for _, xs in lists)):
        pieces: piecewise.Pieces = [(region, xs[k]) for region, xs in lists if k < len(xs)]
        values.append(Value.by_cases(pieces, NOWHERE.beside(*(region for region, _ in pieces))))
    return values


def _entry(
    found: Cases[dict[int, Number]], state: int, region: Region, origin: Origin | None = None
) -> Value:
    return Value.by_cases(
        [(r, y if isinstance(y, Unknown) else y.get(state, ZERO)) for r, y in found], region, origin
    )


def _composable(count: object) -> int:
    return guards.whole_number(count, "the number of composed maps", 0, MAX_COMPOSED)
