"""Alembic migrations. `trimwatch serve` applies them."""
