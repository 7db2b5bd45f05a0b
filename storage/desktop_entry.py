"""Puts Turnscribe in a Linux desktop's applications menu, for this user, with its icon and file type."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

from platformdirs import user_data_path

from ..core.errors import TurnscribeError
from ..resources import APPLICATION_ID, ICON
from .atomic import write_together

_TYPE = "application/x-turnscribe"
_ENTRY = f"applications/{APPLICATION_ID}.desktop"
_ICON = f"icons/hicolor/scalable/apps/{APPLICATION_ID}.svg"
_TYPE_FILE = f"mime/packages/{APPLICATION_ID}.xml"
_TYPE_TEXT = f"""\
<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="{_TYPE}">
    <comment>Turnscribe transcript</comment>
    <sub-class-of type="text/plain"/>
    <icon name="{APPLICATION_ID}"/>
    <glob pattern="*.scribe"/>
  </mime-type>
</mime-info>
"""


def install() -> Path:
    """Returns the entry's path. The entry starts the Python that is running now."""
    home = _data_folder()
    files = {
        home / _ENTRY: _entry_text(sys.executable).encode(),
        home / _ICON: ICON.read_bytes(),
        home / _TYPE_FILE: _TYPE_TEXT.encode(),
    }
    for path in files:
        path.parent.mkdir(parents=True, exist_ok=True)
    write_together(files)
    _tell_desktop(home)
    return home / _ENTRY


def remove() -> bool:
    """False if it was not there."""
    home = _data_folder()
    present = [home / name for name in (_ENTRY, _ICON, _TYPE_FILE) if (home / name).exists()]
    for path in present:
        path.unlink()
    if present:
        _tell_desktop(home)
    return bool(present)


def _data_folder() -> Path:
    if sys.platform in ("win32", "darwin"):
        raise TurnscribeError("Desktop entries are for Linux. Make a shortcut to turnscribe instead.")
    return user_data_path()


def _entry_text(python: str) -> str:
    # Without -P, Python would import from the folder that the desktop starts it in.
    return f"""\
[Desktop Entry]
Type=Application
Name=Turnscribe
GenericName=Speech transcription editor
Comment=Segment and transcribe multi-channel speech
Exec={_quoted(python)} -P -m turnscribe.app %F
Icon={APPLICATION_ID}
Terminal=false
Categories=AudioVideo;Audio;AudioVideoEditing;
Keywords=transcript;annotation;corpus;speech;
MimeType={_TYPE};
StartupWMClass={APPLICATION_ID}
"""


def _quoted(program: str) -> str:
    # The standard forbids = here, and GLib looks for the program before it has turned %% into %.
    if not program.isprintable() or {"=", "%"} & set(program):
        raise TurnscribeError(
            f"A desktop cannot start {program!r}. Install Turnscribe where the path has no =, % or "
            "unprintable character."
        )
    argument = re.sub(r'["`$\\]', r"\\\g<0>", program)
    # Backslashes are escaped once for the command line and again for the file.
    return '"' + argument.replace("\\", "\\\\") + '"'


def _tell_desktop(home: Path) -> None:
    """A system that lacks one of these tools has no such cache to bring up to date."""
    for tool, folder in (("update-mime-database", "mime"), ("update-desktop-database", "applications")):
        if shutil.which(tool) and (home / folder).is_dir():
            done = subprocess.run([tool, home / folder], capture_output=True, text=True, errors="replace")
            if done.returncode:
                raise TurnscribeError(f"The files are changed, but {tool} failed: {done.stderr.strip()}")
