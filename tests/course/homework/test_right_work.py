"""Work that passes in a student's Jupyter earns its marks, or a person is asked to look."""

import copy
import json

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from coursekit.course.homework.arrange import Work
from coursekit.course.homework.running import sandbox
from coursekit.course.homework.submissions import notebooks

SQUARE = "def square(x):\n    return x * x"
STUB = "def square(x):\n    # YOUR CODE HERE\n    raise NotImplementedError()"


def place(notebook, name):
    return [cell.id for cell in notebook.cells].index(name)


def verdicts(course, notebook, **limits):
    answers = course.answers(notebook, **limits)
    code = (answers[name] for name in ("double", "square", "both"))
    return ["right" if each["passed"] else "look" if each["doubt"] else "wrong" for each in code]


@pytest.mark.parametrize(
    "above",
    [
        "import not_installed",
        "import not_installed, math\nfrom not_installed import tool\ntool.start()\nmath.pi",
        "name = input('Name? ')\nprint(name)",
        "notes = open('my-notes.txt').read()",
        "%matplotlib not_installed",
        "import asyncio\nawait asyncio.sleep(0)",
        "from __future__ import annotations\ndef typed(x: NotDefined): pass",
        "%pip list --help\n!echo hello\ndisplay(1)",
    ],
)
def test_a_line_that_only_fails_here_costs_nothing(course, above):
    assert verdicts(course, course.notebook(square=f"{above}\n{SQUARE}")) == ["right"] * 3


def test_a_missing_package_does_not_take_its_neighbours_with_it(course):
    notebook = course.notebook(square="def square(x):\n    return math.pow(x, 2)")
    notebook.cells.insert(1, new_code_cell("import not_installed\nimport math"))
    assert verdicts(course, notebook) == ["right"] * 3


def test_lines_after_a_students_own_error_do_not_run(course):
    notebook = course.notebook(square=f"{SQUARE}\nassert False\nsquare = None")
    assert verdicts(course, notebook) == ["right"] * 3


def test_a_slow_trial_does_not_cost_the_function_beside_it(course):
    notebook = course.notebook(square=f"{SQUARE}\nwhile True: square(2)")
    assert verdicts(course, notebook, seconds=0.5) == ["right"] * 3


@pytest.mark.parametrize(
    "square",
    [
        "from not_installed import square",
        "def square(x):\n    import not_installed\n    return x * x",
        "def square(x):\n    return x ** int(input())",
        "power = 0\npower = int(open('power.txt').read())\ndef square(x): return x**power",
        "def square(x):\n    return x ** len(open('two.txt').read())",
        "def square(x):\n    return len(bytes(10**11)) and x * x",
        f"import os\nprint(os.environ['USER'])\n{SQUARE}",
        f"print(Out)\n{SQUARE}",
        "def sqaure(x):\n    return x * x",
    ],
)
def test_where_the_grader_cannot_be_sure_it_asks(course, square):
    assert verdicts(course, course.notebook(square=square)) == ["right", "look", "right"]


def test_an_error_that_the_student_saw_too_is_not_sent_to_a_person(course):
    notebook = course.notebook(square=f"1 / 0\n{SQUARE}")
    saved = new_output("error", ename="ZeroDivisionError", evalue="", traceback=[])
    notebook.cells[place(notebook, "square-answer")].outputs = [saved]
    assert verdicts(course, notebook) == ["right", "wrong", "right"]


@pytest.mark.parametrize(
    ("answer", "expected", "verdict"),
    [
        (91.68, 91.6834, "right"),
        (0.604, 61 / 101, "right"),
        (60 / 100, 61 / 101, "look"),
        (0.01, 0.0149, "look"),
        (384, 384.16, "look"),
        (0.5, 61 / 101, "wrong"),
        (0, 0.001, "wrong"),
    ],
)
def test_a_rounded_answer_is_right_only_if_it_keeps_enough_figures(
    course, answer, expected, verdict
):
    hidden = f'### BEGIN HIDDEN TESTS\nchecks.close(f, {expected}, "No.")\n### END HIDDEN TESTS'
    course.ask("f = 0", hidden)
    found = course.answers(course.notebook(q=f"f = {answer}"))["q"]
    assert ("right" if found["passed"] else "look" if found["doubt"] else "wrong") == verdict


def test_the_hint_blames_the_missing_package(course):
    square = "import not_installed\ndef square(x):\n    return not_installed.square(x)"
    assert "No module named" in course.answers(course.notebook(square=square))["square"]["hint"]


def test_a_plain_mistake_is_not_sent_to_a_person_for_an_import_elsewhere(course):
    notebook = course.notebook(square="def square(x):\n    return x")
    notebook.cells.insert(1, new_code_cell("import not_installed"))
    assert verdicts(course, notebook) == ["right", "wrong", "right"]


@pytest.mark.parametrize("make", [new_code_cell, new_markdown_cell])
def test_an_answer_at_the_end_of_the_notebook_gets_a_look(course, make):
    notebook = course.notebook(square=STUB)
    notebook.cells.insert(place(notebook, "both") + 1, make(SQUARE))
    answer = course.answers(notebook)["square"]
    assert "another cell" in answer["doubt"] and answer["elsewhere"] == [SQUARE]


def test_a_visible_check_that_passed_for_the_student_gets_a_look(course):
    notebook = course.notebook(square="def square(x):\n    return x")
    saved = new_output("stream", text="No problem found so far. More checks may run.")
    notebook.cells[place(notebook, "square")].outputs = [saved]
    assert verdicts(course, notebook) == ["right", "look", "right"]


@pytest.mark.parametrize("offset", [-1, 0, 1])
def test_an_answer_in_a_new_cell_beside_the_blank_one_counts(course, offset):
    notebook = course.notebook(square=STUB)
    notebook.cells.insert(place(notebook, "square") + offset, new_code_cell(SQUARE))
    assert verdicts(course, notebook) == ["right"] * 3


def test_an_answer_typed_into_its_check_counts(course):
    notebook = course.notebook(square=STUB)
    check = notebook.cells[place(notebook, "square")]
    check.source = f"{SQUARE}\n{check.source}"
    assert verdicts(course, notebook) == ["right"] * 3


def test_cells_run_in_the_students_order(course):
    notebook = course.notebook(double="def double(x):\n    return 2 * square(x) / x")
    notebook.cells.insert(1, notebook.cells.pop(place(notebook, "square-answer")))
    assert verdicts(course, notebook) == ["right"] * 3


def test_an_edited_given_cell_runs_once(course):
    course.rewrite(
        lambda cells: cells.insert(1, new_code_cell("total += 1; total -= 1; total *= 1"))
    )
    course.rewrite(lambda cells: cells[0].update(source=cells[0].source.replace("10", "5")))
    course.rewrite(lambda cells: cells[1].update(source="total *= 2"))
    notebook = course.notebook(square="def square(x):\n    return math.pow(x, 2)")
    notebook.cells[1].source += "\nimport math"
    assert verdicts(course, notebook) == ["right"] * 3


def test_a_display_cell_runs_only_when_it_is_needed(course):
    def display(source):
        return new_code_cell(source, metadata={"tags": ["display-only"]})

    shown = ["powers = []", "powers.append(2)", "power = powers[0]", "import os; os._exit(1)"]
    course.rewrite(lambda cells: cells[:1] + list(map(display, shown)) + cells[1:])
    notebook = course.notebook(double="double = abs", square="square = lambda x: x**power")
    assert verdicts(course, notebook) == ["wrong", "right", "right"]


def test_a_second_mistake_is_not_forgiven_with_the_first(course):
    notebook = course.notebook(double="double = abs", both="def both(x):\n    return double(x)")
    assert verdicts(course, notebook) == ["wrong", "right", "wrong"]


def test_a_copy_of_the_master_is_pointed_out(course):
    def notes(notebook):
        return Work(course.master, notebooks.read(json.dumps(notebook).encode())).notes

    assert "master's markers" in notes(course.master.notebook)[-1]
    assert not notes(course.notebook())


def test_installing_a_package_regrades(course, tmp_path, monkeypatch):
    folders = [*sandbox.site_folders(), str(tmp_path / "packages")]
    monkeypatch.setattr("coursekit.course.homework.grading.site_folders", lambda: folders)
    # The judges find the folder as they would any other place for packages.
    (tmp_path / "packages").mkdir()
    answer = f"import sys\nsys.path.append({folders[-1]!r})\nfrom later import square"
    course.save(course.notebook(square=answer), "s01.ipynb")
    assert "not sure of: 1" in course.grade("--unconfined").output
    (tmp_path / "packages" / "later.py").write_text(SQUARE)
    assert "s01 5 to 7" in course.grade("--unconfined").output
    assert course.totals() == {"s01": "7"} and not course.row("s01")["notes"]


def typed_in_the_question(notebook):
    notebook.cells[place(notebook, "cell-ask-why")].source += " It adds x to x."


WRITTEN = {
    "in the question's cell": typed_in_the_question,
    "as a comment": lambda n: n.cells.append(new_code_cell("# It adds x to x.")),
    "as a string": lambda n: n.cells.append(new_code_cell("print('It adds x to x.')")),
    "in a new cell": lambda n: n.cells.append(new_markdown_cell("It adds x to x.")),
    "in the code above": lambda n: n.cells[8].update(source="both = 0  # It adds x to x."),
    "at the top": lambda n: n.cells.insert(0, new_markdown_cell("It adds x to x.")),
}


@pytest.mark.parametrize("where", WRITTEN)
def test_a_written_answer_in_an_odd_place_reaches_the_marker(course, where):
    notebook = course.notebook(why="YOUR ANSWER HERE")
    WRITTEN[where](notebook)
    answer = course.answers(notebook)["why"]
    assert "It adds x to x." in answer["text"] and "Why?" not in answer["text"]
    assert not answer["is_blank"]


def test_prose_beside_one_question_is_offered_to_another_that_is_blank(course):
    def second(cells):
        more = copy.deepcopy(cells[-2:])
        more[0].update(id="ask-how", source="## How? (2 points)")
        more[1].id = more[1].metadata.nbgrader.grade_id = "how"
        return cells + more

    course.rewrite(second)
    notebook = course.notebook(why="YOUR ANSWER HERE")
    pasted = copy.deepcopy(notebook.cells[place(notebook, "why")])
    pasted.source = "Typed in a copy, under the other question."
    notebook.cells.append(pasted)
    answers = course.answers(notebook)
    assert answers["why"]["text"] == answers["how"]["text"] == pasted.source


def test_a_question_that_was_reworded_since_is_not_taken_for_an_answer(course):
    notebook = course.notebook(why="YOUR ANSWER HERE")
    course.rewrite(lambda cells: cells[-2].update(source="## But why? (2 points)"))
    assert course.answers(notebook)["why"]["is_blank"]
