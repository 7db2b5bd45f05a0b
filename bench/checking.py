"""Checks a simulated transcript, with spelling, as a whole and one segment at a time."""

import argparse
import os
import random
import tempfile
import time
from itertools import accumulate
from pathlib import Path
from statistics import median

from spylls.hunspell import Dictionary

from turnscribe.core.checks import check, segment_findings
from turnscribe.core.model import Segment
from turnscribe.core.time import MILLISECOND
from turnscribe.core.transcript import Transcript
from turnscribe.storage.dictionaries import load_speller
from turnscribe.storage.profiles import load_profile

MARKUP = ["%uh", "%um", "{laugh}", "((maybe so))", "(( ))", "^Homer", "~FBI", "absolu- --"]
FAULTS = ["{Laugh}", "((then", "12", "it’s", " so"]


def simulated(count: int, vocabulary: int) -> Transcript:
    """Words with Zipf's frequencies, inflected where they can be. One segment in ten has a fault."""
    chance, english = random.Random(0), Dictionary.from_files("en_US")
    stems = sorted({word.stem for word in english.dic.words if word.stem.isalpha() and word.stem.islower()})
    words = chance.sample(stems, vocabulary)
    forms = [word + chance.choice(["s", "ed", "ing"]) for word in words]
    words = [form if english.lookup(form) else word for word, form in zip(words, forms, strict=True)]
    weights = list(accumulate(1 / rank for rank in range(1, vocabulary + 1)))
    segments, end = [], 0
    for _ in range(count):
        text = chance.choices(words, cum_weights=weights, k=chance.randrange(1, 20))
        text[-1] += chance.choice(["", ".", ",", "?"])
        for share, extra in (
            (0.5, chance.choice(MARKUP)),
            (0.05, chance.choice(FAULTS)),
            (0.05, text[0][::-1]),
        ):
            if chance.random() < share:
                text.insert(chance.randrange(len(text)), extra)
        start = end + 200 * MILLISECOND
        end = start + len(text) * 300 * MILLISECOND
        segments.append(Segment(start, end, f"speaker{chance.randrange(4)}", " ".join(text)))
    return Transcript(segments)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--segments", type=int, default=20_000)
    parser.add_argument("--vocabulary", type=int, default=10_000)
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    transcript, profile = simulated(options.segments, options.vocabulary), load_profile("ctr")
    words = [word.strip(".,?") for segment in transcript.segments for word in segment.text.split()]
    print(f"load {os.getloadavg()[0]:.1f}; {len(words):,} words, {len(set(words)):,} different")
    loading, first, again, keys = [], [], [], []
    with tempfile.TemporaryDirectory() as folder:
        for _ in range(options.runs):
            began = time.process_time()
            speller = load_speller(profile.dictionary, Path(folder))
            loading.append(time.process_time() - began)
            for times in (first, again):
                began = time.process_time()
                findings = check(transcript, profile, 0, speller)
                times.append(time.process_time() - began)
    for segment in transcript.segments[::10]:
        began = time.perf_counter()
        segment_findings(transcript, profile, segment, 0, speller)
        keys.append(1000 * (time.perf_counter() - began))
    print(f"reading the dictionary, once: {loading[0]:.2f} processor seconds")
    print(f"whole file, {len(findings):,} findings: {median(first):.2f}; again: {median(again):.2f}")
    print(f"one segment: median {median(keys):.2f} ms, 99th centile {sorted(keys)[-len(keys) // 100]:.2f} ms")


if __name__ == "__main__":
    main()
