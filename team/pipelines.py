"""The usual pipelines, and what any pipeline must be."""

from collections.abc import Sequence

from ..storage.assignments import BLIND_PASS
from .errors import TeamError
from .values import Stage

MODES = ("Segment", "Transcribe", "Review", "Adjudicate")


def careful(profile: str = "ctr") -> list[Stage]:
    return [
        Stage("segment", "Segment", profile),
        Stage("first pass", "Transcribe", profile),
        Stage("second pass", "Review", profile, by_other=True),
        Stage("team leader's pass", "Review", profile, lead=True),
    ]


def double_blind(profile: str = "ctr") -> list[Stage]:
    return [
        Stage(BLIND_PASS, "Transcribe", profile, copies=2),
        Stage("adjudication", "Adjudicate", profile, by_other=True),
    ]


def check_pipeline(stages: Sequence[Stage]) -> None:
    if not stages or len({stage.name for stage in stages}) < len(stages):
        raise TeamError("A pipeline needs at least one stage, and a different name for each.")
    for before, stage in zip([None, *stages], stages, strict=False):
        if stage.mode not in MODES:
            raise TeamError(f"{stage.name}: the mode must be one of {', '.join(MODES)}.")
        if stage.copies not in (1, 2):
            raise TeamError(f"{stage.name}: a stage is done once, or twice for a blind pair.")
        paired = before is not None and before.copies == 2
        if paired != (stage.mode == "Adjudicate") or (paired and not stage.by_other):
            raise TeamError(f"{stage.name}: a blind pair and its adjudication, by someone else, go together.")
