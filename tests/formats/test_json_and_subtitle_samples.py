"""Real subtitles, JSON and Kaldi folders against the counts and times in their manifest."""

import csv
import json
import re

import pytest

from turnscribe.core.time import to_seconds
from turnscribe.storage.exchange import read_transcript


def samples(data, kind):
    with (data / "formats" / "MANIFEST.tsv").open(encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        found = [row for row in rows if row["format"] == kind and row["n_nonempty_timed_segments"]]
    assert found
    return [(data / "formats" / row["path"], row) for row in found]


@pytest.mark.parametrize("kind", ["srt", "vtt", "whisper_json", "seglst", "lhotse", "kaldi"])
def test_counts_and_times(data, kind):
    for path, row in samples(data, kind):
        found, transcript = read_transcript(path)
        spoken = [segment for segment in transcript.segments if segment.text]
        assert found.name == kind.removesuffix("_json")
        assert len(spoken) == int(row["n_nonempty_timed_segments"]), path
        if row["n_speakers_or_tiers"]:
            assert len(transcript.speakers) == int(row["n_speakers_or_tiers"]), path
        if spoken:
            span = to_seconds(spoken[0].start), to_seconds(max(segment.end for segment in spoken))
            assert span == pytest.approx((float(row["first_start_s"]), float(row["last_end_s"]))), path
        if found.write:
            again = found.read(found.write(transcript)).segments
            assert [(s.span, s.speaker, s.text) for s in again] == [
                (s.span, s.speaker, s.text) for s in transcript.segments
            ], path


def words(texts):
    return sorted(re.findall(r"\w+", re.sub(r"<[^<>]*>|\{\\[^{}]*\}", "", " ".join(texts))))


def our_words(path):
    return words(segment.text for segment in read_transcript(path)[1].segments)


def test_srt_loses_no_words(data):
    srt = pytest.importorskip("srt")
    for path, row in samples(data, "srt"):
        text = path.read_text("utf-16" if "UTF-16" in row["encoding"] else "utf-8-sig")
        assert our_words(path) == words(cue.content for cue in srt.parse(text)), path


def test_vtt_loses_no_words(data):
    webvtt = pytest.importorskip("webvtt")
    for path, _ in samples(data, "vtt"):
        assert our_words(path) == words(cue.text for cue in webvtt.read(str(path))), path


def test_whisper_loses_no_words_and_no_aligned_word_its_time(data):
    for path, _ in samples(data, "whisper_json"):
        entries = json.loads(path.read_bytes())["segments"]
        assert our_words(path) == words(entry["text"] for entry in entries), path
        theirs = [w.get("word") or w["text"] for entry in entries for w in entry["words"] if "start" in w]
        ours = [word.text for segment in read_transcript(path)[1].segments for word in segment.words]
        assert "".join(ours) == "".join(theirs).replace(" ", ""), path
