"""Tab-separated tables that are safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable

from ..core.text import clean


def table(rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(map(_cell, row) for row in rows)
    return text.getvalue().encode(errors="replace")


def _cell(value: object) -> str:
    """A spreadsheet would run a cell that begins like a formula. A negative number is none."""
    text = clean(str(value)).strip()
    runs = text.startswith(tuple("=+-@＝＋－＠")) and not re.fullmatch(r"-[0-9]+(\.[0-9]+)?", text)
    return f"'{text}" if runs else text
