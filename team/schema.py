"""The tables. A change here needs a revision in migrations/versions."""

from sqlalchemy import (
    Boolean,
    CheckConstraint,
    Column,
    DateTime,
    Double,
    ForeignKey,
    Identity,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
    text,
)
from sqlalchemy.types import TypeEngine

SCHEMA = "turnscribe"
"""On PostgreSQL."""
REVISION = "1"
LARGEST_VERSION = 100_000_000
LONGEST_TEXT = 100_000

metadata = MetaData()


def _id() -> Column:
    return Column("id", Integer, Identity(), primary_key=True)


def _required(kind: type[TypeEngine] | TypeEngine, *names: str) -> list[Column]:
    return [Column(name, kind, nullable=False) for name in names]


def _active_seconds() -> tuple[Column, CheckConstraint]:
    return (
        Column("active_seconds", Double, nullable=False),
        CheckConstraint("active_seconds BETWEEN 0 AND 1e8", name="active_time_is_possible"),
    )


# One row, which every change updates first. Changes therefore take turns, on both databases.
turn = Table("turn", metadata, Column("taken", Boolean, primary_key=True))

people = Table("people", metadata, Column("name", Text, primary_key=True), *_required(Boolean, "supervisor"))

languages = Table(
    "languages",
    metadata,
    Column("person", ForeignKey("people.name"), primary_key=True),
    Column("language", Text, primary_key=True),
)

recordings = Table(
    "recordings",
    metadata,
    _id(),
    # `audio` and `people` are JSON lists.
    *_required(Text, "name", "audio", "language", "data_set", "genre", "call", "speaker", "people"),
    *_required(Double, "seconds"),
    UniqueConstraint("name", name="one_recording_per_name"),
)

stages = Table(
    "stages",
    metadata,
    _id(),
    Column("previous_id", ForeignKey("stages.id")),
    *_required(Text, "pipeline", "name", "mode", "profile"),
    *_required(Integer, "copies"),
    *_required(Boolean, "by_other", "lead"),
    UniqueConstraint("pipeline", "name", name="one_stage_per_name"),
)

# A stage of a recording, or else a kit, which has an auditor and a questionnaire.
tasks = Table(
    "tasks",
    metadata,
    _id(),
    Column("recording_id", ForeignKey("recordings.id")),
    Column("stage_id", ForeignKey("stages.id")),
    Column("auditor", ForeignKey("people.name")),
    Column("questionnaire", Text),
    # Language, lead and priority are repeated here so that one index finds a person's next task.
    *_required(Text, "state", "language"),
    *_required(Boolean, "lead"),
    *_required(Integer, "priority"),
    Index("tasks_in_order", "state", "language", "lead", "priority", "id"),
    Index("tasks_of_recording", "recording_id", "stage_id"),
)

# One person's go at a task: working, done, skipped, problem or released.
assignments = Table(
    "assignments",
    metadata,
    _id(),
    Column("task_id", ForeignKey("tasks.id"), nullable=False),
    Column("person", ForeignKey("people.name"), nullable=False),
    *_required(Text, "state", "note"),
    *_required(DateTime(timezone=True), "since"),
    CheckConstraint(f"length(note) <= {LONGEST_TEXT}", name="note_is_not_too_long"),
    Index("assignments_of_task", "task_id"),
    *(
        Index(f"one_at_a_time_by_{name}", name, unique=True, sqlite_where=working, postgresql_where=working)
        for name in ("task_id", "person")
        for working in [text("state = 'working'")]
    ),
)

# Who may not take a task, having done its twin or the stage that it checks.
bars = Table(
    "bars",
    metadata,
    Column("task_id", ForeignKey("tasks.id"), primary_key=True),
    Column("person", ForeignKey("people.name"), primary_key=True),
)

versions = Table(
    "versions",
    metadata,
    _id(),
    Column("assignment_id", ForeignKey("assignments.id"), nullable=False),
    *_active_seconds(),
    *_required(DateTime(timezone=True), "handed_in"),
    *_required(Boolean, "counts"),
    *_required(LargeBinary, "content"),
    CheckConstraint(f"length(content) <= {LARGEST_VERSION}", name="version_is_not_too_large"),
    Index("versions_of_assignment", "assignment_id"),
)

kit_items = Table(
    "kit_items",
    metadata,
    _id(),
    Column("task_id", ForeignKey("tasks.id"), nullable=False),
    Column("recording_id", ForeignKey("recordings.id"), nullable=False),
    Column("reference_id", ForeignKey("recordings.id")),
    *_required(Text, "role"),
    Index("items_of_kit", "task_id"),
)

judgments = Table(
    "judgments",
    metadata,
    Column("item_id", ForeignKey("kit_items.id"), primary_key=True),
    # `answers` is a JSON object.
    *_required(Text, "answers", "comment"),
    *_active_seconds(),
    CheckConstraint(f"length(answers) + length(comment) <= {LONGEST_TEXT}", name="judgment_is_not_too_long"),
)
