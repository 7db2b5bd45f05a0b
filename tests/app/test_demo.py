import numpy as np
import pytest
import soundfile

from turnscribe.app.cli.demo import copy_demo
from turnscribe.core.errors import TurnscribeError
from turnscribe.core.time import from_frame, to_frame
from turnscribe.formats.registry import named
from turnscribe.storage.folders import state_folder

RATE = 16_000


@pytest.fixture
def demo():
    [document] = copy_demo()
    transcript = named("scribe").read(document.read_bytes())
    paths = [document.parent / channel.path for channel in transcript.ordered_channels()]
    return transcript, np.array([soundfile.read(path)[0] for path in paths])


def test_the_copy_is_in_the_users_folder(user_folder):
    [document] = copy_demo()
    assert document.is_file()
    assert document.is_relative_to(user_folder)


def test_earlier_work_stays_and_missing_audio_comes_back():
    [document] = copy_demo()
    document.write_text("my work")
    audio = document.with_name("mic2.flac")
    sound = audio.read_bytes()
    audio.unlink()
    assert copy_demo() == [document]
    assert document.read_text() == "my work"
    assert audio.read_bytes() == sound


def test_a_folder_that_cannot_be_made_is_named():
    (state_folder() / "demo").write_text("in the way")
    with pytest.raises(TurnscribeError, match="Cannot copy the demo to .*demo"):
        copy_demo()


def test_each_third_leaves_a_different_job(demo):
    transcript, microphones = demo
    third = from_frame(microphones.shape[1], RATE) / 3
    assert {(segment.start // third, bool(segment.text)) for segment in transcript.segments} == {
        (0, True),
        (1, False),
    }
    assert (microphones[:, -10 * RATE :].std(axis=1) > 0.01).all()


def test_speakers_are_loud_on_their_own_microphones_and_faint_on_the_others(demo):
    transcript, microphones = demo
    talking = np.zeros(microphones.shape, bool)
    for segment in transcript.segments:
        home = transcript.speakers[segment.speaker].channel
        talking[home, to_frame(segment.start, RATE) : to_frame(segment.end, RATE)] = True
    talkers = talking.sum(axis=0)
    assert talkers.max() > 1
    room_noise = microphones[:, : RATE // 2].std()
    for home in range(3):
        levels = microphones[:, talking[home] & (talkers == 1)].std(axis=1)
        assert all(4 * room_noise < level < levels[home] / 4 for level in np.delete(levels, home))
