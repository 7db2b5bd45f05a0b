"""Run by test_database.py. Reads `{name: address}`, and prints what each name's process was given."""

import json
import multiprocessing
import sys

import psycopg  # noqa: F401  (Loaded once, before the forks.)

from turnscribe.team.team import Team


def work(name, address):
    team, given = Team.open(address, name), []
    barrier.wait(60)
    while assignment := team.next_assignment():
        given.append((name, assignment.recording, assignment.stage))
        team.hand_in(assignment.id, name.encode())
    return given


if __name__ == "__main__":
    addresses = json.load(sys.stdin)
    context = multiprocessing.get_context("fork")
    barrier = context.Barrier(len(addresses))
    with context.Pool(len(addresses)) as pool:
        json.dump(sum(pool.starmap(work, addresses.items(), chunksize=1), []), sys.stdout)
