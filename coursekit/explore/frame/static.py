"""An explorer as plain HTML over a folder of pictures, for pages that have no kernel."""

import itertools
import json
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

import jinja2

from coursekit.explore.frame.canvas import Frame
from coursekit.explore.frame.controls import Slider
from coursekit.explore.frame.frames import Frames


def publish(explorer: Frames, folder: Path) -> str:
    """Fill ``folder`` unless that is done already, and return the HTML that shows it.

    The page must sit one folder below the site's ``_frames``.
    """
    if not folder.exists():
        _draw_all(explorer, folder)
    captions = json.loads((folder / "captions.json").read_text())
    first = _name(explorer.start)
    template = files(__package__).joinpath("explorer.html").read_text("utf-8")
    return jinja2.Template(template, autoescape=True, trim_blocks=True, lstrip_blocks=True).render(
        explorer=explorer,
        first=Frame((folder / f"{first}.png").read_bytes(), captions[first]),
        settings={"folder": f"../_frames/{folder.name}/", "captions": captions},
        is_slider=lambda control: isinstance(control, Slider),
        style=files(__package__).joinpath("explorer.css").read_text("utf-8"),
        script=files(__package__).joinpath("explorer.js").read_text("utf-8"),
    )


def _draw_all(explorer: Frames, folder: Path) -> None:
    """The folder appears whole or not at all, since a chapter and a deck may both be building."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder.parent, prefix=".") as scratch:
        draft = Path(scratch) / "frames"
        draft.mkdir()
        captions = {}
        ranges = [range(len(control.values)) for control in explorer.controls.values()]
        for positions in itertools.product(*ranges):
            frame = explorer.frame_at(positions)
            (draft / f"{_name(positions)}.png").write_bytes(frame.png)
            captions[_name(positions)] = frame.caption
        (draft / "captions.json").write_text(json.dumps(captions))
        try:
            draft.rename(folder)
        except OSError:
            if not folder.exists():  # Otherwise the other build finished first.
                raise


def _name(positions: tuple[int, ...]) -> str:
    return "-".join(map(str, positions))
