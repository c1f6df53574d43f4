"""How late a submission was, and what that costs.

A file's own date is never used, since downloading or copying it changes that.
"""

import math
from dataclasses import dataclass
from datetime import datetime, timedelta


@dataclass(frozen=True)
class Lateness:
    """Days begun after the due date, and the share of full marks lost. None is for not known."""

    days: int | None = None
    share: float | None = 0
    is_dated: bool = False  # Whether there is any evidence of when it came.


def lateness(work: dict, moodle: dict | None, changes: dict, policy: dict) -> Lateness:
    """`moodle` is the student's row of Moodle's times, and `changes` their adjustments by kind."""
    is_extended = "due" in changes
    due = changes["due"]["value"] if is_extended else policy["due"]
    time, may_be_late = work["handed_in"], work["late"]
    if changes.get("handed_in", {}).get("content") == work["content"]:
        time = changes["handed_in"]["value"]
    if moodle and not time:
        # Moodle's time is that of the last upload. An earlier one can only have been sooner.
        may_be_late, last = True, moodle["handed_in"]
        time = last if work["is_latest"] or (last and due and last <= due) else None
    is_dated = bool(time or moodle or work["attempt"])
    if not due:
        return Lateness(is_dated=is_dated)
    if time:
        delay = datetime.fromisoformat(time) - datetime.fromisoformat(due)
        days = max(math.ceil(delay / timedelta(days=1)), 0)
    elif not may_be_late or (is_extended and work["received"] <= due):
        days = 0
    elif work["late"] and policy["penalty"] >= policy["most"] and not is_extended:
        return Lateness(None, policy["most"] / 100, is_dated)  # However late it was.
    else:
        return Lateness(None, None if policy["penalty"] else 0, is_dated)
    return Lateness(days, min(policy["penalty"] * days, policy["most"]) / 100, is_dated)
