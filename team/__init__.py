"""Assignments, kits and judgments in a database."""
