"""A Gradescope autograder: writing its zip file, and the program that it runs there."""

import json
import sys
import tempfile
from importlib.metadata import distributions
from pathlib import Path

from coursekit.course.files import replace, zipped
from coursekit.course.homework import proof
from coursekit.course.homework.grading import job_of, read_work, result_of
from coursekit.course.homework.master import Master, load_master
from coursekit.course.homework.outline import outline
from coursekit.course.homework.running import scoring
from coursekit.course.homework.running.sandbox import Sandbox
from coursekit.course.homework.running.steps import Verdict
from coursekit.course.homework.submissions import Submission, of_one_student
from coursekit.course.homework.submissions.files import Unreadable, listing
from coursekit.course.homework.submissions.owners import Owner

SCRIPTS = ("setup.sh", "run_autograder")
# Three runs of a notebook fit in Gradescope's 10 minutes, and one beside the judge in its 768 MB.
SANDBOX = Sandbox(seconds=20, memory_mb=560, confined=False, user="student", deadline=170)
NEEDED = (
    "nbgrader",
    "psutil",
    "filelock",
    "beautifulsoup4",
    "nh3",
    "latex2mathml",
    "mdit-py-plugins",
)


def autograder(master: Master, course: Path, packages: list[str]) -> bytes:
    """The zip file. It installs the same releases of Python and its packages as are here."""
    from coursekit.course.distribution import write_wheel

    python = "~={}.{}.{}".format(*sys.version_info)
    installed = {
        each.name.lower(): each.version for each in distributions() if "+" not in each.version
    }
    installed.pop("resampling-coursekit", None)
    files = {name: (Path(__file__).parent / name).read_text("utf-8").encode() for name in SCRIPTS}
    with tempfile.TemporaryDirectory() as folder:
        wheel = write_wheel(Path(folder))
        files[wheel.name] = wheel.read_bytes()
    texts = {
        "python-version": [python],
        "requirements.txt": [*NEEDED, *packages],
        "constraints.txt": [f"{name}=={version}" for name, version in sorted(installed.items())],
    }
    files |= {name: "\n".join([*lines, ""]).encode() for name, lines in texts.items()}
    notebook = f"{master.name}.ipynb"
    private = master.files | {notebook: (course / "solutions" / notebook).read_bytes()}
    return zipped(files | {f"solutions/{name}": data for name, data in private.items()}, SCRIPTS)


def prove(root: Path) -> None:
    """While Gradescope builds its image, stop if the master does not pass there."""
    master = _master(root)
    verdict, _ = scoring.score(proof.job_for(master, proof.model_script(master)), SANDBOX)
    proof.require_full_marks(master, verdict, "the autograder was not built")
    replace(root / "source" / "habits.json", json.dumps(verdict.habits).encode())


def run(root: Path) -> None:
    """Grade the submission, and write results.json."""
    path = root / "results" / "results.json"
    unfinished = "The autograder ran out of time or memory. Please ask your instructor to look."
    replace(path, json.dumps({"score": 0, "output": unfinished}).encode())
    replace(path, json.dumps(_results(_master(root), root), indent=1).encode())


def _master(root: Path) -> Master:
    (path,) = (root / "source" / "solutions").glob("*.ipynb")
    return load_master(root / "source", path.stem)


def _results(master: Master, root: Path) -> dict:
    with listing(root / "submission") as files:
        own = [(file, Owner("file:student", "student", file.path)) for file in files]
        found: list[Submission] = list(of_one_student(own)) if own else []
    works, problems = [], ["No .ipynb file was handed in."]
    for each in sorted(found, key=lambda each: (each.modified, each.file), reverse=True):
        try:
            if each.problem:
                raise each.problem
            works.append((read_work(master, each.content), each))
        except Unreadable as problem:
            problems.append(f"{each.file}: {problem.args[1]}")
    if not works:
        return {"score": 0, "output": f"{problems[-1]} Please hand in {master.name}.ipynb."}
    work, chosen = min(works, key=lambda pair: pair[0].is_blank)
    habits = json.loads((root / "source" / "habits.json").read_bytes())
    verdict, visible = scoring.score(job_of(work, chosen.helpers, habits), SANDBOX)
    assert visible
    answers = result_of(work, chosen.helpers, verdict)[0]["answers"]
    return {
        "output": f"{chosen.file} was graded. Scores appear when your instructor publishes them.",
        "stdout_visibility": "hidden",
        "tests": _tests(master, answers, visible),
    }


def _tests(master: Master, answers: dict, visible: Verdict) -> list[dict]:
    """What a student sees at once comes from a run that met no hidden test."""
    questions = [(n, each) for n, each in enumerate(outline(master), 1) if not each.is_written]
    tests, problems, doubts = [], [], []
    for number, question in questions:
        answer, seen = answers[question.id], visible.scores[question.id]
        look = " (needs a look)" if answer["doubt"] else ""
        tests.append(
            {
                **{"name": question.title + look, "number": str(number), "output": answer["hint"]},
                **{"score": question.points * answer["passed"], "max_score": question.points},
                **{"status": "passed" if answer["passed"] else "failed"},
                "visibility": "after_published",
            }
        )
        words = " ".join(dict.fromkeys([seen.hint, seen.doubt])).strip()
        problems += [] if seen.passed else [f"{question.title}: {words}"]
        doubts += [f"{question.title}: {answer['doubt']}"] if look else []
    summaries = [("Visible checks", "visible", problems)]
    summaries += [("For the instructor: mark these by hand", "hidden", doubts)] if doubts else []
    return [
        {
            **{"name": name, "visibility": visibility, "status": "failed" if lines else "passed"},
            **{"score": 0, "max_score": 0},  # Every test needs a score, if there is no total.
            "output": "\n".join(lines) or "No problem found so far.",
        }
        for name, visibility, lines in summaries
    ] + tests


if __name__ == "__main__":
    {"prove": prove, "run": run}[sys.argv[1]](Path("/autograder"))
