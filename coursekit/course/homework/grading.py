"""Grading every notebook that the gradebook holds for a homework."""

import json
import os
from dataclasses import replace

from tqdm import tqdm

from coursekit.course.files import files_under
from coursekit.course.homework import answers, proof
from coursekit.course.homework.arrange import Work, is_this_assignment
from coursekit.course.homework.gradebook import format_one, intake
from coursekit.course.homework.gradebook.store import Gradebook
from coursekit.course.homework.master import Master, digest, file_digest, file_digests
from coursekit.course.homework.outline import outline
from coursekit.course.homework.pages import rich
from coursekit.course.homework.running.sandbox import PACKAGE, site_folders
from coursekit.course.homework.running.steps import Job, Score, Verdict
from coursekit.course.homework.running.workers import Judges
from coursekit.course.homework.submissions import notebooks
from coursekit.course.homework.submissions.files import Unreadable


def read_work(master: Master, content: bytes) -> Work:
    """A handed-in notebook, matched with the master."""
    notebook = notebooks.read(content)
    if not is_this_assignment(master, notebook):
        raise Unreadable("wrong assignment", f"This notebook is not {master.name}.")
    return Work(master, notebook)


def job_of(work: Work, helpers: dict[str, bytes], habits: dict[str, list[str]]) -> Job:
    """What a judge needs. The instructor's data come before a student's file of the same name."""
    master = work.master
    return Job(work.scripts, master.models, helpers | master.public_files, master.files, habits)


def result_of(work: Work, helpers: dict[str, bytes], verdict: Verdict) -> tuple[dict, dict]:
    """What the gradebook keeps of a graded notebook: its answers, and those again as HTML."""
    found, shown = {}, rich.outputs(work)
    files = file_digests(helpers)
    code = answers.code(work)
    for check in work.master.cells("check"):
        score = verdict.scores[check.id]
        doubt, cells = ("", []) if score.passed else answers.second_thoughts(work, check, score)
        doubt = doubt if answers.is_explained(work, score.doubt) else score.doubt or doubt
        found[check.id] = {
            "digest": digest(code[check.id], cells, files),
            "typed": digest(code[check.id]),
            "text": code[check.id],
            "elsewhere": [cell for cell in cells if cell != code[check.id]],
            **{"passed": score.passed, "hint": score.hint, "doubt": doubt},
        }
    for question, prose in answers.written(work).items():
        strays = [answers.own_words(work, piece) for piece in prose.strays]
        pictures = [prose.attachments, *(piece.cell.attachments for piece in prose.strays)]
        shown["answers"][question] = rich.prose(work, prose)
        found[question] = {
            "digest": digest(
                prose.text, strays, rich.used_pictures([prose.text, *strays], pictures)
            ),
            "typed": digest(prose.text),
            "text": rich.without_pictures("\n\n".join([prose.text, *strays])).strip(),
            "is_blank": not (prose.text or strays),
        }
    status = "out of time" if verdict.out_of_time else "graded"
    return {
        "status": status,
        "notes": work.notes,
        "answers": found,
        "is_blank": work.is_blank,
    }, shown


class Grader:
    """Runs work, except work whose verdict the gradebook already has."""

    def __init__(self, book: Gradebook, master: Master, judges: Judges) -> None:
        self.book, self.master, self.judges = book, master, judges
        sandbox = judges.sandbox
        # A new package, or a new release of one, can change a verdict.
        packages = [sorted(os.listdir(path)) for path in site_folders() if os.path.isdir(path)]
        packages = [[name for name in names if name != "__pycache__"] for names in packages]
        library = [file_digest(path.read_bytes()) for path in files_under(PACKAGE)]
        self._machine = digest(
            packages, library, sandbox.seconds, sandbox.memory_mb, sandbox.confined
        )
        job = proof.job_for(master, proof.model_script(master))
        key = self._key(job)
        model = self._recall(key) or judges.score(job)[0]
        proof.require_full_marks(master, model, "nobody was graded")
        self._remember(key, model)
        self._habits = model.habits
        self._setting = digest(key, master.notebook.cells)

    def grade_all(self) -> None:
        """Bring every result up to date. Until the last is ready, the old ones all stand."""
        name = self.master.name
        rows = [r for r in self.book.submissions(name) if r["setting"] != self._setting]
        jobs = {}
        for row in rows:
            if not isinstance(loaded := self._load(row), tuple):
                continue
            job = job_of(*loaded, self._habits)
            row["job"] = self._key(job)
            if not self._recall(row["job"]):
                jobs[row["job"]] = job
        running = self.judges.score_all(jobs)
        for key, verdict in tqdm(running, "Grading", len(jobs), unit="notebook", disable=not jobs):
            self._remember(key, verdict)
        with self.book.db:
            self.book.set_questions(name, outline(self.master))
            for row in rows:
                self._record(row)
        format_one.carry_over(self.book, name)

    def _load(self, row: dict) -> tuple[Work, dict[str, bytes]] | Unreadable | None:
        if (stored := intake.unpack(self.book, row["id"])) is None:
            return None
        try:
            return read_work(self.master, stored[0]), stored[1]
        except Unreadable as problem:
            return problem

    def _record(self, row: dict) -> None:
        match self._load(row):
            case Unreadable() as problem:
                result, shown = intake.unreadable(*problem.args), None
            case (work, helpers):
                verdict = self._recall(row["job"])
                assert verdict
                result, shown = result_of(work, helpers, verdict)
            case _:
                return
        self.book.change(
            "submissions", {"id": row["id"]}, setting=self._setting, result=json.dumps(result)
        )
        self.book.change("notebooks", {"submission": row["id"]}, shown=json.dumps(shown))

    def _key(self, job: Job) -> str:
        files = [file_digests(job.files), file_digests(job.master_files)]
        return digest(self._machine, job.scripts, job.models, files)

    def _recall(self, key: str) -> Verdict | None:
        for row in self.book.rows("runs", job=key):
            saved = Verdict(**json.loads(row["verdict"]))
            return replace(
                saved, scores={name: Score(*each) for name, each in saved.scores.items()}
            )
        return None

    def _remember(self, key: str, verdict: Verdict) -> None:
        with self.book.db:
            self.book.add("runs", job=key, verdict=json.dumps(vars(verdict)))
