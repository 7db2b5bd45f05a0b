"""Watches how long the window is held by the commands that leave the document: files, a team and a batch.

python bench/errands.py small|usual|large
"""

import argparse
from collections.abc import Callable

import sizes
from commands import Watch, answer_file_dialogs, report
from desktop import desktop, now
from editing import Bench, idle
from PyQt6.QtWidgets import QDialog, QFileDialog, QLineEdit

from turnscribe.app.opening import open_paths


def typing(*texts: object) -> Callable[[QDialog], None]:
    def fill(dialog: QDialog) -> None:
        for field, text in zip(dialog.findChildren(QLineEdit), texts, strict=False):
            field.setText(str(text))

    return fill


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("size", choices=sizes.SIZES)
    with desktop() as folder:
        document, second = sizes.session(folder, sizes.SIZES[parser.parse_args().size])
        answer_file_dialogs(folder, second)
        bench = Bench(document, overview_seconds=20)
        window, watch, holds = bench.window, Watch(bench, now, patience=20), {}
        QFileDialog.getOpenFileNames = lambda *_: ([str(path) for path in folder.glob("mic*.flac")], "")

        def fill_batch(form: QDialog) -> None:
            form.command.setCurrentIndex(form.command.findData("convert"))
            form.input.line.setText(str(folder))
            form.output.line.setText(str(folder / "converted"))

        def note(name: str, fill: Callable | None = None, action: Callable[[], object] | None = None) -> None:
            watch.fill = fill or typing()
            watch.run(action or window.menus.actions[name].trigger)
            # Garbage is collected once a second.
            idle(1.2)
            holds[name] = max(watch.gaps)
            problems = [banner.text[:70] for banner in window.banners.shown() if banner.problem]
            print(f"{name:20}{1000 * holds[name]:6.0f} ms", *problems, window.status.message[:70])
            window.banners.clear()

        note("close")
        note("open_files", action=lambda: open_paths(window, [document]))
        note("open_demo")
        note("run_batch", fill_batch)
        note("batch_results")
        note("create_team", typing(folder / "team.sqlite", "bench"))
        note("team_person", typing("bench", "English"))
        note("team_recordings", typing("English"))
        for name in ("team_pipeline", "next_assignment", "skip_assignment", "team_dashboard", "team_export"):
            note(name)
        report({}, holds)
        window.close()
        del bench.application


if __name__ == "__main__":
    main()
