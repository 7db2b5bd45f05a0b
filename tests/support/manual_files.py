"""Makes, from the demo, the files that the manual's examples name."""

import shutil
from pathlib import Path

import numpy as np
import soundfile

from turnscribe.app import api
from turnscribe.app.cli.main import main
from turnscribe.core.questionnaire import Judgment
from turnscribe.resources import RESOURCES
from turnscribe.storage.audits import FolderAudit
from turnscribe.storage.questionnaires import load_questionnaire

DEMO, RATE = RESOURCES / "demo", 16000
TRANSCRIBED = 21
"""The seconds of the demo that have text."""
HITS = """<kwslist kwlist_filename="dev.kwlist.xml"><detected_kwlist kwid="KW-0001">
<kw file="meeting" channel="1" tbeg="10.1" dur="0.4" score="0.9" decision="YES"/>
</detected_kwlist></kwslist>"""


def make_files():
    """In the working folder."""
    demo = api.read(DEMO / "synthetic-meeting.scribe")
    mics = [soundfile.read(DEMO / f"mic{n}.flac", TRANSCRIBED * RATE)[0] for n in (1, 2, 3)]
    segments = [segment for segment in demo.segments if segment.text]
    _meeting(mics, demo, segments)
    _call(mics[:2], demo, [segment for segment in segments if segment.channel < 2])
    _radio(sum(mics) / 2, segments)
    _material(mics)


def _place(names):
    for path in map(Path, names.split()):
        path.parent.mkdir(parents=True, exist_ok=True)
        yield path


def _sound(names, samples):
    for path in _place(names):
        soundfile.write(path, samples, RATE, format="NIST" if path.suffix == ".sph" else None)


def _write(names, transcript, format=None):
    for path in _place(names):
        api.write(transcript, path, format)


def _text(names, text):
    for path in _place(names):
        path.write_text(text)


def _of(recording, demo, segments, paths):
    """The demo's first speakers, with a channel for each path. A repeated path gives its next track."""
    channels = [
        api.replace(demo.channels[n], recording=recording, path=path, track=paths[:n].count(path))
        for n, path in enumerate(paths)
    ]
    return api.Transcript(segments, demo.ordered_speakers()[: len(paths)], channels)


def _meeting(mics, demo, segments):
    names = [f"mic{n}.flac" for n in (1, 2, 3)]
    for name, sound in zip(names, mics, strict=True):
        _sound(f"{name} meetings/thursday/{name}", sound)
    _sound("table.flac clean.flac", sum(mics) / 2)
    meeting = _of("meeting", demo, segments, names)
    _write("meeting.scribe meeting.tdf first.tdf old/meeting.tdf transcripts/meeting.tdf", meeting)
    _write("reference.stm references/meeting.rttm reference.tab ref.tab test.uem all.uem", meeting)
    late = [api.replace(s, start=s.start + 600_000, text=s.text.replace("small", "tall")) for s in segments]
    other = _of("meeting", demo, late, names)
    _write("second.eaf system.ctm hyp.rttm a.rttm b.lab outputs/meeting.rttm hypotheses/meeting.rttm", other)
    _write("c.txt", other, "audacity")
    # Word times, which keyword scoring needs, are shared out evenly on the way through CTM.
    _write("even.ctm", meeting)
    _write("ref.rttm", api.read("even.ctm"))
    _text("hits.kwslist.xml system.kwslist.xml", HITS)
    _text("dev.kwlist.xml", '<kwlist><kw kwid="KW-0001"><kwtext>headsets</kwtext></kw></kwlist>')
    _text("test.ecf.xml", '<ecf><excerpt audio_filename="meeting" channel="1" tbeg="0" dur="21"/></ecf>')
    # Keywords are proposed among what is said twice.
    _write("corpus/meeting.scribe", _of("meeting", demo, segments, [f"../{name}" for name in names]))


def _call(sides, demo, segments):
    _sound("call.flac call.wav call.sph corpus/call.flac", np.stack(sides, axis=1))
    _sound("a.wav a1.wav a2.wav calls/one.agent.flac", sides[0])
    _sound("b.wav b1.wav b2.wav calls/one.caller.flac", sides[1])
    segments = [api.replace(s, text=s.text.replace("good.", "^Jon and ^Jhon.")) for s in segments]
    call = _of("call", demo, segments, ["call.flac"] * 2)
    _write("call.scribe call.tdf call.stm calls/one.stm corpus/call.scribe", call)
    _text(
        "sessions.csv",
        "transcript,channel,PIN,YYYYMMDD,hhmmss,n,condition\n"
        "call,1,4021,20190301,090500,1,AB\ncall,2,4388,20190301,090500,1,C\n",
    )


def _radio(source, segments):
    _sound("source.flac", source)
    _write("source.lab", api.Transcript([api.replace(s, text="", speaker="", channel=0) for s in segments]))
    assert main(["simulate", "source.flac", "-o", "received", "--presets", "ABG"]) == 0
    shutil.copytree("received", ".", dirs_exist_ok=True)
    _text("sessions.tsv", "session\tsource\tannotation\tchannel\ns01\tsource.flac\tsource.lab\tG.flac\n")


def _material(mics):
    clips = {f"clips/{language}/a.flac": language for language in ("English", "Polish", "Russian")}
    _sound(" ".join(["voices/a.flac", *clips]), mics[0][: 5 * RATE])
    _sound("sirens/wail.flac", 0.3 * np.sin(np.cumsum(0.3 + 0.1 * np.sin(np.arange(10 * RATE) / 4000))))
    _text("farsi.tsv", "form\tspelling\nokay\tokay\n")
    _text(
        "clips.csv",
        "name,file,language\n" + "".join(f"{name},{file},{name}\n" for file, name in clips.items()),
    )
    questionnaire = load_questionnaire("mls-language", Path("clips"))
    answers = {q.name: q.answers[0].value if q.answers else "none" for q in questionnaire.questions}
    FolderAudit(Path("clips"), questionnaire).keep(Judgment("English/a", "ann", answers))
