"""Finds the clips in a folder, and what its tables, subfolders and file names say about them."""

import os
import re
from collections import defaultdict
from pathlib import Path, PurePosixPath

from ..audio.files import is_audio
from ..core.errors import TurnscribeError
from ..core.progress import Progress, no_progress
from ..core.questionnaire import Clip, Questionnaire
from ..core.text import clean
from ..formats.errors import FormatError, quoted
from ..formats.shared.channels import AUDIO_SUFFIXES
from ..formats.table import column_name, find_header, split_rows
from .exchange import source_at

MOST_FILES = 200_000
_KEYS = ("audioid", "file")
_TYPES = ("target", "confusable", "distractor", "dual")
_VERSION = re.compile(r"(?:(.+)[_-])?([A-Z])")
_NUMBER = re.compile(r"(\d{1,3}(?:[,\s]\d{3})+|\d+)(?:[.,]00?)?")
Facts = dict[str, str]


def clips_in(folder: Path, questionnaire: Questionnaire, progress: Progress = no_progress) -> list[Clip]:
    """One for each audio file, by date, call, start and name. Ids have no suffix."""
    files: dict[str, Path] = {}
    for path in _audio_files(folder, progress):
        id = os.fsencode(path.relative_to(folder).with_suffix("").as_posix()).decode(errors="replace")
        if files.setdefault(id, path) != path:
            raise TurnscribeError(
                f"{path}: {files[id].name} has the same name, and results could not tell them apart"
            )
    if not files:
        raise TurnscribeError(f"{folder}: there is no audio in this folder")
    listed = _listed(folder, list(files), dated=bool(questionnaire.reference))
    clips = [
        Clip(id, (str(path.absolute()),), facts=_facts(PurePosixPath(id), listed[id], questionnaire))
        for id, path in files.items()
    ]
    return sorted(clips, key=_order)


def _order(clip: Clip) -> list[list[str]]:
    date, call, start = (clip.facts.get(name, "") for name in ("datetime", "call", "btime"))
    return [_natural(text) for text in (date, call or clip.id, start, clip.id)]


def _audio_files(folder: Path, progress: Progress) -> list[Path]:
    """Known by suffix as well as by content, so that a damaged clip is reported and not passed over."""

    def refuse(error: OSError) -> None:
        raise error

    found: list[Path] = []
    seen = 0
    for parent, folders, names in os.walk(folder, onerror=refuse):
        progress(0)
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        if (seen := seen + len(names) + 1) > MOST_FILES:
            raise TurnscribeError(f"{folder}: a folder of clips can have at most {MOST_FILES:,} files")
        paths = (Path(parent, name) for name in sorted(names) if not name.startswith("."))
        found += (path for path in paths if path.suffix.lower() in AUDIO_SUFFIXES or is_audio(path))
    return found


def _natural(name: str) -> list[str]:
    """Puts call2 before call10."""
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", name.casefold())]


def _facts(id: PurePosixPath, listed: Facts, questionnaire: Questionnaire) -> Facts:
    facts = {"utterance": id.name} | dict(zip(questionnaire.folders, id.parent.parts, strict=False))
    if "speaker" in facts and "call" in facts:
        facts["call"] = f"{facts['speaker']}/{facts['call']}"
    # RATS and `turnscribe simulate` name a version by a capital: hello_A.flac, or hello/A.flac.
    if (questionnaire.once or questionnaire.pairs) and (version := _VERSION.fullmatch(id.name)):
        utterance = id.parent / (version[1] or "")
        facts = {"utterance": str(utterance), questionnaire.pairs or "channel": version[2]}
    if call := listed.get("source") or listed.get("source_file"):
        facts["call"] = call
    return facts | listed


def _listed(folder: Path, ids: list[str], dated: bool) -> dict[str, Facts]:
    """`dated` says that the dates decide which call is a reference."""
    named: dict[str, list[str]] = defaultdict(list)
    for id in ids:
        for name in {id, id.rpartition("/")[2]}:
            named[_key(name)].append(id)
    listed: dict[str, Facts] = defaultdict(dict)
    for path in sorted(folder.glob("[!.~]*.[tTcC][sSaA][vVbB]")):
        try:
            for line, name, facts in _rows(path):
                _check(facts, dated, line)
                stem, suffix = os.path.splitext(name)  # noqa: PTH122
                for id in named.get(_key(stem if suffix.lower() in AUDIO_SUFFIXES else name), ()):
                    if clash := [k for k, value in facts.items() if listed[id].setdefault(k, value) != value]:
                        raise FormatError(f"another row gives {quoted(id)} another {clash[0]}", line)
        except FormatError as error:
            raise FormatError(error.cause, error.line, str(path)) from None
    return listed


def _check(facts: Facts, dated: bool, line: int) -> None:
    if facts.get("audit_type", "target").lower() not in _TYPES:
        raise FormatError(f"{quoted(facts['audit_type'])} is not an audit_type: {', '.join(_TYPES)}", line)
    if dated and "datetime" in facts and not re.match(r"\d{4}-\d\d?-\d", facts["datetime"]):
        raise FormatError(f"write the datetime {quoted(facts['datetime'])} as 2024-03-15 14:30:00", line)


def _key(name: str) -> str:
    """A spreadsheet may have written the id 0104021 as 104,021 or 104021.0."""
    if number := _NUMBER.fullmatch(name):
        return "".join(filter(str.isdecimal, number[1])).lstrip("0")
    return name.casefold().replace("\\", "/").removeprefix("./")


def _rows(path: Path) -> list[tuple[int, str, Facts]]:
    """None from a table that is not about clips, or that holds an audit's results."""
    source = source_at(path)
    header = next(filter(None, (find_header(source.head, [key]) for key in _KEYS)), None)
    if header and len(header.cells) == 1:
        # `audio_id;channel` also passes for one heading with its type, as TDF has them.
        header = find_header(source.head, [column_name(cell) for cell in header.cells[0].split(";")[:2]])
    if header is None or "auditorid" in header.names:
        return []
    columns = [_column(cell) for cell in header.cells]
    at = header.names.index(next(key for key in _KEYS if key in header.names))
    table = split_rows(source.text, header.separator, header.line)
    rows = []
    for line, *cells in zip(table.lines, *table.columns(len(columns)), strict=True):
        # The apostrophe is what keeps a cell text in a spreadsheet.
        cells = [re.sub(r"^'(?=[-=+@])", "", clean(cell).strip()) for cell in cells]
        pairs = enumerate(zip(columns, cells, strict=True))
        rows.append((line, cells[at], {name: cell for n, (name, cell) in pairs if name and cell and n != at}))
    return rows


def _column(heading: str) -> str:
    """`Language Code` and `languageCode` are both `language_code`."""
    return "_".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading))).lower()
