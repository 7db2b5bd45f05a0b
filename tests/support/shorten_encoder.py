"""A small shorten encoder for simulated SPHERE files."""

import numpy as np


def rice(values, width):
    """The codes of some numbers, as an array of bits."""
    values = np.atleast_1d(values).astype(np.int64)
    ends = np.cumsum((values >> width) + 1 + width)
    bits = np.zeros(ends[-1], np.uint8)
    bits[ends - width - 1] = 1
    for place in range(width):
        bits[ends - 1 - place] = values >> place & 1
    return bits


def long(value):
    return np.concatenate([rice(value.bit_length(), 2), rice(value, value.bit_length())])


def blocks(numbers, shifts=None):
    """Codes (frames, tracks) in blocks of 256. `shifts` maps a block's number to its declared shift."""
    parts, current, tracks = [], 0, numbers.shape[1]
    history = np.pad(numbers.astype(np.int64), [(3, 0), (0, 0)])
    for index, at in enumerate(range(0, len(numbers), 256)):
        if len(numbers) - at < 256:
            parts += [rice(5, 2), long(len(numbers) - at)]
        for track in range(tracks):
            if (shift := (shifts or {}).get(index * tracks + track, 0)) != current:
                parts += [rice(6, 2), rice(current := shift, 2)]
            if not numbers[at : at + 256, track].any():
                parts.append(rice(8, 2))
                continue
            order = index % 4
            errors = np.diff(history[at + 3 - order : at + 259, track], order)
            width = int(np.abs(errors).mean()).bit_length()
            parts += [rice(order, 2), rice(width, 3), rice(errors << 1 ^ errors >> 63, width + 1)]
    return np.concatenate([*parts, rice(6, 2), rice(0, 2)])


def sphere(bits, frames, tracks, sample_type=8, repeats=1):
    coding = {3: "pcm", 5: "pcm", 9: "alaw"}.get(sample_type, "ulaw") + ",embedded-shorten-v2.00"
    header = (
        f"NIST_1A\n   1024\nchannel_count -i {tracks}\nsample_count -i {frames * repeats}\n"
        f"sample_rate -i 8000\nsample_n_bytes -i {2 if coding[0] == 'p' else 1}\n"
        f"sample_coding -s{len(coding)} {coding}\nend_head\n"
    )
    start = [long(value) for value in (sample_type, tracks, 256, 0, 0, 0)]
    stream = np.packbits(np.concatenate([*start, *[bits] * repeats, rice(4, 2)])).tobytes()
    return header.encode().ljust(1024) + b"ajkg\2" + stream + bytes(-(len(stream) + 5) % 4)
