"""A transcript to read, search or paste: one line for each segment."""

from collections.abc import Iterator

from ..core.text import clean
from ..core.transcript import Transcript
from .base import Format
from .shared.readable import FEATURES, PRECISION, Heading, parts
from .table import join_lines


def write(transcript: Transcript) -> bytes:
    return join_lines(map(clean, _lines(transcript)))


def _lines(transcript: Transcript) -> Iterator[str]:
    for at, part in enumerate(parts(transcript)):
        yield from [""] * bool(at) + [part.title, "=" * len(part.title)]
        for row, entry in enumerate(part.entries):
            if isinstance(entry, Heading):
                heading = f"{entry.title} ({entry.notes})"
                yield from ["", heading, "-" * len(heading)]
                continue
            if not row:
                yield ""
            segment = entry.segment
            label = " ".join(filter(None, [segment.speaker, entry.notes and f"({entry.notes})"]))
            yield " ".join(filter(None, [f"[{entry.times}]", label and f"{label}:", segment.text]))
            if segment.comment:
                yield f"    Comment: {segment.comment}"


FORMAT = Format(
    name="text",
    title="Readable text",
    suffixes=(".txt",),
    features=FEATURES,
    precision=PRECISION,
    write=write,
)
