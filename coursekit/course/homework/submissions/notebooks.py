"""Reading a handed-in notebook. A flaw in a part that grading does not need costs nothing."""

import json
import re
from typing import Any

import nbformat
from nbformat import NotebookNode

from coursekit.course.homework.submissions.files import Unreadable, printable

MAX_CELLS = 2000
MAX_CHARACTERS = 1_000_000  # Of code and text, apart from pictures and outputs.
INLINE_PICTURE = re.compile(r"data:image/[\w+]+;base64,[\w+/=]+")


def read(content: bytes) -> NotebookNode:
    """The notebook's cells and metadata."""
    try:
        parsed = json.loads(content)
        if len(parsed["cells"]) > MAX_CELLS:
            raise Unreadable("too large", f"The notebook has over {MAX_CELLS:,} cells.")
        label = _dictionary(parsed.get("metadata")).get("coursekit")
        notebook = nbformat.from_dict({"metadata": {"coursekit": label}})
        notebook.cells = list(map(_cell, parsed["cells"]))
    except Unreadable:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise Unreadable("corrupt", "The file is damaged, or is not a notebook.") from error
    # Colab keeps a pasted picture in the text of its cell.
    if sum(len(INLINE_PICTURE.sub("", cell.source)) for cell in notebook.cells) > MAX_CHARACTERS:
        raise Unreadable("too large", f"The notebook has over {MAX_CHARACTERS:,} characters.")
    return notebook


def _cell(cell: dict) -> NotebookNode:
    outputs = cell.get("outputs")
    node = nbformat.from_dict(
        {
            "id": cell.get("id"),
            "cell_type": str(cell["cell_type"]),
            "metadata": {"nbgrader": _dictionary(cell.get("metadata")).get("nbgrader")},
            "source": printable("".join(cell["source"])).replace("\r\n", "\n"),
        }
    )
    node.outputs = _shallow(list(map(_dictionary, outputs)) if isinstance(outputs, list) else [])
    node.attachments = _shallow(_dictionary(cell.get("attachments")))
    return node


def _shallow(value: Any, depth: int = 4) -> Any:
    """A value down to the depth of an output's lines of text. What lies deeper is never shown."""
    if isinstance(value, list):
        return [_shallow(each, depth - 1) for each in value] if depth else []
    if isinstance(value, dict):
        return {key: _shallow(each, depth - 1) for key, each in value.items()} if depth else {}
    return printable(value) if isinstance(value, str) else value


def _dictionary(value: Any) -> dict:
    return value if isinstance(value, dict) else {}
