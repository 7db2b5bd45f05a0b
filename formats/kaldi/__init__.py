"""A Kaldi data folder: `segments`, `text`, `utt2spk`, `wav.scp` and their companions."""

from ..base import Feature, Format
from .reader import parse, recognise
from .writer import write_folder

FORMAT = Format(
    name="kaldi",
    title="Kaldi data folder",
    suffixes=(".kaldi",),
    features=frozenset(
        {Feature.TEXT, Feature.SPEAKERS, Feature.CHANNELS, Feature.RECORDINGS, Feature.OVERLAP}
    ),
    recognise=recognise,
    parse=parse,
    write_folder=write_folder,
)
