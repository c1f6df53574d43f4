"""The marking page, driven in Chromium as an assistant would, and the report's leads."""

import base64
import io
import random
import shutil

import pytest
from nbformat.v4 import new_code_cell, new_output
from PIL import Image
from playwright.sync_api import expect

ATTACK = "<img src=x onerror=\"document.title='run'\"><script>document.title='run'</script>"


def picture(colour):
    content = io.BytesIO()
    Image.new("RGB", (60, 40), colour).save(content, "png")
    return {"image/png": base64.b64encode(content.getvalue()).decode()}


@pytest.fixture(scope="module")
def first_run(shared_course):
    course = shared_course
    rich = course.notebook(
        why="**Bold**, from $92 to $94, or $2\\sqrt{n}$. ![mine](attachment:a.png)"
    )
    rich.cells[-1].attachments = {"a.png": picture("red")}
    table = {"text/html": f"<table><tr><td>4.25</td></tr></table>{ATTACK}"}
    shown = [new_output("display_data", data=data) for data in (picture("blue"), table)]
    rich.cells.insert(-2, new_code_cell("pass", outputs=shown))
    course.save(rich, "rich.ipynb")
    link = "[x](javascript:document.title='run') ![x](https://example.org/x.png)"
    course.save(course.notebook(why=f"</script>{ATTACK} $\\text{{{ATTACK}}}$ {link}"), "sly.ipynb")
    course.save(course.notebook(square="from absent import square"), "unsure.ipynb")
    course.do("grade", "tiny", "inbox")
    return course


@pytest.fixture
def marking(course, first_run, page):
    shutil.copytree(first_run.folder, course.folder, dirs_exist_ok=True)
    problems = []
    page.on("pageerror", problems.append)
    page.on("console", lambda message: message.type == "error" and problems.append(message.text))
    page.on(
        "request", lambda r: r.url.startswith(("file:", "data:", "blob:")) or problems.append(r.url)
    )
    page.goto((course.out / "marking.html").as_uri())
    yield page
    assert not problems


def go_to(page, student):
    page.keyboard.press("]")
    for key in ["ArrowLeft"] * 2 + ["ArrowRight"] * 2:
        if not page.inner_text("#who").startswith(student):
            page.keyboard.press(key)
    expect(page.locator("#who")).to_contain_text(student)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def hand_back(page, course, name=None):
    with page.expect_download() as download:
        page.keyboard.press("s")
    download.value.save_as(course.out / (name or download.value.suggested_filename))
    return course.do("grade", "tiny")


def test_marking_by_keyboard_reaches_the_grades(marking, course):
    expect(marking.locator("#notice")).to_contain_text("No module named 'absent'")
    press(marking, "1", "Enter")
    go_to(marking, "rich")
    press(marking, "1", "2", "2", "c")
    marking.keyboard.type('=Très "bien", 1f')
    press(marking, "Escape", "r")
    go_to(marking, "sly")
    press(marking, "0", "Shift+Digit1")
    go_to(marking, "unsure")
    press(marking, "m")
    marking.keyboard.type("7")
    expect(marking.locator("#problem")).to_contain_text("from 0 to 2")
    press(marking, "Backspace")
    marking.keyboard.type("0,25")
    press(marking, "Enter")
    expect(marking.locator("#status")).to_contain_text("All marked")
    press(marking, "Escape")
    assert "still to mark" not in hand_back(marking, course)
    assert course.totals() == {"rich": "8.5", "sly": "7", "unsure": "7.25"}
    for student in ("rich", "sly"):
        assert ">=Très &#34;bien&#34;, 1f<" in course.page(f"feedback/{student}.html")


def test_a_reload_loses_nothing_even_in_mid_sentence(marking, course):
    go_to(marking, "sly")
    press(marking, "2", "c")
    marking.keyboard.type("Half a sen")
    course.save(course.notebook(why="Late."), "late.ipynb")
    course.grade()
    marking.reload()
    expect(marking.locator("#who")).to_contain_text("sly")
    expect(marking.locator("#comment")).to_have_value("Half a sen")
    expect(marking.locator("#points")).to_have_value("0.5")
    expect(marking.locator("#items input").nth(1)).to_be_checked()


def test_a_marker_can_save_twice_and_then_sees_the_gradebooks_mark(marking, course):
    go_to(marking, "sly")
    for key, name, total in [("f", "marks (1).csv", "9"), ("0", "marks (2).csv", "7")]:
        press(marking, key)
        hand_back(marking, course, name)
        assert course.totals()["sly"] == total
    course.do("adjust", "tiny", "sly", "--question", "why", "--score", 1, "--reason", "Appeal")
    marking.reload()
    expect(marking.locator("#points")).to_have_value("1")
    press(marking, "f")
    hand_back(marking, course, "marks (3).csv")
    assert course.totals()["sly"] == "9"


def test_an_answer_is_shown_with_its_maths_pictures_and_outputs(marking):
    go_to(marking, "rich")
    expect(marking.locator("#answer strong")).to_have_text("Bold")
    expect(marking.locator("#answer math")).to_have_count(1)
    expect(marking.locator("#answer")).to_contain_text("from $92 to $94")
    expect(marking.locator("#near td")).to_have_text("4.25")
    for where in ("#answer img", "#near img[src]"):
        expect(marking.locator(where)).to_have_js_property("naturalWidth", 60)


def test_what_a_student_typed_stays_text(marking, course):
    for student in ("rich", "sly"):
        go_to(marking, student)
    expect(marking.locator("#answer")).to_contain_text(f"</script>{ATTACK}")
    assert marking.locator("#answer :is(img, script, a[href])").count() == 0
    assert marking.title() == "tiny: marking"
    marking.goto((course.out / "feedback" / "sly.html").as_uri())
    assert marking.locator("img, script").count() == 0


def test_names_can_be_hidden_or_left_out(marking, course):
    marking.check("#hide")
    marking.reload()
    assert "unsure" not in marking.inner_text("body")
    course.do("grade", "tiny", "--hide-names")
    course.do("grade", "tiny")
    assert '"unsure"' not in course.page("marking.html") and '"sly"' not in course.page(
        "marking.html"
    )
    marking.reload()
    press(marking, "f")
    hand_back(marking, course)
    assert course.row("unsure")["auto_score"] == "7"


def test_shares_split_the_answers_between_markers(marking):
    seen = []
    for share in ("share 1 of 2", "share 2 of 2"):
        marking.select_option("#share", label=share)
        press(marking, "]")
        names = set()
        for _ in range(3):
            names.add(marking.inner_text("#who").split()[0])
            press(marking, "ArrowRight")
        seen += names - {"None"}
    assert sorted(seen) == ["rich", "sly", "unsure"]


def test_a_browser_that_stores_nothing_says_so_and_still_saves(marking, course):
    marking.add_init_script("Storage.prototype.setItem = () => { throw new Error('full'); }")
    marking.reload()
    press(marking, "f")
    expect(marking.locator("#warning")).to_contain_text("Save to a file")
    hand_back(marking, course)
    assert course.row("unsure")["auto_score"] == "7"


@pytest.mark.parametrize("width", [390, 1280])
def test_the_pages_fit_and_are_accessible(marking, course, axe_violations, width):
    marking.set_viewport_size({"width": width, "height": 720})
    for name in ("marking.html", "report.html", "feedback/rich.html"):
        marking.goto((course.out / name).as_uri())
        assert marking.evaluate("document.documentElement.scrollWidth") <= width
        assert axe_violations(marking) == []


def test_near_copies_are_leads_and_change_no_mark(course):
    chance = random.Random(1)

    def prose():
        return " ".join(chance.choices([f"word{n}" for n in range(40)], k=60))

    def code(name):
        steps = random.Random(2).choices(
            ["+ abs(x)", "* min(x, 1)", "- [x][0]", "// len('x')"], k=60
        )
        return f"def square(x):\n    {name} = x {' '.join(steps)}  # {name}\n    return x * x"

    shared = prose()
    answers = {f"s{n}": {"why": prose()} for n in range(6)}
    answers |= {"copy-a": {"why": shared}, "copy-b": {"why": f"{shared.upper()} I think."}}
    answers |= {f"code-{name}": {"why": prose(), "square": code(name)} for name in "cd"}
    answers |= {"short-a": {}, "short-b": {}}
    for name, changes in answers.items():
        course.save(course.notebook(**changes), f"{name}.ipynb")
    course.grade()
    leads = course.page("report.html").split("Nearly identical work")[1]
    assert leads.count("<li>") == 2 and "copy-a; copy-b" in leads and "code-c; code-d" in leads
    assert set(course.totals().values()) == {"7"}
