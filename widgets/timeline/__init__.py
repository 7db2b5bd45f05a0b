"""The overview, the ruler, and the channel and speaker lanes."""
