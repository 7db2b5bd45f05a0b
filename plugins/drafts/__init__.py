"""Drafts each segment's text with Whisper. docs/draft-models.md describes it."""

from typing import Literal

from ..api import (
    Annotated,
    Engine,
    Job,
    Meta,
    Parameters,
    Result,
    TurnscribeError,
    install_advice,
    is_raw,
    wants_draft,
)

DEFAULT_MODEL = "openai/whisper-small"


class Settings(Parameters):
    model: Annotated[
        str, Meta(title="Model", description="A Whisper model's name on Hugging Face, or its folder.")
    ] = DEFAULT_MODEL
    language: Annotated[
        str, Meta(title="Language", description="A code such as en, ar or zh. Without one, it is detected.")
    ] = ""
    hints: Annotated[str, Meta(title="Names", description="Names to expect, with commas between them.")] = ""
    style: Annotated[
        Literal["sentences", "plain"],
        Meta(title="Style", description="Plain text has no capitals and no punctuation."),
    ] = "sentences"
    segments: Annotated[list[int] | None, Meta(extra_json_schema={"hidden": True})] = None
    """Ids, in the order wanted, or none for all that want a draft. Giving it promises to use `filling`."""


def run(job: Job, settings: Settings) -> Result:
    if settings.segments is None:
        raise TurnscribeError("it fills segments that exist. Use the Drafts commands, or turnscribe draft.")
    try:
        from .drafter import draft
    except ModuleNotFoundError as error:
        raise TurnscribeError(f"{error.name} is missing. {install_advice('drafts')}") from error
    by_id = job.transcript.by_id
    asked = [by_id[id] for id in dict.fromkeys(settings.segments) if id in by_id]
    if not settings.segments:
        asked = list(filter(wants_draft, job.transcript.segments))
    free = [s for s in asked if (is_raw(s) or not s.text.strip()) and job.recording.available(s.channel)]
    model = settings.model.strip().strip('"') or DEFAULT_MODEL
    language, plain = settings.language.strip().lower(), settings.style == "plain"
    drafted, languages = draft(job, free, model, language, settings.hints, plain) if free else ([], [])
    changed = {segment.id: segment for segment in drafted if segment is not by_id[segment.id]}
    return Result(
        segments=[changed.get(segment.id, segment) for segment in asked],
        report=f"Segments drafted: {len(changed):,} of {len(asked):,}.",
        data={"model": model, "languages": languages},
    )


ENGINE = Engine(
    "Drafts",
    "Has Whisper draft each segment's text, on this computer.",
    Settings,
    run,
    command="draft_everything",
)
