"""The commands, one module to a menu. Importing a module declares its commands."""

from . import file, edit, play, segment, speaker, channel, go, view, help  # noqa: F401, I001
