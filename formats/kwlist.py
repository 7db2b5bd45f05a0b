"""NIST's list of keywords to search for. It has no times, so it is read through `read_keywords`."""

import re

from ..core.transcript import Transcript
from .base import Format, FormatError, Match, Source
from .errors import quoted
from .shared.xml import parse_xml, root_tag

_CHINESE = re.compile(rb"""<kwlist[^>]{0,1000}encoding=["']gb2312""", re.IGNORECASE)


def read_keywords(source: Source) -> dict[str, str]:
    """Each keyword's text by its id, in the file's order."""
    try:
        return _keywords(source)
    except FormatError as error:
        raise FormatError(error.cause, error.line, source.name) from None


def _keywords(source: Source) -> dict[str, str]:
    # This format names its encoding in an attribute, where an XML parser does not look.
    if _CHINESE.search(source.data, 0, 4096) and "\ufffd" in source.data.decode(errors="replace"):
        source = Source(source.data.decode("gb18030", errors="replace").encode())
    root = parse_xml(source)
    if root.tag != "kwlist":
        raise FormatError(f"the root element is {quoted(root.tag)}, not kwlist", root.sourceline)
    keywords: dict[str, str] = {}
    for element in root.iter("kw"):
        kwid, text = element.get("kwid", "").strip(), " ".join(element.findtext("kwtext", "").split())
        if not kwid or not text:
            raise FormatError("a keyword needs a kwid and a kwtext", element.sourceline)
        if keywords.setdefault(kwid, text) != text:
            raise FormatError(f"two keywords have the kwid {quoted(kwid)}", element.sourceline)
    return keywords


def parse(source: Source) -> Transcript:
    count = len(read_keywords(source))
    raise FormatError(
        f"this list of {count:,} keyword{'' if count == 1 else 's'} has no times; "
        "open the kwslist of hits, with this file in the same folder",
        line=1,
    )


FORMAT = Format(
    name="kwlist",
    title="NIST keyword list",
    suffixes=(".kwlist.xml",),
    features=frozenset(),
    recognise=lambda source: Match.CERTAIN if root_tag(source) == "kwlist" else Match.NO,
    parse=parse,
)
