"""Everything that an annotator can do, in SQL that both databases understand.

SQLite runs the statements as they are. On PostgreSQL each procedure is a function of the database
(protection.py), in which `:me` is the login. A change here needs a new revision, even an empty one,
so that labs are told to install it.
"""

from typing import NamedTuple


class Procedure(NamedTuple):
    name: str
    parameters: dict[str, str]
    """Names and PostgreSQL types."""
    returns: str
    """The columns of the last statement."""
    statements: tuple[str, ...]


TAKE_TURN = "UPDATE turn SET taken = TRUE"

_WORKING = "assignments WHERE person = :me AND state = 'working'"
_MINE = "assignments WHERE id = :assignment AND person = :me"
_LATEST = f"(SELECT max(id) FROM versions WHERE assignment_id = (SELECT id FROM {_MINE}))"

WHO_AM_I = Procedure(
    "who_am_i",
    {},
    "name text, supervisor boolean, language text",
    (
        """SELECT p.name, p.supervisor, l.language
        FROM people p LEFT JOIN languages l ON l.person = p.name WHERE p.name = :me ORDER BY l.language""",
    ),
)

# The head of each queue that I may draw on. Work for other languages or for leads is never read.
# With NOT EXISTS, a planner may choose to join and sort the whole queue instead.
_HEADS = """
    SELECT (
        SELECT t.id FROM tasks t
        WHERE t.state = 'open' AND t.language = l.language AND t.lead = ranks.lead
            AND coalesce(t.auditor, :me) = :me
            AND (SELECT 1 FROM bars WHERE task_id = t.id AND person = :me) IS NULL
            AND (SELECT min(id) FROM assignments
                WHERE task_id = t.id AND person = :me AND state = 'skipped') IS NULL
        ORDER BY t.priority, t.id LIMIT 1)
    FROM languages l, (SELECT FALSE AS lead UNION SELECT supervisor FROM people WHERE name = :me) ranks
    WHERE l.person = :me"""

CLAIM = Procedure(
    "claim",
    {},
    "assignment integer",
    (
        TAKE_TURN,
        f"""INSERT INTO assignments (task_id, person, state, note, since)
        SELECT id, :me, 'working', '', CURRENT_TIMESTAMP FROM tasks
        WHERE id IN ({_HEADS}) AND NOT EXISTS (SELECT 1 FROM {_WORKING})
        ORDER BY priority, id LIMIT 1""",
        f"UPDATE tasks SET state = 'working' WHERE id = (SELECT task_id FROM {_WORKING})",
        f"SELECT id FROM {_WORKING}",
    ),
)

MY_ASSIGNMENT = Procedure(
    "my_assignment",
    {},
    "id integer, stage text, mode text, language text, profile text, recording text, audio text, "
    "questionnaire text",
    (
        """SELECT a.id, coalesce(s.name, 'audit'), coalesce(s.mode, 'Audit'), t.language,
            coalesce(s.profile, ''), coalesce(r.name, ''), r.audio, coalesce(t.questionnaire, '')
        FROM assignments a JOIN tasks t ON t.id = a.task_id
        LEFT JOIN stages s ON s.id = t.stage_id LEFT JOIN recordings r ON r.id = t.recording_id
        WHERE a.person = :me AND a.state = 'working'""",
    ),
)

MY_COPIES = Procedure(
    "my_copies",
    {"assignment": "integer"},
    "copies integer",
    (
        """SELECT s.copies FROM assignments a JOIN tasks t ON t.id = a.task_id
        JOIN stages s ON s.id = t.stage_id WHERE a.person = :me AND a.id = :assignment""",
    ),
)

MY_INPUTS = Procedure(
    "my_inputs",
    {"assignment": "integer"},
    "id integer, person text, stage text, content bytea",
    (
        f"""SELECT v.id, a.person, earlier.name, v.content
        FROM tasks t JOIN stages s ON s.id = t.stage_id JOIN stages earlier ON earlier.id = s.previous_id
        JOIN tasks o ON o.recording_id = t.recording_id AND o.stage_id = earlier.id
        JOIN assignments a ON a.task_id = o.id
        JOIN versions v ON v.id = (SELECT max(id) FROM versions WHERE assignment_id = a.id AND counts)
        WHERE t.id = (SELECT task_id FROM {_MINE} AND state = 'working') ORDER BY o.id""",
    ),
)

MY_CLIPS = Procedure(
    "my_clips",
    {"assignment": "integer"},
    "id integer, audio text, reference text, answers text, comment text",
    (
        f"""SELECT i.id, r.audio, reference.audio, j.answers, coalesce(j.comment, '')
        FROM kit_items i JOIN recordings r ON r.id = i.recording_id
        LEFT JOIN recordings reference ON reference.id = i.reference_id
        LEFT JOIN judgments j ON j.item_id = i.id
        WHERE i.task_id = (SELECT task_id FROM {_MINE} AND state = 'working') ORDER BY i.id""",
    ),
)

HAND_IN = Procedure(
    "hand_in",
    {"assignment": "integer", "content": "bytea", "active_seconds": "double precision"},
    "counts boolean",
    (
        TAKE_TURN,
        # A correction counts until the next stage begins. Late work is kept all the same.
        f"""INSERT INTO versions (assignment_id, content, active_seconds, handed_in, counts)
        SELECT a.id, :content, :active_seconds, CURRENT_TIMESTAMP,
            a.state = 'working' OR a.state = 'done' AND NOT EXISTS (
                SELECT 1 FROM tasks n JOIN stages s ON s.id = n.stage_id
                WHERE n.recording_id = t.recording_id AND s.previous_id = t.stage_id
                    AND n.state IN ('working', 'done'))
        FROM assignments a JOIN tasks t ON t.id = a.task_id
        WHERE a.id = :assignment AND a.person = :me
            AND NOT EXISTS (SELECT 1 FROM versions WHERE id = {_LATEST} AND content = :content)
            AND NOT EXISTS (
                SELECT 1 FROM kit_items i LEFT JOIN judgments j ON j.item_id = i.id
                WHERE i.task_id = t.id AND j.item_id IS NULL)""",
        f"""UPDATE assignments SET state = 'done', since = CURRENT_TIMESTAMP
        WHERE id = (SELECT assignment_id FROM versions WHERE id = {_LATEST}) AND state = 'working'""",
        f"UPDATE tasks SET state = 'done' WHERE id = (SELECT task_id FROM {_MINE} AND state = 'done')",
        f"""INSERT INTO bars (task_id, person)
        SELECT n.id, :me FROM tasks t JOIN tasks n ON n.recording_id = t.recording_id AND n.id <> t.id
        JOIN stages s ON s.id = n.stage_id
        WHERE t.id = (SELECT task_id FROM {_MINE} AND state = 'done')
            AND (s.id = t.stage_id OR s.by_other AND s.previous_id = t.stage_id)
        ON CONFLICT DO NOTHING""",
        # `|| ''` keeps the planner from walking every waiting task by the index on state.
        f"""UPDATE tasks SET state = 'open' WHERE id IN (
            SELECT n.id FROM tasks t JOIN stages s ON s.previous_id = t.stage_id
            JOIN tasks n ON n.recording_id = t.recording_id AND n.stage_id = s.id
            WHERE t.id = (SELECT task_id FROM {_MINE}) AND n.state || '' = 'waiting' AND NOT EXISTS (
                SELECT 1 FROM tasks twin
                WHERE twin.recording_id = t.recording_id AND twin.stage_id = t.stage_id
                    AND twin.state <> 'done'))""",
        f"SELECT counts FROM versions WHERE id = {_LATEST}",
    ),
)

GIVE_BACK = Procedure(
    "give_back",
    {"assignment": "integer", "problem": "boolean", "note": "text"},
    "state text",
    (
        TAKE_TURN,
        # Nobody else can take a kit, so a skipped one goes to the supervisor.
        f"""UPDATE tasks SET state = CASE WHEN :problem OR auditor IS NOT NULL THEN 'problem' ELSE 'open' END
        WHERE id = (SELECT task_id FROM {_MINE} AND state = 'working')""",
        """UPDATE assignments
        SET state = CASE WHEN :problem THEN 'problem' ELSE 'skipped' END, note = :note,
            since = CURRENT_TIMESTAMP
        WHERE id = :assignment AND person = :me AND state = 'working'""",
        f"SELECT state FROM {_MINE}",
    ),
)

_MY_ITEM = "kit_items i JOIN tasks t ON t.id = i.task_id WHERE i.id = :clip AND t.auditor = :me"

JUDGE = Procedure(
    "judge",
    {"clip": "integer", "answers": "text", "comment": "text", "active_seconds": "double precision"},
    "clip integer",
    (
        TAKE_TURN,
        f"""INSERT INTO judgments (item_id, answers, comment, active_seconds)
        SELECT i.id, :answers, :comment, :active_seconds FROM {_MY_ITEM} AND t.state <> 'done'
        ON CONFLICT (item_id) DO UPDATE
        SET answers = excluded.answers, comment = excluded.comment,
            active_seconds = excluded.active_seconds""",
        f"""SELECT item_id FROM judgments
        WHERE item_id = (SELECT i.id FROM {_MY_ITEM}) AND answers = :answers AND comment = :comment""",
    ),
)

PROCEDURES = (WHO_AM_I, CLAIM, MY_ASSIGNMENT, MY_COPIES, MY_INPUTS, MY_CLIPS, HAND_IN, GIVE_BACK, JUDGE)
