"""Random commands, keys and clicks in every mode. tools/stress/monkey.py makes the long runs."""

import json
import os
from pathlib import Path

import pytest
from support.driver import said
from support.monkey import WORDS, Monkey
from support.stand_in_engines import stand_in

from turnscribe.app.modes import MODES
from turnscribe.core.drafts import is_raw
from turnscribe.core.model import Property, Segment, replace
from turnscribe.core.segmenting import clashes
from turnscribe.core.transcript import Transcript, time_order
from turnscribe.formats import scribe

*SEEDS, COMMANDS = map(int, os.environ.get("TURNSCRIBE_MONKEY", "1 2 250").split())
TALLY = os.environ.get("TURNSCRIBE_MONKEY_TALLY")
LIMITS = {"app.editor.FEW": 1, "app.large_edits.FEW": 1, "app.searching.NEAR": 1, "core.transcript._BULK": 3}


def content(transcript):
    """Working time, the profile's name and drafts that nobody has touched are outside the history."""
    items = (item for item in transcript.items() if not isinstance(item, Property))
    return [
        replace(i, text="", words=(), draft="") if isinstance(i, Segment) and is_raw(i) else i for i in items
    ]


def check_rules(transcript):
    assert transcript.segments == sorted(transcript.by_id.values(), key=time_order)
    fresh = Transcript(transcript.segments)
    assert transcript.lanes == fresh.lanes and vars(transcript.tally) == vars(fresh.tally)
    for segment in transcript.segments:
        assert 0 <= segment.start < segment.end and segment.channel in transcript.channels
        assert not segment.speaker or segment.speaker in transcript.speakers
        assert not clashes(transcript, segment)
        assert all(word.start <= word.end for word in segment.words)
        assert all(label.last is None or label.last < len(segment.text.split()) for label in segment.labels)


@pytest.mark.timeout(120 + COMMANDS)
@pytest.mark.parametrize("seed", SEEDS)
def test_nothing_raises_the_rules_hold_and_undo_restores_the_start(meeting, tmp_path, monkeypatch, seed):
    """With an even seed, a few segments take the ways that are meant for thousands."""
    for limit, size in LIMITS.items() if seed % 2 == 0 else ():
        monkeypatch.setattr(f"turnscribe.{limit}", size)
    stand_in(monkeypatch, tmp_path, others=bool(TALLY))
    app = meeting(
        *(said(2 * n, 2 * n + 2.5, "ABC"[n % 3], f"word {WORDS[n]}" * (n % 4 > 0)) for n in range(13))
    )
    transcript, history = app.transcript, app.editor.document.history
    start, monkey = content(transcript), Monkey(app, tmp_path, monkeypatch, seed)
    try:
        while monkey.ran.total() < COMMANDS:
            monkey.step()
            assert app.transcript is transcript
            check_rules(transcript)
    finally:
        monkey.timer.stop()
        print("Last:", monkey.last, [step.title for step in history.done[-5:]])
        if TALLY:
            with Path(TALLY).open("a") as file:
                print(json.dumps([monkey.ran, monkey.reached, list(app.window.menus.commands)]), file=file)
    assert scribe.FORMAT.read(scribe.write(transcript)).items() == transcript.items()
    end, steps = content(transcript), len(history.done)
    while history.undo():
        pass
    assert content(transcript) == start
    for _ in range(steps):
        history.redo()
    assert content(transcript) == end
    assert set(+monkey.reached) == {*MODES, "a queue", "a comparison", "drafts", "word times"}
