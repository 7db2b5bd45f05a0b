"""Times `turnscribe score wer`, start-up included, beside `sclite -F -D` on simulated files."""

import json
import os
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

TURNSCRIBE = Path(sys.executable).with_name("turnscribe")
VOCABULARY = [f"word{number}" for number in range(2000)]
FREQUENCIES = [1 / rank for rank in range(1, 2001)]
COUNTS = ("correct", "substitutions", "deletions", "insertions")


def simulate(folder: Path, name: str, segments: int, length: int, alternatives: float) -> None:
    """About 15% of words are wrong. `alternatives` is the share of each side that has two readings."""
    chance, stm, ctm = random.Random(name), [], []
    for number in range(segments):
        start, text = number * length, []
        for at, word in enumerate(chance.choices(VOCABULARY, FREQUENCIES, k=length)):
            other, luck = chance.choice(VOCABULARY), chance.random()
            text.append(f"{{ {word} / {other} is }}" if chance.random() < alternatives else word)
            heard = (
                [] if luck < 0.04 else [word, other] if luck < 0.07 else [other] if luck < 0.15 else [word]
            )
            rows = [f"{start + at} 0.5 {each}" for each in heard]
            if rows and chance.random() < alternatives:
                rows = ["* * <ALT_BEGIN>", *rows, "* * <ALT>", f"{start + at} 0.5 {other}", "* * <ALT_END>"]
            ctm += [f"{name} A {row}\n" for row in rows]
        stm.append(f"{name} A speaker{number % 2} {start} {start + length} {' '.join(text)}\n")
    for side, suffix, rows in (("ref", "stm", stm), ("hyp", "ctm", ctm)):
        (folder / side).mkdir(exist_ok=True)
        (folder / side / f"{name}.{suffix}").write_text("".join(rows))


def run(*command: str | Path) -> tuple[str, float, float]:
    """Output, CPU seconds and peak megabytes."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return output, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def sclite(folder: Path) -> tuple[list[int], float]:
    totals, seconds = [0] * 4, 0.0
    for stm in (folder / "ref").iterdir():
        files = "-r", stm, "stm", "-h", folder / "hyp" / f"{stm.stem}.ctm", "ctm"
        output, taken, _ = run("sctk", "sclite", *files, "-F", "-D", "-o", "rsum", "stdout")
        counts = re.findall(r"\| Sum .*?\|.*?\|(.*?)\|", output)[0].split()
        totals, seconds = [a + int(b) for a, b in zip(totals, counts, strict=False)], seconds + taken
    return totals, seconds


def measure(
    title: str, files: int, segments: int, length: int, alternatives: float, peer: bool = True
) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for number in range(files):
            simulate(folder, f"call{number}", segments, length, alternatives)
        command = TURNSCRIBE, "score", "wer", folder / "ref", folder / "hyp", "--json"
        output, seconds, memory = sorted(
            (run(*command) for _ in range(3 if peer else 1)), key=lambda r: r[1]
        )[peer]
        line = f"{title}: {seconds:.2f} s, {memory:.0f} MB"
        if peer:
            counts, theirs = sclite(folder)
            assert counts == [json.loads(output)[key] for key in COUNTS], (counts, output[:200])
            line += f"; sclite {theirs:.2f} s, {theirs / seconds:.1f}x, same counts"
        print(line, flush=True)


if __name__ == "__main__":
    measure("40 files of 150 segments of 12 words", 40, 150, 12, 0)
    measure("100 files of 20 segments of 8 words", 100, 20, 8, 0)
    measure("One segment of 1,000 words, with alternatives", 1, 1, 1000, 0.05)
    measure("One segment of 30,000 words", 1, 1, 30_000, 0, peer=False)
    measure("One segment of 30,000 words, with alternatives", 1, 1, 30_000, 0.05, peer=False)
