"""The error that everything in this folder raises."""

from ..core.errors import TurnscribeError


class AudioError(TurnscribeError):
    """An audio file or a sound device that cannot be used."""
