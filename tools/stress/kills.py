"""Kills an editor at random moments of opening, typing and saving, and looks at what is left each time."""

import argparse
import itertools
import os
import random
import signal
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

os.environ.update(QT_QPA_PLATFORM="offscreen", OPENBLAS_NUM_THREADS="1")
sys.path.append(str(Path(__file__).resolve().parents[2] / "tests"))

from PyQt6.QtCore import Qt, QTimer  # noqa: E402
from PyQt6.QtTest import QTest  # noqa: E402
from support.driver import said, write_meeting  # noqa: E402
from support.fake_output import FakeOutput  # noqa: E402

from turnscribe.app import opening, start  # noqa: E402
from turnscribe.formats import registry  # noqa: E402
from turnscribe.storage import atomic  # noqa: E402
from turnscribe.storage.loading import load  # noqa: E402
from turnscribe.storage.opening import open_document  # noqa: E402
from turnscribe.storage.saving import Save  # noqa: E402

AIMS = ("opening", "saving", "writing", "typing")
"""Opening includes recovery. Writing is the part of a save in which a file is being replaced."""


def edit(path: Path, pipe: int, seed: float) -> None:
    """The editor's process. It tells the pipe of each phase, and of each key once the window has had it."""
    chance = random.Random(seed)

    def tell(*words: object) -> None:
        os.write(pipe, f"{'|'.join(map(str, words))}\n".encode())

    def marked(phase: str, work: Callable[..., Any]) -> Callable[..., Any]:
        def run(*arguments: Any, **options: Any) -> Any:
            tell("begin", phase)
            try:
                return work(*arguments, **options)
            finally:
                tell("end", phase)

        return run

    def press() -> None:
        if not (editor := window.editor):
            return
        for banner in window.banners.shown():
            if banner.problem or "changed" in banner.text:
                tell("problem", banner.text)
        tell("begin", "typing")
        if (dice := chance.random()) < 0.1 and not window.jobs.running:
            window.run("save")
        elif dice < 0.2:
            window.run("enter")
        else:
            QTest.keyClick(editor.space.text, Qt.Key.Key_End)
            before, letter = editor.current.text, chance.choice("abcdef")
            QTest.keyClicks(editor.space.text, letter)
            tell("typed", editor.current.start, before + letter)

    opening.open_document = marked("opening", open_document)
    Save.run = marked("saving", Save.run)
    atomic._write_draft = marked("writing", atomic._write_draft)
    start.MainWindow = partial(start.MainWindow, FakeOutput())
    application, window = start.start([path])
    keys = QTimer()
    keys.timeout.connect(press)
    keys.start(5)
    application.exec()


def kill_once(path: Path, aim: str, chance: random.Random, lengths: dict[str, float]) -> list[list[str]]:
    """Returns all that the editor told. `lengths` learns how long each phase takes."""
    (reading, writing), seed = os.pipe(), chance.random()
    if not (child := os.fork()):
        try:
            signal.alarm(60)
            os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
            edit(path, writing, seed)
        finally:
            os._exit(1)
    os.close(writing)
    told, began, skipped = [], {}, 0 if aim == "opening" else chance.randrange(3)
    with os.fdopen(reading) as lines:
        for line in lines:
            told.append(words := line.rstrip("\n").split("|"))
            if words[0] == "begin":
                began[words[1]] = time.monotonic()
            elif words[0] == "end":
                lengths[words[1]] = time.monotonic() - began[words[1]]
            due = words == ["begin", aim] and (aim == "opening" or "typing" in began)
            if due and (skipped := skipped - 1) < 0:
                break
        time.sleep(chance.uniform(0, lengths.get(aim, 0.3)))
        os.kill(child, signal.SIGKILL)
        assert os.waitpid(child, 0)[1] == signal.SIGKILL, f"the editor ended by itself after {told[-3:]}"
        return told + [line.rstrip("\n").split("|") for line in lines]


def phase_at_end(told: list[list[str]]) -> str:
    last = {words[1]: words[0] for words in told if words[0] in ("begin", "end")}
    return next((phase for phase in ("opening", "saving") if last.get(phase) == "begin"), "typing")


def litter(folder: Path) -> list[Path]:
    usual = {".wav", ".scribe", ".tdf", ".version", ".audiocache", ".json", ".toml"}
    files = (file for file in folder.rglob("*") if file.is_file() and file.name != "landmark")
    return [file for file in files if file.suffix not in usual]


def series(folder: Path, kills: int, segments: int, with_tdf: bool, chance: random.Random) -> Counter[str]:
    os.environ["TURNSCRIBE_HOME"] = str(folder / "home")
    path = write_meeting(folder, [said(n / 200, (n + 1) / 200) for n in range(segments)])
    document = open_document([path])
    document.save(path.with_suffix(".tdf") if with_tdf else None)
    files = [path, *filter(None, [document.tdf])]
    document.close()
    typed: dict[int, str] = {}
    lengths, landed = {"opening": 0.05, "saving": 0.02, "writing": 0.002}, Counter()
    for aim in itertools.islice(itertools.cycle(AIMS[::-1]), kills):
        told = kill_once(chance.choice(files), aim, chance, lengths)
        assert not [words for words in told if words[0] == "problem"], told
        typed |= {int(words[1]): words[2] for words in told if words[0] == "typed"}
        landed[f"killed while {phase_at_end(told)}"] += 1
        landed["left a half-saved file beside the document"] += any(folder.glob(".*.saving"))
        for file in files:
            assert len(registry.read(file.read_bytes(), file.name)[1].segments) == segments
        # This only reads, so that it is the next editor that recovers the work.
        texts = {segment.start: segment.text for segment in load(path, {}).transcript.segments}
        assert all(texts[at].startswith(text) for at, text in typed.items()), "typing was lost"
    document = open_document([path])
    document.save()
    document.close()
    for file in files:
        assert {s.start: s.text for s in registry.read(file.read_bytes(), file.name)[1].segments} == texts
    assert typed and not litter(folder), litter(folder)
    return landed + Counter({"letters typed and kept": sum(map(len, typed.values()))})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200, help="half of them with a TDF that is saved too")
    parser.add_argument("--segments", type=int, default=3000)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    chance = random.Random(arguments.seed)
    for with_tdf in (False, True):
        with tempfile.TemporaryDirectory() as folder:
            counts = series(Path(folder), arguments.kills // 2, arguments.segments, with_tdf, chance)
        print("With a TDF:" if with_tdf else "Document alone:", dict(sorted(counts.items())), flush=True)


if __name__ == "__main__":
    main()
