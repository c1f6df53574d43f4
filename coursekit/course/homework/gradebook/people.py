"""Which handles are one student, across downloads, homeworks and the roster."""

import re
import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from coursekit.course.homework.gradebook.store import Gradebook


@dataclass(eq=False)
class Person:
    """One student."""

    key: str
    name: str
    label: str = ""  # The name, with a number after it if there is a namesake.
    handles: list[str] = field(default_factory=list)
    entry: dict = field(default_factory=dict)  # Their row of the roster.
    is_dropped: bool = False
    shares_label: bool = False  # Even with someone whose name differs only in case.

    @property
    def number(self) -> str:
        """Their id in Canvas, their email address, or whatever else tells them apart."""
        return "" if self.key.startswith(("name:", "file:")) else self.key.rpartition(":")[2]


class People:
    """Everyone in the gradebook. Nothing is merged in storage, so a wrong guess can be undone."""

    def __init__(self, book: Gradebook) -> None:
        self.roster = {row["handle"]: row for row in book.rows("roster")}
        self._links = {row["handle"]: row["same_as"] for row in book.rows("links")}
        seen = book.db.execute(
            "SELECT homework, handle, name FROM submissions ORDER BY id"
        ).fetchall()
        self._names = {handle: name for _, handle, name in seen}
        # Moodle numbers its participants afresh for each homework, so only a name links them.
        numbered = {tuple(row) for row in seen if row["handle"].startswith(("moodle:", "section:"))}
        shared = Counter((homework, name) for homework, _, name in numbered)
        self._namesakes = {name for (_, name), count in shared.items() if count > 1}
        self._known: dict[str, set[str]] = defaultdict(set)
        for handle, name in self._names.items():
            if handle.startswith("canvas:"):
                self._index(handle, name)
        for handle, row in self.roster.items():
            email = row["email"] or ""
            self._index(handle, row["name"], row["sis"], row["login"], email, email.split("@")[0])

        dropped = {row["handle"] for row in book.rows("dropped")}
        self._by_key: dict[str, Person] = {}
        for handle in dict.fromkeys([*self.roster, *self._names, *self._links]):
            key = self._resolve(handle)
            name = self._names.get(key) or self._names.get(handle, "")
            person = self._by_key.setdefault(key, Person(key, name))
            person.handles.append(handle)
            person.is_dropped |= handle in dropped
            if handle in self.roster and (handle == key or not person.entry):
                person.entry, person.name = self.roster[handle], self.roster[handle]["name"]
        names = Counter(person.name for person in self._by_key.values())
        for person in self._by_key.values():
            is_shared = names[person.name] > 1 and person.number
            person.label = f"{person.name} ({person.number})" if is_shared else person.name
        labels = Counter(person.label.lower() for person in self._by_key.values())
        for person in self._by_key.values():
            person.shares_label = labels[person.label.lower()] > 1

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
        found = [p for p in everyone if text in (p.label, p.key) and text != p.name]
        found = found or [p for p in everyone if text == p.name]
        found = found or [p for p in everyone if _spellings(text) & self._ways_to_say(p)]
        if len(found) > 1:
            choices = ", ".join(repr(p.label if p.label != p.name else p.key) for p in found)
            raise ValueError(f"{text!r} could mean several students. Give one of: {choices}.")
        if not found:
            raise ValueError(
                f"There is no student {text!r}. Give a name as in grades.csv, an id or an email "
                "address. For someone who has handed nothing in, add the roster first."
            )
        return found[0]

    def _ways_to_say(self, person: Person) -> set[str]:
        texts = [person.label, *(person.entry.get(name) for name in ("email", "sis", "login"))]
        texts += [self._names.get(handle) for handle in person.handles]
        texts += [handle.rpartition(":")[2] for handle in person.handles]
        return {spelling for text in texts if text for spelling in _spellings(text)}

    def _index(self, handle: str, *texts: str | None) -> None:
        for spelling in (each for text in texts if text for each in _spellings(text)):
            self._known[spelling].add(handle)

    def _resolve(self, handle: str, passed: tuple[str, ...] = ()) -> str:
        if handle in self._links and handle not in passed:
            return self._resolve(self._links[handle], (*passed, handle))
        name = self._names.get(handle)
        is_certain = handle in self.roster or handle.startswith(("canvas:", "anonymous:"))
        if (
            is_certain
            or name is None
            or (name in self._namesakes and not handle.startswith("file:"))
        ):
            return handle
        matches = {
            match for spelling in _spellings(name) for match in self._known.get(spelling, ())
        }
        keys = {self._resolve(match, (*passed, handle)) for match in matches - set(passed)}
        return keys.pop() if len(keys) == 1 else f"name:{name}"


def _spellings(text: str) -> set[str]:
    """Forms of a name that ignore case, punctuation, and whether the surname comes first."""
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFC", text).casefold())
    is_name = all(word.isalpha() for word in words)
    return {"".join(words), " ".join(sorted(words) if is_name else words)} - {""}
