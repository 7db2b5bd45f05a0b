import pytest
from hypothesis import given
from hypothesis import strategies as st

from turnscribe.core.model import Channel, Kind, Segment
from turnscribe.core.time import SECOND
from turnscribe.core.transcript import Transcript
from turnscribe.formats.errors import FormatError
from turnscribe.formats.kaldi import FORMAT
from turnscribe.formats.shared.pipelines import audio_in
from turnscribe.storage.exchange import export, read_transcript

CALL = {
    "segments": "ann-1 sw-A 0.5 2.0\nben-1 sw-B 1.0 3.0\n",
    "text": "ann-1 hello there\nben-1\n",
    "utt2spk": "ann-1 ann\nben-1 ben\n",
    "spk2utt": "ann ann-1\nben ben-1\n",
    "spk2gender": "ann f\nben m\n",
    "wav.scp": "sw-A sph2pipe -f wav -c 1 /ldc/sw.sph |\nsw-B sph2pipe -f wav -c 2 /ldc/sw.sph |\n",
    "reco2file_and_channel": "sw-A sw A\nsw-B sw B\n",
}


def read(folder, files, given=""):
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    found, transcript = read_transcript(folder / given)
    assert found is FORMAT
    return transcript


def written(transcript):
    return {name: data.decode() for name, data in FORMAT.write_folder(transcript).items()}


def one_segment(*channels):
    return Transcript([Segment(0, SECOND, "A", "hi")], channels=channels)


@pytest.mark.parametrize("given", ["", "segments", "text", "utt2spk", "wav.scp"])
def test_a_call_opens_from_any_file_and_is_written_back(tmp_path, given):
    transcript = read(tmp_path, CALL, given)
    assert [(s.start, s.speaker, s.text) for s in transcript.segments] == [
        (500_000, "ann", "hello there"),
        (SECOND, "ben", ""),
    ]
    assert [(c.recording, c.index, c.path, c.track) for c in transcript.ordered_channels()] == [
        ("sw", 0, "/ldc/sw.sph", 0),
        ("sw", 1, "/ldc/sw.sph", 1),
    ]
    assert written(transcript) == CALL


def test_lengths_of_recordings_give_missing_times(tmp_path):
    assert (
        read(tmp_path, {"text": "u hi", "wav.scp": "u u.wav", "reco2dur": "u 2"}).segments[0].end
        == 2 * SECOND
    )
    assert read(tmp_path, {"segments": "u u 1 -1"}).segments[0].span == (SECOND, 2 * SECOND)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (CALL | {"segments": "ann-1 sw-A 0 1\nben-1 sw-B 0 -1"}, "segments, line 2: .*reco2dur"),
        (CALL | {"segments": "ann-1 sw-A 0 1\nben-1 sw-B x 1"}, "segments, line 2: the start time"),
        (CALL | {"text": "ann-1 hi\nlost words"}, 'text, line 2: the utterance "lost" has no times'),
        (CALL | {"text": "ann-1 hi\nann-1 ho"}, "text, line 2: .*already on line 1"),
        ({"text": "u hi", "utt2spk": "u ann"}, "text, line 1: .*no times"),
    ],
)
def test_faults_name_their_file_and_line(tmp_path, files, message):
    with pytest.raises(FormatError, match=message):
        read(tmp_path, files)


def test_a_pipeline_is_never_run(tmp_path):
    transcript = read(tmp_path, CALL | {"wav.scp": f"sw-A touch {tmp_path}/ran |\n"})
    export(transcript, tmp_path / "copy", FORMAT, tmp_path)
    assert transcript.channels[0].path == ""
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("command", "hint"),
    [
        ("flac -c -d -s 'my talk.flac' |", ("my talk.flac", 0)),
        ("sox a.wav -t wav - remix 3 |", ("a.wav", 2)),
        ("sox a.wav -t wav - speed 0.9 |", ("", 0)),
        ("sox -m a.wav b.wav -t wav - |", ("", 0)),
    ],
)
def test_audio_named_in_a_pipeline(command, hint):
    assert audio_in(command) == hint


@pytest.mark.parametrize("path", ["/a/echo hi |", "/a/echo hi | ", "|echo", "/a/b\nc echo.wav", "-", "a:12"])
def test_a_file_name_never_becomes_a_command(path):
    with pytest.raises(FormatError, match="rename"):
        written(one_segment(Channel(0, "r", path=path)))


def test_other_names_are_written_as_plain_files():
    assert written(one_segment(Channel(0, path="/my talks/a;b.wav")))["wav.scp"] == "a;b /my talks/a;b.wav\n"
    assert written(one_segment(Channel(0, "| echo |")))["wav.scp"] == "_echo_ _echo_.wav\n"


def test_times_are_those_of_the_audio_file():
    assert written(one_segment(Channel(0, "r", offset=2 * SECOND)))["segments"].endswith(" r 2.0 3.0\n")


def test_a_stereo_file_comes_back_without_its_noises(tmp_path):
    channels = [Channel(n, "call", n, "/a/call.wav", n) for n in range(2)]
    segments = [Segment(0, SECOND, "Ann Lee", 'a\t"b"\n<c>'), Segment(1, SECOND, "", "好", 1)]
    noise = Segment(0, SECOND, "Ann Lee", "cough", kind=Kind.SPEAKER_NOISE)
    again = read(tmp_path, written(Transcript([*segments, noise], channels=channels)))
    assert [(s.span, s.speaker, s.text, s.channel) for s in again.segments] == [
        ((0, SECOND), "Ann_Lee", 'a "b" <c>', 0),
        ((1, SECOND), "", "好", 1),
    ]
    assert [(c.recording, c.index, c.path, c.track) for c in again.ordered_channels()] == [
        ("call", n, "/a/call.wav", n) for n in range(2)
    ]


@given(st.lists(st.text("A1-_ !'\t李", max_size=3), min_size=1, max_size=12))
def test_tables_are_sorted_as_kaldi_demands(names):
    files = FORMAT.write_folder(Transcript(Segment(0, SECOND, name, "hi") for name in names))
    for data in files.values():
        keys = [line.split()[0] for line in data.splitlines()]
        assert keys == sorted(set(keys))
    pairs = [line.split() for line in files["utt2spk"].splitlines()]
    assert len(pairs) == len(names)
    assert pairs == sorted(pairs, key=lambda pair: pair[::-1])
    assert len({speaker for key, speaker in pairs if key != speaker}) == len(set(names) - {""})
