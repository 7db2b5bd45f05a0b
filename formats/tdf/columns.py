"""The columns of a TDF file and what their values mean."""

from ...core.model import Kind, Speaker
from ..table import column_name

HEADER = (
    "file;unicode\tchannel;int\tstart;float\tend;float\tspeaker;unicode\tspeakerType;unicode\t"
    "speakerDialect;unicode\ttranscript;unicode\tsection;int\tturn;int\tsegment;int\t"
    "sectionType;unicode\tsuType;unicode"
)
NAMES = [column_name(cell) for cell in HEADER.split("\t")]
# The meta lines say all there is about sections, so the sectionType column is free to carry a segment's kind.
KIND_MARKS = {kind: f"kind:{kind.value}" for kind in Kind if kind != Kind.SPEECH}
DRAFT_MARK = "draft:"
"""Comes last in that column, before the name of the machine that wrote the text."""
_DIALECTS = {True: "native", False: "non-native", None: ""}


def speaker_from(name: str, kind: str, dialect: str) -> Speaker:
    """Spellings other than our own are kept, to be written back."""
    extra = {"tdf.speakerType": kind, "tdf.speakerDialect": dialect}
    speaker = Speaker(name, sex=_sex(kind), native=_native(dialect))
    if speaker_cells(speaker) == (name, kind, dialect):
        return speaker
    return Speaker(name, sex=speaker.sex, native=speaker.native, extra=extra)


def speaker_cells(speaker: Speaker) -> tuple[str, str, str]:
    kind, dialect = speaker.extra.get("tdf.speakerType"), speaker.extra.get("tdf.speakerDialect")
    if kind is None or _sex(kind) != speaker.sex:
        kind = speaker.sex or "unknown"
    if dialect is None or _native(dialect) != speaker.native:
        dialect = _DIALECTS[speaker.native]
    return speaker.name, kind, dialect


def _sex(cell: str) -> str:
    word = column_name(cell)
    return word if word in ("female", "male", "child") else ""


def _native(cell: str) -> bool | None:
    return {"native": True, "nonnative": False}.get(column_name(cell))
