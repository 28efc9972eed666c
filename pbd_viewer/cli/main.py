"""The `pbd` program."""

import errno
import importlib
import io
import sys

import click

from pbd_viewer import DISCLAIMER, __version__
from pbd_viewer.cli.console import say
from pbd_viewer.core.errors import PbdError, WrongUsage
from pbd_viewer.core.images.isolation import serve_if_asked

COMMANDS = (
    "inspect",
    "classify",
    "report",
    "export",
    "features",
    "decompose",
    "methods",
    "train",
    "validate",
)


class _Commands(click.Group):
    """Each command lives in the module of its name, which is imported only when needed."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        return getattr(importlib.import_module(f"pbd_viewer.cli.{cmd_name}"), cmd_name)

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except PbdError as error:
            say(f"Error: {error}", err=True)
            raise SystemExit(2 if isinstance(error, WrongUsage) else 1) from None


@click.group(cls=_Commands, epilog=DISCLAIMER, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="pbd")
def pbd() -> None:
    """Pathological brain detection in MR images. `pbd-viewer` opens the window."""


def main() -> None:
    serve_if_asked()
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A name or a description may have letters that the terminal's or the pipe's encoding lacks.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        pbd(prog_name="pbd")
    except Exception as error:
        from pbd_viewer.core.faults import log_fault

        full = isinstance(error, OSError) and error.errno == errno.ENOSPC
        say(
            "Error: the output cannot be written, because the disk is full" if full else log_fault(error),
            err=True,
        )
        sys.exit(1)
