"""Writing a homework's tables and pages from the gradebook, and saying what is left to do."""

import shlex
from collections import Counter

from coursekit.course.homework.gradebook import TERM, exports, sheets
from coursekit.course.homework.gradebook.folder import Folder
from coursekit.course.homework.gradebook.people import People
from coursekit.course.homework.gradebook.standing import Standing, standings
from coursekit.course.homework.gradebook.store import Gradebook
from coursekit.course.homework.pages import feedback, marking, report


def merge_sheets(book: Gradebook, name: str) -> list[str]:
    """Take in the marks from the sheets in a homework's folder."""
    return sheets.Sheets(Folder(book.folder_of(name))).merge_into(book, name)


def automatic_scores(book: Gradebook, name: str) -> dict[int, tuple[str, float]]:
    """The student and the automatic score of each submission that counts."""
    found = (each for each in standings(book, name, People(book)) if each.lines)
    return {
        each.submission["id"]: (each.person.label, each.points(written=False)) for each in found
    }


def changes(before: dict[int, tuple[str, float]], after: dict[int, tuple[str, float]]) -> list[str]:
    """A remark on the scores that have moved, though the notebook is the same."""
    moved = [
        f"{student} {before[number][1]:g} to {score:g}"
        for number, (student, score) in after.items()
        if number in before and before[number][1] != score
    ]
    return [f"Regrading changed automatic scores: {'; '.join(moved)}."] if moved else []


def publish(book: Gradebook, name: str, quietly: bool = False) -> list[str]:
    """Merge the mark sheets, write everything afresh, and return a summary or only warnings."""
    folder, people = Folder(book.folder_of(name)), People(book)
    # A sheet from a lost gradebook, or from another computer's, finds its answers by these.
    sheets.issue_tickets(book, name, standings(book, name, people))
    marked = sheets.Sheets(folder)
    remarks = marked.merge_into(book, name)
    found = standings(book, name, people)
    sheets.issue_tickets(book, name, found)
    marked.rewrite(found)

    questions = book.questions(name)
    folder.write("grades.csv", exports.grades_csv(questions, found))
    folder.write("marking.html", marking.page(book, name, found))
    folder.write("report.html", report.page(name, questions, found))
    pages = {
        f"feedback/{feedback.file_name(each.person)}": each for each in found if each.submission
    }
    folder.keep_only("feedback", pages)  # First, so that no old page is ever taken for another's.
    for page, standing in pages.items():
        folder.write(page, feedback.page(book, name, standing))
    term = Folder(book.folder)
    term.write("totals.csv", exports.totals_csv(book, people))

    if folder.path != term.path:
        astray = (path for path in term.path.iterdir() if "marks" in path.name.lower())
        remarks += [f"{path} was not merged. Move it to its homework's folder." for path in astray]
    for path in folder.displaced + term.displaced:
        remarks.append(
            f"Your edited file is kept as {path}, but its edits do not count. To change a score "
            "for good, use `coursekit adjust`."
        )
    return remarks if quietly else [*_summary(book, name, found), *remarks]


def _summary(book: Gradebook, name: str, found: list[Standing]) -> list[str]:
    statuses = Counter(each.status for each in found)
    statuses["duplicate"] = sum(
        bool(other["answers"]) and other["seen"] == each.submission["seen"]
        for each in found
        for other in each.others
    )
    counts = ", ".join(f"{count} {status}" for status, count in (+statuses).most_common())
    lines = [f"{name}: {counts or 'nobody graded'}."]
    lines.append(f"Wrote grades.csv, report.html and feedback/ in {book.folder_of(name)}.")
    waiting = [line for each in found if each.undecided for line in each.lines if line.is_waiting]
    if written := sum(line.question.is_written for line in waiting):
        lines.append(f"Written answers still to mark: {written}.")
    if looks := len(waiting) - written:
        lines.append(f"Code answers that the grader is not sure of: {looks}.")
    if waiting:
        where = "" if book.folder == TERM else f" --gradebook {shlex.quote(str(book.folder))}"
        command = f"coursekit grade {name}{where}"
        lines.append(f"Mark them in marking.html or marks.csv, then run `{command}`.")
    others = [each for each in found if each.undecided > sum(x.is_waiting for x in each.lines)]
    if others:
        lines.append(
            f"Students whose file or date needs a decision: {len(others)}. See report.html."
        )
    undated = [each for each in found if each.lines and not each.late.is_dated]
    if book.homework(name)["penalty"] and undated:
        lines.append(
            f"Submissions with no time of handing in, which count as on time: {len(undated)}. "
            "Times come from Moodle's worksheet, or from --handed-in."
        )
    return lines
