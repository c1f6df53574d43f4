"""Building the website: the whole course, or a preview of a few pages."""

import re
import shutil
from pathlib import Path

import nbformat
import yaml
from nbformat import NotebookNode

from coursekit.course.distribution import write_wheel
from coursekit.course.files import copy, files_under, zipped
from coursekit.course.layout import PAGE_SUFFIXES, Course
from coursekit.course.publish import assets, audit, book, chapter, prose, slides
from coursekit.course.publish.execute import Runner, frames_used

REMADE = ("html", "source", "executed", "doctrees", "jupyter_execute")
MARKER = ".coursekit-build"
PRIVATE = re.compile(r"BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)")


def build(course: Course, out: Path) -> Path:
    """Build the whole site in `out`, and return the folder to publish."""
    pages, decks = course.pages, course.decks
    dropped = {
        course.name_of(page): " (not in this course)"
        for page in course.all_pages
        if page not in pages
    }
    toc = (course.root / "_toc.yml").read_text("utf-8")
    _build(course, out, pages, decks, toc, dropped)
    return out / "html"


def preview(course: Course, out: Path, chosen: list[Path]) -> list[Path]:
    """Build only some pages and decks, print remarks for their author, and return their HTML."""
    decks = [path for path in chosen if path.parent == course.root / "lectures"]
    pages = [path for path in chosen if path not in decks]
    glossary = course.root / "book" / "glossary.md"
    if pages and glossary.exists() and glossary not in pages:
        pages.append(glossary)
    names = [course.name_of(page) for page in pages]
    linked = {course.name_of(page) for page in course.all_pages}
    for page in pages:
        for link in set(re.findall(r"\]\(([\w./-]+\.(?:ipynb|md))", page.read_text("utf-8"))):
            target = (page.parent / link).resolve()
            if not target.exists() and target.is_relative_to(course.root):
                print(f"Note: {page.name} links to {link}, which does not exist yet.")
                linked.add(course.name_of(target))
    rest = {"chapters": [{"file": name} for name in names[1:]]} if names[1:] else {}
    toc = yaml.safe_dump({"format": "jb-book", "root": names[0], **rest}) if names else ""
    executed = _build(course, out, pages, decks, toc, dict.fromkeys(linked - set(names), ""))
    for path, notebook in executed.items():
        for number in prose.unbacked_numbers(notebook):
            print(f"Note: no code or output in {course.name_of(path)} backs {number}")
    return [out / "html" / f"{course.name_of(path)}.html" for path in chosen]


def _build(
    course: Course,
    out: Path,
    pages: list[Path],
    decks: list[Path],
    toc: str,
    omitted: dict[str, str],
) -> dict[Path, NotebookNode]:
    title = course.config["title"]
    notebooks = [path for path in pages + decks if path.suffix == ".ipynb"]
    refuse_masters(notebooks + course.homework)
    _claim(course, out)
    runner = Runner(out / "cache")
    executed = runner.run_all(notebooks)
    for name in REMADE:
        shutil.rmtree(out / name, ignore_errors=True)

    site, source, faults = out / "html", out / "source", []
    for path, notebook in executed.items():
        _write(out / "executed" / path.relative_to(course.root), nbformat.writes(notebook))
        for name in frames_used(str(notebook.cells)):
            shutil.copytree(runner.frames / name, site / "_frames" / name, dirs_exist_ok=True)
    if pages:
        print("Writing the pages")
        book.stage(course, pages, decks, executed, source)
        _write(source / "_toc.yml", toc)
        substitutions = book.substitutions(course, decks, course.homework)
        settings = {"coursekit_omitted": omitted, "myst_substitutions": substitutions}
        faults += book.render(course, source, site, settings)
        _add_downloads(course, site, {path: executed[path] for path in pages if path in executed})
    for path in decks:
        _write(site / "lectures" / f"{path.stem}.html", slides.render(path, executed[path], title))
    for path in files_under(course.root / "lectures"):
        if path.suffix not in PAGE_SUFFIXES:
            copy(path, site / path.relative_to(course.root))
    assets.install(site)

    if faults := faults or audit.broken_links(site):
        raise ValueError("\n".join(["The site has faults, so do not publish it:", *faults]))
    return executed


def _add_downloads(course: Course, site: Path, chapters: dict[Path, NotebookNode]) -> None:
    for path, notebook in chapters.items():
        plain = nbformat.writes(chapter.for_download(path, notebook))
        _write(site / "_sources" / path.relative_to(course.root), plain)
    for path in course.homework:
        files = {path.name: path} | course.data_of(path)
        for name, file in files.items():
            copy(file, site / "exercises" / name)
        if len(files) > 1:
            bundle = zipped({name: file.read_bytes() for name, file in files.items()})
            (site / "exercises" / f"{path.stem}.zip").write_bytes(bundle)
    write_wheel(site / "wheels")
    _write(site / ".nojekyll", "")  # or GitHub Pages hides folders that start with an underscore
    home = assets.TEMPLATES.get_template("redirect.html")
    root = yaml.safe_load((site.parent / "source" / "_toc.yml").read_bytes())["root"]
    _write(site / "index.html", home.render(page=Path(root).with_suffix(".html").as_posix()))


def refuse_masters(notebooks: list[Path]) -> None:
    """Stop a homework master that was saved in a public folder from being published."""
    for path in notebooks:
        if found := PRIVATE.search(path.read_text("utf-8", errors="replace")):
            raise ValueError(
                f'{path.parent.name}/{path.name} contains "{found[0]}", so it looks like a master '
                "with answers. Move it to solutions/ and run `coursekit assign`."
            )


def _claim(course: Course, out: Path) -> None:
    """Make sure that the folders a build replaces in `out` hold nobody's work."""
    if any(out.is_relative_to(course.root / name) for name in ("book", "lectures", "exercises")):
        raise ValueError(f"{out} is among the course's own pages. Choose another --out.")
    taken = [name for name in (*REMADE, "cache", "pdf") if (out / name).exists()]
    if taken and not (out / MARKER).exists():
        raise ValueError(
            f"{out / taken[0]} was not made by `coursekit build`, which would replace it. "
            "Move it away, or choose another folder with --out."
        )
    _write(out / MARKER, "")


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")
