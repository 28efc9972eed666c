"""What the commands share: options, printing and the progress bar."""

import os
import sys
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from pbd_viewer.core.errors import printable

if TYPE_CHECKING:
    from pbd_viewer.core.images.series import Listing, Skipped
    from pbd_viewer.core.progress import Progress

FILE = click.Path(dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)

paths_argument = click.argument("paths", metavar="PATH...", nargs=-1, required=True)
json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
overwrite_option = click.option("--overwrite", is_flag=True, help="Replace output files that exist.")
stack_option = click.option(
    "--stack", is_flag=True, help="Read each folder of pictures as one series, in natural name order."
)

_BAR_LOCK = threading.RLock()


def say(text: str = "", *, err: bool = False) -> None:
    click.echo(printable(text), err=err)


@contextmanager
def reader_may_leave() -> Iterator[None]:
    """If the reader of the output has gone, as `head` does, print no more and go on."""
    try:
        yield
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def print_json(value: object) -> None:
    import json

    click.echo(json.dumps(value, indent=2, allow_nan=False))


def report_skipped(skipped: Iterable[Skipped]) -> None:
    """End a command: name each skipped file, and exit with 1 if one of them claimed to be an image."""
    failed = False
    for each in skipped:
        say(f"{'Cannot read' if each.failed else 'Skipped'} {each.path}: {each.reason}", err=True)
        failed |= each.failed
    if failed:
        raise SystemExit(1)


@contextmanager
def progress_bar(description: str, unit: str = "it") -> Iterator[Progress]:
    """A bar on standard error, if that is a terminal and the work takes a moment."""
    from tqdm import tqdm

    # Its own lock spans processes, and costs one to keep track of it.
    tqdm.set_lock(_BAR_LOCK)
    with tqdm(desc=description, unit=unit, file=sys.stderr, disable=None, delay=0.5, leave=False) as bar:

        def advance(done: int, total: int) -> None:
            bar.total = total or None
            bar.update(done - bar.n)

        yield advance


def read_headers(paths: Sequence[str], stack: bool) -> Listing:
    from pbd_viewer.core.images.scan import open_paths

    with progress_bar("Reading headers", "file") as progress:
        return open_paths(paths, stack=stack, progress=progress)
