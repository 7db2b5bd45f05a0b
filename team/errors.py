"""What can go wrong with a team's database."""

from ..core.errors import TurnscribeError


class TeamError(TurnscribeError):
    """The database refused. Asking again in the same way will not help."""


class Unreachable(TeamError):
    """The server is down, or the file is away or busy. Keep the work and try again later."""


class LoginRefused(TeamError):
    """The server wants a password, or another one."""
