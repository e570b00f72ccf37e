"""Staged models, daily counts of scored rows, and webhooks."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column(
        "models", sa.Column("is_trusted", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    # No rollback was recorded, so any other version may have been rolled back, except a first.
    op.execute(
        "UPDATE models SET is_trusted = EXISTS (SELECT 1 FROM model_names AS names"
        " WHERE names.workspace = models.workspace AND names.name = models.name"
        " AND (names.current_version = models.version"
        " OR (names.current_version = 2 AND models.version = 1)))"
    )
    op.create_table(
        "model_days",
        sa.Column("model_id", sa.String(), nullable=False),
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("tally", sa.JSON(none_as_null=True)),
        sa.PrimaryKeyConstraint("model_id", "day", name="pk_model_days"),
        sa.ForeignKeyConstraint(
            ["model_id"], ["models.id"], name="fk_model_days_model_id", ondelete="CASCADE"
        ),
    )
    op.create_table(
        "webhooks",
        sa.Column("job_id", sa.String(), nullable=False),
        sa.Column("url", sa.String(), nullable=False),
        sa.Column("secret", sa.String(), nullable=False),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("due_at", sa.DateTime(timezone=True)),
        sa.PrimaryKeyConstraint("job_id", name="pk_webhooks"),
        sa.ForeignKeyConstraint(
            ["job_id"], ["jobs.id"], name="fk_webhooks_job_id", ondelete="CASCADE"
        ),
    )
    op.create_index("ix_webhooks_due_at", "webhooks", ["due_at"])
    # Lists are now indexed so that several units can share one. Outputs are made again on demand.
    op.execute("DELETE FROM outputs")
    op.execute("DELETE FROM units WHERE unit < -1")
