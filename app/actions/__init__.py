"""The commands. Importing a module declares its commands."""

from . import channel, edit, exchange, file, go, help, play, segment, speaker, view  # noqa: F401
