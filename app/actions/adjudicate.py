"""The Adjudicate menu."""

import random
from collections.abc import Callable
from operator import attrgetter
from pathlib import Path

from PyQt6.QtWidgets import QCheckBox, QFileDialog

from ...core.adjudication import records
from ...core.adjudication.comparison import Comparison
from ...core.adjudication.differences import Difference, Sort
from ...core.adjudication.records import SETUP, Choice, How, Setup, Version
from ...core.adjudication.result import settling, undecided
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
    session = Transcript(channels=transcript.channels.values())

    def read(copy: Transcript) -> Edit:
        taken = {own.name for own in ours}
        versions = [replace(v, name=distinct(v.name, taken)) for v in read_versions(session, paths)]
        return records.beginning(copy, ours + versions, setup)

    def begin(edit: Edit) -> None:
        channels = tuple(
            channel for number, channel in session.channels.items() if number not in transcript.channels
        )
        editor.do("compare versions", Edit(edit.removed, edit.added + channels))
        resume_adjudication(editor)

    editor.prepare("Reading the versions", read, begin)


@menu.command("Go through the undecided")
def resume_adjudication(editor: Editor) -> None:
    mode = editor.adjudication
    mode.when_ready(lambda comparison: mode.deciding.go_through(undecided(comparison, mode.decisions)))
    editor.window.banners.clear("adjudication")
    editor.window.banners.clear("empty")
    editor.switch_mode(MODE)


def _sorts(comparison: Comparison, editor: Editor) -> dict[Sort | None, str]:
    left = undecided(comparison, editor.adjudication.decisions)
    counts = {sort: sum(difference.sort is sort for difference in left) for sort in Sort}
    return {
        None: f"All ({len(left):,} undecided)",
        **{sort: f"{sort.capitalize()} ({n:,})" for sort, n in counts.items()},
    }


@menu.command("Filter and order the differences…")
def filter_differences(editor: Editor) -> None:
    def choose(comparison: Comparison) -> None:
        form, decisions = Form(editor.window, "Go through the differences"), editor.adjudication.decisions
        sort = form.choice("&Kind", _sorts(comparison, editor), None)
        order = form.choice("O&rder", {False: "By time", True: "Most versions in disagreement first"}, False)
        which = form.choice("&Hear", {0: "The undecided", 1: "Those too that a vote filled in", 2: "All"}, 0)
        if not form.ask():
            return
        again = ((), (How.VOTE,), tuple(How))[which.currentData()]
        chosen = [d for d in comparison.differences if sort.currentData() in (None, d.sort)]
        chosen = [d for d in chosen if d.key not in decisions or decisions[d.key].how in again]
        editor.adjudication.deciding.go_through(
            sorted(chosen, key=lambda d: -d.dissenters) if order.currentData() else chosen
        )

    editor.adjudication.when_ready(choose)


@menu.command("Type the truth, from a version's", "0")
def type_truth(editor: Editor) -> None:
    editor.adjudication.deciding.type_truth()


menu.separator()


def _settle(
    editor: Editor, comparison: Comparison, pick: Callable[[Difference], int | None], how: How
) -> None:
    mode = editor.adjudication
    chosen = settling(comparison, mode.decisions, pick)
    editor.listening.stop()
    mode.deciding.decide(
        f"settle {how}", [(difference, Choice.VERSION, n, "") for difference, n in chosen], how
    )
    left = len(undecided(comparison, mode.decisions))
    editor.window.banners.say(f"{len(chosen):,} settled {how}; {left:,} undecided.", topic="queue")


@menu.command("Settle a kind in bulk…")
def settle_in_bulk(editor: Editor) -> None:
    def choose(comparison: Comparison) -> None:
        form = Form(editor.window, "Settle a kind in bulk", "Only undecided differences are settled.")
        sort = form.choice(
            "&Kind", {s: text for s, text in _sorts(comparison, editor).items() if s}, Sort.MARKUP
        )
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


def _may_finish(editor: Editor, comparison: Comparison) -> bool:
    left = len(undecided(comparison, editor.adjudication.decisions))
    question = (
        f"{left:,} differences are undecided. Their segments can be marked as not adjudicated and not scored."
    )
    return not left or bool(ask(editor.window, question, "Mark them"))


@menu.command("Write the results…")
def write_adjudication(editor: Editor) -> None:
    def write(comparison: Comparison) -> None:
        if not _may_finish(editor, comparison):
            return
        home, window = editor.document.path.parent, editor.window
        suggested = str(home / f"{editor.document.title}-adjudicated")
        if not (name := QFileDialog.getSaveFileName(window, "A new folder for the results", suggested)[0]):
            return
        if Path(name).exists():
            raise EditError(f"{Path(name).name} exists already. Choose a new name.")
        document, decisions = Transcript.of(editor.transcript.items()), dict(editor.adjudication.decisions)
        window.jobs.start(
            "Writing the results",
            lambda _: write_results(Path(name), document, comparison, decisions, home),
            lambda summary: window.banners.say(f"Wrote {name}. {summary}", topic="queue"),
        )

    editor.adjudication.when_ready(write)


@menu.command("Make the result this transcript")
def adopt_result(editor: Editor) -> None:
    def adopt(comparison: Comparison) -> None:
        if _may_finish(editor, comparison):
            result = resolved_transcript(editor.transcript, comparison, editor.adjudication.decisions)
            editor.switch_mode("Transcribe")
            editor.do("take the adjudicated result", importing.replacing(editor.transcript, result))

    editor.adjudication.when_ready(adopt)
