"""The parts of a call, lined up and ready to write. The window and the command line share this."""

from collections.abc import Sequence
from contextlib import ExitStack, closing
from typing import Any

from ..audio.export import Part
from ..core.errors import TurnscribeError
from ..core.model import Channel, replace
from ..core.progress import Progress
from ..core.proposal import Result, aligning
from ..core.transcript import Transcript
from ..storage.session import open_recording
from .bare_audio import run_on


def paired(channels: Sequence[Channel]) -> list[tuple[Channel, Channel]]:
    """Sides A and B of each part."""
    pairs = list(zip(channels[::2], channels[1::2], strict=False))
    if len(channels) % 2 or any(a.track or (b.track and a.path != b.path) for a, b in pairs):
        raise TurnscribeError(
            f"{channels[-1].name}: each part of a call is two one-channel files or one two-channel file"
        )
    for a, b in pairs:
        if (a.path, a.track) == (b.path, b.track):
            raise TurnscribeError(f"{a.name} is given as both sides")
    return pairs


def line_up(
    sides: tuple[Channel, Channel], settings: dict[str, Any], stack: ExitStack, progress: Progress
) -> tuple[Part, Result]:
    """The part begins with side A, so that A's times stay true. It is open until `stack` closes."""
    channels = [replace(side, id=number) for number, side in enumerate(sides)]
    result, call = run_on("sides", channels, settings, progress), Transcript(channels=channels)
    call.apply(aligning(call, result, call.channels))
    recording = stack.enter_context(closing(open_recording(call, progress)))
    if abs(result.data["lag"]) * 1e6 >= min(s.file.duration for s in map(recording.source, (0, 1)) if s):
        raise TurnscribeError(f"{sides[1].name}: a lag of {result.data['lag']:g} s is longer than a side")
    if (lag := result.data["lag"]) > 0:
        result.report += f" Its first {lag:.3f} s, from before side A began, are left out."
    return Part(recording, (0, 1), (0, recording.duration)), result
