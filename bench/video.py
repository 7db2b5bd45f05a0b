"""How long the video pane's seeks take, and what decoding does to typing and sound in the real window.

python bench/video.py [--height 1080] [--seconds 30].
The video is generated: moving noise in H.264 at 8 Mbit/s, and a steady tone.
"""

import argparse
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from desktop import RATE as SINK_RATE
from desktop import desktop, now, running, wait_for
from editing import Bench, idle

from turnscribe.core.time import SECOND

FPS, RATE, KEY_EVERY = 25, 48000, 250


def write_video(path: Path, height: int, seconds: int) -> None:
    width = height * 16 // 9
    coarse = np.random.default_rng(0).integers(16, 235, (height * 3 // 8, width // 4), np.uint8)
    picture = coarse.repeat(4, 0).repeat(4, 1)
    with av.open(str(path), "w") as container:
        video = container.add_stream("libx264", FPS, width=width, height=height)
        video.codec_context.options = {"g": str(KEY_EVERY), "preset": "superfast", "sc_threshold": "0"}
        video.codec_context.bit_rate = 8_000_000
        audio = container.add_stream("aac", RATE, layout="mono")
        for number in range(seconds * FPS):
            frame = av.VideoFrame.from_ndarray(np.roll(picture, 2 * number, 1), "yuv420p")
            frame.pts, frame.time_base = number, Fraction(1, FPS)
            container.mux(video.encode(frame))
            clock = np.arange(number * RATE // FPS, (number + 1) * RATE // FPS)
            tone = np.float32([0.3 * np.sin(2 * np.pi * 440 * clock / RATE)])
            sound = av.AudioFrame.from_ndarray(tone, "fltp", "mono")
            sound.sample_rate, sound.time_base, sound.pts = RATE, Fraction(1, RATE), int(clock[0])
            container.mux(audio.encode(sound))
        for stream in (video, audio):
            container.mux(stream.encode())


def breaks(path: Path) -> int:
    """Places where the recorded tone jumps. Each sample of a steady one follows from the two before it."""
    tone = np.fromfile(path, np.float32)
    if len(tone) < SINK_RATE or np.abs(tone).max() < 0.1:
        raise RuntimeError("the tone was not heard")
    surprise = np.abs(tone[2:] - 2 * np.cos(2 * np.pi * 440 / SINK_RATE) * tone[1:-1] + tone[:-2])
    quiet = np.abs(tone[: len(tone) // 100 * 100]).reshape(-1, 100).max(axis=1) < 0.05
    times = np.concatenate([np.flatnonzero(surprise > 0.02), np.flatnonzero(quiet) * 100])
    return len(np.unique(times // (SINK_RATE // 10)))


def type_while_playing(bench: Bench, name: str, take: Path) -> None:
    editor, pane, pictures = bench.editor, bench.editor.space.video, 0
    editor.retype(bench.view.current, "")
    editor.transport.play_on(0)
    idle(1)
    record = ["parec", "-d", "ear.monitor", "--format=float32le", f"--rate={SINK_RATE}", "--channels=1"]
    with take.open("wb") as file, running([*record, "--latency-msec=10"], stdout=file):
        began, last = now(), None
        while now() < began + 6:
            bench.time(f"key press, {name}", bench.key, bench.random.choice("ETAOIN"))
            if bench.view.current.text[-8:].isalpha():
                bench.key("Space")
            idle(0.02)
            pictures, last = (
                pictures + (pane.sight.pixels is not last and not pane.sight.message),
                pane.sight.pixels,
            )
    editor.transport.stop()
    print(f"{name}: {pictures / 6:.0f} pictures a second, {breaks(take)} breaks in the sound")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--height", type=int, choices=(360, 720, 1080, 2160), default=1080)
    parser.add_argument("--seconds", type=int, default=30, help="at least 10")
    args = parser.parse_args()
    with desktop() as folder:
        write_video(folder / "film.mp4", args.height, args.seconds)
        bench = Bench(folder / "film.mp4")
        view, pane = bench.view, bench.editor.space.video
        view.point(0, (0, view.duration))
        bench.window.run("create_segment")
        type_while_playing(bench, "pane closed", folder / "take")
        bench.window.run("show_video")
        type_while_playing(bench, "pane open", folder / "take")
        for _ in range(20):
            began = now()
            view.point(bench.random.randrange(args.seconds * SECOND))
            bench.time("key press, during a seek", bench.key, "A")
            wait_for(lambda: pane.in_step, idle)
            bench.times["seek, until the frame is shown"].append(now() - began)
        bench.save()
        bench.report(f"{args.height}p, {KEY_EVERY // FPS} s between key frames")
        bench.window.close()
        del bench.application


if __name__ == "__main__":
    main()
