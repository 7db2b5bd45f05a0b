"""Subcommands. Nothing here loads Qt."""
