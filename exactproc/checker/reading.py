"""Strict reading of JSON data, the limits on its size, and the two ways to fail.

Data from a file has the type `object` until one of these functions has looked at it.
"""

import json
from pathlib import Path
from typing import TypeAlias

Word: TypeAlias = list[str]

LIMITS = {
    "bytes in a file": 20_000_000,
    "cells": 500,
    "parameters": 20,
    "entries": 100_000,
    "characters in a label": 1_000,
    "digits in a number": 20_000,
    "digits in a result": 200_000,
    "digits in a greatest common divisor's work": 1_000_000,
    "terms": 2_000,
    "steps in one product or quotient": 10_000_000,
    "steps for a predictor": 2_000_000,
    "cuts": 2_000,
    "bits of precision": 10_000,
    "degree": 2_000,
    "degree where roots are counted": 100,
}


class RejectedError(Exception):
    """The certificate is well formed, but does not establish its statement."""


class MalformedError(Exception):
    """The data is no certificate, or is larger than the checker accepts."""


def confirm(condition: object, reason: str) -> None:
    """Reject the certificate unless the condition holds."""
    if not condition:
        raise RejectedError(reason)


def unexpected(wanted: str, found: object) -> MalformedError:
    return MalformedError(f"expected {wanted}, found {found!r:.60}")


def expect(condition: object, wanted: str, found: object) -> None:
    """Refuse the data as malformed unless the condition holds."""
    if not condition:
        raise unexpected(wanted, found)


def limit(size: int, what: str) -> None:
    if size > LIMITS[what]:
        raise MalformedError(f"too large: the limit on {what} is {LIMITS[what]:,}")


def load(path: str | Path) -> object:
    try:
        with open(path, "rb") as file:
            content = file.read(LIMITS["bytes in a file"] + 1)
        limit(len(content), "bytes in a file")
        return json.loads(content, object_pairs_hook=_without_repeats)
    except OSError as error:
        raise MalformedError(f"cannot be read: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise MalformedError(f"not JSON, or cut short: {error}") from None


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    # JSON readers disagree on which of two equal keys counts.
    if len(found := dict(pairs)) < len(pairs):
        raise unexpected("distinct keys", [key for key, _ in pairs])
    return found


def mapping(data: object) -> dict[str, object]:
    if not isinstance(data, dict) or None in data.values():
        raise unexpected("an object without null", data)
    return dict(data)


def fields(data: object, /, *keys: str, **defaults: object) -> list[object]:
    """The values of the required keys, then of the optional ones. No other key may occur."""
    given, known = mapping(data), [*keys, *defaults]
    if not set(keys) <= set(given) <= set(known):
        raise unexpected(f"the keys {known}", list(given))
    return [given[key] if key in given else defaults[key] for key in known]


def items(data: object, length: int | None = None) -> list[object]:
    if not isinstance(data, list) or length not in (None, len(data)):
        raise unexpected("a list" if length is None else f"a list of {length}", data)
    limit(len(data), "entries")
    return list(data)


def integer(data: object, least: int, most: int = LIMITS["entries"]) -> int:
    if type(data) is not int or not least <= data <= most:
        raise unexpected(f"an integer from {least} to {most}", data)
    return data


def boolean(data: object) -> bool:
    if not isinstance(data, bool):
        raise unexpected("true or false", data)
    return data


def formula(data: object) -> str:
    if not isinstance(data, str):
        raise unexpected('a number as text, such as "3/7"', data)
    return data


def label(data: object) -> str:
    """A state or symbol. It is only ever printed by `repr`, so it cannot pose as a statement."""
    if not isinstance(data, str):
        raise unexpected("a label in quotes", data)
    limit(len(data), "characters in a label")
    return data


def labels(data: object) -> Word:
    return [label(each) for each in items(data)]


def words(data: object) -> list[Word]:
    return [labels(each) for each in items(data)]
