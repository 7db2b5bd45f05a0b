import numpy as np
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st

from turnscribe.plugins.api import SECOND, Channel, Recording
from turnscribe.plugins.dsp.stream import HOP, RATE, WINDOW, blocks_16k, frame_count, measure_frames


@given(st.integers(0, 3 * WINDOW) | st.integers(WINDOW - 200, WINDOW + 200), st.integers(1, 9))
def test_every_frame_gets_its_own_value_however_the_stream_is_cut(length, pieces):
    blocks = np.array_split(np.arange(length, dtype=np.float32), pieces)
    (found,) = measure_frames(blocks, lambda samples: (np.arange(len(samples)), [samples]), 1)
    assert len(found) == frame_count(length)
    assert np.array_equal(found, np.minimum((np.arange(len(found)) + 0.5) * HOP, length - 1))


def test_the_stream_is_not_read_far_ahead_of_the_work():
    done, ahead = [], []

    def blocks():
        for number in range(80):
            ahead.append(number - len(done))
            yield np.zeros(WINDOW, np.float32)

    measure_frames(blocks(), lambda samples: (done.append(1) or np.zeros(1), [np.zeros(1)]), 1)
    assert max(ahead) < 20


@pytest.mark.parametrize(("rate", "skew"), [(8000, 0), (16000, 0), (44100, 0), (48000, 1000)])
def test_a_click_stays_at_its_transcript_time(tmp_path, rate, skew):
    sound = np.zeros((21 * rate, 2))
    sound[round((0.5 + 19 * (1 + skew / 1e6)) * rate), 1] = 0.9
    soundfile.write(tmp_path / "a.wav", sound, rate)
    recording = Recording(tmp_path)
    recording.set_channels([Channel(1, path=str(tmp_path / "a.wav"), track=1, offset=500_000, skew_ppm=skew)])
    samples = np.concatenate(list(blocks_16k(recording, 1, (SECOND, 20 * SECOND))))
    recording.close()
    assert len(samples) == pytest.approx(19 * RATE, abs=1)
    assert samples.argmax() == pytest.approx(18 * RATE, abs=1)
