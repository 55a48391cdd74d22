"""`draw`, `plot`, `convert` and `catalog`."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

import click

import exactproc as xp
from exactproc import formats
from exactproc.catalog import entries, entry
from exactproc.cli import outputs, session, subjects
from exactproc.cli.outputs import Output
from exactproc.cli.statuses import complain
from exactproc.errors import InputError
from exactproc.formats import saving
from exactproc.models.model import Model
from exactproc.render.cells import TableCell
from exactproc.render.grid import Column, Row
from exactproc.render.plots import KINDS
from exactproc.render.plots.style import MAP_KINDS
from exactproc.render.tables import Table
from exactproc.theory.measures import lookup
from exactproc.theory.runs import require_hmm

Content: TypeAlias = str | bytes | None
Maker: TypeAlias = Callable[[Model, dict[str, Any]], Content]
"""Gives what is to be written, or None if it has written the file itself."""

_PICTURES = ("pdf", "svg", "png")


@click.command()
@click.argument("model")
@click.option(
    "--format",
    type=click.Choice(["latex", "tikz", "dot", *_PICTURES], case_sensitive=False),
    help="By default what the suffix of -o names, else TikZ.",
)
@click.option("--standalone", is_flag=True, help="Make TikZ a whole document.")
@click.option("--epsilon-machine", is_flag=True, help="Draw the model's ε-machine instead.")
@session.options(session.output, subjects.options(), session.timeout)
def draw(model: str, **given: Any) -> None:
    """Draw the transition graph, with symbol|probability labels.

    SVG, PDF and PNG need Graphviz.

    \b
    Examples:
      exactproc draw example_3_29 -o machine.tex
      exactproc draw model.toml --format dot
    """
    if given["format"] in ("pdf", "png") and not given["output"] and sys.stdout.isatty():
        raise InputError(f"{given['format']} is not for a terminal: give -o FILE")
    made(_drawn, model, given)


def made(make: Maker, model: str, given: dict[str, Any], *, is_model: bool = False) -> None:
    """Makes a file's content from the model in a child process, and writes it."""
    outputs.check_target(given["output"], [model, given["emission"]], is_model=is_model)
    with session.workers(given) as pool:
        content, notes = session.needed(pool, partial(_with_notes, make, model, given))
    outputs.mention(notes)
    if content is not None:
        outputs.emit(content, given["output"])


def _with_notes(make: Maker, name: str, given: dict[str, Any]) -> tuple[Content, list[str]]:
    (model,) = subjects.models((name,), given)
    return make(model, given), subjects.notes(model)


def _drawn(model: Model, given: dict[str, Any]) -> bytes:
    drawn = xp.epsilon_machine(model) if given["epsilon_machine"] else require_hmm(model)
    format = given["format"] or Path(given["output"] or "").suffix[1:] or None
    return bytes(xp.draw(drawn, format=format, standalone=given["standalone"]))


@click.command()
@click.argument("model")
@click.option(
    "-m",
    "--measure",
    "what",
    multiple=True,
    metavar="NAME",
    help=f"A measure (entropy_rate by default), or one of {', '.join(KINDS)}.",
)
@click.option(
    "--between",
    nargs=2,
    multiple=True,
    metavar="A B",
    help="The range to show; once for each axis.",
)
@click.option("--kind", type=click.Choice(MAP_KINDS), help="The picture, for two parameters.")
@click.option("--points", type=click.IntRange(1), metavar="N", help="How many points to compute.")
@click.option("--length", type=click.IntRange(1), metavar="N", help="The longest word to use.")
@click.option("-o", "--output", required=True, metavar="FILE", help="A .pdf, .svg or .png file.")
@session.options(session.bits, subjects.options(), session.timeout)
def plot(model: str, **given: Any) -> None:
    """Plot measures against one or two parameters, update maps, beliefs or block entropies.

    Needs matplotlib, which the `plot` extra installs.

    \b
    Examples:
      exactproc plot example_2_19 -m entropy -m statistical_complexity -o curves.pdf
      exactproc plot example_3_26 --at p=1/8 -m updates -o maps.svg
      exactproc plot nemo -m dimension --kind phases -o phases.pdf
    """
    made(_plot, model, given)


def _plot(model: Model, given: dict[str, Any]) -> None:
    base = 2 if given["bits"] else None
    names = [x.replace("-", "_") for x in session.listed(given["what"])] or ["entropy_rate"]
    if set(names) & set(KINDS) and len(names) > 1:
        raise InputError(f"{', '.join(KINDS)} each take a plot of their own")
    chosen = [] if names[0] in KINDS else [lookup.named(name) for name in names]
    what = {x.title: x.function for x in chosen} or names[0]
    limits = {key: given[key] for key in ("kind", "points", "length")}
    limits["between"] = (
        given["between"][0] if len(given["between"]) == 1 else given["between"] or None
    )
    xp.plot(what, model, path=given["output"], base=base, **limits)


@click.command()
@click.argument("model")
@click.argument("target", required=False, metavar="[FILE]")
@click.option(
    "--format",
    type=click.Choice(["toml", "json", "csv", "txt", "npz"], case_sensitive=False),
    help="By default what the file's suffix names; TOML on standard output.",
)
@session.options(session.output, subjects.options(), session.timeout)
def convert(model: str, target: str | None, **given: Any) -> None:
    """Write a model as TOML, JSON, CSV, an edge string, or rounded to NumPy's floats.

    \b
    Examples:
      exactproc convert machine.dot model.toml
      exactproc convert golden_mean --format json
    """
    if target and given["output"]:
        raise InputError("give the file to write once, with or without -o")
    if given["format"] == "npz" and not (target or given["output"]) and sys.stdout.isatty():
        raise InputError("npz is not for a terminal: give a file")
    made(
        partial(_converted, model),
        model,
        given | {"output": target or given["output"]},
        is_model=True,
    )


def _converted(name: str, model: Model, given: dict[str, Any]) -> str | bytes:
    if model.name == Path(name).name and Path(name).is_file():
        model = model.named(None)  # the file gave it no name
    suffix = "toml" if given["output"] in (None, "-") else Path(given["output"]).suffix.lower()[1:]
    if (format := given["format"] or suffix) != "npz":
        return formats.dumps(model, format)
    data, _ = saving.archive(model)
    complain(f"note: {saving.ROUNDS}")
    return data


@click.command()
@click.argument("names", nargs=-1, metavar="[NAME]...")
@session.reporting
def catalog(names: tuple[str, ...], **given: Any) -> None:
    """List the named processes, or describe some of them.

    \b
    Examples:
      exactproc catalog
      exactproc catalog nemo rk_golden_mean
    """
    output = Output.of(given)
    rows, records = [], []
    for each in map(entry, names) if names else entries():
        arguments = [k if x in (k, "ε") else f"{k}={x}" for k, x in each.arguments.items()]
        about = TableCell.of(each.summary).above(*[(f"Source: {each.source}",)] * bool(names))
        rows.append(Row([TableCell.of(each.name), TableCell.of(", ".join(arguments)), about]))
        records.append(
            {key: getattr(each, key) for key in ("name", "title", "summary", "source")}
            | {"arguments": {k: str(x) for k, x in each.arguments.items()}}
        )
    columns = [Column.of(name) for name in ("Name", "Arguments", "Process")]
    output.write(Table(("Catalog",), "", columns, rows, keys=3, data={"processes": records}))
