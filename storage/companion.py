"""The TDF that is rewritten at each save, and that other programs may edit in between."""

from collections import Counter
from collections.abc import Hashable, Sequence

from ..core.drafts import corrected, is_draft
from ..core.edit import Edit
from ..core.model import Channel, Item, Property, Section, Segment, Speaker, replace
from ..core.transcript import Transcript, segments_in
from ..formats import registry
from .recordings import only, onto, recordings_of


def write(transcript: Transcript) -> bytes:
    writer = registry.named("tdf").write
    assert writer
    return writer(transcript)


def read(data: bytes, name: str) -> Transcript:
    return registry.named("tdf").read(data, name)


def with_other_rows(ours: bytes, file: Transcript, recordings: Sequence[str]) -> bytes:
    """Adds the file's rows of other recordings. Written apart, since their `speaker1` is not ours."""
    theirs = write(only(file, set(recordings_of(file)) - set(recordings)))
    header, *lines = ours.splitlines(keepends=True)
    their_header, *their_lines = theirs.splitlines(keepends=True)
    remarks = [line for line in lines if line.startswith(b";;")]
    comments = dict.fromkeys([*remarks[2:], *[line for line in their_lines if line.startswith(b";;")][2:]])
    rows = [line for line in lines + their_lines if not line.startswith(b";;")]
    rows.sort(key=lambda row: row.partition(b"\t")[0])
    return b"".join([max(their_header, header, key=len), *remarks[:2], *rows, *comments])


def outside_changes(transcript: Transcript, file: Transcript, name: str) -> Edit:
    """Brings a transcript in line with its TDF. What a TDF cannot hold, such as comments, stays."""
    channels = transcript.ordered_channels()
    as_written = read(write(transcript), name)
    theirs = onto(channels, file)
    rows = segments_in(theirs)
    unchanged = Counter(map(_row, rows))
    kept: list[Item] = [*channels, *(item for item in theirs if isinstance(item, Channel))]
    changed: dict[Hashable, Segment] = {}
    # Writing keeps the order, and ids rise as rows are read.
    written = sorted(segments_in(onto(channels, as_written)), key=lambda segment: segment.id)
    for segment, row in zip(transcript.segments, written, strict=True):
        if unchanged[_row(row)]:
            unchanged[_row(row)] -= 1
            kept.append(segment)
        else:
            changed[row.span, row.channel] = segment
    for row in rows:
        if unchanged[_row(row)]:
            unchanged[_row(row)] -= 1
            old = changed.pop((row.span, row.channel), None)
            kept.append(_updated(old, row) if old else row)

    numbers = transcript.free_numbers()
    speakers = dict(transcript.speakers)
    sections = []
    properties = {key: fact for key, fact in transcript.properties.items() if not key.startswith("tdf.")}
    for item in theirs:
        if isinstance(item, Speaker):
            ours = speakers.get(item.name) or Speaker(item.name, next(numbers))
            speakers[item.name] = replace(
                ours, sex=item.sex, native=item.native, extra=ours.extra | item.extra
            )
        elif isinstance(item, Section):
            sections.append(replace(transcript.sections.get(item.start, item), kind=item.kind))
        elif isinstance(item, Property):
            properties[item.name] = item
    return Edit.between(transcript.items(), [*kept, *speakers.values(), *sections, *properties.values()])


def _row(segment: Segment) -> Hashable:
    added_columns = tuple(pair for pair in segment.extra.items() if pair[0].startswith("tdf.column."))
    return (
        segment.span,
        segment.channel,
        segment.speaker,
        segment.text,
        segment.kind,
        segment.su_type,
        added_columns,
    )


def _updated(old: Segment, row: Segment) -> Segment:
    """Word times and labels on words hold only for the text that they were made for."""
    same_words = old.text.split() == row.text.split()
    labels = tuple(label for label in old.labels if same_words or label.first is None)
    # Other programs know nothing of drafts, so what is done in them accepts none.
    if is_draft(old) and row.text.strip():
        row = replace(row, draft=old.draft if same_words else corrected(old.draft))
    return replace(row, id=old.id, comment=old.comment, labels=labels, words=old.words if same_words else ())
