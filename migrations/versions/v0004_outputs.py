"""Units store what is read from a fit, and why they could not."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("units", sa.Column("error", sa.JSON(none_as_null=True)))
    op.create_table(
        "outputs",
        sa.Column("job_id", sa.String(), nullable=False),
        sa.Column("unit", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("chunk", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("payload", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("job_id", "unit", "name", "chunk", name="pk_outputs"),
        sa.ForeignKeyConstraint(
            ["job_id"], ["jobs.id"], name="fk_outputs_job_id", ondelete="CASCADE"
        ),
    )
