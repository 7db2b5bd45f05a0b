"""Simulated radio channels with known truth. docs/signals.md describes them."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import IO

import numpy as np
import soundfile

from .. import api
from ..api import Annotated, Engine, Job, Meta, Result, Source, Span, TurnscribeError, intervals
from ..new_folder import new_folder, unused
from .channels import BLOCK, Link
from .presets import PRESETS
from .source import survey

_LOWEST_RATE, _HIGHEST_RATE = 4000, 192_000


class Parameters(api.Parameters, kw_only=True):
    source: Annotated[int, Meta(title="Clean channel", extra_json_schema={"format": "channel"})] = 0
    presets: Annotated[
        str,
        Meta(title="Presets", description="; ".join(f"{name}: {p.about}" for name, p in PRESETS.items())),
    ] = "".join(PRESETS)
    extra_noise: Annotated[
        float,
        Meta(
            title="Extra noise",
            description="Lowers each preset's signal-to-noise ratio, or raises it when negative.",
            ge=-60,
            le=60,
            extra_json_schema={"unit": "dB"},
        ),
    ] = 0.0
    seed: Annotated[
        int, Meta(title="Seed", description="The same seed gives the same files.", ge=0, le=10**9)
    ] = 0
    folder: Annotated[
        str,
        Meta(
            title="New folder",
            description="Left empty, a folder is made beside the audio.",
            extra_json_schema={"format": "folder"},
        ),
    ] = ""


def run(job: Job, parameters: Parameters) -> Result:
    source, names = job.recording.source(parameters.source), _preset_names(parameters.presets)
    if not source:
        raise TurnscribeError(f"channel {parameters.source + 1} has no audio")
    path, rate = source.file.path, source.file.rate
    if not _LOWEST_RATE <= rate <= _HIGHEST_RATE:
        raise TurnscribeError(f"{path.name}: the rate must be from {_LOWEST_RATE} to {_HIGHEST_RATE} Hz")
    folder = path.parent / (
        Path(parameters.folder).expanduser()
        if parameters.folder
        else unused(path.with_name(f"{path.stem}-simulated"))
    )
    silenced = job.silenced

    def blocks(turn: int) -> Iterator[np.ndarray]:
        for first in range(0, source.file.frames, BLOCK):
            job.progress((turn + first / source.file.frames) / (len(names) + 1))
            yield _read(source, first, silenced)

    with new_folder(folder) as add:
        clean, truths = survey(blocks(0), rate), {}
        if clean.power((300, 2400)) < 1e-10:
            raise TurnscribeError(f"{path.name} has no sound to transmit")
        for turn, name in enumerate(names, 1):
            link = Link(clean, name, parameters.seed, snr=PRESETS[name].snr - parameters.extra_noise)
            _write(add(f"{name}.flac"), link.receive(blocks(turn)), rate, name)
            truths[name] = {"preset": PRESETS[name].about, **link.truth._asdict()}
            del truths[name]["button"]
        # What could not be read was transmitted as silence.
        if source.file.fault:
            raise TurnscribeError(source.file.fault)
        truth = {"simulated": True, "source": path.name, "seed": parameters.seed, "channels": truths}
        add("truth.json").write(json.dumps(truth, indent=1).encode())
        add("button.tsv").write("".join(f"{on:.3f}\t{off:.3f}\n" for on, off in clean.button).encode())
    report = f"Wrote simulated {', '.join(names)}, the button log and the truth to {folder}."
    return Result(
        report=report + " Redacted words are silenced." * bool(silenced),
        data={**truth, "folder": str(folder)},
    )


def _preset_names(text: str) -> list[str]:
    names = list(dict.fromkeys(letter for letter in text.upper() if letter not in " ,;"))
    if not names or set(names) - set(PRESETS):
        raise TurnscribeError(f"presets are letters out of {''.join(PRESETS)}, not {text!r}")
    return names


def _read(source: Source, first: int, silenced: list[Span]) -> np.ndarray:
    last = min(first + BLOCK, source.file.frames)
    block = source.file.read(first, last - first)[:, source.channel.track]
    for start, end in intervals.crop(silenced, (source.time_of(first), source.time_of(last))):
        block[max(0, source.frame_at(start) - first - 1) : source.frame_at(end) - first + 1] = 0
    return block


def _write(file: IO[bytes], blocks: Iterator[np.ndarray], rate: int, name: str) -> None:
    with soundfile.SoundFile(file.fileno(), "w", rate, 1, "PCM_16", format="FLAC", closefd=False) as sound:
        sound.comment = f"Simulated radio channel {name}: {PRESETS[name].about}"
        for block in blocks:
            sound.write(block)


ENGINE = Engine(
    "Channel simulation",
    "Writes simulated radio channels of one clean channel, with their button log and the truth.",
    Parameters,
    run,
)
