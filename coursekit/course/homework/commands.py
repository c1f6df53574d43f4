"""The commands for homework. Each imports its tools when it runs, so that `--help` is quick."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from coursekit.course.homework.gradebook.store import Gradebook

TERM = Path("graded")
Name = Annotated[str, typer.Argument(help="The homework, such as hw3-bootstrap.")]
Student = Annotated[str, typer.Argument(help="A name as in grades.csv, an id or an email address.")]
Book = Annotated[Path, typer.Option("--gradebook", "--out", help="The gradebook's folder.")]
WHEN = 'such as "2027-02-01 17:00". A day alone means its last minute.'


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

    course, folder, time = Path.cwd(), out or gradebook, _time(handed_in)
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
        with _opened(folder, may_be_new=bool(submissions), name="" if out else name) as book:
            remarks: list[str] = []
            if out and book.folder == out:
                adoption.keep_apart(book, name)
            if not (submissions or book.rows("submissions", homework=name)):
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
            _say(publishing.publish(book, name) + remarks)


def roster(
    file: Annotated[
        Path, typer.Argument(help="Canvas's gradebook, Moodle's worksheet, or a list of names.")
    ],
    homework: Annotated[
        str | None, typer.Option(help="The homework that a Moodle worksheet is for.")
    ] = None,
    gradebook: Book = TERM,
) -> None:
    """Add the class's students, so that those who hand in nothing are listed too."""
    from coursekit.course.homework.lms.exchange import take_roster

    with _opened(gradebook, may_be_new=True) as book:
        take_roster(book, file, homework and _known(book, homework))
        _say([f"The roster has {len(book.rows('roster'))} students.", *_republish(book)])


def due(
    name: Name,
    time: Annotated[str, typer.Argument(help=f"When it is due, {WHEN}")],
    penalty: Annotated[
        float | None, typer.Option(min=0, max=100, help="Per cent of full marks a day late.")
    ] = None,
    most: Annotated[
        float | None, typer.Option(min=0, max=100, help="The largest penalty, in per cent.")
    ] = None,
    gradebook: Book = TERM,
) -> None:
    """Set a homework's due date and late penalty."""
    policy: dict = {"due": _time(time), "penalty": penalty, "most": most}
    with _opened(gradebook, may_be_new=True, name=name) as book:
        name = _known(book, name)
        settings = book.homework(name) | {k: v for k, v in policy.items() if v is not None}
        with book.db:
            book.add("homework", **settings)
        cost = "Each day begun after that costs {penalty:g}%, up to {most:g}%.".format(**settings)
        cost = cost if settings["penalty"] else "Late work loses nothing."
        _say([f"{name} is due at {settings['due'][:16]}. {cost}", *_republish(book, name)])


def adjust(
    name: Name,
    student: Student,
    question: Annotated[str | None, typer.Option(help="The column that --score is for.")] = None,
    score: Annotated[float | None, typer.Option(min=0, help="A new score for it.")] = None,
    comment: Annotated[str | None, typer.Option(help="A comment on it, for the student.")] = None,
    total: Annotated[
        float | None, typer.Option(min=0, help="The total, after any penalty.")
    ] = None,
    extend: Annotated[str | None, typer.Option(help=f"Their own due date, {WHEN}")] = None,
    handed_in: Annotated[str | None, typer.Option(help="When their work came in.")] = None,
    use: Annotated[str | None, typer.Option(help="The version of their work that counts.")] = None,
    excuse: Annotated[bool, typer.Option("--excuse", help="Leave it out of their term.")] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Take back all of these.")] = False,
    reason: Annotated[str, typer.Option(help="Why. The student does not see this.")] = "",
    gradebook: Book = TERM,
) -> None:
    """Show a student's record, or override a score, grant an extension or excuse them."""
    from coursekit.course.homework import publishing
    from coursekit.course.homework.gradebook import adjustments

    if (question is None) != (score is None) or (comment and not question):
        raise ValueError("--question and --score go together, and --comment goes with them.")
    if (question or total is not None or excuse) and not reason.strip():
        raise ValueError('An override is kept with its reason. Add one, as in --reason "regrade".')
    if total is not None and not total < 10**6:
        raise ValueError("Give --total a number of points.")
    changes = {"undo": undo or None, "use": use, "total": total, "excuse": excuse or None}
    changes |= {"due": _time(extend), "handed_in": _time(handed_in)}
    with _opened(gradebook, name=name) as book:
        name = _known(book, name)
        book.homework(name)
        publishing.merge_sheets(book, name)
        with book.db:
            for kind, value in (pair for pair in changes.items() if pair[1] is not None):
                standing = adjustments.standing_of(book, name, student)
                text = f"{value:g}" if kind == "total" else str(value)
                adjustments.record(book, name, standing, kind, text, reason)
            if question:
                standing = adjustments.standing_of(book, name, student)
                mark = {"points": score, "reason": reason, "comment": comment}
                adjustments.set_score(book, name, standing, question, **mark)
        remarks = _republish(book, name)
        _say([*adjustments.described(adjustments.standing_of(book, name, student)), *remarks])


def student(
    student: Student,
    same_as: Annotated[str | None, typer.Option(help="The student whose work this is.")] = None,
    drop: Annotated[bool, typer.Option("--drop", help="Leave them out from now on.")] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Take back a drop or a link.")] = False,
    gradebook: Book = TERM,
) -> None:
    """Say that two names are one student, or drop a name from the class. No work is deleted."""
    from coursekit.course.homework.gradebook import adjustments
    from coursekit.course.homework.gradebook.people import People

    if sum([same_as is not None, drop, undo]) != 1:
        raise ValueError("Give one of --same-as, --drop and --undo.")
    with _opened(gradebook) as book:
        people = People(book)
        person = people.find(student)
        with book.db:
            if same_as is not None:
                adjustments.link(book, person, people.find(same_as))
            else:
                (adjustments.drop if drop else adjustments.restore)(book, person)
        _say([f"The class now has {len(People(book).enrolled)} students.", *_republish(book)])


def export(
    name: Name,
    sheet: Annotated[
        Path | None, typer.Argument(help="Canvas's exported gradebook, or Moodle's worksheet.")
    ] = None,
    column: Annotated[str | None, typer.Option(help="The assignment's name in Canvas.")] = None,
    gradebook: Book = TERM,
) -> None:
    """Write the grades and the feedback to upload to Canvas or Moodle."""
    from coursekit.course.homework.lms import exchange

    with _opened(gradebook, name=name) as book:
        if (name := _known(book, name)) not in book.graded():
            raise ValueError(f"{name} has not been graded in {gradebook}. Run `coursekit grade`.")
        worksheet = exchange.take_roster(book, sheet, name) if sheet else None
        remarks = _republish(book, name)
        _say(exchange.write_upload(book, name, worksheet, column) + remarks)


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
    with _opened(gradebook, may_be_new=True) as book:
        content = autograder(master, Path.cwd(), package or [])
        path = Folder(book.folder).write(f"{master.name}-autograder.zip", content)
    automatic, written = (sum(map(points, master.cells(kind))) for kind in ("check", "written"))
    _say(
        [
            f"Wrote {path}.",
            f"Give the autograder {automatic:g} points, and manual grading {written:g}.",
        ]
    )


def adopt(
    folders: Annotated[list[Path], typer.Argument(help="Folders that `grade --out` wrote.")],
    gradebook: Annotated[Path, typer.Option(help="The folder of the term's gradebook.")] = TERM,
) -> None:
    """Add homework that was graded apart to the term's gradebook."""
    from coursekit.course.homework import publishing
    from coursekit.course.homework.gradebook import adoption

    with _opened(gradebook, may_be_new=True) as book:
        for folder in folders:
            for name in adoption.adopt(book, folder, Path.cwd()):
                _say(publishing.publish(book, name))


COMMANDS = (assign, grade, roster, due, adjust, student, export, gradescope, adopt)


@contextmanager
def _opened(folder: Path, may_be_new: bool = False, name: str = "") -> Iterator["Gradebook"]:
    from coursekit.course.homework.gradebook import adoption

    if not (may_be_new or folder.exists()):
        raise ValueError(f"There is no gradebook in {folder}. Grade some submissions first.")
    with adoption.gradebook_in(folder, Path.cwd()) as book:
        if name:
            _say(adoption.adopt_beside(book, Path(name).name.removesuffix(".ipynb"), Path.cwd()))
        yield book


def _known(book: "Gradebook", name: str) -> str:
    """A homework's name, which the gradebook or solutions/ must have."""
    from coursekit.course.homework.master import load_master

    return name if name in book.graded() else load_master(Path.cwd(), name).name


def _republish(book: "Gradebook", name: str = "") -> list[str]:
    """Write one homework's files again, or every one's, and return any warnings."""
    from coursekit.course.homework import publishing

    names = [each for each in book.graded() if name in ("", each)]
    return [line for each in names for line in publishing.publish(book, each, quietly=True)]


def _private(course: Path) -> tuple[Path, ...]:
    return course, course / "solutions", course / ".git", course / TERM


def _time(text: str | None) -> str | None:
    if text is None:
        return None
    try:
        time = datetime.fromisoformat(text if ":" in text else f"{text.strip()} 23:59")
    except ValueError:
        raise ValueError(f"{text!r} is not a time. Give the year first, {WHEN}") from None
    local = time.astimezone().replace(tzinfo=None) if time.tzinfo else time
    return local.isoformat(" ", "seconds")


def _say(lines: list[str]) -> None:
    for line in lines:
        typer.echo(line)
