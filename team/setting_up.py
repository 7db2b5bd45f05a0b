"""Makes a team's tables, or brings them up to date."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import Connection, insert, inspect, select

from .database import Database
from .errors import TeamError
from .protection import protect
from .schema import SCHEMA, people


def set_up(database: Database, name: str | None) -> None:
    """All or nothing. Whoever sets up a new team is its first supervisor."""
    where = database.address.text
    if file := database.address.file:
        try:
            file.open("ab").close()
        except OSError as error:
            raise TeamError(f"{where}: {error.strerror}") from None
    with database.transaction(writing=True) as connection:
        if not file:
            connection.exec_driver_sql(f"CREATE SCHEMA IF NOT EXISTS {SCHEMA}")
        tables = inspect(connection).get_table_names(None if file else SCHEMA)
        if tables and "turn" not in tables:
            raise TeamError(f"{where}: this database belongs to another program.")
        try:
            _migrate(connection)
        except CommandError:
            raise TeamError(f"{where}: this team was set up by a newer Turnscribe.") from None
        if not file:
            protect(connection)
        if not connection.execute(select(people).limit(1)).first():
            connection.execute(insert(people).values(name=database.who(connection, name), supervisor=True))


def _migrate(connection: Connection) -> None:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parent / "migrations").replace("%", "%%"))
    command.upgrade(config, "head")
