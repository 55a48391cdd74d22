"""Every measure that a file of this folder declares, and the one that a user means."""

import difflib
import re
from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from exactproc.errors import InputError, excerpt
from exactproc.theory import measures, words
from exactproc.theory.measures.declaration import Measure


@cache
def declared() -> tuple[Measure, ...]:
    """The members of each file's `MEASURES`, in the order of their rows.

    >>> [each.symbol for each in declared() if each.name == "entropy_rate"]
    ['h']
    """
    files = iter_modules(measures.__path__, f"{measures.__name__}.")
    found = [each for file in files for each in getattr(import_module(file.name), "MEASURES", ())]
    return tuple(sorted(found, key=lambda each: (each.row is None, each.row or 0)))


def names() -> list[str]:
    """Their names, as users write them."""
    return [each.name + ":N" * each.takes("n") for each in declared()]


def named(text: str) -> Measure:
    """The measure of a name or a symbol, such as "entropy_rate", "h" or "block_entropy:3"."""
    name, colon, length = text.strip().replace("-", "_").partition(":")
    for measure in declared():
        if not name or (name.lower() != measure.name and name != measure.symbol):
            continue
        if measure.takes("n"):
            if not re.fullmatch("[0-9]{1,99}", length):
                raise InputError(f"{name} needs a length, as in {name}:3")
            return measure.of_length(words.length(int(length)))
        if not colon:
            return measure
    near = difflib.get_close_matches(name[:100], names(), 1)
    hint = f"did you mean {near[0]}?" if near else f"there are {', '.join(names())}"
    raise InputError(f"{excerpt(text)} is not a measure ({hint})")


def meant(given: object, label: object = None) -> Measure:
    """The measure of a name, of a public function or of any other function of a model."""
    if isinstance(given, str):
        found = named(given)
    elif callable(given):
        name = getattr(getattr(given, "func", given), "__name__", "result").strip("<>")
        # `xp.entropy` and `xp.causal_states` stand for the measures that go by their names.
        is_ours = getattr(given, "__module__", "").startswith("exactproc.")
        known = (each for each in declared() if is_ours and each.name == name)
        found = next(known, Measure(given, name.replace("_", " "), name=name))
    else:
        raise InputError(f"a measure is a name or a function of a model, not {excerpt(given)}")
    return found if label is None else Measure(found.function, str(label), name=str(label))
