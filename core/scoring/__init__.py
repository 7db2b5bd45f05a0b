"""Scores, counted as NIST's tools count them."""
