"""The Team menu, for supervisors. The database's libraries load only when a command needs them."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PyQt6.QtWidgets import QCheckBox, QComboBox, QFileDialog, QLineEdit

from ...core.errors import EditError
from ...core.progress import Progress
from ...storage.profiles import profile_files
from ...storage.questionnaires import questionnaire_files
from ...storage.release import write_release
from ...storage.release_names import Naming
from ...storage.release_plan import HasErrors, Plan
from ...team.values import BROADCAST, TELEPHONE, Person, Recording, TaskRow
from ...widgets.dialogs.dashboard import Dashboard
from ...widgets.dialogs.form import Form, ask
from ...widgets.dialogs.picker import Picker
from ..commands import Menu
from ..teamwork import teamwork
from .file import choose_files

if TYPE_CHECKING:
    from ...team.team import Team
    from ..window import MainWindow

menu = Menu("Team", first_group=10)


def _do(window: "MainWindow", title: str, work: Callable[["Team", Progress], str]) -> None:
    teamwork(window).run(title, work, teamwork(window).say)


@menu.command("Add a person…", on_window=True)
def team_person(window: "MainWindow") -> None:
    from ...team import planning, rows, supervising

    def choose(people: list[Person]) -> None:
        known = {person.name: person for person in people}
        form = Form(window, "Add a person", "Or choose one to change. On a server, the name is their login.")
        name = form.suggest("&Name", ["", *known], "")
        languages = form.add("&Languages", QLineEdit())
        languages.setPlaceholderText("English, Iraqi Arabic")
        supervisor = form.add("", QCheckBox("&Supervisor"))

        def fill(text: str) -> None:
            person = known.get(text, Person(text))
            languages.setText(", ".join(person.languages))
            supervisor.setChecked(person.supervisor)

        name.currentTextChanged.connect(fill)
        if form.ask():
            new = Person(name.currentText(), planning.listed(languages.text()), supervisor.isChecked())
            news = f"{new.name} is in the team, for {', '.join(new.languages) or 'no language'}."
            _do(window, "Adding a person", lambda team, _: supervising.add_person(team, new) or news)

    teamwork(window).run("Reading the team", lambda team, _: rows.people(team), choose)


def _with_recordings(window: "MainWindow", act: Callable[[list[Recording]], object]) -> None:
    from ...team import rows

    teamwork(window).run("Reading the recordings", lambda team, _: rows.recordings(team), act)


@menu.command("Add recordings…", on_window=True)
def team_recordings(window: "MainWindow") -> None:
    from ...team import planning

    def choose(known: list[Recording]) -> None:
        if not (paths := choose_files(window, "Choose audio files, or a table that lists them")):
            return
        form = Form(window, "Add recordings", "Everyone must be able to reach these files where they are.")
        language = form.suggest("&Language", [*(recording.language for recording in reversed(known)), ""], "")
        data_set = form.suggest("&Data set", ["", *(recording.data_set for recording in known)], "")
        genre = form.suggest("&Genre", ["", TELEPHONE, BROADCAST], "")
        box = form.add("", QCheckBox("&Sides: NAME.a.wav and NAME.b.wav are one recording"))
        if form.ask():
            usual = Recording(
                "", (), language.currentText(), data_set.currentText().strip(), genre.currentText()
            )
            sides = box.isChecked()
            _do(window, "Adding recordings", lambda team, p: planning.add_files(team, paths, usual, sides, p))

    _with_recordings(window, choose)


def _data_sets(form: Form, known: list[Recording]) -> QComboBox:
    names = {recording.data_set: recording.data_set for recording in known if recording.data_set}
    return form.choice("&Recordings", {"": "All that are in no pipeline", **names}, "")


def _picked(box: QComboBox) -> list[str]:
    return [box.currentData()] if box.currentData() else []


@menu.command("Start a pipeline…", on_window=True)
def team_pipeline(window: "MainWindow") -> None:
    from ...team import planning

    def choose(known: list[Recording]) -> None:
        form = Form(window, "Start a pipeline")
        kinds = {False: "Segment, first pass, then the reviews", True: "Double-blind, then adjudication"}
        kind = form.choice("&Stages", kinds, False)
        profile = form.suggest("&Profile", profile_files(), window.settings.profile)
        data = _data_sets(form, known)
        if form.ask():
            choices = kind.currentData(), profile.currentText(), _picked(data)
            _do(window, "Starting the pipeline", lambda team, _: planning.start_pipeline(team, *choices))

    _with_recordings(window, choose)


@menu.command("Make audit kits…", on_window=True)
def team_kits(window: "MainWindow") -> None:
    from ...team import planning

    def choose(known: list[Recording]) -> None:
        note = "Languages whose names end in the same word count as confusable. You can group others."
        form = Form(window, "Make audit kits", note)
        questions = form.suggest("&Questionnaire", questionnaire_files(), "mls-language")
        data, size = _data_sets(form, known), form.number("&Clips in a kit", 100, 1, 10_000, "", 0)
        groups = form.add("Con&fusable", QLineEdit())
        groups.setPlaceholderText("Polish, Russian / Hindi, Urdu")
        if form.ask():
            clusters = [planning.listed(group) for group in groups.text().split("/")]
            choices = questions.currentText(), _picked(data), clusters, int(size.value())
            _do(window, "Making kits", lambda team, p: planning.deal_kits(team, *choices, progress=p))

    _with_recordings(window, choose)


menu.separator()


@menu.command("Dashboard", on_window=True)
def team_dashboard(window: "MainWindow") -> None:
    from ...team.report import plots, team_report

    teamwork(window).run(
        "Measuring the team's work",
        team_report,
        lambda report: Dashboard(window, report, plots(report)).ask(),
    )


@menu.command("Take a task back…", on_window=True)
def team_tasks(window: "MainWindow") -> None:
    from ...team import rows, supervising

    def choose(tasks: list[TaskRow]) -> None:
        order = ["problem", "working", "open", "withdrawn"]
        tasks = [task for state in order for task in tasks if task.state == state][:2000]
        cells = [[t.recording or f"kit {t.id}", t.stage, t.state, t.person, t.note] for t in tasks]
        headings = ["Recording", "Task", "State", "Person", "Note"]
        if (row := Picker(window, "Take a task back", headings, cells).pick()) is None:
            return
        acts = {"Offer it again": supervising.release, "Withdraw it": supervising.withdraw}
        if answer := ask(window, f"{cells[row][0]}: {tasks[row].stage}", *acts):
            news = f"{cells[row][0]} is taken back."
            _do(window, "Taking it back", lambda team, _: acts[answer](team, tasks[row].id) or news)

    teamwork(window).run("Reading the tasks", lambda team, _: rows.tasks(team), choose)


def _new_folder(window: "MainWindow", title: str, usual: str) -> Path | None:
    _ = teamwork(window).desk
    name = QFileDialog.getSaveFileName(window, title, str(Path.home() / usual))[0]
    if name and Path(name).exists():
        raise EditError(f"{Path(name).name} exists already. Choose a new name.")
    return Path(name) if name else None


@menu.command("Export the finished work…", on_window=True)
def team_export(window: "MainWindow") -> None:
    from ...team.delivery import export_work

    if folder := _new_folder(window, "A new folder for the transcripts and audit tables", "finished"):
        _do(window, "Exporting", lambda team, progress: export_work(team, folder, progress))


@menu.command("Release the finished work…", on_window=True)
def team_release(window: "MainWindow") -> None:
    from ...team.delivery import plan_release

    def work(team: "Team", folder: Path, progress: Progress) -> str:
        plan = plan_release(team, Plan(Naming()), progress)
        if plan.errors:
            advice = "Export the finished work, correct those files, and release them."
            raise EditError(f"{HasErrors(plan.errors)} The first is in {plan.errors[0]} {advice}")
        return " ".join([f"Released to {folder}.", *write_release(plan, folder, False, progress)])

    if folder := _new_folder(window, "A new folder for the release", "release"):
        _do(window, "Making the release", lambda team, progress: work(team, folder, progress))
