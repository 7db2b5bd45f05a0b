"""Runs the speakers engine for the window, offering to download its model where that is missing."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..core.progress import Progress
from ..core.proposal import Result
from ..core.transcript import Transcript
from ..storage import profiles
from .bare_audio import run_on
from .editor import Editor
from .engines import EngineError, EngineProcess

if TYPE_CHECKING:
    from .window import MainWindow

TOPIC, MODEL_SETTINGS = "voices", "voice model"


def download_model(window: "MainWindow", then: Callable[[], object] = lambda: None) -> None:
    def done(result: Result) -> None:
        window.banners.say(result.report, topic=TOPIC)
        then()

    window.banners.clear(TOPIC)
    fetch = partial(run_on, "speakers", [], {"task": "install"})
    window.jobs.start("Downloading the voice model", fetch, done, owner=window)


def start_voice_job(
    window: "MainWindow",
    editor: Editor | None,
    title: str,
    settings: dict[str, Any],
    done: Callable[[Result], object],
) -> None:
    """With an `editor`, the engine works on its transcript and stops when that is closed."""
    kept = window.settings.engines
    chosen = {"model_folder": kept.get("sad", {}).get("model_folder", "")} | kept.get(MODEL_SETTINGS, {})
    items = editor.transcript.items() if editor else []
    profile = editor.conventions.profile if editor else profiles.profile_of(Transcript(), Path.cwd())

    def work(progress: Progress) -> Result:
        with EngineProcess("speakers", background=True) as engine:
            return engine.run(items, profile, chosen | settings, progress, window.jobs.say)

    def again() -> None:
        if editor in (None, window.editor):
            start_voice_job(window, editor, title, settings, done)

    def failed(error: Exception) -> None:
        if not (isinstance(error, EngineError) and "speakers install" in str(error)):
            window.jobs.report(error)
            return
        news = "Telling voices apart needs a model (16 MB): Detect ▸ Voices ▸ Download the voice model."
        offers = {"Download it and go on": partial(download_model, window, again)}
        window.banners.say(news, offers=offers, topic=TOPIC)

    window.banners.clear(TOPIC)
    window.jobs.start(title, work, done, failed, owner=editor or window)
