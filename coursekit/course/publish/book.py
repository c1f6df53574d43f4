"""Rendering the book: pages are copied to a staging folder, and Jupyter Book builds that."""

import io
import re
from contextlib import redirect_stderr
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote

import nbformat
import yaml
from jupyter_book.sphinx import build_sphinx
from nbformat import NotebookNode

from coursekit.course.distribution import wheel_name
from coursekit.course.files import copy, files_under
from coursekit.course.layout import PAGE_SUFFIXES, Course, chapter_number, title_of
from coursekit.course.publish import assets, chapter
from coursekit.course.publish.extension import SITE_ROOT


def stage(
    course: Course,
    pages: list[Path],
    decks: list[Path],
    executed: dict[Path, NotebookNode],
    source: Path,
) -> None:
    """Copy `pages` and the book's other files to `source`. Sphinx sees nothing else."""
    for path in files_under(course.root / "book"):
        if path in pages or path.suffix not in PAGE_SUFFIXES:
            copy(path, source / path.relative_to(course.root))
    for path in (page for page in pages if page in executed):
        name = course.name_of(path)
        links = (
            f'<a href="{SITE_ROOT}_sources/{quote(name)}.ipynb" download>Download the notebook</a>'
        )
        if path.stem in (deck.stem for deck in decks):
            links += f' <a href="{SITE_ROOT}lectures/{quote(path.stem)}.html">Open the slides</a>'
        nbformat.write(chapter.for_site(path, executed[path], links), source / f"{name}.ipynb")


def substitutions(course: Course, decks: list[Path], homework: list[Path]) -> dict[str, str]:
    """What `{{ decks }}`, `{{ homework }}`, `{{ wheel }}` and the like stand for on a page."""

    def address(path: Path, folder: str) -> str:
        return f"{SITE_ROOT}{folder}/{quote(path.stem)}"

    def listing(paths: list[Path], folder: str, suffix: str) -> str:
        rows = [
            (
                address(path, folder) + suffix,
                chapter_number(path),
                title_of(path),
                suffix == ".ipynb" and course.data_of(path) and f"{address(path, folder)}.zip",
            )
            for path in paths
        ]
        page = assets.TEMPLATES.get_template("listing.html")
        return page.render(rows=rows, download=suffix == ".ipynb")

    wheel = wheel_name()
    return {
        "decks": listing(decks, "lectures", ".html"),
        "homework": listing(homework, "exercises", ".ipynb"),
        "wheel": f'<a href="{SITE_ROOT}wheels/{wheel}" download>{wheel}</a>',
        "install": f"```text\npython -m pip install jupyterlab {wheel}\n```",
        "title": re.sub(r"[^\w ]", lambda mark: f"&#{ord(mark[0])};", course.config["title"]),
    }


def render(course: Course, source: Path, site: Path, settings: dict[str, Any]) -> list[str]:
    """Build the pages in `source` into `site`, and return Sphinx's warnings."""
    config = course.config
    own = config.get("sphinx") or {}
    defaults = yaml.safe_load((assets.HERE / "sphinx.yml").read_bytes())
    defaults["extensions"] += own.get("extra_extensions") or []
    defaults |= settings | {
        "mathjax_path": assets.MATHJAX_PATH,
        "mathjax3_config": assets.MATHJAX_CONFIG,
    }
    config["title"] = escape(config["title"], quote=False)  # the theme does not escape it
    config["sphinx"] = {"recursive_update": True, "config": defaults}
    (source / "_config.yml").write_text(yaml.safe_dump(config), "utf-8")

    with redirect_stderr(io.StringIO()) as log:
        status = build_sphinx(
            source,
            site,
            noconfig=True,
            path_config=source / "_config.yml",
            confoverrides={"latex_individualpages": False} | (own.get("config") or {}),
            doctreedir=source.parent / "doctrees",
            quiet=True,
            freshenv=True,
        )
    if isinstance(status, KeyboardInterrupt):
        raise status
    messages = re.sub(r"\x1b\[[\d;]*m", "", log.getvalue()).replace(f"{source}/", "").strip()
    # A notebook's line numbers refer to the staged copy, and would mislead.
    messages = re.sub(r"(?<=\.ipynb):\d+", "", messages)
    if status:
        raise ValueError(f"The book could not be built.\n{messages}")
    return messages.splitlines()
