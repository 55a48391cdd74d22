"""Which beliefs to merge. Nothing here needs a proof: a poor choice only widens an enclosure.

Merging loses information about the hidden state. To second order the loss is a weighted sum of
squared distances between the square roots of the beliefs, so this is k-means on those roots.
"""

from typing import Any, NamedTuple

import numpy as np

from exactproc.theory.enclosures.predictors.floats import Floats, Indices, sums_by_cell
from exactproc.theory.enclosures.predictors.operators import Operators

NEGLIGIBLE = 1e-18
"""A cell that loses less is not split."""

FEW_CENTRES, CENTRES_PER_AXIS = 600, 10
"""With no more centres than either, trying them all is quicker than a k-d tree."""


class Points(NamedTuple):
    """Beliefs as places in Euclidean space, with their probabilities."""

    places: Floats
    weights: Floats

    @classmethod
    def of(cls, masses: Floats, operators: Operators) -> "Points":
        """The rows of a law of beliefs."""
        return cls(*operators.located(masses))


class Cells(NamedTuple):
    """A cell for each point, and for each cell the centre that it came from."""

    of_points: Indices
    parents: Indices
    loss: float
    """An estimate of the information that merging lost before any cell was split, in nats."""


def regroup(points: Points, centres: Points, count: int) -> Cells:
    """At most `count` cells: one around each centre, and then the worst of them split in two."""
    (occupied,) = (centres.weights > 1e-200).nonzero()
    cells, order = _nearest(points.places, centres.places[occupied])
    return split(points, cells, occupied[order], count)


def split(points: Points, cells: Indices, parents: Indices, count: int) -> Cells:
    """The cells that are not empty, with the worst split in two until there are about `count`."""
    cells, parents = _without_gaps(cells, parents)
    loss = 0.0
    while True:
        known = len(parents)
        means = sums_by_cell(points.places, cells, known, points.weights)
        means /= np.bincount(cells, points.weights, known)[:, None]
        offsets = points.places - means.take(cells, axis=0)
        losses = points.weights * _dots(offsets, offsets)
        totals = np.bincount(cells, losses, known)
        loss = max(loss, 2 * float(totals.sum()))
        wanted = max(min(count - known, known * 3 // 4 + 1), 0)
        is_split = np.zeros(known, bool)
        is_split[np.argpartition(-totals, max(wanted - 1, 0))[:wanted]] = True
        is_split &= totals > max(NEGLIGIBLE, totals.sum() / count)  # not those below the mean
        if is_split.any():
            # The plane that cuts a cell faces the point that loses most.
            most, farthest = np.zeros(known), np.zeros(known, np.intp)
            np.maximum.at(most, cells, losses)
            (leaders,) = (losses == most[cells]).nonzero()
            farthest[cells[leaders]] = leaders
            is_beyond = _dots(offsets, offsets.take(farthest[cells], axis=0)) > 0
            halves = 2 * cells + (is_beyond & is_split[cells])
            cells, parents = _without_gaps(halves, parents.repeat(2))
        if len(parents) == known or len(parents) >= count - count // 10:
            return Cells(cells, parents, loss)


def _nearest(points: Floats, centres: Floats) -> tuple[Indices, Indices]:
    """An order of the centres, and for each point the place in it of a nearly nearest one.

    The order keeps neighbours together, which later spares the processor's cache.
    """
    if len(centres) <= max(FEW_CENTRES, CENTRES_PER_AXIS * centres.shape[1]):
        # Points lie on the unit sphere, so the nearest centre has the largest product.
        # On many axes the cells are far apart, and short floats tell them apart.
        kind: Any = np.float32 if centres.shape[1] > 64 else np.float64
        left, right = ((x + 1e-15).astype(kind, order="C") for x in (points, centres.T))
        step = 1 + 2**16 // len(centres) + centres.shape[1]
        blocks = (left[k : k + step] @ right for k in range(0, len(left), step))
        return np.concatenate([x.argmax(axis=1) for x in blocks]), np.arange(len(centres))
    from scipy.spatial import cKDTree

    # A k-d tree cuts along its axes, so these are turned to the directions of greatest spread.
    sample = centres[:: 1 + len(centres) // 1024]
    sample = sample - sample.mean(axis=0)
    axes = np.linalg.eigh(sample.T @ sample)[1][:, ::-1]
    tree = cKDTree(centres @ axes, leafsize=32, balanced_tree=False)
    places = np.empty(len(centres), np.intp)
    places[tree.indices] = np.arange(len(centres))
    return places[tree.query(points @ axes, eps=2)[1]], tree.indices


def _without_gaps(cells: Indices, parents: Indices) -> tuple[Indices, Indices]:
    is_used = np.bincount(cells, minlength=len(parents)) > 0
    return (is_used.cumsum() - 1)[cells], parents[is_used]


def _dots(left: Floats, right: Floats) -> Floats:
    products: Floats = np.einsum("ij,ij->i", left, right)
    return products
