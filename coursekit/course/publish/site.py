"""Building the website: the whole course, or a preview of a few pages."""

import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
import yaml
from nbformat import NotebookNode

from coursekit.course.distribution import write_wheel
from coursekit.course.files import copy, files_under, zipped
from coursekit.course.layout import PAGE_SUFFIXES, Course
from coursekit.course.leaks import refuse_masters
from coursekit.course.publish import assets, audit, book, chapter, output, prose, slides
from coursekit.course.publish.execute import Runner, frames_used


def build(course: Course, out: Path) -> Path:
    """Build the whole site in `out`, and return the folder to publish."""
    pages, decks = course.pages, course.decks
    dropped = {
        course.name_of(page): " (not in this course)"
        for page in course.all_pages
        if page not in pages
    }
    toc = (course.root / "_toc.yml").read_text("utf-8")
    executed = _build(course, out / "html", pages, decks, toc, dropped)
    with TemporaryDirectory() as aside:
        for path, notebook in executed.items():
            _write(aside / path.relative_to(course.root), nbformat.writes(notebook))
        output.update(Path(aside), out / "executed")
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
    omitted = dict.fromkeys(linked - set(names), "")
    executed = _build(course, out / "preview", pages, decks, toc, omitted)
    for path, notebook in executed.items():
        for number in prose.unbacked_numbers(notebook):
            print(f"Note: no code or output in {course.name_of(path)} backs {number}")
    return [out / "preview" / f"{course.name_of(path)}.html" for path in chosen]


def _build(
    course: Course,
    folder: Path,
    pages: list[Path],
    decks: list[Path],
    toc: str,
    omitted: dict[str, str],
) -> dict[Path, NotebookNode]:
    """Build aside, and change `folder` only once the result has passed its checks."""
    title = course.config["title"]
    notebooks = [path for path in pages + decks if path.suffix == ".ipynb"]
    public = notebooks + course.homework
    refuse_masters({path.relative_to(course.root).as_posix(): path for path in public})
    output.claim(course, folder.parent)
    runner = Runner(folder.parent / "cache")
    executed = runner.run_all(notebooks)

    with TemporaryDirectory(prefix=".building-", dir=folder.parent) as aside:
        site, source, faults = Path(aside, "html"), Path(aside, "source"), []
        for notebook in executed.values():
            for name in frames_used(str(notebook.cells)):
                shutil.copytree(runner.frames / name, site / "_frames" / name, dirs_exist_ok=True)
        if pages:
            print("Writing the pages")
            book.stage(course, pages, decks, executed, source)
            _write(source / "_toc.yml", toc)
            substitutions = book.substitutions(course, decks, course.homework)
            settings = {"coursekit_omitted": omitted, "myst_substitutions": substitutions}
            faults += book.render(course, source, site, settings)
            _add_downloads(course, site, {p: executed[p] for p in pages if p in executed})
        _add_decks(course, site, {path: executed[path] for path in decks}, title)
        assets.install(site)

        kept = output.kept_files(site, folder)
        refuse_masters({name: site / name for name in sorted(output.names_in(site))})
        refuse_masters({str(path): path for path in kept.values()})
        if faults := faults or audit.broken_links(site):
            raise ValueError("\n".join(["The site has faults, so it was not updated:", *faults]))
        output.update(site, folder)
    if kept:
        print(f"Note: {folder} keeps files that this build did not write, such as {min(kept)}")
    return executed


def _add_decks(course: Course, site: Path, decks: dict[Path, NotebookNode], title: str) -> None:
    for path, notebook in decks.items():
        _write(site / "lectures" / f"{path.stem}.html", slides.render(path, notebook, title))
    for path in files_under(course.root / "lectures"):
        if path.suffix not in PAGE_SUFFIXES:
            copy(path, site / path.relative_to(course.root))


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


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")
