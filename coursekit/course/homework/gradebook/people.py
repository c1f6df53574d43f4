"""Which handles are one student, across downloads, homeworks and rosters."""

import re
import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from coursekit.course.homework.gradebook.store import Gradebook

# When two rosters list one student, the row of the earlier kind names them.
ROSTER_KINDS = ("canvas", "email", "sis", "login", "name", "moodle")


@dataclass(eq=False)
class Person:
    """One student."""

    key: str
    name: str
    label: str = ""  # The name, with a number after it if there is a namesake.
    handles: list[str] = field(default_factory=list)
    entry: dict = field(default_factory=dict)  # Their row of the roster.
    is_dropped: bool = False
    shares_label: bool = False  # With someone whose name differs only in case.

    @property
    def number(self) -> str:
        """Their id in Canvas, their email address, or whatever else tells them apart."""
        return "" if self.key.startswith(("name:", "file:")) else self.key.rpartition(":")[2]


class People:
    """Everyone in the gradebook. Nothing is merged in storage, so a wrong guess can be undone."""

    def __init__(self, book: Gradebook) -> None:
        self.roster = {row["handle"]: row for row in book.rows("roster")}
        links = {row["handle"]: row["same_as"] for row in book.rows("links")}
        self._links = _listed_twice(self.roster) | links
        query = "SELECT homework, handle, name FROM submissions WHERE NOT withdrawn ORDER BY id"
        seen = [tuple(row) for row in book.db.execute(query)]
        self._names = {handle: name for _, handle, name in seen}
        # Moodle numbers its participants afresh for each homework, so only a name links them.
        numbered = {row for row in seen if row[1].startswith(("moodle:", "section:"))}
        shared = Counter((homework, name) for homework, _, name in numbered)
        self._namesakes = {name for (_, name), count in shared.items() if count > 1}
        self._known: dict[str, set[str]] = defaultdict(set)
        for handle, name in self._names.items():
            if handle.startswith("canvas:"):
                self._index(handle, name)
        for handle, row in self.roster.items():
            email = row["email"] or ""
            self._index(handle, *_name_forms(row["name"]), *_ids(row), email.split("@")[0])

        dropped = {row["handle"] for row in book.rows("dropped")}
        self._by_key: dict[str, Person] = {}
        for handle in dict.fromkeys([*self.roster, *self._names, *self._links]):
            key = self._resolve(handle)
            name = key.removeprefix("name:") if key.startswith("name:") else self._names.get(key)
            person = self._by_key.setdefault(key, Person(key, name or self._names.get(handle, "")))
            person.handles.append(handle)
            person.is_dropped |= handle in dropped
            if handle in self.roster and (handle == key or not person.entry):
                person.entry, person.name = self.roster[handle], self.roster[handle]["name"]
        self._by_key = {key: person for key, person in self._by_key.items() if person.name}
        _label(list(self._by_key.values()))

    @property
    def enrolled(self) -> list[Person]:
        """Everyone who has not been dropped, in order of name."""
        present = (person for person in self._by_key.values() if not person.is_dropped)
        return sorted(present, key=lambda person: (person.label, person.key))

    def of(self, handle: str) -> Person | None:
        """The student with this handle."""
        return self._by_key.get(self._resolve(handle))

    def find(self, text: str) -> Person:
        """The student whom an instructor means by a name, id or email address."""
        everyone = list(self._by_key.values())
        found = [person for person in everyone if text == person.label]
        for spelling in _spellings(text):
            found = found or [p for p in everyone if spelling in self._ways_to_say(p)]
        if len(found) > 1:
            choices = ", ".join(repr(person.label) for person in found)
            raise ValueError(f"{text!r} could mean several students. Give one of: {choices}.")
        if not found:
            raise ValueError(
                f"There is no student {text!r}. Give a name as in grades.csv, an id or an email "
                "address. For someone who has handed nothing in, add the roster first."
            )
        return found[0]

    def _ways_to_say(self, person: Person) -> set[str]:
        texts = [person.label, *_name_forms(person.name)]
        for handle in person.handles:
            texts += [self._names.get(handle, ""), handle.rpartition(":")[2]]
            texts += _ids(self.roster.get(handle, {}))
        return {spelling for text in texts for spelling in _spellings(text)}

    def _index(self, handle: str, *texts: str) -> None:
        for spelling in (each for text in texts for each in _spellings(text)):
            self._known[spelling].add(handle)

    def _resolve(self, handle: str, passed: tuple[str, ...] = ()) -> str:
        """The key of a handle's student. `passed` keeps a ring of links from going on for ever."""
        if handle in passed:
            return min(passed[passed.index(handle) :])
        passed += (handle,)
        if handle in self._links:
            return self._resolve(self._links[handle], passed)
        name = self._names.get(handle)
        if name is None or handle in self.roster or handle.startswith(("canvas:", "anonymous:")):
            return handle
        if name in self._namesakes and not handle.startswith("file:"):
            return handle
        matches = next(filter(None, map(self._known.get, _spellings(name))), set())
        keys = {self._resolve(match, passed) for match in matches}
        return keys.pop() if len(keys) == 1 else self._resolve(f"name:{name}", passed)


def _label(people: list[Person]) -> None:
    names = Counter(person.name for person in people)
    for person in people:
        is_shared = names[person.name] > 1 and person.number
        person.label = f"{person.name} ({person.number})" if is_shared else person.name
    exact, loose = Counter(p.label for p in people), Counter(p.label.lower() for p in people)
    for person in people:
        person.shares_label = loose[person.label.lower()] > 1
        if exact[person.label] > 1:
            person.label = f"{person.name} ({person.key})"


def _listed_twice(roster: dict[str, dict]) -> dict[str, str]:
    """Links between rosters of different kinds: by an id, or else by a name that is unique."""
    holders: dict[tuple[str, str], set[str]] = defaultdict(set)

    def clues(row: dict) -> list[list[str]]:
        names = [f"named {_spellings(form)[-1]}" for form in _name_forms(row["name"]) if form]
        return [[text.casefold() for text in _ids(row)], names]

    for handle, row in roster.items():
        for clue in sum(clues(row), []):
            holders[handle.partition(":")[0], clue].add(handle)
    links = {}
    for handle, row in roster.items():
        own = handle.partition(":")[0]
        for kind in ROSTER_KINDS[: ROSTER_KINDS.index(own)]:
            for group in clues(row):
                found = {other for clue in group for other in holders[kind, clue]}
                is_unique = len(found) == 1 and all(len(holders[own, c]) == 1 for c in group)
                if is_unique and handle not in links and _may_be(row, roster[min(found)]):
                    links[handle] = found.pop()
    return links


def _may_be(one: dict, other: dict) -> bool:
    return not (one["sis"] and other["sis"]) or one["sis"] == other["sis"]


def _ids(row: dict) -> list[str]:
    return [row[column] for column in ("sis", "login", "email") if row.get(column)]


def _name_forms(name: str) -> list[str]:
    """A name, and if it is written "Last, First", the other way round too."""
    last, comma, first = name.partition(",")
    return [name, f"{first.strip()} {last}"] if comma else [name]


def _spellings(text: str) -> list[str]:
    """A text but for its case, and then without its spaces and punctuation too."""
    exact = unicodedata.normalize("NFC", text).casefold()
    return [f"={exact}", re.sub(r"[\W_]", "", exact) or f"={exact}"] if text else []
