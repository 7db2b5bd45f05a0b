import pytest

from turnscribe.core.model import Channel, Property, Segment
from turnscribe.core.transcript import Transcript
from turnscribe.formats import registry
from turnscribe.formats.base import FormatError
from turnscribe.formats.scribe import FORMAT

TRANSCRIPT = Transcript(
    [Segment(0, 5, "Ann", "café\u2028\n", id=1), Segment(9, 5, extra={"a.b": "c"}, id=2)],
    channels=[Channel(0, path="../audio/a.wav", gain=-3.5)],
    properties=[Property("profile", "ctr")],
)
DATA = FORMAT.write(TRANSCRIPT)


@pytest.mark.parametrize(
    "data", [DATA, b"\n" + DATA.replace(b"\n", b"\r\n \r\n"), DATA.decode().encode("utf-16")]
)
def test_every_value_comes_back(data):
    assert registry.read(data, "renamed.txt")[1].items() == TRANSCRIPT.items()


def test_one_readable_line_per_value():
    transcript = Transcript(Segment(at, at + 1, text="你好") for at in range(600))
    data = FORMAT.write(transcript)
    assert (data.count(b"\n"), data.decode().count("你好")) == (603, 600)
    assert FORMAT.read(data).items() == transcript.items()


def test_a_cut_anywhere_is_refused():
    for size in range(len(DATA) - 1):
        with pytest.raises(FormatError, match="cut short|empty"):
            registry.read(DATA[:size], "a.scribe")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (DATA.replace(b'"version":1', b'"version":2'), "a.scribe, line 1: .*version 2 needs a newer"),
        (DATA.replace(b'"id":2', b'"id":1'), 'line 6: the segment "1" is already on line 5'),
        (DATA.replace(b'"end":5', b'"end":"x"'), "line 5: the line is damaged: .*end"),
        (DATA.replace(b'"end":5', b'"end":' + b"9" * 18), "line 5: a time is beyond"),
        (DATA.replace(b'"text"', b'"txet"'), "line 5: .*txet"),
        (DATA.replace("é".encode(), b"\xe9"), "line 5: the line is damaged: (?i:.*utf-8)"),
        (DATA.replace(b'{"type":"speaker"', b'<<<<<<< HEAD\n{"type":"speaker"'), "line 4: a merge conflict"),
        (b"<<<<<<< HEAD\n" + DATA, "line 1: a merge conflict"),
        (DATA + DATA, "line 7: there is text after the closing line"),
        (DATA + b"more", "line 7: there is text after the closing line"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_faults_are_named(data, message):
    with pytest.raises(FormatError, match=message):
        registry.read(data, "a.scribe")


def test_half_a_surrogate_pair_does_not_block_a_save():
    data = FORMAT.write(Transcript([Segment(0, 1, text="é \ud83d b")]))
    assert FORMAT.read(data).segments[0].text == "é ? b"
