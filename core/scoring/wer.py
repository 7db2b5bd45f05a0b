"""Word and character error rates, by sclite's rules."""

from collections.abc import Iterator
from contextlib import contextmanager

from ..model import Kind, Segment
from ..time import clock
from ..transcript import Transcript
from .alignment import align
from .counts import SegmentScore, Step, WordScore, counted
from .network import Network, ScoringError
from .pairing import pairs
from .sharing import Share, shares
from .wording import Wording
from .wording import WordOptions as WordOptions

DEFAULTS = WordOptions()


def score_words(reference: Transcript, hypothesis: Transcript, options: WordOptions = DEFAULTS) -> WordScore:
    our_wording, their_wording = wordings(reference, hypothesis, options)
    scores = []
    for pair in pairs(reference, hypothesis):
        ours, theirs = our_wording.segments(pair.reference), their_wording.segments(pair.hypothesis)
        ours = ours or [Segment(s.start, s.end, s.speaker, channel=pair.channel) for s in theirs]
        for share in shares(ours, theirs, our_wording, their_wording) if ours else ():
            with naming(pair.recording, share.segments[0]):
                steps = _aligned(share, our_wording, their_wording)
            scores += segment_scores(pair.recording, share.segments, steps)
    return WordScore.of(scores)


def wordings(reference: Transcript, hypothesis: Transcript, options: WordOptions) -> tuple[Wording, Wording]:
    return Wording(reference, hypothesis, options, False), Wording(hypothesis, reference, options, True)


def segment_scores(recording: str, segments: list[Segment], steps: list[list[Step]]) -> list[SegmentScore]:
    return [
        SegmentScore(recording, s.channel, s.speaker, s.start, s.end, counted(own), own)
        for s, own in zip(segments, steps, strict=True)
        if s.kind != Kind.UNSCORED
    ]


@contextmanager
def naming(recording: str, segment: Segment) -> Iterator[None]:
    """Says where the text that cannot be scored is."""
    try:
        yield
    except ScoringError as error:
        raise ScoringError(f"{recording} at {clock(segment.start)}: {error}".lstrip()) from None


def _aligned(share: Share, reference: Wording, hypothesis: Wording) -> list[list[Step]]:
    """Each segment's steps."""
    steps: list[list[Step]] = [[] for _ in share.segments]
    ignored = [segment.kind == Kind.UNSCORED for segment in share.segments]
    if all(ignored):
        return steps
    ours = Network([] if s.kind == Kind.UNSCORED else reference.tokens(s.text) for s in share.segments)
    theirs = Network([hypothesis.tokens(share.text)])
    for at, _, step in align(ours, theirs):
        owner = ours.owners[at]
        if not step[1]:
            # Words inserted just where an ignored segment lies are taken to be its words.
            following = ours.owners[at + 1] if at + 1 < len(ours.owners) else len(ignored)
            owner = next((n for n in range(owner, following) if ignored[n]), owner)
        steps[owner].append(step)
    return steps
