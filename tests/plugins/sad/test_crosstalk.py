"""The engine on several channels. The voices are synthetic: harmonics in syllables, with an echo."""

from contextlib import closing
from itertools import pairwise

import numpy as np
import pytest
import soundfile
import soxr

from turnscribe.core.model import Channel, Kind, Speaker
from turnscribe.core.sad_score import SadErrors, sad_errors
from turnscribe.plugins import sad
from turnscribe.plugins.api import SECOND, Job, Recording, Transcript, TurnscribeError, from_seconds
from turnscribe.storage.profiles import load_profile

RATE, LENGTH = 16000, 32
ANN, BEN, GUEST = [(1, 5), (12, 16), (26, 28)], [(6, 10), (14, 18)], [(20, 24)]


def voice(turns, pitch):
    random, sound = np.random.default_rng(pitch), np.zeros(LENGTH * RATE)
    # Syllables of uneven length, since two people do not speak to one beat.
    cuts = [np.linspace(first, last, 4 * (last - first) + 1) for first, last in turns]
    cuts = [((edges + random.uniform(0, 0.14, len(edges))) * RATE).astype(int) for edges in cuts]
    for start, end in (syllable for edges in cuts for syllable in pairwise(edges)):
        time = np.arange(end - start) / RATE
        harmonics = np.arange(1, 7000 // pitch)[:, None]
        sizes = random.uniform(0.2, 1, harmonics.shape) / harmonics * random.uniform(0.6, 1)
        tone = sizes * np.sin(2 * np.pi * harmonics * pitch * random.uniform(0.9, 1.1) * time)
        sound[start:end] = 0.1 * tone.sum(axis=0) * np.hanning(len(time))
    return sound


VOICES = [voice(ANN, 200), voice(BEN, 120), voice(GUEST, 160)]


def microphone(seed, *decibels):
    """Each voice at its level, or not at all for None. Any but the wearer's, at 0, comes with an echo."""
    random = np.random.default_rng(seed)
    sound = random.normal(0, 1e-4, LENGTH * RATE)
    for source, level in zip(VOICES, decibels, strict=False):
        echo = random.normal(size=4000) * np.exp(-np.arange(4000) / 700)
        far = np.fft.irfft(np.fft.rfft(source) * np.fft.rfft(echo / np.linalg.norm(echo), len(source)))
        sound += 0 if level is None else far * 10 ** (level / 20) if level else source
    return sound


@pytest.fixture
def detect(tmp_path):
    def run(*sounds, profile="ctr", speakers=(), hidden=(), **settings):
        channels = []
        for number, sound in enumerate(sounds):
            samples, rate = sound if isinstance(sound, tuple) else (sound, RATE)
            soundfile.write(path := tmp_path / f"{number}.wav", samples, rate)
            channels.append(Channel(number, path=str(path), name=f"mic{number + 1}", hidden=number in hidden))
        with closing(Recording(tmp_path / "cache")) as recording:
            recording.set_channels(channels)
            transcript = Transcript(speakers=speakers, channels=channels)
            job = Job(transcript, recording, load_profile(profile), tmp_path / "models", lambda share: None)
            return sad.ENGINE.run(job, sad.Parameters(**{"detector": "model-free", **settings}))

    return run


@pytest.fixture(scope="module")
def pair():
    return microphone(1, 0, -20), microphone(2, -20, 0)


def seconds(result, channel, kind=Kind.SPEECH, speaker=None):
    chosen = [
        s for s in result.segments if (s.channel, s.kind) == (channel, kind) and speaker in (None, s.speaker)
    ]
    return [(round(s.start / SECOND), round(s.end / SECOND)) for s in chosen]


def roles(result):
    return [channel["role"] for channel in result.data["channels"]]


@pytest.mark.parametrize("bleed", [-28, -12])
def test_wearers_get_their_own_speech_and_overlap_whatever_the_gains(detect, bleed):
    result = detect(microphone(1, 0, bleed) / 15, microphone(2, bleed, 0))
    assert (seconds(result, 0), seconds(result, 1)) == (ANN, BEN)
    assert [(speaker.name, speaker.channel) for speaker in result.speakers] == [("mic1", 0), ("mic2", 1)]
    assert {segment.origin for segment in result.segments} == {"model-free detector"}
    curve = result.curves[0]
    assert curve.values[3 * SECOND // curve.step] > 200 > 60 > curve.values[8 * SECOND // curve.step]


def test_a_guest_is_background_and_the_table_has_no_speaker(detect):
    speakers = [Speaker("Ann", channel=0), Speaker("mic2", channel=1), Speaker("mic3", channel=2)]
    sounds = microphone(1, 0, -20, -20), microphone(2, -20, 0, -20), microphone(3, -18, -18, -18)
    result = detect(*sounds, speakers=speakers)
    assert [seconds(result, channel) for channel in range(3)] == [ANN, BEN, []]
    assert seconds(result, 0, Kind.BACKGROUND_SPEECH, "") == GUEST
    assert seconds(result, 1, Kind.BACKGROUND_SPEECH, "Ann") == ANN
    assert (result.unused_speakers, result.speakers) == (["mic3"], [])
    assert "without a microphone" in result.report and "mic3" in result.report


def test_a_silent_wearer_who_breathes_gets_nothing_and_keeps_their_name(detect, pair):
    silent = microphone(3, -20, -20)
    for start in (3, 8, 22):
        puff = np.convolve(np.random.default_rng(start).normal(size=RATE // 2), np.ones(12), "same")
        silent[start * RATE :][: len(puff)] += 0.02 * puff * np.hanning(len(puff))
    result = detect(*pair, silent, speakers=[Speaker("Cy", channel=2)])
    assert [seconds(result, channel) for channel in range(3)] == [ANN, BEN, []]
    assert result.unused_speakers == []


def test_copies_and_dead_channels_are_left_empty(detect, pair):
    hiss = np.random.default_rng(0).normal(0, 0.01, RATE * LENGTH)
    result = detect(*pair, -pair[0] / 2, hiss * 0, hiss)
    assert roles(result) == ["worn", "worn", "copy", "dead", "dead"]
    assert [seconds(result, channel) for channel in range(5)] == [ANN, BEN, [], [], []]


def test_sides_with_no_crosstalk_and_dual_mono_equal_one_channel(detect):
    ann, ben = microphone(1, 0), microphone(2, None, 0)
    alone = detect(ann)
    assert seconds(alone, 0) == ANN and [speaker.name for speaker in alone.speakers] == ["speaker1"]
    for result in detect(ann, ben), detect(ann, ann):
        assert [s.span for s in result.segments if s.channel == 0] == [s.span for s in alone.segments]


def test_mixed_rates_lengths_and_starts(detect, pair):
    late = np.concatenate([pair[1][-RATE:], pair[1][: 22 * RATE]])
    result = detect((soxr.resample(pair[0], RATE, 44100), 44100), (soxr.resample(late, RATE, 8000), 8000))
    assert (seconds(result, 0), seconds(result, 1)) == (ANN, [(start + 1, end + 1) for start, end in BEN])


def test_background_has_a_level_and_a_threshold(detect, pair):
    levels = [int(s.labels[0].value.replace("−", "-").split()[0]) for s in detect(*pair).segments if s.labels]
    assert len(levels) == 5 and all(-26 <= level <= -17 for level in levels)
    assert {segment.kind for segment in detect(*pair, faintest_background=-12).segments} == {Kind.SPEECH}


@pytest.mark.parametrize(
    ("bleed", "tag"), [(-20, "<background> mic2, −"), (-6, "<extreme background> mic2, −")]
)
def test_tags_are_suggested_only_where_another_speaks(detect, bleed, tag):
    result = detect(microphone(1, 0, bleed), microphone(2, -20, 0), profile="qtr")
    first, overlapped, last = (segment.labels for segment in result.segments if segment.channel == 0)
    assert not first and not last and overlapped[0].value.startswith(tag)


@pytest.mark.parametrize("length", [1, 300, RATE])
def test_very_short_audio(detect, pair, length):
    result = detect(*(sound[2 * RATE :][:length] for sound in pair))
    assert len(result.curves) == 2 and all(s.end <= length * SECOND / RATE for s in result.segments)


def test_hidden_channels_are_left_out(detect, pair):
    assert [curve.channel for curve in detect(*pair, hidden=[0]).curves] == [1]
    with pytest.raises(TurnscribeError, match="no audio"):
        detect(*pair, hidden=[0, 1])


def test_only_automatic_falls_back(detect, pair, monkeypatch):
    def offline(*_):
        raise sad.neural.ModelUnavailable("no network")

    monkeypatch.setattr(sad.neural, "load", offline)
    assert "model-free detector ran, because" in detect(*pair, detector="automatic").report
    with pytest.raises(TurnscribeError, match="no network"):
        detect(*pair, detector="neural")


@pytest.mark.parametrize("name", ["game", "headsets", "lapels"])
def test_sample_meetings(detect, data, name):
    folder = data / "meetings" / name
    result = detect(*(soundfile.read(path) for path in sorted(folder.glob("*.flac"))))
    rows = [line.split() for line in (folder / "reference.rttm").read_text().splitlines()]
    errors = SadErrors()
    for curve in result.curves:
        turns = [(float(row[3]), float(row[4])) for row in rows if int(row[2]) == curve.channel + 1]
        truth = [(from_seconds(start), from_seconds(start + length)) for start, length in turns]
        found = [s.span for s in result.segments if (s.channel, s.kind) == (curve.channel, Kind.SPEECH)]
        assert bool(found) == bool(truth)
        errors += sad_errors(truth, found, (0, 120 * SECOND), SECOND // 4)
    assert errors.dcf < 0.6
    assert ("without a microphone" in result.report) == (name == "game")


@pytest.mark.parametrize(
    ("settings", "pieces"), [({}, 2), ({"profile": "qtr"}, 1), ({"longest_segment": 20}, 1)]
)
def test_segments_keep_within_the_profiles_limit_unless_told_otherwise(detect, settings, pieces):
    result = detect(microphone(1) + voice([(1, 13)], 200), **settings)
    assert len(seconds(result, 0)) == pieces
