"""Pictures of sound. They are filled in as arrays, which is many times quicker than drawing lines."""

import numpy as np
from numpy.typing import NDArray
from PyQt6.QtCore import QPointF, QRect, Qt
from PyQt6.QtGui import QColor, QImage, QPainter, QPen, QPolygonF

from ...audio.recording import Recording
from ...core.proposal import Curve, Finding
from ...core.time import SECOND
from ..text_size import lane_font
from ..theme import colours, tint
from .axis import HEADER_WIDTH, Axis


def indexed_image(pixels: NDArray[np.uint8], table: list[int]) -> QImage:
    height, width = pixels.shape
    image = QImage(pixels.tobytes(), width, height, width, QImage.Format.Format_Indexed8)
    image.setColorTable(table)
    return image.convertToFormat(QImage.Format.Format_RGB32)


def envelope_image(low: np.ndarray, high: np.ndarray, height: int, colour: QColor) -> QImage:
    """Columns between -1 and 1. Where they are NaN nothing is drawn."""
    middle = (height - 1) / 2
    known = ~np.isnan(high)
    top = np.where(known, np.clip(middle - high * middle, 0, height - 1) + 0.5, height).astype(np.int16)
    bottom = np.where(known, np.clip(middle - low * middle, 0, height - 1) + 0.5, 0).astype(np.int16)
    rows = np.arange(height, dtype=np.int16)[:, None]
    mask = (rows >= top) & (rows <= bottom)
    return indexed_image(mask.view(np.uint8), [colours().base.rgb(), colour.rgb()])


def draw_confidence(image: QImage, curve: Curve, axis: Axis) -> None:
    """A detector's confidence as a line over the sound, from none at the bottom to certain at the top."""
    edges = (axis.start + np.arange(axis.pixels) * axis.width // axis.pixels) // curve.step
    edges = edges[edges < len(curve.values)]
    if len(edges):
        values = np.frombuffer(curve.values, np.uint8)[: axis.end // curve.step + 1]
        heights = 1 + (255 - np.maximum.reduceat(values, edges)) * ((image.height() - 3) / 255)
        with QPainter(image) as painter:
            painter.setPen(colours().warning)
            painter.drawPolyline(_polygon(np.arange(len(edges)), heights))


def draw_findings(image: QImage, findings: list[Finding], axis: Axis, ratio: float) -> None:
    """A bar along the top for each, named where there is room."""
    visible = [f for f in findings if f.span[1] >= axis.start and f.span[0] <= axis.end]
    if not visible:
        return
    # The image has the screen's own pixels, and marks drawn on it must be enlarged to match.
    with QPainter(image) as painter:
        painter.scale(ratio, ratio)
        painter.setFont(lane_font())
        painter.setPen(colours().playhead)
        free_from = 0
        for finding in visible:
            left, right = (axis.x(time) - HEADER_WIDTH for time in finding.span)
            painter.fillRect(left, 0, max(2, right - left), 4, colours().playhead)
            if max(0, left) >= free_from:
                metrics = painter.fontMetrics()
                label = QRect(max(0, left), 4, metrics.horizontalAdvance(finding.label) + 6, metrics.height())
                painter.fillRect(label, colours().base)
                painter.drawText(label, Qt.AlignmentFlag.AlignCenter, finding.label)
                free_from = label.right() + 30


def _polygon(x: np.ndarray, y: np.ndarray) -> QPolygonF:
    points = QPolygonF()
    points.resize(len(x))
    if len(x) and (memory := points.data()):
        memory.setsize(16 * len(x))
        xy = np.frombuffer(memory, np.float64).reshape(-1, 2)  # pyright: ignore[reportCallIssue, reportArgumentType]
        xy[:, 0], xy[:, 1] = x, y
    return points


def waveform_image(
    recording: Recording, channel: int, axis: Axis, height: int, scale: float, heard: bool
) -> QImage:
    colour = colours().wave if heard else tint(colours().wave, 0.35)
    rate = recording.rate(channel)
    if axis.width * rate > axis.pixels * SECOND:
        low, high = recording.envelope(channel, axis.start, axis.end, axis.pixels)
        # Reaching to the next column joins the trace up when a column holds only a few samples.
        low, high = (
            np.minimum(low, np.append(high[1:], low[-1])),
            np.maximum(high, np.append(low[1:], high[-1])),
        )
        return envelope_image(low * scale, high * scale, height, colour)
    step = SECOND // rate
    samples, first = recording.samples(channel, axis.start - step, axis.end + 2 * step)
    x = (first - axis.start + np.arange(len(samples)) * SECOND / rate) * axis.pixels / axis.width
    points = _polygon(x, (1 - np.clip(samples * scale, -1, 1)) * (height - 1) / 2)
    image = QImage(axis.pixels, height, QImage.Format.Format_RGB32)
    image.fill(colours().base)
    with QPainter(image) as painter:
        painter.setPen(tint(colours().wave, 0.25))
        painter.drawLine(QPointF(0, height / 2), QPointF(axis.pixels, height / 2))
        painter.setPen(colour)
        painter.drawPolyline(points)
        if len(samples) * 8 < axis.pixels:
            painter.setPen(QPen(colour, 4, cap=Qt.PenCapStyle.SquareCap))
            painter.drawPoints(points)
    return image
