"""`Verdict`: whether a statement holds on a whole region, and the evidence."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from exactproc import hooks
from exactproc.algebra import findings
from exactproc.algebra.cases import Cases
from exactproc.algebra.displays import Displayed
from exactproc.algebra.driver import Outline
from exactproc.algebra.findings import Decision
from exactproc.algebra.findings import Finding as Finding
from exactproc.algebra.findings import Status as Status
from exactproc.algebra.geometry.regions import NOWHERE, PlainRegion
from exactproc.algebra.language.operands import SharedPoint
from exactproc.algebra.outcomes import Origin, Unknown
from exactproc.algebra.reals.forms import Number
from exactproc.algebra.values import Region, Value


@dataclass(frozen=True)
class Counterexample:
    """Parameter values, and where it applies a word, at which a statement is false."""

    parameters: Mapping[str, Value]
    word: tuple[Hashable, ...] | None = None

    @staticmethod
    def at(
        point: Mapping[str, Number], word: tuple[Hashable, ...] | None = None
    ) -> "Counterexample":
        """From an exact point."""
        values = SharedPoint({name: Value.of(x) for name, x in sorted(point.items())})
        return Counterexample(values, word)

    def __str__(self) -> str:
        parts = [f"{name} = {x}" for name, x in self.parameters.items()]
        if self.word is not None:
            parts.append(f"word {word_text(self.word)}")
        return ", ".join(parts)


def word_text(word: tuple[Hashable, ...]) -> str:
    """A word for reading: its symbols run together if each is one character."""
    symbols = [str(symbol) for symbol in word]
    return ("" if all(len(s) == 1 for s in symbols) else " ").join(symbols) or "(empty)"


@dataclass(frozen=True, eq=False, repr=False)
class Verdict(Displayed):
    """The answer to a yes-or-no question about a whole region.

    `bool()` is True if it is proved and False if it is refuted, and raises `UndecidedError` if it
    is unknown.

    Attributes
    ----------
    status : {"proved", "refuted", "unknown"}
    reason : str
        One line of evidence, or the obstacle.
    region, holds_on : Region
        Where the question was asked, and the part on which the statement is established.
    counterexample : Counterexample or None
        Exact `.parameters` at which it fails, and a `.word` where one applies.
    certificate : dict or None
        Data for the independent checker.

    Examples
    --------
    >>> import exactproc as xp
    >>> verdict = xp.prove("p^2", ">", 0)
    >>> verdict.status, verdict.counterexample.parameters, verdict.holds_on
    ('refuted', {'p': 0}, p != 0)
    """

    status: Status
    reason: str
    region: Region
    truth: Callable[[], Cases[bool]] | Cases[bool] = field(default_factory=list)
    """Where it holds and fails. A refutation by one point leaves this to be found on demand."""
    counterexample: Counterexample | None = None
    origin: Origin | None = None
    outline: Outline[bool] | None = field(default=None, kw_only=True)
    """For a report, where `truth` has too many special cases to list."""

    def __post_init__(self) -> None:
        # Its status and counterexample tell a reader as much as `bool` does.
        Decision(self.status, self.reason, self.truth).announce()

    @staticmethod
    def by_cases(
        found: Cases[Finding], region: PlainRegion, origin: Origin | None = None
    ) -> "Verdict":
        """Proved if every case holds; refuted by an exact point in a case that fails."""
        return Verdict.of(findings.decided(found, region), region, origin)

    @staticmethod
    def of(decision: Decision, region: PlainRegion, origin: Origin | None = None) -> "Verdict":
        """A decision about a region, as users see it."""
        status, reason, truth, point, word = decision
        witness = None if point is None else Counterexample.at(point, word)
        return Verdict(status, reason, Region.of(region), truth, witness, origin)

    @cached_property
    def holds_on(self) -> Region:
        """The part of the region on which the statement is established."""
        if self.status == "proved":
            return self.region
        truth = self.truth() if callable(self.truth) else self.truth
        return (self.region & NOWHERE).beside(*(part for part, holds in truth if holds is True))

    @cached_property
    def certificate(self) -> dict[str, Any] | None:
        """Data for `exactproc check`, built when first asked for. None if there is no such kind."""
        return hooks.certificate(self) if self.origin and self.status != "unknown" else None

    def __invert__(self) -> "Verdict":
        """`~verdict`: whether the statement fails at every point of the region.

        That is more than being refuted, for which one point is enough.

        >>> import exactproc as xp
        >>> print((~xp.prove("p^2", ">", 0)).holds_on)
        p = 0
        """
        truth = self.truth() if callable(self.truth) else self.truth
        witness = str(self.counterexample or "") if self.region.names else ""
        example = f" (at {witness}: {self.reason})" if witness else f": {self.reason}"
        opposites = {
            True: Finding(False, "the opposite holds"),
            False: Finding(True, f"the opposite fails everywhere{example}"),
        }
        if self.status == "proved":
            truth = [(self.region, True)]
        found = [(part, x if isinstance(x, Unknown) else opposites[x]) for part, x in truth]
        return Verdict.by_cases(found, self.region, Origin("not", (self.origin,)))

    def __bool__(self) -> bool:
        return bool(Decision(self.status, self.reason, self.truth))

    def __str__(self) -> str:
        if self.counterexample and (witness := str(self.counterexample)):
            return f"{self.status} at {witness}: {self.reason}"
        scope = f" for {self.region}" if self.status == "proved" and self.region.constrained else ""
        return f"{self.status}{scope}: {self.reason}"

    def __repr__(self) -> str:
        return f"<Verdict {self}>"
