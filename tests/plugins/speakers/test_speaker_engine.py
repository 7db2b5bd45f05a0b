import zipfile
from contextlib import closing

import numpy as np
import pytest
import soundfile
from support.voice_models import RATE, give_models, speech_of, write_tone_model, write_turns

from turnscribe.plugins import speakers
from turnscribe.plugins.api import Channel, Job, Recording, Segment, Speaker, Transcript, TurnscribeError
from turnscribe.plugins.speakers import encoder, turns, verifying, voices, weights

S = 1_000_000


@pytest.fixture
def models(request):
    return give_models(request)


def run(models, audio=None, **settings):
    channels = [Channel(0, path=str(audio))] if audio else []
    with closing(Recording(models.parent / "cache")) as recording:
        recording.set_channels(channels)
        job = Job(Transcript(channels=channels), recording, None, models, lambda share: None)
        return speakers.run(job, speakers.Parameters(**settings))


def test_turns_and_their_overlap_are_found(models, tmp_path):
    audio = write_turns(tmp_path / "a.wav", (0, 0, 6), (1, 4, 10), (0, 11, 14))
    found = run(models, audio).segments
    who = [{s.speaker for s in found if s.start <= at * S < s.end} for at in (2, 5, 8, 12.5)]
    assert who == [{"speaker1"}, {"speaker1", "speaker2"}, {"speaker2"}, {"speaker1"}]


@pytest.mark.parametrize("samples", [1, RATE])
def test_silence_has_no_speakers(models, tmp_path, samples):
    soundfile.write(tmp_path / "a.wav", np.zeros(samples), RATE)
    result = run(models, tmp_path / "a.wav")
    assert (result.segments, result.report) == ([], "No speech was found.")


def prints(whose, seed=0):
    random = np.random.default_rng(seed)
    centres = encoder.unit(random.normal(size=(max(whose) + 1, 64)))
    return encoder.unit(centres[whose] + random.normal(0, 0.03, (len(whose), 64)))


@pytest.mark.parametrize(("count", "found"), [(0, 3), (2, 2), (3, 3), (5, 3)])
def test_a_count_is_kept_to_but_splits_no_voice(count, found):
    heard = [voices.Voice(n, np.ones(1), 300, voice) for n, voice in enumerate(prints([0, 1, 2] * 8))]
    assert len(voices.speakers_among(heard, 0.8, count)) == found


def test_a_renamed_speaker_keeps_the_name():
    said = [Segment(0, 5 * S, "speaker1", origin="sad"), Segment(5 * S, 9 * S, "Ann", origin="sad")]
    transcript = Transcript(said, [Speaker("speaker1", channel=0), Speaker("Ann", channel=0)])
    assert turns._names(transcript, 0, [[(0, 5 * S)], [(5 * S, 9 * S)]]) == ["speaker1", "Ann"]


def test_wrong_labels_rank_above_a_stranger_and_a_lone_segment():
    whose, labels = [0] * 6 + [1] * 6 + [2, 3], [*"BAAAAA", *"BBBBBA", "A", "D"]
    likely, scores = zip(*verifying.suspicion(prints(whose), np.full(14, 4.0), labels, 0.75), strict=True)
    order = np.argsort(scores)[::-1]
    assert (set(order[:2]), order[2], likely[0], likely[11]) == ({0, 11}, 12, "A", "B")
    assert sum(score > 0 for score in scores) == 3


def test_readers_are_told_apart(models, data):
    embed = encoder.load(models).embed
    clips = [path for n in (2, 4) for path in sorted(data.glob(f"read-speech/*-000{n}.flac"))]
    first, second = np.split(np.array([embed(soundfile.read(c, dtype="float32")[0]) for c in clips]), 2)
    assert (first @ second.T).argmax(axis=1).tolist() == [0, 1, 2, 3, 4]


def test_a_folder_is_compared_in_spite_of_bad_files(models, tmp_path):
    (tmp_path / "more").mkdir()
    write_turns(tmp_path / "a.wav", (0, 0, 4))
    write_turns(tmp_path / "b.wav", (1, 0, 4))
    soundfile.write(tmp_path / "more/c.flac", speech_of(0)[4 * RATE : 8 * RATE, None] * [0, 1], RATE)
    soundfile.write(tmp_path / "quiet.wav", np.zeros(RATE), RATE)
    (tmp_path / "cut.flac").write_bytes((tmp_path / "more/c.flac").read_bytes()[:30])
    for name in ("text.wav", "notes.txt"):
        (tmp_path / name).write_text("not sound")
    found = run(models, task="shared", folder=str(tmp_path)).data
    assert [(p["files"], p["channels"]) for p in found["pairs"]] == [(("a.wav", "more/c.flac"), (1, 2))]
    assert [line.split()[0].rstrip(":") for line in found["skipped"]] == ["cut.flac", "quiet.wav", "text.wav"]
    assert ["too little speech" in line for line in found["skipped"]] == [False, True, False]


def test_a_model_may_take_filter_banks(tmp_path):
    pytest.importorskip("kaldi_native_fbank", reason="the drafts extra is not installed")
    model = write_tone_model(tmp_path / "own.onnx", ("batch", "frames", 80))
    embed, speech = encoder.load(tmp_path, str(model)).embed, speech_of(0)[:RATE]
    assert embed(speech).shape == (80,)
    assert embed(speech) @ embed(speech / 4) == pytest.approx(1, abs=1e-3)


def test_wrong_models_are_refused(tmp_path):
    write_tone_model(tmp_path / "shape.onnx", ("batch", "frames", 13))
    for name in ("junk.onnx", "pretrained.pt", "junk.whl"):
        (tmp_path / name).write_text("junk")
    for name, message in {
        "shape.onnx": "must take one input",
        "junk.onnx": "not an ONNX model",
        "pretrained.pt": "no complete copy",
        "junk.whl": "no complete copy",
        "absent": "no such file",
    }.items():
        with pytest.raises(TurnscribeError, match=message):
            encoder.load(tmp_path / "models", str(tmp_path / name))


def test_the_model_is_named_when_missing_and_fetched_by_pip(tmp_path, monkeypatch):
    if not (installed := weights._candidates(None)):
        pytest.skip("Resemblyzer is not installed")
    monkeypatch.setattr(weights.metadata, "distributions", lambda name: [])
    with pytest.raises(TurnscribeError, match="turnscribe speakers install"):
        encoder.load(tmp_path / "models")
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    with pytest.raises(TurnscribeError, match="pip could not download"):
        weights.install(tmp_path / "models", lambda share: None)
    with zipfile.ZipFile(tmp_path / "Resemblyzer-0.1.4-py3-none-any.whl", "w") as wheel:
        wheel.write(installed[0], weights.MEMBER)
        about = "Metadata-Version: 2.1\nName: Resemblyzer\nVersion: 0.1.4\nRequires-Dist: torch\n"
        wheel.writestr("Resemblyzer-0.1.4.dist-info/METADATA", about)
        wheel.writestr("Resemblyzer-0.1.4.dist-info/WHEEL", "Wheel-Version: 1.0\n")
    weights.install(tmp_path / "models", lambda share: None)
    assert encoder.load(tmp_path / "models").embed(speech_of(0)[:RATE]).shape == (256,)
