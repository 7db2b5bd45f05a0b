"""Reads and spells XML. Entities never reach files or the network, and no DTD is loaded."""

import re
from typing import Any

from ..errors import FormatError
from ..source import Source

Element = Any
"""An lxml element. `sourceline` is its line in the file."""

_DOCTYPE = r"<!DOCTYPE[^>\[]*+(?:\[.*?\]\s*+)?>"
_ROOT = re.compile(rf"(?:\s++|<\?.*?\?>|<!--.*?-->|{_DOCTYPE})*+<(?:[\w.-]+:)?([\w.-]+)", re.DOTALL)
_CODE_PAGE = re.compile(rb"""<\?xml[^>]{0,80}encoding\s*=\s*["'](?!utf)""", re.IGNORECASE)
_SPECIAL = re.compile('[&<>"\x00-\x1f\ud800-\udfff\ufffe\uffff]')
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\t": "&#9;", "\n": "&#10;", "\r": "&#13;"}


def root_tag(source: Source) -> str:
    """The first element's name without its prefix; empty when the file is not XML."""
    match = _ROOT.match(source.head)
    return match[1] if match else ""


def parse_xml(source: Source, blanks: bool = True) -> Element:
    """The root element. Comments and processing instructions are dropped, and the text around them joined.

    Without `blanks`, the white space between elements is dropped too, which is quicker.
    """
    from lxml import etree  # pyright: ignore[reportAttributeAccessIssue]

    # Editors save in another encoding and leave the declaration, so it counts only where Unicode fails.
    declared = _CODE_PAGE.match(source.data) and "\ufffd" in source.data.decode(errors="replace")
    # Leave collect_ids on: turning it off makes libxml2 read the external DTD after all.
    parser = etree.XMLParser(
        encoding=None if declared else "utf-8",
        resolve_entities="internal",
        no_network=True,
        load_dtd=False,
        remove_comments=True,
        remove_pis=True,
        remove_blank_text=not blanks,
    )
    try:
        return etree.fromstring(source.data if declared else _blanks_moved(source.text.encode()), parser)
    except etree.XMLSyntaxError as error:
        cause = re.sub(r",? line \d+, column \d+$", "", error.msg).strip()
        raise FormatError(f"the XML is damaged: {cause[:160]}", error.lineno) from None


def _blanks_moved(data: bytes) -> bytes:
    """Nothing may come before the declaration. Empty lines go behind it, which keeps the line numbers."""
    match = re.match(rb"(\s+)(<\?xml[^>]*>)", data)
    return match[2] + match[1] + data[match.end() :] if match else data


def attributes(element: Element, tag: str, name: str) -> list[str]:
    """One attribute of every descendant with that tag; empty where it is missing."""
    return [found.get(name, "") for found in element.iter(tag)]


def holdable(text: str) -> str:
    """The text as it comes back from `escape` and a parser."""
    return _SPECIAL.sub(lambda match: match[0] if match[0] in _ESCAPES else " ", text)


def escape(text: str) -> str:
    """For content and double-quoted attributes. Characters that XML cannot hold become spaces."""
    return _SPECIAL.sub(lambda match: _ESCAPES.get(match[0], " "), text)
