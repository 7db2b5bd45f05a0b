import numpy as np
import pytest
import soundfile

from turnscribe.audio import export
from turnscribe.audio.export import export_audio, export_segments
from turnscribe.audio.files import AudioError
from turnscribe.core.model import Segment
from turnscribe.core.progress import Cancelled
from turnscribe.core.time import SECOND


@pytest.mark.parametrize(
    ("subtype", "suffix"),
    [(kind, suffix) for kind in ("PCM_16", "PCM_24", "ULAW") for suffix in (".wav", ".FLAC", ".sph")]
    + [("PCM_32", ".wav"), ("FLOAT", ".wav")],
)
def test_channels_come_out_exactly(subtype, suffix, write, recording_of, tmp_path):
    source = write(np.random.default_rng(1).uniform(-1, 1, (100_000, 2)), subtype=subtype)
    out = tmp_path / f"out{suffix}"
    export_audio(recording_of(source, offset=SECOND // 4), [1, 0], (SECOND // 2, 5 * SECOND), out, False)
    assert np.array_equal(soundfile.read(out)[0], soundfile.read(source)[0][12_000:84_000, ::-1])


def test_mix_has_gains_and_the_highest_rate(write, tone, recording_of, tmp_path):
    recording = recording_of(write(tone(300, 2, 8000), 8000), write(tone(5000, 2)), gain=-6.0206)
    export_audio(recording, [0, 1], (0, 2 * SECOND), tmp_path / "mix.wav", True)
    mixed, rate = soundfile.read(tmp_path / "mix.wav")
    assert rate == 16000 and np.abs(mixed - (tone(300, 2) + tone(5000, 2)) / 2)[999:-999].max() < 1e-3


@pytest.mark.parametrize("mix", [False, True])
def test_silenced_sound_leaves_no_trace(mix, write, noise, recording_of, tmp_path):
    secret = np.zeros(16000, np.float32)
    secret[4000:8000] = noise(4000)
    other = noise(32000)
    recording = recording_of(write(secret, 8000), write(other))
    export_audio(
        recording, [0, 1], (0, 2 * SECOND), tmp_path / "o.wav", mix, silenced=[(SECOND // 2, SECOND)]
    )
    other[8000:16000] = 0
    assert np.array_equal(soundfile.read(tmp_path / "o.wav", always_2d=True)[0].sum(axis=1), other)


def test_large_wav_is_rf64(write, noise, recording_of, tmp_path, monkeypatch):
    monkeypatch.setattr(export, "MAX_WAV_BYTES", 1000)
    export_audio(recording_of(write(noise(16000))), [0], (0, SECOND), tmp_path / "out.wav", False)
    assert soundfile.info(tmp_path / "out.wav").format == "RF64"


@pytest.mark.parametrize("raised", [Cancelled, AudioError])
def test_cancelling_or_losing_the_source_keeps_the_old_file(raised, write, noise, recording_of, tmp_path):
    def interrupt(share):
        if share:
            source.write_bytes(b"")
            if raised is Cancelled:
                raise Cancelled

    source, out = write(noise(160_000)), tmp_path / "out" / "old.wav"
    out.parent.mkdir()
    out.write_text("old")
    with pytest.raises(raised):
        export_audio(recording_of(source), [0], (0, 10 * SECOND), out, False, interrupt)
    assert [path.read_text() for path in out.parent.iterdir()] == ["old"]


def test_the_recording_is_never_replaced(write, noise, recording_of):
    source = write(noise(16000))
    with pytest.raises(AudioError, match="recording itself"):
        export_audio(recording_of(source), [0], (0, SECOND // 2), source, False)


def test_segments_get_safe_distinct_names_and_replace_nothing(write, noise, recording_of, tmp_path):
    samples, folder = noise(16000, 2), tmp_path / "clips"
    recording = recording_of(write(samples))
    speakers = ["Ann", "ann", "../../x", "a/b", "a:b", "", "CON", "語" * 300, "\0\n"]
    segments = [Segment(0, SECOND // 2, name, channel=n % 2) for n, name in enumerate(speakers)]
    paths = export_segments(recording, segments, folder, ".wav")
    assert set(folder.iterdir()) == set(paths) and len({path.name.lower() for path in paths}) == len(speakers)
    for segment, path in zip(segments, paths, strict=True):
        assert np.array_equal(soundfile.read(path)[0], samples[:8000, segment.channel])
    paths[0].unlink()
    with pytest.raises(AudioError, match="already exists"):
        export_segments(recording, segments, folder, ".wav")
    assert not paths[0].exists()
    assert export_segments(recording, segments, folder, ".wav", overwrite=True) == paths
