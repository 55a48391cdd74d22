"""Discrete-time Markov chains as PRISM and Storm export them: .tra and .drn files."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple, TypeAlias

from exactproc import guards
from exactproc.errors import Error, InputError, excerpt
from exactproc.formats import fields
from exactproc.formats.files import located
from exactproc.formats.requests import Request
from exactproc.models import flavours
from exactproc.models.edges import Description
from exactproc.models.floats import Coarse
from exactproc.models.hmm import HMM
from exactproc.models.rows import NotNormalized

_KINDS = {
    "ctmc": "a continuous-time chain",
    "ctmdp": "a continuous-time decision process",
    "mdp": "a Markov decision process",
    "pomdp": "a partially observable decision process",
    "ma": "a Markov automaton",
    "markov automaton": "a Markov automaton",
    "idtmc": "an interval chain",
    "imdp": "an interval decision process",
    "smg": "a stochastic game",
    "lts": "a transition system",
}
_STORM_DIGITS = 10
"""Storm writes a double with this many significant digits."""

Line: TypeAlias = tuple[int, str]


class _Move(NamedTuple):
    line: int
    source: int
    target: int
    number: str


def _refusal(kind: str) -> InputError:
    name = _KINDS.get(kind.lower(), f"a model of type {excerpt(kind)}")
    return InputError(f"this is {name}, and only discrete-time Markov chains (DTMC) are read")


def _lines(text: str, comment: str) -> list[Line]:
    stripped = enumerate(map(str.strip, text.split("\n")), 1)
    return [(i, line) for i, line in stripped if line and not line.startswith(comment)]


def _require_few_states(text: str, source: str) -> None:
    """Model checkers export millions of states, which a glance at the sources shows."""
    if text.count("\n") > guards.MAX_STATES:
        guards.require_few_states(len({int(x[1][:19]) for x in re.finditer(source, text, re.M)}))


def _whole(text: str, line: int, what: str = "the number of a state") -> int:
    if not (text.isascii() and text.isdecimal() and len(text) < 19):
        raise InputError(f"line {line}: expected {what}, found {excerpt(text)}")
    return int(text)


def tra(text: str, request: Request) -> HMM:
    """Storm begins with the model's type, PRISM with two counts, and MRMC with one to a line."""
    if (stated := re.match(r"\s*# Transitions \((\w+)\)", text)) and stated[1].lower() != "dtmc":
        raise _refusal(stated[1])
    _require_few_states(text, r"^([0-9]+) +[0-9]+ +[^\s:]")
    lines = _lines(text, "#")
    counts: dict[str, int] = {}
    is_typed = bool(stated)
    while lines and lines[0][1][0].isalpha() and len(counts) < 2:
        line, (word, *rest) = lines[0][0], lines.pop(0)[1].split()
        if word.upper() in ("STATES", "TRANSITIONS") and word.lower() not in counts:
            counts[word.lower()] = _whole(" ".join(rest), line, "a count")
        elif word.lower() == "dtmc" and not rest and not is_typed:
            is_typed = True
        elif word.lower() in _KINDS or not (rest or is_typed):
            raise _refusal(word)
        else:
            raise InputError(f"line {line}: expected a transition, found {excerpt(word)}")
    if not counts and (stated or not is_typed) and lines:
        line, words = lines[0][0], lines.pop(0)[1].split()
        if len(words) in (3, 4) and all(map(str.isdecimal, words)) and int(words[0][:9]) > 0:
            raise _refusal("mdp" if len(words) == 3 else "pomdp")
        if len(words) != 2:
            raise InputError(f"line {line}: expected dtmc, or the numbers of states and edges")
        counts = dict(zip(("states", "transitions"), (_whole(x, line, "a count") for x in words)))
    moves = [move for line, content in lines for move in _moves(line, content.split())]
    try:
        return HMM.of(
            _chain(moves, counts, request, may_repeat=any(len(x.split()) > 3 for _, x in lines))
        )
    except NotNormalized as error:
        if is_typed or "rounded" in str(error):
            raise
        raise InputError(f"{error.miss} (if these are rates: only a DTMC is read)") from None


def _moves(line: int, words: list[str]) -> Iterator[_Move]:
    """`source target probability [action]`, or PRISM's row form `source probability:target ...`."""
    source = _whole(words[0], line)
    if len(words) > 1 and ":" in words[1]:
        for number, _, target in (word.partition(":") for word in words[1:]):
            yield _Move(line, source, _whole(target.partition(":")[0], line), number)
    elif len(words) == 3 or (len(words) == 4 and not fields.NUMERAL.fullmatch(words[3])):
        yield _Move(line, source, _whole(words[1], line), words[2])
    else:
        raise InputError(f"line {line}: expected source, target and probability")


def drn(text: str, request: Request) -> HMM:
    """Storm's direct encoding. Its initial state counts only where the long run depends on it."""
    _require_few_states(text, r"^state +([0-9]+)")
    lines = _lines(text, "//")
    start = next((i for i, (_, line) in enumerate(lines) if line == "@model"), None)
    if start is None:
        raise InputError("the line @model is missing, so this is no DRN file")
    head = _sections(lines[:start])
    if (kind := " ".join(line for _, line in head.get("type", [])) or "none").lower() != "dtmc":
        raise _refusal(kind)
    pairs = (line.partition(":") for _, line in head.get("placeholders", []))
    placeholders = fields.unique([(name.strip(), x.strip()) for name, _, x in pairs], "placeholder")
    counts = dict(zip(["states"], (_whole(x, i, "a count") for i, x in head.get("nr_states", []))))
    moves, initial, source, choices = [], [], None, 0
    for line, content in lines[start + 1 :]:
        if content.startswith("state "):
            _, name, *labels = re.sub(r'"[^"]*"', "label", content).split()
            source, choices = _whole(name, line), 0
            initial += [source] * ("init" in labels)
        elif content.split(maxsplit=1)[0] == "action":
            if (choices := choices + 1) > 1:
                raise InputError(f"line {line}: a state of a DTMC has only one action")
        else:
            target, colon, number = map(str.strip, content.partition(":"))
            if source is None or not colon:
                raise InputError(
                    f"line {line}: expected a state, an action or target : probability"
                )
            moves.append(
                _Move(line, source, _whole(target, line), placeholders.get(number, number))
            )
    chain = _chain(moves, counts, request)
    if request.options.initial is not None or not initial:
        return HMM.of(chain)
    if len(chain.machine.closed_classes) == 1:
        return HMM.of(chain.noting("the chain starts from its invariant distribution, not at init"))
    if len(initial) == 1:
        chain = _chain(moves, counts, request.changed(initial=initial[0]))
    return HMM.of(chain)


def _sections(lines: list[Line]) -> dict[str, list[Line]]:
    """The lines under each @name, the first of which may follow it after a colon."""
    sections: dict[str, list[Line]] = {}
    current: list[Line] = []
    for line, content in lines:
        if content.startswith("@"):
            name, _, content = map(str.strip, content[1:].partition(":"))
            current = sections.setdefault(name, [])
        current += [(line, content)] * bool(content)
    return sections


def _chain(
    moves: list[_Move], counts: dict[str, int], request: Request, may_repeat: bool = False
) -> Description:
    """With actions, one move may stand several times, and its probabilities then add up."""
    sources = {move.source for move in moves}
    guards.require_few_states(max(len(sources), counts.get("states", 0)))
    if counts.get("transitions", len(moves)) != len(moves):
        raise InputError(
            f"{counts['transitions']} transitions are announced, but {len(moves)} follow "
            "(is the file cut short?)"
        )
    if may_repeat:
        moves = _added(moves)
    numbers = _numbers(moves)
    table = flavours.moves((m.source, m.target, numbers[m.number]) for m in moves)
    if counts.get("states", len(table)) != len(table):
        raise InputError(f"{counts['states']} states are announced, but {len(table)} have edges")
    return request.chain(dict(sorted(table.items())))


def _added(moves: list[_Move]) -> list[_Move]:
    parts: dict[tuple[int, int], list[_Move]] = {}
    for move in moves:
        parts.setdefault((move.source, move.target), []).append(move)
    return [each[0]._replace(number="+".join(m.number for m in each)) for each in parts.values()]


def _numbers(moves: list[_Move]) -> dict[str, Any]:
    """Each distinct number. If none is longer than Storm writes, those that long were rounded."""
    numbers: dict[str, Any] = {}
    for line, _, _, text in moves:
        if text not in numbers:
            try:
                if text.startswith("["):
                    raise _refusal("idtmc")
                numbers[text] = fields.cell(text)
            except Error:
                with located(f"line {line}"):
                    raise
    digits = {
        text: len(text.lower().partition("e")[0].replace(".", "").lstrip("0"))
        for text, x in numbers.items()
        if isinstance(x, float)
    }
    if _STORM_DIGITS <= (most := max(digits.values(), default=0)) < 15:
        numbers |= {
            text: Coarse(text, 2 * 10.0**-most) for text, k in digits.items() if k >= most - 2
        }
    return numbers
