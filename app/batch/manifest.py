"""Makes jobs of a table's rows. A cell is only ever a file's path, a job's name or a named option's value."""

import os
import re
from pathlib import Path

from ...formats.errors import FormatError, quoted
from ...formats.source import Source
from ...formats.table import Header, column_name, find_header, split_rows
from ...storage.exchange import source_at
from ...storage.release_names import plain_cell
from .naming import is_safe, stem
from .recipes import Recipe
from .values import Job

SUFFIXES = (".tsv", ".csv", ".txt", ".lst", ".list", ".tab")
_SPELLINGS = {
    "name": ("name", "session", "id", "output"),
    "file": ("file", "filename", "path", "input", "audio", "wav", "mic", "microphone", "transcript"),
    "reference": ("reference", "ref"),
    "hypothesis": ("hypothesis", "hyp"),
}
_NOT_FILES = ("name", "continuous")
Cells = list[tuple[str, str]]
"""Role and text, from left to right."""


def read_manifest(path: Path, recipe: Recipe) -> tuple[list[Job], list[str]]:
    """The jobs, and notes. Rows with one name are one job."""
    try:
        rows, notes = _rows(source_at(path), recipe, path.parent)
    except FormatError as error:
        raise FormatError(error.cause, error.line, str(path)) from None
    groups: dict[object, tuple[int, Cells]] = {}
    for line, texts in rows:
        cells = [(role, text if role in _NOT_FILES else _located(text, path.parent)) for role, text in texts]
        name = next((plain_cell(text) for role, text in cells if role == "name"), "")
        key = name or tuple(cell for cell in cells if cell[0] in (recipe.single or ("file",))) or line
        groups.setdefault(key, (line, []))[1].extend(cells)
    jobs = [
        _job(key if isinstance(key, str) else "", line, list(dict.fromkeys(cells)), recipe, path)
        for key, (line, cells) in groups.items()
    ]
    return jobs, notes


def _rows(source: Source, recipe: Recipe, home: Path) -> tuple[list[tuple[int, Cells]], list[str]]:
    needed = list(filter(None, [*recipe.single, recipe.several]))
    roles = {
        word: role for role in ("name", *needed, *recipe.valued) for word in _SPELLINGS.get(role, [role])
    }

    for word in recipe.ignored:
        del roles[word]

    def role_of(cell: str) -> str:
        """`Channels`, `audio_path`, `mic2` and `channel A` are all columns of files."""
        cell = re.sub(r"(?i)(?<=\w{3})[\W_]*(file[\W_]*)?(file|path)s?$", "", cell.strip())
        numbered = column_name(re.sub(r"[\W_][A-Za-z]$|\d+$", "", cell.strip()))
        repeated = roles.get(numbered, "") if roles.get(numbered) == recipe.several else ""
        return roles.get(column_name(cell).removesuffix("s"), "") or roles.get(column_name(cell), repeated)

    def fits(header: Header | None) -> bool:
        return bool(header and set(needed) <= set(map(role_of, header.cells)))

    words = dict.fromkeys(re.split("[\t;,|\n]", source.head[:8000]))
    headers = filter(
        fits, (find_header(source.head, [column_name(w)]) for w in words if role_of(w.strip(' "')))
    )
    header = max(filter(None, headers), key=lambda header: (len(header.names), -header.line), default=None)
    if header is None:
        lines = [(line, cells[0].strip().strip('"')) for line, cells in split_rows(source.text, "\n").rows()]
        if needed == ["file"] and any(os.path.isfile(_located(text, home)) for _, text in lines[:50]):  # noqa: PTH113
            return [(line, [("file", text)]) for line, text in lines if text[:1] not in "#"], []
        raise FormatError(f"a manifest for this command needs a heading row with: {', '.join(needed)}")
    columns = list(map(role_of, header.cells))
    # Of `id` and `session`, say, the one that `_SPELLINGS` has first names the jobs.
    naming = [at for at, role in enumerate(columns) if role == "name"]
    for at in sorted(
        naming, key=lambda at: [*map(header.names[at].startswith, _SPELLINGS["name"])].index(True)
    )[1:]:
        columns[at] = ""
    table = split_rows(source.text, header.separator, header.line)
    rows = [
        (
            line,
            [
                (role, text.strip())
                for role, text in zip(columns, cells, strict=True)
                if role and text.strip()
            ],
        )
        for line, *cells in zip(table.lines, *table.columns(len(columns)), strict=True)
        if not cells[0].startswith("# ") and cells != header.cells
    ]
    unused = [quoted(cell) for cell, role in zip(header.cells, columns, strict=True) if cell and not role]
    return rows, [f"Columns that are not used: {', '.join(unused)}."] * bool(unused)


def _located(text: str, home: Path) -> str:
    """A manifest that was written on Windows has backslashes."""
    return os.path.abspath(os.path.join(home, text.replace("\\", "/")))  # noqa: PTH100, PTH118


def _job(name: str, line: int, cells: Cells, recipe: Recipe, manifest: Path) -> Job:
    def refused(cause: str) -> Job:
        return Job(f"line {line}", str(manifest), [], problem=str(FormatError(cause, line, str(manifest))))

    inputs = []
    for role in filter(None, [*recipe.single, recipe.several]):
        found = [text for own, text in cells if own == role]
        if not found or (found[1:] and role != recipe.several):
            return refused(f"the job has {'more than one' if found else 'no'} {role}")
        inputs += found
    values = tuple(sorted(cell for cell in cells if cell[0] in recipe.valued))
    for role in set(recipe.valued) - set(_NOT_FILES):
        if sum(own == role for own, _ in values) > 1:
            return refused(f"the job has more than one {role}")
    if any("\0" in text for _, text in cells):
        return refused("a cell holds a null character")
    if name and not is_safe(name):
        return refused(f"{quoted(name)} cannot be the name of a file inside the output folder")
    first = Path(inputs[0])
    within = first.relative_to(manifest.parent) if manifest.parent in first.parents else Path(first.name)
    return Job(name or stem(within.as_posix()) or f"line {line}", str(manifest), inputs, values)
