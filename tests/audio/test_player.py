import threading
import time

import numpy as np
import pytest
from support.fake_output import FakeOutput, wait_until

from turnscribe.audio import playback as playback_module
from turnscribe.audio import player as player_module
from turnscribe.audio.player import Player
from turnscribe.core.model import replace
from turnscribe.core.time import MILLISECOND as MS
from turnscribe.core.time import SECOND


@pytest.fixture
def output():
    return FakeOutput()


@pytest.fixture
def samples(noise):
    return noise(160000)


@pytest.fixture
def player(samples, write, recording_of, output):
    player = Player(recording_of(write(samples)), output)
    player.channels = [0]
    yield player
    player.close()


def finish(player):
    wait_until(lambda: not player.playing)


def test_plays_exactly_the_span_and_rests_at_its_end(player, output, samples):
    player.play(1000 * MS, 1200 * MS + 7)
    assert player.playing and player.span == (1000 * MS, 1200 * MS + 7)
    finish(player)
    assert np.array_equal(np.trim_zeros(output.played, "b"), samples[16000:19200])
    assert (player.position, player.problem) == (1200 * MS + 7, "")


@pytest.mark.parametrize("speed", [0.25, 0.5, 1, 2])
def test_nothing_outside_the_span_is_heard(speed, player, output, write, tone, recording_of):
    output.rate = 44100
    player.recording = recording_of(write(np.concatenate([tone(900, 0.1), np.zeros(1600), tone(900, 0.1)])))
    player.speed = speed
    player.play(100 * MS, 200 * MS)
    finish(player)
    assert len(output.played) >= 4410 / speed and not output.played.any()


@pytest.mark.parametrize("frames", [2, 3200, 9000])
def test_loop_has_exact_length(frames, player, output, samples):
    player.play(0, frames * 125 // 2, loop=True)
    wait_until(lambda: len(output.played) > 10000)
    assert player.looping and player.position <= player.span[1]
    assert np.array_equal(output.played[:10000], np.resize(samples[:frames], 10000))


def test_dragging_an_edge_of_a_loop_does_not_restart_it(player, output, samples):
    player.play(0, 9 * SECOND, loop=True)
    wait_until(lambda: player.position > 0)
    for end in range(9000, 8980, -1):
        player.retime(0, end * MS)
        time.sleep(0.005)
    player.retime(0, 1000 * MS)
    wait_until(lambda: len(output.played) > 18000)
    assert np.allclose(output.played[:18000], np.resize(samples[:16000], 18000), atol=1e-6)


def test_end_moved_behind_the_cursor_ends_playback(player):
    player.play(0, 9 * SECOND)
    wait_until(lambda: player.position > 100 * MS)
    player.retime(0, 50 * MS)
    finish(player)
    assert player.position == 50 * MS


def test_quick_steps_do_not_pile_up(player, output, samples):
    for second in range(9):
        player.play(second * SECOND, 10 * SECOND)
        time.sleep(0.004)
    player.play(0, 100 * MS)
    finish(player)
    assert np.array_equal(np.trim_zeros(output.runs[-1], "b"), samples[:1600])


def test_stop_keeps_the_position_and_ends_the_sound(player, output):
    player.play(SECOND, 9 * SECOND)
    wait_until(lambda: player.position > 1100 * MS)
    player.stop()
    position = player.position
    time.sleep(0.5)
    assert not player.playing and 1100 * MS < player.position == position
    assert len(output.played) / 16000 < position / SECOND - 1 + 0.3


def test_speed_and_gain_change_during_playback(player, output):
    player.play(0, 9 * SECOND)
    wait_until(lambda: player.position > 0)
    player.speed = 0.25
    player.recording.set_channels([replace(player.recording.channels[0], gain=-40)])
    wait_until(lambda: np.abs(output.played[-200:]).max() < 0.003)
    assert player.position < 500 * MS
    position, frames = player.position, output.taken()
    time.sleep(0.4)
    assert (player.position - position) / SECOND == pytest.approx((output.taken() - frames) / 64000, rel=0.2)


def test_spans_outside_the_audio_are_silence(player, output, samples):
    player.play(-50 * MS, 50 * MS)
    finish(player)
    assert np.array_equal(output.played[:1600], np.pad(samples[:800], (800, 0)))
    player.play(SECOND, SECOND, loop=True)
    assert not player.playing and player.position == SECOND


def test_no_device_is_explained_and_tried_again(player, output):
    output.refusal = "There is no sound device."
    player.play(SECOND, 2 * SECOND)
    finish(player)
    assert (player.problem, player.position) == (output.refusal, SECOND)
    output.refusal = ""
    player.play(0, 50 * MS)
    finish(player)
    assert player.problem == "" and output.played.any()


def test_stalled_device_is_noticed(player, output, monkeypatch):
    monkeypatch.setattr(playback_module, "STALL_SECONDS", 0.1)
    output.stalled = True
    player.play(0, SECOND)
    finish(player)
    assert "stopped" in player.problem


def test_device_that_hangs_on_opening_is_noticed(player, output, monkeypatch):
    monkeypatch.setattr(player_module, "ANSWER_SECONDS", 0.1)
    answer = threading.Event()
    output.open = lambda device: answer.wait()
    player.play(0, SECOND)
    finish(player)
    assert "does not answer" in player.problem
    answer.set()
    wait_until(lambda: not player.problem)
    assert not output.runs


def test_another_device_carries_on_from_the_same_place(player, output, samples):
    player.play(0, 600 * MS)
    wait_until(lambda: player.position > 50 * MS)
    player.device = "Headset"
    finish(player)
    rest = np.trim_zeros(output.runs[1], "b")
    assert output.device == "Headset" and len(rest) <= 8800
    assert np.array_equal(rest, samples[9600 - len(rest) : 9600])


def test_idle_player_lets_go_of_the_device(player, output, monkeypatch):
    monkeypatch.setattr(player_module, "IDLE_SECONDS", 0.3)
    player.warm_up()
    wait_until(lambda: output.device == "")
    wait_until(lambda: output.device is None)


def test_what_was_expected_plays_without_reading_the_file(player, output, samples, monkeypatch):
    file = player.recording.source(0).file
    reads, read = [], file.read
    monkeypatch.setattr(file, "read", lambda *where: (read(*where), reads.append(where))[0])
    player.warm_up()
    player.expect([(0, 5200 * MS)])
    wait_until(lambda: reads)
    player.play(5200 * MS, 5400 * MS)
    finish(player)
    assert np.array_equal(np.trim_zeros(output.played, "b"), samples[83200:86400]) and len(reads) == 1
