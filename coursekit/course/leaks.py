"""Finding a homework master among files that are about to be made public."""

import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

PRIVATE = re.compile(rb"BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)")
# The manual and the tools themselves have to name the markers.
EXPLAINS_MARKERS = re.compile(
    r"(^|/)book/guide/(writing-homework|grader)\.(md|html)$"
    r"|\.whl/coursekit/course/(?!material/)[\w/]+\.py$"
)
ARCHIVE_DEPTH = 4


def refuse_masters(files: dict[str, Path]) -> None:
    """Stop if a file carries a master's markers, whatever its name, or holds one that does."""
    for name, path in files.items():
        for place, content in _unpacked(name, path.read_bytes(), ARCHIVE_DEPTH):
            if (found := PRIVATE.search(content)) and not EXPLAINS_MARKERS.search(place):
                raise ValueError(
                    f'{place} contains "{found[0].decode()}", so it looks like a master with '
                    "answers. Move the original out of book/, lectures/ and exercises/. A master "
                    "belongs in solutions/, and `coursekit assign` makes the students' version."
                )


def _unpacked(name: str, content: bytes, depth: int) -> Iterator[tuple[str, bytes]]:
    """The file itself, or what is in it if it is an archive that opens."""
    # An archive that is damaged or has a password is searched as it stands.
    with suppress(zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, RuntimeError):
        if depth and content.startswith(b"PK\x03\x04"):
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                for member in archive.infolist():
                    inner = f"{name}/{member.filename}"
                    yield from _unpacked(inner, archive.read(member), depth - 1)
            return
        if depth and content.startswith(b"\x1f\x8b"):
            yield from _unpacked(name, gzip.decompress(content), depth - 1)
            return
    yield name, content
