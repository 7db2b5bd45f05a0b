"""From a request to its jobs, and from a job to the words of a subcommand."""

import os
from collections.abc import Callable, Container
from pathlib import Path

from ...audio.export import FORMATS
from ...core.errors import TurnscribeError
from ...formats import registry
from . import listing, manifest, naming
from .recipes import recipes
from .values import DRAFT, Job, Request

# These have no sum over recordings that their printed figures would give.
_WHOLE = ("score kws", "score agreement")


def absolute(path: Path, folder: Path) -> Path:
    return Path(os.path.abspath(folder / path))  # noqa: PTH100


class Plan:
    def __init__(self, request: Request) -> None:
        folder = request.folder.absolute()
        self.request = request = request._replace(
            inputs=[absolute(path, folder) for path in request.inputs],
            output=request.output and absolute(request.output, folder),
            folder=folder,
        )
        self.recipe = recipes()[request.command]
        self.writes, self.suffix, self._to = self._kind()
        self.notes: list[str] = []
        if not request.inputs:
            raise TurnscribeError(f"batch {request.command} needs a folder or a manifest, before any options")
        if missing := [path for path in request.inputs if not path.exists()]:
            raise TurnscribeError(f"{missing[0]}: no such file or folder")
        if self.writes != "report" and not request.output:
            raise TurnscribeError(f"batch {request.command} needs a folder to write in; add -o DIR")
        if any(word.startswith("--ht") for word in request.options):
            raise TurnscribeError("every job would write the same --html file; use turnscribe score for that")

    def _kind(self) -> tuple[str, str, list[str]]:
        """What is written, its suffix, and the option that asks for it."""
        recipe, to = self.recipe, self.request.to or self.recipe.usual
        if recipe.writes == "transcript":
            if not to:
                raise TurnscribeError("batch convert needs a format; add --to NAME, such as --to tdf")
            found = registry.for_output(to, to)
            option = [f"--to={found.name}"]
            return ("folder", "", option) if found.write_folder else ("transcript", found.suffixes[0], option)
        if recipe.writes == "audio":
            if f".{to}" not in FORMATS:
                raise TurnscribeError(f"--to {to}: audio is written as one of {', '.join(FORMATS)}")
            return "audio", f".{to}", []
        if to and self.request.command != "project":
            raise TurnscribeError(f"batch {self.request.command} has no --to")
        if self.request.command.startswith("select ") and self.request.output:
            return "folder", "", []
        if to:
            registry.for_output(to, to)
        return recipe.writes, ".json" * (recipe.writes == "report"), [f"--to={to}"] * bool(to)

    def jobs(self, ours: Container[str], alive: Callable[[], object]) -> list[Job]:
        """`ours` are the paths of this command's earlier outputs, which are no inputs."""
        request, first = self.request, self.request.inputs[0]
        lister = listing.Lister(request.match, request.output, ours, alive)
        if len(request.inputs) == 1 and first.suffix.lower() in manifest.SUFFIXES and first.is_file():
            jobs, self.notes = manifest.read_manifest(first, self.recipe)
        elif self.recipe.takes == "rows":
            columns = ", ".join([*self.recipe.single, self.recipe.several])
            raise TurnscribeError(f"batch {request.command} needs a TSV or CSV with the columns {columns}")
        elif self.recipe.takes == "pairs":
            jobs = self._pairs(lister)
        else:
            jobs = self._files(lister)
        if not (jobs := jobs + lister.unreadable):
            raise TurnscribeError(f"{first}: there is nothing here for {request.command} to work on")
        if lister.passed_over and not request.match:
            self.notes.append(f"Files of other kinds, passed over: {lister.passed_over:,}.")
        jobs = naming.distinct(jobs)
        return naming.unnested(jobs) if self.writes == "folder" else jobs

    def _files(self, lister: listing.Lister) -> list[Job]:
        request, takes = self.request, self.recipe.takes
        if request.sessions and not self.recipe.several:
            raise TurnscribeError(f"{request.command} takes one file at a time, so it has no --sessions")
        if request.sessions and takes != "audio" and request.command not in ("check", "stats"):
            takes = "both"
        top = Path(os.path.commonpath([path if path.is_dir() else path.parent for path in request.inputs]))
        files = {}
        for path in request.inputs:
            name = path.relative_to(top).as_posix()
            if path.is_dir():
                start = "" if path == top else f"{name}/"
                files |= {start + within: file for within, file in lister.files(path, takes).items()}
            else:
                files[name] = str(path)
        return (listing.each_session if request.sessions else listing.each_file)(files)

    def _pairs(self, lister: listing.Lister) -> list[Job]:
        sides = self.request.inputs
        if len(sides) != 2:
            raise TurnscribeError(
                "batch score needs a folder of references and one of hypotheses, or a manifest"
            )
        if self.request.command in _WHOLE or not all(map(Path.is_dir, sides)):
            return [Job(sides[1].stem, str(sides[0]), list(map(str, sides)))]
        paired_only = any(word.startswith("--pa") for word in self.request.options)
        ours, theirs = (lister.files(side, "transcripts") for side in sides)
        jobs, self.notes = listing.each_pair(ours, theirs, paired_only)
        return jobs

    def words(self, job: Job) -> list[str]:
        """Ours come last, so that nothing before them can send the output elsewhere."""
        command = self.request.command
        values = [f"--{name}={value}" for name, value in job.values]
        output = [] if self.writes == "report" or command == "convert" else ["-o", DRAFT]
        inputs = [*job.inputs, DRAFT] if command == "convert" else job.inputs
        return [*command.split(), *inputs, *self.request.options, *values, *self._to, *output, "--json"]

    def output(self, job: Job) -> str:
        folder = self.request.output
        return os.path.normpath(os.path.join(folder, job.name + self.suffix)) if folder else ""  # noqa: PTH118
