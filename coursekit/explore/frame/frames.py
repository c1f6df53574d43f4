"""What a widget or a web page needs from an explorer."""

from typing import Protocol

from coursekit.explore.frame.canvas import Canvas, Frame
from coursekit.explore.frame.controls import Control


class Frames(Protocol):
    """A frame for each position of the controls."""

    controls: dict[str, Control]
    start: tuple[int, ...]
    canvas: Canvas
    predict: str
    animated: bool

    def frame_at(self, positions: tuple[int, ...]) -> Frame: ...
