"""What the rows of an RTTM file mean, and where those that are not segments are kept."""

import re

from ...core.model import Kind

NA = "<NA>"
KINDS = {
    "SPEAKER": Kind.SPEECH,
    "NON-LEX": Kind.SPEAKER_NOISE,
    "NON-SPEECH": Kind.BACKGROUND_NOISE,
    "NOSCORE": Kind.UNSCORED,
}
TYPES = {
    *KINDS,
    "SPKR-INFO",
    "LEXEME",
    "SEGMENT",
    "NO_RT_METADATA",
    "FILLER",
    "EDIT",
    "IP",
    "SU",
    "CB",
    "A/P",
}
SEXES = {"adult_female": "female", "adult_male": "male", "child": "child"}
SUBTYPE_LAYER = "lexeme type"

FIELDS = "rttm.fields"
"""A segment's orthography, subtype, confidence and look-ahead time, when it has any."""
ROWS = "rttm.rows"
"""Other rows, without file and channel: on their speaker's nearest segment, or else on the channel."""
AS_READ = "rttm.span"
"""The span of a turn with words when it was read. Until that changes, their times go back untrimmed."""
NO_TURN = "rttm.no_turn"
"""Marks a segment made of words that no SPEAKER row covers."""

# pyannote takes a leading quote for the start of a field, and would swallow the rows that follow.
_NEEDS_ESCAPE = re.compile(r'\\*(?:"|<NA>$)')


def escaped(word: str) -> str:
    return f"\\{word}" if _NEEDS_ESCAPE.match(word) else word


def unescaped(word: str) -> str:
    return word.removeprefix("\\") if _NEEDS_ESCAPE.match(word) else word
