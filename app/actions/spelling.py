"""The Review menu's spelling and contractions."""

from collections.abc import Callable
from functools import partial

from ...core.edit import Edit
from ...core.errors import EditError
from ...core.listening import Entry
from ...core.respelling import Place, cased_like, find, respelt
from ...core.spelling import Speller, folded
from ...core.text import clean
from ...storage import dictionaries
from ...widgets.dialogs.form import Form, ask
from ...widgets.dialogs.picker import Picker
from ..commands import Menu
from ..editor import Editor
from ..listening import Answer
from ..word_queue import WordQueue

menu = Menu("Review", first_group=15)
LEARN, EVERYWHERE = "Add to the word list", "Correct it everywhere…"


def _speller(editor: Editor) -> Speller:
    editor.check_writable()
    if speller := editor.conventions.speller:
        return speller
    name = editor.conventions.profile.dictionary
    raise EditError(f"The dictionary {name} is not loaded." if name else "The profile names no dictionary.")


def _learn(editor: Editor, word: str) -> None:
    speller = _speller(editor)
    dictionaries.add_word(word, editor.document.path.parent)
    speller.learn(word)
    editor.conventions.use_speller(speller)


def _correct_everywhere(editor: Editor, word: str, suggestions: list[str]) -> bool:
    speller, form = (
        _speller(editor),
        Form(editor.window, "Correct it everywhere", f"Replace “{word}” in this transcript."),
    )
    field = form.suggest("&With", suggestions or [word], "")
    field.setCompleter(None)  # It would change the case of what is typed.
    new = " ".join(clean(field.currentText()).split()) if form.ask() else ""
    if not new:
        return False
    likely = [segment for segment in editor.transcript.segments if folded(word) in folded(segment.text)]
    places = find(
        editor.conventions.profile, likely, lambda t: folded(t.text) == folded(word) and speller.misspelt(t)
    )
    # A capital that only came from this place, such as the start of a sentence, must not spread.
    plain = new.lower() if not word.islower() and speller.in_lower_case(new) else new
    changes = [p.becoming(new if p.token.text == word else cased_like(p.token.text, plain)) for p in places]
    editor.do("spelling", respelt(changes))
    editor.window.status.say(f"{len(places):,} changed to “{new}”.")
    return True


class _SpellingQueue:
    def __init__(self, editor: Editor, speller: Speller, places: list[Place]) -> None:
        self._editor, self._speller = editor, speller
        self._suggested: dict[str, list[str]] = {}
        self._busy = False
        self._words = WordQueue(
            editor, "Spelling", places, "“{}” is not in the dictionary.", self._answers, "No unknown words."
        )
        self._words.start()

    def _answers(self, place: Place) -> list[Answer | None]:
        self._look_ahead()
        choices = [self._words.replacing(text) for text in self._suggested.get(place.token.text, [])]
        # These two keep their digits however many suggestions there are.
        unused = [None] * (7 - len(choices))
        return [*choices, *unused, Answer(LEARN, self._learn), Answer(EVERYWHERE, self._everywhere)]

    def _learn(self, entry: Entry) -> None:
        _learn(self._editor, word := self._words.place(entry).token.text)
        self._words.settle_others(word)

    def _everywhere(self, entry: Entry) -> bool:
        word = self._words.place(entry).token.text
        if done := _correct_everywhere(self._editor, word, self._suggested.get(word, [])):
            self._words.settle_others(word)
        return done

    def _look_ahead(self) -> None:
        """One word at a time, so that running down the list starts no pile of threads."""
        queue = self._editor.listening.queue
        coming = (entry.detail.token.text for entry in queue.entries[queue.index : queue.index + 3])
        if not self._busy and (word := next((word for word in coming if word not in self._suggested), None)):
            self._busy = True
            _suggest(self._editor, self._speller, word, partial(self._take, word))

    def _take(self, word: str, suggestions: list[str]) -> None:
        self._suggested[word], self._busy = suggestions, False
        if self._words.running:
            self._words.show_answers()


def _suggest(editor: Editor, speller: Speller, word: str, done: Callable[[list[str]], object]) -> None:
    editor.window.jobs.start("Finding suggestions", lambda _: speller.suggestions(word), done, owner=editor)


@menu.command("Check the spelling")
def check_spelling(editor: Editor) -> None:
    editor.check_writable()
    profile, rows, folder = editor.conventions.profile, list(editor.view.rows), editor.document.path.parent
    if not profile.dictionary:
        raise EditError("The profile names no dictionary.")

    def work(_: object) -> tuple[Speller, list[Place]]:
        # Afresh, for the words that people have put in the list meanwhile.
        speller = dictionaries.load_speller(profile.dictionary, folder)
        return speller, find(profile, rows, speller.misspelt)

    def done(result: tuple[Speller, list[Place]]) -> None:
        editor.conventions.use_speller(result[0])
        _SpellingQueue(editor, *result)

    editor.window.jobs.start("Checking the spelling", work, done, owner=editor)


@menu.command("Correct the word at the caret…", "Ctrl+;")
def correct_word(editor: Editor) -> None:
    """Or the last unknown word before it, which is usually the one just typed."""
    speller, segment, caret = _speller(editor), editor.current, editor.space.text.selection()[1]
    places = find(editor.conventions.profile, [segment], speller.misspelt)
    if not places:
        raise EditError("This segment has no unknown word.")
    place = next((place for place in reversed(places) if place.token.start <= caret), places[0])
    word = place.token.text

    def offer(suggestions: list[str]) -> None:
        if editor.view.current != segment:  # The user has gone on.
            return
        rows = [[text] for text in (*suggestions, LEARN, EVERYWHERE)]
        row = Picker(editor.window, "Spelling", [f"“{word}” is not in the dictionary"], rows).pick()
        if row == len(suggestions):
            _learn(editor, word)
        elif row == len(suggestions) + 1:
            _correct_everywhere(editor, word, suggestions)
        elif row is not None:
            editor.do("spelling", respelt([place.becoming(suggestions[row])]))
            moved = max(caret, place.characters[1]) + len(suggestions[row]) - len(word)
            editor.space.text.select(moved, moved)

    _suggest(editor, speller, word, offer)


@menu.command("Expand contractions")
def expand_contractions(editor: Editor) -> None:
    editor.check_writable()
    readings = dictionaries.load_contractions(editor.document.path.parent).readings
    profile, rows = editor.conventions.profile, list(editor.view.rows)
    question = f"{profile.title} keeps contractions as they are spoken."
    if not (profile.expand_contractions or ask(editor.window, question, "Expand them anyway")):
        return

    def work(_: object) -> tuple[Edit, int, list[Place]]:
        places = find(profile, rows, readings)
        sure = [place.becoming(texts[0]) for place in places if len(texts := readings(place.token)) == 1]
        return respelt(sure), len(sure), [place for place in places if len(readings(place.token)) > 1]

    def done(result: tuple[Edit, int, list[Place]]) -> None:
        edit, count, unsure = result
        editor.change("expand contractions", lambda _: edit, lambda _: ask_about(unsure, count), edit.size)

    def ask_about(unsure: list[Place], count: int) -> None:
        news = f"Expanded without asking: {count:,}."
        words = WordQueue(
            editor,
            "Contractions",
            unsure,
            f"{news} What does “{{}}” stand for?",
            lambda place: [words.replacing(text) for text in readings(place.token)],
            f"{news} No others are left." if count else "There are no contractions.",
        )
        words.start()

    editor.window.jobs.start("Finding contractions", work, done, owner=editor)
