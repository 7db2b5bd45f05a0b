"""The error that everything in this folder raises."""

from ..core.errors import TurnscribeError


class AudioError(TurnscribeError):
    """An audio file or a sound device that cannot be used."""


class VideoError(TurnscribeError):
    """A file whose pictures cannot be shown."""


class NoPicture(VideoError):
    """A file that is not a video."""
