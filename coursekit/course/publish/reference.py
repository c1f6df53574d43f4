"""A Sphinx extension for the API reference, so that a new public name needs no new line there."""

import inspect
from typing import Any

from docutils import nodes
from docutils.parsers.rst.directives import flag
from sphinx.application import Sphinx
from sphinx.ext.napoleon import Config
from sphinx.ext.napoleon.docstring import NumpyDocstring
from sphinx.util.docutils import SphinxDirective

import coursekit


class PublicNames(SphinxDirective):
    """Documents the names in `coursekit.__all__` that the given modules define, functions first."""

    has_content = True
    option_spec = {"no-members": flag}

    def run(self) -> list[nodes.Node]:
        """Hand each name to autodoc."""
        modules = tuple(f"coursekit.{name}." for name in " ".join(self.content).split())
        members = (
            "" if "no-members" in self.options else "   :members:\n   :inherited-members: Result\n"
        )
        functions, classes = [], []
        for name in coursekit.__all__:
            thing = getattr(coursekit, name)
            if not f"{getattr(thing, '__module__', '')}.".startswith(modules):
                continue
            if inspect.isclass(thing):
                classes.append(f".. autoclass:: coursekit.{name}\n{members}")
            else:
                functions.append(f".. autofunction:: coursekit.{name}\n")
        return self.parse_text_to_nodes("\n".join(functions + classes))


def read_docstring(app: Sphinx, what: str, name: str, _: Any, __: Any, lines: list[str]) -> None:
    """Read NumPy-style sections, except in a property, where a colon would be taken for a type."""
    if what in ("function", "method", "class"):
        style: Any = Config(napoleon_use_ivar=True)
        lines[:] = NumpyDocstring(lines, style).lines()


def setup(app: Sphinx) -> dict[str, bool]:
    """Register with Sphinx."""
    app.add_directive("public-names", PublicNames)
    app.connect("autodoc-process-docstring", read_docstring)
    return {"parallel_read_safe": True}
