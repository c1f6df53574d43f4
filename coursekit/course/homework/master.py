"""A homework master in nbgrader's cell format, and the students' version of it."""

import copy
import hashlib
import json
import re
import textwrap
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader import preprocessors
from nbgrader.nbgraderformat import MetadataValidator, ValidationError
from nbgrader.utils import is_grade, is_solution

from coursekit.course.checks import UNFINISHED
from coursekit.course.homework.datafiles import files_named, read_files
from coursekit.course.homework.running import names

# Each kind of private region, and the roles of the cells that may hold it.
REGIONS = {
    "SOLUTION": ("answer", "written"),
    "HIDDEN TESTS": ("check",),
    "MARK SCHEME": ("written",),
}
KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}
# The columns of grades.csv that are not questions.
FIRST_COLUMNS = ("student", "auto_score", "auto_max", "status")
LAST_COLUMNS = ("written_score", "written_max", "unmarked", "total", "file", "notes")


def digest(*parts: object) -> str:
    """A fingerprint of some JSON-like values."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


def file_digest(content: bytes) -> str:
    """A fingerprint of a file."""
    return hashlib.sha256(content).hexdigest()


def file_digests(files: dict[str, bytes]) -> dict[str, str]:
    """A fingerprint of each file, by its name."""
    return {name: file_digest(content) for name, content in files.items()}


def content_digest(notebook: NotebookNode) -> str:
    """A fingerprint of what was typed in a notebook; running it changes nothing."""
    return digest([cell.source for cell in notebook.cells if cell.source.strip()])


def role(cell: NotebookNode) -> str:
    """One of "answer", "check", "written", "given" (code to run) and "text"."""
    if is_solution(cell):
        return "written" if is_grade(cell) else "answer"
    if is_grade(cell):
        return "check"
    return "given" if cell.cell_type == "code" else "text"


def points(cell: NotebookNode) -> float:
    """What a check or a written answer is worth."""
    return cell.metadata.nbgrader.points


@dataclass(frozen=True)
class Master:
    """A checked master. Every cell's `id` is its nbgrader `grade_id`."""

    name: str
    notebook: NotebookNode
    files: dict[str, bytes] = field(default_factory=dict)  # Data that it names, by relative path.

    def cells(self, kind: str) -> list[NotebookNode]:
        """The cells with one role, in order."""
        return [cell for cell in self.notebook.cells if role(cell) == kind]

    @cached_property
    def answers(self) -> dict[str, list[NotebookNode]]:
        """For each check, the answer cells between it and the check before."""
        answers: dict[str, list[NotebookNode]] = {}
        pending: list[NotebookNode] = []
        for cell in self.notebook.cells:
            if role(cell) == "answer":
                pending.append(cell)
            elif role(cell) == "check":
                answers[cell.id], pending = pending, []
        return answers

    @cached_property
    def models(self) -> dict[str, list[str]]:
        """For each check, the code of its answer cells."""
        return {check: [cell.source for cell in cells] for check, cells in self.answers.items()}

    def asked_for(self, check: NotebookNode) -> list[str]:
        """The names that a question's answer must set."""
        models = self.models[check.id]
        defined = {name for model in models for name in names.binds(model) - names.imported(model)}
        return sorted(defined & names.reads(check.source))

    @cached_property
    def public_files(self) -> dict[str, bytes]:
        """The data files that the students' version names, and that students therefore get."""
        return {name: self.files[name] for name in self.handout.metadata.coursekit.get("files", [])}

    @cached_property
    def handout(self) -> NotebookNode:
        """The students' version: the same cells without answers, hidden tests or rubrics."""
        notebook = copy.deepcopy(self.notebook)
        for step in (
            preprocessors.ClearMarkScheme(enforce_metadata=False),
            preprocessors.ClearSolutions(),
            preprocessors.ClearHiddenTests(),
            preprocessors.ClearOutput(),
            preprocessors.LockCells(),
        ):
            notebook, _ = step.preprocess(notebook, {})
        for cell in notebook.cells:
            cell.source = cell.source.rstrip()
            if role(cell) in ("answer", "check"):
                # Lets "Run All" and nbval carry on past a question that is not answered yet.
                cell.metadata.tags = sorted({*cell.metadata.get("tags", []), "raises-exception"})
            if role(cell) == "check":
                # Folded to its first line, so that the hints are not read before they are needed.
                code = _enclosed(cell.source, self.asked_for(cell), self.models[cell.id])
                cell.source = f"# Run this cell to check your answer.\n{code}".rstrip()
                cell.metadata.jupyter = {"source_hidden": True}
            if role(cell) == "written":
                cell.pop("attachments", None)
        notebook, _ = preprocessors.ComputeChecksums().preprocess(notebook, {})
        notebook.metadata.coursekit = {"assignment": self.name, "digest": content_digest(notebook)}
        if public := files_named(self.files, [cell.source for cell in notebook.cells]):
            notebook.metadata.coursekit.files = {n: file_digest(self.files[n]) for n in public}
        return notebook


def _enclosed(code: str, wanted: list[str], models: list[str]) -> str:
    """A check inside a function, so that its names never replace a student's own.

    Where the answer is still missing it gives a hint, and not a traceback.
    """
    if not re.search(r"^[^#\s]", code, re.MULTILINE):
        return code
    call = "_check()"
    if "checks" in names.reads(code):
        functions = re.findall(r"^(?:def|class) (\w+)", "\n".join(models), re.MULTILINE)
        if functions and "by_hand" not in code:
            hint = f'checks.require(False, "{UNFINISHED}")'
            call = f"try:\n    {call}\nexcept NotImplementedError:\n    {hint}"
        for name in (name for name in reversed(wanted) if name not in functions):
            hint = f'"Set `{name}` in the cell above, and run it."'
            call = f'checks.require("{name}" in globals(), {hint})\n{call}'
    return f"def _check():\n{textwrap.indent(code, '    ')}\n\n\n{call}"


def master_names(course: Path) -> list[str]:
    """The names of the masters in a course folder."""
    found = sorted(path.stem for path in (course / "solutions").glob("*.ipynb"))
    if not found:
        raise ValueError(
            f"There are no homework masters in {course / 'solutions'}. Change to your course's "
            "folder. If it has none, add them with `coursekit init . --solutions path/to/clone`."
        )
    return found


def load_master(course: Path, name: str) -> Master:
    """Read `solutions/NAME.ipynb`, refusing one that would leak an answer or grade wrongly."""
    name = Path(name).name.removesuffix(".ipynb")
    if name not in (known := master_names(course)):
        raise ValueError(f"There is no homework {name!r}. Choose from: {', '.join(known)}.")
    try:
        source = nbformat.read(course / "solutions" / f"{name}.ipynb", as_version=4)
        cells = [_completed(cell, number) for number, cell in enumerate(source.cells, 1)]
        notebook = nbformat.v4.new_notebook(metadata={"kernelspec": KERNEL})
        notebook.cells = cells
        MetadataValidator().validate_nb(notebook)
        master = Master(name, notebook, read_files(course / "solutions", [c.source for c in cells]))
        if not master.cells("check"):
            raise ValueError("it has no check cell")
        for question, answers in master.answers.items():
            if not answers:
                raise ValueError(f"the check {question!r} has no answer cell of its own before it")
        for cell in (cell for cell in cells if role(cell) in ("answer", "check")):
            try:
                names.parse(cell.source)
            except SyntaxError as error:
                raise ValueError(f"the cell {cell.id!r} has a syntax error: {error}") from None
        _ = master.handout
    except (AttributeError, TypeError) as error:
        raise ValueError(
            f"solutions/{name}.ipynb cannot be used: it is not a notebook, or some cell's nbgrader "
            "metadata has the wrong form."
        ) from error
    except (ValueError, RuntimeError, ValidationError, nbformat.ValidationError) as error:
        reason = str(error).splitlines()[0].rstrip(".")
        raise ValueError(f"solutions/{name}.ipynb cannot be used: {reason}.") from error
    return master


def _completed(cell: NotebookNode, number: int) -> NotebookNode:
    """The cell with nbgrader's remaining fields filled in, so that authors need not type them."""
    fields = {
        "grade_id": f"cell-{cell.get('id', number)}"[:64],
        **cell.metadata.get("nbgrader", {}),
    }
    defaults = {"grade": "points" in fields, "solution": False, "task": False, "schema_version": 3}
    fields = defaults | fields | {"locked": not fields.get("solution", False)}
    cell.metadata = nbformat.from_dict({"nbgrader": fields, "tags": cell.metadata.get("tags", [])})
    if not cell.metadata.tags:
        del cell.metadata["tags"]
    cell.id = fields["grade_id"]
    reserved = cell.id in FIRST_COLUMNS + LAST_COLUMNS
    if reserved or not re.fullmatch(r"[A-Za-z][\w-]{0,63}", cell.id, re.ASCII):
        raise ValueError(f"cell {number} needs another grade_id than {cell.id!r}")
    if fields["task"]:
        raise ValueError(f"cell {number} is a task; make it a manually graded answer")
    for region, roles in REGIONS.items():
        # nbgrader leaves the answer in place if a marker is mistyped.
        loosely = rf"[#=\s]*(?:begin|end)[ _]*{region[:4]}\w*(?: \w+)?\W*"
        markers = [line for line in cell.source.splitlines() if re.fullmatch(loosely, line, re.I)]
        pairs = [f"BEGIN {region}", f"END {region}"] * (len(markers) // 2)
        if [marker.strip("#= \t\n") for marker in markers] != pairs:
            raise ValueError(f"in cell {number}, BEGIN {region} and END {region} do not pair up")
        if markers and role(cell) not in roles:
            raise ValueError(
                f"cell {number} has BEGIN {region} without the nbgrader metadata that goes with "
                "it. See book/guide/writing-homework.md"
            )
    if role(cell) == "written" and "BEGIN MARK SCHEME" not in cell.source:
        raise ValueError(f"the written question {cell.id!r} has no MARK SCHEME")
    return cell
