"""Run by Alembic, inside the transaction that setting_up.py has begun."""

from alembic import context

context.configure(connection=context.config.attributes["connection"])
context.run_migrations()
