"""The small course of conftest.py, as files and in a browser."""

import re

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect
from pypdf import PdfReader

from coursekit.course.files import files_under
from coursekit.course.publish import audit, site
from coursekit.course.publish.browser import layout_faults, open_deck, print_deck


def read(course, page):
    return BeautifulSoup((course.root / "_build/html" / page).read_bytes(), "html.parser")


def test_reordered_chapters_keep_their_numbers(sample):
    menu = read(sample, "book/index.html").select(".bd-sidenav a")
    assert [link.text.strip() for link in menu][-3:] == ["3. Last", "1. First", "Glossary"]


def test_a_link_to_a_dropped_chapter_becomes_text(sample):
    article = read(sample, "book/01-first.html").article
    assert "chapter 2 (not in this course) and chapter 3" in article.text
    assert article.select_one("a[href='03-last.html#part']").text == "chapter 3"


def test_solutions_and_dropped_chapters_are_nowhere_on_the_site(sample):
    for path in files_under(sample.root / "_build/html"):
        assert "gone" not in path.name
        assert b"zanzibar" not in path.read_bytes().lower(), path


def test_decks_and_homework_are_listed_and_titles_stay_text(sample):
    home = read(sample, "book/index.html")
    assert [(link["href"], link.text) for link in home.select(".ck-listing a")] == [
        ("../lectures/03-last.html", "3. 03-last"),
        ("../lectures/01-first.html", "1. First"),
        ("../exercises/hw9-new.ipynb", "hw9-new <b>{{ x }}"),
        ("../exercises/hw10-late.ipynb", "hw10-late <b>{{ x }}"),
    ]
    for page, place in [("book/index", "h1"), ("book/index", ".logo"), ("lectures/01-first", "p")]:
        assert "Fish & <i>chips</i>" in read(sample, f"{page}.html").select_one(place).text
    chapter = read(sample, "book/01-first.html")
    for place in ("title", ".bd-sidenav__home-link"):
        assert "Fish & <i>chips</i>" in chapter.select_one(place).text


def test_readers_see_results_and_not_the_machinery(sample):
    article = read(sample, "book/01-first.html").article
    assert article.select_one(".cell_output > img")["alt"] == 'A line that "rises".'
    assert "ValueError: invalid literal" in article.text
    for hidden in ("alt:", "Line2D", "unseen", "Traceback", ":::"):
        assert hidden not in article.text


def test_a_rebuild_runs_nothing(sample, capsys):
    site.build(sample, sample.root / "_build")
    assert "Ran " not in capsys.readouterr().out


def test_an_answer_unfolds_and_an_explorer_finds_its_frames(sample_url, page):
    page.goto(f"{sample_url}/book/01-first.html")
    result = page.locator(".ck-problem .cell_output")
    expect(result).to_be_hidden()
    page.locator(".ck-problem .ck-answer > summary").press("Enter")
    expect(result).to_be_visible()
    expect(result).to_have_text("42")
    page.locator(".ck-explorer [type=range]").press("End")
    expect(page.locator(".ck-caption")).to_have_text("3 bars.")


def test_every_component_is_accessible_on_a_dark_phone(sample_url, page, axe_violations):
    page.set_viewport_size({"width": 360, "height": 740})
    page.emulate_media(color_scheme="dark")
    page.goto(f"{sample_url}/book/01-first.html")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    assert axe_violations(page) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_deck_reveals_answers_and_lends_its_keys_to_an_explorer(sample_url, page):
    open_deck(page, f"{sample_url}/lectures/01-first.html")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".present .vote mjx-container")).to_be_visible()
    expect(page.locator(".answer")).to_be_hidden()
    page.keyboard.press("ArrowRight")
    expect(page.locator(".answer")).to_be_visible()
    expect(page.locator("aside.notes")).to_be_hidden()
    assert "Two minutes." in page.evaluate("Reveal.getSlideNotes()")
    page.keyboard.press("ArrowRight")
    page.locator(".present [type=range]").press("ArrowRight")
    expect(page.locator(".ck-caption")).to_have_text("2 bars.")
    assert page.evaluate("Reveal.getIndices().h") == 2
    page.keyboard.press("PageDown")
    assert page.evaluate("Reveal.getIndices().h") == 3
    assert layout_faults(page) == []


def test_the_layout_check_finds_each_kind_of_fault(sample_url, page):
    open_deck(page, f"{sample_url}/lectures/03-last.html")
    assert [re.sub(r"\d+ px ", "", fault) for fault in layout_faults(page)] == [
        "slide 1: too tall",
        "slide 2: too wide",
        "slide 3: too tall",
        "slide 4: bad maths: Undefined control sequence \\nonsense",
        "slide 5: too wide",
    ]


def test_a_pdf_has_one_page_a_slide(sample_url, page, tmp_path):
    print_deck(page, f"{sample_url}/lectures/01-first.html", tmp_path / "deck.pdf")
    pages = PdfReader(tmp_path / "deck.pdf").pages
    assert len(pages) == 4
    assert "It is A." in pages[1].extract_text()
    assert "Two minutes." not in pages[1].extract_text()
    assert [len(page.images) for page in pages] == [0, 0, 1, 1]


@pytest.mark.parametrize(
    ("home", "message"),
    [
        ("A {term}`nonesuch`.", "term not in glossary"),
        ("[A page](nowhere.md)", "nowhere.md"),
        ('<a href="nowhere.html">A page</a>', "broken link to nowhere.html"),
    ],
)
def test_a_warning_or_a_broken_link_fails_the_build(write, tmp_path, home, message):
    with pytest.raises(ValueError, match=message):
        site.build(write.course(tmp_path, f"# Home\n\n{home}\n"), tmp_path / "_build")


def test_the_audit_finds_lost_anchors_and_other_hosts(tmp_path):
    (tmp_path / "a.html").write_text(
        '<a id="here" href="#here"></a><a href="a.html#lost"></a>'
        '<a href="https://example.org"></a><img src="//example.org/a.png">'
    )
    assert audit.broken_links(tmp_path) == [
        "a.html has a broken link to a.html#lost",
        "a.html loads //example.org/a.png from another host. Use a local copy.",
    ]


def test_a_preview_builds_one_unlisted_page_and_remarks_on_it(write, tmp_path, capsys):
    course = write.course(tmp_path, "# Home")
    draft = write.text("# Draft\nSee [this](index.md) and [that](06-later.ipynb). It is 0.3.")
    write.notebook(tmp_path / "book/05-draft.ipynb", draft)
    (built,) = site.preview(course, tmp_path / "out", [course.find("book/05-draft")])
    assert list(built.parent.iterdir()) == [built]
    remarks = capsys.readouterr().out
    assert "06-later.ipynb, which does not exist" in remarks
    assert "backs 0.3" in remarks
