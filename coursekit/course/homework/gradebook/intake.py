"""Adding a download to the gradebook. What is there already stays."""

import io
import json
import zipfile
from collections.abc import Iterable
from pathlib import Path

from coursekit.course.homework.gradebook.store import Gradebook, now
from coursekit.course.homework.master import digest, file_digest
from coursekit.course.homework.submissions import Submission

NOTEBOOK, HELPERS = "notebook.ipynb", "files/"


def receive(
    book: Gradebook, name: str, found: Iterable[Submission], source: Path, handed_in: str | None
) -> list[str]:
    """Store the submissions that are new, and return remarks for the instructor."""
    before = book.rows("submissions", homework=name)
    known = {(row["handle"], row["content"], row["attempt"], row["file"]): row for row in before}
    batch = max((row["seen"] for row in before), default=0) + 1
    common: dict = {"source": digest(str(source.resolve())), "seen": batch}
    remarks: list[str] = []
    with book.db:
        for each in found:
            owner = each.owner
            helpers = {path: file_digest(data) for path, data in each.helpers.items()}
            content = digest(file_digest(each.content), helpers, str(each.problem))
            if row := known.get((owner.handle, content, owner.attempt, each.file)):
                book.change("submissions", {"id": row["id"]}, late=owner.late, **common)
                remarks += _if_handed_in_again(book, row, each, before, batch)
                continue
            # Canvas says which of its files are late, and a date is meant for those.
            is_dated = owner.late or not owner.attempt
            number = book.add(
                "submissions",
                **{"homework": name, "handle": owner.handle, "name": owner.name, "file": each.file},
                **{"content": content, "attempt": owner.attempt, "late": owner.late},
                **{"modified": each.modified, "received": now(), "batch": batch, **common},
                handed_in=handed_in if is_dated else None,
                result=each.problem and json.dumps(unreadable(*each.problem.args)),
            )
            book.add("notebooks", submission=number, archive=None if each.problem else _pack(each))
        remarks += _reconcile(book, name, batch, common["source"])
    return remarks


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


def _if_handed_in_again(
    book: Gradebook, row: dict, each: Submission, before: list[dict], batch: int
) -> list[str]:
    """An earlier version has turned up, with a later date than the one that replaced it."""
    later = [r for r in before if r["handle"] == row["handle"] and r["batch"] > row["batch"]]
    is_newest = later and all(each.modified > other["modified"] + 2 for other in later)
    if not is_newest or each.modified == row["modified"] or row["attempt"]:
        return []
    return [
        f"{each.file} is a version that was replaced, but it has a later date. If it should count, "
        f"run `coursekit adjust` with --use {row['content'][:8]}."
    ]


def _reconcile(book: Gradebook, name: str, batch: int, source: str) -> list[str]:
    """Recognise a notebook that has only moved, been renamed or lost its anonymity."""
    rows = book.rows("submissions", homework=name)
    new = [row for row in rows if row["batch"] == batch]
    by_content = {(row["handle"], row["content"], row["attempt"]): row for row in new}
    by_date = {(row["content"], row["modified"]): row for row in new}
    by_attempt = {row["attempt"]: row for row in new if row["handle"].startswith("canvas:")}
    handles = [row["handle"] for row in rows]
    remarks = []
    for old in (row for row in rows if row["seen"] < batch):
        is_gone = old["source"] == source and old["handle"].startswith(("file:", "section:"))
        twin = by_content.get((old["handle"], old["content"], old["attempt"]))
        if is_gone and not twin and handles.count(old["handle"]) == 1:
            twin = by_date.pop((old["content"], old["modified"]), None)
            if twin:
                remarks.append(f"{old['file']} was renamed {twin['file']}. Its marks follow it.")
                for table in ("marks", "tickets", "adjustments"):
                    book.change(
                        table, {"homework": name, "handle": old["handle"]}, handle=twin["handle"]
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
