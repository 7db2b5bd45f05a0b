"""Says beforehand what an export cannot carry."""

from collections.abc import Callable, Iterable

from ..core.drafts import is_draft
from ..core.model import Kind
from ..core.time import MILLISECOND
from ..core.transcript import Transcript
from .base import Feature, Format
from .table import one_line


def losses(transcript: Transcript, format: Format) -> list[str]:
    """One sentence for each sort of thing that the transcript has and the format does not hold."""
    lost = set(Feature) - format.features
    lost -= {detail for detail, whole in _PART_OF.items() if whole in lost}
    sentences = [
        f"{format.title} cannot carry {phrase.format(_counted(count, noun))}."
        for feature, (phrase, noun, counter) in _COUNTS.items()
        if feature in lost and (count := format.partly.get(feature, counter)(transcript))
    ]
    step = format.precision
    if step > 1 and (count := _count(s.start % step or s.end % step for s in transcript.segments)):
        sentences.append(
            f"{format.title} rounds the times of {_counted(count, 'segment')} to {step / MILLISECOND:g} ms."
        )
    return sentences + format.caveats(transcript)


def caveat(sentence: str, count: int, noun: str) -> list[str]:
    """The sentence with `3 words` or the like for its `{}`, unless the count is 0."""
    return [sentence.format(_counted(count, noun))] if count else []


def kinds_other_than(*held: Kind) -> Callable[[Transcript], int]:
    """For `Format.partly`. Speech is always held."""
    return lambda t: _count(s.kind != Kind.SPEECH and s.kind not in held for s in t.segments)


def layers_other_than(*held: str) -> Callable[[Transcript], int]:
    """For `Format.partly`."""
    return lambda t: _count(label.layer not in held for s in t.segments for label in s.labels)


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _count(values: Iterable[object]) -> int:
    return sum(map(bool, values))


def _several(values: Iterable[object]) -> int:
    """Nothing is lost when there is only one."""
    count = len(set(values))
    return count if count > 1 else 0


def _places(transcript: Transcript) -> set[tuple[str, int]]:
    used = {segment.channel for segment in transcript.segments}
    return {
        (channel.recording, channel.index) for channel in transcript.channels.values() if channel.id in used
    }


def _channels(transcript: Transcript) -> int:
    places = _places(transcript)
    return len(places) if len(places) > len(dict(places)) else 0


def _overlapping(transcript: Transcript) -> int:
    count, reached = 0, float("-inf")
    for segment in transcript.segments:
        count += segment.start < reached
        reached = max(reached, segment.end)
    return count


_PART_OF = {
    Feature.LINE_BREAKS: Feature.TEXT,
    Feature.DRAFTS: Feature.TEXT,
    Feature.SPACES_IN_NAMES: Feature.SPEAKERS,
    Feature.TOPICS: Feature.SECTIONS,
}
_COUNTS: dict[Feature, tuple[str, str, Callable[[Transcript], int]]] = {
    Feature.TEXT: ("the text of {}", "segment", lambda t: _count(s.text for s in t.segments)),
    Feature.LINE_BREAKS: (
        "the tabs and line breaks in {}",
        "segment",
        lambda t: _count(one_line(s.text) != s.text for s in t.segments),
    ),
    Feature.SPEAKERS: ("the names of {}", "speaker", lambda t: len({s.speaker for s in t.segments} - {""})),
    Feature.SPACES_IN_NAMES: (
        "the spaces in the names of {}",
        "speaker",
        lambda t: _count(name.split() != [name] for name in t.speakers),
    ),
    Feature.SPEAKER_DETAILS: (
        "the sex and nativeness of {}",
        "speaker",
        lambda t: _count(s.sex or s.native is not None for s in t.speakers.values()),
    ),
    Feature.CHANNELS: ("the division into {}", "channel", _channels),
    Feature.RECORDINGS: ("the division into {}", "recording", lambda t: _several(dict(_places(t)))),
    Feature.AUDIO_OFFSETS: (
        "the audio offset of {}",
        "channel",
        lambda t: _count(c.offset or c.skew_ppm for c in t.channels.values()),
    ),
    Feature.OVERLAP: ("the overlap of {} with earlier ones", "segment", _overlapping),
    Feature.WORD_TIMES: ("the times of {}", "word", lambda t: sum(len(s.words) for s in t.segments)),
    Feature.LAYERS: ("{} in layers", "label", lambda t: sum(len(s.labels) for s in t.segments)),
    Feature.SECTIONS: ("{}", "section", lambda t: len(t.sections)),
    Feature.TOPICS: ("the topic of {}", "section", lambda t: _count(s.topic for s in t.sections.values())),
    Feature.SU_TYPES: ("the SU type of {}", "segment", lambda t: _count(s.su_type for s in t.segments)),
    Feature.COMMENTS: ("{}", "comment", lambda t: _count(s.comment for s in t.segments)),
    Feature.KINDS: ("{} other than speech", "segment", kinds_other_than()),
    Feature.DRAFTS: (
        "the mark on {} that no person has accepted",
        "machine draft",
        lambda t: _count(map(is_draft, t.segments)),
    ),
}
