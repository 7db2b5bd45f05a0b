"""What we write, in NIST's own tools and in pyannote."""

import shutil
import subprocess

import pytest

from turnscribe.core.model import Channel, Kind, Segment, Speaker, Word, replace
from turnscribe.core.time import SECOND
from turnscribe.core.transcript import Transcript
from turnscribe.formats import registry

needs_sctk = pytest.mark.skipif(not shutil.which("sctk"), reason="NIST's sctk is not installed")
CHANNELS = [Channel(0, "the call", 0), Channel(1, "the call", 1)]
WORDS = (Word('"no', 0, 1_200_000, 1e-5), Word("<b>", SECOND, 3 * SECOND))
AWKWARD = Transcript(
    [
        Segment(0, 2 * SECOND, "Ann Lee", '"no\t<b> way', words=WORDS),
        Segment(SECOND, 3 * SECOND, "Ann_Lee", '<noise> fine"', 1),
        Segment(4 * SECOND, 5 * SECOND, "ليلى (host)", "مرحبا"),
        Segment(6 * SECOND, 7 * SECOND),
        Segment(8 * SECOND, 9 * SECOND, "Ann Lee", "cough", kind=Kind.SPEAKER_NOISE),
        Segment(10 * SECOND, 11 * SECOND, kind=Kind.BACKGROUND_NOISE),
        Segment(12 * SECOND, 13 * SECOND, kind=Kind.UNSCORED),
        Segment(14 * SECOND, 15 * SECOND, "Ben", "hello", kind=Kind.BACKGROUND_SPEECH),
    ],
    [Speaker("Ann Lee", sex="female")],
    CHANNELS,
)
# The STM and CTM validators also judge spelling, and allow no markup.
PLAIN = Transcript(
    [
        Segment(0, 2 * SECOND, "Ann Lee", "so { um / uh }\twe go", words=(Word("so", 0, 300_000, 1e-5),)),
        Segment(SECOND, 3 * SECOND, "", "okay", 1),
        Segment(5 * SECOND, 6 * SECOND, kind=Kind.UNSCORED),
    ],
    channels=CHANNELS,
)


def written(folder, name, transcript):
    path = folder / f"the_call.{name}"
    path.write_bytes(registry.named(name).write(transcript))
    return path


def sctk(*arguments):
    result = subprocess.run(["sctk", *map(str, arguments)], capture_output=True, text=True, errors="replace")
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@needs_sctk
@pytest.mark.parametrize(("name", "transcript"), [("rttm", AWKWARD), ("stm", PLAIN), ("ctm", PLAIN)])
def test_validators_accept(tmp_path, name, transcript):
    assert "ERROR" not in sctk(f"{name}Validator", "-i", written(tmp_path, name, transcript))


@needs_sctk
def test_sclite_finds_every_word_in_place(tmp_path):
    untimed = Transcript([replace(segment, words=()) for segment in AWKWARD.segments], channels=CHANNELS)
    stm, ctm = (written(tmp_path, name, untimed) for name in ("stm", "ctm"))
    report = sctk("sclite", "-e", "utf-8", "-r", stm, "stm", "-h", ctm, "ctm", "-o", "rsum", "stdout")
    total = next(line for line in report.splitlines() if "| Sum" in line).replace("|", " ").split()
    assert total[2:8] == ["6", "6", "0", "0", "0", "0"]


def test_pyannote_loads(tmp_path):
    util = pytest.importorskip("pyannote.database.util")
    commented = registry.read(
        b";; four words of comment\n" + registry.named("rttm").write(AWKWARD), "a.rttm"
    )[1]
    turns = util.load_rttm(written(tmp_path, "rttm", commented))["the_call"]
    assert [(s.start, s.end) for s in turns.itersegments()] == [(0, 2), (1, 3), (4, 5), (6, 7)]
    assert {"Ann_Lee", "Ann_Lee_2"} < set(turns.labels())
    regions = util.load_uem(written(tmp_path, "uem", PLAIN))["the_call"]
    assert [(s.start, s.end) for s in regions] == [(0, 5), (0, 6)]
    assert "Ann_Lee" in util.load_stm(written(tmp_path, "stm", PLAIN))["the_call"].labels()
    assert '"no <b> way' in util.load_lab(written(tmp_path, "lab", AWKWARD)).labels()
