"""Writes a Kaldi data folder, sorted as Kaldi's own checks demand."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import groupby, pairwise
from operator import itemgetter
from string import ascii_uppercase

from ...core.model import Channel, Segment
from ...core.time import MILLISECOND, Time
from ...core.transcript import Transcript
from ..errors import FormatError, quoted
from ..shared.channels import file_name
from ..shared.delivery import recording_names, speech
from ..shared.names import distinct
from ..shared.numbers import spell_time
from ..table import join_lines, one_line
from .reader import DURATION, ENTRY, RECORDING, UTTERANCE, audio_of

# An exclamation mark is kept for `_utterances`, as the character that sorts before all others.
_NOT_IN_KEYS = re.compile(r"[\s\x00-\x1f!|]+")
# What Kaldi or lhotse would take for a command, standard input, an offset or a second line.
_NOT_A_FILE = re.compile(r"[|\x00-\x1f\x85\u2028\u2029]|^\s|\s$|^-$|:\d+$")


def write_folder(transcript: Transcript) -> dict[str, bytes]:
    segments = speech(transcript)
    channels = [transcript.channels[number] for number in sorted({s.channel for s in segments})]
    files = recording_names(transcript, "kaldi", _name)
    recordings = _recordings(channels, files)
    entries = {channel.id: _entry(channel, files[channel.id]) for channel in channels}
    tracks = _tracks(transcript, entries)
    names = distinct(transcript.speakers, _name)
    keys = _utterances(segments, names, recordings)
    rows = sorted(zip(keys, segments, strict=True), key=itemgetter(0))
    utt2spk = [(key, names.get(segment.speaker, key)) for key, segment in rows]
    sexes = {names[name]: speaker.sex for name, speaker in transcript.speakers.items()}
    spk2utt = [(name, *(key for key, _ in group)) for name, group in groupby(utt2spk, itemgetter(1))]

    def place(segment: Segment) -> list[str]:
        channel = transcript.channels[segment.channel]
        times = [spell_time(_in_audio(time, channel)) for time in segment.span]
        return [recordings[channel.id], *times, tracks[channel.id]]

    tables: dict[str, Iterable[tuple[str, ...]]] = {
        "segments": ((key, *place(segment)) for key, segment in rows),
        "text": ((key, *segment.text.split()) for key, segment in rows),
        "utt2spk": utt2spk,
        "spk2utt": spk2utt,
        "wav.scp": sorted((recordings[c.id], entries[c.id]) for c in channels),
        "reco2file_and_channel": sorted((recordings[c.id], files[c.id], _side(c)) for c in channels),
    }
    # Kaldi accepts these two only when they are complete.
    if rows and all(sexes.get(name) in ("female", "male") for name, *_ in spk2utt):
        tables["spk2gender"] = [(name, sexes[name][0]) for name, *_ in spk2utt]
    if rows and all(DURATION in channel.extra for channel in channels):
        tables["reco2dur"] = sorted((recordings[c.id], _key(c.extra[DURATION])) for c in channels)
    return {name: join_lines(" ".join(filter(None, row)) for row in table) for name, table in tables.items()}


def _key(name: str) -> str:
    return _NOT_IN_KEYS.sub("_", name.strip())


def _name(name: str) -> str:
    return _key(name) or "_"


def _side(channel: Channel) -> str:
    return ascii_uppercase[channel.index] if 0 <= channel.index < 26 else str(channel.index + 1)


def _in_audio(time: Time, channel: Channel) -> Time:
    """Kaldi cuts the audio file at these times, and has no place for an offset."""
    return max(0, channel.offset + round(time * (1 + channel.skew_ppm / 1e6)))


def _recordings(channels: list[Channel], files: dict[int, str]) -> dict[int, str]:
    """A recording in Kaldi's sense is one channel."""
    widths = Counter(files[channel.id] for channel in channels)
    keys = []
    for channel in channels:
        name = files[channel.id]
        plain = name if widths[name] == 1 else f"{name}-{_side(channel)}"
        keys.append(_key(channel.extra.get(RECORDING, "")) or plain)
    return dict(zip([channel.id for channel in channels], _unique(keys), strict=True))


def _unique(keys: list[str]) -> list[str]:
    unique: dict[str, None] = {}
    for number, key in enumerate(keys):
        while key in unique:
            key += f"-{number}"
        unique[key] = None
    return list(unique)


def _entry(channel: Channel, recording: str) -> str:
    """A command is written only as a wav.scp had it. None is ever made here."""
    kept = one_line(channel.extra.get(ENTRY, "")).strip()
    if kept and file_name(audio_of(kept)[0]) == file_name(channel.path):
        found = channel.path.startswith("/") or channel.path[1:2] == ":"
        if kept.endswith("|") or not found:
            return kept
    path = channel.path or f"{recording}.wav"
    if _NOT_A_FILE.search(path):
        raise FormatError(
            f"Kaldi would not take {quoted(file_name(path))} for a file; rename it or its folder"
        )
    return path


def _tracks(transcript: Transcript, entries: dict[int, str]) -> dict[int, str]:
    """The fifth column of `segments`, which is needed when the audio has several tracks."""
    wide = {channel.path for channel in transcript.channels.values() if channel.track}
    tracks = {}
    for number, entry in entries.items():
        channel = transcript.channels[number]
        if entry.endswith("|"):
            tracks[number] = str(rest) if (rest := channel.track - audio_of(entry)[1]) > 0 else ""
        else:
            tracks[number] = str(channel.track) if channel.path in wide else ""
    return tracks


def _utterances(segments: list[Segment], names: dict[str, str], recordings: dict[int, str]) -> list[str]:
    """Ids that sort in the same order as their speakers: the imported ones, where they still do."""

    def made(segment: Segment, joint: str) -> str:
        times = (f"{max(time, 0) // MILLISECOND:08}" for time in segment.span)
        place = "-".join([recordings[segment.channel], *times])
        return f"{names[segment.speaker]}{joint}{place}" if segment.speaker else place

    def in_order(keys: list[str]) -> bool:
        pairs = sorted((key, names.get(s.speaker, key)) for key, s in zip(keys, segments, strict=True))
        return all(before[1] <= after[1] for before, after in pairwise(pairs))

    keys = _unique([_key(s.extra.get(UTTERANCE, "")) or made(s, "-") for s in segments])
    if not in_order(keys):
        keys = _unique([made(segment, "-") for segment in segments])
    # With a hyphen, the utterances of "A-1" would come before those of "A".
    return keys if in_order(keys) else _unique([made(segment, "!") for segment in segments])
