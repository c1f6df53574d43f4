"""A tiny course, and a way to hand in its homework."""

import copy
import csv
import json

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from typer.testing import CliRunner

from coursekit.course.cli import app
from coursekit.course.homework.arrange import Work
from coursekit.course.homework.grading import job_of, result_of
from coursekit.course.homework.master import load_master
from coursekit.course.homework.running.sandbox import Sandbox
from coursekit.course.homework.running.scoring import score
from coursekit.course.homework.submissions import notebooks

RIGHT = {
    "double-answer": "def double(x):\n    return 2 * x",
    "square-answer": "def square(x):\n    return x * x",
    "both-answer": "def both(x):\n    return double(x) + total",
    "why": "Because it adds x to x.",
}


def question(name, body, points, visible, hidden):
    source = f"def {name}(x):\n    ### BEGIN SOLUTION\n    return {body}\n    ### END SOLUTION"
    check = (
        f"checks.close(checks.by_hand({name}, 3), {visible}, 'Try 3 by hand.')\n"
        "### BEGIN HIDDEN TESTS\n"
        f"checks.close({name}(7001), {hidden}, 'Wrong for another number.')\n"
        "### END HIDDEN TESTS"
    )
    answer = {"grade_id": f"{name}-answer", "solution": True}
    return [
        new_markdown_cell(f"## Write {name} ({points} points)", id=f"ask-{name}"),
        new_code_cell(source, metadata={"nbgrader": answer}),
        new_code_cell(check, metadata={"nbgrader": {"grade_id": name, "points": points}}),
    ]


def tiny_master():
    written = {"grade_id": "why", "solution": True, "points": 2}
    items = "- 1.5 points: Secret rubric.\n- 0.5 points: Brief.\n- Spelling costs nothing."
    rubric = f"Model prose.\n=== BEGIN MARK SCHEME ===\n{items}\n=== END MARK SCHEME ==="
    return new_notebook(
        cells=[
            new_code_cell("from coursekit.course import checks\ntotal = 10", id="setup"),
            *question("double", "x + x", 1, 6, 14002),
            *question("square", "x**2", 2, 9, 49014001),
            *question("both", "total + double(x)", 4, 16, 14012),
            new_markdown_cell("## Why? (2 points)", id="ask-why"),
            new_markdown_cell(rubric, metadata={"nbgrader": written}),
        ]
    )


class Course:
    """A course folder holding the homework "tiny"."""

    def __init__(self, folder):
        self.folder, self.inbox, self.out = folder, folder / "inbox", folder / "graded" / "tiny"
        self.master_path = self.save(tiny_master(), folder / "solutions" / "tiny.ipynb")
        self.master = load_master(folder, "tiny")

    def rewrite(self, change):
        """Change the master's cells in place, or replace them with what `change` returns."""
        master = nbformat.read(self.master_path, as_version=4)
        master.cells = change(master.cells) or master.cells
        nbformat.write(master, self.master_path)
        self.master = load_master(self.folder, "tiny")

    def ask(self, model, check, given="pass"):
        """Make the master one question, "q"."""
        cells = [
            new_code_cell(f"import numpy as np\nfrom coursekit.course import checks\n{given}"),
            new_code_cell(model, metadata={"nbgrader": {"grade_id": "q-answer", "solution": True}}),
            new_code_cell(check, metadata={"nbgrader": {"grade_id": "q", "points": 1}}),
        ]
        self.rewrite(lambda _: cells)

    def answers(self, notebook, helpers=None, **limits):
        """What the grader makes of each answer, without the gradebook."""
        work = Work(self.master, notebooks.read(json.dumps(notebook).encode()))
        verdict, _ = score(job_of(work, helpers or {}, {}), Sandbox(**limits))
        return result_of(work, helpers or {}, verdict)[0]["answers"]

    def notebook(self, **changes):
        """The handout, answered correctly but for `changes`: double="..." and so on."""
        notebook = copy.deepcopy(self.master.handout)
        for cell in notebook.cells:
            if cell.id in RIGHT or cell.id == "q-answer":
                cell.source = changes.get(cell.id.removesuffix("-answer"), RIGHT.get(cell.id))
        return notebook

    def save(self, content, path):
        path = self.inbox / path
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else nbformat.writes(content), "utf-8")
        return path

    def run(self, *words):
        with pytest.MonkeyPatch.context() as patch:
            patch.chdir(self.folder)
            return CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)

    def grade(self, *options):
        return self.run("grade", "tiny", self.inbox, *options)

    def do(self, *words):
        """Run a command that must succeed, and return what it printed."""
        run = self.run(*words)
        assert run.exit_code == 0, run.output
        return run.output

    def refuses(self, *words):
        """Run a command that must stop, and return its message."""
        run = self.run(*words)
        assert run.exit_code == 1, run.output
        return run.output

    def totals(self):
        return {r["student"]: r["total"] for r in self.table() if r["status"] != "duplicate"}

    def row(self, student):
        return next(row for row in self.table() if row["student"] == student)

    def page(self, name):
        return (self.out / name).read_text("utf-8")

    def table(self, name="grades.csv"):
        with (self.out / name).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path)


@pytest.fixture(scope="module")
def shared_course(tmp_path_factory):
    return Course(tmp_path_factory.mktemp("course"))
