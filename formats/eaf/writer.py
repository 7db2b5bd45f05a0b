"""Writes EAF 3.0."""

from collections.abc import Iterator
from datetime import datetime
from itertools import accumulate

from ...core.time import MILLISECOND, Time
from ...core.transcript import Transcript
from ..shared.xml import escape, holdable
from ..table import join_lines
from ..tiered.model import FileTier
from ..tiered.writing import lay_out
from .header import header_lines

_SCHEMA = (
    'xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" '
    'xsi:noNamespaceSchemaLocation="http://www.mpi.nl/tools/elan/EAFv3.0.xsd"'
)
_TYPES = """\
    <LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="segments" TIME_ALIGNABLE="true"/>
    <LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="parts" TIME_ALIGNABLE="true" CONSTRAINTS="Included_In"/>
    <LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="labels" TIME_ALIGNABLE="false" CONSTRAINTS="Symbolic_Association"/>
    <CONSTRAINT STEREOTYPE="Included_In" DESCRIPTION="Timed parts of a segment"/>
    <CONSTRAINT STEREOTYPE="Symbolic_Association" DESCRIPTION="One value for a whole segment"/>"""


def write(transcript: Transcript) -> bytes:
    tiers = lay_out(transcript, _fit, holdable)
    counts = list(accumulate((len(tier.texts) for tier in tiers), initial=0))
    first_ids = {tier: count + 1 for tier, count in zip(tiers, counts, strict=False)}
    timed = [tier for tier in tiers if tier.links is None]
    edges = [edge for tier in timed for span in zip(tier.starts, tier.ends, strict=True) for edge in span]
    # Every edge has a slot of its own, so that moving one in ELAN moves no other. Slots go in time order.
    order = sorted(range(len(edges)), key=edges.__getitem__)
    slots = (number + 1 for number in sorted(range(len(edges)), key=order.__getitem__))

    author = escape(transcript.value_of("eaf.author"))
    date = escape(transcript.value_of("eaf.date", datetime.now().astimezone().isoformat(timespec="seconds")))
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        f'<ANNOTATION_DOCUMENT AUTHOR="{author}" DATE="{date}" FORMAT="3.0" VERSION="3.0" {_SCHEMA}>',
        *header_lines(transcript, counts[-1]),
        "    <TIME_ORDER>",
        *(
            f'        <TIME_SLOT TIME_SLOT_ID="ts{number}" TIME_VALUE="{edges[at] // MILLISECOND}"/>'
            for number, at in enumerate(order, 1)
        ),
        "    </TIME_ORDER>",
    ]
    for tier in tiers:
        lines += _tier(tier, first_ids, slots)
    return join_lines([*lines, _TYPES, "</ANNOTATION_DOCUMENT>"])


def _fit(time: Time) -> Time:
    """Whole milliseconds from zero."""
    return max(0, (time + MILLISECOND // 2) // MILLISECOND * MILLISECOND)


def _tier(tier: FileTier, first_ids: dict[FileTier, int], slots: Iterator[int]) -> Iterator[str]:
    kind = "segments" if not tier.parent else "parts" if tier.links is None else "labels"
    parent = f' PARENT_REF="{escape(tier.parent.name)}"' if tier.parent else ""
    participant = f' PARTICIPANT="{escape(tier.participant)}"' if tier.participant else ""
    # Readers trim a participant, and the tier's name says who it is in any case.
    participant = participant if tier.participant == tier.participant.strip() else ""
    yield f'    <TIER LINGUISTIC_TYPE_REF="{kind}"{parent}{participant} TIER_ID="{escape(tier.name)}">'
    for at, text in enumerate(tier.texts):
        if tier.parent and tier.links is not None:
            tag, place = "REF_ANNOTATION", f'ANNOTATION_REF="a{first_ids[tier.parent] + tier.links[at]}"'
        else:
            tag = "ALIGNABLE_ANNOTATION"
            place = f'TIME_SLOT_REF1="ts{next(slots)}" TIME_SLOT_REF2="ts{next(slots)}"'
        yield (
            "        <ANNOTATION>\n"
            f'            <{tag} ANNOTATION_ID="a{first_ids[tier] + at}" {place}>\n'
            f"                <ANNOTATION_VALUE>{escape(text)}</ANNOTATION_VALUE>\n"
            f"            </{tag}>\n"
            "        </ANNOTATION>"
        )
    yield "    </TIER>"
