"""A report for a terminal."""

from ..text import clean
from .report import Report, Table, text_columns


def as_text(report: Report) -> str:
    first, *others = (f"{title}\n{aligned(table)}" for title, table in report.tables().items())
    return "\n\n".join(filter(None, [first, "\n".join(map(clean, report.notes)), *others]))


def aligned(table: Table) -> str:
    columns = [list(map(clean, column)) for column in zip(*table, strict=True)]
    padded = [
        [(cell.ljust if is_text else cell.rjust)(width) for cell in column]
        for column, is_text in zip(columns, text_columns(table), strict=True)
        for width in [max(map(len, column))]
    ]
    return "\n".join(f"  {'  '.join(row)}".rstrip() for row in zip(*padded, strict=True))
