"""Reads TRS. Each voice between two synchronisation points is a segment."""

from collections.abc import Iterator

from ...core.intervals import Span
from ...core.model import Kind, Property, Section, Segment, Speaker
from ...core.time import Time
from ...core.transcript import Transcript
from ..errors import FormatError, quoted
from ..shared.channels import channel_table
from ..shared.numbers import read_time
from ..shared.xml import Element, parse_xml
from ..source import Source
from .markup import NOBODY, section_start, spoken_span, squeezed, tag_of

_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
MAX_VOICES = 50


class _Voice:
    """What one speaker says after a Sync, a Who or a note of exact times."""

    def __init__(self, speaker: str, exact: Span | None = None) -> None:
        self.speaker, self.exact = speaker, exact
        self.pieces: list[str] = []
        self.comment = ""
        """Set while the last piece is a comment, which is then on the whole segment."""

    def add(self, text: str | None, comment: str = "") -> None:
        if text and not text.isspace():
            self.pieces.append(text)
            self.comment = comment

    def segment(self, start: Time, end: Time, extra: dict[str, str]) -> Segment:
        # Once the turn has been retimed in Transcriber, the note is out of date.
        if self.exact and start <= self.exact[0] <= self.exact[1] <= end:
            start, end = self.exact
        text = squeezed(" ".join(self.pieces[:-1] if self.comment else self.pieces))
        return Segment(start, end, self.speaker, text, comment=self.comment, extra=extra)


def parse(source: Source) -> Transcript:
    root = parse_xml(source)
    if root.tag != "Trans":
        raise FormatError(f"the root element is {quoted(root.tag)}, where TRS has Trans", root.sourceline)
    speakers = _speakers(root)
    segments = [segment for turn in root.iter("Turn") for segment in _segments(turn, speakers)]
    end = max((_time(element, "endTime") for element in root.iter("Section")), default=0)
    topics = {topic.get("id"): topic.get("desc", "") for topic in root.iter("Topic")}
    facts = _kept(root, "audio_filename") | {"trs.end": str(end)}
    for episode in root.iter("Episode"):
        facts |= _kept(episode)
    return Transcript(
        [*segments, *_backgrounds(root, end)],
        [speaker for speaker in speakers.values() if speaker.name],
        channel_table([root.get("audio_filename", "").strip()], [0], source.stem)[0],
        [_section(element, topics) for element in root.iter("Section")],
        [Property(*fact) for fact in facts.items()],
    )


def _time(element: Element, name: str) -> Time:
    return read_time(element.get(name, ""), element.sourceline, f"{name} of the {element.tag}")


def _kept(element: Element, *understood: str) -> dict[str, str]:
    return {
        f"trs.{'xml:lang' if name == _LANGUAGE else name}": value
        for name, value in element.items()
        if name not in understood
    }


def _speakers(root: Element) -> dict[str, Speaker]:
    speakers, taken = {NOBODY: Speaker("")}, set()
    for element in root.iter("Speaker"):
        code, sex = element.get("id", ""), element.get("type", "").lower()
        if code == NOBODY:
            continue
        if code in speakers:
            raise FormatError(f"two speakers have the id {quoted(code)}", element.sourceline)
        name = element.get("name") or code
        while name in taken:
            name = f"{name} ({code})"
        taken.add(name)
        speakers[code] = Speaker(
            name,
            sex=sex if sex in ("female", "male", "child") else "",
            native={"native": True, "nonnative": False}.get(element.get("dialect", "").lower()),
            extra=_kept(element, "id", "name", "type", "dialect"),
        )
    return speakers


def _section(element: Element, topics: dict[str, str]) -> Section:
    start, topic = _time(element, "startTime"), element.get("topic", "")
    first = element.find("Turn/Comment")
    exact = None if first is None else section_start(first.get("desc", ""))
    return Section(start if exact is None else exact, element.get("type", ""), topics.get(topic) or topic)


def _segments(turn: Element, speakers: dict[str, Speaker]) -> Iterator[Segment]:
    names = [speakers[code].name if code in speakers else code for code in turn.get("speaker", "").split()]
    extra = _kept(turn, "speaker", "startTime", "endTime")
    stretches = _stretches(turn, names or [""])
    ends = [*(start for start, _, _ in stretches[1:]), _time(turn, "endTime")]
    # An empty stretch among words is a pause. A speaker's turn with no words at all awaits its text.
    awaited = bool(names) and not any(v.pieces or v.exact for _, _, voices in stretches for v in voices)
    if awaited and len(names) > MAX_VOICES:
        raise FormatError(f"a turn without text can have at most {MAX_VOICES} speakers", turn.sourceline)
    for (start, line, voices), end in zip(stretches, ends, strict=True):
        if awaited and start < end:
            yield from (Segment(start, end, name, extra=extra) for name in names)
        for voice in voices:
            if voice.pieces or voice.exact:
                if end < start:
                    raise FormatError(
                        "the next Sync, or the end of the turn, is earlier than this time", line
                    )
                yield voice.segment(start, end, extra)


def _stretches(turn: Element, names: list[str]) -> list[tuple[Time, int, list[_Voice]]]:
    """Start, line and voices of each stretch of a turn."""
    voices = [_Voice(names[0])]
    stretches = [(_time(turn, "startTime"), turn.sourceline, voices)]
    voices[0].add(turn.text)
    for element in turn:
        tag = element.tag
        if tag == "Sync":
            voices = [_Voice(names[0])]
            stretches.append((_time(element, "time"), element.sourceline, voices))
        elif tag == "Who":
            voices.append(_Voice(_who(element, names)))
        elif tag == "Comment":
            comment = element.get("desc", "")
            if exact := spoken_span(comment):
                voices.append(_Voice(voices[-1].speaker, exact))
            elif section_start(comment) is None:
                voices[-1].add(tag_of(element), comment)
        elif tag in ("Event", "Vocal"):
            voices[-1].add(tag_of(element))
        if element.text or len(element):
            voices[-1].add("".join(element.itertext()))
        voices[-1].add(element.tail)
    return stretches


def _who(element: Element, names: list[str]) -> str:
    number = element.get("nb", "").strip()
    if not (number.isdecimal() and len(number) < 9 and 1 <= int(number) <= len(names)):
        cause = f"Who names speaker {quoted(number)} of a turn that has {len(names)}"
        raise FormatError(cause, element.sourceline)
    return names[int(number) - 1]


def _backgrounds(root: Element, end: Time) -> Iterator[Segment]:
    """Each background lasts until the next one."""
    marks = sorted(((_time(mark, "time"), mark) for mark in root.iter("Background")), key=lambda m: m[0])
    for (start, mark), (until, _) in zip(marks, [*marks[1:], (end, None)], strict=False):
        if mark.get("level") != "off" and start < until:
            sound = squeezed(mark.get("type", "")) or "other"
            kind = Kind.BACKGROUND_SPEECH if sound == "speech" else Kind.BACKGROUND_NOISE
            yield Segment(start, until, text=f"{{{sound}}}", kind=kind, extra=_kept(mark, "time"))
