"""States and symbols, which are compared by their text, and mappings keyed by them."""

import re
from collections.abc import Hashable, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import islice
from typing import Any, TypeAlias, TypeVar

from exactproc import guards
from exactproc.algebra import reading
from exactproc.algebra.displays import Displayed
from exactproc.algebra.types import NumberLike, Substitution
from exactproc.algebra.values import Region, Value
from exactproc.errors import InputError

Label: TypeAlias = Hashable
T = TypeVar("T")

MAX_WORD = 2 * 10**6
_DIGITS = re.compile("([0-9]+)")


class Labels:
    """Distinct labels in a fixed order, as first written. `0` and `"0"` are one label."""

    def __init__(self, kind: str, labels: Iterable[Label]):
        self.kind = kind
        given, written = list(labels), dict[str, Label]()
        for label in dict.fromkeys(given) if _are_plain(given) else given:
            written.setdefault(str(label), label)
        self.items = tuple(written.values())
        self.positions = {text: i for i, text in enumerate(written)}

    @staticmethod
    def alphabet(symbols: Iterable[Label]) -> "Labels":
        """Symbols in their natural order: 0, 1, 2, 10, a, b."""
        return Labels("symbol", sorted(Labels("symbol", symbols).items, key=_natural))

    def __len__(self) -> int:
        return len(self.items)

    def index(self, label: Label) -> int:
        """The position of a label, which must be one of these."""
        position = self.positions.get(str(label))
        if position is None:
            raise InputError(f"{self.kind} {label} is not one of {listing(self.items)}")
        return position

    def indices(self, labels: Iterable[Label]) -> tuple[int, ...]:
        """The positions of many labels."""
        if not _are_plain(given := list(labels)):
            return tuple(map(self.index, given))
        found = {label: self.index(label) for label in dict.fromkeys(given)}
        return tuple(map(found.__getitem__, given))

    def word(self, word: Iterable[Label]) -> tuple[int, ...]:
        """The positions of a sequence of symbols, or of a string of one-character symbols."""
        if not isinstance(word, Iterable):
            raise InputError(f"a word is a string or a sequence of symbols, not {word!r}")
        if isinstance(word, str) and len(word) > 1:
            self._require_one_reading(word)
        letters = self.indices(islice(word, MAX_WORD + 1))
        guards.require("the number of symbols in a word", len(letters), MAX_WORD, "split it")
        return letters

    def _require_one_reading(self, word: str) -> None:
        """Refuses a string in which a symbol of several characters may be meant."""
        for symbol in self._long:
            if symbol in word:
                if not set(symbol) <= self.positions.keys():
                    raise InputError(
                        f"a string is read letter by letter: write [{symbol!r}] for one symbol"
                    )
                raise InputError(
                    f"is {symbol!r} one symbol or {len(symbol)}? "
                    f"Write the word as a list, such as [{symbol!r}] or {list(symbol)}"
                )

    @cached_property
    def _long(self) -> list[str]:
        return sorted((text for text in self.positions if len(text) > 1), key=len, reverse=True)

    def spelled(self, word: Iterable[int]) -> tuple[Label, ...]:
        """The inverse of `word`."""
        return tuple(self.items[i] for i in word)


def _are_plain(labels: list[Label]) -> bool:
    """Whether equal labels are sure to have one text, which 1, 1.0 and True have not."""
    return set(map(type, labels)) <= {int, str}


def _natural(label: Label) -> list[tuple[int, str]]:
    parts = _DIGITS.split(str(label))
    return [(len(part) * (i % 2), part) for i, part in enumerate(parts)]


def listing(labels: Iterable[Label], most: int = 12) -> str:
    """Labels for a message, cut short if there are many."""
    texts = [str(label) for label in labels]
    return ", ".join(texts[:most] + ["..."] * (len(texts) > most))


class Distribution(Displayed, Mapping[Any, Value]):
    """Values by label, such as a law on the states. Keys are looked up by their text."""

    __hash__ = None  # type: ignore[assignment]

    def __init__(self, labels: Labels, values: Iterable[Value], region: Region):
        self.labels = labels
        self.region = region
        self._values = tuple(values)

    def __getitem__(self, label: Label) -> Value:
        if (position := self.labels.positions.get(str(label))) is None:
            raise MissingLabel(f"{self.labels.kind} {label} is not one of {listing(self)}")
        return self._values[position]

    def __iter__(self) -> Iterator[Label]:
        return iter(self.labels.items)

    def __len__(self) -> int:
        return len(self._values)

    def __eq__(self, other: object) -> bool:
        """Compares exactly with a mapping, in which zeros may be left out."""
        if not isinstance(other, Mapping):
            return NotImplemented
        theirs = {str(label): x for label, x in other.items()}
        return all(x == theirs.pop(str(label), 0) for label, x in self.items()) and all(
            reading.value(x) == 0 for x in theirs.values()
        )

    def __repr__(self) -> str:
        return "{" + ", ".join(f"{label!r}: {x}" for label, x in self.items()) + "}"

    def subs(self, /, *given: Substitution, **named: NumberLike) -> "Distribution":
        """The same labels, with parameters replaced in every value."""
        replaced = [x.subs(*given, **named) for x in self._values]
        return Distribution(self.labels, replaced, replaced[0].region)


class ByText(dict[Any, T]):
    """A dict whose keys, which are labels or words of them, are looked up by their text."""

    def _own(self, key: Any) -> Any:
        """The key as first written, or as given if there is none with its text."""
        return self._written.get(_text(key), key)

    @cached_property
    def _written(self) -> dict[Hashable, Any]:
        found = {_text(key): key for key in self}
        # A word of one-character symbols may be given as a string.
        strings: dict[Hashable, Any] = {
            "".join(text): key
            for text, key in found.items()
            if isinstance(text, tuple) and all(len(letter) == 1 for letter in text)
        }
        return {**strings, **found}

    def __getitem__(self, key: Any) -> T:
        return super().__getitem__(self._own(key))

    def __contains__(self, key: Any) -> bool:
        return super().__contains__(self._own(key))

    def get(self, key: Any, default: Any = None) -> Any:
        return super().get(self._own(key), default)


def _text(key: Any) -> Hashable:
    return tuple(map(str, key)) if isinstance(key, tuple | list) else str(key)


class MissingLabel(InputError, KeyError):
    """A lookup by a label that is not there."""

    __str__ = InputError.__str__
