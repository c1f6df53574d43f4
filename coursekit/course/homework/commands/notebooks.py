"""The commands that run notebooks: `assign`, `grade` and `gradescope`."""

import os
from contextlib import closing
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from coursekit.course.homework.commands.shared import (
    WHEN,
    Book,
    Name,
    opened,
    parse_time,
    say,
)
from coursekit.course.homework.gradebook import TERM


class NamedBy(StrEnum):
    """What names a student, in folders that could be sections."""

    file = "file"
    folder = "folder"


def assign(
    names: Annotated[
        list[str] | None, typer.Argument(help="Homework to regenerate; all of it if omitted.")
    ] = None,
) -> None:
    """Prove the masters in solutions/, and regenerate the students' versions in exercises/."""
    from concurrent.futures import ThreadPoolExecutor

    from coursekit.course.homework.handouts import write_handout
    from coursekit.course.homework.master import Master, load_master, master_names
    from coursekit.course.homework.proof import prove
    from coursekit.course.homework.running.sandbox import Sandbox
    from coursekit.course.homework.running.workers import Judges

    course, problems = Path.cwd(), []
    names = names or master_names(course)
    # Only your own code runs here. A sandbox, where there is one, shows what grading will see.
    sandbox = Sandbox(private=_private(course))
    sandbox = Sandbox(confined=False) if sandbox.obstacle() else sandbox
    count = min(os.cpu_count() or 1, len(names))

    def proved(name: str) -> Master:
        master = load_master(course, name)
        prove(master, lambda job: judges.score(job)[0])
        return master

    with ThreadPoolExecutor(count) as pool, closing(Judges(sandbox, count)) as judges:
        for proof in [pool.submit(proved, name) for name in names]:
            try:
                master = proof.result()
                state = "written" if write_handout(master, course) else "up to date"
                files = f", with {', '.join(master.public_files)}" if master.public_files else ""
                typer.echo(f"exercises/{master.name}.ipynb: {state}{files}")
            except ValueError as problem:
                problems.append(str(problem))
    if problems:
        raise ValueError("\n".join(problems))


def grade(
    name: Name,
    submissions: Annotated[
        Path | None, typer.Argument(help="A folder or zip file of notebooks, to add to those held.")
    ] = None,
    gradebook: Annotated[Path, typer.Option(help="The folder of the term's gradebook.")] = TERM,
    out: Annotated[
        Path | None, typer.Option(help="Keep this homework apart, with a gradebook of its own.")
    ] = None,
    handed_in: Annotated[
        str | None, typer.Option(help=f"When the new, late work came in, {WHEN}")
    ] = None,
    named_by: Annotated[
        NamedBy | None, typer.Option(help="Whether a file or its folder names the student.")
    ] = None,
    hide_names: Annotated[
        bool | None, typer.Option("--hide-names/--show-names", help="On the marking page.")
    ] = None,
    jobs: Annotated[
        int | None, typer.Option(min=1, help="Submissions at once.", show_default="one a core")
    ] = None,
    timeout: Annotated[
        float | None, typer.Option(min=1, help="Processor seconds for a cell.", show_default="30")
    ] = None,
    memory: Annotated[
        int | None, typer.Option(min=512, help="Megabytes for a submission.", show_default="2048")
    ] = None,
    unconfined: Annotated[
        bool,
        typer.Option("--unconfined", help="Let students' code reach your files and network."),
    ] = False,
) -> None:
    """Grade a class. Run it again to resume, to add late work or to merge marks."""
    from dataclasses import replace

    from coursekit.course.homework.running.sandbox import Sandbox
    from coursekit.course.homework.running.workers import Judges

    course, folder, time = Path.cwd(), out or gradebook, parse_time(handed_in)
    if out and gradebook != TERM:
        raise ValueError("--out makes a gradebook of its own, so give it or --gradebook, not both.")
    if submissions and folder.resolve().is_relative_to(submissions.resolve()):
        raise ValueError(f"{folder} is inside the submissions. Give the grades a folder elsewhere.")
    sandbox = Sandbox(
        confined=not unconfined, private=(*_private(course), folder, submissions or folder)
    )
    # The judges start now, and get ready while the rest is imported.
    with closing(Judges(sandbox, jobs or os.cpu_count() or 1)) as judges:
        from coursekit.course.homework import publishing
        from coursekit.course.homework.gradebook import adoption, intake
        from coursekit.course.homework.grading import Grader
        from coursekit.course.homework.master import load_master
        from coursekit.course.homework.submissions import find_submissions

        master = load_master(course, name)
        name = master.name
        sandbox.require_working()
        with opened(folder, may_be_new=bool(submissions), name="" if out else name) as book:
            remarks: list[str] = []
            if out and book.folder == out:
                adoption.keep_apart(book, name)
            if not (submissions or book.submissions(name)):
                raise ValueError(f"{folder} holds no work for {name}. Give the submissions too.")
            options: dict = {"seconds": timeout, "memory": memory, "hide_names": hide_names}
            settings = book.homework(name) | {k: v for k, v in options.items() if v is not None}
            publishing.merge_sheets(book, name)  # A faulty sheet is reported before the long run.
            judges.sandbox = replace(
                sandbox, seconds=settings["seconds"], memory_mb=settings["memory"]
            )
            grader = Grader(book, master, judges)
            before = publishing.automatic_scores(book, name)
            if submissions:
                found = find_submissions(submissions, name, named_by or "")
                remarks += intake.receive(book, name, found, submissions, time)
            with book.db:
                book.add("homework", **settings)
            grader.grade_all()
            remarks += publishing.changes(before, publishing.automatic_scores(book, name))
            say(publishing.publish(book, name) + remarks)


def gradescope(
    name: Name,
    package: Annotated[
        list[str] | None, typer.Option(help="A further package that students may import.")
    ] = None,
    gradebook: Book = TERM,
) -> None:
    """Write a Gradescope autograder for a homework. It holds the solutions, so keep it private."""
    from coursekit.course.homework.gradebook.folder import Folder
    from coursekit.course.homework.lms.gradescope import autograder
    from coursekit.course.homework.master import load_master, points

    master = load_master(Path.cwd(), name)
    with opened(gradebook, may_be_new=True) as book:
        content = autograder(master, Path.cwd(), package or [])
        path = Folder(book.folder).write(f"{master.name}-autograder.zip", content)
    automatic, written = (sum(map(points, master.cells(kind))) for kind in ("check", "written"))
    say(
        [
            f"Wrote {path}.",
            f"Give the autograder {automatic:g} points, and manual grading {written:g}.",
        ]
    )


def _private(course: Path) -> tuple[Path, ...]:
    return course, course / "solutions", course / ".git", course / TERM
