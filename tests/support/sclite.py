"""Runs NIST's own tools, and simulates text to give them."""

import re
import shutil
import subprocess

import pytest

from turnscribe.formats.registry import read

needs_sctk = pytest.mark.skipif(not shutil.which("sctk"), reason="Debian's sctk is not installed")
MARKS = {"{": "<ALT_BEGIN>", "/": "<ALT>", "}": "<ALT_END>"}


def load(path):
    return read(path.read_bytes(), path.name)[1]


def sclite(reference, hypothesis, *flags):
    """Each speaker's correct, substitutions, deletions and insertions, and everybody's under "Sum"."""
    command = ["sctk", "sclite", "-r", reference, "stm", "-h", hypothesis, "ctm", "-F", "-D", *flags]
    return counts_in(
        subprocess.run([*command, "-o", "rsum", "stdout"], capture_output=True, check=True, timeout=60).stdout
    )


def counts_in(report):
    rows = re.findall(r"\| *(\S+) *\| *\d+ +\d+ *\| *(\d+) +(\d+) +(\d+) +(\d+) ", report.decode("latin-1"))
    return {name: tuple(map(int, counts)) for name, *counts in rows}


def csrfilt(glm, path, side, out):
    command = ["sctk", "csrfilt", "-dh", "-i", path.suffix[1:], "-t", side, glm]
    out.write_bytes(
        subprocess.run(command, input=path.read_bytes(), capture_output=True, check=True, timeout=60).stdout
    )
    return out


def random_text(chance, words, length, branching=0.0, nothing=0.0, depth=0):
    parts = []
    for _ in range(length):
        if depth < 2 and chance.random() < branching:
            readings = [
                random_text(chance, words, chance.randint(1, 2), branching, nothing, depth + 1)
                for _ in range(chance.randint(2, 3))
            ]
            if chance.random() < nothing:
                readings[chance.randrange(len(readings))] = "@"
            parts.append(f"{{ {' / '.join(readings)} }}")
        else:
            parts.append(chance.choice(words))
    return " ".join(parts)


def write_cases(folder, cases):
    """An STM and a CTM with a recording and a speaker, s0, s1 and so on, for each pair of texts."""
    stm, ctm = [], []
    for number, (ours, theirs) in enumerate(cases):
        stm.append(f"f{number:05} 1 s{number} 0 {len(theirs) + 1} <o> {ours}\n")
        for at, word in enumerate(theirs.split()):
            ctm.append(
                f"f{number:05} 1 " + (f"* * {MARKS[word]}\n" if word in MARKS else f"{at / 4} 0.25 {word}\n")
            )
    (folder / "ref.stm").write_text("".join(stm), "utf-8")
    (folder / "hyp.ctm").write_text("".join(ctm), "utf-8")
    return folder / "ref.stm", folder / "hyp.ctm"
