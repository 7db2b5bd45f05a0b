"""NIST's Experiment Control File: the excerpts of audio that a keyword search covers."""

from ..core.model import Segment
from ..core.transcript import Transcript
from .base import FormatError, Source
from .errors import quoted
from .shared.channels import named_channels
from .shared.numbers import read_time
from .shared.xml import Element, parse_xml


def read_excerpts(source: Source) -> Transcript:
    """Each excerpt is a segment, with its kind of source under `ecf.source_type`."""
    try:
        return _excerpts(source)
    except FormatError as error:
        raise FormatError(error.cause, error.line, source.name) from None


def _excerpts(source: Source) -> Transcript:
    root = parse_xml(source)
    if root.tag != "ecf":
        raise FormatError(f"the root element is {quoted(root.tag)}, not ecf", root.sourceline)
    excerpts = list(root.iter("excerpt"))
    if not excerpts:
        raise FormatError("the file lists no excerpt", root.sourceline)
    files = [excerpt.get("audio_filename", "") for excerpt in excerpts]
    channels, ids = named_channels(files, [e.get("channel", "1") for e in excerpts], source.stem, "ecf")
    return Transcript(map(_segment, excerpts, ids), channels=channels)


def _segment(excerpt: Element, channel: int) -> Segment:
    start, length = (read_time(excerpt.get(name, ""), excerpt.sourceline, name) for name in ("tbeg", "dur"))
    if length < 0:
        raise FormatError("the dur is negative", excerpt.sourceline)
    kind = excerpt.get("source_type", "").strip().lower()
    return Segment(start, start + length, channel=channel, extra={"ecf.source_type": kind})
