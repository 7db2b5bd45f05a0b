"""What a reader raises, and how it quotes the file."""

from ..core.errors import TurnscribeError


class FormatError(TurnscribeError):
    """A file that cannot be read or written. Readers give cause and line; `Format` adds the file's name."""

    def __init__(self, cause: str, line: int | None = None, file: str = "") -> None:
        super().__init__(cause, line, file)
        self.cause, self.line, self.file = cause, line, file

    def __str__(self) -> str:
        place = ", ".join(filter(None, [self.file, f"line {self.line}" if self.line else ""]))
        message = f"{place}: {self.cause}" if place else self.cause
        # Messages quote files, which may hold line breaks and terminal controls.
        return "".join(letter if letter.isprintable() else " " for letter in message)


def quoted(value: str) -> str:
    """A value from a file, short enough for a one-line message."""
    return f'"{value}"' if len(value) <= 40 else f'"{value[:40]}..."'
