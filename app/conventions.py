"""The open transcript's profile at work: tag commands, colours, findings as you type, and completion."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import filterfalse
from typing import TYPE_CHECKING

from PyQt6.QtCore import QObject

from ..core.checks import Rule, segment_findings, text_flaws
from ..core.edit import Edit
from ..core.errors import TurnscribeError
from ..core.markup import Part, tokenize
from ..core.model import Item, Property, Segment
from ..core.profile import Meaning
from ..core.proposal import SUGGESTED
from ..core.spelling import Speller
from ..core.tagging import completions
from ..core.transcript import Transcript, is_bulk, segments_in
from ..storage import profiles
from ..storage.dictionaries import load_speller
from ..widgets.transcript.markup_style import Mark, Style

if TYPE_CHECKING:
    from .editor import Editor

HINT_AFTER_LISTENS = 3
_NAMING = (Meaning.NAME, Meaning.ACRONYM, Meaning.LETTERS)


def _names_profile(item: Item) -> bool:
    return isinstance(item, Property) and item.name == profiles.PROPERTY


class Conventions(QObject):
    def __init__(self, editor: "Editor") -> None:
        super().__init__(editor)
        self._editor = editor
        self.name = profiles.DEFAULT
        self.profile = profiles.load_profile(self.name)
        self.speller: Speller | None = None
        self._asked_for = self.name
        self._dictionary = ""
        """One that has yet to be read."""
        self._names: Counter[str] | None = None
        self._listens: Counter[int] = Counter()
        editor.view.edited.connect(self._follow_edit)
        editor.view.chosen.connect(self._advise)
        editor.transport.segment_played.connect(self._count_listen)
        editor.space.text.cursorPositionChanged.connect(self._advise)
        editor.space.transcript.suggestions.source = self._complete

    def load(self) -> None:
        """Reads the profile that the transcript names, or else the one that the user chose last."""
        editor, window = self._editor, self._editor.window
        name, folder = (
            editor.transcript.value_of(profiles.PROPERTY, editor.settings.profile),
            editor.document.path.parent,
        )
        window.banners.clear("profile")
        self._asked_for = name
        try:
            self.name, self.profile = name, profiles.load_profile(name, folder)
        except (TurnscribeError, OSError) as error:
            window.banners.say(f"{error} Using {self.profile.title} for now.", problem=True, topic="profile")
        self._names = None
        window.menus.set_tags(self.profile.tags)
        self.use_speller(None)
        self._dictionary = self.profile.dictionary
        self._spell_if_any_text(editor.transcript.segments)
        editor.show_mode(editor.mode)

    def _spell_if_any_text(self, items: Iterable[Item]) -> None:
        """A dictionary takes half a second and 60 MB, which opening bare audio need not wait for."""
        if self._dictionary and any(type(item) is Segment and item.text for item in items):
            editor, name, self._dictionary = self._editor, self._dictionary, ""
            folder, segments = editor.document.path.parent, editor.transcript.segments.copy()

            def work(_: object) -> Speller:
                speller = load_speller(name, folder)
                speller.read_ahead(segment.text for segment in segments)
                return speller

            editor.window.jobs.start("Reading the dictionary", work, self.use_speller, owner=editor)

    def keeping_profile(self, edit: Edit, copy: Transcript | None = None) -> Edit:
        """Names the profile in the transcript, so that whoever opens it next reads the markup alike.

        That is done outside the history, so an edit may change the name, but never add or remove it.
        """
        transcript = copy or self._editor.transcript
        if profiles.PROPERTY not in transcript.properties:
            transcript.apply(Edit(added=(Property(profiles.PROPERTY, self.name),)))
        if Property not in set(map(type, edit.removed + edit.added)):
            return edit
        named = list(filter(_names_profile, edit.added))
        change = Edit.between([transcript.properties[profiles.PROPERTY]], named) if named else Edit()
        removed, added = (filterfalse(_names_profile, items) for items in (edit.removed, edit.added))
        return Edit((*change.removed, *removed), (*change.added, *added))

    def use_speller(self, speller: Speller | None) -> None:
        """Also call this after the speller has learnt a word."""
        self.speller = speller
        self._editor.view.set_marks(lru_cache(maxsize=500)(self._marks))
        self._advise()

    def _marks(self, text: str) -> tuple[Mark, ...]:
        marks = []
        for token in tokenize(self.profile, text):
            if token.means(Meaning.REDACTION):
                marks.append(Mark(token.start, token.end, Style.REDACTED))
            elif token.means(Meaning.UNCERTAIN):
                marks.append(Mark(token.start, token.end, Style.UNCERTAIN))
            elif token.tags:
                marks.append(
                    Mark(token.start, token.end, Style.MARKED if token.part is Part.WORD else Style.TAG)
                )
        for flaw in text_flaws(self.profile, text, self.speller):
            marks.append(
                Mark(flaw.start, flaw.end, Style.ERROR if flaw.severity == "error" else Style.WARNING)
            )
        return tuple(marks)

    def _follow_edit(self, edit: Edit) -> None:
        if self._editor.transcript.value_of(profiles.PROPERTY, self._asked_for) != self._asked_for:
            self.load()
        self._spell_if_any_text(edit.added)
        if is_bulk(edit):
            self._names = None
        elif self._names is not None:
            self._names.subtract(self._names_typed(segments_in(edit.removed)))
            self._names.update(self._names_typed(segments_in(edit.added)))
        self._advise()

    def _names_in(self, text: str) -> list[str]:
        prefixes = tuple(tag.prefix for tag in self.profile.tags if tag.prefix and tag.meaning in _NAMING)
        # Searching is far quicker than splitting a whole transcript into words.
        found = (re.findall(rf" ({re.escape(prefix)}\S*)", f" {text}") for prefix in prefixes)
        return [word.rstrip(".,?!)") for words in found for word in words]

    def _names_typed(self, segments: list[Segment]) -> list[str]:
        """A machine's spellings must not become suggestions."""
        return self._names_in(" ".join([segment.text for segment in segments if not segment.draft]))

    def _complete(self, before_caret: str) -> tuple[int, list[str]]:
        typing = self._names_in(before_caret.rpartition(" ")[2])
        if typing and self._names is None:
            self._names = Counter(self._names_typed(self._editor.transcript.segments))
        # The word being typed is in the transcript already, but is no suggestion.
        known = (self._names - Counter(typing)).most_common() if typing and self._names else []
        return completions(self.profile, before_caret, [name for name, _ in known])

    def _count_listen(self, segment_id: int) -> None:
        self._listens[segment_id] += 1
        self._advise()

    def _advise(self) -> None:
        """Puts the current segment's first finding, or a hint, on the line under the transcript."""
        editor, segment, key = self._editor, self._editor.view.current, self._editor.window.menus.key
        advice, serious = "", False
        if segment and not segment.text.strip():
            unsure = self.profile.tag_for(Meaning.UNCERTAIN)
            if unsure and unsure.alone and self._listens[segment.id] >= HINT_AFTER_LISTENS:
                advice = f"Still unclear? {key(f'tag:{unsure.name}')} writes {unsure.alone[0]}."
        for label in segment.labels if segment and not advice else ():
            tags = (tag for tag in self.profile.tags if tag.alone and label.value.startswith(tag.alone[0]))
            if (
                label.layer == SUGGESTED
                and (tag := next(tags, None))
                and tag.alone[0] not in editor.space.text.text
            ):
                advice = f"Suggested: {label.value}. {key(f'tag:{tag.name}')} adds the tag."
        if segment:
            caret = editor.space.text.selection()[1] if editor.typing else -1
            findings = segment_findings(
                editor.transcript, self.profile, segment, editor.view.recording.duration, self.speller
            )
            # A word that is still being typed is not yet a mistake.
            findings = [
                f
                for f in findings
                if f.rule not in (Rule.EMPTY, Rule.DRAFT) and not (f.characters and f.characters[1] == caret)
            ]
            if finding := min(findings, key=lambda finding: finding.severity != "error", default=None):
                advice, serious = finding.message, finding.severity == "error"
                if finding.rule == "long":
                    advice += f" {key('offer_split')} finds the best pause to split at."
        editor.space.advice.say(advice, serious)
