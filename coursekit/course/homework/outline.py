"""A master's questions, as markers and students are shown them."""

import re

from coursekit.course.homework.gradebook.store import Question
from coursekit.course.homework.master import Master, points, role

SCHEME = re.compile(r"^.*BEGIN MARK SCHEME.*$((?s:.*?))^.*END MARK SCHEME.*$", re.MULTILINE)
ITEM = re.compile(r"[-*] +(\d*\.?\d+) (?:points?|marks?)[:.] *(.*)", re.IGNORECASE | re.DOTALL)


def outline(master: Master) -> list[Question]:
    """Each question with the heading and the text above it."""
    questions, heading, prompt = [], "", ""
    for cell in master.notebook.cells:
        if role(cell) == "text":
            headings = re.findall(r"^#+ (.+?)(?: \(\d[^()]*\))?$", cell.source, re.MULTILINE)
            heading, prompt = headings[-1] if headings else heading, cell.source
        elif role(cell) in ("check", "written"):
            is_written = role(cell) == "written"
            task = re.split(r"^#+ .*$", prompt, flags=re.MULTILINE)[-1].strip()
            model = cell.source if is_written else "\n\n".join(master.models[cell.id])
            model = re.sub(r".*(BEGIN|END) SOLUTION.*\n?", "", model).strip()
            questions.append(
                Question(cell.id, is_written, points(cell), heading or cell.id, task, model)
            )
            heading = ""
    return questions


def rubric(question: Question) -> tuple[str, list[tuple[float, str]], str]:
    """The model answer, the rubric's items with their points, and the rest of the rubric."""
    if not question.is_written:
        return question.model, [(question.points, "The answer is right.")], ""
    scheme = "\n".join(SCHEME.findall(question.model))
    parts = [part.strip() for part in re.split(r"\n(?=[-*] )|\n\n", scheme)]
    items = [(float(item[1]), item[2]) for item in map(ITEM.fullmatch, parts) if item]
    rest = "\n".join(part for part in parts if part and not ITEM.fullmatch(part))
    return SCHEME.sub("", question.model).strip(), items, rest
