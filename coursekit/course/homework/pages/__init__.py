"""The pages that grading writes: feedback for a student, and two for the instructor."""

import json

from jinja2 import Environment, PackageLoader, StrictUndefined

from coursekit.course.homework.gradebook.standing import Standing
from coursekit.course.homework.gradebook.store import Gradebook

TEMPLATES = Environment(
    loader=PackageLoader(__name__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    finalize=lambda value: f"{value:g}" if isinstance(value, float) else value,
)


def render(page: str, **values: object) -> bytes:
    """One of the templates, filled in."""
    return TEMPLATES.get_template(f"{page}.html").render(**values).encode(errors="replace")


def shown(book: Gradebook, standing: Standing) -> dict:
    """A submission's written answers and outputs as HTML, if its notebook is stored."""
    query = "SELECT shown FROM notebooks WHERE submission = ?"
    stored = book.db.execute(query, [standing.submission["id"]]).fetchone()[0]
    return json.loads(stored or "null") or {"answers": {}, "cells": [], "before": {}}
