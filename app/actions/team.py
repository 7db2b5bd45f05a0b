"""The Team menu, for everyone."""

from typing import TYPE_CHECKING

from PyQt6.QtWidgets import QLineEdit

from ...core.errors import EditError
from ...storage.assignments import GiveBack, HandIn, Ticket
from ...widgets.dialogs.form import Form, ask
from ..commands import Menu
from ..editor import Editor
from ..teamwork import teamwork

if TYPE_CHECKING:
    from ...team.working_copies import Work
    from ..window import MainWindow

menu = Menu("Team")


@menu.command("Next assignment", on_window=True)
def next_assignment(window: "MainWindow") -> None:
    teamwork(window).take_next()


@menu.command("Hand in", on_window=True)
def hand_in(window: "MainWindow") -> None:
    from ...team.working_copies import finished_kit

    team = teamwork(window)
    if (ticket := team.in_view) is None:
        raise EditError("This is not an assignment. Team ▸ Next assignment opens yours.")
    if ticket.questionnaire:
        _post(window, ticket, finished_kit(team.desk, ticket).letter)
    elif window.editor:
        _hand_in_transcript(window.editor, ticket)


def _post(window: "MainWindow", ticket: Ticket, letter: HandIn) -> None:
    teamwork(window).end(ticket, letter, f"You have finished {ticket.title}.")


def _hand_in_transcript(editor: Editor, ticket: Ticket) -> None:
    from ...team.working_copies import finished_transcript

    editor.check_writable()
    editor.activity.record(editor.settings.annotator)
    window, snapshot = editor.window, editor.transcript.items()

    def done(work: "Work") -> None:
        if editor.transcript.items() != snapshot:  # They went on typing.
            _hand_in_transcript(editor, ticket)
            return
        letter = work.letter
        if work.edited:
            question = "The transcript differs from the result of your decisions. Which is to be handed in?"
            answer = ask(window, question, "The transcript", "The result")
            letter = {"The transcript": work.edited, "The result": letter}.get(answer or "")
        if letter and (not work.doubts or ask(window, "\n".join(work.doubts), "Hand in as it is")):
            _post(window, ticket, letter)

    window.jobs.start(
        "Checking the work", lambda _: finished_transcript(ticket, snapshot), done, owner=editor
    )


def _give_back(window: "MainWindow", problem: bool) -> None:
    team = teamwork(window)
    if (ticket := team.desk.in_hand) is None:
        raise EditError("You have no assignment.")
    fate = "waits for a supervisor" if problem or ticket.questionnaire else "goes to someone else"
    title = "Report a problem" if problem else "Skip the assignment"
    form = Form(window, title, f"You give back {ticket.title}, and it {fate}.")
    note = form.add("&What is wrong" if problem else "&Why, if you like", QLineEdit())
    if form.ask():
        team.end(ticket, GiveBack(ticket.id, problem, note.text()), f"You have given back {ticket.title}.")


@menu.command("Skip the assignment…", on_window=True)
def skip_assignment(window: "MainWindow") -> None:
    _give_back(window, problem=False)


@menu.command("Report a problem…", on_window=True)
def report_problem(window: "MainWindow") -> None:
    _give_back(window, problem=True)


menu = Menu("Team", first_group=90)


def _join(window: "MainWindow", title: str, usual: str, create: bool) -> None:
    note = "A team is a file that everyone can reach, or a database: postgresql://LOGIN@HOST/DATABASE"
    form, settings = Form(window, title, note), window.settings
    form.setMinimumWidth(640)
    address = form.add("&File or address", QLineEdit(usual))
    address.setPlaceholderText("/share/project/team.sqlite")
    name = form.add("Your &name", QLineEdit(settings.team_name or settings.annotator))
    address.textChanged.connect(lambda text: name.setEnabled("://" not in text))
    name.setEnabled("://" not in usual)
    if form.ask():
        teamwork(window).join(address.text(), name.text(), create)


@menu.command("Join a team…", on_window=True)
def join_team(window: "MainWindow") -> None:
    _join(window, "Join a team", window.settings.team, create=False)


@menu.command("Create a team…", on_window=True)
def create_team(window: "MainWindow") -> None:
    _join(window, "Create a team", "", create=True)
