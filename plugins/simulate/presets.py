"""Eight receivers, loosely after channels A to H of the RATS collection. None is a model of a real radio."""

from typing import NamedTuple


class Preset(NamedTuple):
    about: str
    band: tuple[float, float]
    """Hertz."""
    snr: float
    """Decibels of speech over noise within the band, before fading and clipping."""
    idle: float | None = None
    """Decibels of hiss over the speech while nothing is transmitted. None is silence."""
    clip: float = 0.0
    """Samples are cut off at this many times the speech's RMS."""
    inverted: bool = False
    tones: tuple[float, ...] = ()
    """Hertz of whistles that waver, each 12 dB under the speech."""
    fading: float = 0.0
    """Decibels from the top of a fade to its bottom."""
    shift: float = 0.0
    """Hertz by which a mistuned single-sideband receiver moves the speech. It drifts by half as much."""
    transients: bool = False
    """A click marks each start and end of transmission."""
    dropouts: float = 0.0
    """Losses of carrier in a minute of transmission, which the button log does not show."""
    skewed: bool = False
    push_to_talk: bool = True


PRESETS = {
    "A": Preset("UHF FM, overdriven", (300, 3000), 15, clip=1.5),
    "B": Preset("weak UHF FM, with a whistle", (300, 2500), 10, tones=(1150,), inverted=True, skewed=True),
    "C": Preset("mistuned UHF FM", (400, 3200), 8, idle=-3, tones=(700, 2100), clip=2.5),
    "D": Preset("drifting HF single sideband", (250, 2700), 8, idle=-8, shift=120, fading=6, skewed=True),
    "E": Preset("fading VHF", (300, 3400), 6, idle=3, fading=12, inverted=True, skewed=True),
    "F": Preset("frequency-hopping UHF", (200, 3600), 18, transients=True, dropouts=4),
    "G": Preset("continuous wideband FM", (80, 7000), 22, skewed=True, push_to_talk=False),
    "H": Preset("HF narrow FM with interference", (350, 2400), 2, idle=0, tones=(1600,), clip=2, dropouts=4),
}
