"""What the grader is asked to run, and what comes of it."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

HIDDEN_TESTS = re.compile(r"^.*BEGIN HIDDEN TESTS(?s:.*?)END HIDDEN TESTS.*$", re.MULTILINE)
STOPPED_EARLY = "A cell stopped before its last definition, at:"
# Habits: ways for an answer to have a say in its own check. They are fine if the master has them.
ALTERS = "alters its arguments"
JUDGES = "returns an object whose methods the check calls, as in `found.equals(expected)`"


class Step(NamedTuple):
    """One cell to run.

    kind     | source
    given    | The master's code. The sandbox runs the student's edit, `own`, if there is one
    display  | A given cell that is run only if the student's code needs it
    stub     | An answer cell that was left as it was handed out
    answer   | An answer cell that was filled in
    extra    | Any other code of the student's
    model    | The master's answer, in place of a wrong one that later answers build on
    check    | The check for `question`
    """

    kind: str
    source: str = ""
    own: str | None = None
    question: str = ""


class Outcome(NamedTuple):
    """How a step ended."""

    error: str = ""
    message: str = ""  # Safe to show to the student.
    quoted: str = ""  # A fuller message with words from the sandbox, which may hold hidden data.
    doubt: str = ""  # Why this might have gone better on the student's own computer.
    hidden: bool = False  # Whether it was a hidden test that failed.


class Score(NamedTuple):
    """The verdict on one autograded question."""

    passed: bool
    hint: str = ""
    doubt: str = ""  # For the marker: why a person should decide.
    detail: str = ""  # For the marker: the error in full, which may quote hidden data.
    failed_visibly: bool = False
    is_unset: bool = False  # The answer's name had no value, and no error explains why.


@dataclass(frozen=True)
class Job:
    """One notebook, ready to be scored."""

    scripts: list[list[Step]]  # The student's own order first, if it is not the master's.
    models: dict[str, list[str]]  # The master's answer cells, by question.
    files: dict[str, bytes] = field(default_factory=dict)  # Put beside the student's code.
    master_files: dict[str, bytes] = field(default_factory=dict)  # Put beside the checks.
    habits: dict[str, list[str]] | None = None  # The master's. None if this is the master.


@dataclass(frozen=True)
class Verdict:
    """What a job came to."""

    scores: dict[str, Score]
    habits: dict[str, list[str]] = field(default_factory=dict)  # By question.
    faults: tuple[str, ...] = ()  # Errors in the master's given cells.
    out_of_time: bool = False
