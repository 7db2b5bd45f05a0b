"""Gathers transcripts for choosing keywords, and writes the chosen ones with their reference hits."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ..core.errors import TurnscribeError
from ..core.intervals import Span
from ..core.keyword_text import WordList
from ..core.model import Channel, Kind, Segment, Word, new_id, replace
from ..core.profile import Profile
from ..core.progress import Progress
from ..core.scoring.occurrences import KeywordFinder
from ..core.transcript import Transcript
from ..formats import keyword_search
from ..formats.word_list import read_word_list
from .exchange import source_at
from .folder_edits import Folder
from .new_folder import new_folder
from .outgoing import ProfilesAtHand


class Corpus(NamedTuple):
    transcript: Transcript
    """All the recordings, redacted. The first transcript's channels keep their ids."""
    profile: Profile


class Hit(NamedTuple):
    channel: Channel
    span: Span


def load_word_list(path: Path) -> WordList:
    return WordList(read_word_list(source_at(path)))


def read_folder(folder: Folder, progress: Progress) -> list[tuple[Path, Transcript]]:
    """A transcript that was passed over would make the reference hits wrong."""
    found = [(member.path, transcript) for member, transcript in folder.read(progress)]
    # An earlier keyword folder among the transcripts only repeats them.
    found = [(path, own) for path, own in found if not _is_result(path)]
    if folder.unread:
        raise TurnscribeError(folder.unread[0])
    return found


def _is_result(path: Path) -> bool:
    ours = path.name in (keyword_search.WORDS, keyword_search.HITS)
    return ours and path.with_name(keyword_search.KWLIST).exists()


def gathered(transcripts: Sequence[tuple[Path, Transcript]], profile: str | None) -> Corpus:
    if not transcripts:
        raise TurnscribeError("no transcripts were found")
    channels: dict[int, Channel] = {}
    segments: list[Segment] = []
    homes: dict[tuple[str, int], Path] = {}
    profiles = [ProfilesAtHand(transcript, path.parent, profile) for path, transcript in transcripts]
    for (path, whole), own in zip(transcripts, profiles, strict=True):
        transcript, first = own.redact(whole).transcript, max(channels, default=-1) + 1
        for number in sorted({segment.channel for segment in transcript.segments if segment.text}):
            channel = transcript.channels[number]
            name = channel.recording or Path(channel.path).stem or path.stem
            if (other := homes.setdefault((name.casefold(), channel.index), path)) != path:
                raise TurnscribeError(f"{other} and {path} both transcribe {name}; use one of them")
            channels[first + number] = Channel(first + number, name, channel.index)
        segments += (
            replace(s, channel=first + s.channel, id=new_id())
            for s in transcript.segments
            if first + s.channel in channels
        )
    return Corpus(Transcript(segments, channels=channels.values()), profiles[0].profile)


def hits_of(corpus: Corpus, keywords: Iterable[str]) -> dict[str, list[Hit]]:
    """As `turnscribe score kws` finds them in a reference."""
    hits: dict[str, list[Hit]] = {text: [] for text in keywords}
    finder = _finder(corpus, hits)
    for channel, segments in _by_channel(corpus):
        for said in sorted(finder.occurrences(segments), key=lambda said: said.span):
            hits[said.keyword].append(Hit(channel, said.span))
    return hits


def write_keywords(folder: Path, corpus: Corpus, hits: dict[str, list[Hit]], language: str) -> None:
    if not hits:
        raise TurnscribeError("there is no keyword to write")
    ends: dict[str, int] = {}
    for channel, segments in _by_channel(corpus):
        ends[channel.recording] = max(ends.get(channel.recording, 0), *(s.end for s in segments))
    excerpts = [(channel, (0, ends[channel.recording])) for channel, _ in _by_channel(corpus)]
    with new_folder(folder) as draft:
        for name, data in keyword_search.write(hits, excerpts, sum(ends.values()), language).items():
            (draft / name).write_bytes(data)
        (draft / keyword_search.WORDS).write_bytes(keyword_search.write_words(_words(corpus)))


def _finder(corpus: Corpus, keywords: Iterable[str]) -> KeywordFinder:
    verbatim = any("rttm.span" in segment.extra for segment in corpus.transcript.segments)
    return KeywordFinder({text: text for text in keywords}, corpus.profile, verbatim)


def _words(corpus: Corpus) -> Iterator[tuple[Channel, int, Word]]:
    """A word with no time of its own takes all the time between its timed neighbours, or its segment's."""
    finder, speakers = _finder(corpus, ()), {}
    for channel, segments in _by_channel(corpus):
        for segment in (segment for segment in segments if segment.kind == Kind.SPEECH):
            speaker = speakers.setdefault((channel.id, segment.speaker), len(speakers) + 1)
            yield from ((channel, speaker, Word(s.text, s.start, s.end)) for s in finder.said(segment))


def _by_channel(corpus: Corpus) -> list[tuple[Channel, list[Segment]]]:
    groups: dict[int, list[Segment]] = {}
    for segment in corpus.transcript.segments:
        groups.setdefault(segment.channel, []).append(segment)
    return [(corpus.transcript.channels[number], groups[number]) for number in sorted(groups)]
