"""Labels, which keep users' text from being read as markup by Qt."""

import html

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QLabel

from ..core.model import Channel, Kind, Lane
from .text_size import larger_font


def plain_label(text: str = "", wrap: bool = False) -> QLabel:
    label = QLabel(text)
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setWordWrap(wrap)
    return label


class Heading(QLabel):
    """`share` times as large as other text."""

    def __init__(self, text: str, share: float) -> None:
        super().__init__(text)
        self._share = share
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(True)
        self.fit()

    def fit(self) -> None:
        self.setFont(larger_font(self._share))


def embolden(label: QLabel, bold: bool) -> None:
    """Not by a style sheet, which would keep the label's colours from following the theme."""
    font = label.font()
    font.setBold(bold)
    label.setFont(font)


def tooltip(text: str) -> str:
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>" if text else ""


def menu_text(text: str) -> str:
    """In a menu or on a button, a single & would underline the next letter."""
    return text.replace("&", "&&")


def channel_name(channel: Channel) -> str:
    return channel.name or f"{channel.recording or 'channel'} {channel.index + 1}"


def lane_name(lane: Lane) -> str:
    speaker, kind = lane
    if kind == Kind.SPEECH:
        return speaker or "no speaker"
    short = {Kind.SPEAKER_NOISE: "noise", Kind.BACKGROUND_SPEECH: "background"}.get(kind, kind)
    return f"{speaker} · {short}" if speaker else str(kind)
