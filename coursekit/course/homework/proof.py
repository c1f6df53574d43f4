"""Proving a master before it is used: it earns full marks, and its handout gives none away."""

import ast
import re
from collections.abc import Callable, Iterator

from nbformat import NotebookNode

from coursekit.course.homework.arrange import step_for
from coursekit.course.homework.master import REGIONS, Master, role
from coursekit.course.homework.running import names
from coursekit.course.homework.running.steps import HIDDEN_TESTS, Job, Step, Verdict

COMPARISONS = ("close", "isclose", "allclose", "array_equal")
# A variable, perhaps converted or tidied: `seen`, `round(se, 2)`, `seen.lower()`.
AS_TYPED = re.compile(
    r"(?:(?:float|int|str|round|list|checks\.number)\()?(\w+)(?:, \d+)?\)?"
    r"(?:\.(?:lower|upper|strip)\(\))*"
)


def job_for(master: Master, script: list[Step]) -> Job:
    """A job that scores a script of the master's own."""
    return Job([script], master.models, master.public_files, master.files)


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
            raise ValueError(
                f"The master fails its own check {question!r}, so {consequence}. {reasons}"
            )


def prove(master: Master, score: Callable[[Job], Verdict]) -> None:
    """Refuse a master that fails, or whose handout earns marks or holds a key."""
    refusal = f"{master.name} was not handed out"
    for leak in _written_keys(master):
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


def _calls(source: str, *functions: str) -> Iterator[ast.Call]:
    for node in ast.walk(names.parse(source)):
        if isinstance(node, ast.Call) and ast.unparse(node.func).split(".")[-1] in functions:
            yield node


def _is_about(call: ast.Call, wanted: list[str]) -> bool:
    """Whether a call of `choice` checks an answer, and is not NumPy's function of that name."""
    return ast.unparse(call.func) in ("choice", "checks.choice") and bool(
        names.words(ast.unparse(call)) & set(wanted)
    )


def _written_keys(master: Master) -> Iterator[str]:
    """Keys that can be read in the handout or its files."""
    for name, content in master.public_files.items():
        if any(f"BEGIN {region}".encode() in content for region in REGIONS):
            yield f"Students would get solutions/{name}, which holds a private region"
    for cell in master.handout.cells:
        if re.search(r"\bchoice\([^()]*\b(key|why_not) *=", cell.source):
            yield f"The cell {cell.id!r} shows students a key"
    for check in master.cells("check"):
        visible, wanted = HIDDEN_TESTS.sub("", check.source), master.asked_for(check)
        choices = [call for call in _calls(visible, "choice") if _is_about(call, wanted)]
        keyed = (
            call.args[2:] or {"key", "why_not"} & {k.arg for k in call.keywords} for call in choices
        )
        if any(keyed) or any(_states_value(pair, wanted) for pair in _equalities(visible)):
            yield f"The visible check of {check.id!r} shows students the key"


def _equalities(source: str) -> Iterator[list[ast.expr]]:
    yield from (call.args[:2] for call in _calls(source, *COMPARISONS))
    for node in ast.walk(names.parse(source)):
        if isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.Eq):
            yield [node.left, node.comparators[0]]


def _states_value(pair: list[ast.expr], wanted: list[str]) -> bool:
    """Whether one side is an answer, and the other a value that is written out."""

    def is_answer(node: ast.expr) -> bool:
        found = AS_TYPED.fullmatch(ast.unparse(node))
        return bool(found and found[1] in wanted)

    def is_literal(node: ast.expr) -> bool:
        return not any(isinstance(part, ast.Name | ast.Call) for part in ast.walk(node))

    return any(map(is_answer, pair)) and any(map(is_literal, pair))


def _guesses(master: Master) -> tuple[list[Step], dict[str, str]]:
    """A script that tries every option on each visible check, and the question of each trial."""
    script, trials = [], {}
    checks = {cell.id: cell for cell in master.cells("check")}
    for step in model_script(master):
        if step.kind != "check":
            script.append(step)
            continue
        visible = HIDDEN_TESTS.sub("", step.source)
        for name, option in dict.fromkeys(_options(master, checks[step.question])):
            trials[trial := f"{step.question} {name} {option}"] = step.question
            script += [
                Step("extra", f"{name} = {option!r}"),
                Step("check", visible, question=trial),
            ]
            script += [Step("extra", model) for model in master.models[step.question]]
    return script, trials


def _options(master: Master, check: NotebookNode) -> Iterator[tuple[str, str]]:
    for call in _calls(check.source, "choice"):
        match call.args:
            case [ast.Name(name), options, *_] if name in master.asked_for(check):
                if not any(isinstance(part, ast.Name) for part in ast.walk(options)):
                    yield from ((name, option) for option in ast.literal_eval(options))
