"""Names for a release's files: a template, and the values that options and a metadata table give it."""

import re
import unicodedata
from collections.abc import Mapping
from pathlib import Path

from ..core.errors import TurnscribeError
from ..formats.errors import FormatError, quoted
from ..formats.table import column_name, find_header, split_rows
from .exchange import source_at

DEFAULT_TEMPLATE = "<transcript>_<channel>"
SAFE_T = "<PIN>_<YYYYMMDD>_<hhmmss>_part<n>_<condition>_<partition>"
BUILT_IN = ("transcript", "recording", "channel", "microphone", "speaker")
LONGEST = 200
_PLACEHOLDER = re.compile(r"<(\w+)>|\{(\w+)\}")
_FORMATTED = re.compile(r"(\d{1,3}(?:[,\s]\d{3})+|\d+)(?:[.,]00?)?")
_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.I)


class ReleaseError(TurnscribeError):
    pass


class Naming:
    """Placeholders are only looked up, whatever their letter case. The table comes before `values`."""

    def __init__(
        self, template: str = DEFAULT_TEMPLATE, values: Mapping[str, str] = {}, table: Path | None = None
    ) -> None:
        if _safe(fixed := _PLACEHOLDER.sub("x", template)) != fixed or not fixed:
            raise ReleaseError(
                f"The template {quoted(template)} can hold only letters, digits, dots, hyphens, "
                "underscores and placeholders such as <speaker>."
            )
        self.template, self.table = template, table
        self.placeholders = list(dict.fromkeys(a or b for a, b in _PLACEHOLDER.findall(template)))
        self._values = {column_name(key): value.strip() for key, value in values.items()}
        self._keys: list[str] = []
        self._rows: dict[tuple[str, ...], dict[str, str]] = {}
        if table:
            self._read(table)

    def values(self, facts: Mapping[str, str], stem: str) -> dict[str, str]:
        """For each placeholder, given a channel's `BUILT_IN` facts. A row may name its file's `stem`."""
        row = self._row({**facts, "transcript": stem}) or self._row(facts)
        known = {**facts, **self._values, **{key: cell for key, cell in row.items() if cell}}
        for name in self.placeholders:
            if not known.get(column_name(name)):
                raise ReleaseError(
                    f"<{name}> has no value for channel {facts['channel']} of {facts['transcript']}. "
                    "Set one, or give the channel a row in the metadata table."
                )
        return {name: known[column_name(name)] for name in self.placeholders}

    def name(self, values: Mapping[str, str]) -> str:
        name = _PLACEHOLDER.sub(lambda match: _safe(values[match[1] or match[2]]), self.template).strip(".-")
        if not name or len(name.encode()) > LONGEST or _DEVICES.match(name):
            raise ReleaseError(f"The template gives {quoted(name)}, which cannot be a file's name.")
        return name

    def _row(self, facts: Mapping[str, str]) -> dict[str, str]:
        return self._rows.get(tuple(facts[key].casefold() for key in self._keys), {})

    def _read(self, path: Path) -> None:
        source = source_at(path)
        headers = filter(None, (find_header(source.head, [key]) for key in BUILT_IN))
        header = max(headers, key=lambda header: len(header.names), default=None)
        if header is None:
            raise FormatError(f"the table needs one of the columns {', '.join(BUILT_IN)}", file=str(path))
        self._keys = [key for key in BUILT_IN if key in header.names]
        try:
            table = split_rows(source.text, header.separator, header.line)
            for line, *cells in zip(table.lines, *table.columns(len(header.names)), strict=True):
                row = dict(zip(header.names, map(plain_cell, cells), strict=True))
                key = tuple(row.pop(key).casefold() for key in self._keys)
                if self._rows.setdefault(key, row) != row:
                    raise FormatError(f"an earlier row has the same {' and '.join(self._keys)}", line)
        except FormatError as error:
            raise FormatError(error.cause, error.line, str(path)) from None


def plain_cell(cell: str) -> str:
    """A spreadsheet may have written the number 4021 as 4,021 or 4021.0."""
    number = _FORMATTED.fullmatch(cell.strip())
    return "".join(filter(str.isdecimal, number[1])) if number else cell.strip()


def _safe(text: str) -> str:
    text = unicodedata.normalize("NFC", text)
    return "".join(c if unicodedata.category(c)[0] in "LMN" or c in "._" else "-" for c in text)
