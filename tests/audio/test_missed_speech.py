from contextlib import closing

import numpy as np
import pytest
from support.driver import RATE, said
from support.voices import voice, write_talk

from turnscribe.audio.levels import read_levels
from turnscribe.audio.missed_speech import LONGEST, cut_edges, microphones, untranscribed
from turnscribe.core.intervals import gaps, union
from turnscribe.core.model import replace
from turnscribe.core.transcript import Transcript
from turnscribe.storage.session import load_session


class Session:
    def __init__(self, *paths):
        self.transcript, recording = load_session(paths)
        with closing(recording):
            self.duration = recording.duration
            self.levels = read_levels(recording, self.transcript.channels, (0, self.duration))

    def microphones(self, without=None, added=()):
        items = [item for item in self.transcript.items() if item != without]
        return microphones(Transcript.of([*items, *added]), self.levels, list(self.levels))

    def rank_when_deleted(self, segment):
        regions = untranscribed(self.microphones(segment), self.duration)
        return next(
            rank
            for rank, ((start, end), channel, *_) in enumerate(regions, 1)
            if channel == segment.channel
            and 2 * (min(end, segment.end) - max(start, segment.start))
            > min(end - start, segment.end - segment.start)
        )

    def found_when_clipped(self):
        for segment in (s for s in self.transcript.segments if s.end - s.start > 800_000):
            for edge, shift in (("start", 250_000), ("end", -250_000)):
                clipped = replace(segment, **{edge: getattr(segment, edge) + shift})
                yield (clipped, edge) in [cut[:2] for cut in cut_edges(self.microphones(segment, [clipped]))]


def test_the_wearer_ranks_above_noise_and_crosstalk_and_every_gap_is_offered(tmp_path):
    fan = np.random.default_rng(3).normal(0, 0.05, 40 * RATE) * (abs(np.arange(40 * RATE) / RATE - 33) < 3)
    # B's turn at 20 s is in no segment either, so only its level can explain it on A's microphone.
    voices = voice(40, (1, 3), (9, 10)) + fan, voice(40, (5, 12), (20, 26), pitch=800), voice(40)
    segments = [said(1, 3), said(5, 12, "B"), said(15, 15), said(17, 16)]
    session = Session(write_talk(tmp_path, segments, *voices))
    regions = untranscribed(session.microphones(), session.duration)
    sounds = [
        (channel, round(span[0] / 1e6), round(span[1] / 1e6))
        for span, channel, holds, _ in regions
        if holds == "sound"
    ]
    assert sounds == [(1, 20, 26), (0, 9, 10), (0, 30, 36)]
    assert [region.holds for region in regions[3:5]] == ["crosstalk"] * 2
    assert max(end - start for (start, end), *_ in regions) <= LONGEST
    for channel in range(3):
        covered = [segment.span for segment in segments if segment.channel == channel]
        assert union(r.span for r in regions if r.channel == channel) == gaps(covered, (0, session.duration))


def test_only_edges_in_the_wearers_own_speech_are_cuts(tmp_path):
    voices = voice(20, (1, 3), (6, 8), (12, 15)), voice(20, (7, 10)), voice(20)
    segments = [said(1.3, 3), said(6, 8.1), said(7, 10, "B"), said(12, 13), said(13, 15)]
    (cut,) = cut_edges(Session(write_talk(tmp_path, segments, *voices)).microphones(), padding=20_000)
    assert (cut.segment.start, cut.edge, cut.quiet) == (
        1_300_000,
        "start",
        pytest.approx(980_000, abs=10_000),
    )


def test_faults_seeded_in_a_simulated_meeting(data):
    folder = data / "meetings" / "headsets"
    session = Session(folder / "reference.stm", *sorted(folder.glob("mic*.flac")))
    assert [session.rank_when_deleted(segment) for segment in session.transcript.segments] == [1] * 17
    assert np.mean(list(session.found_when_clipped())) > 0.85
    assert not cut_edges(session.microphones())


def test_faults_seeded_in_real_calls(data):
    ranks, found, flagged, edges = [], [], 0, 0
    for path in sorted(data.glob("calls/*.human.stm")):
        session = Session(path, *sorted(path.parent.glob(f"{path.name.partition('.')[0]}.*.flac")))
        spoken = [segment for segment in session.transcript.segments if not segment.text.startswith("[")]
        ranks += map(session.rank_when_deleted, spoken)
        found += session.found_when_clipped()
        flagged += len(cut_edges(session.microphones()))
        edges += 2 * len(session.transcript.segments)
    assert np.mean(np.array(ranks) == 1) > 0.85
    assert np.mean(np.array(ranks) <= 3) > 0.95
    assert np.mean(found) > 0.85
    assert flagged < 0.04 * edges
