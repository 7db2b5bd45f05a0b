"""Tables for a terminal."""

from ..text import clean


def aligned(table: list[list[str]]) -> str:
    """The first column to the left, and the others to the right."""
    rows = [[clean(cell) for cell in row] for row in table]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ("  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows)
    return "\n".join(line.rstrip() for line in lines)
