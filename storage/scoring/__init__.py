"""Scores files and folders."""
