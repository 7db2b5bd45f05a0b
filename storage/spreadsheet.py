"""Tab-separated tables that are safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Iterable

from ..core.text import clean


def table(rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(map(_cell, row) for row in rows)
    return text.getvalue().encode(errors="replace")


def _cell(value: object) -> str:
    """A spreadsheet would run a cell that begins like a formula."""
    text = clean(str(value)).strip()
    return f"'{text}" if text.startswith(tuple("=+-@＝＋－＠")) else text
