"""`verify` and `check`."""

import os
from functools import partial
from pathlib import Path
from typing import Any

import click

from exactproc import certificates
from exactproc.claims import claim_files
from exactproc.claims.judging import is_expected
from exactproc.cli import certifying, deepening, session
from exactproc.cli.certifying import Folder
from exactproc.cli.outputs import Output, emit
from exactproc.cli.statuses import (
    BAD_INPUT,
    EXPECTED,
    FALSE,
    UNDECIDED,
    Stop,
    complain,
    status_of,
    worst,
)
from exactproc.errors import InputError
from exactproc.jobs.tasks import Failure
from exactproc.jobs.workers import Workers
from exactproc.render import verification
from exactproc.render.verification import Certified, Judged, Listed

PACKAGED_TITLE = "Claims of Löhr’s thesis and of the paper by Löhr and Ay"
MAX_DEFAULT_JOBS = 8
"""The packaged claims share no state, so by default they use every core, up to this number."""

_DEFAULT = click.core.ParameterSource.DEFAULT
_CHECKED = {EXPECTED: "confirmed", FALSE: "rejected", BAD_INPUT: "error", UNDECIDED: "unknown"}


@click.command()
@click.argument("paths", nargs=-1, metavar="[PATH]...")
@click.option("-k", "keywords", multiple=True, metavar="TEXT", help="Only claims that mention it.")
@click.option("--title", help="The title of the report.")
@click.option("--deep", is_flag=True, help="Take each scope one state further. This takes hours.")
@session.options(session.reporting, session.certificates, session.jobs, session.timeout)
@session.row_timeout(None)
def verify(paths: tuple[str, ...], keywords: tuple[str, ...], **given: Any) -> int:
    """Run claim files, or the packaged thesis and paper.

    A PATH is a Python file or a folder of them. The files are run as programs.

    \b
    Examples:
      exactproc verify -k "Example 2.19"
      exactproc verify my_claims.py --certificates certificates
      exactproc verify --jobs 4 --standalone -o appendix.tex
    """
    files = claim_files(*paths)
    output, folder = Output.of(given, files), certifying.folder(given)
    style = output.style(given)
    if not paths and click.get_current_context().get_parameter_source("jobs") is _DEFAULT:
        given["jobs"] = min(os.cpu_count() or 1, MAX_DEFAULT_JOBS)
    with session.workers(given) as pool:
        claims, unread = _listed(pool, files, set(map(Path, paths)), keywords)
        judged = pool.run([partial(verification.judged, x, style) for x in claims])
        outcomes = zip([*claims, *unread], [*judged, *unread.values()])
        results = [(c, Judged.failed(x) if isinstance(x, Failure) else x) for c, x in outcomes]
        if given["deep"]:
            results = deepening.deepened(pool, results, style)
        written = _certified(pool, folder, results) if folder else None
    title = given["title"] or (f"Claims of {', '.join(paths)}" if paths else PACKAGED_TITLE)
    output = output.sparing(x.status for _, x in results)
    output.write(verification.report(results, title, written))
    if output.target:
        click.echo(verification.summary(results), err=True)
    odd = [x.status for claim, x in results if not is_expected(x.status, claim.expected)]
    statuses = [status_of([status]) or FALSE for status in odd]
    statuses += [UNDECIDED for _, x in results if x.shortfall]
    return worst([*statuses, folder.status if folder else EXPECTED])


def _listed(
    pool: Workers, files: list[Path], named: set[Path], keywords: tuple[str, ...]
) -> tuple[list[Listed], dict[Listed, Failure]]:
    """The selected claims in order, and a stand-in for each file that could not be run."""
    claims: list[Listed] = []
    unread = {}
    for file, found in zip(files, pool.run([partial(verification.listing, x) for x in files])):
        if isinstance(found, Failure):
            unread[Listed(file, 0, "", file.name, "The file could not be run.")] = found
        elif not found and len(files) > 1 and file in named:
            complain(f"note: {file} makes no claims")
        else:
            claims += [x for x in found if not keywords or any(map(x.matches, keywords))]
    if not claims:
        for listed, failure in unread.items():
            raise Stop(Failure(f"{listed.file}: {failure.reason}", failure.undecided))
        raise InputError(
            f"no claim mentions {' or '.join(keywords)}"
            if keywords
            else "no claims were found: mark functions with @xp.claim(source, statement)"
        )
    return verification.in_order(claims), unread


def _certified(
    pool: Workers, folder: Folder, results: list[tuple[Listed, Judged]]
) -> list[Certified]:
    """Each claim's certificates. They come after all verdicts, which a time limit must not undo."""
    settled = {c: x.status for c, x in results if x.status in ("proved", "checked", "refuted")}
    made = pool.run([partial(verification.certificates, *each) for each in settled.items()])
    files = {claim: _write(folder, claim, parts) for claim, parts in zip(settled, made)}
    return [files.get(claim, Certified([], 0, 0)) for claim, _ in results]


def _write(folder: Folder, claim: Listed, made: list[Any] | Failure) -> Certified:
    """Under names that do not depend on which claims were selected."""
    parts = [made] if isinstance(made, Failure) else made
    sound = [x for x in parts if isinstance(x, dict)]
    outcomes = [*certificates.bundled(sound), *(x for x in parts if isinstance(x, Failure))]
    files = [
        folder.write(x, claim.file.stem, claim.position + 1, *[i] * (len(outcomes) > 1))
        for i, x in enumerate(outcomes, 1)
    ]
    return Certified(list(filter(None, files)), len(sound), len(parts))


@click.command()
@click.argument("paths", nargs=-1, required=True, metavar="CERTIFICATE...")
@session.options(session.reporting, session.jobs, session.timeout)
@session.row_timeout(session.ROW_SECONDS)
def check(paths: tuple[str, ...], **given: Any) -> int:
    """Recheck certificates with the independent checker.

    Prints the statement that each one establishes. A folder stands for its .json files.

    \b
    Examples:
      exactproc verify --certificates certificates
      exactproc check certificates
    """
    files: list[Path] = []
    for path in map(Path, paths):
        files += (found := sorted(path.glob("*.json")) if path.is_dir() else [path])
        if not found:
            raise InputError(f"{path} holds no certificates")
    output = Output.of(given, files)
    with session.workers(given, each=session.ROW_SECONDS) as pool:
        outcomes = pool.run([partial(_checked, file) for file in files])
    results = [
        (UNDECIDED if x.undecided else BAD_INPUT, x.reason) if isinstance(x, Failure) else x
        for x in outcomes
    ]
    for file, (status, text) in zip(files, results):
        if status != EXPECTED:
            complain(f"{file}: {'rejected: ' * (status == FALSE)}{text}")
    rows = [(str(file), _CHECKED[status], text) for file, (status, text) in zip(files, results)]
    output = output.sparing(status for _, status, _ in rows)
    if output.format == "text":
        emit(verification.confirmations(rows), output.target)
    else:
        output.write(verification.certificate_table(rows))
    return worst(status for status, _ in results)


def _checked(file: Path) -> tuple[int, str]:
    from exactproc.checker import MalformedError, RejectedError, check_file

    try:
        return EXPECTED, check_file(file)
    except MalformedError as error:
        return BAD_INPUT, str(error)
    except RejectedError as error:
        return FALSE, str(error)
