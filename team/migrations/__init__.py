"""Alembic's scripts. These folders are packages so that they ship in the wheel."""
