"""TOML, JSON and YAML as plain data whose bare numbers keep their digits, and back."""

import json
import math
import re
from collections.abc import Mapping
from typing import Any

from exactproc.errors import InputError, LimitError
from exactproc.formats import fields

MAX_DEPTH = 50

_KEY_PART = r"""(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+\.[ \t]*+"""
_DEEP_KEY = re.compile(rf"(?:^|[{{,])[ \t\[]*+(?:{_KEY_PART}){{{MAX_DEPTH}}}", re.MULTILINE)
_YAML_WORDS = {
    spelled(word): x
    for word, x in {"true": True, "false": False, "null": None, "~": None, "": None}.items()
    for spelled in (str.lower, str.title, str.upper)
}


def from_toml(text: str) -> Any:
    """The data of a TOML file."""
    import tomllib

    if _DEEP_KEY.search(text):  # tomllib takes quadratic time and memory on these
        raise LimitError(f"a dotted key has more than {MAX_DEPTH} parts (is this a model?)")
    try:
        return tomllib.loads(text, parse_float=_toml_float)
    except tomllib.TOMLDecodeError as error:
        hint = 'text, fractions and Greek keys need straight quotes, as in "1/3"'
        raise InputError(f"not valid TOML: {error} ({hint})") from None
    except ValueError:
        raise LimitError("a bare integer has too many digits (put it in quotes)") from None


def _toml_float(text: str) -> Any:
    return math.nan if text.endswith(("nan", "inf")) else fields.bare(text.replace("_", ""))


def from_json(text: str) -> Any:
    """The data of a JSON file."""
    try:
        return json.loads(
            text,
            parse_float=fields.bare,
            parse_int=fields.bare,
            parse_constant=lambda _: math.nan,
            object_pairs_hook=fields.unique,
        )
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise InputError(f"{place}: not valid JSON: {error.msg}") from None


def from_yaml(text: str) -> Any:
    """The data of a YAML file, built from the parser's events: no tag or alias is followed."""
    import yaml

    stack: list[list[Any]] = [[]]
    try:
        for event in yaml.parse(text, Loader=getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
            if isinstance(event, yaml.AliasEvent) or getattr(event, "tag", None):
                line = event.start_mark.line + 1 if event.start_mark else 1
                raise InputError(f"line {line}: YAML aliases and tags are not read")
            if isinstance(event, yaml.ScalarEvent):
                word = event.value
                is_text = event.style or re.fullmatch(r"0[0-9]+|\+[0-9]+", word)  # 01 is not 1
                stack[-1].append(word if is_text else _YAML_WORDS.get(word, fields.bare(word)))
            elif isinstance(event, yaml.CollectionStartEvent):
                if len(stack) > MAX_DEPTH:
                    raise LimitError(f"nested more than {MAX_DEPTH} deep (is this a model?)")
                stack.append([])
            elif isinstance(event, yaml.SequenceEndEvent):
                stack[-2].append(stack.pop())
            elif isinstance(event, yaml.MappingEndEvent):
                items = stack.pop()
                keys = map(fields.verbatim, items[::2])
                stack[-1].append(fields.unique(list(zip(keys, items[1::2]))))
    except (yaml.YAMLError, UnicodeDecodeError) as error:
        mark = getattr(error, "problem_mark", None)
        place = f"line {mark.line + 1}: " if mark else ""
        raise InputError(f"{place}not valid YAML: {getattr(error, 'problem', error)}") from None
    if len(stack[0]) != 1:
        raise InputError(f"expected one YAML document, found {len(stack[0])}")
    return stack[0][0]


def to_toml(table: Mapping[str, Any], section: str = "") -> str:
    """A table as TOML, with one row of a list of lists to a line."""
    plain = [
        f"{_toml_key(key)} = {_rows(x, '')}\n"
        for key, x in table.items()
        if not isinstance(x, dict)
    ]
    for key, x in table.items():
        if isinstance(x, dict):
            name = section + _toml_key(key)
            plain.append(f"\n[{name}]\n{to_toml(x, name + '.')}")
    return "".join(plain)


def to_json(table: Mapping[str, Any], indent: str = "") -> str:
    """A table as JSON, laid out like the TOML."""
    inner = indent + "  "
    members = (
        f"{inner}{_inline(key)}: {to_json(x, inner) if isinstance(x, dict) else _rows(x, inner)}"
        for key, x in table.items()
    )
    return "{\n" + ",\n".join(members) + f"\n{indent}}}" + ("" if indent else "\n")


def _rows(x: Any, indent: str) -> str:
    if isinstance(x, list) and x and all(isinstance(row, list) for row in x):
        return "[\n" + ",\n".join(f"{indent}  {_inline(row)}" for row in x) + f"\n{indent}]"
    return _inline(x)


def _toml_key(key: str) -> str:
    return key if re.fullmatch("[A-Za-z0-9_-]+", key) else _inline(key)


def _inline(x: Any) -> str:
    """JSON's strings, numbers and lists are TOML's too, once DEL is escaped."""
    return json.dumps(x, ensure_ascii=False).replace("\x7f", "\\u007f")
