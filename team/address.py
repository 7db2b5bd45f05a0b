"""Where a team's database is. The password is parted from the rest here, before anything can quote it."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit

from .errors import TeamError

# The password runs to the last @, since people paste it without escaping it.
_SERVER = re.compile(r"postgres(?:ql)?(?:\+\w+)?://(?:([^:/]*)(?::(.*))?@)?(.*)", re.I | re.S)
# Taken for a file, a server's mistyped address would be quoted in messages, password and all.
_MISTYPED = re.compile(r"^[\w+]{2,}:/|^(postgres\w*/+)?[^/\\:]{2,}:.*@|password\s*=|\0", re.I)
_NEITHER = "A team's address is the path of a file, or postgresql://LOGIN@HOST/DATABASE."


@dataclass(frozen=True)
class Address:
    text: str
    """Safe to show, to save and to pass to another process."""
    file: Path | None = None
    """None for a server."""
    secrets: dict[str, str] = field(default_factory=dict, repr=False)


def parse_address(given: str | Path, password: str | None = None) -> Address:
    text = str(given).strip().removeprefix("sqlite:///")
    if server := _SERVER.fullmatch(text):
        return _server_address(server, password)
    if not text or _MISTYPED.search(text):
        raise TeamError(_NEITHER)
    file = Path(text).expanduser().absolute()
    return Address(str(file), file)


def _server_address(match: re.Match[str], password: str | None) -> Address:
    login, typed, rest = match.groups()
    place, _, query = rest.partition("?")
    # An @ in a password option would put the first part of that password in the login.
    if "?" in (login or "") or re.search(r"[?&]\w*password=", typed or "", re.I):
        raise TeamError("Write @ as %40 in the options of a team's address.")
    try:
        _ = urlsplit(f"//{place}").port
    except ValueError:
        raise TeamError(_NEITHER) from None
    options = dict(parse_qsl(query.replace("+", "%2B")))
    secrets = {key.lower(): options.pop(key) for key in list(options) if "password" in key.lower()}
    if password or typed:
        secrets["password"] = password or unquote(typed)
    who = f"{login.replace('@', '%40')}@" if login else ""
    query = f"?{urlencode(options, quote_via=quote, safe='/')}" if options else ""
    return Address(f"postgresql://{who}{place}{query}", secrets=secrets)
