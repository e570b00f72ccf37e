"""Stored models, their names and their versions."""

import re
from typing import Any

import sqlalchemy as sa

from trimwatch.algorithms.models.model import Model as Frozen
from trimwatch.schemas.common import Page
from trimwatch.schemas.models import Model
from trimwatch.service.errors import NotFound
from trimwatch.service.storage.database import new_id, newest_first, now, upsert
from trimwatch.service.storage.schema import model_names, models

ID = re.compile("[0-9a-f]{32}")

_is_current = models.c.version.is_not_distinct_from(model_names.c.current_version)
_DESCRIBED = sa.select(
    *models.c["id", "name", "version", "description"], _is_current.label("is_current")
).join_from(
    models,
    model_names,
    (models.c.workspace == model_names.c.workspace) & (models.c.name == model_names.c.name),
)
_LATEST = sa.select(sa.func.max(models.c.version)).where(
    models.c.workspace == sa.bindparam("workspace"), models.c.name == sa.bindparam("name")
)


def insert(
    db: sa.Connection,
    workspace: str,
    name: str,
    description: dict[str, Any],
    payload: bytes,
    **key_columns: str,
) -> Model:
    """Add the next version of a name, and leave the name pointing where it does."""
    key = {"workspace": workspace, "name": name}
    following = {"last_version": model_names.c.last_version + 1}
    version = db.scalar(
        upsert(db, model_names)
        .values(key | {"last_version": 1})
        .on_conflict_do_update(index_elements=list(key), set_=following)
        .returning(model_names.c.last_version)
    )
    description = description | {"created_at": now().isoformat()}
    own = {"id": new_id(), "version": version, "description": description, "payload": payload}
    db.execute(models.insert(), key | own | key_columns)
    return get(db, workspace, own["id"])


def description_of(model: Frozen[Any]) -> dict[str, Any]:
    return {name: value for name, value in vars(model).items() if name in Model.model_fields}


def get(db: sa.Connection, workspace: str, ref: str) -> Model:
    """By its id, by `name@version`, or by a name for its current version."""
    name, _, version = ref.partition("@")
    if ID.fullmatch(ref):
        match = models.c.id == ref
    elif re.fullmatch("[0-9]{1,9}", version):
        match = (models.c.name == name) & (models.c.version == int(version))
    else:
        match = (models.c.name == ref) & _is_current
    if (
        row := db.execute(_DESCRIBED.where(models.c.workspace == workspace, match)).first()
    ) is None:
        staged = db.scalar(_LATEST, {"workspace": workspace, "name": ref})
        hint = f" that is current. Promote a version, such as {ref}@{staged}" if staged else ""
        raise NotFound(f"There is no model {ref!r}{hint}.")
    return _model(row)


def payload(db: sa.Connection, model: Model) -> bytes:
    found: bytes | None = db.scalar(sa.select(models.c.payload).where(models.c.id == model.id))
    if found is None:
        raise NotFound(f"Model {model.id} has been deleted.")
    return found


def page(
    db: sa.Connection, workspace: str, name: str | None, limit: int, cursor: str | None
) -> Page[Model]:
    query = _DESCRIBED.where(models.c.workspace == workspace)
    query = query if name is None else query.where(models.c.name == name)
    rows, next_cursor = newest_first(db, query, limit, cursor)
    return Page(items=[_model(row) for row in rows], next_cursor=next_cursor)


def promote(db: sa.Connection, workspace: str, ref: str) -> Model:
    """Every later version counts as rolled back, until it is promoted itself."""
    model = get(db, workspace, ref)
    db.execute(_update_name(workspace, model).values(current_version=model.version))
    from_here = models.update().where(_named(workspace, model), models.c.version >= model.version)
    db.execute(from_here.values(is_trusted=models.c.version == model.version))
    return get(db, workspace, model.id)


def delete(db: sa.Connection, workspace: str, model: Model) -> None:
    """If it was current, its name falls back to the latest trusted version, or to none."""
    # The name is locked first, as by a promotion, which this must not cross.
    db.execute(_update_name(workspace, model).values(name=model.name))
    db.execute(models.delete().where(models.c.id == model.id))
    trusted = _named(workspace, model) & models.c.is_trusted
    latest = sa.select(sa.func.max(models.c.version)).where(trusted).scalar_subquery()
    was_current = model_names.c.current_version == model.version
    db.execute(_update_name(workspace, model).where(was_current).values(current_version=latest))


def _named(workspace: str, model: Model) -> sa.ColumnElement[bool]:
    return (models.c.workspace == workspace) & (models.c.name == model.name)


def _update_name(workspace: str, model: Model) -> sa.Update:
    names = model_names.c
    return model_names.update().where(names.workspace == workspace, names.name == model.name)


def _model(row: sa.Row[*tuple[Any, ...]]) -> Model:
    return Model.model_validate({**row.description, **row._mapping})
