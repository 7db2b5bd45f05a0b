"""Where each lane has segments, for zooms at which they are too many to draw one by one."""

from operator import attrgetter

import numpy as np
from numpy.typing import NDArray
from PyQt6.QtGui import QColor, QImage

from ...core.edit import Edit
from ...core.model import Lane
from ...core.transcript import Transcript, is_bulk, segments_in
from ..theme import colours
from .axis import Axis
from .waveform import indexed_image

_lane = attrgetter("speaker", "kind")


def retimed_lanes(edit: Edit) -> set[Lane]:
    """The lanes in which an edit changes more than words. For a large edit, all that it touches."""
    sides = segments_in(edit.removed), segments_in(edit.added)
    if is_bulk(edit):
        return {*map(_lane, sides[0]), *map(_lane, sides[1])}
    before, after = ({(s.lane, s.span) for s in side} for side in sides)
    return {lane for lane, _ in before ^ after}


class Coverage:
    def __init__(self, transcript: Transcript) -> None:
        self.use(transcript)

    def use(self, transcript: Transcript) -> None:
        self._transcript = transcript
        self._edges: dict[Lane, tuple[NDArray[np.int64], NDArray[np.int64]]] = {}

    def forget(self, edit: Edit) -> None:
        for lane in retimed_lanes(edit):
            self._edges.pop(lane, None)

    def strip(self, lane: Lane, axis: Axis, colour: QColor) -> QImage:
        """An image one pixel high, coloured in the columns that a segment touches."""
        if lane not in self._edges:
            segments = self._transcript.lanes.get(lane, [])
            starts = np.array([segment.start for segment in segments], np.int64)
            self._edges[lane] = starts, np.sort(np.array([segment.end for segment in segments], np.int64))
        starts, ends = self._edges[lane]
        columns = axis.start + np.arange(axis.pixels + 1) * axis.width // axis.pixels
        covered = np.searchsorted(starts, columns[1:]) > np.searchsorted(ends, columns[:-1], "right")
        return indexed_image(covered.view(np.uint8)[None], [colours().base.rgb(), colour.rgb()])
