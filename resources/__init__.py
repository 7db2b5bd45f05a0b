"""Data that ships with the program."""

from pathlib import Path

RESOURCES = Path(__file__).parent
