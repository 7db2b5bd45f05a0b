"""What the program and an engine's process say to each other."""

import struct
from collections.abc import Iterator
from typing import IO, Any

import msgspec

from ..core.model import Item
from ..core.profile import Profile
from ..core.proposal import Result

ENTRY_POINTS = "turnscribe.engines"
LARGEST = 1 << 30
_LENGTH = struct.Struct("<I")


class Description(msgspec.Struct, tag=True):
    title: str
    summary: str
    parameters: dict[str, dict[str, Any]]
    """The JSON schema of each parameter, by name."""
    command: str = ""


class Request(msgspec.Struct, tag=True):
    items: list[Item]
    profile: Profile
    parameters: dict[str, Any]
    cache: str
    models: str
    background: bool


class Advanced(msgspec.Struct, tag=True):
    share: float


class Said(msgspec.Struct, tag=True):
    text: str


class Finished(msgspec.Struct, tag=True):
    result: Result


class Failed(msgspec.Struct, tag=True):
    message: str


Message = Description | Request | Advanced | Said | Finished | Failed


def send(pipe: IO[bytes], message: Message) -> None:
    data = msgspec.msgpack.encode(message)
    pipe.write(_LENGTH.pack(len(data)) + data)
    pipe.flush()


def receive(pipe: IO[bytes]) -> Iterator[Message]:
    """Ends when the other side has gone."""
    while len(head := pipe.read(_LENGTH.size)) == _LENGTH.size:
        (length,) = _LENGTH.unpack(head)
        if length > LARGEST:
            raise msgspec.DecodeError("the message is over 1 GB")
        if len(data := pipe.read(length)) == length:
            yield msgspec.msgpack.decode(data, type=Message)
