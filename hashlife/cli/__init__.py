"""The ``hashlife`` command: its list of subcommands, and how it ends when something goes wrong.

Each subcommand imports the library inside its function, so that ``--help`` is instant.
"""

import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence

import click

from hashlife import __version__
from hashlife.cli.census import census
from hashlife.cli.convert import convert
from hashlife.cli.elementary import elementary
from hashlife.cli.find import find
from hashlife.cli.info import info
from hashlife.cli.run import run
from hashlife.cli.search import search
from hashlife.cli.show import show
from hashlife.errors import HashlifeError

COMMANDS: list[click.Command] = [run, info, convert, show, census, find, search, elementary]

# What a shell reports for a program that SIGINT or SIGPIPE has ended.
INTERRUPTED = 130
PIPE_CLOSED = 141

OBJECTS_BETWEEN_COLLECTIONS = 100_000


@click.group("hashlife", commands=COMMANDS, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="%(prog)s %(version)s")
def group() -> None:
    """Unbounded Life universes, jumped billions of generations ahead, exactly."""


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command on ``arguments`` (by default the process's own) and return its exit status."""
    if arguments is None:
        _spare_the_collector()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a name or a comment may not fit the terminal's encoding
    words = list(sys.argv[1:] if arguments is None else arguments)
    try:
        with group.make_context("hashlife", words) as context:
            group.invoke(context)
        sys.stdout.flush()
    except click.exceptions.Exit as request:
        return request.exit_code
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return error.exit_code
    except click.ClickException as error:
        return _complain(error.format_message(), error.exit_code)
    except (KeyboardInterrupt, click.Abort):
        return INTERRUPTED
    except BrokenPipeError:
        return PIPE_CLOSED
    except HashlifeError as error:
        return _complain(str(error))
    except OSError as error:
        return _complain(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except MemoryError:
        return _complain("out of memory")
    finally:
        _drop_unwritable_output()
    return 0


def _spare_the_collector() -> None:
    """Searching the imported modules for garbage, as they load and at exit, slows a short command."""
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)


def _complain(message: str, status: int = 1) -> int:
    """Print one line on standard error. Messages quote users' text, so control characters are escaped."""
    line = "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in message)
    click.echo(f"hashlife: {line}", err=True)
    return status


def _drop_unwritable_output() -> None:
    """Keep Python from failing once more, aloud, when it flushes a closed pipe or a full disk at exit."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
