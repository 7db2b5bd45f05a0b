"""Reads the README and the pages under docs/."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
_FENCED = r"^```(\w*)\n(.*?)^```"


def name_of(page):
    return page.relative_to(ROOT).as_posix().removeprefix("docs/")


def prose(page):
    return re.sub(_FENCED, "", page.read_text("utf-8"), flags=re.M | re.S)


def blocks(page):
    """The language and text of each code block, fenced or indented, in order."""
    found = re.findall(rf"{_FENCED}|(?<=\n\n)((?:    [^\n]*\n)+)", page.read_text("utf-8"), re.M | re.S)
    return [(language, fenced or indented) for language, fenced, indented in found]


def commands(block):
    lines = (line.strip() for line in block.replace("\\\n", " ").splitlines())
    return [line for line in lines if line.startswith("turnscribe ")]
