"""A report as one HTML file, which runs no script and fetches nothing."""

from collections.abc import Iterable, Iterator
from html import escape

from ..intervals import Span, union
from ..text import clean
from ..time import SECOND, Time, clock
from .report import Report, Table, Timeline, text_columns

MOST_PICTURES, MOST_LISTED = 200, 500
_LEFT, _WIDTH, _BAR, _STRIP = 150, 810, 12, 7
_STEPS = (1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600)
POLICY = "default-src 'none'; style-src 'unsafe-inline'"
STYLE = """
:root { color-scheme: light dark; --paper: #fff; --ink: #1c2128; --faint: #59636e; --rule: #d8dde3;
  --speech: #b9c1ca; --k0: #c2410c; --k1: #0969da; --k2: #8b3fb8 }
@media (prefers-color-scheme: dark) { :root { --paper: #16191d; --ink: #e4e8ec; --faint: #9ba6b2;
  --rule: #343b43; --speech: #56606b; --k0: #ff9a5c; --k1: #62b0ff; --k2: #d7a1f9 } }
body { background: var(--paper); color: var(--ink); font: 15px/1.45 system-ui, sans-serif;
  max-width: 980px; margin: 2em auto; padding: 0 1em; overflow-wrap: anywhere }
h1 { margin-bottom: .2em } h2 { font-size: 1.15em; margin: 1.8em 0 .4em }
h3 { font-size: 1em; margin-bottom: 0 }
p, summary { color: var(--faint); margin: .3em 0 }
.table { overflow: auto; max-height: 46em }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; overflow-wrap: normal }
th, td { padding: .25em .8em; text-align: right; border-bottom: 1px solid var(--rule) }
th { position: sticky; top: 0; background: var(--paper); color: var(--faint); font-weight: 600 }
.text { text-align: left; unicode-bidi: plaintext }
.totals { margin: 1em 0 } .totals td { font-size: 1.5em; padding: .1em .53em; border: 0 }
svg { width: 100% } svg text { fill: var(--faint); font-size: 12px } svg line { stroke: var(--rule) }
.key { display: inline-block; width: .8em; height: .8em; margin: 0 .3em 0 .8em }
.speech { fill: var(--speech); background: var(--speech) } .k0 { fill: var(--k0); background: var(--k0) }
.k1 { fill: var(--k1); background: var(--k1) } .k2 { fill: var(--k2); background: var(--k2) }
"""


def html_head(title: str) -> str:
    return (
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">\n'
        f"<title>{html_text(title)}</title><style>{STYLE}</style></head><body>"
    )


def as_html(report: Report) -> str:
    (_, totals), *tables = report.tables().items()
    parts = [
        html_head(report.title),
        f"<h1>{html_text(report.title)}</h1>",
        "<p>Reference: <bdi>{}</bdi><br>Hypothesis: <bdi>{}</bdi></p>".format(*map(html_text, report.sides)),
        html_table(totals, "totals"),
        *(f"<p>{html_text(note)}</p>" for note in report.notes),
        *(f"<h2>{html_text(title)}</h2>{html_table(table)}" for title, table in tables),
        *_timelines(report),
        "</body></html>\n",
    ]
    return "\n".join(parts)


def html_text(text: str) -> str:
    return escape(clean(text))


def html_table(table: Table, style: str = "") -> str:
    words = text_columns(table)

    def row(cells: list[str], tag: str) -> str:
        opening = (f'<{tag} class="text">' if is_text else f"<{tag}>" for is_text in words)
        return (
            f"<tr>{''.join(f'{o}{html_text(c)}</{tag}>' for o, c in zip(opening, cells, strict=True))}</tr>"
        )

    rows = "\n".join([row(table[0], "th"), *(row(cells, "td") for cells in table[1:])])
    return f'<div class="table {style}"><table>{rows}</table></div>'


def _timelines(report: Report) -> Iterator[str]:
    found = report.timelines()
    if not found:
        return
    keys = "".join(f'<span class="key k{at}"></span>{kind}' for at, kind in enumerate(report.kinds))
    yield f'<h2>Timeline</h2><p>From the top of each lane:<span class="key speech"></span>reference{keys}</p>'
    if len(found) > MOST_PICTURES:
        yield f"<p>These are the {MOST_PICTURES} recordings with the most errors, of {len(found):,}.</p>"
        found = sorted(found, key=lambda timeline: -len(timeline.mistakes))[:MOST_PICTURES]
    for timeline in found:
        yield f"<h3>{html_text(timeline.name)}</h3>{_picture(timeline, report.kinds)}"
        if count := len(timeline.mistakes):
            rows = [[clock(m.start), clock(m.end), *m[2:]] for m in timeline.mistakes[:MOST_LISTED]]
            summary = f"The first {MOST_LISTED} errors of {count:,}" if count > MOST_LISTED else "The errors"
            table = html_table([["Start", "End", "Kind", "Lane", "Words"], *rows])
            yield f"<details><summary>{summary}</summary>{table}</details>"


def _picture(timeline: Timeline, kinds: tuple[str, ...]) -> str:
    """Each kind of error has a strip of its own, so that colour is not the only cue."""
    wrong: dict[tuple[str, str], list[Span]] = {}
    for mistake in timeline.mistakes:
        wrong.setdefault((mistake.lane, mistake.kind), []).append((mistake.start, mistake.end))
    lanes = list(dict.fromkeys([*timeline.speech, *(lane for lane, _ in wrong)]))
    times = [t for spans in (*timeline.speech.values(), *wrong.values()) for span in spans for t in span]
    first = min(times, default=0)
    length = max(max(times, default=0) - first, SECOND)

    def x(time: Time) -> int:
        return _LEFT + round(_WIDTH * (time - first) / length)

    def bars(spans: Iterable[Span], top: int, height: int, style: str) -> str:
        pixels = union((x(start), max(x(end), x(start) + 1)) for start, end in spans)
        path = "".join(f"M{left} {top}H{right}v{height}H{left}z" for left, right in pixels)
        return f'<path class="{style}" d="{path}"/>' if path else ""

    pitch = _BAR + len(kinds) * _STRIP + 10
    bottom = len(lanes) * pitch + 4
    hours = 3600 * (length // (8 * 3600 * SECOND) + 1)
    step = SECOND * next((step for step in _STEPS if length <= 10 * step * SECOND), hours)
    parts = [
        f'<line x1="{x(t)}" x2="{x(t)}" y2="{bottom}"/>'
        f'<text x="{x(t)}" y="{bottom + 14}" text-anchor="middle">{clock(t, 0)}</text>'
        for t in range(first + -first % step, first + length + 1, step)
    ]
    for at, lane in enumerate(lanes):
        top, name = at * pitch + 6, lane if len(lane) <= 22 else f"{lane[:21]}…"
        parts.append(f'<text y="{top + 11}">{html_text(name)}<title>{html_text(lane)}</title></text>')
        parts.append(bars(timeline.speech.get(lane, ()), top, _BAR, "speech"))
        for n, kind in enumerate(kinds):
            parts.append(bars(wrong.get((lane, kind), ()), top + _BAR + 1 + n * _STRIP, _STRIP - 1, f"k{n}"))
    size = f"0 0 {_LEFT + _WIDTH + 24} {bottom + 20}"
    return f'<svg viewBox="{size}" role="img" aria-label="Errors over time">{"".join(parts)}</svg>'
