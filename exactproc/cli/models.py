"""`analyze`, `compare` and `table`."""

from functools import partial
from pathlib import Path
from typing import Any

import click

from exactproc import certificates, guards
from exactproc.cli import certifying, session, subjects
from exactproc.cli.outputs import Output
from exactproc.cli.session import ROW_SECONDS
from exactproc.cli.statuses import EXPECTED, FALSE, UNDECIDED, status_of, worst
from exactproc.errors import InputError
from exactproc.jobs import cluster
from exactproc.models.model import Model
from exactproc.render import analysis, cells, measures, model_tables
from exactproc.render.measures import Case
from exactproc.render.styles import Style
from exactproc.render.tables import Table
from exactproc.theory.measures import lookup

SLOW_ROWS = 8
"""How many slow rows of an analysis may run on while the others overtake them."""

BOUNDED_ROW_SECONDS = 15
"""Without parameters the budget bounds a row, and a spare process would repeat what rows share."""

budget = click.option(
    "--budget",
    type=click.IntRange(1, guards.MAX_BUDGET),
    metavar="STEPS",
    help="The steps that each measure may take.",
)


@click.command()
@click.argument("model")
@session.options(subjects.options(), session.numbers, session.reporting, session.certificates)
@session.options(budget, session.jobs, session.timeout, session.row_timeout(ROW_SECONDS))
def analyze(model: str, **given: Any) -> int:
    """Report all that can be said of a model.

    Each row has its own budget, so a hard quantity never withholds the others.

    \b
    Examples:
      exactproc analyze example_3_29
      exactproc analyze model.toml --at p=1/3 --bits
      exactproc analyze nemo --standalone -o nemo.tex
    """
    output, folder = Output.of(given, [model]), certifying.folder(given)
    with session.workers(given, SLOW_ROWS, ROW_SECONDS) as pool:
        (subject,) = session.needed(pool, partial(subjects.models, (model,), given))
        if not subject.parameters:
            pool.patience = BOUNDED_ROW_SECONDS
        style = output.report_style(given, in_pipes=True)
        found = analysis.analysis(subject, style, pool.run, given["budget"])
        files = None
        if folder:
            names = {x[1]: analysis.CERTIFIED_AS.get(x[1], x[1]) for x in found.rows}
            made = pool.run([partial(_certificate, subject, x) for x in names.values()])
            files = {row: folder.write(x, _stem(model), names[row]) for row, x in zip(names, made)}
    output = output.sparing(cell.status for *_, cell in found.rows)
    output.write(found.table(files), subjects.notes(subject))
    status = status_of(cell.status for *_, cell in found.rows)
    return worst([status, folder.status if folder else EXPECTED])


def _certificate(model: Model, name: str) -> Any:
    return certificates.of_model(model, [name]).get(name)


def _stem(model: str) -> str:
    return Path(model).stem if Path(model).is_file() else model


@click.command()
@click.argument("models", nargs=2, metavar="A B")
@session.options(subjects.options(), session.reporting, session.certificates, session.timeout)
def compare(models: tuple[str, str], **given: Any) -> int:
    """Say whether two models generate the same process.

    If not, gives a shortest word that tells them apart, and the parameter values where they agree.

    \b
    Examples:
      exactproc compare example_2_19 example_2_19_markov
      exactproc compare a.toml b.csv --certificates certificates
    """
    output, folder = Output.of(given, models), certifying.folder(given)
    with session.workers(given) as pool:
        a, b = session.needed(pool, partial(subjects.models, models, given))
        found, files = session.needed(pool, partial(analysis.comparison, a, b)), None
        if folder:
            (made,) = pool.run([partial(certificates.of_comparison, a, b)])
            files = {"same_process": folder.write(made, *map(_stem, models), "comparison")}
    output.sparing([found.head["status"]]).write(found.table(files), subjects.notes(a, b))
    status = {"proved": EXPECTED, "refuted": FALSE, "unknown": UNDECIDED}[found.head["status"]]
    return worst([status, folder.status if folder else EXPECTED])


@click.command(epilog=f"Measures: {', '.join(lookup.names())}.")
@click.argument("models", nargs=-1, required=True, metavar="MODEL...")
@click.option(
    "-m", "--measure", "names", multiple=True, metavar="NAMES", help="Columns, with commas."
)
@click.option("--matrices", is_flag=True, help="The model's matrices, in place of measures.")
@click.option("--words", type=click.IntRange(0), metavar="N", help="Its words of length N.")
@click.option("--update-maps", is_flag=True, help="Its update maps, if it has two states.")
@click.option("--title", help="The title of the table.")
@subjects.options("Values: p=1/3, a list p=1/4,1/2, or a range p=0:1:1/10.")
@session.options(session.numbers, session.reporting, budget, session.jobs, session.timeout)
@session.row_timeout(None)
@click.option("--scheduler", metavar="ADDRESS", help="Compute the cells on this Dask cluster.")
def table(models: tuple[str, ...], names: tuple[str, ...], **given: Any) -> int:
    """Tabulate measures across models or parameter values.

    \b
    Examples:
      exactproc table golden_mean even nemo --at p=1/2 --at q=1/2 --bits
      exactproc table example_3_29 -m h,E,C --at epsilon=0.1:0.9:0.2 --show decimal
      exactproc table model.toml --matrices -o matrices.tex
    """
    output = Output.of(given, models)
    kinds = sum([given["matrices"], given["words"] is not None, given["update_maps"]])
    if kinds and (kinds > 1 or names or len(models) > 1):
        raise InputError("--matrices, --words and --update-maps each take one model, and no -m")
    chosen = [lookup.named(name) for name in session.listed(names) or measures.DEFAULT]
    with session.workers(given) as pool:
        if kinds:
            style = output.style(given, "exact" if given["words"] is None else "both")
            found, notes = session.needed(pool, partial(_of_model, models, style, given))
        else:
            read, points = session.needed(pool, partial(subjects.read, models, given))
            notes = subjects.notes(*(x.model for x in read))
            rows = zip(measures.distinct([str(x.model.name) for x in read]), read)
            cases = [Case(name, p, partial(x.at, p)) for name, x in rows for p in points]
            with cluster.executor(given["scheduler"], pool.timeout) as executor:
                run = partial(pool.run, executor=executor)
                style = output.report_style(given, in_pipes=False)
                found = measures.measure_table(cases, chosen, style, run, budget=given["budget"])
    found.title = cells.marked(given["title"]) if given["title"] else found.title
    results = [cell for row in found.rows for cell in row.cells[found.keys :]]
    output.sparing([_outcome(cell) for cell in results] or [""]).write(found, notes)
    return status_of(cell.status for cell in results)


def _outcome(cell: cells.TableCell) -> str:
    """A value that is unknown in only some of its cases is still a result."""
    has_cases = isinstance(cell.data, dict) and len(cell.data.get("cases", ())) > 1
    return "" if has_cases else cell.status


def _of_model(
    names: tuple[str, ...], style: Style, given: dict[str, Any]
) -> tuple[Table, list[str]]:
    (model,) = subjects.models(names, given)
    written: dict[str, Any] = {k: getattr(style, k) for k in ("show", "digits", "binary_entropy")}
    if given["words"] is not None:
        whole = Style(**written, typeset=style.typeset)
        return model_tables.of_words(model, given["words"], whole), subjects.notes(model)
    make = model_tables.matrix_table if given["matrices"] else model_tables.update_table
    return make(model, **written), subjects.notes(model)
