"""Writes docs/keys.md from the declared commands."""

from pathlib import Path

from turnscribe.app.keymap import key_reference

(Path(__file__).parents[1] / "docs" / "keys.md").write_text(key_reference(), encoding="utf-8")
