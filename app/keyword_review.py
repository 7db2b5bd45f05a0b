"""The listening queues for keywords: reviewing candidates, and spelling the forms that a word list lacks."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from PyQt6.QtWidgets import QCheckBox, QFileDialog, QLineEdit

from ..core.keyword_text import CleanUp, WordList, clean_up, without_diacritics
from ..core.listening import Entry
from ..core.progress import Progress
from ..core.respelling import Place, find, respelt
from ..core.text import clean
from ..core.time import SECOND
from ..core.transcript import Transcript
from ..storage import keyword_lists, outgoing
from ..storage.folder_edits import Folder
from ..storage.keyword_answers import add_answer, keep_answers, load_answers
from ..storage.keyword_lists import Corpus
from ..storage.new_folder import unused
from ..widgets.dialogs.form import Form
from .editor import Editor
from .engines import EngineProcess
from .listening import Answer, Task
from .word_queue import WordQueue

KEEP = "Keep it"
REASONS = ("Too few syllables", "Not a spoken word", "A rare or archaic spelling")
CONTEXT = SECOND // 2


class KeywordReview:
    def __init__(self, editor: Editor, language: str, whole_folder: bool) -> None:
        self._editor, self._language, self._whole_folder = editor, language, whole_folder
        self._places: dict[str, list[Entry]] = {}
        self._answers: dict[str, str] = {}

    def _corpus(self) -> Callable[[Progress], Corpus]:
        """Takes a snapshot now, for a job to work on."""
        editor, items = self._editor, self._editor.transcript.items()
        profile = outgoing.stand_in(editor.transcript, editor.conventions.name)

        def gather(progress: Progress) -> Corpus:
            folder = Folder.beside(editor.document) if self._whole_folder else Folder([])
            own = editor.document.path, Transcript.of(items)
            return keyword_lists.gathered([own, *keyword_lists.read_folder(folder, progress)], profile)

        return gather

    def start(self, settings: dict[str, Any]) -> None:
        editor, gather = self._editor, self._corpus()
        here = {segment.channel for segment in editor.transcript.segments if segment.text}
        last = max(here, default=-1)

        def work(progress: Progress) -> dict[str, list[Entry]]:
            corpus = gather(progress)
            with EngineProcess("keywords", background=True) as engine:
                rows = engine.run(corpus.transcript.items(), corpus.profile, settings, progress).data[
                    "keywords"
                ]
            places = {}
            for text, hits in keyword_lists.hits_of(corpus, (row["text"] for row in rows)).items():
                line = f"{text}  ×{len(hits):,}"
                places[text] = [
                    Entry((max(0, start - CONTEXT), end + CONTEXT), line, channel.id, detail=text)
                    for channel, (start, end) in hits
                    if channel.id <= last
                ] or [Entry((0, 0), f"{line}, all in other recordings", detail=text)]
            return places

        editor.window.jobs.start("Choosing keywords", work, self._review, owner=editor)

    def _review(self, places: dict[str, list[Entry]]) -> None:
        self._places, listening = places, self._editor.listening
        self._answers = load_answers(self._editor.document.path)
        answers = [
            *map(self._answer, REASONS),
            Answer("Hear it in another place", self._another, advance=False),
        ]
        question = "Is “{}” a good keyword? Those that you keep are written when you stop."
        listening.start(
            Task(
                "Keywords",
                "",
                [own[0] for own in places.values()],
                self._answer(KEEP),
                answers,
                nothing="No word or phrase has enough syllables and hits.",
                arrived=lambda entry: listening.ask(question.format(entry.detail), answers),
                left=self._finish,
            )
        )
        if earlier := [(n, self._answers[text]) for n, text in enumerate(places) if text in self._answers]:
            for index, answer in earlier:
                listening.queue.mark(index, answer)
            listening.queue.index = -1
            listening.go(listening.queue.next_open() or 0)
            self._editor.window.status.say(f"Answers from your unfinished review: {len(earlier):,}.")

    def _answer(self, label: str) -> Answer:
        def give(entry: Entry) -> None:
            add_answer(self._editor.document.path, entry.detail, label)
            self._answers[entry.detail] = label

        return Answer(label, give)

    def _forget_if_finished(self) -> None:
        """The next review then starts afresh."""
        if self._places.keys() <= self._answers.keys():
            self._answers = {text: own for text, own in self._answers.items() if text not in self._places}
            keep_answers(self._editor.document.path, self._answers)

    def _another(self, entry: Entry) -> bool:
        listening, own = self._editor.listening, self._places[entry.detail]
        own.append(own.pop(0))
        listening.queue.entries[listening.queue.index] = own[0]
        listening.go(listening.queue.index)
        return False

    def _finish(self) -> None:
        queue, document = self._editor.listening.queue, self._editor.document
        if kept := [
            e.detail for e, answer in zip(queue.entries, queue.answers, strict=True) if answer == KEEP
        ]:
            self._write(kept, document.path.parent)
        else:
            self._forget_if_finished()

    def _write(self, kept: list[str], parent: Path) -> None:
        """From the text as it is now, because words may have been corrected or redacted during the review."""
        editor, gather, banners = self._editor, self._corpus(), self._editor.window.banners
        name = parent / f"{editor.document.title}-keywords"

        def work(progress: Progress) -> str:
            corpus, folder = gather(progress), unused(name)
            hits = {text: own for text, own in keyword_lists.hits_of(corpus, kept).items() if own}
            keyword_lists.write_keywords(folder, corpus, hits, self._language)
            return f"Wrote to {folder}. Keywords: {len(hits):,}. Hits: {sum(map(len, hits.values())):,}."

        def done(news: str) -> None:
            banners.say(news, topic="keywords")
            self._forget_if_finished()

        def elsewhere() -> None:
            if chosen := QFileDialog.getExistingDirectory(
                editor.window, "Where to make the keywords' folder"
            ):
                self._write(kept, Path(chosen))

        def failed(error: Exception) -> None:
            offers = {"Try again…": elsewhere}
            banners.say(f"The keywords were not written: {error}", True, offers, "keywords")

        editor.window.jobs.start("Writing keywords", work, done, failed)


def clean_up_words(editor: Editor, word_list: Path | None, strip: bool) -> None:
    profile, segments = editor.conventions.profile, list(editor.transcript.segments)

    def work(_: Progress) -> tuple[WordList | None, CleanUp]:
        words = keyword_lists.load_word_list(word_list) if word_list else None
        return words, clean_up(profile, segments, words, strip)

    def done(result: tuple[WordList | None, CleanUp]) -> None:
        edit = result[1].edit
        editor.change("clean up the text", lambda _: edit, lambda _: go_on(*result), edit.size)

    def go_on(words: WordList | None, cleaned: CleanUp) -> None:
        news = f"Words changed: {cleaned.changed:,}."
        if words and cleaned.open:
            _Respelling(editor, words, cleaned.open, news, strip).queue.start()
        else:
            editor.window.status.say(news)

    editor.window.jobs.start("Cleaning up the text", work, done, owner=editor)


class _Respelling:
    def __init__(self, editor: Editor, words: WordList, places: list[Place], news: str, strip: bool) -> None:
        self._editor, self._tidy = editor, without_diacritics if strip else str
        self._suggested = cache(lambda word: list(map(self._tidy, words.suggestions(word, 8))))
        self.queue = WordQueue(editor, "Respelling", places, f"{news} How is “{{}}” spelt?", self._answers)

    def _answers(self, place: Place) -> list[Answer | None]:
        choices = [self.queue.replacing(text) for text in self._suggested(place.token.text) if text.strip()]
        return [*choices, *[None] * (8 - len(choices)), Answer("Type it…", self._type)]

    def _type(self, entry: Entry) -> bool:
        editor, place = self._editor, self.queue.place(entry)
        word, form = place.token.text, Form(editor.window, "Respelling", place.segment.text)
        field = form.add("&Spelling", QLineEdit())
        everywhere = form.add("", QCheckBox("In &every place of this form"))
        everywhere.setChecked(True)
        if not (new := " ".join(self._tidy(clean(field.text())).split()) if form.ask() else ""):
            return False
        places = [place]
        if everywhere.isChecked():
            likely = [segment for segment in editor.transcript.segments if word in segment.text]
            places = find(editor.conventions.profile, likely, lambda token: token.text == word)
        editor.do("respelling", respelt(each.becoming(new) for each in places))
        queue = editor.listening.queue
        # Not `settle_others`, which ignores case: in phonemic spelling that makes another word.
        for index, other in enumerate(queue.entries if everywhere.isChecked() else ()):
            if other.detail.token.text == word and not queue.answers[index]:
                queue.mark(index, "Settled")
        return True
