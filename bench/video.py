"""How long the video pane's seeks take, and what decoding does to typing and sound in the real window.

python bench/video.py [--height 1080] [--seconds 30].
The video is generated: moving noise in H.264 at 8 Mbit/s, and a steady tone.
"""

import argparse
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from desktop import desktop, now, wait_for
from editing import Bench, idle
from steady_tone import type_while_playing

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


def count_pictures(bench: Bench, name: str, take: Path) -> None:
    pane, pictures, last = bench.editor.space.video, 0, None

    def look() -> None:
        nonlocal pictures, last
        pictures += pane.sight.pixels is not last and not pane.sight.message
        last = pane.sight.pixels

    type_while_playing(bench, name, take, 6, look)
    print(f"{name}: {pictures / 6:.0f} pictures a second")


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
        count_pictures(bench, "pane open", folder / "take")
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
