"""The hits of a keyword search, in NIST's layout. Each is a segment, whatever the system decided."""

import glob

from ..core.intervals import Span
from ..core.model import Channel, Property, Segment
from ..core.transcript import Transcript
from .base import Feature, Format, FormatError, Match, Source
from .errors import quoted
from .kwlist import read_keywords
from .shared.channels import channel_table, file_name
from .shared.numbers import read_counts, read_time
from .shared.xml import Element, parse_xml, root_tag


def parse(source: Source) -> Transcript:
    root = parse_xml(source)
    if root.tag != "kwslist":
        raise FormatError(f"the root element is {quoted(root.tag)}, not kwslist", root.sourceline)
    hits = list(root.iter("kw"))
    extras = list(map(_details, hits))
    keywords = _keywords(source, root, {extra["kwslist.kwid"] for extra in extras})
    channels, numbers = _channels(hits, source)
    segments = [
        Segment(
            *_span(hit),
            text=keywords.get(extra["kwslist.kwid"], extra["kwslist.kwid"]),
            channel=number,
            comment=f"{extra['kwslist.decision']}, score {extra['kwslist.score']}",
            extra=extra,
        )
        for hit, extra, number in zip(hits, extras, numbers, strict=True)
    ]
    facts = [Property(f"kwslist.{name}", value) for name, value in root.items()]
    return Transcript(segments, channels=channels, properties=facts)


def _channels(elements: list[Element], source: Source) -> tuple[list[Channel], list[int]]:
    lines = [element.sourceline for element in elements]
    counts = read_counts([element.get("channel", "1") for element in elements], lines, "channel")
    if 0 in counts:
        raise FormatError("the channel is 0, but this format counts from 1", lines[counts.index(0)])
    files = [element.get("file", "").strip() for element in elements]
    return channel_table(files, [count - 1 for count in counts], source.stem)


def _span(element: Element) -> Span:
    line = element.sourceline
    start, length = (
        read_time(element.get("tbeg", ""), line, "tbeg"),
        read_time(element.get("dur", ""), line, "dur"),
    )
    if length < 0:
        raise FormatError("the dur is negative", line)
    return start, start + length


def _details(hit: Element) -> dict[str, str]:
    kwid = hit.getparent().get("kwid", "").strip()
    score, decision = hit.get("score", "").strip().replace(",", "."), hit.get("decision", "").strip().upper()
    if not kwid:
        raise FormatError("the hit is not in a detected_kwlist with a kwid", hit.sourceline)
    if decision not in ("YES", "NO"):
        raise FormatError(f"the decision {quoted(decision)} is neither YES nor NO", hit.sourceline)
    try:
        float(score)
    except ValueError:
        raise FormatError(f"the score {quoted(score)} is not a number", hit.sourceline) from None
    return {"kwslist.kwid": kwid, "kwslist.score": score, "kwslist.decision": decision}


def _keywords(source: Source, root: Element, wanted: set[str]) -> dict[str, str]:
    """From the list that the file names, else its namesake, else the only one in the folder that fits."""
    names = [file_name(root.get("kwlist_filename", "")), file_name(source.name).replace("kwslist", "kwlist")]
    patterns = [
        glob.escape(name) for name in names if name.strip(".") and name.isprintable() and len(name) < 200
    ]
    for pattern in [*patterns, "*[kK][wW][lL]ist*"]:
        lists = [read_keywords(other) for other in source.neighbours(pattern) if root_tag(other) == "kwlist"]
        fitting = [keywords for keywords in lists if not wanted.isdisjoint(keywords)]
        if fitting and all(keywords == fitting[0] for keywords in fitting):
            return fitting[0]
    return {}


FORMAT = Format(
    name="kwslist",
    title="NIST keyword hits",
    suffixes=(".kwslist.xml",),
    features=frozenset({Feature.TEXT, Feature.RECORDINGS, Feature.CHANNELS, Feature.OVERLAP}),
    recognise=lambda source: Match.CERTAIN if root_tag(source) == "kwslist" else Match.NO,
    parse=parse,
)
