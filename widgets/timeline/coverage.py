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


def retimed_lanes(edit: Edit) -> set[Lane]:
    """The lanes in which an edit changes more than words."""
    before, after = ({(s.lane, s.span) for s in segments_in(side)} for side in (edit.removed, edit.added))
    return {lane for lane, _ in before ^ after}


class Coverage:
    def __init__(self, transcript: Transcript) -> None:
        self.use(transcript)

    def use(self, transcript: Transcript) -> None:
        self._transcript = transcript
        self._edges: dict[Lane, tuple[NDArray[np.int64], NDArray[np.int64]]] = {}

    def forget(self, edit: Edit) -> None:
        for lane in list(self._edges) if is_bulk(edit) else retimed_lanes(edit):
            self._edges.pop(lane, None)

    def strip(self, lane: Lane, axis: Axis, colour: QColor) -> QImage:
        """An image one pixel high, coloured in the columns that a segment touches."""
        if lane not in self._edges:
            segments = self._transcript.lanes.get(lane, [])
            starts, ends = (
                np.fromiter(map(attrgetter(edge), segments), np.int64) for edge in ("start", "end")
            )
            self._edges[lane] = starts, np.sort(ends)
        starts, ends = self._edges[lane]
        columns = axis.start + np.arange(axis.pixels + 1) * axis.width // axis.pixels
        covered = np.searchsorted(starts, columns[1:]) > np.searchsorted(ends, columns[:-1], "right")
        return indexed_image(covered.view(np.uint8)[None], [colours().base.rgb(), colour.rgb()])
