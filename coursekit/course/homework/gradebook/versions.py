"""Which of a student's submissions counts."""

import json

NOT_RUN = {"status": "not run yet", "notes": ["Run `coursekit grade` again."], "answers": {}}
ZIP_CLOCK = 2  # A zip file keeps dates to this many seconds.


def in_order(rows: list[dict], wanted: str | None) -> list[dict]:
    """The submissions with their results. First is the one that counts, then the newest."""
    rows = _newest_first([row | json.loads(row["result"] or json.dumps(NOT_RUN)) for row in rows])
    usable = [row for row in rows if row["answers"] or row["status"] == NOT_RUN["status"]]
    asked = [row for row in rows if row["content"] == wanted]
    chosen = (asked or [row for row in usable if not row.get("is_blank")] or usable or rows)[0]
    others = [row for row in rows if row is not chosen]
    later = [row for row in rows[: rows.index(chosen)] if row["batch"] > chosen["batch"]]
    remarks = [] if asked else _remarks(chosen, later, others)
    # Downloads may have been graded in the wrong order.
    is_in_doubt = not (asked or chosen["attempt"]) and any(
        row["modified"] > chosen["modified"] + ZIP_CLOCK > ZIP_CLOCK
        and row["batch"] < chosen["batch"]
        and not row.get("is_blank")
        for row in others
    )
    if is_in_doubt:
        remarks.append("It is dated before a version that it replaced. Choose with `adjust --use`.")
    found = {"is_latest": not later, "is_in_doubt": is_in_doubt}
    return [chosen | found | {"notes": chosen["notes"] + remarks}, *others]


def _newest_first(rows: list[dict]) -> list[dict]:
    """By arrival, except that Canvas's own numbers order its files."""
    rows = sorted(rows, key=lambda row: (row["batch"], row["modified"], row["file"]), reverse=True)
    numbered = iter(sorted((r for r in rows if r["attempt"]), key=lambda row: -row["attempt"]))
    return [next(numbered) if row["attempt"] else row for row in rows]


def _remarks(chosen: dict, later: list[dict], others: list[dict]) -> list[str]:
    def passes(row: dict) -> int:
        return sum(bool(answer.get("passed")) for answer in row["answers"].values())

    remarks = [
        f"A later file, {row['file']}, was passed over "
        f"({'blank' if row['answers'] else row['status']})."
        for row in later
    ]
    better = (
        row for row in others if row["batch"] == chosen["batch"] and passes(row) > passes(chosen)
    )
    return remarks + [f"{row['file']} came with it, and passes more checks." for row in better]
