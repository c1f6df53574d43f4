"""Adding a download to the gradebook. What is there already stays."""

import io
import json
import zipfile
from collections.abc import Iterable
from pathlib import Path

from coursekit.course.homework.gradebook.store import Gradebook, now
from coursekit.course.homework.gradebook.versions import ZIP_CLOCK
from coursekit.course.homework.master import digest, file_digest, file_digests
from coursekit.course.homework.submissions import Submission

NOTEBOOK, HELPERS = "notebook.ipynb", "files/"


def receive(
    book: Gradebook, name: str, found: Iterable[Submission], source: Path, handed_in: str | None
) -> list[str]:
    """Store the submissions that are new, and return remarks for the instructor."""
    before = book.submissions(name)
    known = {(row["handle"], row["content"], row["attempt"], row["file"]): row for row in before}
    batch = last_batch(book, name) + 1
    common: dict = {"source": digest(str(source.resolve())), "seen": batch}
    remarks: list[str] = []
    with book.db:
        for each in found:
            owner = each.owner
            helpers = file_digests(each.helpers)
            content = digest(file_digest(each.content), helpers, str(each.problem))
            if row := known.get((owner.handle, content, owner.attempt, each.file)):
                book.change("submissions", {"id": row["id"]}, late=owner.late, **common)
                remarks += _if_handed_in_again(row, each, before)
                continue
            number = book.add(
                "submissions",
                **{"homework": name, "handle": owner.handle, "name": owner.name, "file": each.file},
                **{"content": content, "attempt": owner.attempt, "late": owner.late},
                **{"modified": each.modified, "received": now(), "batch": batch, **common},
                result=each.problem and json.dumps(unreadable(*each.problem.args)),
            )
            book.add("notebooks", submission=number, archive=None if each.problem else _pack(each))
        remarks += _reconcile(book, name, batch, common["source"])
        if handed_in:
            remarks.append(_date(book, name, batch, handed_in))
    return remarks


def last_batch(book: Gradebook, name: str) -> int:
    """The number of the last run of `grade` that was given a download."""
    return max((row["seen"] for row in book.rows("submissions", homework=name)), default=0)


def withdraw(book: Gradebook, name: str) -> list[dict]:
    """Take back the submissions of the last download that added any, and return them."""
    batch = max((row["batch"] for row in book.submissions(name)), default=0)
    if not batch:
        raise ValueError(f"No download of {name} is left to take back.")
    rows = [row for row in book.submissions(name) if row["batch"] == batch]
    with book.db:
        book.change("submissions", {"homework": name, "batch": batch}, withdrawn=True)
    return rows


def _date(book: Gradebook, name: str, batch: int, handed_in: str) -> str:
    """Date a download's new work or, if it has none, all of it. For Canvas, only what is late."""
    rows = [row for row in book.submissions(name) if row["seen"] == batch]
    rows = [row for row in rows if row["batch"] == batch] or rows
    rows = [row for row in rows if row["late"] or not row["attempt"]]
    for row in rows:
        book.change("submissions", {"id": row["id"]}, handed_in=handed_in)
    return f"Submissions dated {handed_in[:16]}: {len(rows)}."


def unreadable(status: str, reason: str) -> dict:
    """The result of a file that cannot be graded."""
    return {"status": status, "notes": [reason], "answers": {}, "is_blank": True}


def unpack(book: Gradebook, submission: int) -> tuple[bytes, dict[str, bytes]] | None:
    """A stored notebook and its helper files."""
    query = "SELECT archive FROM notebooks WHERE submission = ?"
    if (content := book.db.execute(query, [submission]).fetchone()[0]) is None:
        return None
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        files = {name.removeprefix(HELPERS): archive.read(name) for name in archive.namelist()[1:]}
        return archive.read(NOTEBOOK), files


def _pack(submission: Submission) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(NOTEBOOK, submission.content)
        for name, data in submission.helpers.items():
            archive.writestr(HELPERS + name, data)
    return content.getvalue()


def _if_handed_in_again(row: dict, each: Submission, before: list[dict]) -> list[str]:
    """An earlier version has turned up, with a later date than the one that replaced it."""
    later = [r for r in before if r["handle"] == row["handle"] and r["batch"] > row["batch"]]
    is_newest = later and all(each.modified > other["modified"] + ZIP_CLOCK for other in later)
    if not is_newest or each.modified == row["modified"] or row["attempt"]:
        return []
    return [
        f"{each.file} is a version that was replaced, but it has a later date. If it should count, "
        f"run `coursekit adjust` with --use {row['content'][:8]}."
    ]


def _reconcile(book: Gradebook, name: str, batch: int, source: str) -> list[str]:
    """Recognise a notebook that has only moved, been renamed or lost its anonymity."""
    rows = book.submissions(name)
    new = [row for row in rows if row["batch"] == batch]
    by_content = {(row["handle"], row["content"], row["attempt"]): row for row in new}
    by_date = {(row["content"], row["modified"]): row for row in new}
    by_attempt = {row["attempt"]: row for row in new if row["handle"].startswith("canvas:")}
    remarks = []
    for old in (row for row in rows if row["seen"] < batch):
        is_gone = old["source"] == source and old["handle"].startswith(("file:", "section:"))
        twin = by_content.get((old["handle"], old["content"], old["attempt"]))
        if is_gone and not twin and (twin := by_date.pop((old["content"], old["modified"]), None)):
            remarks.append(
                f"{old['file']} was renamed {twin['file']}. {_hand_over(book, old, twin)}"
            )
        if twin:
            kept = {key: old[key] for key in ("batch", "received", "handed_in")}
            book.change("submissions", {"id": twin["id"]}, **kept)
        elif old["handle"].startswith("anonymous:") and old["attempt"] in by_attempt:
            book.add("links", handle=old["handle"], same_as=by_attempt[old["attempt"]]["handle"])
        is_not_work = old["result"] and json.loads(old["result"])["status"] == "no notebook"
        if twin or (is_gone and is_not_work):
            book.remove("submissions", id=old["id"])
            book.remove("notebooks", submission=old["id"])
    return remarks


def _hand_over(book: Gradebook, old: dict, new: dict) -> str:
    """Give a renamed file's new owner its earlier versions, and what was decided of them."""
    own = {"homework": old["homework"], "handle": old["handle"]}
    for row in book.rows("submissions", **own, file=old["file"]):
        book.change("submissions", {"id": row["id"]}, handle=new["handle"], name=new["name"])
        for question, answer in json.loads(row["result"] or "{}").get("answers", {}).items():
            about = own | {"question": question, "answer": answer["digest"]}
            for table in ("marks", "tickets"):
                book.change(table, about, handle=new["handle"])
    decisions = book.rows("adjustments", homework=old["homework"], content=old["content"])
    for row in (row for row in decisions if row["kind"] not in ("due", "excuse")):
        book.add("adjustments", **row | {"id": None, "handle": new["handle"]})
        if row["kind"] != "undo":
            book.remove("adjustments", id=row["id"])
    stays = any(row["kind"] in ("due", "excuse") for row in decisions)
    return "Its marks follow it" + (", but an extension or excuse does not." if stays else ".")
