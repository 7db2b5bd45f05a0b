"""Makes the synthetic meeting in resources/demo: three voices, each on its own simulated headset.

pip install piper-tts huggingface_hub scipy
python tools/make_demo.py
"""

import re
from typing import NamedTuple

import numpy as np
import onnxruntime
import soundfile
import soxr
from huggingface_hub import hf_hub_download
from piper import PiperVoice, SynthesisConfig
from scipy import signal

from turnscribe.core.model import Channel, Segment, Speaker
from turnscribe.core.time import MILLISECOND, from_frame
from turnscribe.core.transcript import Transcript
from turnscribe.formats.registry import named
from turnscribe.resources import RESOURCES

SEED = 7
RATE = 16_000
NAME = "synthetic-meeting"
SPEED_OF_SOUND = 343.0
MARGIN = 80 * MILLISECOND


class Voice(NamedTuple):
    name: str
    sex: str
    model: str
    seat: tuple[float, float]
    """Metres from the middle of the table."""


VOICES = [
    Voice("Voice A", "female", "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx", (0.0, 0.7)),
    Voice("Voice B", "male", "en/en_US/john/medium/en_US-john-medium.onnx", (-0.6, -0.2)),
    Voice("Voice C", "female", "en/en_GB/cori/high/en_GB-cori-high.onnx", (0.9, -0.5)),
]
A, B, C = range(3)

# Who speaks, how many seconds after all earlier speech has ended (negative: over it), and the words.
DIALOGUE = [
    (A, 0.8, "Okay, let's plan the recording session for Thursday."),
    (B, 0.3, "We have the small room from nine until, %um, about noon."),
    (C, -0.5, "That should be enough."),
    (A, 0.4, "How many headsets are working at the moment?"),
    (B, 0.3, "Three, and there's a ~USB microphone for the middle of the table."),
    (A, -1.6, "Okay, good."),
    (C, 0.3, "Last time we could hear the, %uh, the fan on every channel."),
    (B, -0.4, "Yes, I remember."),
    (A, 0.6, "Can we switch it off while we record?"),
    (C, 0.3, "I asked, and they said an hour at a time is fine."),
    (B, -0.4, "Then we take a break in the middle."),
    (A, 0.5, "Good. What are people going to talk about?"),
    (C, 0.4, "I have a list of topics. Food, travel, and the worst job you ever had."),
    (B, -2.0, "Oh, nice."),
    (A, 0.3, "That last one always gets them going."),
    (B, 0.7, "Who is bringing the consent forms?"),
    (C, 0.2, "I can print them tomorrow morning."),
    (A, -0.5, "Thank you."),
    (B, 0.8, "And we should clap once at the start, so that we can line up the channels."),
    (C, -1.4, "Right, of course."),
    (A, 0.4, "How long will it take to transcribe all of it?"),
    (C, 0.5, "About a week, if we don't all talk at the same time."),
    (B, -0.8, "We would never do that."),
    (A, -0.7, "No, never."),
    (A, 0.7, "All right, see you both on Thursday."),
    (C, -0.3, "See you then."),
]


class Turn(NamedTuple):
    voice: int
    text: str
    start: int
    sound: np.ndarray

    @property
    def end(self) -> int:
        return self.start + len(self.sound)


def load(voice: Voice) -> PiperVoice:
    model, config = (hf_hub_download("rhasspy/piper-voices", voice.model + end) for end in ("", ".json"))
    return PiperVoice.load(model, config)


def say(piper: PiperVoice, text: str) -> np.ndarray:
    """The words without their markup, at an even level and with no silence at either end."""
    chunks = piper.synthesize(re.sub("[%~]", "", text), SynthesisConfig(length_scale=1.0))
    sound = np.concatenate([chunk.audio_float_array for chunk in chunks])
    sound = soxr.resample(sound, piper.config.sample_rate, RATE)
    loud = np.flatnonzero(np.abs(sound) > 0.02)
    sound = sound[max(loud[0] - RATE // 50, 0) : loud[-1] + RATE // 50]
    return sound * signal.windows.tukey(len(sound), 0.02 * RATE / len(sound)) * 0.07 / sound.std()


def converse() -> list[Turn]:
    # The voices draw their own random numbers inside the model.
    onnxruntime.set_seed(SEED)
    pipers = [load(voice) for voice in VOICES]
    turns: list[Turn] = []
    for voice, gap, text in DIALOGUE:
        start = max((turn.end for turn in turns), default=0) + round(gap * RATE)
        turns.append(Turn(voice, text, start, say(pipers[voice], text)))
    return turns


def crosstalk_path(metres: float, random: np.random.Generator) -> np.ndarray:
    """The impulse response to a neighbour's headset: late, faint and dull, with the room's echo."""
    seconds = np.arange(RATE * 3 // 10) / RATE
    response = 0.002 * random.standard_normal(len(seconds)) * 10 ** (-3 * seconds / 0.35)
    delay = round(metres / SPEED_OF_SOUND * RATE)
    response[:delay] = 0
    response[delay] = 0.08 / metres
    return np.asarray(signal.sosfilt(signal.butter(2, 3000, fs=RATE, output="sos"), response))


def record(turns: list[Turn]) -> np.ndarray:
    """One row of samples for each headset."""
    random = np.random.default_rng(SEED)
    length = max(turn.end for turn in turns) + RATE
    mouths = np.zeros((len(VOICES), length))
    for turn in turns:
        mouths[turn.voice, turn.start : turn.end] += turn.sound
    room_noise = signal.lfilter([1], [1, -0.97], 1e-4 * random.standard_normal(mouths.shape))
    microphones = mouths + room_noise
    for wearer, microphone in zip(VOICES, microphones, strict=True):
        for talker, mouth in zip(VOICES, mouths, strict=True):
            if talker is not wearer:
                metres = float(np.hypot(*np.subtract(talker.seat, wearer.seat)))
                microphone += signal.fftconvolve(mouth, crosstalk_path(metres, random))[:length]
    return microphones * 0.8 / np.abs(microphones).max()


def transcribe(turns: list[Turn], length: int) -> Transcript:
    """Text for the first third and empty segments for the second. The rest is left to the user."""
    segments = [
        Segment(
            start=round(from_frame(turn.start, RATE) - MARGIN, -3),
            end=round(from_frame(turn.end, RATE) + MARGIN, -3),
            speaker=VOICES[turn.voice].name,
            text=turn.text if turn.start < length / 3 else "",
            channel=turn.voice,
            id=number,
        )
        for number, turn in enumerate(turns, 1)
        if turn.start < length * 2 / 3
    ]
    speakers = [Speaker(voice.name, sex=voice.sex, channel=index) for index, voice in enumerate(VOICES)]
    channels = [
        Channel(index, recording=NAME, index=index, path=f"mic{index + 1}.flac", name=f"mic{index + 1}")
        for index in range(len(VOICES))
    ]
    return Transcript(segments, speakers, channels)


def main() -> None:
    folder = RESOURCES / "demo"
    turns = converse()
    microphones = record(turns)
    transcript = transcribe(turns, microphones.shape[1])
    for channel, microphone in zip(transcript.ordered_channels(), microphones, strict=True):
        soundfile.write(folder / channel.path, microphone, RATE, "PCM_16", compression_level=1.0)
    (folder / f"{NAME}.scribe").write_bytes(named("scribe").write(transcript))


if __name__ == "__main__":
    main()
