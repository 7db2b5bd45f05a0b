"""Times `turnscribe score cpwer`, start-up included, beside MeetEval on simulated meetings."""

import json
import random
import sys
import tempfile
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from scoring_words import TURNSCRIBE, run

MEETEVAL = Path(sys.executable).with_name("meeteval-wer")
VOCABULARY = [f"word{number}" for number in range(5000)]
BY_RANK = list(accumulate(1 / rank for rank in range(1, 5001)))


class Meeting(NamedTuple):
    words: int
    speakers: int
    found: int
    """How many speakers the system finds."""
    wrong: float
    """The share of words that it gets wrong. It also gives a fifth of this share of turns to anybody."""
    contractions: tuple[float, float] = (0, 0)
    """The share of the vocabulary that has two readings on each side, as after a GLM."""


MEETINGS = {
    "4 speakers, 10,000 words": Meeting(10_000, 4, 4, 0.15),
    "4 speakers, 60,000 words": Meeting(60_000, 4, 4, 0.15),
    "the same, a bad system": Meeting(60_000, 4, 4, 0.45),
    "the same, 2 speakers found": Meeting(60_000, 4, 2, 0.15),
    "the same, 9 speakers found": Meeting(60_000, 4, 9, 0.15),
    "16 speakers, 200,000 words, a bad system": Meeting(200_000, 16, 16, 0.45),
    "60,000 words, alternatives in the reference": Meeting(60_000, 4, 4, 0.15, (0.03, 0)),
    "60,000 words, alternatives on both sides": Meeting(60_000, 4, 4, 0.15, (0.03, 0.03)),
}


def simulate(folder: Path, meeting: Meeting) -> tuple[Path, Path]:
    chance, rows = random.Random(1), ([], [])
    readings = [
        {
            VOCABULARY[n]: f"{{ word{n} / word{n - 1} word0 }}"
            for n in range(20, 5000)
            if n % 100 < 100 * share
        }
        for share in meeting.contractions
    ]
    for turn in range(meeting.words // 10):
        said, heard = chance.choices(VOCABULARY, cum_weights=BY_RANK, k=chance.randint(1, 19)), []
        for word, other in zip(
            said, chance.choices(VOCABULARY, cum_weights=BY_RANK, k=len(said)), strict=True
        ):
            right = chance.random() > meeting.wrong
            heard += [word] if right else chance.choice([[], [other], [other], [word, other]])
        who = chance.choices(range(meeting.speakers), range(meeting.speakers, 2 * meeting.speakers))[0]
        taken_for = chance.choice(range(who % meeting.found, meeting.found, meeting.speakers))
        if chance.random() < meeting.wrong / 5:
            taken_for = chance.randrange(meeting.found)
        for own, speaker, words, spelled in zip(rows, (who, taken_for), (said, heard), readings, strict=True):
            own.append(
                f"meeting 1 s{speaker} {turn} {turn + 1} {' '.join(spelled.get(w, w) for w in words)}\n"
            )
    paths = folder / "ref.stm", folder / "hyp.stm"
    for path, own in zip(paths, rows, strict=True):
        path.write_text("".join(own))
    return paths


def measure(title: str, meeting: Meeting) -> None:
    with tempfile.TemporaryDirectory() as name:
        reference, hypothesis = simulate(Path(name), meeting)
        output, seconds, memory = run(TURNSCRIBE, "score", "cpwer", reference, hypothesis, "--json")
        ours = json.loads(output)
        line = f"{title}: {ours['cpwer']:.0f}% in {seconds:.2f} s, {memory:.0f} MB"
        if not any(meeting.contractions):
            taken = run(MEETEVAL, "cpwer", "-r", reference, "-h", hypothesis)[1]
            theirs = json.loads(hypothesis.with_name("hyp_cpwer.json").read_text())
            assert all(ours[kind] == theirs[kind] for kind in ("substitutions", "deletions", "insertions"))
            line += f"; MeetEval {taken:.2f} s, {taken / seconds:.1f}x, same counts"
        print(line, flush=True)


if __name__ == "__main__":
    for title, meeting in MEETINGS.items():
        measure(title, meeting)
