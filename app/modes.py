"""The kinds of work. A mode chooses what the side panel offers."""

MODES = {
    "Segment": "Detect",
    "Transcribe": "Tags",
    "Review": "Review",
    "Adjudicate": "Adjudicate",
    "Audit": "Audit",
}
"""Each mode's name, and the menu whose commands its panel lists."""
