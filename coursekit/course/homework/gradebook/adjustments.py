"""An instructor's decisions about one student: overrides, extensions, and who is who."""

from coursekit.course.homework.gradebook.people import People, Person
from coursekit.course.homework.gradebook.standing import Standing, standings
from coursekit.course.homework.gradebook.store import Gradebook, now


def standing_of(book: Gradebook, name: str, student: str) -> Standing:
    """The grade of the student whom an instructor names."""
    people = People(book)
    person = people.find(student)
    if person.is_dropped:
        raise ValueError(f"{person.label} was dropped. `coursekit student --undo` takes that back.")
    found = (each for each in standings(book, name, people) if each.person is person)
    return next(found, Standing(person, "missing"))


def set_score(
    book: Gradebook, name: str, standing: Standing, question: str, **mark: float | str | None
) -> None:
    """Override the mark for one answer. `mark` holds its points, reason and perhaps a comment."""
    lines = {line.question.id: line for line in standing.lines}
    if not lines:
        raise ValueError(f"{standing.person.label} has no graded notebook. Set --total instead.")
    if question not in lines:
        raise ValueError(f"There is no question {question!r}. Choose from: {', '.join(lines)}.")
    line = lines[question]
    if not 0 <= float(mark["points"] or 0) <= line.question.points:
        raise ValueError(f"Give {question} a score from 0 to {line.question.points:g}.")
    if mark.get("comment") is None:
        mark["comment"] = line.mark["comment"]
    about = {"handle": standing.submission["handle"], "answer": line.answer["digest"]}
    about |= {"source": "`coursekit adjust`", "base": len(line.history), "time": now()}
    book.add("marks", homework=name, question=question, **about, **mark)


def record(
    book: Gradebook, name: str, standing: Standing, kind: str, value: str, reason: str
) -> None:
    """Add one adjustment to a student's homework."""
    if kind == "use":
        value = _version(standing, value)
    if kind == "handed_in" and not standing.submission:
        raise ValueError(f"{standing.person.label} has handed nothing in. Grade their work first.")
    if kind == "undo":
        for line in (line for line in standing.lines if line.mark["reason"]):
            before: dict = next((m for m in reversed(line.history) if not m["reason"]), {})
            mark = {"points": before.get("points"), "comment": before.get("comment", "")}
            set_score(book, name, standing, line.question.id, reason="", **mark)
    handle = standing.person.handles[0]  # The roster's, if they are on it.
    about = {"handle": handle, "content": standing.submission.get("content"), "time": now()}
    book.add("adjustments", homework=name, kind=kind, value=value, reason=reason, **about)


def described(standing: Standing) -> list[str]:
    """A student's record for one homework."""
    total = "no total" if standing.total is None else f"total {standing.total:g}"
    so_far = " so far" if standing.undecided else ""
    return [
        f"{standing.person.label}: {standing.status}, {total}{so_far}.",
        *standing.notes,
        *versions(standing),
    ]


def versions(standing: Standing) -> list[str]:
    """A line for each of a student's submissions, the one that counts first."""
    rows = filter(None, [standing.submission, *standing.others])
    return [f"{r['content'][:8]}  {r['file']}, {r['status']}, added {r['received']}" for r in rows]


def _version(standing: Standing, text: str) -> str:
    rows = filter(None, [standing.submission, *standing.others])
    found = {row["content"] for row in rows if text in (row["file"], row["content"][:8])}
    if len(found) != 1:
        raise ValueError("\n".join(["Give --use the code of one version:", *versions(standing)]))
    return found.pop()


def link(book: Gradebook, person: Person, other: Person) -> None:
    """Count one name's work as another's."""
    if person is other:
        raise ValueError(f"Both names are already {person.label}.")
    book.add("links", handle=person.key, same_as=other.handles[0], by_hand=True)


def drop(book: Gradebook, person: Person) -> None:
    """Leave someone out of every table and upload. Their work is kept."""
    for handle in person.handles:
        book.add("dropped", handle=handle)


def restore(book: Gradebook, person: Person) -> None:
    """Take back a drop, or else the links that were made to this student by hand."""
    for handle in person.handles:
        if person.is_dropped:
            book.remove("dropped", handle=handle)
        else:
            book.remove("links", handle=handle, by_hand=True)
