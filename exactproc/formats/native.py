"""Reads exactproc's own documents, whose keys are those of the constructors."""

import difflib
import math
from collections.abc import Mapping
from typing import Any

from exactproc.algebra import reading
from exactproc.algebra.language import syntax
from exactproc.errors import Error, InputError, excerpt
from exactproc.formats import fields
from exactproc.formats.files import located
from exactproc.models import arrays, edge_strings, edges, flavours, headings
from exactproc.models.flavours import Options
from exactproc.models.hmm import HMM
from exactproc.models.labels import Label, Labels
from exactproc.models.model import Model
from exactproc.models.oom import OOM
from exactproc.theory.equivalence import equivalent

VERSION = 1
"""The newest version of the format. A file that states none is of version 1."""

_SHARED = {"version", "name", "assume", "parameters", "initial", "states", "alphabet"}
_KINDS = {
    "edges": {"normalize"},
    "matrices": {"normalize"},
    "transitions": {"normalize", "emission"},
    "operators": {"final", "source"},
}
"""The key that makes each kind of document, and the further keys that it allows."""
_KEYS = sorted(_SHARED.union(_KINDS, *_KINDS.values()))
HMMLEARN = {"startprob": "initial", "transmat": "transitions", "emissionprob": "emission"}


def read(data: Any, options: Options) -> Model:
    """The model of a document. The caller's `initial` replaces the file's; `assume` narrows."""
    document = _Document(data)
    options = Options(
        document.initial() if options.initial is None else options.initial,
        document.region(options.assume),
        document.get("normalize", bool) or options.normalize,
    )
    return document.model(options).named(document.get("name", str))


def _key(written: Any) -> str:
    key = str(written).strip().lower()
    return HMMLEARN.get(key.rstrip("_"), key)


class _Document:
    """A table whose version and keys have been checked."""

    def __init__(self, data: Any):
        table = fields.unique([(_key(key), x) for key, x in fields.as_table(data).items()])
        self.table = {key: x for key, x in table.items() if x is not None}
        # The version comes first, since it explains any key that this release does not know.
        version = self.get("version", int)
        if version is not None and not 1 <= version <= VERSION:
            advice = "upgrade exactproc" if version > VERSION else "versions begin at 1"
            raise InputError(
                f"format version {excerpt(version)} is not read by this release, "
                f"which reads up to version {VERSION} ({advice})"
            )
        for key in table:
            if key not in _KEYS:
                near = difflib.get_close_matches(key[:100], _KEYS, 1)
                hint = f"did you mean {near[0]}?" if near else f"the keys are {', '.join(_KEYS)}"
                raise InputError(f"unknown key {excerpt(key)} ({hint})")
        self.kind = self._kind()
        self.states, self.alphabet = self._declared("states"), self._declared("alphabet")
        self.declared = {str(x) for x in (*(self.states or ()), *(self.alphabet or ()))}
        self.labels: dict[str, Label] = {}

    def _kind(self) -> str:
        kind = next((key for key in _KINDS if key in self.table), None)
        if kind is None:
            initial = self.table.get("initial")
            if isinstance(initial, Mapping) and initial.keys() & _KINDS.keys():
                raise InputError("the model's keys are inside [initial] (put that table last)")
            raise InputError(f"one of the keys {', '.join(_KINDS)} is needed")
        if extra := sorted(self.table.keys() - _SHARED - _KINDS[kind] - {kind}):
            raise InputError(f"the key {extra[0]} does not go with {kind}")
        return kind

    def get(self, key: str, kind: type) -> Any:
        """The value of an optional key, which must be of this type."""
        value = self.table.get(key)
        if value is not None and type(value) is not kind:
            wanted = {str: "text", int: "a whole number", bool: "true or false", list: "a list"}
            raise InputError(f"{key}: expected {wanted[kind]}, found {excerpt(value)}")
        with located(key):
            return fields.verbatim(value) if isinstance(value, str) else value

    def _declared(self, key: str) -> list[Label] | None:
        if (listed := self.get(key, list)) is None:
            return None
        with located(key):
            labels = [fields.verbatim(x) for x in listed]
            fields.unique([(str(x), x) for x in labels], "label")
            if not labels:
                raise InputError("the list is empty")
        return labels

    def label(self, field: Any) -> Label:
        """A state or symbol."""
        if type(field) is not str:
            return fields.label(field)
        if field not in self.labels:
            self.labels[field] = fields.label(field, self.declared)
        return self.labels[field]

    def numbers(self, x: Any) -> Any:
        """A number, or lists and tables of them."""
        if isinstance(x, list):
            is_plain = set(map(type, x)) == {float} and math.isfinite(sum(x))  # a row of an array
            return x if is_plain else [self.numbers(y) for y in x]
        if isinstance(x, Mapping):
            return fields.unique([(self.label(key), self._under(key, y)) for key, y in x.items()])
        return fields.number(x)

    def _under(self, key: Any, x: Any) -> Any:
        with located(key):
            return self.numbers(x)

    def array(self, key: str) -> Any:
        """The numbers under a key that must be there."""
        return self._under(key, fields.as_table(self.table, key)[key])

    def initial(self) -> Any:
        """A law by state or by position, or the name of one state."""
        given = self.table.get("initial")
        if isinstance(given, str):
            with located("initial"):
                return self.label(given)
        return None if given is None else self.array("initial")

    def region(self, narrower: Any) -> Any:
        """What the constructors take as `assume`."""
        stated = self.table.get("assume", [])
        conditions = [x for x in (stated if isinstance(stated, list) else [stated]) if x != ""]
        with located("assume"):
            for condition in conditions:
                if not isinstance(condition, str):
                    raise InputError(f"expected text such as '0 < p < 1', found {excerpt(stated)}")
                syntax.parse_condition(condition)
        if names := self.get("parameters", list):
            with located("parameters"):
                known = frozenset().union(*(reading.names(str(name)) for name in names))
            conditions.append(reading.region().naming(known))
        return [*conditions, *([] if narrower is None else [narrower])] or None

    def model(self, options: Options) -> Model:
        """The model, by the constructor that the document's kind calls for."""
        if self.kind == "edges":
            return self._from_edges(options)
        table = self.array(self.kind)
        if self.kind == "operators":
            return self._oom(table, options)
        if self.kind == "matrices":
            return HMM.of(flavours.matrices(table, self.states, self.alphabet, options))
        if "emission" in self.table:
            labels = self.states, self.alphabet
            return HMM.of(flavours.state_emitting(table, self.array("emission"), *labels, options))
        if self.alphabet:
            raise InputError("a Markov chain emits its states, so alphabet needs emission")
        return HMM.of(flavours.markov_chain(table, self.states, options))

    def _from_edges(self, options: Options) -> HMM:
        given = self.table["edges"]
        with located("edges"):
            rows = edge_strings.parse(given) if isinstance(given, str) else fields.as_list(given)
        listed = []
        try:
            for row in rows:
                listed.append(self._edge(row))
        except Error:
            with located(f"edge {len(listed) + 1}"):
                raise
        if self.alphabet:
            symbols = Labels("symbol", self.alphabet)
            for edge in listed:
                symbols.index(edge[2])
        states = Labels("state", self.states) if self.states else None
        return HMM.of(edges.describe(listed, *options, states=states, symbols=self.alphabet or ()))

    def _edge(self, row: Any) -> tuple[Any, ...]:
        if isinstance(row, dict):
            names = headings.columns(list(row))
            named = fields.unique([(name or key, row[key]) for name, key in zip(names, row)])
            if unknown := [key for key in named if key not in headings.COLUMNS]:
                raise InputError(f"unknown key {excerpt(unknown[0])}")
            row = [fields.as_table(named, key)[key] for key in headings.COLUMNS]
        if not isinstance(row, list | tuple) or len(row) != 4:
            raise InputError(
                f"expected [source, target, symbol, probability], found {excerpt(row)}"
            )
        return *map(self.label, row[:3]), fields.number(row[3])

    def _oom(self, table: Any, options: Options) -> OOM:
        operators = arrays.by_symbol(table, self.alphabet)
        if self.states:
            states = Labels("state", self.states)
            for symbol, matrix in operators.items():
                rows = arrays.vector(matrix, states, f"the operator of {symbol}")
                operators[symbol] = {g: rows.get(i, {}) for i, g in enumerate(states.items)}
        if options.initial is None:
            raise InputError("the key initial is missing")
        model = OOM(operators, options.initial, self.array("final"), assume=options.assume)
        if "source" not in self.table:
            return model
        with located("source"):
            source = read(self.table["source"], Options(None, None, False))
            # A file cannot vouch for positivity by saying so: the claim is proved again.
            if not (
                source.symbol_labels.positions == model.symbol_labels.positions
                and model.region <= source.region
                and equivalent(model, source).status == "proved"
            ):
                raise InputError("this model does not generate the process of the operators")
        return model.vouched_by(source)
