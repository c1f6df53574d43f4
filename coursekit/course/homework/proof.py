"""Proving a master before it is used: it earns full marks, and its handout gives none away."""

import re
from collections.abc import Callable

from coursekit.course.homework import keys
from coursekit.course.homework.arrange import step_for
from coursekit.course.homework.master import Master, role
from coursekit.course.homework.running.steps import HIDDEN_TESTS, Job, Step, Verdict


def job_for(master: Master, script: list[Step]) -> Job:
    """A job that scores a script of the master's own."""
    return Job([script], master.models, master.public_files, master.files)


UPGRADE = (
    " If it passed with an earlier coursekit, a default may have moved: CHANGELOG.md gives the "
    'upgrade step, such as adding statistic="diff in means" to a permutation_test.'
)


def model_script(master: Master) -> list[Step]:
    """The master itself, as a student's work."""
    return [
        step
        for place, cell in enumerate(master.notebook.cells)
        for step in (
            [Step("answer", cell.source)] if role(cell) == "answer" else step_for(master, place)
        )
    ]


def require_full_marks(master: Master, verdict: Verdict, consequence: str) -> None:
    """Stop, naming the question and the first thing that went wrong, if the master fails."""
    for question, score in verdict.scores.items():
        if not score.passed:
            causes = [*verdict.faults[:1], score.doubt, score.detail or score.hint]
            reasons = " ".join(f"{c.rstrip('.')}." for c in dict.fromkeys(filter(None, causes)))
            if re.search("FileNotFound|ModuleNotFound", reasons):
                reasons += (
                    " A file of your own belongs in solutions/, and a cell that students see must "
                    "spell out its path from there."
                )
            elif not verdict.faults:
                reasons += ' If it passes in Jupyter, see "What a check sees" in the guide.'
            reasons += UPGRADE
            raise ValueError(
                f"The master fails its own check {question!r}, so {consequence}. {reasons}"
            )


def prove(master: Master, score: Callable[[Job], Verdict]) -> None:
    """Refuse a master that fails, or whose handout earns marks or holds a key."""
    refusal = f"{master.name} was not handed out"
    for leak in keys.leaks(master):
        raise ValueError(f"{leak}, so {refusal}. Move it between the hidden tests' markers.")
    require_full_marks(master, score(job_for(master, model_script(master))), refusal)
    places = range(len(master.notebook.cells))
    blank = [step for place in places for step in step_for(master, place)]
    for question, each in score(job_for(master, blank)).scores.items():
        if each.passed:
            raise ValueError(
                f"The untouched handout earns the marks for {question!r}, so {refusal}. Put the "
                "whole answer between the solution markers, and make the check test it."
            )
    script, guesses = _guesses(master)
    scores = score(Job([script], dict.fromkeys(guesses, []), master.public_files, master.files))
    for trial, question in guesses.items():
        if not scores.scores[trial].passed:
            raise ValueError(
                f"The visible check of {question!r} rules out an option, so {refusal}. It should "
                "accept every option, and leave the key to the hidden tests."
            )


def _guesses(master: Master) -> tuple[list[Step], dict[str, str]]:
    """A script that tries every option on each visible check, and the question of each trial."""
    script, trials = [], {}
    checks = {cell.id: cell for cell in master.cells("check")}
    for step in model_script(master):
        if step.kind != "check":
            script.append(step)
            continue
        visible = HIDDEN_TESTS.sub("", step.source)
        for name, option in keys.options(master, checks[step.question]):
            trials[trial := f"{step.question} {name} {option}"] = step.question
            script += [
                Step("extra", f"{name} = {option!r}"),
                Step("check", visible, question=trial),
            ]
            script += [Step("extra", model) for model in master.models[step.question]]
    return script, trials
