"""API keys. Only their hashes are stored."""

import hashlib
import secrets
from typing import Any

import sqlalchemy as sa

from trimwatch.service.storage.database import now
from trimwatch.service.storage.schema import api_keys

DEFAULT_WORKSPACE = "default"


def hashed(key: str) -> str:
    """A key has 256 random bits, so it needs no slow hash."""
    return hashlib.sha256(key.encode()).hexdigest()


def create(db: sa.Connection, workspace: str) -> str:
    key_id = secrets.token_hex(6)
    key = f"tw_{key_id}_{secrets.token_hex(32)}"
    row = {"id": key_id, "workspace": workspace, "key_hash": hashed(key), "created_at": now()}
    db.execute(api_keys.insert(), row)
    return key


def any_made(db: sa.Connection) -> bool:
    return db.execute(sa.select(api_keys.c.id).limit(1)).first() is not None


def workspace_of(db: sa.Connection, key_hash: str) -> str | None:
    is_valid = (api_keys.c.key_hash == key_hash) & api_keys.c.revoked_at.is_(None)
    workspace: str | None = db.scalar(sa.select(api_keys.c.workspace).where(is_valid))
    return workspace


def every(db: sa.Connection) -> list[sa.Row[Any]]:
    columns = api_keys.c["id", "workspace", "created_at", "revoked_at"]
    return list(db.execute(sa.select(*columns).order_by(api_keys.c.created_at)))


def revoke(db: sa.Connection, id_or_key: str) -> bool:
    """Whether there is such a key."""
    match = (api_keys.c.id == id_or_key) | (api_keys.c.key_hash == hashed(id_or_key))
    revoked_at = sa.func.coalesce(
        api_keys.c.revoked_at, sa.literal(now(), api_keys.c.revoked_at.type)
    )
    return db.execute(api_keys.update().where(match).values(revoked_at=revoked_at)).rowcount > 0
