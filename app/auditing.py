"""Takes an auditor through clips and questions. Where the clips and judgments are kept is the caller's."""

import time
from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, datetime
from functools import partial
from typing import TYPE_CHECKING

from msgspec.structs import replace
from PyQt6.QtCore import QObject

from ..audio.recording import Recording
from ..core.errors import EditError, TurnscribeError
from ..core.questionnaire import Clip, Judgment, Question, Questionnaire
from ..core.text import clean
from ..storage.audits import FolderAudit
from ..widgets.audit_page import AuditPage
from ..widgets.timers import delay
from .actions.play import SKIP
from .audit_sounds import ClipPlayer, Sound, open_sounds

if TYPE_CHECKING:
    from .window import MainWindow

Keeper = Callable[[Judgment], object]


def start_audit(
    window: "MainWindow",
    questionnaire: Questionnaire,
    clips: Sequence[Clip],
    answered: Iterable[Judgment],
    on_judgment: Keeper,
    on_finished: Callable[[], object],
    on_change: Keeper | None = None,
    auditor: str = "",
) -> "Auditing":
    """Shows the first of `clips` that has no complete judgment among `answered`.

    `on_judgment` gets each complete judgment, and a later one replaces it if the auditor goes back.
    `on_change` gets every state of a judgment, from the clip's arrival on. Either may refuse with a
    `TurnscribeError`, and the question then stays. `on_finished` is called whenever no clip is left;
    the page stays until `window.set_auditing(None)`.
    """
    auditor = auditor or window.settings.annotator
    auditing = Auditing(window, questionnaire, clips, answered, on_judgment, on_finished, on_change, auditor)
    window.set_auditing(auditing)
    auditing.move_on()
    return auditing


class Auditing(QObject):
    def __init__(
        self,
        window: "MainWindow",
        questionnaire: Questionnaire,
        clips: Sequence[Clip],
        answered: Iterable[Judgment],
        on_judgment: Keeper,
        on_finished: Callable[[], object],
        on_change: Keeper | None,
        auditor: str,
    ) -> None:
        super().__init__(window)
        self.window, self.questionnaire, self.auditor = window, questionnaire, auditor
        self._on_judgment, self._on_finished, self._on_change = on_judgment, on_finished, on_change
        self.clips = {clip.id: clip for clip in clips}
        self.judgments = {each.clip: each for each in answered if each.clip in self.clips}
        """With the most recently changed last."""
        self.clip: Clip | None = None
        self.source: FolderAudit | None = None
        """None for a team's kit."""
        self._waiting = {clip.id: clip for clip in clips if self._question_for(clip)}
        self._heard = {id for id, each in self.judgments.items() if each.answers}
        self._since = time.monotonic()
        self.page = AuditPage(questionnaire.title, questionnaire.instructions)
        self.sound = sound = ClipPlayer(self, window.output)
        self.commands: dict[str, Callable[[], object]] = {
            "play_pause": sound.play_or_pause,
            "replay": partial(sound.play, 0),
            "skip_back": lambda: sound.play(sound.now - SKIP),
            "skip_forward": lambda: sound.play(sound.now + SKIP),
            "cursor_left": lambda: sound.choose((sound.index - 1) % max(1, len(sound.sounds))),
            "cursor_right": lambda: sound.choose((sound.index + 1) % max(1, len(sound.sounds))),
            "undo": self._go_back,
            "enter": self._enter,
            "next_segment": self._skip,
            "switch_pane": self._switch_pane,
            "save": self._keep_comment,
            "close": partial(window.set_auditing, None),
        }
        """What the editor's commands, and so their keys, do on this page."""
        self._typing = delay(self, 400, self._keep_comment)
        self.page.comment.textEdited.connect(lambda: self._typing.start())
        self.page.answered.connect(lambda value: window.attempt(partial(self.answer, value)))
        self.page.sounds.tabBarClicked.connect(sound.choose)
        self.page.waveform.sought.connect(sound.seek)
        sound.changed.connect(self._show_sound)

    @property
    def question(self) -> Question | None:
        return self._question_for(self.clip) if self.clip else None

    @property
    def obstacle(self) -> str:
        """Why no answer is taken now."""
        if not (self.clip and self.sound.sounds):
            return "The clip is being opened." if self.clip else ""
        if not all(sound.duration for sound in self.sound.sounds):
            return f"It cannot be judged. {self.window.menus.key('next_segment')} skips it."
        if self.questionnaire.hear_all and self.sound.unheard and self.clip.id not in self._heard:
            whole = "each clip" if len(self.clip.paths) > 1 else "the clip"
            return f"Hear {whole} from start to end before you answer."
        return ""

    def answer(self, value: str) -> None:
        if not (self.clip and (question := self.question)):
            return
        if obstacle := self.obstacle:
            raise EditError(obstacle)
        self._heard.add(self.clip.id)
        self._keep(self.clip, self._answers(self.clip) | {question.name: value})
        self._ask() if self.question else self.move_on()

    def move_on(self) -> None:
        self._show_clip(next(iter(self._waiting.values()), None))
        if not self._waiting:
            self._on_finished()

    def resume(self) -> None:
        self._since = time.monotonic()
        self.page.focus_answers()

    def pause(self) -> None:
        self.sound.stop()
        self._keep_comment()

    def close(self) -> None:
        self.pause()
        self.window.jobs.abandon(self)
        self.sound.close()
        self.page.deleteLater()
        self.deleteLater()

    def _answers(self, clip: Clip) -> dict[str, str]:
        return self.judgments[clip.id].answers if clip.id in self.judgments else {}

    def _question_for(self, clip: Clip) -> Question | None:
        return self.questionnaire.next_question(self._answers(clip), bool(clip.reference))

    def _keep(self, clip: Clip, answers: dict[str, str]) -> None:
        """Nothing changes here unless the caller has stored it."""
        before, now = self.judgments.get(clip.id, Judgment(clip.id, "")), time.monotonic()
        judgment = replace(
            before,
            auditor=self.auditor,
            answers=answers,
            comment=clean(self.page.comment.text()).strip() if clip is self.clip else before.comment,
            facts=({"reference": clip.reference} if clip.reference else {}) | clip.facts,
            time=datetime.now(UTC).isoformat(timespec="seconds"),
            seconds=round(before.seconds + (now - self._since) * (clip is self.clip), 2),
        )
        if self._on_change:
            self._on_change(judgment)
        if self.questionnaire.next_question(answers, bool(clip.reference)) is None:
            self._on_judgment(judgment)
            self._waiting.pop(clip.id, None)
        elif clip.id not in self._waiting:
            self._waiting = {clip.id: clip} | self._waiting
        self.judgments.pop(clip.id, None)
        self.judgments[clip.id], self._since = judgment, now

    def _keep_comment(self) -> None:
        self._typing.stop()
        if self.clip and self.page.comment.isModified():
            try:
                self._keep(self.clip, self._answers(self.clip))
            except (TurnscribeError, OSError) as error:
                self.window.jobs.report(error)

    def _go_back(self) -> None:
        """Takes back this clip's last answer, or else the last one given."""
        self._keep_comment()
        latest = [*([self.clip] if self.clip else []), *(self.clips[id] for id in reversed(self.judgments))]
        if not (clip := next((clip for clip in latest if self._answers(clip)), None)):
            raise EditError("There is no answer to take back.")
        *kept, (_, last) = self._answers(clip).items()
        self._keep(clip, dict(kept))
        if clip is not self.clip:
            self._show_clip(clip)
        self._ask(last)
        self.window.status.say(f"Taken back: {last}")

    def _skip(self) -> None:
        if self.clip:
            self._keep_comment()
            self._waiting[self.clip.id] = self._waiting.pop(self.clip.id)
            self.move_on()
            self.window.status.say("Skipped. It comes again at the end.")

    def _enter(self) -> None:
        if self.page.comment.hasFocus():
            self._switch_pane()
        elif self.question and not self.question.answers:
            self.answer(clean(self.page.typed.text()).strip())

    def _switch_pane(self) -> None:
        self._keep_comment()
        self.page.focus_answers() if self.page.comment.hasFocus() else self.page.comment.setFocus()

    def _show_clip(self, clip: Clip | None) -> None:
        self.window.jobs.abandon(self)
        self._typing.stop()
        self.clip, self._since = clip, time.monotonic()
        self.sound.set_sounds()
        self.page.comment.setText(
            self.judgments[clip.id].comment if clip and clip.id in self.judgments else ""
        )
        name = clip.id if clip and not self.questionnaire.blind else ""
        self.page.name.setText("   ·   ".join(filter(None, [f"Auditor: {self.auditor}", name])))
        self._ask()
        if clip:
            work = partial(open_sounds, clip, bool(self.questionnaire.pairs))
            self.window.jobs.start("Opening the clip", work, self._opened, owner=self)
            if clip.id not in self.judgments:
                # Stored before it sounds, so that an utterance counts as met even if it is never judged.
                self._keep(clip, {})

    def _opened(self, opened: tuple[Recording, list[Sound]]) -> None:
        self.sound.set_sounds(*opened)
        self.sound.player.device = self.window.settings.device
        if self.window.settings.autoplay and self.page.isVisible():
            self.sound.play(0)

    def _ask(self, typed: str = "") -> None:
        page, clip, question = self.page, self.clip, self.question
        page.show_progress(len(self.clips) - len(self._waiting), len(self.clips))
        if clip and question:
            page.ask(question.wording(clip.facts), question.answers, typed)
        else:
            page.ask("Every clip is judged.", None)
        given = self._answers(clip).items() if clip else ()
        page.given.setText("\n".join(f"{name.replace('_', ' ')}: {value}" for name, value in given))
        self._show_sound()

    def _show_sound(self) -> None:
        page, player, sound = self.page, self.sound, self.sound.sound
        page.show_sounds([each.label + " ✓" * each.played_through for each in player.sounds], player.index)
        if sound:
            page.waveform.show_sound(sound.envelope, sound.duration, player.now, sound.heard)
        else:
            page.waveform.show_sound(None, 0, 0, [])
        problem = next(filter(None, (each.problem for each in player.sounds)), "")
        if problem and self.questionnaire.blind:
            # The reason names the file.
            problem = "The audio file is missing or damaged."
        problem, obstacle = problem or player.player.problem, self.obstacle
        page.note.setText(f"⚠ {problem} {obstacle}" if problem else obstacle or " ")
        for button in page.buttons:
            button.setEnabled(not obstacle)
        self.window.toolbar.refresh()
