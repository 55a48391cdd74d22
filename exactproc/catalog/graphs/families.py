"""`machines`: every strongly connected graph of some sizes, as models."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import chain, islice
from math import log10
from operator import index
from string import ascii_uppercase
from typing import Literal, NamedTuple, SupportsIndex, TypeAlias, get_args

from exactproc.algebra.exact import scalars
from exactproc.algebra.exact.scalars import Rational, Scalar
from exactproc.algebra.geometry.cells import POSITIVE
from exactproc.algebra.matrices.linear import Vector
from exactproc.algebra.values import EVERYWHERE, Region
from exactproc.catalog.graphs import counting
from exactproc.errors import InputError, TooLargeError, excerpt
from exactproc.models.edges import Description
from exactproc.models.hmm import HMM
from exactproc.models.labels import Labels
from exactproc.models.machine import Machine

GraphKind: TypeAlias = Literal["unifilar", "any", "topological"]

MAX_STATES = 16
MAX_SYMBOLS = 62
MAX_COUNTED = 10**8
"""Topological ε-machines are counted by listing them, among at most this many unifilar graphs."""

_NOUNS = {"unifilar": "unifilar HMM", "any": "HMM", "topological": "topological ε-machine"}


def machines(states: int | range, symbols: int = 2, kind: GraphKind = "unifilar") -> "Machines":
    """Every strongly connected graph of a size, once for each renaming of its states.

    Parameters
    ----------
    states : int or range
        The number of states. `range(1, 4)` gives every graph with up to three.
    symbols : int
        The alphabet is 0, 1, ..., `symbols - 1`. A graph need not use all of it.
    kind : {"unifilar", "any", "topological"}
        The first two have free positive probabilities p1, p2, .... A topological ε-machine is a
        unifilar graph whose states differ in the words that they can emit, with equal
        probabilities on the edges of each state.

    Returns
    -------
    Machines
        A lazy collection of HMMs with a `len`, ordered by their states and then their edges.

    Examples
    --------
    >>> [len(machines(n)) for n in (1, 2, 3, 4)]
    [3, 15, 142, 2557]
    >>> list(machines(2, kind="topological"))[1].name
    'A A 0; A B 1; B A 0'

    References
    ----------
    Johnson, Crutchfield, Ellison and McTague (2010), for topological ε-machines.
    """
    if kind not in get_args(GraphKind):
        raise InputError(f"kind is 'unifilar', 'any' or 'topological', not {excerpt(kind)}")
    sizes = states if isinstance(states, range) else range(n := _whole("states", states), n + 1)
    if not sizes or min(sizes[0], sizes[-1]) < 1:
        raise InputError(f"a machine has at least one state, so states cannot be {states}")
    if (symbols := _whole("symbols", symbols)) < 1:
        raise InputError(f"a machine has at least one symbol, so symbols cannot be {symbols}")
    sizes = sizes if sizes.step > 0 else sizes[::-1]
    if sizes[-1] > MAX_STATES or symbols > MAX_SYMBOLS:
        n = min(sizes[-1], MAX_STATES)
        part = Machines((n,), min(symbols, MAX_SYMBOLS), kind)
        raise TooLargeError(
            f"machines are listed for up to {MAX_STATES} states and {MAX_SYMBOLS} symbols; "
            f"{part.size_text} (ask for fewer)"
        )
    return Machines(tuple(sizes), symbols, kind)


def _whole(name: str, number: object) -> int:
    if isinstance(number, bool) or not isinstance(number, SupportsIndex):
        also = " or a range" * (name == "states")
        raise InputError(f"{name} is a whole number{also}, not {excerpt(number)}")
    return index(number)


@dataclass(frozen=True, repr=False)
class Machines:
    """What `machines` returns. Its text says what it holds."""

    states: tuple[int, ...]
    symbols: int
    kind: GraphKind
    mirrored: bool = True
    """Whether a graph and its mirror image, in which the alphabet is reversed, are both listed."""

    @property
    def graphs(self) -> int:
        """How many graphs are gone through. Only the minimal ones are topological ε-machines."""
        found = counting.counts(self.states[-1], self.symbols, self.kind != "any")
        return sum(found[n] for n in self.states)

    @property
    def size_text(self) -> str:
        """How many graphs there are, as a sentence."""
        count = self.graphs
        number = f"{count:,}" if count < 10**24 else f"more than 10^{int(log10(count))}"
        return f"there are {number} {'unifilar ' * (self.kind != 'any')}graphs {self._sizes}"

    @property
    def _sizes(self) -> str:
        *fewer, most = self.states
        states = f"{', '.join(map(str, fewer))} or {most}" if fewer else str(most)
        if len(self.states) == most > 1:
            states = f"up to {most}"
        symbols = f"{self.symbols} symbol{'s' * (self.symbols > 1)}"
        return f"with {states} state{'s' * (most > 1)} on {symbols}"

    def __len__(self) -> int:
        return self._length

    @cached_property
    def _length(self) -> int:
        has_formula = self.kind != "topological" and self.mirrored
        self._require_at_most(sys.maxsize if has_formula else MAX_COUNTED)
        if has_formula:
            return self.graphs
        return sum(len(block) for n in self.states for block in self._blocks(n))

    def _require_at_most(self, most: int) -> None:
        if self.graphs > most:
            raise TooLargeError(f"{self.size_text}: too many to list (ask for fewer states)")

    def __iter__(self) -> Iterator[HMM]:
        return self.at(slice(None))

    def at(self, positions: slice) -> Iterator[HMM]:
        """Some of the models. Those between them are not built."""
        self._require_at_most(sys.maxsize)
        alphabet = Labels.alphabet(range(self.symbols))
        labels = {n: Labels("state", ascii_uppercase[:n]) for n in self.states}
        graphs = chain.from_iterable(block for n in self.states for block in self._blocks(n))
        for graph in islice(graphs, positions.start, positions.stop, positions.step):
            yield _model(graph, labels[len(graph)], alphabet, self.kind == "topological")

    def without_mirror_images(self) -> "Machines":
        """Half the work, for a statement that does not depend on the names of the symbols.

        Of two graphs that differ only by reversing the alphabet, one stands for both.
        """
        return replace(self, mirrored=False)

    @property
    def next_size(self) -> "Machines":
        """The graphs with one state more than any of these."""
        return replace(
            machines(self.states[-1] + 1, self.symbols, self.kind), mirrored=self.mirrored
        )

    @property
    def deeper(self) -> "Machines":
        """These and the next size."""
        return replace(self, states=(*self.states, self.states[-1] + 1))

    def _blocks(self, states: int) -> Iterator[list[list[list[int]]]]:
        from exactproc.catalog.graphs import enumeration  # loads NumPy

        order = list(range(self.symbols))
        renamings = [order] if self.mirrored else [order, order[::-1]]
        targets = states if self.kind == "any" else 1
        for edges in range(states, states * self.symbols * targets + 1):
            if self.kind == "any":
                blocks = enumeration.unrestricted(states, renamings, edges)
            else:
                minimal = self.kind == "topological"
                blocks = enumeration.unifilar(states, renamings, edges, minimal)
            yield from (block.tolist() for block in blocks)

    def counted(self, count: int) -> str:
        """So many of the graphs, in words."""
        graphs = f"{count:,} graph{'s' * (count != 1)}"
        return graphs if self.mirrored else f"{graphs}, and their mirror images by symmetry"

    def __str__(self) -> str:
        probabilities = "" if self.kind == "topological" else ", at all probabilities"
        return f"every {_NOUNS[self.kind]} {self._sizes}{probabilities}"

    def __repr__(self) -> str:
        return f"<Machines: {self}>"


class _State(NamedTuple):
    """The edges that leave one state."""

    rows: tuple[Vector, ...]
    """Its row of each symbol's matrix."""
    text: str
    free: int
    """How many parameters it brings."""


def _model(graph: list[list[int]], states: Labels, alphabet: Labels, equal: bool) -> HMM:
    parts, used = [], 0
    for source, targets in enumerate(graph):
        parts.append(state := _state(source, tuple(targets), None if equal else used))
        used += state.free
    rows, texts, free = zip(*parts)
    machine = Machine(list(map(list, zip(*rows))))
    machine.closed_classes = [list(range(len(graph)))]  # known, and most of the time otherwise
    return HMM.of(Description(states, alphabet, machine, _region(free)), "; ".join(texts))


@cache
def _state(source: int, targets: tuple[int, ...], used: int | None) -> _State:
    """With equal probabilities, or else with the parameters that follow those `used`."""
    edges = [(d, g) for d, bits in enumerate(targets) for g in range(MAX_STATES) if bits >> g & 1]
    law = [Rational(1, len(edges))] * len(edges) if used is None else _law(used, len(edges) - 1)
    rows = tuple({g: x for (e, g), x in zip(edges, law) if e == d} for d in range(len(targets)))
    text = "; ".join(f"{ascii_uppercase[source]} {ascii_uppercase[g]} {d}" for d, g in edges)
    return _State(rows, text, 0 if used is None else len(edges) - 1)


def _law(used: int, free: int) -> list[Scalar]:
    own = [scalars.parameter(f"p{i + 1}") for i in range(used, used + free)]
    return [*own, scalars.ONE - scalars.total(own)]


@cache
def _region(free: tuple[int, ...]) -> Region:
    """Where the probabilities are positive, if each state has so many parameters."""
    region = EVERYWHERE
    for state, count in enumerate(free):
        for x in _law(sum(free[:state]), count) if count else ():
            region = region.where(x, POSITIVE)
    return region
