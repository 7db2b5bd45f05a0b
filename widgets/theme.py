"""Light and dark colours. Widgets ask `colours()` when they paint, so a change shows at once."""

from dataclasses import dataclass
from functools import cache, lru_cache

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QColor, QPalette
from PyQt6.QtWidgets import QApplication

from ..core.transcript import Transcript


@dataclass(frozen=True)
class Colours:
    window: QColor
    base: QColor
    text: QColor
    faint: QColor
    line: QColor
    wave: QColor
    accent: QColor
    playhead: QColor
    warning: QColor
    speakers: tuple[QColor, ...]

    def speaker(self, transcript: Transcript, name: str) -> QColor:
        speaker = transcript.speakers.get(name)
        return self.speakers[(speaker.number - 1) % len(self.speakers)] if speaker else self.faint


def _colours(roles: str, speakers: str) -> Colours:
    return Colours(*map(QColor, roles.split()), speakers=tuple(map(QColor, speakers.split())))


LIGHT = _colours(
    "#f1f2f4 #ffffff #1c2128 #656d78 #d5d9de #44546a #1f6feb #d1242f #9a6700",
    "#0b66c3 #b8500a #1a7f4b #9440b8 #c0265f #0a7c88 #7d6a00 #5457d6 #8a5436 #587814 #b02fa0 #4a6785",
)
DARK = _colours(
    "#23272e #171a1f #e3e7ec #939ca8 #3a404a #93a7c2 #4c97ff #ff6b6b #e3b341",
    "#64b0ff #ffa05c #5ccf8e #cf94f2 #ff85ad #4fcbd8 #d9c552 #a3a5ff #d6a383 #a6cc59 #f086e2 #9db7d1",
)


@cache
def colours() -> Colours:
    return DARK if QApplication.palette().base().color().lightness() < 128 else LIGHT


def tint(colour: QColor, share: float, on: QColor | None = None) -> QColor:
    """The colour thinned with the background. Opaque, because blending while painting is slow."""
    return _blend(colour.rgb(), share, (on or colours().base).rgb())


@lru_cache(maxsize=500)
def _blend(top: int, share: float, under: int) -> QColor:
    parts = ((top >> bits & 255, under >> bits & 255) for bits in (16, 8, 0))
    return QColor(*(round(upper * share + lower * (1 - share)) for upper, lower in parts))


def translucent(colour: QColor, alpha: int) -> QColor:
    return QColor.fromRgba(colour.rgb() & 0xFFFFFF | alpha << 24)


def apply_theme(name: str) -> None:
    """`light`, `dark`, or `system`."""
    hints = QApplication.styleHints()
    system_dark = hints is not None and hints.colorScheme() == Qt.ColorScheme.Dark
    chosen = DARK if name == "dark" or (name == "system" and system_dark) else LIGHT
    palette, role = QPalette(chosen.window), QPalette.ColorRole
    for text in (role.WindowText, role.Text, role.ButtonText, role.ToolTipText):
        palette.setColor(text, chosen.text)
        palette.setColor(QPalette.ColorGroup.Disabled, text, tint(chosen.faint, 0.7, chosen.window))
    for part, colour in (
        (role.Base, chosen.base),
        (role.ToolTipBase, chosen.base),
        (role.AlternateBase, chosen.window),
        (role.Highlight, chosen.accent),
        (role.HighlightedText, chosen.base),
        (role.Link, chosen.accent),
        (role.PlaceholderText, chosen.faint),
        (role.Mid, chosen.line),
    ):
        palette.setColor(part, colour)
    QApplication.setPalette(palette)
    # Fusion shades these from the window's colour, which in the dark leaves them hard to see.
    for kind, part, colour in (
        ("QToolButton", role.Button, tint(chosen.accent, 0.5 if chosen is DARK else 0.2, chosen.window)),
        ("QCheckBox", role.Window, chosen.faint if chosen is DARK else chosen.window),
    ):
        own = QPalette(palette)
        own.setColor(part, colour)
        QApplication.setPalette(own, kind)
    colours.cache_clear()
