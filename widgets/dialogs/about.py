"""The version and the licence."""

from importlib.metadata import version
from platform import python_version

from PyQt6.QtCore import PYQT_VERSION_STR, Qt, qVersion
from PyQt6.QtWidgets import QDialogButtonBox, QWidget

from ..labels import plain_label
from ..welcome import masthead
from .form import Form


def show_about(parent: QWidget) -> None:
    form = Form(parent, "About Turnscribe")
    form.buttons.setStandardButtons(QDialogButtonBox.StandardButton.Close)
    form.add("", masthead())
    text = (
        f"Version {version('turnscribe')}, with Python {python_version()}, Qt {qVersion()} "
        f"and PyQt {PYQT_VERSION_STR}.\n\n"
        "Turnscribe is free software. You may share and change it under the GNU General Public License, "
        "version 3. It comes with no warranty. The licence is installed with the program, and is at\n"
        "https://www.gnu.org/licenses/gpl-3.0.html"
    )
    form.add("", plain_label(text, wrap=True)).setTextInteractionFlags(
        Qt.TextInteractionFlag.TextSelectableByMouse
    )
    form.ask()
