"""Writes the files of a keyword search in NIST's layouts: list, excerpts, reference words and their hits."""

from collections.abc import Iterable, Mapping, Sequence

from ..core.intervals import Span
from ..core.model import Channel, Word
from ..core.time import Time
from .rttm.rows import escaped
from .shared.names import as_token
from .shared.numbers import spell_time
from .shared.xml import escape
from .table import join_lines

KWLIST, ECF, HITS = "keywords.kwlist.xml", "keywords.ecf.xml", "reference.kwslist.xml"
WORDS = "reference.rttm"
Stretch = tuple[Channel, Span]


def write(
    hits: Mapping[str, Sequence[Stretch]], excerpts: Iterable[Stretch], duration: Time, language: str
) -> dict[str, bytes]:
    """`hits` are by each keyword's text. Returns the files by name."""
    ids, spoken = {text: f"KW-{n:04}" for n, text in enumerate(hits, 1)}, f'language="{escape(language)}"'
    kwlist = [
        f'<kwlist ecf_filename="{ECF}" version="1" {spoken} encoding="UTF-8" compareNormalize="lowercase">',
        *(f'  <kw kwid="{kwid}"><kwtext>{escape(text)}</kwtext></kw>' for text, kwid in ids.items()),
        "</kwlist>",
    ]
    ecf = [
        f'<ecf source_signal_duration="{spell_time(duration)}" version="1" {spoken}>',
        *(f'  <excerpt audio_filename={_place(*each)} source_type="cts"/>' for each in excerpts),
        "</ecf>",
    ]
    kwslist = [f'<kwslist kwlist_filename="{KWLIST}" system_id="reference" {spoken}>']
    for text, kwid in ids.items():
        kwslist += [
            f'  <detected_kwlist kwid="{kwid}" search_time="0" oov_count="0">',
            *(f'    <kw file={_place(*each)} score="1" decision="YES"/>' for each in hits[text]),
            "  </detected_kwlist>",
        ]
    return {KWLIST: join_lines(kwlist), ECF: join_lines(ecf), HITS: join_lines([*kwslist, "</kwslist>"])}


def write_words(words: Iterable[tuple[Channel, int, Word]]) -> bytes:
    """Each comes with its speaker's number. One with no text is a filled pause or a fragment."""
    return join_lines(
        f"LEXEME {as_token(channel.recording)} {channel.index + 1} {spell_time(word.start)} "
        f"{spell_time(max(0, word.end - word.start))} {escaped(word.text or '_')} "
        f"{'lex' if word.text else 'fp'} speaker{speaker} <NA> <NA>"
        for channel, speaker, word in words
    )


def _place(channel: Channel, span: Span) -> str:
    start, length = spell_time(span[0]), spell_time(max(0, span[1] - span[0]))
    return (
        f'"{escape(as_token(channel.recording))}" channel="{channel.index + 1}" tbeg="{start}" dur="{length}"'
    )
