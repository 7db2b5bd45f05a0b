"""Speaker-attributed word error rate (cpWER): all of a speaker's words against all of their match's."""

from functools import lru_cache, partial
from operator import attrgetter

from ..model import Kind, Segment, replace
from ..transcript import Transcript
from .alignment import align
from .costs import EDIT_DISTANCE
from .counts import SegmentScore, Step, WordScore
from .network import Network
from .pairing import Pair, pairs
from .voice_match import best_match
from .wer import DEFAULTS, naming, segment_scores, wordings
from .wording import Wording, WordOptions

_SILENCE = Network([])


def score_speakers(
    reference: Transcript, hypothesis: Transcript, options: WordOptions = DEFAULTS
) -> WordScore:
    both = wordings(reference, hypothesis, options)
    found = [
        pair for pair in pairs(reference, hypothesis, by_channel=False) if pair.reference or pair.hypothesis
    ]
    return WordScore.of([score for pair in found for score in _recording(pair, *both)])


def _recording(pair: Pair, reference: Wording, hypothesis: Wording) -> list[SegmentScore]:
    segments = reference.segments(pair.reference)
    ignored = [segment for segment in segments if segment.kind == Kind.UNSCORED]
    ours = _voices([segment for segment in segments if segment.kind == Kind.SPEECH])
    theirs = _voices([_outside(s, ignored, hypothesis) for s in hypothesis.segments(pair.hypothesis)])
    our_words = [_network(pair.recording, voice, reference) for voice in ours]
    their_words = [_network(pair.recording, voice, hypothesis) for voice in theirs]
    with naming(pair.recording, (pair.reference or pair.hypothesis)[0]):
        aligned = lru_cache(2 * len(ours))(partial(align, costs=EDIT_DISTANCE))
        matched = best_match(our_words, their_words, aligned)
        scores = []
        for at, (voice, network) in enumerate(zip(ours, our_words, strict=True)):
            steps: list[list[Step]] = [[] for _ in voice]
            for i, _, step in aligned(network, their_words[matched[at]] if at in matched else _SILENCE):
                steps[network.owners[i]].append(step)
            scores += segment_scores(pair.recording, voice, steps)
        for at, (voice, network) in enumerate(zip(theirs, their_words, strict=True)):
            if at not in matched.values():
                steps = [[] for _ in voice]
                for _, j, step in aligned(_SILENCE, network):
                    steps[network.owners[j]].append(step)
                named = [replace(s, speaker=f"{s.speaker} (unmatched)".lstrip()) for s in voice]
                scores += segment_scores(pair.recording, named, steps)
    return sorted(scores, key=attrgetter("start"))


def _voices(segments: list[Segment]) -> list[list[Segment]]:
    """Where nobody is named, each channel is one speaker."""
    found: dict[str | int, list[Segment]] = {}
    for segment in segments:
        found.setdefault(segment.speaker or segment.channel, []).append(segment)
    return list(found.values())


def _network(recording: str, voice: list[Segment], wording: Wording) -> Network:
    with naming(recording, voice[0]):
        return Network(wording.tokens(segment.text) for segment in voice)


def _outside(segment: Segment, ignored: list[Segment], wording: Wording) -> Segment:
    """Without the words that lie in an ignored span."""
    near = [span for span in ignored if span.start < segment.end and span.end > segment.start]
    if not segment.words:
        inside = sum(min(s.end, segment.end) - max(s.start, segment.start) for s in near)
        return replace(segment, text="") if 2 * inside > segment.end - segment.start else segment
    kept = [w.text for w in wording.said(segment) if not any(s.start <= w.middle * 1e6 < s.end for s in near)]
    return replace(segment, text=" ".join(kept))
