"""A student's Markdown, maths, pictures and outputs as HTML that can run and fetch nothing."""

import base64
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from html import escape
from itertools import groupby
from typing import Any
from urllib.parse import unquote

import nh3
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

from coursekit.course.homework.answers import Prose, own_words
from coursekit.course.homework.arrange import Piece, Work
from coursekit.course.homework.master import digest, role
from coursekit.course.homework.submissions.notebooks import INLINE_PICTURE

MAX_PICTURE = 8 * 10**6  # Characters of base 64.
MAX_MARKDOWN = 50_000  # Characters, apart from pictures. More is shown as plain text.
MAX_OUTPUT = 5000  # Characters of one output's text, or twenty times that of its HTML.
MAX_OUTPUTS = 12  # Of one cell.
NEAREST = 3  # How many cells' outputs are shown with an answer.
PICTURES = ("image/png", "image/jpeg", "image/gif", "image/webp", "image/svg+xml")
# A dollar sign before a digit, as in "$92, give or take $2", unless the next one ends a formula.
MONEY = re.compile(r"(?<![$\\])\$(?=\d)(?![^$\n]*[^\s$(]\$(?!\d))")
STAND_IN = "\N{SMALL DOLLAR SIGN}"
MATHML = {
    *("math", "mrow", "mi", "mn", "mo", "ms", "mtext", "mspace", "mstyle", "mpadded", "mfrac"),
    *("msqrt", "mroot", "msub", "msup", "msubsup", "munder", "mover", "munderover"),
    *("mtable", "mtr", "mtd", "mphantom"),
}
MATHML_ATTRIBUTES = {
    "display",
    "accent",
    "stretchy",
    "mathvariant",
    "linethickness",
    "displaystyle",
}


def _maths(source: str, options: dict) -> str:
    # A macro could expand without end.
    if not re.search(r"\\(\w*command|\w*environment|def)", source):
        with suppress(Exception):
            # The converter passes \text{...} through as it is.
            safe = re.sub(r"<(?=[A-Za-z/!?])", "< ", source)
            return convert(safe, display="block" if options["display_mode"] else "inline")
    return f"<code>{escape(source)}</code>"


def _picture(renderer: Any, tokens: list, index: int, options: Any, attachments: dict) -> str:
    address, words = str(tokens[index].attrs["src"]), tokens[index].content
    bundle = attachments.get(unquote(address).removeprefix("attachment:"))
    if match := re.fullmatch(r"data:([\w/+]+);base64,(.*)", address):
        bundle = {match[1]: match[2]}
    missing = f"<em>[A picture that is not in the notebook: {escape(address[:100])}]</em>"
    return _image(bundle, words) or missing


_MARKDOWN = MarkdownIt("commonmark", {"html": False, "breaks": True}).enable("table")
_MARKDOWN.use(
    dollarmath_plugin, allow_digits=False, allow_labels=False, double_inline=True, renderer=_maths
)
_MARKDOWN.use(amsmath_plugin, renderer=lambda source: _maths(source, {"display_mode": True}))
_MARKDOWN.add_render_rule("image", _picture)


def _allowed(tag: str, attribute: str, value: str) -> str | None:
    if attribute == "src":
        return value if value.startswith("data:image/") else None
    return None if attribute == "href" and not value.startswith("http") else value


_CLEANER = nh3.Cleaner(
    tags=nh3.ALLOWED_TAGS | MATHML,
    attributes=nh3.ALLOWED_ATTRIBUTES | dict.fromkeys(MATHML, MATHML_ATTRIBUTES),
    attribute_filter=_allowed,
    url_schemes={"data", "http", "https"},
)


def markdown(text: str, attachments: dict | None = None) -> str:
    """Markdown as HTML. Any HTML that was typed in it stays text."""
    if len(without_pictures(text)) > MAX_MARKDOWN:
        return preformatted(without_pictures(text))
    text = re.sub(
        r"""<img\b[^<>]*?src=["']((?:attachment|data):[^"']+)["'][^<>]*>""", r"![](<\1>)", text
    )
    html = _MARKDOWN.render(MONEY.sub(STAND_IN, text), dict(attachments or {}))
    html = html.replace(STAND_IN, "$")
    # A student's heading is no part of the page's outline.
    return _CLEANER.clean(re.sub(r"<(/?)h[1-6]>", r"<\1p>", html))


def preformatted(text: str) -> str:
    """Text as it was typed."""
    return f"<pre>{escape(text)}</pre>"


def without_pictures(text: str) -> str:
    """Text without the pictures that were pasted into it."""
    return INLINE_PICTURE.sub("picture", text)


def used_pictures(texts: list[str], attachments: Iterable[dict]) -> list[str]:
    """A digest of each attachment that the texts show."""
    whole = unquote(" ".join(texts))
    return [digest(data) for each in attachments for name, data in each.items() if name in whole]


def prose(work: Work, answer: Prose) -> str:
    """A written answer, and then whatever may be more of it."""
    parts = [markdown(answer.text, answer.attachments)]
    for piece in answer.strays:
        text, is_code = own_words(work, piece), piece.cell.cell_type == "code"
        parts.append("<p><em>Typed in another cell:</em></p>")
        parts.append(_cell(piece, text) if is_code else markdown(text, piece.cell.attachments))
    return "".join(parts)


def outputs(work: Work) -> dict:
    """The cells that show something, and for each question those just above it, nearest first."""
    pieces = [p for p in work.pieces if p.role != "check" and p.cell.outputs]
    before, start = {}, 0
    for place, cell in enumerate(work.master.handout.cells):
        if role(cell) in ("check", "written"):
            near = [i for i, piece in enumerate(pieces) if start <= piece.place <= place]
            before[cell.id] = near[::-1][: NEAREST if role(cell) == "written" else 1]
        start = place + 1 if role(cell) == "written" else start
    cells = [_cell(piece, piece.cell.source, folded=True) for piece in pieces]
    notes = (p for p in work.pieces if p.role in ("added", "text") and p.cell.cell_type != "code")
    cells += [markdown(note.typed, note.cell.attachments) for note in notes if note.typed.strip()]
    return {"answers": {}, "cells": cells, "before": before}


def _cell(piece: Piece, source: str, folded: bool = False) -> str:
    code = preformatted(source[:MAX_OUTPUT])
    if folded:
        code = f"<details><summary>Code</summary>{code}</details>"
    parts: list[dict] = []
    for is_printed, group in groupby(piece.cell.outputs, lambda output: "text" in output):
        run = list(group)
        parts += [{"text": "".join(_text(each["text"]) for each in run)}] if is_printed else run
    return code + "".join(map(_output, parts[:MAX_OUTPUTS]))


def _output(output: dict) -> str:
    data = output["data"] if isinstance(output.get("data"), dict) else {}
    if picture := _image(data, "A picture from the notebook"):
        return picture
    if 0 < len(html := _text(data.get("text/html"))) <= 20 * MAX_OUTPUT:
        return _clean_output(html)
    error = f"{output.get('ename')}: {output.get('evalue')}" if "ename" in output else ""
    text = _text(data.get("text/plain")) or _text(output.get("text")) or error
    more = "\n[and more]" if len(text) > MAX_OUTPUT else ""
    return preformatted(re.sub(r"\x1b\[[\d;]*m", "", text[:MAX_OUTPUT]) + more) if text else ""


@lru_cache(256)
def _clean_output(html: str) -> str:
    return _CLEANER.clean(html.encode(errors="replace").decode())


def _image(bundle: Any, words: str) -> str:
    for kind in PICTURES if isinstance(bundle, dict) else ():
        content = _text(bundle.get(kind))
        if content.lstrip().startswith("<"):
            content = base64.b64encode(content.encode(errors="replace")).decode()
        if len(content) > MAX_PICTURE:
            return "<em>[A picture that is too large to show. Open the notebook to see it.]</em>"
        if content := re.sub(r"[^A-Za-z\d+/=]", "", content):
            return f'<img src="data:{kind};base64,{content}" alt="{escape(words) or "A picture"}">'
    return ""


def _text(value: Any) -> str:
    """A notebook keeps text whole, or as a list of lines."""
    lines = value if isinstance(value, list) else [value]
    return "".join(line for line in lines if isinstance(line, str))
