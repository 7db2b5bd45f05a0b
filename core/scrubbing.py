"""Takes whatever repeats redacted words out of the fields that are not spoken text."""

from collections.abc import Iterable
from itertools import count
from pathlib import PureWindowsPath

from .model import Channel, Item, Property, Section, Segment, Speaker, replace
from .redacted_text import Finder, Secrets
from .transcript import Transcript


class Scrubber:
    """A field goes whole, because what surrounds a word can give it away. Names get neutral ones."""

    def __init__(self, transcript: Transcript, secrets: Secrets, finder: Finder) -> None:
        self._secrets, self._finder = secrets, finder
        self._verdicts: dict[str, bool] = {}
        self.count = 0
        """Of the fields that were removed or renamed."""
        self.speakers = self._renamed([s.name for s in transcript.ordered_speakers()], "speaker")
        self._recordings = self._renamed([c.recording for c in transcript.ordered_channels()], "recording")

    def item(self, item: Item) -> Item | None:
        if isinstance(item, Property):
            return None if self._tells(item.name, item.value) else item
        if isinstance(item, Section):
            return replace(item, kind=self._text(item.kind), topic=self._text(item.topic))
        extra = {key: value for key, value in item.extra.items() if not self._tells(key, value)}
        if isinstance(item, Speaker):
            return replace(item, name=self.speakers[item.name], sex=self._text(item.sex), extra=extra)
        if isinstance(item, Channel):
            path = self._text(PureWindowsPath(item.path).name) if self._tells(item.path) else item.path
            recording, name = self._recordings[item.recording], self._text(item.name)
            return replace(item, recording=recording, name=name, path=path, extra=extra)
        return self._segment(replace(item, extra=extra))

    def _segment(self, segment: Segment) -> Segment:
        spoken = set(segment.text.split()) if segment.words else ()
        return replace(
            segment,
            speaker=self.speakers.get(segment.speaker, ""),
            words=tuple(word for word in segment.words if word.text in spoken or not self._tells(word.text)),
            labels=tuple(label for label in segment.labels if not self._tells(label.layer, label.value)),
            su_type=self._text(segment.su_type),
            comment=self._text(segment.comment),
            origin=self._text(segment.origin),
            draft=segment.draft and (self._text(segment.draft) or "machine"),
            passes=tuple(made for made in segment.passes if not self._tells(made.name, made.by)),
        )

    def _renamed(self, names: Iterable[str], stem: str) -> dict[str, str]:
        taken = dict.fromkeys(names)
        free = (name for number in count(1) if (name := f"{stem}{number}") not in taken)
        # Under another name, a timed span would no longer silence anything.
        return {n: next(free) if n.casefold() != "redacted" and self._tells(n) else n for n in taken}

    def _text(self, text: str) -> str:
        return "" if text and self._tells(text) else text

    def _tells(self, *texts: str) -> bool:
        for text in texts:
            if text not in self._verdicts:
                self._verdicts[text] = self._secrets.within(text) or bool(self._finder.marks(text).stretches)
            if self._verdicts[text]:
                self.count += 1
                return True
        return False
