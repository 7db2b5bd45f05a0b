from importlib.metadata import version

import pytest
from PyQt6.QtCore import QPoint, Qt, QTimer
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractScrollArea,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QFileDialog,
    QKeySequenceEdit,
    QLabel,
    QLineEdit,
    QMenu,
    QProgressBar,
    QScrollArea,
    QSplitter,
    QTabWidget,
    QWidget,
)
from support.driver import said

from turnscribe.app.modes import MODES
from turnscribe.core.scoring.report import Report
from turnscribe.widgets.audit_page import AuditPage
from turnscribe.widgets.dialogs.batch import BatchResults
from turnscribe.widgets.dialogs.dashboard import Dashboard
from turnscribe.widgets.dialogs.exchange import TierChoice, ask_import
from turnscribe.widgets.dialogs.parameters import ask_parameters
from turnscribe.widgets.dialogs.shared_speakers import SharedSpeakers
from turnscribe.widgets.labels import Heading
from turnscribe.widgets.text_size import USUAL, apply_text_size

# These have parts of their own, which Qt names.
WHOLE = (QAbstractSpinBox, QComboBox, QKeySequenceEdit, QLineEdit, QMenu)
CONTROLS = (*WHOLE[:-1], QAbstractButton, QAbstractScrollArea, QProgressBar, QTabWidget)


@pytest.fixture(autouse=True)
def usual_font_afterwards(qapp):
    yield
    apply_text_size(USUAL)


def unnamed(parent):
    """The controls that a screen reader could call nothing but by their kind."""
    for child in parent.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly):
        if child.objectName().startswith("qt_") and not child.findChildren(CONTROLS):
            continue
        name = child.accessibleName() or (isinstance(child, QAbstractButton) and child.text())
        part = isinstance(parent, QAbstractItemView) and not isinstance(child, WHOLE)
        if isinstance(child, CONTROLS) and not (name or part or isinstance(child, QScrollArea)):
            yield f"{type(child).__name__} in {child.window().windowTitle()}"
        if not isinstance(child, WHOLE):
            yield from unnamed(child)


def test_every_control_has_an_accessible_name(meeting, monkeypatch):
    app = meeting(said(1, 3, text="so  we met Bob"), said(4, 6, "B"))
    window, missing, titles = app.window, [], set()
    for chooser in ("getOpenFileName", "getOpenFileNames", "getSaveFileName"):
        monkeypatch.setattr(QFileDialog, chooser, lambda *_, **__: ("", ""))
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: "")
    monkeypatch.setattr("turnscribe.audio.output._devices", lambda refresh: {})
    # Each engine takes a process to describe itself, and all of their dialogs are made by one function.
    monkeypatch.setattr("turnscribe.app.actions.engines.EngineProcess.__init__", refuse)

    def look():
        if dialog := QApplication.activeModalWidget():
            titles.add(dialog.windowTitle())
            missing.extend(unnamed(dialog))
            dialog.reject()

    timer = QTimer(window)
    timer.timeout.connect(look)
    timer.start(1)
    for name, command in list(window.menus.commands.items()):
        if command.title.endswith("…"):
            window.run(name)
            app.settle()
    kinds = [{"format": kind} for kind in ("channel", "file", "folder", "")] + [{"enum": [""]}]
    fields = {f"f{n}": {"type": "string", "default": "", **kind} for n, kind in enumerate(kinds)}
    fields |= {"n": {"type": "number", "default": 1.0}, "c": {"format": "channels", "default": []}}
    ask_parameters(window, "An engine", "", fields, {}, {0: "mic"})
    ask_import(window, "a.eaf", [TierChoice("tier", 1, "so", "speech", ("speech",))], False)
    SharedSpeakers(window, [], "", ["a.wav"]).ask()
    Dashboard(window, Report("Team", {"tasks": 1}, {}, []), [("Tasks", [("ann", 1.0)], 1.0)]).ask()
    timer.stop()
    for widget in (AuditPage("Audit", ""), BatchResults(window, "check", list, str), window):
        missing.extend(unnamed(widget))
    assert not missing
    assert {"Preferences", "Keys", "Score", "Make a release", "Join a team", "An engine"} <= titles
    assert len(titles) > 30


def refuse(*_, **__):
    raise OSError("no engines in this test")


def test_every_panel_offers_commands_that_exist(meeting):
    app = meeting(said(1, 3))
    for panel in MODES.values():
        headings = [title for name, title, _ in app.window.menus.offers(panel) if not name]
        assert headings == list(panel)
    app.window.run("mode_segment")
    panel = app.space.commands
    (delete,) = panel.findItems("Delete", Qt.MatchFlag.MatchExactly)
    for item in (panel.topLevelItem(0), delete):
        assert len(app.texts) == 1
        QTest.mouseClick(panel.viewport(), Qt.MouseButton.LeftButton, pos=panel.visualItemRect(item).center())
    assert not app.texts


def test_menus_and_the_largest_text_fit_a_laptop(meeting):
    app = meeting(said(1, 3))
    window = app.window
    window.resize(1366, 720)
    assert max(menu.sizeHint().height() for menu in window.findChildren(QMenu)) < 720
    window.settings.text_size = 40
    window.apply_settings()
    app.qtbot.waitUntil(
        lambda: window.toolbar.sizeHint().width() <= 1366 and window.toolbar.clock.isVisible()
    )
    assert (window.width(), window.height()) == (1366, 720)
    window.resize(2400, 720)
    QApplication.processEvents()
    assert window.menus.actions["zoom_in"] in window.toolbar.actions()


def test_a_form_taller_than_the_screen_scrolls(start_window):
    app, chosen = start_window(), []
    fields = {f"mic{n}": {"type": "boolean", "default": False} for n in range(64)}

    def tick_the_last(dialog):
        assert dialog.height() < dialog.screen().availableSize().height()
        app.press(*["Tab"] * 63, "Space")
        assert not dialog.findChild(QWidget, "mic63").visibleRegion().isEmpty()
        app.press("Return")

    app.answer(lambda: chosen.append(ask_parameters(app.window, "Many", "", fields, {}, {})), tick_the_last)
    assert [name for name, ticked in chosen[0].items() if ticked] == ["mic63"]


def test_text_size_by_keys_reaches_the_panels_and_is_kept(meeting, start_window):
    app = meeting(said(1, 3, text="so"))
    before = app.space.commands.fontMetrics().height()
    heading = app.window.welcome.findChild(Heading)
    speakers, heading_size = app.space.speakers.height(), heading.font().pointSizeF()
    app.press("Ctrl+>")
    assert app.space.text.font().pointSize() == 14
    app.settle()
    assert app.space.speakers.height() > speakers
    app.press(*["Ctrl+>"] * 3, "Ctrl+<")
    app.settle()
    assert app.space.text.font().pointSize() == 18 and app.texts == ["so"]
    assert app.space.commands.fontMetrics().height() > before
    assert heading.font().pointSizeF() > heading_size
    assert start_window().window.settings.text_size == 18
    app.window.run("usual_text")
    app.settle()
    assert app.space.commands.fontMetrics().height() == before


def pane_sizes(app):
    QApplication.processEvents()
    return [app.space.video.width(), app.space.video.height(), app.space.lanes.height()]


def test_dragged_panes_and_the_video_come_back(meeting, start_window, tmp_path, monkeypatch):
    app = meeting(said(1, 3))
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(tmp_path / "camera.mp4"), ""))
    app.window.run("choose_video")
    usual = pane_sizes(app)
    for splitter in (app.space, *app.space.findChildren(QSplitter)):
        handle, left = splitter.handle(1), Qt.MouseButton.LeftButton
        QTest.mousePress(handle, left, pos=QPoint(1, 1))
        QTest.mouseMove(handle, QPoint(-80, -80))
        QTest.mouseRelease(handle, left)
    dragged = pane_sizes(app)
    assert all(abs(new - old) > 70 for new, old in zip(dragged, usual, strict=True))
    app.press("Ctrl+S")
    app.settle()
    app.window.close()
    app = start_window().open(tmp_path / "meeting.scribe")
    assert app.space.video.isVisible() and pane_sizes(app) == pytest.approx(dragged, abs=3)
    app.window.run("reset_panes")
    assert pane_sizes(app) == pytest.approx(usual, abs=3)


def test_about_gives_the_version_and_licence(start_window):
    app = start_window()

    def read(dialog):
        text = " ".join(label.text() for label in dialog.findChildren(QLabel))
        assert version("turnscribe") in text and "General Public License" in text
        app.press("Esc")

    app.command("about", read)
