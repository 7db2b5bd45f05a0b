"""The Adjudicate menu."""

import random
from collections import Counter
from collections.abc import Callable
from operator import attrgetter
from pathlib import Path

from PyQt6.QtWidgets import QCheckBox, QFileDialog

from ...core.adjudication import records
from ...core.adjudication.comparison import Comparison
from ...core.adjudication.differences import Difference, Sort
from ...core.adjudication.records import SETUP, Choice, How, Setup, Version
from ...core.adjudication.result import settling
from ...core.edit import Edit
from ...core.errors import EditError
from ...core.model import Kind, replace
from ...core.time import from_seconds, to_seconds
from ...core.transcript import Transcript
from ...storage import importing
from ...storage.adjudication import read_versions
from ...storage.adjudication_results import resolved_transcript, write_results
from ...storage.channel_names import distinct
from ...widgets.dialogs.form import Form, ask
from ..commands import Menu
from ..deciding import MODE
from ..editor import Editor
from .file import choose_files

menu = Menu("Adjudicate")


def _ask_setup(form: Form, setup: Setup) -> Setup | None:
    tolerance = form.number("&Boundaries differ beyond", to_seconds(setup.tolerance), 0, 60, "s", 2)
    blind = form.add("", QCheckBox("B&lind: hide and shuffle which version is which"))
    blind.setChecked(setup.blind)
    return (
        replace(setup, tolerance=from_seconds(tolerance.value()), blind=blind.isChecked())
        if form.ask()
        else None
    )


@menu.command("Compare versions…")
def compare_versions(editor: Editor) -> None:
    editor.check_writable()
    window, transcript = editor.window, editor.transcript
    if not (paths := choose_files(window, "Choose the versions to compare")):
        return
    made = len(records.decisions_in(transcript))
    note = (
        f"This starts afresh: the {made:,} decisions made so far are put away, though Undo brings them back."
    )
    form = Form(window, "Compare versions", note if made else ", ".join(path.name for path in paths))
    own = QCheckBox("&Include the open transcript")
    if any(segment.kind == Kind.SPEECH for segment in transcript.segments):
        form.add("", own).setChecked(len(paths) == 1)
    if (setup := _ask_setup(form, Setup(seed=random.getrandbits(32)))) is None:
        return
    ours = [
        Version("open transcript", list(transcript.segments), transcript.ordered_speakers())
    ] * own.isChecked()

    def read(copy: Transcript) -> Edit:
        session, taken = Transcript(channels=copy.channels.values()), {own.name for own in ours}
        versions = [replace(v, name=distinct(v.name, taken)) for v in read_versions(session, paths)]
        gained = tuple(channel for number, channel in session.channels.items() if number not in copy.channels)
        return records.beginning(copy, ours + versions, setup).then(Edit(added=gained))

    editor.change("compare versions", read, lambda _: resume_adjudication(editor))


@menu.command("Go through the undecided")
def resume_adjudication(editor: Editor) -> None:
    mode = editor.adjudication
    mode.when_ready(lambda _: mode.deciding.go_through(mode.deciding.undecided))
    editor.window.banners.clear("adjudication")
    editor.window.banners.clear("empty")
    editor.switch_mode(MODE)


def _sorts(editor: Editor) -> dict[Sort | None, str]:
    left = editor.adjudication.deciding.undecided
    counts = dict.fromkeys(Sort, 0) | Counter(entry.detail.sort for entry in left)
    return {
        None: f"All ({len(left):,} undecided)",
        **{sort: f"{sort.capitalize()} ({n:,})" for sort, n in counts.items()},
    }


@menu.command("Filter and order the differences…")
def filter_differences(editor: Editor) -> None:
    def choose(comparison: Comparison) -> None:
        form, decisions = Form(editor.window, "Go through the differences"), editor.adjudication.decisions
        sort = form.choice("&Kind", _sorts(editor), None)
        order = form.choice("O&rder", {False: "By time", True: "Most versions in disagreement first"}, False)
        which = form.choice("&Hear", {0: "The undecided", 1: "Those too that a vote filled in", 2: "All"}, 0)
        if not form.ask():
            return
        again, kind = ((), (How.VOTE,), tuple(How))[which.currentData()], sort.currentData()
        chosen = [
            entry
            for key, entry in editor.adjudication.deciding.questions
            if kind in (None, entry.detail.sort) and (key not in decisions or decisions[key].how in again)
        ]
        editor.adjudication.deciding.go_through(
            sorted(chosen, key=lambda entry: -entry.detail.dissenters) if order.currentData() else chosen
        )

    editor.adjudication.when_ready(choose)


@menu.command("Type the truth, from a version's", "0")
def type_truth(editor: Editor) -> None:
    editor.adjudication.deciding.type_truth()


menu.separator()


def _settle(
    editor: Editor, comparison: Comparison, pick: Callable[[Difference], int | None], how: How
) -> None:
    deciding = editor.adjudication.deciding

    def settle(transcript: Transcript) -> Edit:
        chosen = settling(comparison, records.decisions_in(transcript), pick)
        return deciding.recording(transcript, [(d, Choice.VERSION, n, "") for d, n in chosen], how)

    def tell(edit: Edit) -> None:
        news = f"{len(edit.added):,} settled {how}; {len(deciding.undecided):,} undecided."
        editor.window.banners.say(news, topic="queue")

    editor.listening.stop()
    editor.change(f"settle {how}", settle, tell, len(comparison.differences))


@menu.command("Settle a kind in bulk…")
def settle_in_bulk(editor: Editor) -> None:
    def choose(comparison: Comparison) -> None:
        form = Form(editor.window, "Settle a kind in bulk", "Only undecided differences are settled.")
        sort = form.choice("&Kind", {s: text for s, text in _sorts(editor).items() if s}, Sort.MARKUP)
        version = form.choice("&Take", dict(enumerate(version.name for version in comparison.versions)), 0)
        if form.ask():
            kind, taken = sort.currentData(), version.currentData()
            _settle(
                editor, comparison, lambda difference: taken if difference.sort == kind else None, How.BULK
            )

    editor.adjudication.when_ready(choose)


@menu.command("Pre-fill majority votes")
def prefill_votes(editor: Editor) -> None:
    editor.adjudication.when_ready(
        lambda comparison: _settle(editor, comparison, attrgetter("majority"), How.VOTE)
    )


@menu.command("Speaker match, tolerance, blind…")
def adjudication_setup(editor: Editor) -> None:
    def choose(comparison: Comparison) -> None:
        form = Form(editor.window, "Comparison settings", "Differences that change need deciding again.")
        known, boxes = [speaker.name for speaker in comparison.base.transcript.ordered_speakers()], []
        for n, (version, lineup) in enumerate(zip(comparison.versions, comparison.lineups, strict=True)):
            for name, matched in (
                lineup.match.items() if n != comparison.base_index and lineup.has_speakers else ()
            ):
                options = {other: other for other in (*known, matched)} | {f"{name} (other)": "Someone else"}
                boxes.append(
                    (n, name, form.choice(f"{version.name}: {name} is".replace("&", "&&"), options, matched))
                )
        if (setup := _ask_setup(form, comparison.setup)) is None:
            return
        matches = [
            {name: box.currentData() for at, name, box in boxes if at == n}
            for n in range(len(comparison.versions))
        ]
        editor.do(
            "comparison settings",
            records.storing(editor.transcript, {SETUP: replace(setup, matches=matches)}),
        )
        resume_adjudication(editor)

    editor.adjudication.when_ready(choose)


menu.separator()


def _may_finish(editor: Editor) -> bool:
    left = len(editor.adjudication.deciding.undecided)
    question = (
        f"{left:,} differences are undecided. Their segments can be marked as not adjudicated and not scored."
    )
    return not left or bool(ask(editor.window, question, "Mark them"))


@menu.command("Write the results…")
def write_adjudication(editor: Editor) -> None:
    def write(comparison: Comparison) -> None:
        if not _may_finish(editor):
            return
        home, window = editor.document.path.parent, editor.window
        suggested = str(home / f"{editor.document.title}-adjudicated")
        if not (name := QFileDialog.getSaveFileName(window, "A new folder for the results", suggested)[0]):
            return
        if Path(name).exists():
            raise EditError(f"{Path(name).name} exists already. Choose a new name.")
        document, decisions = editor.transcript.copy(), dict(editor.adjudication.decisions)
        window.jobs.start(
            "Writing the results",
            lambda _: write_results(Path(name), document, comparison, decisions, home),
            lambda summary: window.banners.say(f"Wrote {name}. {summary}", topic="queue"),
        )

    editor.adjudication.when_ready(write)


@menu.command("Make the result this transcript")
def adopt_result(editor: Editor) -> None:
    def adopt(comparison: Comparison) -> None:
        def taking(transcript: Transcript) -> Edit:
            result = resolved_transcript(transcript, comparison, records.decisions_in(transcript))
            return importing.replacing(transcript, result)

        if _may_finish(editor):
            editor.switch_mode("Transcribe")
            editor.change("take the adjudicated result", taking, size=len(comparison.base.segments))

    editor.adjudication.when_ready(adopt)
