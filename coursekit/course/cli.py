"""The `coursekit` command.

Commands import their tools when they run, so that `--help` is quick and works without the
`course` extra.
"""

import errno
import functools
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import quote

import typer

from coursekit.course.homework.commands import COMMANDS

# Notebooks' schema has no use for this optional part of jsonschema, which takes seconds to import.
sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]

app = typer.Typer(
    help="Build, adapt and grade the resampling course.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

Only = Annotated[
    list[str] | None,
    typer.Argument(help="Only these pages or decks, such as book/04-bootstrap.ipynb."),
]
Out = Annotated[Path, typer.Option(help="The folder to build in. The site is its html/.")]
REMEDIES = {
    errno.EACCES: "Close it in other programs, or check its permissions",
    errno.ENOSPC: "Free some space on its disk",
    errno.EDQUOT: "Free some space on its disk",
}


def _site_in(out: Path, only: list[str] | None) -> Path:
    return out.resolve() / ("preview" if only else "html")


def _print_version(is_wanted: bool) -> None:
    if is_wanted:
        typer.echo(f"coursekit {version('resampling-coursekit')}")
        raise typer.Exit


@app.callback()
def options(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """The options that come before any command."""


def command(function: Callable[..., None]) -> Callable[..., None]:
    """Register a command that reports a user's mistake as a message, without a traceback."""

    @functools.wraps(function)
    def guarded(*args: Any, **kwargs: Any) -> None:
        try:
            return function(*args, **kwargs)
        except ModuleNotFoundError as error:
            message = (
                f"This command needs the course tools, and {error.name} is not installed. Install "
                'the wheel or clone again with [course] after its path: pip install ".[course]"'
            )
        except KeyboardInterrupt:
            typer.echo("Interrupted. Run the same command to carry on from here.", err=True)
            raise typer.Exit(130) from None
        except (ValueError, OSError) as error:
            message = str(error)
            if isinstance(error, OSError) and error.errno in REMEDIES:
                place = error.filename or tempfile.gettempdir()
                message = f"{place}: {error.strerror}. {REMEDIES[error.errno]}, then try again."
        typer.echo(f"Error: {message}", err=True)
        raise typer.Exit(1)

    app.command()(guarded)
    return function


@command
def init(
    folder: Annotated[Path, typer.Argument(help="Where to put the course.")],
    solutions: Annotated[
        Path | None, typer.Option(help="A clone of the repository, to add its homework masters.")
    ] = None,
) -> None:
    """Copy the course into a folder, to study or adapt. Never overwrites a file."""
    from coursekit.course import distribution

    distribution.init(folder, solutions)
    what = "The course and its solutions are" if solutions else "The course is"
    typer.echo(f"{what} in {folder.resolve()}\nIn that folder, run `coursekit serve` to see it.")


@command
def build(only: Only = None, out: Out = Path("_build")) -> None:
    """Build the website and slides of the course in this folder."""
    from coursekit.course.layout import Course
    from coursekit.course.publish import site

    course = Course(Path.cwd().resolve())
    if only:
        built = site.preview(course, out.resolve(), [course.find(name) for name in only])
    else:
        built = [site.build(course, out.resolve()) / "index.html"]
    for page in built:
        typer.echo(f"Built {page}")


@command
def serve(
    only: Only = None,
    out: Out = Path("_build"),
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port to listen on.")] = 8000,
) -> None:
    """Build the course, then serve it on this computer until you press Ctrl+C."""
    from coursekit.course.publish.serve import serving

    # The port is taken first, so that a busy one is reported before the long build.
    with serving(_site_in(out, only), port) as address:
        build(only, out)
        typer.echo(f"Serving at {address}/ (press Ctrl+C to stop)")
        with suppress(KeyboardInterrupt):
            while True:
                time.sleep(1)


@command
def pdf(only: Only = None, out: Out = Path("_build")) -> None:
    """Build the course, then print each deck to _build/pdf, one page a slide."""
    from coursekit.course.layout import Course
    from coursekit.course.publish.browser import chromium, print_deck
    from coursekit.course.publish.serve import serving

    course = Course(Path.cwd().resolve())
    decks = [course.find(name) for name in only] if only else course.decks
    if not decks or any(deck.parent.name != "lectures" for deck in decks):
        raise ValueError("Only decks can be printed, and they are the notebooks in lectures/.")
    build(only, out)
    with serving(_site_in(out, only)) as address, chromium() as browser:
        page = browser.new_page()
        for deck in decks:
            target = out / "pdf" / f"{deck.stem}.pdf"
            print_deck(page, f"{address}/lectures/{quote(deck.stem)}.html", target)
            typer.echo(f"Printed {target}")


for each in COMMANDS:
    command(each)
