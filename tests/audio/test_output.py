"""Holds real playback, through PortAudio, to what a PulseAudio null sink records."""

import subprocess
import sys
import textwrap

import numpy as np
import pytest
from support.null_sink import RATE, null_sink

# PortAudio finds its devices once for a process, so each scene has a process of its own.
STAGE = """
import ctypes, os, sys, time
from pathlib import Path
import soundfile
from turnscribe.audio.player import Player, output_devices
from turnscribe.audio.recording import Recording
from turnscribe.core.model import Channel

path = sys.argv[1]
recording = Recording(Path(path).parent / "cache")
recording.set_channels(Channel(n, path=path, track=n) for n in range(soundfile.info(path).channels))
player = Player(recording)
player.channels = list(recording.channels)

def wait(position=10**12):
    while player.playing and player.position < position:
        time.sleep(0.005)
"""


def run(scene, path, env):
    script = f"{STAGE}{textwrap.dedent(scene)}\nprint(player.problem, end='')\nplayer.close()"
    done = subprocess.run(
        [sys.executable, "-c", script, path], env=env, capture_output=True, text=True, timeout=60
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture
def hear():
    def hear(path, scene, check):
        """A loaded machine can starve the sound server, so a scene has three tries, each on a new one."""
        for tries_left in (2, 1, 0):
            try:
                with null_sink() as sink:
                    with sink.record() as take:
                        assert run(scene, path, sink.env) == ""
                    assert np.array_equal(*take.stereo.T)
                    return check(np.trim_zeros(take.samples))
            except AssertionError:
                if not tries_left:
                    raise
        return None

    return hear


def pitch(signal):
    return np.abs(np.fft.rfft(signal, RATE)).argmax()


def test_both_ends_and_loops_are_exact(hear, write, noise):
    samples = noise(RATE)
    span = samples[4410:13230]

    def check(heard):
        assert np.array_equal(heard[: len(span)], span)
        looped = np.trim_zeros(heard[len(span) :])
        assert len(looped) > 3 * len(span) and np.array_equal(looped, np.resize(span, len(looped)))

    scene = """
        player.play(100_000, 300_000)
        wait()
        assert player.position == 300_000
        player.play(100_000, 300_000, loop=True)
        time.sleep(0.9)
    """
    hear(write(samples, RATE), scene, check)


def test_quarter_speed_keeps_pitch_and_stops_at_the_edge(hear, write, tone):
    def check(heard):
        assert len(heard) == RATE and abs(pitch(heard) - 440) <= 2
        assert np.abs(heard).max() < 0.4

    path = write(np.concatenate([tone(440, 0.25), tone(3000, 1, level=0.9)]))
    hear(path, "player.speed = 0.25; player.play(0, 250_000); wait()", check)


def test_each_of_eight_channels_can_be_heard_alone(hear, write, tone):
    pitches = range(300, 1100, 100)

    def check(heard):
        for index, hertz in enumerate(pitches):
            part = heard[round((index * 0.3 + 0.15) * RATE) :][: RATE // 10]
            levels = np.abs(np.fft.rfft(part))[[each // 10 for each in pitches]] / len(part) * 2
            assert np.allclose(levels, [0.3 * (each == hertz) for each in pitches], atol=0.002)
        assert np.abs(np.diff(heard[100:-100])).max() < 0.05

    scene = """
        player.channels = [0]
        player.play(0, 2_400_000)
        for id in range(1, 8):
            wait(id * 300_000)
            player.channels = [id]
        wait()
    """
    hear(write(np.stack([tone(hertz, 3) for hertz in pitches], 1)), scene, check)


@pytest.mark.parametrize("speed", [1, 0.5])
def test_no_clicks_while_the_main_thread_is_busy(speed, hear, write, tone):
    def check(heard):
        assert len(heard) == 3 * RATE
        assert np.abs(np.diff(heard[1000:-1000])).max() < 1.1 * 0.4 * 2 * np.pi * 200 / RATE

    scene = f"""
        player.speed = {speed}
        player.play(0, int(3_000_000 * {speed}))
        while player.playing:
            until = time.monotonic() + 0.3
            while time.monotonic() < until:
                pass
            ctypes.PyDLL(None).usleep(300_000)  # Keeps the GIL.
    """
    hear(write(np.tile(tone(200, 3, level=0.025)[:, None], 16)), scene, check)


def test_devices_are_chosen_by_name(write, noise):
    scene = """
        (player.device,) = output_devices()
        player.play(0, 50_000)
        wait()
        assert player.position == 50_000
        player.device = "Headset (ALSA)"
        player.play(0, 50_000)
        wait()
    """
    with null_sink() as sink, sink.record():
        assert "Headset (ALSA) is not connected" in run(scene, write(noise(1000)), sink.env)


def test_lost_and_absent_devices_are_explained(write, noise):
    path = write(noise(1000))
    with null_sink() as sink:
        scene = f"player.play(0, 10**9); wait(100_000); os.kill({sink.server.pid}, 9); wait()"
        assert "stopped taking sound" in run(scene, path, sink.env)
        assert run("player.play(0, 10**9); wait()", path, sink.env) == "There is no sound device."
