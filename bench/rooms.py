"""Simulated meetings: read speech played in seeded rooms (pyroomacoustics), to worn and table microphones.

A meeting is a folder like those of the corpus samples: `micN.flac`, perhaps `table.flac`, and
`reference.rttm`, in which channel 0 is a speaker with no microphone. The reference is model-labelled,
by Silero on the clean speech.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyroomacoustics
import silero
import soundfile
import soxr
from inputs import FOLDER, RATE
from scipy import signal

from turnscribe.core.intervals import union

NOISES = ["city", "coffee-shop", "train", "wind", "fireplace"]


class Scene(NamedTuple):
    worn: int
    lapels: bool = False
    silent: int = 0
    """How many of the wearers never speak."""
    unmiked: int = 0
    table: bool = False


SCENES = [
    Scene(2),
    Scene(2, lapels=True),
    Scene(4, table=True),
    Scene(4, lapels=True, silent=1, table=True),
    Scene(2, unmiked=1, table=True),
    Scene(3, lapels=True, unmiked=1),
    Scene(1, unmiked=1, table=True),
    Scene(6, silent=1, unmiked=1),
    Scene(2, silent=1),
    Scene(5, lapels=True),
    Scene(2, unmiked=1),
    Scene(3, lapels=True, unmiked=1, table=True),
]


def meeting(data: Path, seed: int, seconds: int = 90, scene: Scene | None = None) -> Path:
    """Without a scene, the seed chooses one."""
    folder = FOLDER / "rooms" / f"room{seed}-{seconds}s"
    if (folder / "reference.rttm").exists():
        return folder
    folder.mkdir(parents=True, exist_ok=True)
    random, scene = np.random.default_rng(seed), scene or SCENES[seed % len(SCENES)]
    talkers = [*range(scene.worn - scene.silent), *range(scene.worn, scene.worn + scene.unmiked)]
    voices, turns = _conversation(data, random, len(talkers), seconds * RATE)
    responses = _responses(random, scene)
    sneeze = _noise(random.choice(sorted((data / "noise").glob("*sneeze*"))))
    at = random.integers(voices.shape[1] - len(sneeze))
    voices[random.integers(len(voices)), at : at + len(sneeze)] += sneeze / np.abs(sneeze).max() * 8
    noise = _noise(data / "noise" / f"{random.choice(NOISES)}.ogg")
    noise_level, breathy = random.uniform(-32, -10), random.random() < 0.7
    names = [f"mic{n + 1}" for n in range(scene.worn)] + ["table"] * scene.table
    for n, name in enumerate(names):
        sound = sum(
            signal.oaconvolve(voice, responses[n][talker])[: len(voice)]
            for voice, talker in zip(voices, talkers, strict=True)
        )
        # Voices have a level of 1 at 1 m.
        sound += np.resize(np.roll(noise, random.integers(RATE)), len(sound)) * _gain(noise_level)
        sound += random.standard_normal(len(sound)) * _gain(random.uniform(-45, -25))
        if breathy and n < scene.worn:
            sound += _breaths(random, len(sound)) * (1 if scene.lapels else 5)
        sound = signal.lfilter([1, random.uniform(-0.6, 0.6)], 1, sound)
        sound *= _gain(random.uniform(-24, -1)) / np.abs(sound).max()
        soundfile.write(folder / f"{name}.flac", sound, RATE)
    rows = (
        f"SPEAKER {folder.name} {talker + 1 if talker < scene.worn else 0} {start / RATE:.3f} "
        f"{(end - start) / RATE:.3f} <NA> <NA> speaker{talker + 1} <NA> <NA>\n"
        for talker, spans in zip(talkers, turns, strict=True)
        for start, end in spans
    )
    (folder / "reference.rttm").write_text("".join(rows))
    return folder


def _gain(decibels: float) -> float:
    return 10 ** (decibels / 20)


@cache
def _noise(path: Path) -> np.ndarray:
    samples, rate = soundfile.read(path, always_2d=True)
    noise = soxr.resample(samples[:, 0], rate, RATE)
    return noise / noise.std()


@cache
def _phrases(path: Path) -> list[np.ndarray]:
    samples, _ = soundfile.read(path, dtype="float32")
    speaking = np.diff(silero.probability(samples, RATE) > 0.5, prepend=False, append=False)
    spans = union((np.flatnonzero(speaking).reshape(-1, 2) * silero.STEP).tolist(), bridge=RATE // 4)
    level = np.concatenate([samples[start:end] for start, end in spans]).std()
    return [samples[start:end] / level for start, end in spans if end - start > RATE // 4]


def _conversation(
    data: Path, random: np.random.Generator, count: int, length: int
) -> tuple[np.ndarray, list[list[tuple[int, int]]]]:
    """Unequal shares and loudness, interruptions, and short, soft remarks made while another speaks."""
    files = sorted((data / "read-speech").glob("*.flac"))
    readers = random.choice(sorted({path.name.split("-")[0] for path in files}), count, replace=False)
    phrases = [
        [phrase for path in files if path.name.startswith(f"{reader}-") for phrase in _phrases(path)]
        for reader in readers
    ]
    voices, turns = np.zeros((count, length), np.float32), [[] for _ in readers]
    loudness, shares = random.uniform(-4, 4, count), random.dirichlet([2.5] * count)

    def say(who: int, start: int, longest: float, softer: float = 0) -> int:
        phrase = phrases[who][random.integers(len(phrases[who]))][: int(longest * RATE)]
        start = max([start, *(end + RATE // 3 for _, end in turns[who])])
        end = start + len(phrase)
        if end < length:
            fade = signal.windows.tukey(len(phrase), 320 / len(phrase))
            voices[who, start:end] = phrase * fade * _gain(loudness[who] + random.normal(-softer, 2))
            turns[who].append((start, end))
        return end

    now = RATE
    while now < length:
        who, other = random.choice(count, p=shares), random.integers(count)
        end = say(who, now, 7)
        if other != who and random.random() < 0.3:
            say(other, random.integers(now, end), random.uniform(0.4, 0.8), random.uniform(0, 9))
        now = max(now, end + int(random.normal(0.4, 0.7) * RATE))
    return voices, turns


def _responses(random: np.random.Generator, scene: Scene) -> list[list[np.ndarray]]:
    """From each seat to each microphone."""
    size, seats = random.uniform([4.5, 4, 2.5], [9, 7, 3.4]), scene.worn + scene.unmiked
    absorption, order = pyroomacoustics.inverse_sabine(random.uniform(0.25, 0.8), size)
    material = pyroomacoustics.Material(absorption)
    room = pyroomacoustics.ShoeBox(size, RATE, materials=material, max_order=min(order, 45))
    centre = np.array([*(size[:2] / 2 + random.uniform(-0.3, 0.3, 2)), 1.2])
    angles = (random.permutation(seats) + random.uniform(-0.15, 0.15, seats)) * 2 * np.pi / max(seats, 3)
    outwards = np.stack([np.cos(angles), np.sin(angles), 0 * angles], axis=1)
    mouths = centre + outwards * random.uniform(0.8, 1.5)
    for mouth in mouths:
        room.add_source(mouth)
    for mouth, outward in zip(mouths[: scene.worn], outwards, strict=False):
        distance = random.uniform(0.15, 0.28) if scene.lapels else random.uniform(0.03, 0.08)
        room.add_microphone(mouth - distance * (0.6 * outward + [0, 0, 0.8]))
    if scene.table:
        room.add_microphone(centre + [*random.uniform(-0.2, 0.2, 2), -0.4])
    room.compute_rir()
    return room.rir


def _breaths(random: np.random.Generator, length: int) -> np.ndarray:
    sound = np.zeros(length)
    for start in random.integers(0, length - RATE, length // (8 * RATE)):
        size = int(random.uniform(0.2, 0.8) * RATE)
        puff = signal.lfilter(*signal.butter(2, random.uniform(200, 2500), fs=RATE), random.normal(size=size))
        sound[start : start + size] += puff / puff.std() * np.hanning(size) * _gain(random.uniform(-8, 10))
    return sound
