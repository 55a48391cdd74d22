"""What HMMs and OOMs share: labels, a region, and a machine on each case."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Mapping
from copy import copy
from typing import TYPE_CHECKING, Any, Self

from exactproc.algebra import cases, ledger, printing, reading
from exactproc.algebra.displays import Displayed
from exactproc.algebra.exact import scalars
from exactproc.algebra.exact.scalars import Point, Scalar
from exactproc.algebra.geometry.cells import ZERO
from exactproc.algebra.matrices import sparse
from exactproc.algebra.matrices.linear import Vector
from exactproc.algebra.types import NumberLike, Substitution
from exactproc.algebra.values import Region, intersection
from exactproc.errors import InputError
from exactproc.models import floats
from exactproc.models.floats import Rounding
from exactproc.models.labels import Label, Labels
from exactproc.models.machine import Machine

if TYPE_CHECKING:
    from exactproc.models.tensors import Floats


class Model(Displayed, ABC):
    """An immutable description of a process, for every parameter value in its region."""

    name: str | None
    region: Region
    state_labels: Labels
    symbol_labels: Labels
    general: Machine
    """The matrices as written, before any case has been chosen."""
    rounding: Rounding | None = None
    """How exactly the probabilities are known, if some came from floats."""

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"a model is immutable: build a new one instead of setting {name}")

    def _set(self, **attributes: Any) -> Self:
        vars(self).update(attributes)
        return self

    @property
    def states(self) -> tuple[Label, ...]:
        """The states, as first written."""
        return self.state_labels.items

    @property
    def alphabet(self) -> tuple[Label, ...]:
        """The symbols, as first written, in their natural order."""
        return self.symbol_labels.items

    @property
    def parameters(self) -> tuple[str, ...]:
        """The names of the parameters, sorted."""
        return self.region.parameters

    @abstractmethod
    def at(self, point: Point) -> Machine:
        """The machine on one stratum of the region, inside a run of `cases.split`."""

    @abstractmethod
    def substitute(self, point: Point, domain: Region) -> Self:
        """`subs`, for values that have been read and are defined on the domain."""

    def subs(self, /, *given: Substitution, **named: NumberLike) -> Self:
        """The model with parameters replaced by numbers, or by expressions in parameters.

        Parameters
        ----------
        *given, **named
            A mapping from parameters to values, one parameter and its value, or keywords.

        Returns
        -------
        HMM or OOM
            A model on what remains of the region.

        Examples
        --------
        >>> import exactproc as xp
        >>> xp.catalog.even().subs(p="1/2").initial
        {'A': 2/3, 'B': 1/3}
        """
        point, transcendental, domain = reading.assignment(self.region, given, named)
        if transcendental:
            raise InputError(
                f"value of {min(transcendental)}: a model's probabilities are algebraic "
                "(substitute into the result instead, or take a fraction from .bounds())"
            )
        model = self.substitute(point, Region.of(domain))
        numbers = [*named.values(), *given[1:]]
        numbers += given[0].values() if given and isinstance(given[0], Mapping) else ()
        if (rounding := floats.of_numbers(numbers)) is None:
            return model
        return model._set(rounding=floats.widest([rounding, self.rounding]))

    def to_numpy(self) -> "tuple[Floats, ...]":
        """The model as NumPy arrays, with each number rounded to the nearest float.

        Returns
        -------
        T, initial : numpy.ndarray
            T[symbol, source, target] and μ, in the order of `alphabet` and `states`. An OOM adds
            its `final` vector. A model with free parameters is refused.

        Examples
        --------
        >>> import exactproc as xp
        >>> T, initial = xp.catalog.even(p="1/2").to_numpy()
        >>> T[1].tolist(), initial.tolist()
        ([[0.0, 0.5], [1.0, 0.0]], [0.6666666666666666, 0.3333333333333333])
        """
        from exactproc.models import tensors  # loads NumPy

        machine = self.at(tensors.only_point(self.region, "rounding a model to floats"))
        matrices = tensors.matrices(machine)
        return matrices, *(tensors.vector(x, machine.size) for x in self._ends(machine))

    def _ends(self, machine: Machine) -> list[Vector]:
        """The vectors that, with the matrices, make up a model of this kind."""
        return [machine.initial]

    def restricted(self, region: Region) -> Self:
        """The same model on the part of its region that lies in `region`."""
        return copy(self)._set(region=intersection(self.region, region))

    def named(self, name: str | None) -> Self:
        """The same model under another name."""
        return copy(self)._set(name=name)

    def _region_at(self, point: Point, domain: Region) -> Region:
        region = self.region.substitute(point) & domain
        if region.is_empty:
            raise InputError(
                f"{printing.point_text(point)} is outside the model's region {self.region} "
                "(assume= sets the region)"
            )
        return region

    def _announce_where_unlike(self, other: "Model") -> None:
        """Models whose formulas differ may agree at special values, and `for_all` must know."""
        if ledger.current() is None or not (self.parameters or other.parameters):
            return
        texts = [
            (set(m.state_labels.positions), set(m.symbol_labels.positions)) for m in (self, other)
        ]
        if texts[0] != texts[1]:
            return
        gaps: dict[tuple[str, ...], Scalar] = defaultdict(lambda: scalars.ZERO)
        for sign, m in [(1, self), (-1, other)]:
            for g, h, d, x in m.general.edges():
                gaps[str(m.states[g]), str(m.states[h]), str(m.alphabet[d])] += x * sign
        alike = intersection(self.region, other.region)
        for x in gaps.values():
            alike = alike.where(x, ZERO)
        for m in (self, other):
            if m.parameters and not alike.is_empty:
                cases.announced(m.region - alike)


def substituted(vector: Vector, point: Point) -> Vector:
    """A vector with parameters replaced, less the entries that become identically zero."""
    return scalars.sparse({i: scalars.substitute(x, point) for i, x in vector.items()})


def machine_at(machine: Machine, point: Point) -> Machine:
    """A machine with parameters replaced."""
    if not point:
        return machine
    rows = [{i: substituted(row, point) for i, row in sparse.filled(m)} for m in machine.matrices]
    matrices = sparse.family(rows, machine.size)
    initial = machine.given_initial and substituted(machine.given_initial, point)
    return Machine(matrices, initial, substituted(machine.final, point))
