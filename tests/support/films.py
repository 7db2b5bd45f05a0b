"""Generated videos whose frames carry their number."""

from fractions import Fraction

import av
import numpy as np

FPS, BITS, RATE = 25, 12, 48000


def write_film(
    path, seconds=8, codec="libx264", gop=50, sound=None, picture_start=0, sound_start=0, click=2, **more
):
    """Each frame has its number in stripes, over a red band. A click is at `click` on the file's clock."""
    with av.open(str(path), "w") as container:
        video = container.add_stream(codec, FPS, width=16 * BITS, height=96)
        options = {"g": str(gop), "keyint_min": str(gop), "bf": "2"}
        if codec == "libx264":
            options |= {"sc_threshold": "0", "b_strategy": "0", "preset": "superfast"}
        elif codec != "libvpx":
            options["sc_threshold"] = "1000000000"
        video.codec_context.options = options
        if "aspect" in more:
            video.codec_context.sample_aspect_ratio = more["aspect"]
        if "rotation" in more:
            video.set_display_rotation(more["rotation"])
        audio = container.add_stream(sound, RATE, layout="mono") if sound else None
        for number in more.get("numbers", range(seconds * FPS)):
            pixels = np.zeros((96, 16 * BITS, 3), np.uint8)
            pixels[:64] = np.repeat(255 * (number >> np.arange(BITS) & 1), 16)[:, None]
            pixels[64:, :, 0] = 255
            frame = av.VideoFrame.from_ndarray(pixels)
            frame.pts, frame.time_base = number + round(picture_start * FPS), Fraction(1, FPS)
            container.mux(video.encode(frame))
            if audio:
                first = round(sound_start * RATE) + number * RATE // FPS
                after = np.arange(first, first + RATE // FPS) - round(click * RATE)
                samples = np.float32([0.8 * np.sin(after / 5) * ((after >= 0) & (after < 200))])
                frame = av.AudioFrame.from_ndarray(samples, "fltp", "mono")
                frame.sample_rate, frame.time_base, frame.pts = RATE, Fraction(1, RATE), first
                container.mux(audio.encode(frame))
        for stream in filter(None, (video, audio)):
            container.mux(stream.encode())
    return path


def number_in(pixels):
    height, width = pixels.shape[:2]
    return sum(
        int(pixels[height // 3, int((bit + 0.5) * width / BITS), 1] > 128) << bit for bit in range(BITS)
    )
