"""Dialogs. Each collects an answer and changes nothing itself."""
