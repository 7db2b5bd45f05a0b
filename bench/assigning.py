"""Times "Next assignment" and "Hand in" among 100,000 open tasks of simulated recordings, on both databases.

Each call includes connecting, logging in and a commit to disk.
"""

import argparse
import os
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from turnscribe.team import rows
from turnscribe.team.pipelines import careful
from turnscribe.team.supervising import add_pipeline, add_recordings, start
from turnscribe.team.team import Team
from turnscribe.team.values import Recording

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.postgres import Lab, running_server  # noqa: E402

BACKLOG = 2_000
# Ann has typed the first recordings, so she must be led past all their second passes.
BACKLOG_SQL = (
    f"""INSERT INTO assignments (task_id, person, state, note, since)
    SELECT id, 'ann', 'done', '', CURRENT_TIMESTAMP FROM tasks
    WHERE stage_id = 1 AND recording_id <= {BACKLOG}""",
    f"INSERT INTO bars SELECT id, 'ann' FROM tasks WHERE stage_id = 2 AND recording_id <= {BACKLOG}",
    """INSERT INTO versions (assignment_id, content, active_seconds, handed_in, counts)
    SELECT id, 'words', 60, since, TRUE FROM assignments""",
    f"""UPDATE tasks SET state = CASE stage_id WHEN 1 THEN 'done' ELSE 'open' END
    WHERE stage_id <= 2 AND recording_id <= {BACKLOG}""",
)


def report(title: str, team: Team, runs: int) -> None:
    claims, hand_ins = [], []
    for _ in range(runs):
        began = time.perf_counter()
        assignment = team.next_assignment()
        claimed = time.perf_counter()
        assert assignment and team.hand_in(assignment.id, b"words " * 10_000, 60)
        claims.append(1000 * (claimed - began))
        hand_ins.append(1000 * (time.perf_counter() - claimed))
    print(
        f"  {title:42} next: median {median(claims):5.1f} ms, worst {max(claims):5.1f} ms;"
        f" hand in: median {median(hand_ins):5.1f} ms"
    )


def measure(lab: Lab, count: int, runs: int) -> None:
    print("PostgreSQL" if lab.server else "SQLite")
    ann, ben, cat = lab.join("ann"), lab.join("ben", "english", "wu"), lab.join("cat", "wu")
    calls = [
        Recording(f"call{n}", (Path(f"/corpus/{n}.wav"),), "english" if n < count - 500 else "wu")
        for n in range(count)
    ]
    began = time.perf_counter()
    add_recordings(lab.boss, calls)
    add_pipeline(lab.boss, "careful", careful()[1:])
    start(lab.boss, "careful", [call.name for call in calls])
    print(f"  adding {count:,} recordings and their three stages: {time.perf_counter() - began:.1f} s")
    with lab.boss.supervising(writing=True) as connection:
        for statement in BACKLOG_SQL:
            connection.exec_driver_sql(statement)
    report("a language at the end of the queue", cat, runs)
    report(f"behind {BACKLOG:,} of one's own first passes", ann, runs)
    report("two languages, with a version to fetch", ben, runs)
    began = time.perf_counter()
    print(f"  reading {len(rows.tasks(lab.boss)):,} tasks for a report: {time.perf_counter() - began:.1f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--recordings", type=int, default=100_000)
    parser.add_argument("--runs", type=int, default=30)
    options = parser.parse_args()
    print(f"load {os.getloadavg()[0]:.1f}")
    with tempfile.TemporaryDirectory() as folder:
        measure(Lab(Path(folder)), options.recordings, options.runs)
        with running_server(durable=True) as server:
            measure(Lab(Path(folder), server), options.recordings, options.runs)


if __name__ == "__main__":
    main()
