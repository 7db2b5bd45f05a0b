"""Simulated radio channels with known truth. docs/signals.md describes them."""
