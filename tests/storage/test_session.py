from contextlib import closing

from support.driver import said, write_meeting

from turnscribe.app import api
from turnscribe.core.model import Kind
from turnscribe.storage.session import load_session


def channels_opened(path):
    transcript, recording = load_session([path])
    with closing(recording):
        return sum(map(recording.available, transcript.channels))


def test_a_document_of_several_files_opens_whole_however_much_they_overlap(tmp_path):
    assert channels_opened(write_meeting(tmp_path, [said(0, 9, who) for who in "ABC"], seconds=9)) == 3


def test_crosstalk_does_not_make_a_meeting_look_like_unrelated_recordings(tmp_path):
    turns = [said(3 * n, 3 * n + 3, who, "yes") for n, who in enumerate("ABC")]
    overheard = [
        api.replace(turn, channel=channel, kind=Kind.BACKGROUND_SPEECH, id=turn.id + 1000 * (channel + 1))
        for turn in turns
        for channel in range(3)
        if channel != turn.channel
    ]
    api.write(api.read(write_meeting(tmp_path, turns + overheard, seconds=9)), tmp_path / "shared.tdf")
    assert channels_opened(tmp_path / "shared.tdf") == 3
