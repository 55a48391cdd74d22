"""The `exactproc` command. It parses arguments, and leaves all work to the layers below."""

import gc
import os
import signal
import sys
from collections.abc import Sequence
from types import ModuleType
from typing import NoReturn, TextIO

import click

from exactproc import __version__
from exactproc.cli.statuses import BAD_INPUT, UNDECIDED, Stop, complain
from exactproc.jobs.tasks import Failure

NAMES = (
    *("analyze", "catalog", "check", "compare", "convert", "draw", "limit", "maximize"),
    *("minimize", "plot", "prove", "sample", "solve", "table", "taylor", "verify"),
)


class _Commands(click.Group):
    """Each command's module is loaded when that command is asked for."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(NAMES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        for name in [cmd_name] if cmd_name in NAMES else NAMES:  # click suggests a near one
            self.add_command(getattr(_module(name), name))
        return super().get_command(ctx, cmd_name)


def _module(command: str) -> ModuleType:
    if command in ("analyze", "compare", "table"):
        from exactproc.cli import models

        return models
    if command in ("verify", "check"):
        from exactproc.cli import claims

        return claims
    if command in ("draw", "plot", "convert", "catalog"):
        from exactproc.cli import files

        return files
    if command == "sample":
        from exactproc.cli import sampling

        return sampling
    from exactproc.cli import questions

    return questions


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="exactproc")
def commands() -> None:
    """Exact symbolic verification of hidden Markov models.

    A MODEL is a file or a name from the catalog. The exit status is 0 if all is as expected, 1 if
    something is false, 2 for bad input, and 3 if something is undecided.

    \b
    Examples:
      exactproc verify
      exactproc analyze golden_mean --at p=1/2 --bits
      exactproc compare example_2_19 example_2_19_markov
    """


def run(arguments: Sequence[str]) -> int:
    """Runs a command, and gives its exit status. Any error is one line on standard error."""
    try:
        return int(
            commands.main(list(arguments) or ["--help"], "exactproc", standalone_mode=False) or 0
        )
    except click.ClickException as error:
        context = getattr(error, "ctx", None)
        hint = f" (see {context.command_path} --help)" if context else ""
        failure = Failure(" ".join(error.format_message().split()).rstrip(".") + hint)
    except (click.Abort, KeyboardInterrupt):
        failure = Failure("interrupted", True)
    except Stop as stop:
        failure = stop.failure
    except Exception as error:
        failure = Failure.of(error)
    complain(failure.reason)
    return UNDECIDED if failure.undecided and not failure.too_large else BAD_INPUT


def _stream(descriptor: int, if_closed: int) -> TextIO:
    """A standard stream in UTF-8. Its buffer finishes a write that is cut short, or else fails."""
    try:
        os.fstat(descriptor)
    except OSError:  # no other file may take its number
        os.dup2(os.open(os.devnull, if_closed), descriptor)
    return open(descriptor, "w", 1, "utf-8", "backslashreplace", closefd=False)


def main() -> NoReturn:
    """The entry point."""
    gc.disable()  # modules stay to the end, so no collection need scan them, now or later
    for name in set(sys.argv[1:2]).intersection(NAMES):
        _module(name)
    gc.freeze()
    gc.set_threshold(20_000)  # a large model is millions of objects that are never garbage
    gc.enable()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # as Ctrl-C: keep the results so far
    sys.stdout, sys.stderr = _stream(1, os.O_RDONLY), _stream(2, os.O_WRONLY)
    status = run(sys.argv[1:])
    try:
        sys.stdout.flush()
    except OSError:  # `run` has said so
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    sys.exit(status)
