"""The window's side of a team: database work as jobs, assignments opened in their mode, and the outbox."""

import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from PyQt6.QtCore import QObject
from PyQt6.QtWidgets import QLineEdit

from ..core.errors import EditError
from ..core.model import replace
from ..core.progress import Progress
from ..core.questionnaire import Judgment
from ..storage.assignments import Desk, Judged, Letter, Ticket
from ..storage.questionnaires import load_questionnaire
from ..team.errors import LoginRefused, Unreachable
from ..widgets.dialogs.form import Form
from ..widgets.timers import delay
from .actions.passes import review_task
from .auditing import Auditing, start_audit
from .editor import Editor
from .opening import close_document, open_paths

if TYPE_CHECKING:
    from ..team.team import Team
    from .window import MainWindow

RETRY_SECONDS = 10
Result = TypeVar("Result")


def teamwork(window: "MainWindow") -> "Teamwork":
    return window.findChild(Teamwork) or Teamwork(window)


class Teamwork(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window = window
        self._team: Team | None = None
        self._password: str | None = None
        self._editor: Editor | None = None
        self._kit: tuple[Auditing, Ticket] | None = None
        # Letters must arrive in order, so only one thread sends them.
        self._turn = threading.Lock()
        self._sending = False
        self.retry = delay(self, RETRY_SECONDS * 1000, self.send)
        window.jobs.delivered.connect(self._notice_editor)
        if window.settings.team and self.desk.waiting():
            self.retry.start()

    @property
    def desk(self) -> Desk:
        settings = self._window.settings
        if not settings.team:
            raise EditError("Choose Team ▸ Join a team first.")
        return Desk(settings.team, settings.team_name)

    @property
    def in_view(self) -> Ticket | None:
        """The assignment that the window shows."""
        window, desk = self._window, self.desk
        if window.audit_in_view:
            return self._kit[1] if self._kit and self._kit[0] is window.auditing else None
        return window.editor and desk.ticket_for(window.editor.document.path)

    def join(self, address: str, name: str, create: bool, password: str | None = None) -> None:
        window = self._window

        def work(_: Progress) -> "Team":
            from ..team.team import Team

            return (Team.create if create else Team.open)(address, name or None, password)

        def done(team: "Team") -> None:
            self._team, self._password = team, None
            window.settings.team, window.settings.team_name = team.address, team.me.name
            window.settings.save()
            step = ("Add a person…", "team_person") if create else ("Next assignment", "next_assignment")
            self.say(f"You are {team.me.name} in {team.address}.", *step)
            self.send()

        def failed(error: Exception) -> None:
            if not isinstance(error, LoginRefused):
                window.jobs.report(error)
            elif typed := self._ask_password(error):
                self.join(address, name, create, typed)

        window.jobs.start("Joining the team", work, done, failed, window)

    def run(
        self, title: str, work: Callable[["Team", Progress], Result], done: Callable[[Result], object]
    ) -> None:
        _ = self.desk
        self._start(title, lambda progress: work(self._connect(), progress), done)

    def say(self, news: str, offer: str = "", command: str = "") -> None:
        offers = {offer: partial(self._window.run, command)} if offer else {}
        self._window.banners.say(news, offers=offers, topic="team")

    def take_next(self) -> None:
        desk, troubles = self.desk, []

        def work(_: Progress) -> Ticket | None:
            from ..team.errands import take_next

            with self._turn:
                return take_next(self._connect, desk, troubles)

        def done(ticket: Ticket | None) -> None:
            self.send()
            if troubles:
                # Opening would clear the banner before it is read.
                self._window.show_problem(" ".join(troubles))
            elif ticket is None:
                self.say("There is nothing for you in your languages at the moment.")
            elif ticket.questionnaire:
                self._open_kit(desk, ticket)
            elif (editor := self._window.editor) and editor.document.path == desk.working_copy(ticket):
                self._begin(editor, ticket)
            else:
                open_paths(self._window, [desk.working_copy(ticket), *map(Path, ticket.audio)])

        self._start("Fetching the next assignment", work, done)

    def end(self, ticket: Ticket, letter: Letter, news: str) -> None:
        """Saves and closes the assignment. Once its letter is on disk, nothing can lose it."""
        window = self._window
        if self._kit == (window.auditing, ticket):
            window.set_auditing(None)
        elif self.in_view == ticket and (editor := window.editor):
            if editor.document.dirty:
                editor.saving.start()
            if not close_document(window):
                return
        self.desk.post(letter)
        self.say(news, "Next assignment", "next_assignment")
        self.send()

    def send(self) -> None:
        window, desk = self._window, self.desk
        if self._sending:
            return
        if not desk.waiting():
            window.banners.clear("outbox")
            return

        def work(_: Progress) -> list[str]:
            from ..team.errands import send

            with self._turn:
                return send(self._connect(), desk)

        def done(troubles: list[str]) -> None:
            self._sending = False
            if troubles:
                window.show_problem(" ".join(troubles))
            self.send()

        def failed(error: Exception) -> None:
            self._sending = False
            if isinstance(error, LoginRefused):
                offers = {"Log in…": lambda: self._log_in(error) and self.send()}
                window.banners.say("Your work waits to be sent to the team.", True, offers, "outbox")
            elif isinstance(error, Unreachable):
                news = (
                    "The team's database cannot be reached. Your work waits here, and goes once it is back."
                )
                window.banners.say(news, topic="outbox")
                self.retry.start()
            else:
                window.jobs.report(error)

        self._sending = True
        window.jobs.start("Sending your work", work, done, failed, window)

    def _connect(self) -> "Team":
        from ..team.team import Team

        settings = self._window.settings
        team = self._team = self._team or Team.open(settings.team, settings.team_name, self._password)
        return team

    def _start(
        self, title: str, work: Callable[[Progress], Result], done: Callable[[Result], object]
    ) -> None:
        def failed(error: Exception) -> None:
            if not isinstance(error, LoginRefused):
                self._window.jobs.report(error)
            elif self._log_in(error):
                self._start(title, work, done)

        self._window.jobs.start(title, work, done, failed, self._window)

    def _log_in(self, refusal: Exception) -> bool:
        self._team, self._password = None, self._ask_password(refusal)
        return bool(self._password)

    def _ask_password(self, refusal: Exception) -> str | None:
        form = Form(self._window, "Log in", f"{refusal}\nThe password is forgotten when you quit.")
        field = form.add("&Password", QLineEdit())
        field.setEchoMode(QLineEdit.EchoMode.Password)
        return field.text() if form.ask() else None

    def _notice_editor(self) -> None:
        """However a working copy was opened, it is worked on in its own mode and under the team's name."""
        editor, settings = self._window.editor, self._window.settings
        if editor is not self._editor:
            self._editor = editor
            if editor and settings.team and (ticket := self.desk.ticket_for(editor.document.path)):
                self._begin(editor, ticket)

    def _begin(self, editor: Editor, ticket: Ticket) -> None:
        window = self._window
        window.settings.annotator = window.settings.team_name
        window.run(f"mode_{ticket.mode.lower()}")
        if ticket.mode == "Adjudicate":
            window.run("resume_adjudication")
        for review in editor.conventions.profile.passes:
            if ticket.mode == "Review" and review.name == ticket.stage:
                editor.listening.start(review_task(editor, review, editor.view.rows))
        self.say(f"You have {ticket.title}, as {window.settings.team_name}.", "Hand in", "hand_in")

    def _open_kit(self, desk: Desk, ticket: Ticket) -> None:
        def judged(judgment: Judgment) -> None:
            desk.post(Judged(judgment))
            if not self.retry.isActive():
                self.send()

        def finished() -> None:
            self.say("Every clip of the kit is judged.", "Hand in", "hand_in")

        window = self._window
        window.set_auditing(None)
        window.banners.clear("team")
        # A file's name could tell a distractor from a target.
        questions = replace(load_questionnaire(ticket.questionnaire), blind=True)
        made, keep = desk.judgments(ticket).values(), partial(desk.keep, ticket)
        page = start_audit(window, questions, ticket.clips, made, judged, finished, keep, desk.person)
        self._kit = page, ticket
