"""The commands that keep the term's gradebook."""

from pathlib import Path
from typing import Annotated

import typer

from coursekit.course.homework.commands.shared import (
    WHEN,
    Book,
    Name,
    Student,
    known,
    opened,
    parse_time,
    republish,
    say,
)
from coursekit.course.homework.gradebook import TERM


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
    from coursekit.course.homework.gradebook.people import People
    from coursekit.course.homework.lms.exchange import take_roster

    with opened(gradebook, may_be_new=True) as book:
        take_roster(book, file, homework and known(book, homework))
        count = sum(bool(each.entry) for each in People(book).enrolled)
        say([f"The roster has {count} students.", *republish(book)])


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
    policy: dict = {"due": parse_time(time), "penalty": penalty, "most": most}
    with opened(gradebook, may_be_new=True, name=name) as book:
        name = known(book, name)
        settings = book.homework(name) | {k: v for k, v in policy.items() if v is not None}
        with book.db:
            book.add("homework", **settings)
        cost = "Each day begun after that costs {penalty:g}%, up to {most:g}%.".format(**settings)
        cost = cost if settings["penalty"] else "Late work loses nothing."
        say([f"{name} is due at {settings['due'][:16]}. {cost}", *republish(book, name)])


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
    changes |= {"due": parse_time(extend), "handed_in": parse_time(handed_in)}
    with opened(gradebook, name=name) as book:
        name = known(book, name)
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
        remarks = republish(book, name)
        if (total or 0) > (full := book.full_marks(name)) > 0:
            remarks.append(f"That is more than the full marks of {full:g}.")
        say([*adjustments.described(adjustments.standing_of(book, name, student)), *remarks])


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
    with opened(gradebook) as book:
        people = People(book)
        person = people.find(student)
        with book.db:
            if same_as is not None:
                adjustments.link(book, person, people.find(same_as))
            else:
                (adjustments.drop if drop else adjustments.restore)(book, person)
        say([f"The class now has {len(People(book).enrolled)} students.", *republish(book)])


def withdraw(name: Name, gradebook: Book = TERM) -> None:
    """Take back the last download that added work to a homework. Grading it again restores it."""
    from coursekit.course.homework.gradebook import intake

    with opened(gradebook, name=name) as book:
        rows = intake.withdraw(book, name := known(book, name))
        say(
            [
                f"Submissions taken back: {len(rows)}, such as {rows[0]['file']}.",
                *republish(book, name),
            ]
        )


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

    with opened(gradebook, name=name) as book:
        if (name := known(book, name)) not in book.graded():
            raise ValueError(f"{name} has not been graded in {gradebook}. Run `coursekit grade`.")
        worksheet = exchange.take_roster(book, sheet, name, may_be_plain=False) if sheet else None
        remarks = republish(book, name)
        say(exchange.write_upload(book, name, worksheet, column) + remarks)


def adopt(
    folders: Annotated[list[Path], typer.Argument(help="Folders that `grade --out` wrote.")],
    gradebook: Annotated[Path, typer.Option(help="The folder of the term's gradebook.")] = TERM,
) -> None:
    """Add homework that was graded apart to the term's gradebook."""
    from coursekit.course.homework import publishing
    from coursekit.course.homework.gradebook import adoption

    with opened(gradebook, may_be_new=True) as book:
        for folder in folders:
            for name in adoption.adopt(book, folder, Path.cwd()):
                say(publishing.publish(book, name))
