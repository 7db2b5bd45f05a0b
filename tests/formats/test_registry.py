import sys

import pytest

from turnscribe.core.transcript import Transcript
from turnscribe.formats import registry
from turnscribe.formats.base import FormatError

PLUGINS = """
from turnscribe.core.transcript import Transcript
from turnscribe.formats.base import Format, Match

def make(name, **parts):
    return Format(name=name, title=name, suffixes=("." + name,), features=frozenset(), **parts)

def zigzag(source):
    return Match.POSSIBLE if source.head.startswith("zigzag") else Match.NO

ZIG = make("zig", recognise=zigzag, parse=lambda source: Transcript())
ZAG = make("zag", recognise=zigzag, parse=lambda source: Transcript())
CRASHING = make("crashing", recognise=lambda source: 1 / 0, parse=lambda source: 1 / 0)
CLASHING = make("tdf")
"""


@pytest.fixture
def plugins(tmp_path, monkeypatch):
    (tmp_path / "lab_formats.py").write_text(PLUGINS)
    info = tmp_path / "lab_formats-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: lab-formats\nVersion: 1\n")
    entries = [f"{name} = lab_formats:{name}" for name in ["MISSING", "CRASHING", "CLASHING", "ZIG", "ZAG"]]
    (info / "entry_points.txt").write_text("\n".join(["[turnscribe.formats]", *entries]))
    monkeypatch.syspath_prepend(tmp_path)
    registry._third_party.cache_clear()
    with pytest.warns(UserWarning, match="plugin (MISSING|CLASHING) is left out"):
        registry.all_formats()
    yield
    registry._third_party.cache_clear()
    del sys.modules["lab_formats"]


def test_content_outranks_the_suffix():
    tdf = registry.named("tdf")
    assert registry.read(tdf.write(Transcript()), "a.scribe")[0] is tdf


def test_unknown_things_are_refused():
    with pytest.raises(FormatError, match="a.bin: this is not a transcript"):
        registry.read(b"\x89PNG\0\xff", "a.bin")
    with pytest.raises(FormatError, match='no format called "doc"; the formats are scribe, tdf'):
        registry.named("doc")
    assert registry.for_suffix("a.doc") is None


def test_the_suffix_breaks_a_tie(plugins):
    assert registry.read(b"zigzag", "a.ZAG")[0].name == "zag"
    with pytest.raises(FormatError, match="could be zig .* or zag"):
        registry.read(b"zigzag", "a.unknown")


def test_a_broken_plugin_harms_nothing_else(plugins):
    assert [format.title for format in registry.all_formats() if format.name == "tdf"] == ["XTrans TDF"]
    with pytest.raises(FormatError, match="a.crashing: the format plugin crashing failed"):
        registry.read(b"x", "a.crashing")
