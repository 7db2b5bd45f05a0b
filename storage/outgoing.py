"""A transcript on its way to any writer: redacted and, for scoring, without its markup."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from ..core.intervals import Span, total
from ..core.markup import Part, tokenize
from ..core.model import Kind, Segment
from ..core.profile import Meaning, Profile
from ..core.redaction import Redaction, is_timed_span, redact
from ..core.scoring_text import as_hypothesis, as_reference, is_marked_up, widened
from ..core.time import clock, to_seconds
from ..core.transcript import Transcript
from ..formats.base import Format
from ..formats.losses import caveat, losses
from .profiles import DEFAULT, PROPERTY, ProfileError, load_profile, profile_files
from .splitting import is_one_session

if TYPE_CHECKING:
    from ..core.checks import Finding

_SCORED = {"stm": as_reference, "ctm": as_hypothesis}


def prepared(
    transcript: Transcript, format: Format, folder: Path, profile: str | None = None
) -> tuple[Transcript, list[str]]:
    """What to write, and sentences on how it differs. `folder` is where the transcript lives."""
    profiles = ProfilesAtHand(transcript, folder, profile)
    redaction = profiles.redact(transcript)
    transcript, sentences = redaction.transcript, redaction.sentences
    if format.name in _SCORED:
        transcript, changes = _scored(transcript, format, profiles)
        sentences = sentences + changes
    return transcript, sentences + losses(transcript, format)


def redacted(transcript: Transcript, folder: Path, profile: str | None = None) -> Redaction:
    return ProfilesAtHand(transcript, folder, profile).redact(transcript)


def foreseen(redaction: Redaction, format: Format) -> list[str]:
    """Like the sentences of `prepared`, but quick enough for a dialog: markup is not read or counted."""
    scored = ["Markup and punctuation are turned into words for scoring."] * (format.name in _SCORED)
    return redaction.sentences + scored + losses(redaction.transcript, format)


def stand_in(transcript: Transcript, shown: str) -> str | None:
    """The profile that the window shows, where the transcript names none and it is not the default."""
    return None if transcript.value_of(PROPERTY) or shown == DEFAULT else shown


def silence_sentences(spans: list[Span]) -> list[str]:
    return [f"Silenced for redaction, on every channel: {to_seconds(total(spans)):.1f} s."] if spans else []


def reported(finding: "Finding", redaction: Redaction) -> tuple[str, str]:
    """A finding's speaker and message, as a report may give them."""
    speaker, message = finding.segment.speaker, finding.message
    if redaction.secrets.within(message):
        message = f"{finding.rule.label}, in words that are redacted."
    return redaction.speakers.get(speaker, speaker), message


def recording_label(name: str, redaction: Redaction) -> str:
    """A recording's name, as a report may give it."""
    return "(redacted)" if redaction.secrets.within(name) else name


class ProfilesAtHand:
    """The profile in force, widened by all others at hand: switching profiles leaves old tags in the text."""

    def __init__(self, transcript: Transcript, folder: Path, name: str | None) -> None:
        own = transcript.value_of(PROPERTY)
        known: dict[str, Profile] = {}
        for each in filter(None, dict.fromkeys([own, *profile_files(folder)])):
            with suppress(ProfileError, OSError):
                known[each] = load_profile(each, folder)
        chosen = load_profile(name, folder) if name else known.get(own)
        self.named = bool(name or own)
        self.missing = "" if chosen else own
        self.profile = widened(chosen or load_profile(DEFAULT, folder), known.values(), bare_words=not chosen)
        tags = self.profile.tags + (known[own].tags if own in known else ())
        self._redacting = [tag for tag in tags if tag.meaning == Meaning.REDACTION]

    def redact(self, transcript: Transcript) -> Redaction:
        tags = [tag for tag in self._redacting if tag.example != "<redact>words</redact>" or tag.alone]
        redaction = redact(transcript, tags, lambda: is_one_session(transcript))
        for segment in redaction.transcript.segments if self.missing else ():
            for token in tokenize(self.profile, segment.text):
                strange = token.part is Part.WORD and not (token.text[0].isalnum() or token.text[0] in "'\"%")
                if token.part is Part.UNKNOWN or strange:
                    raise ProfileError(
                        f"The profile {self.missing} cannot be read, so there is no telling whether "
                        f"{token.text[:20]} at {clock(segment.start)} redacts. Restore it, or choose another."
                    )
        return redaction


def _scored(transcript: Transcript, format: Format, profiles: ProfilesAtHand) -> tuple[Transcript, list[str]]:
    profile, rewrite = profiles.profile, _SCORED[format.name]
    # Text from NIST's formats is in their notation already, until someone gives it a profile.
    nist = {c.id for c in transcript.channels.values() if "nist.channel" in c.extra and not profiles.named}

    def scored(segment: Segment) -> Segment:
        ready = segment.channel in nist and not is_timed_span(segment)
        return segment if ready and not is_marked_up(profile, segment.text) else rewrite(profile, segment)

    pairs = [(segment, scored(segment)) for segment in transcript.segments]
    changed = sum(old.text.split() != new.text.split() for old, new in pairs if old.kind == Kind.SPEECH)
    ignored = sum(old.kind != new.kind for old, new in pairs)
    rest = (item for item in transcript.items() if not isinstance(item, Segment))
    return Transcript.of([*rest, *(new for _, new in pairs)]), [
        *caveat("The markup and punctuation of {} are turned into words for scoring.", changed, "segment"),
        *caveat("Not scored, being redacted or wholly unintelligible: {}.", ignored, "segment"),
    ]
