"""Errors whose message is written for the user."""


class TurnscribeError(Exception):
    """Something the user can understand and act on. Shown as it is, never as a traceback."""


class EditError(TurnscribeError):
    """An edit that would break a rule of the transcript. Nothing has changed."""
