"""Shows an engine's plots."""

import html
from collections.abc import Sequence
from importlib import import_module

from PyQt6.QtWidgets import QDialogButtonBox, QWidget

from ...core.proposal import Plot
from ..theme import colours
from .form import Form

_COLUMNS = 2


def load_library() -> None:
    """It takes a third of a second, and makes no Qt object, so any thread can do it beforehand."""
    import_module("pyqtgraph")


def show_plots(parent: QWidget, title: str, note: str, plots: Sequence[Plot]) -> None:
    import pyqtgraph

    theme, form = colours(), Form(parent, title, note)
    pyqtgraph.setConfigOptions(background=theme.base, foreground=theme.text, antialias=True)
    form.buttons.setStandardButtons(QDialogButtonBox.StandardButton.Close)
    sheet = form.add("", pyqtgraph.GraphicsLayoutWidget())
    sheet.setMinimumSize(760, 240 * -(-len(plots) // _COLUMNS))
    form.setMinimumWidth(940)
    for number, plot in enumerate(plots):
        item = sheet.ci.addPlot(*divmod(number, _COLUMNS), title=html.escape(plot.title))
        item.setLabels(bottom=html.escape(plot.x_label), left=html.escape(plot.y_label))
        item.setMenuEnabled(False)
        if plot.points:
            item.plot(
                *zip(*plot.points, strict=True),
                pen=None,
                symbol="o",
                symbolSize=5,
                symbolPen=None,
                symbolBrush=theme.accent,
            )
        if plot.line:
            item.plot(*zip(*plot.line, strict=True), pen=theme.warning)
    form.ask()
