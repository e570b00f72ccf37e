"""Alembic runs this for each command, on the connection and transaction that it was given."""

from alembic import context

context.configure(context.config.attributes["connection"])
with context.begin_transaction():
    context.run_migrations()
