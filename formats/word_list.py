"""A word list for respelling: on each row a form, then its spelling."""

from .errors import FormatError
from .source import Source
from .table import find_header, find_separator, split_rows

LARGEST = 50_000_000
_COLUMNS = ("form", "spelling")


def read_word_list(source: Source) -> dict[str, list[str]]:
    """A form with several rows has several spellings. Further columns, and rows with one, are passed over."""
    try:
        return _spellings(source)
    except FormatError as error:
        raise FormatError(error.cause, error.line, source.name) from None


def _spellings(source: Source) -> dict[str, list[str]]:
    if len(source.data) > LARGEST:
        raise FormatError(f"a word list can be at most {LARGEST // 10**6} MB")
    header = find_header(source.head, _COLUMNS)
    first, second = map(header.names.index, _COLUMNS) if header else (0, 1)
    separator = header.separator if header else find_separator(source.head, _fits)
    spellings: dict[str, list[str]] = {}
    for _, row in split_rows(source.text, separator, header.line if header else 0).rows():
        cells = row + [""] * max(first, second) if separator else [row[0], " ".join(row[1:])]
        form, spelling = cells[first].strip(), " ".join(cells[second].split())
        if form and spelling and spelling not in spellings.setdefault(form, []):
            spellings[form].append(spelling)
    if not spellings:
        raise FormatError("no row has a form and then its spelling", 1)
    return spellings


def _fits(row: list[str]) -> bool:
    return len(row) > 1 and len(row[0].split()) == 1
