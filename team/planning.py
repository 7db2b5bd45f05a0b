"""A supervisor's larger steps, the same for the window and the command line."""

from collections.abc import Iterable, Sequence
from contextlib import closing
from pathlib import Path

from sqlalchemy import select

from ..audio.files import is_audio, open_audio
from ..core.model import replace
from ..core.progress import Progress, no_progress
from ..core.time import to_seconds
from ..formats.errors import FormatError
from ..formats.table import find_header, split_rows
from ..storage.exchange import source_at
from ..storage.folders import cache_folder
from ..storage.profiles import load_profile, profile_files
from ..storage.questionnaires import load_questionnaire, questionnaire_files
from ..storage.release_names import plain_cell
from . import kits, pipelines, rows, supervising
from .errors import TeamError
from .kit_building import Clip, build_kits
from .schema import judgments, kit_items, recordings, tasks
from .supervising import folded
from .team import Team
from .values import BROADCAST, KitItem, Recording, Role, Stage

_COLUMNS = {"dataset": "data_set", **{name: name for name in ("language", "genre", "call", "speaker")}}


def listed(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.replace(";", ",").split(","))))


def add_files(
    team: Team, paths: Sequence[Path], usual: Recording, sides: bool, progress: Progress = no_progress
) -> str:
    """Audio files, and tables of them. `usual` has what no table says.

    With `sides`, NAME.a.wav and NAME.b.wav are the channels of one recording.
    """
    found: dict[str, Recording] = {}
    for path in paths:
        if path.is_file() and is_audio(path):
            name = (sides and path.stem.rpartition(".")[0]) or path.stem
            new = [(replace(usual, name=name, audio=(path,)), sides)]
        else:
            new = _table(path, usual)
        for recording, may_join in new:
            if old := found.get(recording.name):
                if not may_join:
                    raise TeamError(f"{path}: two recordings would be called {recording.name}.")
                audio = tuple(dict.fromkeys(old.audio + recording.audio))
                recording = replace(old, audio=audio, people=old.people + recording.people)
            found[recording.name] = recording
    measured = []
    for number, recording in enumerate(found.values()):
        progress(number / len(found))
        measured.append(replace(recording, seconds=max(map(_seconds, recording.audio))))
    supervising.add_recordings(team, measured)
    return f"Recordings added: {len(measured):,}."


def _seconds(path: Path) -> float:
    with closing(open_audio(path, cache_folder())) as audio:
        return to_seconds(audio.duration)


def _table(path: Path, usual: Recording) -> list[tuple[Recording, bool]]:
    """Each with whether it was given a name, by which it joins others as a channel."""
    source, found = source_at(path), []
    # It takes a second column to tell which separator is meant.
    headers = (find_header(source.head, ["file", other]) for other in (*_COLUMNS, "name", "people", "file"))
    if (header := next(filter(None, headers), None)) is None:
        raise FormatError("this is neither audio nor a table with a column called file", file=str(path))
    try:
        table = split_rows(source.text, header.separator, header.line)
        for line, *cells in zip(table.lines, *table.columns(len(header.names)), strict=True):
            row = {name: cell.strip() for name, cell in zip(header.names, cells, strict=True) if cell.strip()}
            if not (audio := path.parent / row.get("file", "")).is_file():
                raise FormatError(f"{audio} is not a file", line)
            facts = {field: plain_cell(row[column]) for column, field in _COLUMNS.items() if column in row}
            name, people = row.get("name", audio.stem), listed(row.get("people", ""))
            found.append((replace(usual, name=name, audio=(audio,), people=people, **facts), "name" in row))
    except FormatError as error:
        raise FormatError(error.cause, error.line, str(path)) from None
    return found


def _chosen(team: Team, data_sets: Iterable[str]) -> list[Recording]:
    """Those of the data sets, or else all that are in no pipeline."""
    known, wanted = rows.recordings(team), set(map(folded, data_sets))
    if unknown := wanted - {folded(recording.data_set) for recording in known}:
        raise TeamError(f"There is no data set called {min(unknown)}.")
    if wanted:
        return [recording for recording in known if folded(recording.data_set) in wanted]
    started = {task.recording for task in rows.tasks(team)}
    return [recording for recording in known if recording.name not in started]


def _findable(name: str, known: Iterable[str]) -> str:
    """A profile's or questionnaire's name, or else a path that holds from any folder."""
    return name.lower() if name.lower() in known else str(Path(name).absolute())


def start_pipeline(team: Team, blind: bool, profile: str, data_sets: Iterable[str] = ()) -> str:
    reviews, profile = load_profile(profile).passes, _findable(profile, profile_files())
    name = f"{'blind' if blind else 'passes'} {profile}"
    stages = pipelines.double_blind(profile)
    if not blind:
        stages = pipelines.careful(profile)[:2] + [
            Stage(review.name, "Review", profile, by_other=review.other_person, lead=number > 0)
            for number, review in enumerate(reviews)
        ]
    chosen = _chosen(team, data_sets)
    if name not in rows.pipelines(team):
        supervising.add_pipeline(team, name, stages)
    count = supervising.start(team, name, (recording.name for recording in chosen))
    news = f"Recordings started on {', '.join(stage.name for stage in stages)}: {count:,}."
    spoken = [language for person in rows.people(team) for language in person.languages]
    needed = 3 if blind else 1 + any(stage.by_other for stage in stages)
    if scarce := sorted({r.language for r in chosen if spoken.count(r.language) < needed}):
        news += f" This takes {needed} people, and fewer know {', '.join(scarce)}."
    return news


def _targets(team: Team) -> set[str]:
    """The clips that earlier kits have as targets. A withdrawn kit keeps only those that were judged."""
    query = (
        select(recordings.c.name)
        .join_from(kit_items, recordings, kit_items.c.recording_id == recordings.c.id)
        .join(tasks, kit_items.c.task_id == tasks.c.id)
        .outerjoin(judgments)
        .where(kit_items.c.role == Role.TARGET.value)
        .where((tasks.c.state != "withdrawn") | judgments.c.item_id.is_not(None))
    )
    with team.supervising() as connection:
        return set(connection.scalars(query))


def deal_kits(
    team: Team,
    questionnaire: str,
    data_sets: Iterable[str] = (),
    clusters: Iterable[Sequence[str]] = (),
    size: int = 100,
    seed: int = 0,
    progress: Progress = no_progress,
) -> str:
    """Languages whose names end in the same word are a cluster, unless `clusters` places them."""
    q = load_questionnaire(questionnaire)
    if q.together or q.pairs or q.once or q.reference or any(each.needed_facts for each in q.questions):
        raise TeamError(f"A kit asks about one clip at a time, by itself, and {q.name} needs more than that.")
    questionnaire, chosen = _findable(questionnaire, questionnaire_files()), _chosen(team, data_sets)
    cluster_of = {folded(language): str(n) for n, cluster in enumerate(clusters) for language in cluster}
    if unknown := cluster_of.keys() - {recording.language for recording in chosen}:
        raise TeamError(f"None of these recordings is in {min(unknown)}.")
    auditors = {person.name: person.languages for person in rows.people(team) if person.languages}
    allowed = {name: {c.recording.name for c in kits.candidates(team, name)} for name in auditors}
    clips, dealt = [], _targets(team)
    for r in chosen:
        barred = frozenset(name for name in auditors if r.name not in allowed[name])
        cluster = cluster_of.get(r.language, r.language.split()[-1])
        clips.append(
            Clip(
                r.name, r.language, cluster, r.genre == BROADCAST, r.call, r.speaker, barred, r.name in dealt
            )
        )
    deal = build_kits(clips, auditors, size, seed)
    new = [
        kits.NewKit(kit.auditor, kit.language, [KitItem(clip.name, Role(role)) for clip, role in kit.clips])
        for kit in deal.kits
    ]
    kits.add_kits(team, questionnaire, new, progress)
    news = [f"Kits made: {len(deal.kits):,}, with {sum(len(kit.clips) for kit in deal.kits):,} clips."]
    if deal.unassigned:
        languages = ", ".join(sorted({clip.language for clip in deal.unassigned}))
        news.append(f"Clips with no auditor of their own: {len(deal.unassigned):,}, in {languages}.")
    news += [f"Too few {role} clips, by {count:,}." for role, count in deal.short.items()]
    return " ".join(news)
