"""The Review menu's check of the whole file, and its safe fixes."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from ...core.checks import Finding, Rule, check, segment_findings
from ...core.checks.fixes import excerpts, fixing, still_there
from ...core.edit import Edit
from ...core.errors import EditError
from ...core.listening import Entry
from ...core.model import Segment
from ...core.progress import Progress
from ...core.text import clean
from ...core.transcript import Transcript
from ...storage.dictionaries import DictionaryError, load_speller
from ...widgets.dialogs.fixes import FixesDialog
from ...widgets.dialogs.picker import Picker
from ..commands import Menu
from ..editor import Editor
from ..listening import Answer, Task

menu = Menu("Review", first_group=10)
_MANY = 3000


@menu.command("Check the whole file…")
def check_file(editor: Editor) -> None:
    _check(editor, _choose, spelling=True)


@menu.command("Fix all that is safe…")
def fix_all(editor: Editor) -> None:
    editor.check_writable()
    _check(editor, _preview, spelling=False)


def _check(editor: Editor, then: Callable[[Editor, list[Finding]], None], spelling: bool) -> None:
    editor.space.text.finish_composing()
    segments, profile = list(editor.transcript.segments), editor.conventions.profile
    duration, folder, known = (
        editor.view.recording.duration,
        editor.document.path.parent,
        editor.conventions.speller,
    )

    def work(progress: Progress) -> list[Finding]:
        speller = known if spelling else None
        if spelling and profile.dictionary and not speller:
            # It may still be loading. If it is missing, a banner has said so.
            with suppress(DictionaryError):
                speller = load_speller(profile.dictionary, folder)
        return check(Transcript(segments), profile, duration, speller, progress)

    editor.window.jobs.start("Checking", work, partial(then, editor), owner=editor)


def _choose(editor: Editor, findings: list[Finding]) -> None:
    title = editor.conventions.profile.title
    if not findings:
        editor.window.banners.say(f"No findings under {title}.", topic="queue")
        return
    counts = Counter(finding.rule for finding in findings)
    safe = Counter(finding.rule for finding in findings if finding.fix is not None)
    groups = [("All findings", "", list(counts))]
    groups += [(rule.label, rule.severity, [rule]) for rule in Rule if counts[rule]]
    rows = [
        [name, severity, *(f"{sum(table[rule] for rule in rules):,}" for table in (counts, safe))]
        for name, severity, rules in groups
    ]
    headings = ["Rule", "Severity", "Findings", "Safe to fix"]
    note = f"Checked by {title}. Choose what to go through."
    # With one rule, "all" is that rule, and there is nothing to choose.
    row = Picker(editor.window, "Findings", headings, rows, note).pick() if len(counts) > 1 else 1
    if row is not None:
        name, _, rules = groups[row]
        done, arrive = Answer("Done", partial(_seen, editor)), partial(_arrive, editor, rules)

        def make() -> Task:
            return Task(name, "", _entries(findings, rules), done, typing=True, arrived=arrive)

        editor.listening.prepare(name, make) if len(findings) > _MANY else editor.listening.start(make())


def _entries(findings: list[Finding], rules: list[Rule]) -> list[Entry]:
    return [Entry.of(f.segment, f.message, detail=f) for f in findings if f.rule in rules]


def _findings_of(editor: Editor, segment: Segment) -> list[Finding]:
    profile, speller = editor.conventions.profile, editor.conventions.speller
    return segment_findings(editor.transcript, profile, segment, editor.view.recording.duration, speller)


def _present(editor: Editor, entry: Entry) -> Finding | None:
    """An entry's finding in the text as it is now, which fixes and typing may have shifted."""
    earlier: Finding = entry.detail
    segment = editor.transcript.by_id.get(earlier.segment.id)
    if segment is None:
        return None
    if earlier.rule is Rule.SPELLING and not editor.conventions.speller:
        # The dictionary is being read, so the word cannot be judged again yet.
        return earlier if segment.text == earlier.segment.text else earlier._replace(characters=None)
    return still_there(earlier, _findings_of(editor, segment))


def _arrive(editor: Editor, rules: list[Rule], entry: Entry) -> None:
    listening, queue = editor.listening, editor.listening.queue
    if entry.segment_id != entry.detail.segment.id:
        # The second half of a split has joined the queue, and has findings of its own.
        if own := _entries(_findings_of(editor, editor.current), rules):
            queue.entries[queue.index] = own[0]
            for later in reversed(own[1:]):
                queue.insert(later)
            listening.go(queue.index)
        else:
            queue.mark(queue.index, "Put right")
            listening.advance()
        return
    if finding := _present(editor, entry):
        fix = "" if finding.fix is None else f"\nSafe fix: {excerpts(finding, 12)[1]}"
        answers = [] if finding.fix is None else [Answer("Fix", partial(_fix_one, editor))]
        listening.ask(f"{finding.severity.capitalize()}: {finding.message}{fix}", answers)
        if finding.characters:
            # The text box leaves out the direction marks that an imported text may hold.
            editor.space.text.select(*(len(clean(finding.segment.text[:at])) for at in finding.characters))
    elif queue.answers[queue.index]:
        listening.ask("This has been put right.", [])
    else:
        # One correction, or all the safe fixes at once, may have settled many entries.
        index: int | None = queue.index
        while index is not None and _settled(editor, queue.entries[index]):
            queue.index = index
            queue.mark(index, "Put right")
            index = queue.next_open()
        listening.advance()


def _settled(editor: Editor, entry: Entry) -> bool:
    return entry.segment_id == entry.detail.segment.id and not _present(editor, entry)


def _seen(editor: Editor, entry: Entry) -> bool:
    """A split moves to its second half without showing that half's findings, so the next key shows them."""
    if entry.segment_id != entry.detail.segment.id:
        editor.listening.go(editor.listening.queue.index)
        return False
    return True


def _fix_one(editor: Editor, entry: Entry) -> bool:
    if not _seen(editor, entry):
        return False
    if finding := _present(editor, entry):
        if finding.fix is None:
            raise EditError("There is no safe fix for this. Correct it yourself.")
        editor.do("fix", fixing([finding]))
    return True


def _preview(editor: Editor, findings: list[Finding]) -> None:
    # The user may have typed on while the check ran.
    present = editor.transcript.by_id
    fixable = [f for f in findings if f.fix is not None and present.get(f.segment.id) == f.segment]
    if not fixable:
        editor.window.status.say("There is nothing that is safe to fix.")
    elif chosen := FixesDialog(editor.window, fixable).chosen():

        def tell(edit: Edit) -> None:
            editor.window.status.say(f"Fixes made: {len(chosen):,}. Segments changed: {len(edit.added):,}.")
            editor.listening.go(editor.listening.queue.index)

        editor.change("safe fixes", lambda _: fixing(chosen), tell)
