"""The class report: which questions were hard and why, and which submissions need a look."""

import statistics
from collections import Counter

from coursekit.course.homework import pages
from coursekit.course.homework.gradebook.standing import Standing
from coursekit.course.homework.gradebook.store import Question
from coursekit.course.homework.pages.similarity import leads


def page(name: str, questions: list[Question], standings: list[Standing]) -> bytes:
    """The report as a web page."""
    graded = [standing for standing in standings if standing.lines]
    hardest, written = [], []
    for place, question in enumerate(questions if graded else []):
        lines = [standing.lines[place] for standing in graded]
        if not question.is_written:
            wrong = [line for line in lines if line.points < question.points]
            hints = Counter(line.answer.get("hint", "") for line in wrong)
            hardest.append((1 - len(wrong) / len(lines), question, hints))
        elif given := [line.points for line in lines if not line.is_waiting]:
            written.append((question, round(statistics.fmean(given), 2), len(given)))
    scores = [standing.points(written=False) for standing in graded]
    noted = [
        each for each in standings if each.submission and (each.notes or each.status != "graded")
    ]
    noted += [each for each in standings if not each.submission and each.notes]
    return pages.render(
        "report",
        title=f"{name}: class report",
        scores=scores,
        median=statistics.median(scores) if scores else 0,
        hardest=sorted(hardest, key=lambda row: row[0]),
        written=written,
        flagged=sorted(noted, key=lambda each: not each.undecided),
        missing=[each.person.label for each in standings if each.status == "missing"],
        several=[each for each in standings if each.others],
        leads=leads(standings),
    )
