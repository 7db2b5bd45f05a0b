"""An EAF's media links, author, licences and properties, read and written."""

import re
from collections.abc import Iterator
from pathlib import PureWindowsPath
from urllib.parse import unquote

from ...core.model import Channel, Property
from ...core.time import MILLISECOND, Time
from ...core.transcript import Transcript
from ..errors import FormatError, quoted
from ..shared.channels import file_name, recording_name
from ..shared.numbers import read_time
from ..shared.xml import Element, escape

# Each is followed by a number, a space, and the value of the element's one attribute.
_KEPT = {"LICENSE": ("eaf.licence.", "LICENSE_URL"), "PROPERTY": ("eaf.property.", "NAME")}
_LAST_ID = "lastUsedAnnotationId"


def read_channels(root: Element, default: str) -> tuple[Time, list[Channel]]:
    """What to add to the file's times to get those of its first sound file, and a channel per sound file."""
    for header in root.iterfind("HEADER"):
        if (units := header.get("TIME_UNITS", "milliseconds")).lower() != "milliseconds":
            raise FormatError(f"times are in {quoted(units)}; only milliseconds are read", header.sourceline)
    media = root.findall("HEADER/MEDIA_DESCRIPTOR")
    media = [medium for medium in media if medium.get("MIME_TYPE", "").startswith("audio")] or media
    origins = [
        read_time(m.get("TIME_ORIGIN") or "0", m.sourceline, "time origin", MILLISECOND) for m in media
    ]
    channels = [
        Channel(number, recording_name(path) or default, path=path, offset=origin - origins[0])
        for number, (path, origin) in enumerate(zip(map(_path, media), origins, strict=True))
    ]
    return (origins[0], channels) if channels else (0, [Channel(0, default)])


def _path(medium: Element) -> str:
    """Of a link to another machine only the file's name is kept, so that opening never reaches it."""
    if relative := medium.get("RELATIVE_MEDIA_URL"):
        path = re.sub(r"^file:(/+(?=\.))?", "", relative)
    else:
        path = medium.get("MEDIA_URL", "")
    path = re.sub(r"^(file:)?(//)?/(?=[A-Za-z]:)|^(file:)?//(?=/)|^file:", "", unquote(path))
    return file_name(path) if re.match(r"[/\\]{2}|\w{2,}:", path) else path.removeprefix("./")


def read_properties(root: Element) -> list[Property]:
    found = [Property(f"eaf.{name.lower()}", root.get(name)) for name in ("AUTHOR", "DATE") if root.get(name)]
    elements = [*root.iterfind("LICENSE"), *root.iterfind("HEADER/PROPERTY")]
    for number, element in enumerate(one for one in elements if one.get("NAME") != _LAST_ID):
        prefix, attribute = _KEPT[element.tag]
        found.append(Property(f"{prefix}{number:03} {element.get(attribute, '')}", element.text or ""))
    return found


def header_lines(transcript: Transcript, annotations: int) -> Iterator[str]:
    yield from (f"    {line}" for line in _kept(transcript, "LICENSE"))
    yield '    <HEADER MEDIA_FILE="" TIME_UNITS="milliseconds">'
    offsets = {channel.path: channel.offset for channel in transcript.ordered_channels() if channel.path}
    for path, offset in offsets.items():
        yield f"        <MEDIA_DESCRIPTOR {_link(path, round(offset / MILLISECOND))}/>"
    yield from (f"        {line}" for line in _kept(transcript, "PROPERTY"))
    yield f'        <PROPERTY NAME="{_LAST_ID}">{annotations}</PROPERTY>'
    yield "    </HEADER>"


def _kept(transcript: Transcript, tag: str) -> Iterator[str]:
    prefix, attribute = _KEPT[tag]
    for name in sorted(name for name in transcript.properties if name.startswith(prefix)):
        key = name.partition(" ")[2]
        spelt = f' {attribute}="{escape(key)}"' if key else ""
        yield f"<{tag}{spelt}>{escape(transcript.value_of(name))}</{tag}>"


def _link(path: str, origin: int) -> str:
    # Windows's rules know an absolute path from any system. ELAN leaves spaces in links as they are.
    named = PureWindowsPath(path)
    url = escape(named.as_posix().replace("%", "%25"))
    mime = "audio/x-wav" if named.suffix.lower() == ".wav" else "audio/*"
    link = f'MEDIA_URL="file:///{url.removeprefix("/")}" MIME_TYPE="{mime}"'
    if not named.anchor:
        link += f' RELATIVE_MEDIA_URL="{"" if url.startswith("../") else "./"}{url}"'
    return link + (f' TIME_ORIGIN="{origin}"' if origin else "")
