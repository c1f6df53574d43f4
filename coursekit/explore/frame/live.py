"""An explorer as an ipywidget, redrawn by the kernel."""

from html import escape
from typing import Any

import ipywidgets as widgets

from coursekit.explore.frame.controls import Control, Slider
from coursekit.explore.frame.frames import Frames

TEXT = "margin: 0.3em 0; line-height: 1.4"


def widget(explorer: Frames) -> widgets.Widget:
    """The prompt and controls, with the picture beside them if there is room."""
    inputs = [_input(control) for control in explorer.controls.values()]
    picture = widgets.HTML(layout={"flex": "3 1 480px", "max_width": "680px"})

    def redraw(_: Any = None) -> None:
        try:
            frame = explorer.frame_at(tuple(each.index for each in inputs))
        except Exception as error:
            # JupyterLab hides a callback's traceback, and the old picture would mislead.
            picture.value = f'<p role="alert">This picture failed: {escape(str(error))}</p>'
            raise
        width, height = explorer.canvas.pixels
        picture.value = (
            f'<img src="{frame.uri}" alt="{escape(frame.caption)}" width="{width}" '
            f'height="{height}" style="width: 100%; height: auto">'
            f'<p role="status" style="{TEXT}">{escape(frame.caption)}</p>'
        )

    for each in inputs:
        each.observe(redraw, "index")
    redraw()

    rows = [_row(*pair) for pair in zip(explorer.controls.values(), inputs, strict=True)]
    if explorer.predict:
        prompt = f'<p style="{TEXT}"><b>Predict first.</b> {escape(explorer.predict)}</p>'
        rows.insert(0, widgets.HTML(prompt))
    side = widgets.VBox(rows, layout={"flex": "1 1 330px", "max_width": "680px"})
    return widgets.Box([side, picture], layout={"flex_flow": "row wrap"}).add_class("ck-live")


def _input(control: Control) -> widgets.Widget:
    shared = {"options": control.texts, "index": control.start, "tooltip": control.label}
    if isinstance(control, Slider):
        return widgets.SelectionSlider(**shared, layout={"flex": "1 1 auto", "width": "auto"})
    return widgets.ToggleButtons(**shared, style={"button_width": "auto"})


def _row(control: Control, input_: widgets.Widget) -> widgets.Widget:
    parts = [input_]
    if isinstance(control, Slider) and control.play:
        last = len(control.values) - 1
        play = widgets.Play(control.start, max=last, interval=control.milliseconds)
        play.show_repeat = False
        play.layout = {"flex": "none", "width": "90px", "margin": "2px 14px 2px 2px"}
        widgets.link((input_, "index"), (play, "value"))
        parts.insert(0, play)
    return widgets.VBox([widgets.Label(control.label), widgets.HBox(parts)])
