"""A word list for respelling: on each row a form, then its spelling."""

from .errors import FormatError
from .source import Source
from .table import find_separator, split_rows

LARGEST = 50_000_000


def read_word_list(source: Source) -> dict[str, list[str]]:
    """A form with several rows has several spellings. Further columns, and rows with one, are passed over."""
    try:
        return _spellings(source)
    except FormatError as error:
        raise FormatError(error.cause, error.line, source.name) from None


def _spellings(source: Source) -> dict[str, list[str]]:
    if len(source.data) > LARGEST:
        raise FormatError(f"a word list can be at most {LARGEST // 10**6} MB")
    separator = find_separator(source.head, lambda row: len(row) > 1 and len(row[0].split()) == 1)
    spellings: dict[str, list[str]] = {}
    for _, row in split_rows(source.text, separator).rows():
        form, spelling = row[0].strip(), " ".join("".join(row[1:2]).split() if separator else row[1:])
        if form and spelling and spelling not in spellings.setdefault(form, []):
            spellings[form].append(spelling)
    if not spellings:
        raise FormatError("no row has a form and then its spelling", 1)
    return spellings
