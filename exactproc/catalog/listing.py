"""How a process enters the catalog, and how it is found again by name."""

import difflib
import functools
import inspect
import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeAlias, TypeVar

from exactproc import guards
from exactproc.algebra import reading
from exactproc.algebra.types import Assumption, NumberLike
from exactproc.errors import InputError, excerpt
from exactproc.models import edge_strings
from exactproc.models.hmm import HMM
from exactproc.models.labels import MissingLabel
from exactproc.models.model import Model

MAX_SIZE = 10_000
"""The largest order, period or number of symbols that a catalog process takes."""

M = TypeVar("M", bound=Model)

_GREEK = {"α": "alpha", "β": "beta", "ε": "epsilon"}

COMMON = "in common use"
"""The source of a process that has none in particular."""

Size: TypeAlias = int | str
"""A positive whole number, which may come as text from a command line."""


class Entry(NamedTuple):
    """A named process. `build()` gives its model, and takes the keywords in `arguments`."""

    name: str
    title: str
    summary: str
    source: str
    arguments: Mapping[str, Any]
    """The keywords of `build` other than `assume`, with their defaults."""
    build: Callable[..., Model]


_ARGUMENTS: dict[object, str] = {
    NumberLike: "number or formula\n    Its value, or an expression in other parameters.",
    Size: "int\n    A positive whole number.",
    Assumption: "condition, optional\n    Narrows the range of the parameters, or admits its ends.",
}

_ENTRIES: list[Entry] = []
_BY_KEY: dict[str, Entry] = {}


def process(
    title: str, source: str, *aliases: str
) -> Callable[[Callable[..., M]], Callable[..., M]]:
    """Lists a function in the catalog, under its own name, its title and any aliases."""

    def register(function: Callable[..., M]) -> Callable[..., M]:
        signature = inspect.signature(function)

        @functools.wraps(function)
        def build(*values: Any, **keywords: Any) -> M:
            keywords = {_GREEK.get(key, key): x for key, x in keywords.items()}
            try:
                signature.bind(*values, **keywords)
            except TypeError as error:
                known = ", ".join(signature.parameters) or "no arguments"
                raise InputError(f"{function.__name__} takes {known}: {error}") from None
            return function(*values, **keywords).named(title)

        build.__doc__ = _documented(function, source)
        defaults = {key: x.default for key, x in signature.parameters.items() if key != "assume"}
        summary = (function.__doc__ or "").partition("\n")[0]
        listed = Entry(function.__name__, title, summary, source, defaults, build)
        _ENTRIES.append(listed)
        _BY_KEY.update({_key(name): listed for name in (listed.name, title, *aliases)})
        return build

    return register


def _documented(function: Callable[..., M], source: str) -> str | None:
    """Adds the sections that follow from the signature and the source, unless they are written."""
    text = inspect.getdoc(function)
    if text is None or "\nReturns\n" in text:
        return text
    summary, heading, examples = text.partition("\n\nExamples\n")
    signature = inspect.signature(function)
    arguments = [
        f"{name} : {_ARGUMENTS[x.annotation]}"
        for name, x in signature.parameters.items()
        if x.annotation in _ARGUMENTS
    ]
    sections = [summary, *["Parameters\n----------\n" + "\n".join(arguments)] * bool(arguments)]
    sections.append(
        "Returns\n-------\nHMM\n    The process, with an invariant initial distribution."
    )
    cited = f"\n\nReferences\n----------\n{source[0].upper()}{source[1:]}." * (source != COMMON)
    return "\n\n".join(sections) + heading + examples + cited


def _key(name: str) -> str:
    return re.sub(r"[\W_]|process$", "", name.strip().casefold())


def entries() -> tuple[Entry, ...]:
    """Every process of the catalog. No model is built until it is asked for."""
    return tuple(_ENTRIES)


def is_listed(name: object) -> bool:
    """Whether `entry` finds this name."""
    return _key(str(name)) in _BY_KEY


def entry(name: str) -> Entry:
    """The process of this name, whatever its letter case, spaces and punctuation.

    >>> entry("Golden-Mean process").arguments
    {'p': 'p'}
    """
    key = _key(str(name))
    if key in _BY_KEY:
        return _BY_KEY[key]
    near = [other for other in _BY_KEY if len(key) > 2 and key in other]
    near += difflib.get_close_matches(key[:100], _BY_KEY)
    names = list(dict.fromkeys(_BY_KEY[other].name for other in near))[:4]
    hint = f"did you mean {' or '.join(names)}?" if names else "`exactproc catalog` lists them"
    raise MissingLabel(f"the catalog has no process {excerpt(name)} ({hint})")


def family(
    edges: Any,
    values: Mapping[str, NumberLike] | None = None,
    assume: Assumption = None,
    *,
    ranges: Mapping[str, str] | None = None,
    initial: Any = None,
) -> HMM:
    """The member of a symbolic family of models that has these values for its parameters.

    Each parameter has its entry in `ranges`, or else lies strictly between 0 and 1. The ends of
    the range are admitted where the user asks for them, by a number or by `assume`.
    """
    if isinstance(edges, str):
        edges = [(*map(_label, labels), x) for *labels, x in edge_strings.parse(edges)]
    values, conditions = values or {}, []
    for name, x in values.items():
        condition = (ranges or {}).get(name, f"0 < {name} < 1")
        if assume is not None or not reading.names(x):
            condition = re.sub("<(?!=)", "<=", condition)
        conditions.append(condition)
    model = HMM(edges, initial=initial, assume=", ".join(conditions) or None)
    return member(model, values, assume)


def member(model: M, values: Mapping[str, NumberLike], assume: Assumption) -> M:
    """A symbolic model at the values that the user has changed, where the assumption holds."""
    changed = {name: x for name, x in values.items() if not (isinstance(x, str) and x == name)}
    return assuming(model.subs(changed) if changed else model, assume)


def _label(text: str) -> int | str:
    return int(text) if text.isdecimal() else text


def assuming(model: M, assume: Assumption) -> M:
    """The model on the part of its region where the user's assumption holds."""
    if assume is None:
        return model
    return model.restricted(reading.region(assume, model.region.names))


def size(name: str, given: object) -> int:
    """The number, if it is positive and within the limit."""
    if not isinstance(given, int) and (digits := re.fullmatch(r"\s*0*([0-9]+)\s*", str(given))):
        given = int(digits[1][:20])
    return guards.whole_number(given, name, 1, MAX_SIZE, "build a larger model from its edges")
