"""The team's report as one HTML file with bar charts. It runs no script and fetches nothing."""

from ..core.scoring.report import Report
from ..core.scoring.report_html import html_head, html_table, html_text
from .report import Bars, plots

_LEFT, _WIDTH, _PITCH = 200, 680, 22


def as_html(report: Report) -> str:
    (_, totals), *tables = report.tables().items()
    parts = [
        html_head(report.title),
        f"<h1>{html_text(report.title)}</h1>{html_table(totals)}",
        *(f"<p>{html_text(note)}</p>" for note in report.notes),
        *(f"<h2>{html_text(title)}</h2>{html_table(table)}" for title, table in tables),
        *map(_chart, plots(report)),
        "</body></html>\n",
    ]
    return "\n".join(parts)


def _chart(bars: Bars) -> str:
    shapes = []
    for number, (name, value) in enumerate(bars.values):
        top, width = number * _PITCH, round(_WIDTH * value / bars.full)
        shapes.append(
            f'<text y="{top + 13}">{html_text(name[:30])}</text>'
            f'<rect class="k1" x="{_LEFT}" y="{top}" width="{width}" height="16"/>'
            f'<text x="{_LEFT + width + 6}" y="{top + 13}">{value:,.2f}</text>'
        )
    title, size = html_text(bars.title), f"0 0 {_LEFT + _WIDTH + 100} {len(shapes) * _PITCH}"
    return f'<h2>{title}</h2><svg viewBox="{size}" role="img" aria-label="{title}">{"".join(shapes)}</svg>'
