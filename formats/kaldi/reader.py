"""Reads a Kaldi data folder, starting from any of its main files."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from string import ascii_uppercase

from ...core.model import Channel, Segment, Speaker
from ...core.time import SECOND, Time
from ...core.transcript import Transcript
from ..base import Match
from ..errors import FormatError, quoted
from ..shared.channels import file_name, recording_name
from ..shared.numbers import read_counts, read_time, read_times
from ..shared.pipelines import audio_in
from ..source import Source
from ..table import split_rows

UTTERANCE, RECORDING, ENTRY, DURATION = "kaldi.utterance", "kaldi.recording", "kaldi.wav", "kaldi.duration"
_MAIN_FILES = ("segments", "utt2spk", "wav.scp", "text", "spk2utt")
# The second field is no channel, as it would be in a UEM.
_ROW = re.compile(
    r"\s*+\S++[ \t]++(?![\d.,]++\s)\S{3,}+[ \t]++[\d.,]++[ \t]++-?[\d.,]++(?:[ \t]++\d++)?[ \t]*+$", re.M
)
_SEXES = {"f": "female", "m": "male"}


class _File:
    """Lines of a key and a value. A file that the folder lacks is empty."""

    def __init__(self, source: Source | None) -> None:
        self.name = source.name if source else ""
        self.values: dict[str, str] = {}
        self.lines: dict[str, int] = {}
        with self.blamed():
            for line, row in enumerate(source.text.split("\n") if source else [], 1):
                if fields := row.split(None, 1):
                    if (first := self.lines.setdefault(fields[0], line)) != line:
                        raise FormatError(f"{quoted(fields[0])} is already on line {first}", line)
                    self.values[fields[0]] = "".join(fields[1:]).rstrip()

    @contextmanager
    def blamed(self) -> Iterator[None]:
        try:
            yield
        except FormatError as error:
            raise FormatError(error.cause, error.line, self.name) from None

    def duration(self, key: str) -> Time:
        with self.blamed():
            return read_time(self.values[key], self.lines[key], "duration")


def recognise(source: Source) -> Match:
    name = file_name(source.name)
    if name in _MAIN_FILES and any(source.neighbours(other) for other in _MAIN_FILES if other != name):
        return Match.CERTAIN
    if name in ("utt2spk", "wav.scp"):
        return Match.CERTAIN
    if _ROW.match(source.head):
        return Match.CERTAIN if name == "segments" else Match.POSSIBLE
    return Match.NO


def parse(source: Source) -> Transcript:
    given = file_name(source.name) if file_name(source.name) in _MAIN_FILES else "segments"

    def find(name: str) -> Source | None:
        return source if name == given else next(iter(source.neighbours(name)), None)

    text, utt2spk, wav, reco2dur = (_File(find(name)) for name in ("text", "utt2spk", "wav.scp", "reco2dur"))
    if listing := find("segments"):
        rows = _segments(listing, reco2dur)
    else:
        rows = _whole_recordings([text, utt2spk, wav], [_File(find("utt2dur")), reco2dur])
    listed = {row[0] for row in rows}
    if stray := next((key for key, words in text.values.items() if words and key not in listed), None):
        cause = f"the utterance {quoted(stray)} has no times, because it is not in segments"
        raise FormatError(cause, text.lines[stray], text.name)
    ids = {place: number for number, place in enumerate(sorted({row[1] for row in rows}))}
    sides = _File(find("reco2file_and_channel"))
    channels = [_channel(number, *place, wav, sides, reco2dur) for place, number in ids.items()]
    # Kaldi makes each utterance its own speaker when speakers are not known.
    names = {key: name for key, name in utt2spk.values.items() if name != key}
    segments = [
        Segment(start, end, names.get(key, ""), text.values.get(key, ""), ids[place], extra={UTTERANCE: key})
        for key, place, start, end in rows
    ]
    genders = _File(find("spk2gender")).values
    speakers = [Speaker(name, sex=_SEXES.get(gender.lower(), "")) for name, gender in genders.items()]
    return Transcript(segments, speakers, channels)


Row = tuple[str, tuple[str, int], Time, Time]
"""Utterance, recording and track, start, end."""


def _segments(source: Source, reco2dur: _File) -> list[Row]:
    with _File(source).blamed():
        table = split_rows(source.text, None)
        keys, recordings, starts, ends, tracks = table.columns(5, required=4)
        places = zip(recordings, read_counts([t or "0" for t in tracks], table.lines, "channel"), strict=True)
        start_times = read_times(starts, table.lines, "start time")
        end_times = read_times(ends, table.lines, "end time")
    for at, end in enumerate(end_times):
        if end == -SECOND:
            if recordings[at] not in reco2dur.values:
                cause = "the end -1 is the end of the recording, whose length is not in reco2dur"
                raise FormatError(cause, table.lines[at], source.name)
            end_times[at] = reco2dur.duration(recordings[at])
    return list(zip(keys, places, start_times, end_times, strict=True))


def _whole_recordings(listings: list[_File], durations: list[_File]) -> list[Row]:
    rows: dict[str, Row] = {}
    for listing in listings:
        for key, line in listing.lines.items():
            known = next((file for file in durations if key in file.values), None)
            if known is None:
                cause = f"the utterance {quoted(key)} has no times in segments, utt2dur or reco2dur"
                raise FormatError(cause, line, listing.name)
            rows[key] = key, (key, 0), 0, known.duration(key)
    return list(rows.values())


def _channel(number: int, key: str, track: int, wav: _File, sides: _File, reco2dur: _File) -> Channel:
    entry = wav.values.get(key, "")
    path, first = audio_of(entry)
    name, index = key, track
    if key in sides.values:
        name, _, side = " ".join(sides.values[key].split()).partition(" ")
        if len(side) == 1 and side.upper() in ascii_uppercase:
            index = ascii_uppercase.index(side.upper())
        else:
            with sides.blamed():
                index = max(read_counts([side], [sides.lines[key]], "channel")[0] - 1, 0)
        index = index or track
    extra = {RECORDING: key, ENTRY: entry, DURATION: reco2dur.values.get(key, "")}
    return Channel(number, name, index, path, first + track, extra={k: v for k, v in extra.items() if v})


def audio_of(entry: str) -> tuple[str, int]:
    """The file and track that an entry of wav.scp stands for, where that can be told."""
    if entry.endswith("|"):
        return audio_in(entry)
    is_audio = recording_name(entry) != file_name(entry)
    return entry if is_audio else "", 0
