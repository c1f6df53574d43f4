"""Scoring one notebook: which cells run, and what a failed check comes to."""

import contextlib
import tempfile
from collections.abc import Iterator
from pathlib import Path

from coursekit.course import checks
from coursekit.course.homework.running import chance, names
from coursekit.course.homework.running.judge import Judge
from coursekit.course.homework.running.kernel import OUT_OF_TIME
from coursekit.course.homework.running.sandbox import Sandbox
from coursekit.course.homework.running.session import write_files
from coursekit.course.homework.running.steps import (
    ALTERS,
    HIDDEN_TESTS,
    JUDGES,
    Job,
    Outcome,
    Score,
    Step,
    Verdict,
)

FOLLOWED_THROUGH = "Right once an earlier answer is corrected, so that mistake counts only once."
NOT_ANSWERED = "Not answered."
OWN = ("answer", "extra")


def score(job: Job, sandbox: Sandbox) -> tuple[Verdict, Verdict | None]:
    """The verdict, and that of the visible checks alone if they had to be run by themselves.

    Code that has met hidden data can repeat it in any later error. So feedback quotes an error
    only from a rehearsal: a run of the visible checks in a sandbox that never meets hidden data.
    """
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder), chance.repeatable():
        write_files(Path(folder), job.master_files)
        scripts = [_without_idle_cells(script) for script in job.scripts]
        rehearsals: list[_Run] = []
        # Rehearsals also choose between two scripts. And runs under one account share a disk,
        # so there a rehearsal is clean only if it comes first.
        for script in scripts if len(scripts) > 1 or sandbox.user else []:
            rehearsals.append(_Run(job, script, sandbox, is_rehearsal=True))
            if not rehearsals[-1].failed:
                break
        best = min(rehearsals, key=lambda run: len(run.failed), default=None)
        final = _Run(job, scripts[rehearsals.index(best) if best else 0], sandbox)
        visible = best.verdict(None, []) if best else None
        if not best and (unclear := list(filter(final.needs_rehearsal, final.failed))):
            best = _Run(job, scripts[0], sandbox, is_rehearsal=True, until=unclear[-1])
    return final.verdict(best, rehearsals), visible


def questions(script: list[Step]) -> Iterator[tuple[Step, list[Step]]]:
    """Each check, with the steps that run between the check before and it."""
    steps: list[Step] = []
    for step in script:
        if step.kind == "check":
            yield step, steps
            steps = []
        else:
            steps.append(step)


def _is_choice(check: Step) -> bool:
    return "checks.choice(" in check.source


def _without_idle_cells(script: list[Step]) -> list[Step]:
    """Drop the display-only cells that no code depends on. They take most of a notebook's time."""
    wanted = {name for step in script if step.kind in OWN for name in names.reads(step.source)}
    wanted |= {name for step in script if step.own for name in names.reads(step.own)}
    modules = {name for s in script if s.kind == "given" for name in names.imported(s.source)}
    kept = []
    for step in reversed(script):
        if step.kind == "display":
            if not wanted & (names.binds(step.source) | (names.alters(step.source) - modules)):
                continue
            wanted |= names.reads(step.source)
        kept.append(step)
    return kept[::-1]


class _Run:
    """One script in one sandbox, charging each mistake to one question only."""

    def __init__(
        self,
        job: Job,
        script: list[Step],
        sandbox: Sandbox,
        is_rehearsal: bool = False,
        until: str = "",
    ) -> None:
        if is_rehearsal:
            script = [step._replace(source=HIDDEN_TESTS.sub("", step.source)) for step in script]
        self.job, self.script, self.is_rehearsal = job, script, is_rehearsal
        self.outcomes: dict[str, Outcome] = {}
        self.habits: dict[str, list[str]] = {}
        self._doubts: list[str] = []  # From every cell so far.
        self._corrections: list[Step] = []
        self._has_met_secrets = False  # Hidden data, or a model answer.
        self._trusted: set[str] = set()  # Questions that failed before it had.
        models = [model for cells in job.models.values() for model in cells]
        self._judge = Judge(sandbox, job.files, models)
        with contextlib.closing(self._judge):
            for check, steps in questions(script):
                self.outcomes[check.question] = self._question(check, steps)
                if check.question == until:
                    break
        self.failed = [question for question, outcome in self.outcomes.items() if outcome.error]

    def _question(self, check: Step, steps: list[Step]) -> Outcome:
        outcome = self._attempt(check, steps)
        is_answered = any(step.kind in OWN for step in steps)
        # A choice builds on nothing, and a second try would be a second guess.
        if outcome.error and is_answered and self._corrections and not _is_choice(check):
            self._judge.save()
            self._has_met_secrets = True
            retried = self._attempt(check, self._corrections + steps)
            if retried.error:
                self._judge.restore()
                outcome = retried._replace(doubt=retried.doubt or outcome.doubt)
            else:
                self._corrections, outcome = [], Outcome(message=FOLLOWED_THROUGH)
        if outcome.error and not self.is_rehearsal:
            self._corrections += self._models(check)
        if outcome.error == "Unset" and not is_answered:
            return outcome._replace(message=NOT_ANSWERED, quoted="")
        return outcome

    def _attempt(self, check: Step, steps: list[Step]) -> Outcome:
        """Run a question's cells and then its check, which alone decides the outcome."""
        ran = [(step.kind, self._judge.run(step)) for step in steps]
        doubts = [outcome.doubt for _, outcome in ran if outcome.doubt]
        self._doubts += doubts
        verdict = self._check(check)
        is_trusted = not (self._has_met_secrets or verdict.hidden)
        self._has_met_secrets |= bool(HIDDEN_TESTS.search(check.source))
        if not verdict.error:
            return verdict
        (self._trusted.add if is_trusted else self._trusted.discard)(check.question)
        # A wrong number is wrong whatever went missing in other questions. An error may not be.
        doubts = [
            verdict.doubt,
            *(doubts if verdict.error == "CheckFailed" else self._doubts[::-1]),
        ]
        errors = [outcome for kind, outcome in ran if outcome.error and kind == "answer"]
        # An answer that never got its value is better explained by what stopped it.
        cause = errors[0] if errors and verdict.error == "Unset" else verdict
        if cause.error == "NotImplementedError" or cause.message == checks.UNFINISHED:
            cause = Outcome("Unset", checks.UNFINISHED)
        return cause._replace(doubt=next(filter(None, doubts), ""))

    def _check(self, check: Step) -> Outcome:
        verdict = self._judge.run(check)
        habits = self.habits[check.question] = sorted(self._judge.habits)
        if verdict.error or self.job.habits is None:
            return verdict
        odd = set(habits) - set(self.job.habits.get(check.question, ()))
        if JUDGES in odd:
            hint = "This is not the kind of value that was asked for."
            return Outcome(
                "CheckFailed", hint, doubt=f"Unlike the master's, it {JUDGES}.", hidden=True
            )
        if ALTERS not in odd:
            return verdict
        # It must be right about the data that it was given, not about what it left there.
        self._has_met_secrets |= bool(HIDDEN_TESTS.search(check.source))
        return self._judge.run(check, write_back=False)

    def _models(self, check: Step) -> list[Step]:
        """The master's answer, if later work builds on it. A choice's key is never sent."""
        later = self.script[self.script.index(check) + 1 :]
        used = {name for step in later for name in names.reads(step.source)}
        models = self.job.models[check.question]
        if _is_choice(check) or not any(used & names.binds(m) for m in models):
            return []
        return [Step("model", model) for model in models]

    def needs_rehearsal(self, question: str) -> bool:
        """Whether there is more to say of a failure than this run can be trusted to."""
        outcome = self.outcomes[question]
        if not outcome.error or outcome.hidden or question in self._trusted:
            return False
        return outcome.quoted not in ("", outcome.message) or self._may_quote(question)

    def _may_quote(self, question: str) -> bool:
        """Whether a visible check may have put a student's own words in its hint."""
        check = next(step.source for step in self.script if step.question == question)
        error, hint = self.outcomes[question][:2]
        builds_hints = names.builds_text(HIDDEN_TESTS.sub("", check))
        return error == "CheckFailed" and builds_hints and hint not in check

    def _hint(self, question: str, rehearsal: "_Run | None") -> str:
        outcome = self.outcomes[question]
        if question in self._trusted and outcome.error not in ("", "MemoryError"):
            # A name that is missing because its import failed is not the student's mistake.
            is_hindered = outcome.doubt and outcome.error in ("NameError", "Unset")
            return outcome.doubt if is_hindered else outcome.quoted or outcome.message
        if not self.needs_rehearsal(question):
            return outcome.message
        if rehearsal and question in rehearsal.failed:
            return rehearsal._hint(question, None)
        return "The visible check failed." if self._may_quote(question) else outcome.message

    def verdict(self, rehearsal: "_Run | None", rehearsals: "list[_Run]") -> Verdict:
        """The scores, with hints that hold nothing hidden."""
        scores = {}
        for question, outcome in self.outcomes.items():
            doubt = outcome.doubt
            passed_once = any(question not in run.failed for run in rehearsals)
            if outcome.error and not outcome.hidden and passed_once:
                doubt = doubt or "Its visible check passed on another run of the notebook."
            scores[question] = Score(
                passed=not outcome.error,
                hint=self._hint(question, rehearsal),
                doubt=doubt,
                detail=outcome.quoted,
                failed_visibly=bool(outcome.error) and not outcome.hidden,
                is_unset=outcome.error == "Unset",
            )
        out_of_time = any(each.error == OUT_OF_TIME.error for each in self.outcomes.values())
        return Verdict(scores, self.habits, tuple(self._judge.faults), out_of_time)
