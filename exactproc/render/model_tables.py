"""Tables of one model: its matrices, its word probabilities and its update maps."""

from typing import Any

from exactproc import guards
from exactproc.algebra.values import Value
from exactproc.errors import InputError
from exactproc.models.garbage import uncollected
from exactproc.models.hmm import HMM
from exactproc.models.model import Model
from exactproc.render import cells
from exactproc.render.cells import Line, TableCell
from exactproc.render.grid import Column, Row
from exactproc.render.styles import Style
from exactproc.render.tables import Show, Table
from exactproc.theory import runs
from exactproc.theory.updates import update_map
from exactproc.theory.words import word_distribution

MAX_ENTRIES = 100_000


def about(model: Model, subject: str = "") -> Line:
    """A title that names the model and its region."""
    name = " of ".join(filter(None, [subject, model.name or "the model"]))
    return (name, " for ", cells.region(model.region)) if model.parameters else (name,)


def model_notes(model: Model) -> list[Line]:
    """How the input was adjusted, and where μ is a limit."""
    return [(f"Note: {note}.",) for note in getattr(model, "notes", ())]


def matrix_table(
    model: Model, *, show: Show = "exact", digits: int = 6, binary_entropy: bool = False
) -> Table:
    """The matrix T_d of each symbol d, with a row for each source and a column for each target.

    Parameters
    ----------
    model : HMM or OOM
    show : {"exact", "decimal", "both"}
        Closed forms, certified decimals, or both.
    digits : int
        Decimal places.
    binary_entropy : bool
        Whether to write H(p) for the binary entropy.

    Returns
    -------
    Table

    Examples
    --------
    >>> import exactproc as xp
    >>> print(matrix_table(xp.catalog.golden_mean()).csv())  # doctest: +ELLIPSIS
    section,From / to,A,B,unit
    Symbol 0,A,...
    """
    written = Style(None, show, digits, binary_entropy)
    size = len(_checked(model).states)
    count = size * size * len(model.alphabet)
    guards.require("the entries of a table", count, MAX_ENTRIES, "save the model as an edge list")
    zero, rows = cells.result_cell(0, written), []
    for symbol, matrix in zip(model.alphabet, model.general.matrices):
        for state, row in zip(model.states, matrix):
            entries = [
                cells.value_cell(Value.of(row[j], model.region), written) if j in row else zero
                for j in range(size)
            ]
            rows.append(Row([TableCell.of(str(state)), *entries], (f"Symbol {symbol}",)))
    columns = [Column.of(name) for name in ("From / to", *map(str, model.states))]
    unit = "probabilities" if isinstance(model, HMM) else "operator entries"
    data = [[cell.data["value"] for cell in row.cells[1:]] for row in rows]
    by_symbol = {str(d): data[i * size : (i + 1) * size] for i, d in enumerate(model.alphabet)}
    record = {"unit": unit, "states": list(map(str, model.states)), "matrices": by_symbol}
    return Table(about(model, "Matrices"), unit, columns, rows, model_notes(model), data=record)


def word_table(
    model: Model, length: int, *, show: Show = "both", digits: int = 6, binary_entropy: bool = False
) -> Table:
    """The probability of each possible word of a length.

    Parameters
    ----------
    model : HMM or OOM
    length : int
    show : {"exact", "decimal", "both"}
        Closed forms, certified decimals, or both.
    digits : int
        Decimal places.
    binary_entropy : bool
        Whether to write H(p) for the binary entropy.

    Returns
    -------
    Table

    Examples
    --------
    >>> import exactproc as xp
    >>> word_table(xp.catalog.golden_mean(), 2).csv().splitlines()[-1]
    '11,p/(2 - p),probabilities'
    """
    return of_words(model, length, Style(None, show, digits, binary_entropy))


@uncollected()
def of_words(model: Model, length: int, written: Style) -> Table:
    """`word_table` in a style."""
    rows = [
        Row([TableCell.of(cells.word(word)), cells.value_cell(x, written)])
        for word, x in word_distribution(model, length).items()
    ]
    title = about(model, f"Words of length {length}")
    columns = [Column.of("Word"), Column.of("Probability")]
    return Table(title, "probabilities", columns, rows, model_notes(model))


def update_table(
    model: Model, *, show: Show = "exact", digits: int = 6, binary_entropy: bool = False
) -> Table:
    """The update map f_d of each symbol, and its image (thesis, Definition 2.12).

    Parameters
    ----------
    model : HMM
        It has two states.
    show : {"exact", "decimal", "both"}
        Closed forms, certified decimals, or both.
    digits : int
        Decimal places.
    binary_entropy : bool
        Whether to write H(p) for the binary entropy.

    Returns
    -------
    Table

    Examples
    --------
    >>> import exactproc as xp
    >>> update_table(xp.catalog.example_3_29()).csv().splitlines()[0]
    'Symbol,Map,Least,Greatest,unit'
    """
    written = Style(None, show, digits, binary_entropy)
    model = runs.require_hmm(model)
    if len(model.states) != 2:
        raise InputError(f"update maps in y need two states, and this has {len(model.states)}")
    y, rows = belief_name(model), []
    for symbol in emitted(model):
        f = update_map(model, symbol)
        results = [cells.value_cell(x, written) for x in (f(y), *f.image())]
        rows.append(Row([TableCell.of(str(symbol)), *results]))
    columns = [Column("Symbol", ("Symbol ", cells.math("d")))]
    columns += [Column("Map", (cells.math(f"f_d({y})"),)), *map(Column.of, ("Least", "Greatest"))]
    note = (cells.parameter(y), f" is the probability of state {model.states[1]}.")
    return Table(
        about(model, "Update maps"), "probabilities", columns, rows, [note, *model_notes(model)]
    )


def belief_name(model: Model) -> str:
    """y, unless a parameter has that name."""
    return next(x for x in ("y", "x", "z", "_".join(model.parameters)) if x not in model.parameters)


def emitted(model: Model) -> list[Any]:
    """The symbols that have an edge."""
    return [d for d, matrix in zip(model.alphabet, model.general.matrices) if any(matrix)]


def _checked(model: Model) -> Model:
    runs.common_region(model)
    return model
