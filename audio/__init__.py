"""Recordings, decoding, peaks, mixing and playback."""
