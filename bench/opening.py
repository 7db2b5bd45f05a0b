"""Opens 8 channels x 1 hour in Turnscribe and in Sonic Visualiser, and watches both from outside."""

import argparse
import re
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

import inputs
import numpy as np
import psutil
from desktop import HEIGHT, WIDTH, desktop, listening, new_home, now, running, screen, wait_for
from PyQt6.QtGui import QImage

TURNSCRIBE = [sys.executable, "-m", "turnscribe.app"]
PEER = ["sonic-visualiser", "--no-splash", "--no-osc"]
# Without these it waits at a question about using the network.
PEER_SETTINGS = "[Preferences]\nnetwork-permission=false\nnetwork-permission-{}=false\n"
STILL_SECONDS = 2
CARET_PIXELS = 30


def settle(folder: Path, command: list, name: str) -> tuple[float, float]:
    """Seconds until the screen last changes, and peak resident megabytes. Leaves a screenshot to check."""
    pixels = screen(folder)
    time.sleep(0.3)
    shown = pixels[::3, ::3].copy()
    began = changed = busy = now()
    with running(command, stdout=subprocess.DEVNULL) as program:
        process = psutil.Process(program.pid)
        while now() - max(changed, busy) < STILL_SECONDS:
            if process.cpu_percent(0.025) > 60:
                busy = now()
            if np.count_nonzero(pixels[::3, ::3] != shown) > CARET_PIXELS:
                shown, changed = pixels[::3, ::3].copy(), now()
        if program.poll() is not None or changed == began:
            raise RuntimeError(f"{name}: no window stayed open")
        peak = Path(f"/proc/{program.pid}/status").read_text().split("VmHWM:")[1].split()[0]
        QImage(pixels.tobytes(), WIDTH, HEIGHT, QImage.Format.Format_RGB32).save(
            str(inputs.FOLDER / f"{name}.png")
        )
    return changed - began, int(peak) * 1024 / 1e6


def type_and_play(folder: Path, audio: Path) -> float:
    """Seconds until a typed letter has marked the document as changed, and Shift+Tab has been heard."""
    document = inputs.document(new_home(folder), [audio], hours=1, count=1000)
    type_and_look = ["xdotool", "key", "x", "sleep", "0.03", "getactivewindow", "getwindowname"]
    with listening() as heard:
        began = now()
        with running([*TURNSCRIBE, document]):
            wait_for(lambda: "•".encode() in subprocess.run(type_and_look, capture_output=True).stdout)
            subprocess.run(["xdotool", "key", "shift+Tab"], check=True)
            wait_for(lambda: heard)
    return heard[0] - began


def prepare_peer(home: Path) -> None:
    said = subprocess.check_output([PEER[0], "--version"], text=True, stderr=subprocess.STDOUT)
    version = re.findall(r"^[\d.]+$", said, re.MULTILINE)[0]
    (home / "sonic-visualiser").mkdir()
    (home / "sonic-visualiser/Sonic Visualiser.conf").write_text(PEER_SETTINGS.format(version))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3)
    runs = range(parser.parse_args().runs)
    wav, flac = (inputs.recording(f"eight.{kind}", tracks=8, hours=1) for kind in ("wav", "flac"))
    results: dict[str, list[tuple[float, float]]] = {}
    with desktop() as folder:

        def measure(name: str, command: list) -> None:
            results.setdefault(name, []).append(settle(folder, command, name))

        for _ in runs:
            prepare_peer(new_home(folder))
            measure("Sonic Visualiser, WAV", [*PEER, wav])
            for kind, audio in (("WAV", wav), ("FLAC", flac)):
                new_home(folder)
                measure(f"{kind}, first", [*TURNSCRIBE, audio])
                measure(f"{kind}, second", [*TURNSCRIBE, audio])
        for name, figures in results.items():
            seconds, peaks = zip(*figures, strict=True)
            spread = f"{min(seconds):.2f} to {max(seconds):.2f}"
            print(f"{name:24}{median(seconds):6.2f} s ({spread}) {max(peaks):6.0f} MB")
        for kind, audio in (("WAV", wav), ("FLAC", flac)):
            print(f"{kind}, typed and heard after {median(type_and_play(folder, audio) for _ in runs):.2f} s")


if __name__ == "__main__":
    main()
