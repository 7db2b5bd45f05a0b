"""A transcript to read or print: one web page that runs and fetches nothing."""

from collections.abc import Iterator
from html import escape

from ..core.model import Kind
from ..core.text import clean
from ..core.transcript import Transcript
from .base import Format
from .shared.readable import FEATURES, PRECISION, Line, parts
from .table import join_lines

_HEAD = """<!DOCTYPE html>
<html>
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
:root { color-scheme: light dark; --ink: #1d2127; --paper: #fff; --faint: #5d6672; --rule: #dde1e6;
  --tone: 30% }
@media screen and (prefers-color-scheme: dark) {
  :root { --ink: #e4e7eb; --paper: #181b20; --faint: #9ba5b1; --rule: #343a43; --tone: 74% }
}
body { max-width: 58rem; margin: 2.5rem auto; padding: 0 1.25rem; font: 1rem/1.55 system-ui, sans-serif;
  color: var(--ink); background: var(--paper); overflow-wrap: anywhere }
h1 { font-size: 1.6rem; margin: 2.5rem 0 1rem; break-after: avoid }
h2 { font-size: 1.1rem; margin: 2rem 0 .5rem; break-after: avoid }
p { margin: 0 }
.row { display: grid; grid-template-columns: 10.5rem 9rem minmax(0, 1fr); gap: 0 1rem; padding: .4rem 0;
  align-items: baseline; border-top: 1px solid var(--rule); break-inside: avoid }
.time, small, .comment { color: var(--faint); font-size: .8rem; font-variant-numeric: tabular-nums }
small { display: block }
b { color: hsl(var(--hue) 65% var(--tone)); font-weight: 600 }
.comment { margin-top: .2rem; padding-left: .6rem; border-left: 2px solid var(--rule) }
.other { color: var(--faint) }
@media screen and (max-width: 40rem) {
  .row { grid-template-columns: auto 1fr }
  .said { grid-column: 1 / -1 }
}
@media print {
  html { font-size: 10pt }
  body { max-width: none; margin: 0; padding: 0 }
  h1 { margin-top: 0 }
  section + section { break-before: page }
}
@page { margin: 18mm }
</style>"""


def write(transcript: Transcript) -> bytes:
    return join_lines(_page(transcript))


def _page(transcript: Transcript) -> Iterator[str]:
    found = parts(transcript)
    # Steps of the golden angle keep any run of speakers far apart in colour.
    names = {
        name: f'<b style="--hue:{(speaker.number * 137 + 78) % 360}"><bdi>{_plain(name)}</bdi></b>'
        for name, speaker in transcript.speakers.items()
    }
    yield _HEAD
    yield f"<title>{_plain(found[0].title) if len(found) == 1 else 'Transcripts'}</title>\n</head>\n<body>"
    for part in found:
        yield f"<section>\n<h1><bdi>{_plain(part.title)}</bdi></h1>"
        for entry in part.entries:
            if isinstance(entry, Line):
                yield _row(entry, names.get(entry.segment.speaker, ""))
            else:
                yield f"<h2><bdi>{_plain(entry.title)}</bdi> <small>{_plain(entry.notes)}</small></h2>"
        yield "</section>"
    yield "</body>\n</html>"


def _row(line: Line, name: str) -> str:
    segment = line.segment
    notes = f"<small>{_plain(line.notes)}</small>" if line.notes else ""
    comment = f'<div class="comment">{_paragraph(segment.comment)}</div>' if segment.comment else ""
    return (
        f'<div class="row{"" if segment.kind == Kind.SPEECH else " other"}">'
        f'<div class="time">{line.times}</div> <div>{name}{notes}</div> '
        f'<div class="said">{_paragraph(segment.text)}{comment}</div></div>'
    )


def _paragraph(text: str) -> str:
    from ..core.bidi import Shown

    shown = Shown(text)
    inner = escape(shown.text).replace("\u2066", '<bdi dir="ltr">').replace("\u2069", "</bdi>")
    return f'<p dir="rtl">{inner}</p>' if shown.right_to_left else f"<p>{inner}</p>"


def _plain(text: str) -> str:
    return escape(clean(text))


FORMAT = Format(
    name="html",
    title="Readable web page",
    suffixes=(".html", ".htm"),
    features=FEATURES,
    precision=PRECISION,
    write=write,
)
