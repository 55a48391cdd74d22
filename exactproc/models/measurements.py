"""Rows of probabilities with floats in them, mended where rounding has plainly marred them."""

import math
from collections.abc import Sequence
from typing import Any

from exactproc.algebra import printing
from exactproc.algebra.exact import scalars
from exactproc.algebra.exact.scalars import ZERO, Rational, Scalar
from exactproc.algebra.language import conversion
from exactproc.models import floats
from exactproc.models.floats import DOUBLE, SINGLE, Rounding
from exactproc.models.rows import Row, some


class Measurements:
    """The floats of some rows. `mend` changes the rows' values, and says how in `notes`."""

    def __init__(self) -> None:
        self.seen: list[tuple[Any, Rational, bool]] = []
        """Each distinct float, its number, and whether that is a simple fraction."""
        self.notes: list[str] = []
        self.radius = 0.0
        """The largest rounding of a float that is no simple fraction."""
        self.doubtful: list[tuple[int, int]] = []
        """The row and place of each tiny entry that may be residue, and was kept."""

    def read(self, x: Any) -> Rational:
        """The number that a finite float stands for."""
        number, is_simple = floats.read(x)
        self.seen.append((x, number, is_simple))
        return number

    def mend(self, rows: Sequence[Row], values: list[list[Scalar]]) -> None:
        """Drops residue, joins floats that differ in the last digit, and makes rows sum to 1."""
        snapped = (
            f"{x} as {printing.number_text(number)}"
            for x, number, is_simple in self.seen
            if is_simple and number != conversion.digits(x)
        )
        if listed := some(snapped):
            self.notes.append(f"floats were read as fractions: {listed}")
        if inexact := [x for x, _, is_simple in self.seen if not is_simple]:
            self.radius = max(map(floats.radius, inexact))
            if min(map(abs, inexact)) <= self.radius:
                self._drop_residue(rows, values)
            self._join_twins(rows, values)
            self._balance(rows, values)

    def _drop_residue(self, rows: Sequence[Row], values: list[list[Scalar]]) -> None:
        dropped = []
        for k, row in enumerate(rows):
            for i, x in enumerate(row.numbers):
                if floats.radius(x) and abs(x) <= self.radius:
                    if verdict := floats.is_residue(x, row.numbers):
                        values[k][i] = ZERO
                        dropped.append(f"{x} ({row.describe(i)})")
                    elif verdict is None:
                        self.doubtful.append((k, i))
        if dropped:
            self.notes.append(f"rounding residue was read as 0: {some(dropped)}")
        if kept := some(f"{rows[k].numbers[i]} ({rows[k].describe(i)})" for k, i in self.doubtful):
            self.notes.append(f"kept, though they may be rounding residue: {kept}")

    def _join_twins(self, rows: Sequence[Row], values: list[list[Scalar]]) -> None:
        # Among coarser floats, chance alone would make twins.
        doubles = ((x, number) for x, number, _ in self.seen if floats.radius(x) == DOUBLE)
        groups = list(floats.twins(doubles))
        if not groups:
            return
        meant = {scalars.key(twin): group[0] for group in groups for twin in group}
        for row, own in zip(rows, values):
            for i, (x, number) in enumerate(zip(row.numbers, own)):
                if isinstance(x, float):
                    own[i] = meant.get(scalars.key(number), number)
        pairs = (" and ".join(str(float(x)) for x in group[:2]) for group in groups)
        self.notes.append(f"floats that differ only by rounding were read as one: {some(pairs)}")

    def _balance(self, rows: Sequence[Row], values: list[list[Scalar]]) -> None:
        """The largest floats of a row take up its miss, so that the others keep their digits."""
        simple = {id(number) for _, number, is_simple in self.seen if is_simple}
        balanced = []
        for row, own in zip(rows, values):
            miss = 1 - scalars.total(own)
            if not isinstance(miss, Rational) or not 0 < abs(miss) <= _exactly(self.radius):
                continue
            places = [i for i, x in enumerate(row.numbers) if floats.radius(x)]
            if not places:
                continue
            large = [i for i in places if float(row.numbers[i]) ** 2 > self.radius]
            # If the floats are all tiny, as in [1, 1e-30], the miss is theirs and they keep it.
            places = [i for i in large if id(own[i]) not in simple] or large or [*range(len(own))]
            sizes = {i: x for i in places if isinstance(x := own[i], Rational)}
            largest = max(sizes.values())
            takers = [i for i, x in sizes.items() if x == largest]
            for i in takers:
                own[i] = largest + miss / len(takers)
            balanced.append(row.name)
        if balanced:
            self.notes.append(f"a last digit was changed to make a row sum to 1: {some(balanced)}")

    def excuses(self, row: Row, total: Scalar) -> bool:
        """Whether a row misses 1 by so little that its floats explain it."""
        if not isinstance(total, Rational) or not any(map(conversion.is_float, row.numbers)):
            return False
        if abs(total - 1) >= _exactly(floats.slack(max(map(floats.radius, row.numbers)))):
            return False
        self.radius = max(self.radius, float(abs(total - 1)))
        return True

    def rounding(self, rows: Sequence[Row], values: list[list[Scalar]]) -> Rounding | None:
        """What is left in doubt: None if every float was a simple fraction, or residue."""
        if not self.radius:
            return None
        simple = {id(number) for _, number, is_simple in self.seen if is_simple}
        exact, is_measured = set(), False
        for row, own in zip(rows, values):
            for x, number in zip(row.numbers, own):
                if floats.radius(x) and id(number) not in simple:
                    is_measured = is_measured or bool(number)
                elif isinstance(number, Rational):
                    exact.add(scalars.key(number))
        return Rounding(self.radius, frozenset(exact)) if is_measured else None


def _exactly(x: float) -> Rational:
    return Rational(*x.as_integer_ratio())


def narrowed(rows: Sequence[Row]) -> Sequence[Row]:
    """The rows in single precision, if their floats were widened from it and show it by a miss."""

    def misses(row: Row) -> bool:
        for x in row.numbers:
            if not isinstance(x, float):
                return False
        is_small = all(abs(x) <= 1 for x in row.numbers)
        return is_small and 1e-12 <= abs(math.fsum(row.numbers) - 1) < floats.slack(SINGLE)

    if not any(map(misses, rows)):
        return rows
    found = []
    for row in rows:
        numbers = [floats.as_single(x) if isinstance(x, float) else x for x in row.numbers]
        if any(x is None for x in numbers):
            return rows
        found.append(row._replace(numbers=numbers))
    return found
