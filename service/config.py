"""Server settings. Each is also an environment variable, TRIMWATCH_<NAME>."""

from typing import Any, Literal

from platformdirs import user_data_path
from pydantic import Field
from pydantic_settings import BaseSettings, SettingsConfigDict

from trimwatch.machine import memory_limits, usable_cores


def _default_database() -> str:
    return f"sqlite:///{user_data_path('trimwatch') / 'trimwatch.sqlite'}"


def _default_job_memory(settings: dict[str, Any]) -> int:
    """A quarter is left for the service. A process without workers cannot know their memory."""
    limits = memory_limits() if settings.get("workers") else ()
    return min([8 * 2**30, *(limit * 3 // 4 for limit in limits)])


class Config(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="TRIMWATCH_", env_ignore_empty=True)

    host: str = "127.0.0.1"
    port: int = Field(default=8000, ge=0, le=65535)
    database_url: str = Field(default_factory=_default_database)
    workers: int = Field(default_factory=usable_cores, ge=0)
    lease_seconds: float = Field(default=10, gt=0)
    """A worker that is silent for this long loses its work to the others."""
    expire_after_days: float | None = Field(default=None, gt=0)
    """Delete ended jobs and unused data sets at this age. Models never expire."""
    metrics_port: int | None = Field(default=None, ge=1, le=65535)
    """Where `trimwatch worker` serves its metrics, on `host`."""
    webhook_hosts: str = ""
    """Where webhooks may go, between commas: each a host, or host:port."""
    log_level: Literal["debug", "info", "warning", "error"] = "info"

    max_body_bytes: int = Field(default=2**30, gt=0)
    max_upload_bytes: int = Field(default=2**31, gt=0)
    """Of all the bodies that an API process holds at once, as received and as unpacked."""
    max_upload_pause_seconds: float = Field(default=60, gt=0)
    max_cells: int = Field(default=200_000_000, gt=0)
    max_columns: int = Field(default=2000, gt=0)
    max_grid_points: int = Field(default=2000, gt=0)
    max_job_memory_bytes: int = Field(default_factory=_default_job_memory, gt=0)
    max_job_stored_bytes: int = Field(default=4 * 2**30, gt=0)
    max_queued_jobs: int = Field(default=1000, gt=0)
    """Queued or running, in each workspace."""
    max_requests_per_second: float = Field(default=5000, gt=0)
    """For each workspace, in each API process."""
    max_json_depth: int = Field(default=16, ge=4, le=100)
