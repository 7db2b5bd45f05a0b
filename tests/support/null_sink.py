"""A private PulseAudio server whose only device is recorded instead of heard.

with null_sink() as sink, sink.record() as take:
    subprocess.run([...], env=sink.env)
take.samples
"""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from support.fake_output import wait_until

RATE = 44100
"""The rate at which PortAudio opens PulseAudio, so that the server resamples nothing."""


class Take:
    def __init__(self, path):
        self._path = path

    @property
    def frames(self):
        return self._path.stat().st_size // 8

    @property
    def stereo(self):
        return np.fromfile(self._path, np.float32, 2 * self.frames).reshape(-1, 2)

    @property
    def samples(self):
        """The left side of what has been recorded so far."""
        return self.stereo[:, 0]


class NullSink:
    rate = RATE

    def __init__(self, folder):
        self.folder = folder
        # ALSA is given this server as its only device, so that no test reaches real loudspeakers.
        alsa = folder / "alsa.conf"
        alsa.write_text("pcm.default { type pulse }\nctl.default { type pulse }\n")
        self.variables = {
            "PULSE_SERVER": f"unix:{folder}/socket",
            "PULSE_RUNTIME_PATH": str(folder),
            "PULSE_STATE_PATH": str(folder),
            "PULSE_COOKIE": str(folder / "cookie"),
            "ALSA_CONFIG_PATH": str(alsa),
        }
        self.server = None

    @property
    def env(self):
        """The whole environment for a process that is to play into this sink."""
        return os.environ | self.variables

    def start(self):
        socket = self.folder / "socket"
        socket.unlink(missing_ok=True)
        sink = f"module-null-sink sink_name=ear rate={RATE} channels=2 format=float32le norewinds=1"
        protocol = f"module-native-protocol-unix socket={socket}"
        command = ["pulseaudio", "-n", "--exit-idle-time=-1", "--use-pid-file=no", "-L", sink, "-L", protocol]
        env = self.env | {"DBUS_SESSION_BUS_ADDRESS": f"unix:path={self.folder}/no-bus"}
        self.server = subprocess.Popen(command, env=env, stderr=subprocess.DEVNULL)
        wait_until(socket.exists)

    def stop(self):
        self.server.kill()
        self.server.wait()

    @contextmanager
    def record(self):
        path = self.folder / "take.raw"
        command = ["parec", "-d", "ear.monitor", "--format=float32le", f"--rate={RATE}", "--channels=2"]
        with path.open("wb") as file:
            recorder = subprocess.Popen([*command, "--latency-msec=10"], stdout=file, env=self.env)
        take = Take(path)
        try:
            wait_until(lambda: take.frames)
            yield take
            enough = take.frames + RATE // 5
            wait_until(lambda: take.frames > enough)
        finally:
            recorder.kill()
            recorder.wait()


@contextmanager
def null_sink():
    """Skips the test where PulseAudio is not installed. A take can be read until the sink ends."""
    if not (shutil.which("pulseaudio") and shutil.which("parec")):
        pytest.skip("needs pulseaudio, pulseaudio-utils and libasound2-plugins")
    # pytest's folders can be too long for the name of a socket.
    with tempfile.TemporaryDirectory(prefix="sink") as folder:
        sink = NullSink(Path(folder))
        try:
            sink.start()
            yield sink
        finally:
            sink.stop()
