"""How tier names and label values say what the formats have no field for. Each rule has both directions."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from ...core.model import Kind, Label, Lane

OF = " - "
"""Between the names of a tier and of what depends on it, as in `Ann - words`."""
WORDS, COMMENT, SU_TYPE = FIELDS = ("words", "comment", "SU type")

_LANE = re.compile(rf"(?:(.*) )?\[({'|'.join(Kind)})(?: \d+)?\]", re.DOTALL)
_NUMBERED = re.compile(r"(.*) \[(?:(layer)(?: \d+)?|\d+)\]", re.DOTALL)
_RANGE = re.compile(r" ?\{(?:all|([1-9]\d{0,6})(?:-([1-9]\d{0,6}))?)\}(?: |\Z)")


class Content(NamedTuple):
    """What a dependent tier holds: a layer, or one of `FIELDS`."""

    name: str
    is_layer: bool = True


def lane_name(lane: Lane, number: int) -> str:
    """`Ann`, `Ann [speech 2]`, `Ann [speaker noise]`, or `[speech]` when nobody is named."""
    speaker, kind = lane
    plain = speaker.strip() and OF not in speaker and not speaker.endswith(("]", " -"))
    if plain and kind == Kind.SPEECH and number == 1:
        return speaker
    mark = f"[{kind} {number}]" if number > 1 else f"[{kind}]"
    return f"{speaker} {mark}" if speaker else mark


def named_lane(name: str) -> Lane | None:
    match = _LANE.fullmatch(name)
    return (match[1] or "", Kind(match[2])) if match else None


def dependent_name(parent: str, content: Content, number: int) -> str:
    """`Ann - gloss`, `Ann - words [2]`, or `Ann - words [layer]` for a layer with a field's name."""
    marks = ["layer"] if content.is_layer and (content.name in FIELDS or content.name.endswith("]")) else []
    marks += [str(number)] if number > 1 else []
    return f"{parent}{OF}{content.name}" + (f" [{' '.join(marks)}]" if marks else "")


def named_content(name: str, parent: str) -> Content | None:
    if not name.startswith(parent + OF) or named_lane(name):
        return None
    rest = name.removeprefix(parent + OF)
    match = _NUMBERED.fullmatch(rest)
    rest = match[1] if match else rest
    return Content(rest, bool(match and match[2]) or rest not in FIELDS)


def is_plain(value: str) -> bool:
    """Whether a label's value can stand by itself in an annotation."""
    return bool(value.strip()) and not spelt_labels("", value)


def spell_labels(labels: Iterable[Label]) -> str:
    """`DET {1} PER {2-3}`: values with the numbers of their words, for words that have no times."""

    def words(label: Label) -> str:
        if label.first is None or label.last is None:
            return "all"
        return f"{label.first + 1}" + (f"-{label.last + 1}" if label.last != label.first else "")

    return " ".join(f"{label.value} {{{words(label)}}}" for label in labels)


def spelt_labels(layer: str, text: str) -> list[Label]:
    """Empty when the text is not in that notation."""
    parts = _RANGE.split(text) if text.endswith("}") else [text]
    if parts[-1]:
        return []
    return [
        Label(layer, value, int(first) - 1, int(last or first) - 1) if first else Label(layer, value)
        for value, first, last in zip(parts[::3], parts[1::3], parts[2::3], strict=False)
    ]
