"""The folders of the person at the keyboard. They hold speech and text, so nobody else may read them."""

import os
from pathlib import Path

from platformdirs import PlatformDirs

_PLATFORM = PlatformDirs("turnscribe", appauthor=False)


def cache_folder() -> Path:
    """What can be made again: peaks and decoded audio."""
    return _private("cache", _PLATFORM.user_cache_path)


def state_folder() -> Path:
    """Journals and earlier versions."""
    return _private("state", _PLATFORM.user_state_path)


def config_folder() -> Path:
    return _private("config", _PLATFORM.user_config_path)


def _private(name: str, usual: Path) -> Path:
    home = os.environ.get("TURNSCRIBE_HOME")
    folder = Path(home).absolute() / name if home else usual
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.chmod(0o700)
    except OSError:
        pass  # A full or read-only home must not stop the start. Whoever writes there reports it.
    return folder
