"""Takes finished work out of the database: as transcripts and audit tables, or straight into a release."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from ..audio.scratch import scratch_folder
from ..core.audit_results import Row, cells, results
from ..core.progress import Progress, no_progress
from ..core.questionnaire import Judgment
from ..core.transcript import Transcript
from ..formats.registry import named
from ..storage.assignments import file_stem
from ..storage.channel_names import distinct
from ..storage.exchange import export, write_folder
from ..storage.questionnaires import load_questionnaire
from ..storage.release_plan import Plan
from ..storage.spreadsheet import table
from . import rows
from .errors import TeamError
from .team import Team
from .values import JudgmentRow, TaskRow
from .working_copies import read_version


def journeys(tasks: list[TaskRow]) -> Iterator[list[TaskRow]]:
    """Each recording's tasks in one pipeline, in order."""
    for (pipeline, _), steps in groupby(tasks, lambda task: (task.pipeline, task.recording)):
        if pipeline:
            yield list(steps)


def finished(team: Team, progress: Progress = no_progress) -> Iterator[tuple[Path, Transcript]]:
    """What has been through every stage, each with a name as if it lay beside its audio."""
    audio, taken = {recording.name: recording.audio for recording in rows.recordings(team)}, set()
    ends = [(end.recording, end.version) for *_, end in journeys(rows.tasks(team)) if end.version]
    for number, (recording, version) in enumerate(ends):
        progress(number / len(ends))
        stem = file_stem(recording)
        name = distinct(stem.casefold(), taken, "{}-{}")
        taken.add(name)
        path = audio[recording][0].with_name(f"{stem}{name.removeprefix(stem.casefold())}.scribe")
        yield path, read_version(rows.content(team, version), audio[recording])


def plan_release(team: Team, plan: Plan, progress: Progress = no_progress) -> Plan:
    for path, transcript in finished(team, progress):
        plan.add(path, transcript)
    if not plan.entries:
        raise TeamError("No recording has been through its whole pipeline yet.")
    return plan


def audit_tables(judged: list[JudgmentRow]) -> dict[str, dict[str, list[Row]]]:
    """By questionnaire, with the labels that the auditors never saw put back."""
    grouped: dict[str, list[Judgment]] = {}
    for row in judged:
        facts = {
            "audit_type": str(row.role),
            "auditor_lang": row.auditor_language,
            "language_code": row.recording.language,
        }
        made = Judgment(row.recording.name, row.auditor, row.answers, row.comment, facts)
        grouped.setdefault(row.questionnaire, []).append(made)
    return {(q := load_questionnaire(name)).name: results(q, own) for name, own in grouped.items()}


def export_work(team: Team, folder: Path, progress: Progress = no_progress) -> str:
    files, count = {}, 0
    # Beside the folder to be, so that relative audio paths come out right.
    with scratch_folder(folder.parent) as scratch:
        for path, transcript in finished(team, progress):
            export(transcript, draft := Path(scratch, path.name), named("scribe"), path.parent)
            files[path.name], count = draft.read_bytes(), count + 1
    audits = {
        f"{questionnaire}-{name}.tsv": table(cells(found))
        for questionnaire, tables in audit_tables(rows.judgments(team)).items()
        for name, found in tables.items()
    }
    if not (files or audits):
        raise TeamError("No recording has been through its whole pipeline yet, and no clip is judged.")
    write_folder(folder, files | audits)
    return f"Wrote {folder}. Transcripts: {count:,}. Audit tables: {len(audits):,}."
