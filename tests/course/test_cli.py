import sys
from importlib.metadata import version

import pytest
from typer.testing import CliRunner

from coursekit.course.cli import app
from coursekit.course.publish.serve import serving

TOC = "format: jb-book\nroot: book/index\n"


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *words: CliRunner().invoke(app, words, catch_exceptions=False)


@pytest.fixture
def course(tmp_path):
    (tmp_path / "book").mkdir()
    (tmp_path / "book/index.md").write_text("# Home")
    (tmp_path / "_config.yml").write_text("title: Mine")
    (tmp_path / "_toc.yml").write_text(TOC)
    return tmp_path


def assert_refused(result, message):
    assert result.exit_code == 1
    assert result.stderr.startswith("Error: ")
    assert message in result.stderr


@pytest.mark.parametrize("command", [each.callback.__name__ for each in app.registered_commands])
def test_every_command_has_help(run, command):
    result = run(command, "--help")
    assert result.exit_code == 0
    assert "Usage" in result.output


def test_the_version(run):
    assert run("--version").output == f"coursekit {version('resampling-coursekit')}\n"


def test_outside_a_course(run):
    assert_refused(run("build"), "coursekit init my-course")


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("_config.yml", "title: Week 2: resampling", "Put quotes"),
        ("_config.yml", "", "needs a line"),
        ("_toc.yml", "", "_toc.yml cannot be read"),
        ("_toc.yml", TOC + "chapters:\n- file: book/typo", "lists book/typo"),
        ("_toc.yml", TOC + "chapters:\n- file: solutions/hw1", "lists solutions/hw1"),
        ("lectures/01-a.ipynb", "<html>", "not a valid notebook"),
        ("exercises/hw1.ipynb", "[]", "not a valid notebook"),
    ],
)
def test_a_damaged_file_is_named(run, course, name, text, message):
    (course / name).parent.mkdir(exist_ok=True)
    (course / name).write_text(text)
    assert_refused(run("build"), message)


def test_a_wrong_name(run, course):
    assert_refused(run("build", "book/typo"), "is not a page")
    assert_refused(run("pdf", "book/index.md"), "Only decks")


def test_a_busy_port(run, course):
    with serving(course) as address:
        assert_refused(run("serve", "--port", address.rpartition(":")[2]), "--port")


def test_without_the_course_extra(run, course, monkeypatch):
    monkeypatch.setitem(sys.modules, "coursekit.course.layout", None)
    assert_refused(run("build"), "[course]")


def test_init_copies_nothing_if_a_file_is_in_the_way(run, tmp_path):
    (tmp_path / "_toc.yml").write_text("mine")
    assert_refused(run("init", "."), "never overwrites")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_init_adds_masters_to_a_course_once(run, tmp_path):
    assert_refused(run("init", "new", "--solutions", "clone"), "no homework masters")
    (tmp_path / "clone/solutions").mkdir(parents=True)
    (tmp_path / "clone/solutions/hw.ipynb").write_text("theirs")
    assert run("init", "new").exit_code == 0
    assert "its solutions are in" in run("init", "new", "--solutions", "clone").stdout
    master = tmp_path / "new/solutions/hw.ipynb"
    assert master.read_text() == "theirs"
    master.write_text("mine")
    assert_refused(run("init", "new", "--solutions", "clone/solutions"), "never overwrites")
    assert master.read_text() == "mine"
    assert "solutions/" in (tmp_path / "new/.gitignore").read_text().split()


def test_init_names_a_file_given_as_the_folder(run, tmp_path):
    (tmp_path / "notes").write_text("mine")
    assert_refused(run("init", "notes"), "notes is a file")
    assert_refused(run("init", "notes/course"), "notes is a file")


def test_without_the_masters_the_remedy_is_named(run, course):
    assert_refused(run("assign"), "coursekit init . --solutions")
