"""Which place in a segment's text goes with a moment in its sound."""

from .markup import Part, tokenize
from .model import Segment
from .profile import Profile
from .text import timed_words
from .time import Time


def likeliest_caret(profile: Profile, segment: Segment, time: Time, share: float) -> int:
    """A place between words. Word times decide, and where they leave a choice, the `share` of speech."""
    text, letters, previous = segment.text, 0, None
    said_before = {0: 0}
    for token in tokenize(profile, text):
        begins = token.part not in (Part.CLOSE, Part.PUNCTUATION)
        apart = previous and (previous.end < token.start or previous.part is Part.PUNCTUATION)
        if begins and apart and previous and previous.part is not Part.OPEN:
            said_before[token.start] = letters
        # Short words take longer than their letters suggest, and a tag's spelling says nothing of its length.
        letters += {Part.WORD: len(token.text) + 2, Part.ALONE: 6}.get(token.part, 0)
        previous = token
    said_before[len(text)] = letters

    low, high, at, timed = 0, len(text), 0, timed_words(segment)
    for place, spelling in enumerate(text.split()):
        start = text.index(spelling, at)
        at = start + len(spelling)
        if word := timed.get(place):
            if word.start + word.end > 2 * time:
                high = start
                break
            low = at

    def misfit(caret: int) -> tuple[int, bool, float]:
        return (
            max(low - caret, caret - high, 0),
            caret in (0, len(text)),
            abs(said_before[caret] - share * letters),
        )

    return min(said_before, key=misfit)
