"""Makes jobs of the files in folders: one for each file, each session, or each pair to score."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Container, Iterator
from fnmatch import fnmatch
from pathlib import Path

from ...core.errors import TurnscribeError
from ...formats import registry
from ...formats.shared.channels import AUDIO_SUFFIXES
from ...storage.dictionaries import CONTRACTIONS, WORD_LIST
from ...storage.exchange import source_at
from ...storage.finding import fold
from ...storage.walking import COMMON_SUFFIXES, is_transcript
from .naming import stem
from .values import NOTHING, Job


class Lister:
    def __init__(
        self, match: str, output: Path | None, ours: Container[str], alive: Callable[[], object]
    ) -> None:
        """`ours` are this command's earlier outputs. `alive` is called often, and may raise to cancel."""
        self._match, self._output, self._ours, self._alive = match, output and output.resolve(), ours, alive
        self.passed_over = 0
        self.unreadable: list[Job] = []

    def files(self, root: Path, takes: str) -> dict[str, str]:
        """Absolute paths, by their path within `root`. Hidden files are never inputs."""
        found = {}
        for folder, within, names in self._walk(root):
            present = set(names)
            for name in names:
                self._alive()
                path = os.path.join(folder, name)  # noqa: PTH118
                # Saving keeps a document and its TDF the same.
                twin = takes != "audio" and not self._match and name.endswith(".tdf")
                if path in self._ours or (twin and f"{name[:-4]}.scribe" in present):
                    continue
                if self._wanted(path, within + name, takes):
                    found[within + name] = path
                elif not _is_audio(name):
                    self.passed_over += 1
        return found

    def _walk(self, root: Path) -> Iterator[tuple[str, str, list[str]]]:
        def note(error: OSError) -> None:
            name = os.path.relpath(error.filename, root.parent)
            self.unreadable.append(
                Job(name, error.filename, [], problem=f"{error.filename}: {error.strerror}")
            )

        seen = {root.resolve(), self._output}
        for folder, folders, names in os.walk(root, onerror=note, followlinks=True):
            # Corpora are often put together from links, which may lead in a circle.
            listed = sorted(Path(folder, name) for name in folders if not name.startswith("."))
            folders.clear()
            for path in sorted(listed, key=Path.is_symlink):
                if (real := path.resolve()) not in seen and str(path) not in self._ours:
                    seen.add(real)
                    folders.append(path.name)
            within = Path(folder).relative_to(root).as_posix()
            yield folder, "" if within == "." else f"{within}/", sorted(n for n in names if n[0] != ".")

    def _wanted(self, path: str, relative: str, takes: str) -> bool:
        if self._match:
            return fnmatch(relative, self._match) or fnmatch(relative.rpartition("/")[2], self._match)
        if _is_audio(path):
            return takes in ("audio", "both")
        if takes == "audio":
            return False
        return is_transcript(Path(path)) or (takes != "texts" and _holds_only_times(Path(path)))


def _is_audio(name: str) -> bool:
    """By its suffix, so that damaged audio is reported, not passed over."""
    return name.lower().endswith(AUDIO_SUFFIXES)


def _holds_only_times(path: Path) -> bool:
    found = registry.for_suffix(path.name.lower().removesuffix(".gz"))
    if not found or not found.parse or found.name == "uem" or path.name in (WORD_LIST, CONTRACTIONS):
        return False
    if not path.name.lower().endswith(COMMON_SUFFIXES):
        return True
    try:
        source = source_at(path)
        return any(each.recognise(source) for each in registry.all_formats())
    except (TurnscribeError, OSError):
        return True


def each_file(files: dict[str, str]) -> list[Job]:
    return [Job(stem(name), path, [path]) for name, path in files.items()]


def each_session(files: dict[str, str]) -> list[Job]:
    """A folder's files go together, with mic2 before mic10."""
    folders: dict[str, list[str]] = defaultdict(list)
    for name, path in files.items():
        folders[name.rpartition("/")[0]].append(path)
    return [
        Job(name or Path(paths[0]).parent.name, str(Path(paths[0]).parent), sorted(paths, key=_counted))
        for name, paths in folders.items()
    ]


def _counted(path: str) -> list[object]:
    return [int(part) if at % 2 else part for at, part in enumerate(re.split("([0-9]+)", fold(path)))]


def each_pair(
    references: dict[str, str], hypotheses: dict[str, str], paired_only: bool
) -> tuple[list[Job], list[str]]:
    """By path without suffix, or else by a name that only one file of each side has. Also gives notes."""
    ours, theirs = _grouped(references, lambda name: name), _grouped(hypotheses, lambda name: name)
    bare = [
        _grouped(
            {name: name for name in own if fold(stem(name)) not in other},
            lambda name: name.rpartition("/")[2],
        )
        for own, other in ((references, theirs), (hypotheses, ours))
    ]
    for key in bare[0].keys() & bare[1].keys():
        if len(bare[0][key]) == len(bare[1][key]) == 1:
            theirs[fold(stem(bare[0][key][0]))] = theirs.pop(fold(stem(bare[1][key][0])))
    if not ours.keys() & theirs.keys():
        raise TurnscribeError(
            "no hypothesis has the name of a reference; pair them in a manifest, "
            "or by the recording ids inside them with turnscribe score"
        )
    jobs = []
    for key, name in {fold(stem(name)): stem(name) for name in references}.items():
        sides = ours[key], theirs.get(key, [NOTHING])
        twins = next((side for side in sides if len(side) > 1), None)
        problem = f"{' and '.join(twins)} have the same name; keep one" if twins else ""
        if key in theirs or not paired_only:
            jobs.append(Job(name, sides[0][0], [side[0] for side in sides], problem=problem))
    fate = "not scored" if paired_only else "scored as wholly missed"
    lonely = {
        f"References with no hypothesis, {fate}": [own[0] for key, own in ours.items() if key not in theirs],
        "Hypotheses with no reference, not scored": [
            own[0] for key, own in theirs.items() if key not in ours
        ],
    }
    return jobs, [f"{what}: {len(paths):,} ({_some(paths)})." for what, paths in lonely.items() if paths]


def _some(paths: list[str]) -> str:
    return ", ".join([Path(path).name for path in paths[:5]] + ["…"] * bool(paths[5:]))


def _grouped(files: dict[str, str], part: Callable[[str], str]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for name, path in files.items():
        groups.setdefault(fold(stem(part(name))), []).append(path)
    return groups
