"""The Review menu's checks that go by the transcript: who spoke, and the uncertain words."""

import random
from functools import partial

from ...core import segmenting
from ...core.errors import EditError
from ...core.listening import Entry
from ...core.markup import Part, tokenize
from ...core.model import Kind, Segment, Speaker
from ...core.profile import Meaning, Profile
from ...core.progress import Progress
from ...widgets.dialogs.form import Form
from ...widgets.dialogs.picker import Picker
from ..commands import Menu
from ..editor import Editor
from ..listening import Answer, Task

menu = Menu("Review", first_group=20)


def ask_who(editor: Editor, title: str) -> str | None:
    speakers = editor.transcript.ordered_speakers()
    row = Picker(editor.window, title, ["Speaker", "Key"], [[s.name, str(s.number)] for s in speakers]).pick()
    return None if row is None else speakers[row].name


@menu.command("Verify a speaker…")
def verify_speaker(editor: Editor) -> None:
    transcript, current = editor.transcript, editor.view.current
    said = {s.name: transcript.lanes.get((s.name, Kind.SPEECH), []) for s in transcript.ordered_speakers()}
    names = {name: f"{name} ({len(segments):,})" for name, segments in said.items() if segments}
    if not names:
        raise EditError("No speaker has any segments yet.")
    form = Form(editor.window, "Verify a speaker")
    who = form.choice("&Speaker", names, current.speaker if current else editor.view.speaker)
    sizes = {0: "All segments"} | {size: f"{size} segments at random" for size in (5, 10, 20, 50, 100)}
    sample = form.choice("&Hear", sizes, 0)
    if not form.ask():
        return
    name, size = who.currentData(), sample.currentData()
    segments = said[name]
    if 0 < size < len(segments):
        segments = [segments[index] for index in sorted(random.sample(range(len(segments)), size))]

    editor.listening.start(
        Task(
            "Speaker verification",
            f"Is this {name}? If not, press the number of who it is.",
            [Entry.of(segment) for segment in segments],
            Answer("Right"),
            speaker_answers(editor),
        )
    )


def speaker_answers(editor: Editor, likely: Speaker | None = None) -> list[Answer | None]:
    """A digit for each speaker. Where the digits run out, the `likely` one borrows 8."""
    transcript = editor.transcript

    def give(to: str | None, _: Entry) -> bool:
        if to := to or ask_who(editor, "Give to a speaker"):
            if to not in transcript.speakers:
                raise EditError(f"There is no longer a speaker called {to}.")
            editor.work("change speaker", segmenting.reassign(transcript, [editor.current], to))
        return bool(to)

    answers = {s.number: Answer(s.name, partial(give, s.name)) for s in transcript.ordered_speakers()}
    if max(answers, default=0) > 9:
        if likely and likely.number > 8:
            answers[8] = answers[likely.number]
        answers[9] = Answer("Another speaker…", partial(give, None))
    return [answers.get(number) for number in range(1, 10)]


def _uncertain(profile: Profile, segment: Segment) -> list[tuple[int, int]]:
    """The words within each pair of uncertainty marks, or the marks themselves where there are no words."""
    found: list[tuple[int, int]] = []
    opened = None
    for token in tokenize(profile, segment.text):
        within = any(tag.meaning == Meaning.UNCERTAIN for tag in token.inside)
        if within and opened:
            found[-1] = (token.start if found[-1][0] == opened.start else found[-1][0], token.end)
        elif token.part in (Part.OPEN, Part.ALONE) and token.means(Meaning.UNCERTAIN):
            found.append((token.start, token.end))
            opened = token
    return found


@menu.command("Hear all (( )) regions")
def hear_uncertain(editor: Editor) -> None:
    profile, rows = editor.conventions.profile, list(editor.view.rows)

    def select(entry: Entry) -> None:
        # Correcting one region moves or removes it, so the rest are counted from the end of the text.
        found = _uncertain(profile, segment) if (segment := editor.view.current) else []
        if found:
            editor.space.text.select(*found[max(-len(found), entry.detail)])

    def start(entries: list[Entry]) -> None:
        question = "Can you make it out now? Correct it in place."
        nothing = "Nothing is marked as uncertain."
        editor.listening.start(
            Task(
                "Uncertain words",
                question,
                entries,
                Answer("Done"),
                typing=True,
                nothing=nothing,
                arrived=select,
            )
        )

    def search(progress: Progress) -> list[Entry]:
        entries = []
        for done, segment in enumerate(rows):
            progress(done / len(rows))
            found = _uncertain(profile, segment)
            entries += [
                Entry.of(segment, segment.text[slice(*characters)], detail=index - len(found))
                for index, characters in enumerate(found)
            ]
        return entries

    editor.window.jobs.start("Finding uncertain words", search, start, owner=editor)
