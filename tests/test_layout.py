"""The shape of the package."""

import ast
import graphlib
from importlib import import_module
from pathlib import Path

import pytest

import coursekit as ck
from coursekit.course import ready_made

ROOT = Path(ck.__file__).parent
FILES = {
    ".".join(path.relative_to(ROOT.parent).with_suffix("").parts).removesuffix(".__init__"): path
    for path in ROOT.rglob("*.py")
}


def imports_of(path):
    """Even those inside functions, or made only for type checking."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("coursekit"):
            inner = [f"{node.module}.{each.name}" for each in node.names]
            yield from (name if name in FILES else node.module for name in inner)


def test_no_files_import_each_other_in_a_circle():
    # The package's own front door only loads `explore` when that is asked for.
    graph = {name: set(imports_of(path)) - {name} for name, path in FILES.items()}
    graph["coursekit"] -= {"coursekit.explore"}
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) == len(FILES)


@pytest.mark.parametrize("name", sorted(set(ck.__all__) - {"datasets", "plots", "explore"}))
def test_the_ban_on_ready_made_answers_covers_every_method_wherever_it_lives(name):
    thing = getattr(ck, name)
    module = getattr(thing, "__module__", None) or import_module(f"coursekit.{name}").__name__
    assert bool(ready_made.MODULES.match(module)) == (name not in ("read_table", "from_counts"))
