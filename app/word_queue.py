"""A listening queue of single words, whose answers differ from word to word."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from ..core.errors import EditError
from ..core.listening import Entry
from ..core.respelling import Place, find_again, respelt
from ..core.spelling import folded
from .editor import Editor
from .listening import Answer, Task

_WITH_ANOTHER = "Settled"


class WordQueue:
    def __init__(
        self,
        editor: Editor,
        title: str,
        places: Iterable[Place],
        question: str,
        answers: Callable[[Place], Sequence[Answer | None]],
        nothing: str = "",
    ) -> None:
        """`{}` in the question stands for the word."""
        self._editor, self._question, self._answers = editor, question, answers
        entries = [Entry.of(place.segment, _from_the_word_on(place), detail=place) for place in places]
        leave = Answer("Leave it")
        self.task = Task(title, "", entries, leave, nothing=nothing, arrived=self._arrive)

    @property
    def running(self) -> bool:
        return self._editor.listening.task is self.task

    def start(self) -> None:
        self._editor.listening.start(self.task)

    def place(self, entry: Entry) -> Place:
        """Earlier answers and typing may have moved the word."""
        if place := self._find(entry):
            return place
        raise EditError("That word has been changed already. Enter goes on.")

    def replacing(self, text: str) -> Answer:
        return Answer(text, partial(self._replace, text))

    def settle_others(self, word: str) -> None:
        """After an answer that holds for every place of a word."""
        self._mark_others(word, "", _WITH_ANOTHER)

    def show_answers(self) -> None:
        listening = self._editor.listening
        place = listening.queue.entry.detail
        listening.ask(self._question.format(place.token.text), self._answers(place))

    def _replace(self, text: str, entry: Entry) -> None:
        self._editor.do(self.task.title.lower(), respelt([self.place(entry).becoming(text)]))

    def _find(self, entry: Entry) -> Place | None:
        segment = self._editor.transcript.by_id.get(entry.segment_id or 0)
        return find_again(self._editor.conventions.profile, entry.detail, segment) if segment else None

    def _mark_others(self, word: str, old: str, new: str) -> None:
        queue = self._editor.listening.queue
        for index, entry in enumerate(queue.entries):
            if queue.answers[index] == old and folded(entry.detail.token.text) == folded(word):
                queue.mark(index, new)

    def _arrive(self, entry: Entry) -> None:
        queue = self._editor.listening.queue
        if place := self._find(entry):
            self._editor.space.text.select(*place.characters)
            if not queue.answers[queue.index]:  # Undo has brought the word back, in all its places.
                self._mark_others(place.token.text, _WITH_ANOTHER, "")
        self.show_answers()


def _from_the_word_on(place: Place) -> str:
    text, token = place.segment.text, place.token
    return text[token.start : token.start + 200]
