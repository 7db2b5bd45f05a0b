"""What a batch must know of each subcommand: what it takes, and what it leaves behind."""

from typing import Literal, NamedTuple

from ...core.errors import TurnscribeError
from ...storage.scoring.scoring import METRICS
from ..engines import engine_names

Takes = Literal["audio", "transcripts", "texts", "pairs", "rows"]
"""Texts are transcripts that can hold words. Rows come only from a manifest."""


class Recipe(NamedTuple):
    title: str
    takes: Takes
    writes: Literal["transcript", "audio", "folder", "report"]
    """A report is what the command prints with `--json`."""
    usual: str = ""
    """The format that is written unless `--to` names another."""
    single: tuple[str, ...] = ()
    """A manifest's columns that have one file for each job, in the command's order."""
    several: str = "file"
    """The column of the files that follow those."""
    valued: tuple[str, ...] = ()
    """Columns that give the value of the option of the same name."""
    shown: tuple[str, ...] = ()
    """The keys of its JSON that a list of results shows. By default, all that are short."""
    ignored: tuple[str, ...] = ()
    """Columns of files that it has no use for, so that one manifest can serve several commands."""


_AUDIO, _WRITTEN = ("audio", "wav", "mic", "microphone"), ("transcript",)


_OWN = {
    "sad": Recipe("Find the speech", "audio", "transcript", "rttm", shown=("segments",)),
    "convert": Recipe(
        "Convert", "transcripts", "transcript", "", ("file",), "", shown=("segments",), ignored=_AUDIO
    ),
    "check": Recipe(
        "Check", "texts", "report", shown=("start", "speaker", "severity", "rule", "message"), ignored=_AUDIO
    ),
    "inspect": Recipe("Inspect the sound", "audio", "report", ignored=_WRITTEN),
    "align": Recipe(
        "Align channels",
        "rows",
        "report",
        single=("source",),
        several="channel",
        shown=("file", "status", "offset", "skew_ppm", "reason"),
    ),
    "project": Recipe(
        "Project annotation",
        "rows",
        "folder",
        single=("source", "annotation"),
        several="channel",
        valued=("log", "continuous"),
        shown=("file", "status", "reason"),
    ),
    "draft": Recipe("Draft the text", "transcripts", "transcript", "scribe", shown=("segments", "drafted")),
    "words": Recipe("Time the words", "texts", "transcript", "scribe", shown=("segments", "poor")),
    "speakers find": Recipe("Find who speaks", "audio", "transcript", "scribe", shown=("segments",)),
    "speakers verify": Recipe("Verify the speakers", "transcripts", "report"),
    "stats": Recipe("Statistics", "transcripts", "report", ignored=_AUDIO),
    "sides": Recipe("Line up the sides of calls", "audio", "audio", "flac"),
    "simulate": Recipe("Simulate radio channels", "audio", "folder", single=("file",), several=""),
    **{
        f"select {name}": Recipe(f"Select {name.upper()} clips", "audio", "report", valued=("speech",))
        for name in ("cmn", "mls", "rats", "safet")
    },
    **{
        f"score {name}": Recipe(
            f"Score {metric.title}",
            "pairs",
            "report",
            single=("reference", "hypothesis"),
            several="",
            valued=("uem",) * ("uem" in metric.options),
        )
        for name, metric in METRICS.items()
    },
}


def recipes() -> dict[str, Recipe]:
    """By the words that start the command."""
    return _OWN | {
        f"run {name}": Recipe(f"Run the engine {name}", "audio", "transcript", "scribe", shown=("report",))
        for name in engine_names()
    }


def split_command(words: list[str]) -> tuple[str, list[str]]:
    """The command, and the words after it. An engine with no subcommand of its own needs no `run`."""
    known, first = recipes(), words[0] if words else ""
    for command, length in ((" ".join(words[:2]), 2), (first, 1)):
        if command in known:
            return command, words[length:]
    if tasks := [name.split()[1] for name in known if name.startswith(f"{first} ")]:
        raise TurnscribeError(f"batch {first} needs one of these next: {', '.join(tasks)}")
    if f"run {first}" in known:
        return f"run {first}", words[1:]
    names = ", ".join(dict.fromkeys(name.split()[0] for name in known))
    raise TurnscribeError(f"{first}: a batch cannot run this; it runs {names}, or any engine")
