import shutil

import pytest

from turnscribe.formats import registry
from turnscribe.storage.opening import add_audio, relink


@pytest.mark.parametrize(
    "named",
    [
        "Talk.wav",
        "talk",
        "TALK.SPH",
        r"C:\corpus\audio\talk.wav",
        "/gone/talk.flac",
        "talk(1)",
        "talk (1).sph",
    ],
)
@pytest.mark.parametrize("given", [(), ("other.wav", "Talk.wav")])
def test_audio_is_matched_however_it_is_named(desk, named, given):
    desk.audio("Talk.wav", 2), desk.audio("other.wav")
    desk.tdf("t.tdf", (named, 1, 0, 1, "Ann", "hi"))
    document = desk.open("t.tdf", *given)
    assert desk.links(document)[0] == ("Talk.wav", 1, "Talk 2")
    assert ("Talk.wav", 0, "Talk 1") in desk.links(document)
    assert document.notices == []


@pytest.mark.parametrize("place", ["text/a.flac", "audio/a.wav", "text/WAV/a.wav"])
def test_audio_is_found_nearby(desk, place):
    audio = desk.audio(place)
    desk.tdf("text/t.tdf", ("a.sph", 0, 0, 1, "Ann", "hi"))
    assert desk.open("text/t.tdf").transcript.channels[0].path == str(audio)


def test_unmatched_names_go_by_position_and_give_home_microphones(desk):
    desk.tdf("t.tdf", ("room", 0, 0, 1, "Ann", "a"), ("room", 2, 1, 2, "Ben", "b"))
    names = [desk.audio(f"mic{number}.wav").name for number in (1, 2, 3)]
    transcript = desk.open("t.tdf", *names).transcript
    homes = {name: transcript.channels[speaker.channel].name for name, speaker in transcript.speakers.items()}
    assert homes == {"Ann": "mic1", "Ben": "mic3"}
    assert len(transcript.channels) == 3


def test_a_mix_with_the_recordings_name_is_no_microphone(desk):
    desk.tdf("t.tdf", ("room", 0, 0, 1, "Ann", "a"), ("room", 1, 1, 2, "Ben", "b"))
    document = desk.open("t.tdf", *(desk.audio(f"{name}.wav") for name in ("room", "ann", "ben")))
    assert [name for _, _, name in desk.links(document)] == ["ann", "ben", "room"]


def test_audio_added_one_by_one_fills_the_channels_in_order(desk):
    desk.tdf("t.tdf", ("room", 0, 0, 1, "Ann", "a"), ("room", 1, 1, 2, "Ben", "b"))
    document = desk.open("t.tdf")
    assert "No audio was found for room" in document.notices[0]
    for name in ("x", "y", "x", "z"):
        document.history.do("Add", add_audio(document.transcript, [desk.audio(f"{name}.wav")]))
    assert [name for _, _, name in desk.links(document)] == ["x", "y", "z"]


def test_files_of_one_name_stay_apart(desk):
    document = desk.open(desk.audio("ann/mic.wav"), desk.audio("ben/mic.wav"))
    assert [name for _, _, name in desk.links(document)] == ["ann/mic", "ben/mic"]
    assert len({channel.recording for channel in document.transcript.channels.values()}) == 2


@pytest.mark.parametrize("carry", [shutil.move, shutil.copytree])
def test_a_moved_or_copied_project_uses_its_own_audio(desk, carry):
    audio = desk.audio("old/sound/x/a.wav")
    desk.tdf("old/t.tdf", (audio, 0, 0, 1, "Ann", "hi"))
    desk.saved("more", "old/t.tdf")
    carry(desk / "old", desk / "new")
    shutil.copy(desk / "new/t.tdf", desk / "new/alone.tdf")
    for name in ("t.scribe", "alone.tdf"):
        assert desk.open(f"new/{name}").transcript.channels[0].path == str(desk / "new/sound/x/a.wav")


def test_a_document_moved_without_its_audio_finds_it(desk):
    audio = desk.audio("corpus/a.wav")
    document = desk.open(audio)
    (desk / "one/two").mkdir(parents=True)
    document.save(desk / "one/a.scribe")
    document.close()
    (desk / "one/a.scribe").rename(desk / "one/two/a.scribe")
    assert desk.open("one/two/a.scribe").transcript.channels[0].path == str(audio)


def test_relinking_one_file_finds_its_neighbours(desk):
    desk.saved("hi", desk.audio("a.wav", 2), desk.audio("b.wav"))
    (desk / "far").mkdir()
    (desk / "a.wav").rename(desk / "far/renamed.wav")
    (desk / "b.wav").rename(desk / "far/b.wav")
    document = desk.open("a.scribe")
    assert "a.wav, b.wav" in document.notices[0]
    document.history.do("Relink", relink(document.transcript, 1, desk / "far/renamed.wav"))
    assert desk.links(document) == [("renamed.wav", 0, "a 1"), ("renamed.wav", 1, "a 2"), ("b.wav", 0, "b")]
    assert document.transcript.channels[2].path == str(desk / "far/b.wav")


def test_unreadable_audio_nearby_does_not_stop_the_opening(desk):
    (desk / "a.wav").write_bytes(desk.audio("a.wav").read_bytes()[:20])
    document = desk.open(desk.tdf("t.tdf", ("a.wav", 0, 0, 1, "Ann", "hi")))
    assert desk.texts(document) == ["hi"]
    assert "No audio" in document.notices[-1]


def stm_as_tdf(desk, stm, first_channel=1):
    """The rows of a real STM file, in the format that is always there."""
    rows = [line.split(maxsplit=5) for line in stm.read_text().splitlines()]
    return desk.tdf("t.tdf", *((r[0], int(r[1]) - first_channel, r[3], r[4], r[2], r[5]) for r in rows))


def real_transcript(desk, stm):
    return shutil.copy(stm, desk.folder) if registry.for_suffix(stm) else stm_as_tdf(desk, stm)


def homes(transcript):
    return {name: transcript.channels[speaker.channel].name for name, speaker in transcript.speakers.items()}


@pytest.mark.parametrize("sides", [("agent", "caller"), ("caller", "agent")])
def test_a_real_call_has_its_sides_right(desk, data, sides):
    call = data / "calls/0002f70f7386445b"
    transcript = real_transcript(desk, call.with_suffix(".human.stm"))
    document = desk.open(transcript, *(f"{call}.{side}.flac" for side in sides))
    assert homes(document.transcript) == {"agent": "agent", "caller": "caller"}


def test_a_real_meeting_has_each_speaker_on_their_headset(desk, data):
    folder = data / "meetings/headsets"
    document = desk.open(real_transcript(desk, folder / "reference.stm"), *sorted(folder.glob("*.flac")))
    assert homes(document.transcript) == {f"speaker{n}": f"mic{n}" for n in (1, 2, 3, 4)}
    assert desk.links(document)[-1] == ("table.flac", 0, "table")
