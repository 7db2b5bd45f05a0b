"""Data that ships with the program."""

from pathlib import Path

RESOURCES = Path(__file__).parent
ICON = RESOURCES / "icon.svg"
APPLICATION_ID = "turnscribe"
"""Names the desktop entry, its icon and the windows, which is how a desktop matches them up."""
