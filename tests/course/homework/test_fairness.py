"""Every homework in solutions/ is fair. Its cases are in solutions/fairness/NAME.py."""

import os
import re
import runpy
from contextlib import closing, contextmanager
from pathlib import Path

import matplotlib.pyplot as plt
import nbformat
import pytest

from coursekit.course.homework import proof
from coursekit.course.homework.arrange import Work
from coursekit.course.homework.grading import job_of
from coursekit.course.homework.master import load_master, master_names, role
from coursekit.course.homework.running import chance, names
from coursekit.course.homework.running.judge import Judge
from coursekit.course.homework.running.sandbox import Sandbox
from coursekit.course.homework.running.scoring import questions, score
from coursekit.course.homework.running.steps import Step

COURSE = Path(__file__).parents[3]
HIDDEN = "### BEGIN HIDDEN TESTS"

# Right on the visible check's data, and then stuck on the last answer that it gave there.
PASTED = """
def _pasted(function, kept={{}}):
    def answer(*args, **kwargs):
        if not (HIDING and function in kept):
            kept[function] = function(*args, **kwargs)
        return kept[function]
    return answer
HIDING = []
hide = lambda: HIDING.append(True)
{name} = _pasted({name})
"""
# Right, but with the library's help.
BORROWED = """
def _borrowed(function):
    def answer(*args, **kwargs):
        from coursekit import jackknife
        jackknife([1.0, 2.0, 4.0], statistic="mean")
        return function(*args, **kwargs)
    return answer
{name} = _borrowed({name})
"""
# Right, but rounded for show.
ROUNDED = """
def _rounded(function):
    def tidy(value):
        if isinstance(value, tuple):
            return tuple(map(tidy, value))
        if not isinstance(value, float):
            return value
        is_small = abs(value) < 1
        return float(f"{{value:.4g}}") if is_small else np.round(value, 2)
    return lambda *args, **kwargs: tidy(function(*args, **kwargs))
{name} = _rounded({name})
"""
# Right, but for the slip of `rng.integers(0, len(x) - 1)` or `rng.integers(1, len(x))`.
OFF_BY_ONE = """
class _Short:
    used = False
    def __init__(self, rng):
        self.rng = rng
    def __getattr__(self, name):
        return getattr(self.rng, name)
    def integers(self, n, size=None):
        return self.choice(np.arange(n), size)
    def choice(self, x, size=None, replace=True, p=None):
        if p is not None or len(x) < 3:
            return self.rng.choice(x, size, replace, p)
        _Short.used = True
        return self.rng.choice(x[{part}], size, replace)

def _short(function):
    return lambda *args: function(*args[:-1], _Short(args[-1]))
{name} = _short({name})
"""


@pytest.fixture(scope="module", params=master_names(COURSE))
def master(request):
    plt.switch_backend("agg")
    yield load_master(COURSE, request.param)
    plt.close("all")


def cases_of(name):
    return runpy.run_path(str(COURSE / "solutions" / "fairness" / f"{name}.py"))


@pytest.fixture(scope="module")
def cases(master):
    return cases_of(master.name)


@contextmanager
def judge_of(master):
    models = [model for cells in master.models.values() for model in cells]
    with chance.repeatable(), closing(Judge(Sandbox(), master.public_files, models)) as judge:
        yield judge


class Question:
    """One question, with everything before it answered as in the master."""

    def __init__(self, master, check, judge):
        self.name, self.check, self.judge = check.question, check.source, judge
        self.visible = check.source.split(HIDDEN)[0]
        self.model = "\n".join(master.models[self.name])
        self.functions = re.findall(r"^def (\w+)", self.model, re.MULTILINE)

    def grade(self, code, seed=0, check=None):
        self.judge.restore()
        self.judge.seed = seed
        ran = self.judge.run(Step("answer", f"SEED = {seed}\n{code}"))
        assert not ran.error, f"{self.name}: {ran.quoted}\n{code}"
        return self.judge.run(Step("check", check or self.check))

    def wrapped(self, wrapper, **values):
        return self.model + "".join(wrapper.format(name=n, **values) for n in self.functions)


def each_question(master):
    with judge_of(master) as judge:
        for check, steps in questions(proof.model_script(master)):
            steps = [step for step in steps if step.kind != "display"]
            first_answer = [step.kind for step in steps].index("answer")
            for step in steps[:first_answer]:
                judge.run(step)
            judge.save()
            yield Question(master, check, judge)
            judge.restore()
            for step in steps[first_answer:]:
                judge.run(step)


def scores_of(master, notebook):
    return score(job_of(Work(master, notebook), {}, {}), Sandbox())[0].scores


def test_it_has_enough_questions_and_cases(master, cases):
    names = {cell.id for cell in master.cells("check")}
    assert len(names) >= 10 and master.cells("written")
    assert {name for name, answers in cases["CORRECT"].items() if answers} == names
    assert {name for name, answers in cases["WRONG"].items() if answers} == names
    assert any("ck.explore." in cell.source for cell in master.cells("given"))


def test_the_master_is_proved(master):
    proof.prove(master, lambda job: score(job, Sandbox())[0])


def test_the_untouched_handout_gets_nothing(master):
    scores = scores_of(master, master.handout).values()
    assert {(each.passed, each.hint, each.doubt) for each in scores} == {
        (False, "Not answered.", "")
    }


def test_the_handout_fails_only_for_want_of_answers(master):
    # nbval runs the handout too, but accepts any error in a cell that may raise one.
    model = "\n".join(cell.source for cell in master.cells("answer"))
    with judge_of(master) as judge:
        for cell in master.handout.cells:
            tags = cell.metadata.get("tags", [])
            if cell.cell_type != "code" or tags == ["display-only"]:
                continue
            message = judge.run(Step("answer", cell.source)).quoted
            if role(cell) == "check":
                assert "CheckFailed" in message, f"{cell.id} gives no hint: {message}"
            elif message:
                assert "raises-exception" in tags, f"{cell.id}: {message}"
                missing = re.match(r"NameError: name '(\w+)'", message)
                assert "NotImplementedError" in message or (missing and missing[1] in model), (
                    message
                )


def test_the_handouts_checks_pass_right_answers_and_leave_a_students_names_alone(master):
    # As in Jupyter, where checks and answers share one set of variables.
    with judge_of(master) as judge:
        for cell, handed_out in zip(master.notebook.cells, master.handout.cells, strict=True):
            if role(cell) == "check":
                outcome = judge.run(Step("answer", handed_out.source))
                assert not outcome.error, f"{cell.id}: {outcome.quoted}"
                assert names.binds(handed_out.source) == {"_check"}, cell.id
            elif cell.cell_type == "code" and "display-only" not in cell.metadata.get("tags", []):
                judge.run(Step("answer", cell.source))


def test_an_answer_may_use_any_name_that_a_display_cell_sets(master):
    notebook, shown, used = nbformat.from_dict(master.handout), set(), set()
    for cell, model in zip(notebook.cells, master.notebook.cells, strict=True):
        if "display-only" in cell.metadata.get("tags", []):
            shown |= names.binds(cell.source)
        elif role(cell) == "answer":
            cell.source = "".join(f"print({name})\n" for name in sorted(shown)) + model.source
            used |= shown
    assert used
    scores = scores_of(master, notebook)
    assert {name: each for name, each in scores.items() if not each.passed or each.hint} == {}


def test_exercises_is_in_step_and_holds_no_answer(master):
    text = (COURSE / "exercises" / f"{master.name}.ipynb").read_text(encoding="utf-8")
    assert text == nbformat.writes(master.handout) + "\n", "Run `coursekit assign`."
    assert not re.search("BEGIN |END |MARK SCHEME|why_not", text)
    for cell in nbformat.reads(text, as_version=4).cells:
        if role(cell) == "written":
            assert cell.source == "YOUR ANSWER HERE"
        elif role(cell) == "answer":
            assert "raise NotImplementedError()" in cell.source


def test_correct_answers_pass_whatever_the_seed(master, cases):
    seeds = int(os.environ.get("FAIRNESS_SEEDS", cases.get("SEEDS", 10)))
    for question in each_question(master):
        for number, code in enumerate([question.model, *cases["CORRECT"][question.name]]):
            is_random = re.search(r"rng|random|SEED|ck\.|generator", code + question.check)
            for seed in range(seeds if is_random else 1):
                outcome = question.grade(code, seed=1000 * seed + number)
                assert not outcome.error, f"{question.name}: {outcome.message}\n{code}"


def test_classic_errors_fail_with_a_hint_that_names_them(master, cases):
    for question in each_question(master):
        for words, code in cases["WRONG"][question.name]:
            for seed in range(2):
                outcome = question.grade(code, seed)
                assert outcome.error, f"{question.name} accepts\n{code}"
                assert words in outcome.message, f"{question.name}: {outcome.message}\n{code}"


@pytest.mark.parametrize(
    ("name", "question", "words"),
    [
        pytest.param("hw3-bootstrap", "resample", "with replacement", id="without replacement"),
        pytest.param("hw3-bootstrap", "replicates", "same size", id="wrong resample size"),
        pytest.param("hw3-bootstrap", "pairs", "together", id="unpaired columns"),
        pytest.param("hw2-permutation", "p-value", "wrong tail", id="wrong tail"),
        pytest.param("hw7-tests", "shifted", "Shift both", id="no shift to the null"),
        pytest.param("hw4-intervals", "jackknife-se", "n - 1 is missing", id="missing n - 1"),
    ],
)
def test_the_six_commonest_errors_are_among_those_tried(name, question, words):
    assert words in dict(cases_of(name)["WRONG"][question])


def test_visible_checks_help_with_code_but_keep_keys_secret(master, cases):
    for question in each_question(master):
        wrong = [code for _, code in cases["WRONG"][question.name]]
        caught = (question.grade(code, check=question.visible).error for code in wrong)
        if question.functions:
            assert any(caught), f"the visible check of {question.name} catches no classic error"
        elif "checks.choice" in question.check and HIDDEN in question.check:
            assert not all(caught), f"the visible check of {question.name} gives the key away"


def test_pasted_and_borrowed_answers_earn_nothing(master, cases):
    for question in each_question(master):
        if not question.functions:
            continue
        check = question.check.replace(HIDDEN, f"hide()\n{HIDDEN}")
        outcome = question.grade(question.wrapped(PASTED), check=check)
        assert outcome.error, f"{question.name} accepts a pasted result"
        if "ck." not in question.model and question.name not in cases.get("MAY_USE_COURSEKIT", ()):
            outcome = question.grade(question.wrapped(BORROWED))
            assert "yourself" in outcome.message, f"{question.name} needs checks.by_hand"


def test_a_rounded_result_earns_its_marks(master):
    for question in (question for question in each_question(master) if question.functions):
        outcome = question.grade(question.wrapped(ROUNDED))
        assert not outcome.error, f"{question.name}: {outcome.message}"


@pytest.mark.parametrize("part", [":-1", "1:"])
def test_a_draw_that_never_reaches_one_end_earns_nothing(master, part):
    tried, accepted = [], []
    for question in each_question(master):
        if re.search(r"^def .*, rng\):", question.model, re.MULTILINE):
            outcome = question.grade(question.wrapped(OFF_BY_ONE, part=part))
            if not question.judge.run(Step("extra", "assert _Short.used")).error:
                tried.append(question.name)
                accepted += [] if outcome.error == "CheckFailed" else [question.name]
    assert accepted == []
    assert tried or master.name == "hw2-permutation"  # It draws no rows.
