"""Finding submissions that are nearly the same. These are leads for a person, never evidence."""

import builtins
import keyword
import re
from collections import Counter
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from coursekit.course.homework.gradebook.standing import Line, Standing

PHRASE = {True: 5, False: 8}  # Words of prose, or tokens of code.
LEAST_SHARED = {True: 25, False: 120}  # Phrases. Short right answers coincide by chance.
LEAST_SHARE = 0.8  # Of the unusual phrases in the shorter of two submissions.
FIXED_NAMES = {*keyword.kwlist, *vars(builtins)}


@dataclass(frozen=True)
class Lead:
    """Students whose written answers, or whose code, are nearly the same."""

    students: list[str]
    is_written: bool
    share: float


def leads(standings: list[Standing]) -> list[Lead]:
    """The groups of students who share most of what is unusual in their work."""
    graded = [standing for standing in standings if standing.lines]
    return [lead for is_written in (True, False) for lead in _groups(graded, is_written)]


def _groups(graded: list[Standing], is_written: bool) -> list[Lead]:
    own = [
        {
            p
            for line in each.lines
            if line.question.is_written == is_written
            for p in _own_phrases(line)
        }
        for each in graded
    ]
    uses = Counter(phrase for phrases in own for phrase in phrases)
    most = max(5, len(graded) / 4)
    columns = {phrase: i for i, phrase in enumerate(p for p in uses if uses[p] <= most)}
    pairs = [(row, columns[p]) for row, phrases in enumerate(own) for p in phrases if p in columns]
    if not pairs:
        return []
    table = sparse.csr_array((np.ones(len(pairs)), np.transpose(pairs)), (len(own), len(columns)))
    shared, sizes = sparse.triu(table @ table.T, k=1).tocoo(), table.sum(axis=1)
    shares = shared.data / np.minimum(sizes[shared.row], sizes[shared.col])
    near = (shared.data >= LEAST_SHARED[is_written]) & (shares >= LEAST_SHARE)
    links = sparse.coo_array((shares[near], (shared.row[near], shared.col[near])), shared.shape)
    _, group_of = connected_components(links, directed=False)
    return [
        Lead(
            [graded[i].person.label for i in np.flatnonzero(group_of == group)],
            is_written,
            float(links.data[group_of[links.row] == group].min()),
        )
        for group in np.unique(group_of[links.row])
    ]


def _own_phrases(line: Line) -> set[tuple]:
    """Runs of words in an answer, but not in the question. Nor, for code, in the model answer."""
    question = line.question
    expected = (
        _phrases(question.task, True) if question.is_written else _phrases(question.model, False)
    )
    return {
        (question.id, *p) for p in _phrases(line.answer["text"], question.is_written) - expected
    }


def _phrases(text: str, is_written: bool) -> set[tuple[str, ...]]:
    if is_written:
        tokens = re.findall(r"\w+", text.lower())
    else:
        # Comments and the names of variables are the first things that a copier changes.
        found = re.findall(r"\.?\w+|\S", re.sub(r"#.*", "", text))
        tokens = [
            "name" if each.isidentifier() and each not in FIXED_NAMES else each for each in found
        ]
    return set(zip(*(tokens[i:] for i in range(PHRASE[is_written])), strict=False))
