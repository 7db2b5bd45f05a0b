"""Has PostgreSQL itself hold the rules, whatever program a person connects with.

Tables show their rows to supervisors alone. Annotators reach their own work through the procedures,
which run with the owner's rights and take the person from the login.
"""

import re
from collections.abc import Iterator

from sqlalchemy import Connection

from .procedures import PROCEDURES, Procedure
from .schema import SCHEMA, metadata

_IS_SUPERVISOR = Procedure(
    "is_supervisor", {}, "supervisor boolean", ("SELECT supervisor FROM people WHERE name = :me",)
)

# Not even a supervisor writes a version or a judgment in someone's name, or removes one.
_WRITING = {
    "turn": "UPDATE",
    "people": "INSERT, UPDATE (supervisor)",
    "languages": "INSERT, DELETE",
    "recordings": "INSERT, UPDATE (audio)",
    "stages": "INSERT",
    "tasks": "INSERT, UPDATE (state)",
    "assignments": "UPDATE (state, since)",
    "kit_items": "INSERT",
}


def protect(connection: Connection) -> None:
    for statement in _statements():
        connection.exec_driver_sql(statement)


def _statements() -> Iterator[str]:
    yield f"GRANT USAGE ON SCHEMA {SCHEMA} TO PUBLIC"
    # The owner's default privileges may have granted more, such as TRUNCATE, which ignores policies.
    yield f"REVOKE ALL ON ALL TABLES IN SCHEMA {SCHEMA} FROM PUBLIC"
    yield "GRANT SELECT ON alembic_version TO PUBLIC"
    for procedure in (_IS_SUPERVISOR, *PROCEDURES):
        # The policies go with is_supervisor, and are made again below.
        yield f"DROP FUNCTION IF EXISTS {procedure.name} CASCADE"
        yield _function(procedure)
        yield f"GRANT EXECUTE ON FUNCTION {procedure.name} TO PUBLIC"
    for table in metadata.tables:
        yield f"ALTER TABLE {table} ENABLE ROW LEVEL SECURITY"
        yield f"CREATE POLICY supervisors ON {table} USING ((SELECT supervisor FROM is_supervisor()))"
        yield f"GRANT SELECT ON {table} TO PUBLIC"
    for table, rights in _WRITING.items():
        yield f"GRANT {rights} ON {table} TO PUBLIC"


def _function(procedure: Procedure) -> str:
    # Unlike current_user, session_user changes neither in these functions nor with SET ROLE.
    # A login's collation is "C"; compared in that, it could not use the indexes on names.
    values = {"me": '(session_user::text COLLATE "default")'}
    values |= {name: f"${place}" for place, name in enumerate(procedure.parameters, 1)}
    body = re.sub(r":(\w+)", lambda match: values[match[1]], ";\n".join(procedure.statements))
    # pg_temp comes first unless it is named, and anyone can make a temporary table called `people`.
    # Every statement has an index, which stale statistics would pass over after a large import.
    return f"""CREATE FUNCTION {procedure.name}({", ".join(procedure.parameters.values())})
        RETURNS TABLE ({procedure.returns}) LANGUAGE sql SECURITY DEFINER
        SET search_path = {SCHEMA}, pg_temp SET enable_seqscan = off SET jit = off
        AS $body${body}$body$"""
