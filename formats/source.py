"""A file on its way to a reader: its bytes, its name, and its text, decoded at most once."""

from collections.abc import Callable, Mapping
from functools import cached_property

from .errors import FormatError
from .shared.channels import file_name
from .tiers import Role

MAX_BYTES = 500_000_000
# Offering every code page makes short Western European files come out as Polish or Russian.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "cp1256", "gb18030"]
_HEAD = 65_536


def check_size(size: int, name: str) -> None:
    if size > MAX_BYTES:
        raise FormatError(f"a transcript can be at most {MAX_BYTES // 10**6} MB", file=name)


Neighbours = Callable[[str], "list[Source]"]
"""For formats of several files: those that match a glob pattern, starting from this file's folder."""


class Source:
    def __init__(
        self,
        data: bytes,
        name: str = "",
        roles: Mapping[str, Role] | None = None,
        neighbours: "Neighbours | None" = None,
    ) -> None:
        check_size(len(data), name)
        self.data = data
        self.name = name
        self.roles = roles or {}
        """The user's choices by tier name. Other tiers take their default."""
        self.neighbours: Neighbours = neighbours or (lambda pattern: [])

    @property
    def stem(self) -> str:
        """What to call the recording when the file does not say."""
        name = file_name(self.name)
        return name.rpartition(".")[0] or name

    @property
    def text(self) -> str:
        """The whole file, with no byte-order mark and with `\\n` for every line end."""
        if self._text is None:
            raise FormatError("this is not text in UTF-8, UTF-16, Windows-1252, Windows-1256 or GB18030")
        return self._text

    @property
    def head(self) -> str:
        """Enough of the text to know a format by; empty when the file is not text."""
        return (self._text or "")[:_HEAD]

    @cached_property
    def _text(self) -> str | None:
        from charset_normalizer import from_bytes

        # Transcripts are full of markup that the library would count as signs of a wrong encoding.
        matches = from_bytes(self.data, cp_isolation=_ENCODINGS, threshold=100, preemptive_behaviour=False)
        match = min(matches, key=lambda match: "utf_8" not in match.could_be_from_charset, default=None)
        if match is None:
            return None
        text = str(match).removeprefix("\ufeff")
        return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
