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
from .plain import plain_steps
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
            steps = _aligned(pair.recording, share, our_wording, their_wording)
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


def _aligned(recording: str, share: Share, reference: Wording, hypothesis: Wording) -> list[list[Step]]:
    """Each segment's steps."""
    ignored = [segment.kind == Kind.UNSCORED for segment in share.segments]
    if all(ignored):
        return [[] for _ in ignored]
    ours = [[] if s.kind == Kind.UNSCORED else reference.tokens(s.text) for s in share.segments]
    theirs = hypothesis.tokens(share.text)
    if len(ours) == 1 and (steps := plain_steps(ours[0], theirs)) is not None:
        return [steps]
    with naming(recording, share.segments[0]):
        return _shared_out(Network(ours), Network([theirs]), ignored)


def _shared_out(ours: Network, theirs: Network, ignored: list[bool]) -> list[list[Step]]:
    steps: list[list[Step]] = [[] for _ in ignored]
    for at, _, step in align(ours, theirs):
        owner = ours.owners[at]
        if not step[1]:
            # Words inserted just where an ignored segment lies are taken to be its words.
            following = ours.owners[at + 1] if at + 1 < len(ours.owners) else len(ignored)
            owner = next((n for n in range(owner, following) if ignored[n]), owner)
        steps[owner].append(step)
    return steps
