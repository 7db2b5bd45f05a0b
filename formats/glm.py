"""Reads NIST's global mapping (GLM) files: `A => B / C __ D`, one rule to a line."""

import re

from ..core.scoring.glm import Glm, Rule
from .errors import FormatError, quoted
from .source import Source

_SETTING = re.compile(r"""\*\s*(copy_no_hit|case_sensitive)\b[^'"]*['"](\w+)""", re.I)
_SECTION = re.compile(r'\s*INPUT_DEPENDENT_APPLICATION\s*=\s*"([^"]*)"')
# The slashes of alternatives are in braces or brackets, and no underscore follows them.
_CONTEXT = re.compile(r"(.*)/\s*(\[[^\]]*\]|[^/_{}\[\]]*?)\s*_+([^/{}]*)")
_LONGEST_LINE = 2000


def read_glm(data: bytes, name: str = "") -> Glm:
    try:
        return _parse(Source(data, name).text)
    except FormatError as error:
        raise FormatError(error.cause, error.line, name) from None


def _parse(text: str) -> Glm:
    rules, settings, sides = [], {}, (True, True)
    lines = text.lstrip("\n").split("\n", 1)[0].split()
    # The first token names the comment marker, unless the file plainly starts without a comment.
    marker = lines[0] if lines and not re.search(r"[\w*\[;]", lines[0]) else ";;"
    for number, whole in enumerate(text.split("\n"), 1):
        line, _, comment = whole.strip().partition(marker)
        if not line.strip():
            if section := _SECTION.match(comment):
                sides = _sides(section[1], number)
        elif line.startswith("*") and "=>" not in line:
            if setting := _SETTING.match(line):
                settings[setting[1].lower()] = setting[2][0] in "TtYy"
        else:
            rules.append(Rule(*_fields(line, number), *sides))
    return Glm(rules, settings.get("case_sensitive", True), settings.get("copy_no_hit", True))


def _fields(line: str, number: int) -> tuple[str, str, str, str]:
    if len(line) > _LONGEST_LINE:
        raise FormatError(f"a rule can have at most {_LONGEST_LINE} characters", number)
    source, arrow, rest = line.partition("=>")
    if not (arrow and _string(source)):
        raise FormatError(f"{quoted(line.strip())} is not a rule such as A => B", number)
    context = _CONTEXT.fullmatch(rest)
    target, left, right = context.groups() if context else (rest, "", "")
    return _string(source), _string(target), _string(left), _string(right)


def _string(field: str) -> str:
    field = field.strip()
    if field.startswith("[{"):
        # Published files forget the closing bracket.
        return field[1:].removesuffix("]")
    return field[1:-1] if len(field) > 1 and field[0] + field[-1] in ("[]", "''") else field


def _sides(pattern: str, number: int) -> tuple[bool, bool]:
    """Whatever their formats, a reference takes the rules for STM and a hypothesis those for CTM."""
    try:
        search = re.compile(pattern.lower()).search
    except re.error:
        raise FormatError(f"{quoted(pattern)} is not a regular expression", number) from None
    return bool(search("stm") or search("ref")), bool(search("ctm") or search("hyp"))
