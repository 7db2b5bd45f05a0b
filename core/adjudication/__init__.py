"""Comparing versions of a transcript, and settling their differences."""
