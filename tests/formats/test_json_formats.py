import gzip
import json

import pytest

from turnscribe.core.model import Channel, Kind, Label, Segment, Word, replace
from turnscribe.core.time import SECOND
from turnscribe.core.transcript import Transcript
from turnscribe.formats import chime, lhotse, registry, seglst, source
from turnscribe.formats.errors import FormatError
from turnscribe.formats.shared.records import MAX_DEPTH
from turnscribe.storage.exchange import read_transcript

ENTRY = {"session_id": "S02", "speaker": "P05", "start_time": 1, "end_time": 2, "words": "hi"}
SUPERVISION = {"id": "u", "recording_id": "r", "start": 1.0, "duration": 2.0, "channel": 0, "text": "a b"}


def read(value, expected, name="no suffix"):
    found, transcript = registry.read(json.dumps(value, indent=1).encode(), name)
    assert found.name == expected
    return transcript


def whisper_segment(text, words, **others):
    result = {"segments": [{"start": 0, "end": 9, "text": text, "words": words, **others}]}
    return read(result, "whisper").segments[0]


def test_whisper_is_known_behind_a_long_text():
    words = [{"word": " Hi,", "start": 1, "end": 2, "probability": 0.5}]
    segments = [{"start": 0, "end": 2.5, "text": " Hi,", "tokens": [1], "words": words}]
    transcript = read({"text": "so " * 40_000, "segments": segments}, "whisper", "call.wav.json")
    [segment] = transcript.segments
    assert (segment.end, segment.text, segment.origin, segment.extra) == (2_500_000, "Hi,", "whisper", {})
    assert segment.words == (Word("Hi,", SECOND, 2 * SECOND, 0.5),)
    assert transcript.channels[0].recording == "call"


def test_whisperx_words_may_lack_times_or_have_another_speaker():
    words = [
        {"word": "in", "start": 1, "end": 2, "score": float("nan"), "speaker": "B"},
        {"word": "1984"},
        {"word": "so", "start": float("nan"), "end": float("nan")},
    ]
    segment = whisper_segment(" in 1984 so", words, speaker="A")
    assert (segment.speaker, segment.text, segment.origin) == ("A", "in 1984 so", "whisperx")
    assert segment.words == (Word("in", SECOND, 2 * SECOND),)
    assert segment.labels == (Label("word speaker", "B", 0, 0),)


@pytest.mark.parametrize(
    ("text", "pieces", "expected"),
    [
        ("你好 世界", ["你", "好", " ", "世界"], [("你好", 0, 2), ("世界", 3, 4)]),
        ("il vole ?", ["il", "vole ?"], [("il", 0, 1), ("vole", 1, 2), ("?", 1, 2)]),
        ("Well, I go.", ["well", "uh", "go"], [("Well,", 0, 1), ("go.", 2, 3)]),
    ],
)
def test_pieces_are_fitted_to_the_words_of_the_text(text, pieces, expected):
    segment = whisper_segment(text, [{"text": p, "start": n, "end": n + 1} for n, p in enumerate(pieces)])
    assert [(w.text, w.start // SECOND, w.end // SECOND) for w in segment.words] == expected
    assert (segment.text, segment.origin) == (text, "whisper-timestamped")


def test_whisper_cpp_counts_milliseconds_and_cuts_characters():
    pieces = ["[_BEG_]", " ca", "fé", " CUT"]
    tokens = [{"text": p, "offsets": {"from": n * 100, "to": n * 100 + 100}} for n, p in enumerate(pieces)]
    entry = {"offsets": {"from": 0, "to": 1500}, "text": " café 好", "tokens": tokens}
    data = json.dumps({"systeminfo": "", "transcription": [entry]}, ensure_ascii=False).encode()
    [segment] = registry.read(data.replace(b"CUT", b"\xe5\xa5"), "a.json")[1].segments
    assert (segment.end, segment.text, segment.origin) == (1_500_000, "café 好", "whisper.cpp")
    [segment] = registry.read(data.replace(b"CUT", "好".encode()), "a.json")[1].segments
    assert segment.words == (Word("café", 100_000, 300_000), Word("好", 300_000, 400_000))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"segments": [\n{"start": 0, "end": 1},\n{"start": 1}]}', 'line 3: the value of "end" is missing'),
        ('[\n{"start_time": 0, "end_time": 1},\n{"start_time": "x"}]', 'line 3: .*"x" is not a number'),
        ('[\n{"start_time": 0, "end_time": 1},\n', "line 2: the file is cut short"),
        ('{"recording_id": "r", "start": 0, "duration": 1}\n{"id" 1}', "line 2: the JSON is damaged"),
        ('{"name": "a package"}', "not from Whisper"),
        ('{"segments":\n' + "[" * 100_000, f"line 2: JSON can be nested at most {MAX_DEPTH}"),
    ],
    ids=["whisper", "seglst", "cut", "lhotse", "other", "deep"],
)
def test_faults_name_their_line(text, message):
    with pytest.raises(FormatError, match=message):
        registry.read(text.encode(), "a.json")


def test_brackets_in_text_are_not_nesting():
    words = '\\"' + "[" * 500
    assert read([ENTRY | {"words": words}], "seglst").segments[0].text == words


@pytest.mark.parametrize(
    ("time", "format"),
    [(61.5, "seglst"), ("61.50", "seglst"), ("0:01:01.50", "chime"), ({"original": "0:01:01.50"}, "chime")],
)
def test_every_challenges_times(time, format):
    assert read([ENTRY | {"start_time": time, "end_time": time}], format).segments[0].start == 61_500_000


def test_unknown_fields_are_written_back():
    entry = ENTRY | {"session_id": "a/b.wav", "channel": "U01", "confidence": 0.5, "notes": {"a": [None]}}
    assert json.loads(seglst.write(read([entry], "seglst"))) == [entry]
    alignment = {"word": [["b", 2.0, 0.5, None]], "phone": [["B", 2.0, 0.1, None]]}
    entry = SUPERVISION | {"channel": [1, 2], "speaker": "A", "gender": "F", "alignment": alignment}
    entry["custom"] = {"snr": 3}
    transcript = read([entry], "lhotse")
    assert transcript.speakers["A"].sex == "female"
    assert json.loads(lhotse.write(transcript)) == entry


def test_times_by_device_last_until_the_edge_moves():
    times = {"original": "0:00:01.00", "U01": "0:00:01.10"}
    [segment] = read([ENTRY | {"start_time": times, "end_time": times}], "chime").segments
    [entry] = json.loads(chime.write(Transcript([replace(segment, end=3 * SECOND)])))
    assert (entry["start_time"], entry["end_time"]) == (times, "0:00:03.00")


@pytest.mark.parametrize("format", [seglst.FORMAT, chime.FORMAT, lhotse.FORMAT], ids=lambda f: f.name)
def test_only_speech_is_written_and_audio_names_the_recording(format):
    segments = [Segment(0, SECOND, "A", "hi"), Segment(0, SECOND, "A", "cough", kind=Kind.SPEAKER_NOISE)]
    again = format.read(format.write(Transcript(segments, channels=[Channel(0, path="/x/mic1.wav")])))
    assert ([s.text for s in again.segments], again.channels[0].recording) == (["hi"], "mic1")


def test_a_split_supervision_gets_two_ids():
    extra = read([SUPERVISION], "lhotse").segments[0].extra
    lines = lhotse.write(Transcript([Segment(0, 1, extra=extra), Segment(1, 2, extra=extra)])).splitlines()
    assert len({json.loads(line)["id"] for line in lines}) == 2


def test_gzip_expands_only_to_the_size_limit(monkeypatch):
    data = gzip.compress((json.dumps(SUPERVISION) + "\n").encode() * 30_000)
    assert len(registry.read(data, "a")[1].segments) == 30_000
    with pytest.raises(FormatError, match="damaged or cut short"):
        registry.read(data[:-20], "a")
    for module in (source, lhotse):
        monkeypatch.setattr(module, "MAX_BYTES", 10**6)
    with pytest.raises(FormatError, match="at most 1 MB"):
        registry.read(data, "a")


@pytest.mark.parametrize("as_cut", [False, True])
def test_a_lhotse_command_is_a_hint_and_is_never_run(tmp_path, as_cut):
    command = f"touch {tmp_path}/ran; sph2pipe -f wav -c 2 /corpus/r.sph"
    recording = {"id": "r", "sources": [{"type": "command", "channels": [0], "source": command}]}
    cut = {"id": "c", "start": 10, "supervisions": [SUPERVISION], "recording": recording}
    (tmp_path / "recordings.jsonl").write_text(json.dumps(recording))
    path = tmp_path / ("cuts.jsonl" if as_cut else "supervisions.jsonl")
    path.write_text(json.dumps(cut if as_cut else SUPERVISION))
    transcript = read_transcript(path)[1]
    assert (transcript.channels[0].path, transcript.channels[0].track) == ("/corpus/r.sph", 1)
    assert transcript.segments[0].start == (11 if as_cut else 1) * SECOND
    assert not (tmp_path / "ran").exists()


def test_meeteval_reads_and_scores_our_seglst(tmp_path):
    meeteval = pytest.importorskip("meeteval")
    pytest.importorskip("simplejson")
    segments = [
        Segment(0, 1_500_000, "Ann Lee", 'say "a"\t<b>'),
        Segment(SECOND, 2 * SECOND, "李明", "好", 1),
    ]
    channels = [Channel(0, "call"), Channel(1, "call", 1)]
    (path := tmp_path / "ref.json").write_bytes(seglst.write(Transcript(segments, channels=channels)))
    loaded = meeteval.io.SegLST.load(path)
    assert [(s["speaker"], float(s["end_time"]), s["words"]) for s in loaded] == [
        (s.speaker, s.end / SECOND, s.text) for s in segments
    ]
    assert meeteval.wer.cpwer(loaded, loaded)["call"].length == 4
