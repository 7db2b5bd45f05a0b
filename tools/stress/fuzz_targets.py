"""What is fuzzed: each parser with its first inputs. A target may raise only TurnscribeError."""

import io
import struct
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from fnmatch import fnmatch
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import soundfile
from support import shorten_encoder

from turnscribe.app.batch.manifest import read_manifest
from turnscribe.app.batch.recipes import Recipe
from turnscribe.audio.files import open_audio
from turnscribe.core.checks import text_flaws
from turnscribe.core.edit import Edit
from turnscribe.core.errors import TurnscribeError
from turnscribe.core.markup import tokenize
from turnscribe.core.model import Channel, Kind, Label, Section, Segment, Speaker, Word
from turnscribe.core.redaction import redact
from turnscribe.core.scoring_text import scoring_words
from turnscribe.core.time import SECOND
from turnscribe.core.transcript import Transcript
from turnscribe.formats import button_log, registry
from turnscribe.formats.base import Format
from turnscribe.formats.ecf import read_excerpts
from turnscribe.formats.glm import read_glm
from turnscribe.formats.kwlist import read_keywords
from turnscribe.formats.source import Source
from turnscribe.formats.word_list import read_word_list
from turnscribe.resources import RESOURCES
from turnscribe.storage import audit_clips, journal
from turnscribe.storage.origin import Origin
from turnscribe.storage.outgoing import prepared
from turnscribe.storage.profiles import load_profile, profile_files
from turnscribe.storage.questionnaires import load_questionnaire
from turnscribe.storage.release_names import Naming

LONGEST = 6000
MARKED = '%uh ((so)) {laugh} ^Bob\'s wh- <foreign lang="Arabic">مرحبا</foreign> <redact>Ann</redact>, ~FBI.'
WORDS = (Word("one", 3 * SECOND, 4 * SECOND, 0.5), Word("two", 4 * SECOND, 5 * SECOND))
SAMPLE = Transcript(
    [
        Segment(0, 2 * SECOND, "Ann Lee", MARKED, su_type="statement", comment="hm"),
        Segment(3 * SECOND, 5 * SECOND, "B", "one two", 1, words=WORDS, labels=(Label("topic", "x", 0, 1),)),
        Segment(4 * SECOND, 6 * SECOND, kind=Kind.BACKGROUND_NOISE),
    ],
    [Speaker("Ann Lee", sex="female", native=True, channel=0)],
    [Channel(0, "call", path="call.wav"), Channel(1, "call", 1, "call.wav", 1, offset=5000)],
    [Section(0, "report", "news")],
)
NXT = {
    name: b'<nite:root xmlns:nite="http://nite.sourceforge.net/"> %s </nite:root>' % content
    for name, content in {
        "M.A.words.xml": b'<w nite:id="a0" starttime="1" endtime="2">Hi</w> '
        b'<vocalsound nite:id="a1" type="x"/>',
        "M.A.segments.xml": b'<segment channel="2" transcriber_start="0" transcriber_end="5"> '
        b'<nite:child href="M.A.words.xml#id(a0)..id(a1)"/> </segment>',
        "meetings.xml": b'<meeting observation="M"> '
        b'<speaker nxt_agent="A" channel="2" global_name="F"/></meeting>',
    }.items()
}
READ_ONLY = {
    "whisper": [
        b'{"segments": [{"start": 0, "end": 2, "text": " a b", "speaker": "A", "words": '
        b'[{"word": " a", "start": 0, "end": 1, "probability": 0.5}, {"word": " b"}]}], "language": "en"}',
        b'{"transcription": [{"offsets": {"from": 0, "to": 900}, "text": " a", "tokens": '
        b'[{"text": " a", "offsets": {"from": 0, "to": 900}, "p": 0.5}]}]}',
    ]
}
WRITTEN = [format for format in registry.all_formats() if format.writable]
PROFILES = [load_profile(name) for name in profile_files()]


class Target(NamedTuple):
    run: Callable[[bytes], object]
    seeds: list[bytes]


def write(transcript: Transcript, format: Format) -> None:
    ready = transcript
    # Preparing is slow, and the same for all formats but these. It refuses if a profile is not there.
    with suppress(TurnscribeError):
        ready = prepared(transcript, format, Path())[0] if format.name in ("stm", "ctm") else transcript
    try:
        if format.write_folder:
            format.write_folder(ready)
        elif format.write and (data := format.write(ready)) and format.name in ("scribe", "tdf"):
            format.read(data, "saved")
    except TurnscribeError as error:
        if "Kaldi would not take" in str(error):  # It would run such a path as a command, or misread it.
            return
        raise AssertionError(f"what was read cannot be saved as {format.name}: {error}") from error


def transcript(format: Format, beside: dict[str, bytes], data: bytes, everywhere: bool = False) -> None:
    """Writing is slow, so the search writes one format for each input, and what it kept is written in all."""
    # Of a format's several files, the input stands for the one that it most resembles.
    usual = f"call{format.suffixes[0]}"
    name = max(beside, key=lambda name: len(set(beside[name].split()) & set(data.split())), default=usual)
    beside = beside | {name: data}
    source = Source(
        data,
        name,
        neighbours=lambda glob: [Source(beside[n], n) for n in beside if fnmatch(n, glob.rpartition("/")[2])],
    )
    turn = zlib.crc32(data)
    if everywhere or turn % 4 == 0:
        with suppress(TurnscribeError):
            registry.tiers(source)
    read = format.read_source(source)
    journal.pack_values(read.items())
    for other in WRITTEN if everywhere else [WRITTEN[turn % len(WRITTEN)]]:
        write(read, other)


def journal_record(data: bytes) -> None:
    """The input is tried as a whole journal, and with a right checksum as one more record of a sound one."""
    start = journal.Start(".", Origin(), set(), True)
    sound = journal._pack(start) + journal.pack_values(SAMPLE.items()) + journal._pack(journal.Complete())
    for content in (data, sound + struct.pack("<II", len(data), zlib.crc32(data)) + data):
        _file("1.journal", content)
        if recovery := journal.recover(Path())[0]:
            Transcript.of(recovery.items)


def markup(data: bytes) -> None:
    text, profile = data.decode(errors="replace"), PROFILES[len(data) % len(PROFILES)]
    tokens = tokenize(profile, text)
    assert "".join("".join(text[t.start : t.end] for t in tokens).split()) == "".join(text.split())
    text_flaws(profile, text)
    list(scoring_words(tokens))
    redact(Transcript([Segment(0, SECOND, "A", text)]), [])


def profile(data: bytes) -> None:
    loaded = load_profile(str(_file("own.toml", data)))
    text = " ".join([MARKED, *(tag.example for tag in loaded.tags)])
    text_flaws(loaded, text)
    list(scoring_words(tokenize(loaded, text)))


def questionnaire(data: bytes) -> None:
    loaded, answers = load_questionnaire(str(_file("own.toml", data))), {}
    while question := loaded.next_question(answers, True):
        question.wording({})
        answers[question.name] = next(iter(question.values), "typed")


def manifest(data: bytes) -> None:
    pair = Recipe("", "audio", "report", single=("reference", "hypothesis"), several="", valued=("uem",))
    read_manifest(_file("jobs.tsv", data), pair if b"ref" in data else Recipe("", "audio", "report"))


def tables(data: bytes) -> None:
    path = _file("clips.tsv", data)
    with suppress(TurnscribeError):
        audit_clips._listed(Path(), ["a/one", "two"], dated=True)
    Naming(table=path)


def audio(data: bytes) -> None:
    try:
        with closing(open_audio(_file("sound", data), Path("cache"))) as sound:
            for first in (0, sound.frames - 50):
                assert np.isfinite(sound.read(first, 100)).all()
    finally:
        for file in Path("cache").glob("*"):
            file.unlink()


def _file(name: str, data: bytes) -> Path:
    Path(name).write_bytes(data)
    return Path(name).absolute()


def _sounds(*kinds: tuple[str, str]) -> Iterator[bytes]:
    for format, subtype in kinds:
        soundfile.write(file := io.BytesIO(), np.zeros((40, 2)), 8000, subtype, format=format)
        yield file.getvalue()


def _starts(folder: Path, pattern: str) -> list[bytes]:
    """Long files are cut at a line's end, which leaves most formats whole."""
    found = [path.read_bytes() for path in sorted(folder.glob(pattern)) if path.is_file()]
    return [data if len(data) < LONGEST else data[:1500].rpartition(b"\n")[0] for data in found]


def targets(samples: Path) -> dict[str, Target]:
    """`samples` is a folder of other programs' files. It need not exist."""
    found, by_format = {}, {}
    for data in (data for data in _starts(samples, "*/**/*") if len(data) > 20):
        with suppress(TurnscribeError):
            by_format.setdefault(registry.recognise(Source(data)).name, []).append(data)
    for format in (format for format in registry.all_formats() if format.parse):
        beside = format.write_folder(SAMPLE) if format.write_folder else NXT if format.name == "nxt" else {}
        own = [format.write(SAMPLE)] if format.write else [*beside.values(), *READ_ONLY.get(format.name, [])]
        seeds = own + by_format.get(format.name, [])[:12] + _starts(samples, f"{format.name}/*.*")[:6]
        found[format.name] = Target(partial(transcript, format, beside), seeds)
    numbers = np.random.default_rng(0).integers(-100, 100, (300, 2))
    shortened = [shorten_encoder.sphere(shorten_encoder.blocks(numbers), 300, 2, kind) for kind in (3, 8, 9)]
    records = [journal.Change(Edit.between(SAMPLE.items()[:4], SAMPLE.items()[2:])), journal.Writing({"a"})]
    waves = [("WAV", "PCM_16"), ("WAVEX", "FLOAT"), ("RF64", "PCM_24"), ("W64", "ULAW"), ("AIFF", "PCM_16")]
    logs = [
        b"1.5\t2\n3\t4\toff\n",
        b"start,end\n2020-01-01T10:00:00Z,2020-01-01T10:00:02Z\n",
        b"23:59:59 0:0:1",
    ]
    return found | {
        "journal": Target(journal_record, [journal._pack(record)[8:] for record in records]),
        "markup": Target(markup, [MARKED.encode(), *(t.example.encode() for p in PROFILES for t in p.tags)]),
        "profile": Target(profile, [path.read_bytes() for path in profile_files().values()]),
        "questionnaire": Target(questionnaire, _starts(RESOURCES, "questionnaires/*")),
        "manifest": Target(
            manifest, [b"name\tmic1\tmic2\nx\ta.wav\tb.wav\n", b'ref,hyp,uem\n"a",b,c\n', b"sound"]
        ),
        "tables": Target(
            tables,
            [
                b"speaker,recording,sex\nAnn,a,f\n",
                b"file\tspeaker\none\tB",
                b'file;audit_type;datetime\none.wav;target;2020-01-01\n"two";;\n',
            ],
        ),
        "word_list": Target(
            lambda data: read_word_list(Source(data)), [b"form,spelling\na,b", b"a b c\nd e"]
        ),
        "glm": Target(
            lambda data: read_glm(data).apply(MARKED, True),
            [b";; x\n* case_sensitive = 'F'\nso => {a / b} / [ ] __ [ ]\n", *_starts(samples, "glm/*")],
        ),
        "kwlist": Target(lambda data: read_keywords(Source(data)), _starts(samples, "kws/*.kwlist.xml")),
        "ecf": Target(lambda data: read_excerpts(Source(data)), _starts(samples, "kws/*.ecf.xml")),
        "button_log": Target(lambda data: button_log.parse(data, "log"), logs),
        "wav": Target(audio, list(_sounds(*waves))),
        "sphere": Target(audio, list(_sounds(("NIST", "PCM_16"), ("NIST", "ULAW")))),
        "shorten": Target(audio, shortened),
    }
