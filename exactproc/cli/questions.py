"""`prove`, `solve`, `limit`, `taylor`, `maximize` and `minimize`, on the measures of a model."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

import click

from exactproc.algebra import calculus, extrema, proving
from exactproc.algebra.verdicts import Verdict
from exactproc.cli import session, subjects
from exactproc.cli.formulas import Formulas
from exactproc.cli.models import budget
from exactproc.cli.outputs import Output
from exactproc.cli.statuses import EXPECTED, FALSE, UNDECIDED
from exactproc.errors import InputError, excerpt
from exactproc.render import answers, cells
from exactproc.render.analysis import Findings
from exactproc.render.answers import Answer
from exactproc.render.cells import TableCell
from exactproc.render.styles import Style
from exactproc.theory.measures import lookup

_Question: TypeAlias = Callable[[Formulas, Style], Answer]

_DIRECTIONS: dict[str | None, calculus.Direction] = {None: None, "above": "+", "below": "-"}
_NAMES = "A formula holds the model's parameters, and measures by name or symbol: {}.".format(
    ", ".join(
        name + f" ({measure.symbol})" * bool(measure.symbol)
        for name, measure in zip(lookup.names(), lookup.declared())
        if measure.symbol or measure.takes("base")
    )
)

_command = partial(click.command, epilog=_NAMES)
_common = session.options(subjects.options(), session.reporting, budget, session.timeout)
_approach = session.options(
    click.argument("formula"),
    click.argument("point", metavar="NAME=POINT"),
    click.option("--from", "side", type=click.Choice(["above", "below"]), help="Take one side."),
)


def _answered(
    model: str, asked: tuple[str, str], question: _Question, given: dict[str, Any]
) -> int:
    """Asks in a child process, and writes the answer. `asked` is a title and the user's text."""
    output = Output.of(given, [model])
    with session.workers(given) as pool:
        task = partial(_findings, model, asked, question, output.style(given), given)
        found = session.needed(pool, task)
    status = found.head["status"]
    output.sparing([status]).write(found.table(), found.notes)
    return {"refuted": FALSE, "unknown": UNDECIDED}.get(status, EXPECTED)


def _findings(
    name: str, asked: tuple[str, str], question: _Question, style: Style, given: dict[str, Any]
) -> Findings:
    (model,), fixed = subjects.models_and_point((name,), given)
    formulas = Formulas(model, fixed, style.base, given["budget"])
    answer = question(formulas, style)
    title, text = asked
    rows = [("question", title, TableCell.of(text)), *answer.rows]
    if model.region.constrained:
        rows.insert(1, ("region", "Range", TableCell.of(cells.region(model.region))))
    head = {
        "model": model.name,
        "region": str(model.region),
        **answer.data,
        "status": answer.status,
    }
    notes = [*subjects.notes(model), *dict.fromkeys(formulas.notes)]
    unit = style.unit if formulas.has_unit else ""
    return Findings((str(model.name),), unit, head, [("", n, (t,), c) for n, t, c in rows], notes)


def _verdicts(statement: str, formulas: Formulas) -> list[Verdict]:
    return [proving.prove(*relation) for relation in formulas.relations(statement)]


def _proof(statement: str, formulas: Formulas, style: Style) -> Answer:
    return answers.proof(_verdicts(statement, formulas))


def _solution(statement: str, formulas: Formulas, style: Style) -> Answer:
    return answers.solution(_verdicts(statement, formulas))


def _limit(
    formula: str, point: tuple[str, str], side: str | None, formulas: Formulas, style: Style
) -> Answer:
    found = calculus.limit(formulas.value(formula), *point, _DIRECTIONS[side])
    return answers.limit(found, style)


def _expansion(
    formula: str,
    point: tuple[str, str],
    side: str | None,
    degree: int,
    formulas: Formulas,
    style: Style,
) -> Answer:
    found = calculus.taylor(formulas.value(formula), *point, degree, _DIRECTIONS[side])
    return answers.expansion(found, style)


def _extremum(formula: str, is_greatest: bool, formulas: Formulas, style: Style) -> Answer:
    search = extrema.maximize if is_greatest else extrema.minimize
    found = search(formulas.value(formula), budget=formulas.budget or extrema.STEPS)
    return answers.extremum(found, "Supremum" if is_greatest else "Infimum", style)


def _point(text: str) -> tuple[str, str]:
    name, _, point = (part.strip() for part in text.replace("->", "=").partition("="))
    if not name or not point:
        raise InputError(f"{excerpt(text)} is no point: write NAME=POINT, such as p=0 or n=oo")
    return name, point


@_command()
@click.argument("model")
@click.argument("statement")
@session.options(session.bits, _common)
def prove(model: str, statement: str, **given: Any) -> int:
    """Prove or refute a statement for all parameter values.

    \b
    Examples:
      exactproc prove golden_mean "0 < E < C"
      exactproc prove example_3_26 "h > 0.6" --assume "1/8 <= p <= 1/2"
    """
    return _answered(model, ("Statement", statement), partial(_proof, statement), given)


@_command()
@click.argument("model")
@click.argument("statement")
@session.options(session.bits, _common)
def solve(model: str, statement: str, **given: Any) -> int:
    """Find the parameter values at which a statement holds.

    \b
    Examples:
      exactproc solve golden_mean "h > E"
      exactproc solve even "C = 1" --bits
    """
    return _answered(model, ("Statement", statement), partial(_solution, statement), given)


@_command()
@click.argument("model")
@session.options(_approach, session.numbers, _common)
def limit(model: str, formula: str, point: str, side: str | None, **given: Any) -> int:
    """Give the limit of a formula as one parameter tends to a point.

    \b
    Examples:
      exactproc limit example_3_29 C epsilon=0
      exactproc limit golden_mean "E/C" p=1 --format latex
    """
    name, target = _point(point)
    asked = "Limit of", f"{formula} as {name} tends to {target}" + f" from {side}" * bool(side)
    return _answered(model, asked, partial(_limit, formula, (name, target), side), given)


@_command()
@click.argument("model")
@session.options(_approach)
@click.option(
    "--degree", type=click.IntRange(0), default=2, metavar="N", help="The last power (2)."
)
@session.options(session.numbers, _common)
def taylor(
    model: str, formula: str, point: str, side: str | None, degree: int, **given: Any
) -> int:
    """Expand a formula in one parameter around a point.

    h and E need no closed form at a point of no noise or of no signal.

    \b
    Examples:
      exactproc taylor example_3_26 h p=1/4 --degree 8
      exactproc taylor noisy_channel h delta=0 --at model=perturbed_coin -o series.tex
    """
    name, target = _point(point)
    asked = "Expansion of", f"{formula} at {name} = {target}, to order {degree}"
    return _answered(
        model, asked, partial(_expansion, formula, (name, target), side, degree), given
    )


@_command()
@click.argument("model")
@click.argument("formula")
@session.options(session.numbers, _common)
def maximize(model: str, formula: str, **given: Any) -> int:
    """Give the supremum of a formula, and where it is attained.

    \b
    Examples:
      exactproc maximize golden_mean h
      exactproc maximize noisy_channel h --at delta=1/100 --bits
    """
    return _answered(model, ("Formula", formula), partial(_extremum, formula, True), given)


@_command()
@click.argument("model")
@click.argument("formula")
@session.options(session.numbers, _common)
def minimize(model: str, formula: str, **given: Any) -> int:
    """Give the infimum of a formula, and where it is attained.

    \b
    Examples:
      exactproc minimize even "C - h" --assume "1/10 <= p <= 9/10"
    """
    return _answered(model, ("Formula", formula), partial(_extremum, formula, False), given)
