"""The tables. A change here needs a migration."""

from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa

metadata = sa.MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)


class Moment(sa.TypeDecorator[datetime]):
    """A time in UTC, which SQLite would hand back without its zone."""

    impl = sa.DateTime(timezone=True)
    cache_ok = True

    def process_result_value(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value if value is None else value.replace(tzinfo=value.tzinfo or UTC).astimezone(UTC)


def _key(name: str, kind: Any = sa.String, owner: str | None = None) -> sa.Column[Any]:
    owners = [sa.ForeignKey(owner, ondelete="CASCADE")] if owner else []
    return sa.Column(name, kind, *owners, primary_key=True, autoincrement=False)


def _required(name: str, kind: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False)


def _idempotency() -> list[sa.Column[Any] | sa.Index]:
    return [
        sa.Column("idempotency_key", sa.String),
        sa.Column("request_hash", sa.String),
        sa.Index(None, "workspace", "idempotency_key", unique=True),
    ]


def _part_of_fit(name: str, *columns: sa.Column[Any]) -> sa.Table:
    owner = sa.ForeignKeyConstraint(
        ["job_id", "fit_index"], ["fits.job_id", "fits.fit_index"], ondelete="CASCADE"
    )
    return sa.Table(name, metadata, _key("job_id"), _key("fit_index", sa.Integer), *columns, owner)


datasets = sa.Table(
    "datasets",
    metadata,
    _key("id"),
    _required("workspace", sa.String),
    _required("row_count", sa.BigInteger),
    _required("types", sa.JSON),
    _required("has_row_ids", sa.Boolean),
    _required("reading", sa.JSON),
    _required("belongs_to_job", sa.Boolean),
    _required("created_at", Moment),
    *_idempotency(),
    sa.Index(None, "workspace", "id"),
)

dataset_chunks = sa.Table(
    "dataset_chunks",
    metadata,
    _key("dataset_id", owner="datasets.id"),
    _key("chunk", sa.Integer),
    _required("payload", sa.LargeBinary),
)

jobs = sa.Table(
    "jobs",
    metadata,
    _key("id"),
    _required("workspace", sa.String),
    sa.Column("dataset_id", sa.ForeignKey("datasets.id"), nullable=False, index=True),
    sa.Column("idempotency_key", sa.String),
    sa.Column("request_hash", sa.String),
    _required("request", sa.JSON),
    _required("status", sa.String),
    _required("point_count", sa.Integer),
    _required("warnings", sa.JSON),
    sa.Column("error", sa.JSON),
    sa.Column("recommended", sa.JSON),
    _required("created_at", Moment),
    sa.Column("started_at", Moment),
    sa.Column("finished_at", Moment, index=True),
    sa.UniqueConstraint("workspace", "idempotency_key"),
    sa.Index(None, "workspace", "id"),
    sa.Index(None, "status", "workspace"),
)

units = sa.Table(
    "units",
    metadata,
    _key("job_id", owner="jobs.id"),
    _key("unit", sa.Integer),
    _required("task", sa.JSON),
    _required("attempts", sa.Integer),
    _required("points_done", sa.Integer),
    _required("is_stored", sa.Boolean),
    sa.Column("error", sa.JSON(none_as_null=True)),
)

outputs = sa.Table(
    "outputs",
    metadata,
    _key("job_id", owner="jobs.id"),
    _key("unit", sa.Integer),
    _key("name"),
    _key("chunk", sa.Integer),
    _required("payload", sa.LargeBinary),
)

webhooks = sa.Table(
    "webhooks",
    metadata,
    _key("job_id", owner="jobs.id"),
    _required("url", sa.String),
    _required("secret", sa.String),
    _required("attempts", sa.Integer),
    sa.Column("due_at", Moment, index=True),
)

fits = sa.Table(
    "fits",
    metadata,
    _key("job_id", owner="jobs.id"),
    _key("fit_index", sa.Integer),
    _required("params", sa.JSON),
    sa.Column("objective", sa.Double),
    _required("cluster_map", sa.JSON),
    _required("warnings", sa.JSON),
    sa.Column("error", sa.Text),
    sa.Column("parts", sa.LargeBinary),
)

statistics = _part_of_fit("statistics", _key("name"), sa.Column("value", sa.Double))
partitions = _part_of_fit(
    "partitions", _key("chunk", sa.Integer), _required("payload", sa.LargeBinary)
)
masks = _part_of_fit("masks", _key("chunk", sa.Integer), _required("payload", sa.LargeBinary))

models = sa.Table(
    "models",
    metadata,
    _key("id"),
    _required("workspace", sa.String),
    _required("name", sa.String),
    _required("version", sa.Integer),
    _required("description", sa.JSON),
    _required("payload", sa.LargeBinary),
    # It has been current and was not rolled back, so its name may fall back to it.
    sa.Column("is_trusted", sa.Boolean, nullable=False, server_default=sa.false()),
    *_idempotency(),
    sa.UniqueConstraint("workspace", "name", "version"),
)

model_days = sa.Table(
    "model_days",
    metadata,
    _key("model_id", owner="models.id"),
    _key("day", sa.Date),
    sa.Column("tally", sa.JSON(none_as_null=True)),
)

# A name outlives its models, so that a version number never comes to mean another model.
model_names = sa.Table(
    "model_names",
    metadata,
    _key("workspace"),
    _key("name"),
    _required("last_version", sa.Integer),
    sa.Column("current_version", sa.Integer),
)

# A revoked key stays, so that a service that once had keys never runs open again.
api_keys = sa.Table(
    "api_keys",
    metadata,
    _key("id"),
    _required("workspace", sa.String),
    sa.Column("key_hash", sa.String, nullable=False, unique=True),
    _required("created_at", Moment),
    sa.Column("revoked_at", Moment),
)

workers = sa.Table(
    "workers",
    metadata,
    _key("id"),
    _required("slots", sa.Integer),
    _required("seen_at", Moment),
)
