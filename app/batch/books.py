"""Decides which jobs are finished, and accepts the results of the others. Only this replaces an output."""

import hashlib
import os
from functools import cache
from importlib.metadata import version
from pathlib import Path

from ...core.errors import TurnscribeError
from ...storage.atomic import cause
from ...storage.dictionaries import WORD_LIST
from ...storage.folders import state_folder
from ...storage.inputs import Inputs
from ...storage.lock import lock_file
from . import outputs
from .ledger import Ledger, Record
from .planning import Plan
from .values import NOTHING, Call, Job, Outcome, Reply, stamp

LEDGER = ".turnscribe-batch.jsonl"


def ledger_path(plan: Plan) -> Path:
    request = plan.request
    if request.output:
        return request.output / LEDGER
    return state_folder() / "batches" / f"{_digest(request.command, request.inputs)}.jsonl"


def _digest(*facts: object) -> str:
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:32]


class Books:
    def __init__(self, plan: Plan, ledger: Ledger, jobs: list[Job]) -> None:
        self._plan, self._request, self._ledger = plan, plan.request, ledger
        # Engines read some of these in their own process, where nobody sees it.
        words = (self._request.folder / word.rpartition("=")[2] for word in self._request.options)
        named = [path for path in words if stamp(str(path)) and path.is_file()]
        self._setting = version("turnscribe"), [(path, stamp(str(path))) for path in named]
        self._inputs = Inputs([*plan.request.inputs, *named])
        for job in jobs:
            self._inputs.add([*job.inputs, *(value for _, value in job.values)])
        self._root = self._request.output and self._request.output.resolve()
        self._conventions = cache(_conventions)
        self._keys: dict[str, str] = {}
        self.folders: set[Path] = set()
        """Where drafts may be."""

    def begin(self, job: Job) -> Outcome | Call:
        """The job's outcome, if that is known without running it."""
        try:
            return self._begin(job)
        except (TurnscribeError, OSError, UnicodeError) as error:
            return self._failed(job, explained(error))

    def end(self, job: Job, reply: Reply) -> Outcome:
        key = self._keys.pop(job.name)
        try:
            if reply.status not in (0, 1):
                raise TurnscribeError(reply.said or f"it ended with status {reply.status}")
            return self._accept(job, key, reply)
        except (TurnscribeError, OSError) as error:
            if reply.draft:
                outputs.remove(Path(reply.draft))
            return self._failed(job, explained(error))

    def _begin(self, job: Job) -> Outcome | Call:
        if job.problem:
            raise TurnscribeError(job.problem)
        files = [path for path in job.inputs if path != NOTHING]
        stamps = [_stamps_within(path) for path in files]
        if not all(stamps):
            raise TurnscribeError(f"{files[stamps.index([])]}: no such file")
        words, output, record = self._plan.words(job), self._plan.output(job), self._record(job)
        beside = [self._conventions(os.path.dirname(path)) for path in files]  # noqa: PTH120
        key = _digest(words, stamps, self._setting, beside, [stamp(value) for _, value in job.values])
        found = self._found(Path(output)) if output else {}
        unchanged = record and record.key == key and all(stamp(p) == old for p, old in record.read.items())
        if record and unchanged and not self._request.again:
            edited = {name: found.get(name) for name in record.digests.keys() - _same(found, record.digests)}
            if not edited:
                return _outcome(job, output, record, skipped=True)
            if all(digest not in (None, record.earlier.get(name)) for name, digest in edited.items()) and (
                not self._request.force
            ):
                return _outcome(
                    job, output, record._replace(said="changed since it was written, and kept"), True
                )
        if found:
            # Which files a folder gets is known only afterwards, unless it has had them before.
            self._doomed(job, found, record.digests if record and self._plan.writes == "folder" else found)
        self._keys[job.name] = key
        return Call(words, files, output, self._plan.writes, str(self._request.folder), self._request.timeout)

    def _found(self, output: Path) -> dict[str, str]:
        if output.parent not in self.folders:
            if not self._root or not output.parent.resolve().is_relative_to(self._root):
                raise TurnscribeError(f"{output.parent} is a link that leads out of the output folder")
            output.parent.mkdir(parents=True, exist_ok=True)
            self.folders.add(output.parent)
        self._inputs.check(output)
        if self._plan.writes != "folder" and output.is_dir():
            raise TurnscribeError(f"{output} is a folder, where a file is to be written")
        return outputs.digests_of(output)

    def _origins(self, job: Job) -> list[str]:
        return list(dict.fromkeys([job.origin, *job.inputs[:1]]))

    def _record(self, job: Job) -> Record | None:
        record = self._ledger.records.get(job.name + self._plan.suffix)
        ours = (
            record and record.command == self._request.command and {*record.origins} & {*self._origins(job)}
        )
        return record if ours else None

    def _doomed(self, job: Job, found: dict[str, str], coming: dict[str, str]) -> dict[str, str]:
        """The files that the new output does away with. Raises if one of them must stay."""
        record, output = self._record(job), self._plan.output(job)
        ours = _same(found, record.digests) | _same(found, record.earlier) if record else set()
        doomed = {
            name: digest for name, digest in found.items() if name in ours or name in coming or not name
        }
        for name in doomed.keys() - ours:
            path = str(Path(output, name))
            self._inputs.check(path)
            if not self._request.force:
                why = "has been changed since it was written" if record else "was not written by this batch"
                raise TurnscribeError(f"{path} {why}; add --force to replace it")
        if doomed and not self._request.force and lock_file(Path(output)).exists():
            raise TurnscribeError(f"{output} is open in the editor; close it, or add --force")
        return doomed

    def _accept(self, job: Job, key: str, reply: Reply) -> Outcome:
        output = self._plan.output(job)
        self._inputs.add(reply.read)
        # Looked at again, since someone may have saved it while the job ran.
        found = self._found(Path(output)) if output else {}
        doomed = self._doomed(job, found, reply.digests)
        record = Record(
            job.name + self._plan.suffix, self._request.command, self._origins(job), key, reply.read,
            reply.digests, doomed, reply.status, reply.printed, reply.said,
        )  # fmt: skip
        self._ledger.add(record)
        if reply.draft:
            outputs.put_in_place(
                Path(reply.draft), Path(output), doomed, keep_others=len(doomed) < len(found)
            )
        return _outcome(job, output, record, skipped=False)

    def _failed(self, job: Job, message: str) -> Outcome:
        record, output = self._record(job), self._plan.output(job)
        if record and output and output not in message and os.path.lexists(output):
            message = f"{message.rstrip('.')}. {output} is from an earlier run."
        return Outcome(job, "failed", message=message)


def _same(found: dict[str, str], written: dict[str, str]) -> set[str]:
    return {name for name, _ in found.items() & written.items()}


def _conventions(folder: str) -> list[object]:
    """A worker notices neither a word list that is not there yet nor a dictionary that it has loaded."""
    return [_stamps_within(str(Path(folder, name))) for name in (WORD_LIST, "profiles", "dictionaries")]


def _stamps_within(path: str) -> list[object]:
    if not os.path.isdir(path):  # noqa: PTH112
        return [*stamp(path)]
    return [path, *sorted((str(each), stamp(str(each))) for each in Path(path).rglob("[!.]*"))]


def _outcome(job: Job, output: str, record: Record, skipped: bool) -> Outcome:
    output = output if record.digests else ""
    return Outcome(job, "findings" if record.status else "done", output, record.said, record.printed, skipped)


def explained(error: Exception) -> str:
    return f"{error.filename or 'cannot write'}: {cause(error)}" if isinstance(error, OSError) else str(error)
