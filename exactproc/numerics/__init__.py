"""Samples and beliefs as NumPy arrays. They are floats and chance, and prove nothing.

The other files of this folder load NumPy, and are imported when they are first needed.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, TypeAlias

from exactproc import guards
from exactproc.errors import InputError, TooLargeError, excerpt
from exactproc.models.hmm import HMM
from exactproc.models.model import Model
from exactproc.models.oom import OOM
from exactproc.theory import runs

if TYPE_CHECKING:
    from numpy.random import Generator, SeedSequence

    from exactproc.models.tensors import Floats, Integers

Seed: TypeAlias = "int | Sequence[int] | SeedSequence | Generator | None"
"""What `numpy.random.default_rng` takes."""

SequencesLike: TypeAlias = "Integers | Sequence[int] | Sequence[Sequence[int]]"
"""Positions in an alphabet, along the last axis."""


def sample(model: Model, length: int, count: int = 1, seed: Seed = None) -> "Integers":
    """Independent random sequences of the process, each from its first symbol on.

    Parameters
    ----------
    model : HMM or OOM
        A model without free parameters.
    length, count : int
        The number of symbols in each sequence, and the number of sequences.
    seed : int or numpy.random.Generator, optional
        The same number, model, length and count give the same array. A generator is advanced.

    Returns
    -------
    numpy.ndarray
        Integers of shape (count, length), which are positions in `model.alphabet`.

    Examples
    --------
    >>> import exactproc as xp
    >>> x = xp.sample(xp.catalog.golden_mean(p="1/2"), 100, count=1000, seed=1)
    >>> x.shape, f"{x.mean():.2f}", int((x[:, :-1] + x[:, 1:]).min())
    ((1000, 100), '0.67', 1)
    """
    import numpy as np

    from exactproc.models import tensors
    from exactproc.numerics import operators, walks

    point = tensors.only_point(runs.common_region(model), "sampling")
    shape = guards.whole_number(count, "count"), guards.whole_number(length, "length")
    try:
        random = np.random.default_rng(seed)
    except (TypeError, ValueError):
        raise InputError(
            f"a seed is a whole number, 0 or more, or a NumPy Generator, not {excerpt(seed)}"
        ) from None
    while isinstance(model, OOM) and model.source is not None:
        model = model.source
    sequences = tensors.zeros(shape, np.int64, "a sample", "draw it in batches")
    if sequences.size and isinstance(model, HMM):
        walks.Walker.of(model.at(point) if point else model.general).fill(sequences, random)
    elif sequences.size:
        operators.fill(sequences, random, model.at(point), model.symbol_labels)
    return sequences


def belief_array(model: Model, sequences: SequencesLike) -> "Floats":
    """The belief after every prefix of each sequence, in floats; for an OOM, its state vector.

    Parameters
    ----------
    model : HMM or OOM
        A model without free parameters.
    sequences : array of int
        Positions in `model.alphabet`, of shape (count, length) as from `sample`, or (length,).

    Returns
    -------
    numpy.ndarray
        Of shape (count, length + 1, states), or (length + 1, states). Entry [i, t] follows the
        first t symbols of sequence i. So [:, 0] is μ, and [:, 1:] lines up with the symbols.

    Examples
    --------
    >>> import exactproc as xp
    >>> xp.belief_array(xp.catalog.even(p="1/2"), [1, 0]).round(3).tolist()
    [[0.667, 0.333], [0.5, 0.5], [1.0, 0.0]]
    """
    import numpy as np

    from exactproc.models import tensors
    from exactproc.numerics.filters import Filter

    point = tensors.only_point(runs.common_region(model), "an array of beliefs")
    machine, given = model.at(point), _positions(model, sequences)
    shape = *given.shape[:-1], given.shape[-1] + 1, machine.size
    beliefs = tensors.zeros(shape, np.float64, "an array of beliefs", "work in batches")
    if beliefs.size:
        rows = beliefs.reshape(-1, *shape[-2:])
        Filter(machine, isinstance(model, HMM)).fill(rows, given.reshape(len(rows), -1))
    return beliefs


def _positions(model: Model, sequences: SequencesLike) -> "Integers":
    import numpy as np

    try:
        given = np.asarray(sequences)
    except ValueError:
        raise InputError("the sequences must all have one length") from None
    except MemoryError:
        raise TooLargeError("the sequences do not fit in memory (work in batches)") from None
    if not given.ndim or (given.size and given.dtype.kind not in "iub"):
        raise InputError(
            "sequences are arrays of whole numbers, the positions of their symbols in the model's "
            f"alphabet, not {excerpt(sequences)}"
        )
    symbols = len(model.alphabet)
    if given.size and not 0 <= given.min() <= given.max() < symbols:
        stray = given.min() if given.min() < 0 else given.max()
        raise InputError(f"a position in the alphabet is from 0 to {symbols - 1}, not {stray}")
    return given.astype(np.int64, copy=False)
