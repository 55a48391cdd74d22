"""A model's kernels and operators, for single symbols and for sets (sections 2.1.4 and 2.2)."""

from collections.abc import Iterable

from exactproc import guards
from exactproc.algebra.exact.scalars import ZERO, Scalar
from exactproc.algebra.matrices import linear, products
from exactproc.algebra.matrices.linear import Matrix
from exactproc.algebra.outcomes import Origin
from exactproc.algebra.values import Value
from exactproc.models import arrays
from exactproc.models.distributions import distribution
from exactproc.models.hmm import HMM
from exactproc.models.labels import ByText, Distribution, Label
from exactproc.models.machine import Machine
from exactproc.models.model import Model
from exactproc.models.oom import OOM
from exactproc.theory import runs


def output_kernel(model: HMM) -> dict[Label, Distribution]:
    """K: for each state, the law of the next symbol.

    Parameters
    ----------
    model
        The model, with its hidden states.

    Returns
    -------
    dict
        For each state, a Distribution on the symbols.

    Examples
    --------
    >>> output_kernel(HMM("A A 0 1/3; A B 0 1/3; A B 1 1/3; B A 1"))["A"]
    {'0': 2/3, '1': 1/3}

    References
    ----------
    Löhr (2009), Definition 2.12.
    """
    region = runs.require_hmm(model).region
    return ByText(
        {
            state: distribution(model.symbol_labels, [(region, law)], region)
            for state, law in zip(model.states, model.general.emissions)
        }
    )


def as_oom(model: HMM) -> OOM:
    """The HMM's matrices, read as an OOM.

    Parameters
    ----------
    model
        The model, with its hidden states.

    Returns
    -------
    OOM
        It has the same process, and the HMM vouches that its probabilities are not negative.

    Examples
    --------
    >>> import exactproc as xp
    >>> xp.as_oom(xp.catalog.even(p="1/2")).operators[1]
    [[0, 1/2], [1, 0]]

    References
    ----------
    Löhr (2009), Definition 2.31.
    """
    region, initial = runs.structure(lambda machine: machine.initial, runs.require_hmm(model))
    return OOM.of(model.general.starting(initial), model.symbol_labels, region, model)


def operator(model: Model, symbols: Iterable[Label]) -> list[list[Value]]:
    """T_D, the sum of the matrices of a set of symbols.

    Parameters
    ----------
    model
        An HMM or an OOM.
    symbols
        The set D.

    Returns
    -------
    list of list of Value
        The matrix, with a row for each source state.

    Examples
    --------
    >>> import exactproc as xp
    >>> xp.operator(xp.catalog.even(p="1/2"), {0, 1})
    [[1/2, 1/2], [1, 0]]

    References
    ----------
    Löhr (2009), Definitions 2.37, 2.38 and 2.40.
    """
    region = runs.common_region(model)
    matrix = _summed(model.general, _letters(model, symbols))
    size, zero = len(matrix), Value.of(ZERO, region)
    guards.require("the entries of an operator", size**2, guards.MAX_ITEMS, "read its .edges")
    return [[Value.of(row[j], region) if j in row else zero for j in range(size)] for row in matrix]


def rectangle_probability(model: Model, sets: Iterable[Iterable[Label]]) -> Value:
    """P(X₁ ∈ D₁, …, Xₙ ∈ Dₙ), through the operators T_D.

    Parameters
    ----------
    model
        An HMM or an OOM.
    sets
        The sets D₁ to Dₙ of symbols.

    Returns
    -------
    Value
        A closed form by cases in the parameters.

    Examples
    --------
    >>> rectangle_probability(HMM("A A 0 1/2; A B 1 1/2; B A 1"), [{0, 1}, {0}])
    1/3

    References
    ----------
    Löhr (2009), Definition 2.40.
    """
    runs.common_region(model)
    sides = [tuple(_letters(model, symbols)) for symbols in arrays.items(sets, "the sets")]
    numbers = {side: i for i, side in enumerate(dict.fromkeys(sides))}

    def probability(machine: Machine) -> Scalar:
        matrices = [_summed(machine, list(side)) for side in numbers]
        word = [numbers[side] for side in sides]
        return products.value(machine.initial, matrices, word, machine.final)

    return runs.value(probability, Origin("rectangle_probability", (model,)))


def _letters(model: Model, symbols: Iterable[Label]) -> list[int]:
    return sorted(set(model.symbol_labels.word(symbols)))


def _summed(machine: Machine, letters: list[int]) -> Matrix:
    empty: Matrix = [{} for _ in range(machine.size)]
    return linear.summed([empty, *(machine.matrices[d] for d in letters)])
