"""Whose each file is, going by the names in a download."""

import os
import posixpath
import re
import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import PurePosixPath

from coursekit.course.homework.submissions.files import NOTEBOOK_ENDINGS

CANVAS = re.compile(
    r"(?P<name>.+?)_(?P<late>(?i:late)_)?(?P<id>\d+)_"
    r"(?:(?P<attempt>[1-9]\d*)_(?P<file>.+)|(?:text|link)\.html)"
)
ANONYMOUS = re.compile(
    r"(?P<late>LATE_)?(?P<name>anon_(?P<id>[A-Za-z\d]{5}))_"
    r"(?:(?P<attempt>\d+)_(?P<file>.+)|(?:text|link)\.html)"
)
MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_[a-z]*_?(?P<file>.*)")
SECOND_DOWNLOAD = re.compile(r"( ?\(\d+\)|-Copy\d+| - Copy| copy( \d+)?)$")
SECTION = re.compile(r"(?i)(sec(tion)?|lab|group|tutorial|class|seminar)([\W_]*\d+\w?|[\W_]+\w|s)?")
VERSION = re.compile(
    r"(?i)(hw|homework|assignment|untitled|version|v|try)[\W_]*\d+|\d{4}[\d_-]{4,}"
    r"|untitled|draft|final|copy|old|new|backup|solutions?|submission|fixed|revised|notebook"
)
WRAPPER = re.compile(r"(?i)((late|(re)?submissions?|work|inbox|(hw|homework) ?\d+)[\W_]*)+\d*")
DATE = re.compile(r"20\d\d(0\d|1[0-2])[0-3]\d")


@dataclass(frozen=True)
class Owner:
    """Who handed a file in. The handle says where the name came from, as in `canvas:1234`."""

    handle: str
    name: str
    path: PurePosixPath  # The file's name as the student had it.
    attempt: int = 0  # Canvas numbers files in the order that they arrive.
    late: bool = False


def owners(paths: list[PurePosixPath], assignment: str, named_by: str = "") -> list[Owner]:
    """The owner of each path. `named_by` settles whether a "file" or "folder" names a student."""
    notebooks = [path for path in paths if _is_work(path)] or paths
    from_platform = _from_platforms(paths, assignment)
    if sum(path in from_platform for path in notebooks) * 2 <= len(notebooks):
        # A plain class may hold a few of a platform's files, but not inside a student's folder.
        top = _wrapping_folders(paths, notebooks, assignment)
        from_platform = {p: found for p, found in from_platform.items() if found[0] <= top}
    depth = _wrapping_folders(paths, notebooks, assignment)
    plain = [path for path in notebooks if path not in from_platform]
    sections = _sections(plain, depth, assignment, named_by)
    return [
        from_platform[path][1] if path in from_platform else _plain(path, depth, sections)
        for path in paths
    ]


def _is_work(path: PurePosixPath) -> bool:
    return path.name.lower().endswith((*NOTEBOOK_ENDINGS, ".zip"))


def _stem(name: str) -> str:
    stem = re.sub(r"(?i)(\.ipynb)?\.[^.]+$", "", name)
    return SECOND_DOWNLOAD.sub("", stem) or stem


def _from_platforms(paths: list[PurePosixPath], assignment: str) -> dict:
    """The paths that Canvas or Moodle named, each with the depth of that name and its owner."""
    found: dict[PurePosixPath, tuple[int, Owner]] = {}
    for path in paths:
        for depth, part in enumerate(unicodedata.normalize("NFC", p) for p in path.parts):
            rest = path.parts[depth + 1 :]
            if match := MOODLE.fullmatch(part):
                handle = f"moodle:{assignment}:{match['id']}"
                owner = Owner(handle, match["name"], PurePosixPath(match["file"], *rest))
            elif match := ANONYMOUS.fullmatch(part) or CANVAS.fullmatch(part):
                platform = f"anonymous:{assignment}" if match.re is ANONYMOUS else "canvas"
                own = PurePosixPath(match["file"] or part, *rest)
                attempt, late = int(match["attempt"] or 0), bool(match["late"])
                owner = Owner(f"{platform}:{match['id']}", match["name"], own, attempt, late)
            else:
                continue
            found[path] = depth, owner
            break
    return {path: found[path] for path in found.keys() - _lookalikes(found)}


def _lookalikes(found: dict[PurePosixPath, tuple[int, Owner]]) -> set[PurePosixPath]:
    """Names such as stat_301_2_ann.ipynb, which have Canvas's form but not its numbers."""
    canvas = {p: pair for p, pair in found.items() if pair[1].handle.startswith("canvas:")}
    # Canvas gives every file a number of its own, and a long one.
    files = {(owner.attempt, owner.path.parts[0]) for _, owner in canvas.values()}
    uses = Counter(attempt for attempt, _ in files)
    is_a_class = len({owner.name for _, owner in canvas.values()}) > 1
    has_namesakes = len({owner.handle for _, owner in canvas.values()}) > 1

    def is_lookalike(owner: Owner) -> bool:
        if not owner.attempt or owner.late:
            return False
        is_short = owner.attempt < (10 if is_a_class or has_namesakes else 1000)
        is_date = DATE.fullmatch(str(owner.attempt)) or 2000 < owner.attempt < 2100
        return uses[owner.attempt] > 1 or is_short or bool(is_date and not is_a_class)

    return {path for path, (_, owner) in canvas.items() if is_lookalike(owner)}


def _wrapping_folders(paths: list, notebooks: list[PurePosixPath], assignment: str) -> int:
    """How many folders lie around the whole class, as when a folder is zipped."""
    # A class list or a note beside those folders is no reason to take them for a student.
    common = PurePosixPath(posixpath.commonpath([path.parent for path in notebooks]))
    inside = [path for path in paths if path.parent not in common.parents]
    depth = len(os.path.commonprefix([path.parent.parts for path in inside]))
    if not depth or WRAPPER.fullmatch(inside[0].parts[depth - 1].replace(assignment, "hw1")):
        return depth
    loose = [_stem(path.name) for path in notebooks if len(path.parts) == depth + 1]
    as_handed_out = loose and all(name == assignment for name in loose)
    is_alone = len(notebooks) == 1 and not any(path.suffix.lower() == ".pdf" for path in inside)
    return depth - 1 if is_alone or as_handed_out else depth


def _sections(notebooks: list[PurePosixPath], depth: int, assignment: str, named_by: str) -> set:
    """The folders that hold several students' work, and not one student's several files."""
    folders = defaultdict(set)
    for path in (path for path in notebooks if len(path.parts) > depth + 1):
        folder, inner = path.parts[depth : depth + 2]
        name = _stem(inner) if len(path.parts) == depth + 2 else inner
        rest = VERSION.sub("", name.lower().replace(assignment.lower(), ""))
        folders[folder].add(re.sub(r"[\W_]", "", rest.replace(folder.lower(), "")))
    if named_by:
        return set(folders) if named_by == "file" else set()
    named = {
        folder for folder, inside in folders.items() if SECTION.fullmatch(folder) and any(inside)
    }
    wrappers = {folder for folder in folders if WRAPPER.fullmatch(folder)}
    crowded = [f for f, inside in folders.items() if len(inside - {""}) > 1 and f not in wrappers]
    if any(folder in named for folder in crowded) or (named and named | wrappers == set(folders)):
        return named | wrappers
    has_neighbours = len(folders) > 1 or any(len(path.parts) == depth + 1 for path in notebooks)
    if crowded and has_neighbours and len(crowded) * 2 >= len(folders):
        raise ValueError(
            f"The folder {crowded[0]} holds notebooks with different names. If each is another "
            "student's, add --named-by file. If the folder is one student's, add --named-by folder."
        )
    return wrappers


def _plain(path: PurePosixPath, depth: int, sections: set) -> Owner:
    parts = [unicodedata.normalize("NFC", part) for part in path.parts[depth:] or [path.name]]
    section = parts.pop(0) if len(parts) > 1 and path.parts[depth] in sections else ""
    name = parts[0] if len(parts) > 1 else _stem(parts[0])
    is_section = section and not WRAPPER.fullmatch(section)
    handle = f"section:{name}:{section}" if is_section else f"file:{name}"
    return Owner(handle, name, PurePosixPath(*parts[1:] or parts))
