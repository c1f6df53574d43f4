"""What a course folder holds, and which parts of it are published."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nbformat
import yaml
from sphinx_external_toc.parsing import MalformedError, parse_toc_yaml

from coursekit.course.files import files_under

PAGE_SUFFIXES = (".ipynb", ".md")


def read_notebook(path: Path) -> nbformat.NotebookNode:
    """Read a notebook, naming the file if it is damaged."""
    try:
        return nbformat.reads(path.read_text("utf-8-sig"), as_version=4)
    except (ValueError, TypeError, AttributeError, nbformat.ValidationError) as error:
        raise ValueError(f"{path} is not a valid notebook: {error}") from None


def chapter_number(path: Path) -> int | None:
    """The number that starts a file's name. It stays the same when chapters move."""
    match = re.match(r"(\d+)-", path.name)
    return int(match[1]) if match else None


def title_of(path: Path) -> str:
    """A notebook's first top-level heading, or failing that its name."""
    for cell in read_notebook(path).cells:
        if cell.cell_type == "markdown" and (match := re.search(r"^# +(.+)", cell.source, re.M)):
            return match[1].strip()
    return path.stem


@dataclass(frozen=True)
class Course:
    """A folder with `_config.yml`, `_toc.yml`, `book/`, `lectures/` and `exercises/`."""

    root: Path

    def __post_init__(self) -> None:
        for name in ("_config.yml", "_toc.yml"):
            if not (self.root / name).is_file():
                raise ValueError(
                    f"{self.root} has no {name}, so it is not a course. Change to your course's "
                    "folder, or start one with `coursekit init my-course`."
                )

    @property
    def config(self) -> dict[str, Any]:
        """The settings in `_config.yml`."""
        try:
            config = yaml.safe_load((self.root / "_config.yml").read_bytes())
        except yaml.YAMLError as error:
            raise ValueError(
                f"_config.yml cannot be read. Put quotes round text with a colon in it.\n{error}"
            ) from None
        if not isinstance(config, dict) or not isinstance(config.get("title"), str):
            raise ValueError('_config.yml needs a line such as: title: "Resampling"')
        return config

    @property
    def pages(self) -> list[Path]:
        """The pages that `_toc.yml` lists, in its order."""
        try:
            names = list(parse_toc_yaml(self.root / "_toc.yml"))
        except (yaml.YAMLError, MalformedError) as error:
            raise ValueError(f"_toc.yml cannot be read: {error}") from None
        on_disk = {self.name_of(page): page for page in self.all_pages}
        wanted = [re.sub(r"\.(ipynb|md)$", "", name) for name in names]
        if missing := [name for name in wanted if name not in on_disk]:
            raise ValueError(
                f"_toc.yml lists {', '.join(missing)}, but book/ has no such .ipynb or .md file."
            )
        return [on_disk[name] for name in wanted]

    @property
    def all_pages(self) -> list[Path]:
        """Every page in `book/`, listed or not."""
        return [path for path in files_under(self.root / "book") if path.suffix in PAGE_SUFFIXES]

    @property
    def decks(self) -> list[Path]:
        """The decks in their chapters' order, then any others. A dropped chapter's is left out."""
        decks = {path.stem: path for path in self._notebooks("lectures")}
        in_book = {page.stem for page in self.all_pages}
        listed = [decks[page.stem] for page in self.pages if page.stem in decks]
        return listed + [path for name, path in decks.items() if name not in in_book]

    @property
    def homework(self) -> list[Path]:
        """The students' versions of the homework."""
        return self._notebooks("exercises")

    def data_of(self, handout: Path) -> dict[str, Path]:
        """The files that `coursekit assign` put beside a homework, by their paths from there."""
        names = read_notebook(handout).metadata.get("coursekit", {}).get("files", [])
        present = {
            path.relative_to(handout.parent).as_posix(): path
            for path in files_under(handout.parent)
        }
        if missing := [name for name in names if name not in present]:
            raise ValueError(
                f"exercises/{handout.name} needs exercises/{missing[0]}. Run `coursekit assign`."
            )
        return {name: present[name] for name in names}

    def name_of(self, path: Path) -> str:
        """A page's name in `_toc.yml` and on the site, such as `book/04-bootstrap`."""
        return path.relative_to(self.root).with_suffix("").as_posix()

    def find(self, name: str) -> Path:
        """The page or deck that `name` gives the path of, with or without its suffix."""
        for path in self.all_pages + self._notebooks("lectures"):
            if (self.root / name).resolve() in (path.resolve(), path.with_suffix("").resolve()):
                return path
        raise ValueError(
            f"{name} is not a page in book/ or a deck in lectures/. "
            "Give its path, such as book/04-bootstrap.ipynb."
        )

    def _notebooks(self, folder: str) -> list[Path]:
        paths = (self.root / folder).glob("[!.]*.ipynb")
        # Natural order, so that hw10 follows hw9.
        return sorted(paths, key=lambda path: re.sub(r"\d+", lambda n: n[0].zfill(9), path.name))
