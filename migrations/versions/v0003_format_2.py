"""Rewrite every fit and model in format 2.

Format 1 was the release's own classes, some of them by position. This names their parts, and adds
the constants that the release scored with. It imports nothing of Trimwatch, which goes on changing.
"""

import zlib
from collections.abc import Callable
from typing import Any

import msgspec
import numpy as np
import pyarrow as pa
import sqlalchemy as sa
from alembic import op
from scipy.special import stdtrit

revision = "0003"
down_revision = "0002"

Record = dict[str, Any]

_QUADRATICS = ("centers", "whitening", "constants")
_PROJECTION = ("weights", "starts", "offsets")
_FIELDS_BY_POSITION = {
    "moments": ("counts", "centers", "scatters"),
    "limits": ("ratio", "rounding"),
    "rules": ("trim_rows", "trim_columns", "snips", "charge", "max_iterations", "tolerance"),
    "contenders": ("centers", "column_labels", "caps"),
    "standard": ("cofactors", "centers", "scales"),
    **dict.fromkeys(("quadratics", "densities", "choosers", "reaches"), _QUADRATICS),
    **dict.fromkeys(("major", "minor", "relations"), _PROJECTION),
}
_NORMAL_CUTOFF = 3.2905267314919255
_DRIFT_LEVELS = np.array([0, 0.02, *np.arange(1, 10) / 10, 0.98, 1])
_DESCRIBED = (
    "method",
    "params",
    "features",
    "types",
    "id_column",
    "seed",
    "data_hash",
    "training_rows",
)


def upgrade() -> None:
    _rewrite("fits", ["job_id", "fit_index"], "parts", [], _fit)
    _rewrite("models", ["id"], "payload", [sa.column("description", sa.JSON)], _model)


def _rewrite(
    name: str, key: list[str], target: str, others: list[Any], convert: Callable[..., Record]
) -> None:
    """One row at a time, so that memory does not grow with the database."""
    db, table = op.get_bind(), sa.table(name, *map(sa.column, [*key, target]), *others)
    keys, old = [table.c[part] for part in key], table.c[target]
    for values in db.execute(sa.select(*keys).where(old.is_not(None))).all():
        is_row = sa.and_(*(part == value for part, value in zip(keys, values, strict=True)))
        packed, *rest = db.execute(sa.select(old, *others).where(is_row)).one()
        content = pa.CompressedInputStream(pa.BufferReader(packed), "zstd").read()
        record = msgspec.msgpack.encode(convert(msgspec.msgpack.decode(content), *rest))
        payload = b"TRIMWATCH\x02" + zlib.compress(record, 1)
        db.execute(table.update().where(is_row).values({target: payload}))


def _fit(fit: Record) -> Record:
    kept = {
        name: part for name, part in fit.items() if name not in ("params", "statistics", "labels")
    }
    return kept | {"model": _estimates(fit["model"])}


def _model(model: Record, description: Record) -> Record:
    return (
        model
        | {name: description[name] for name in _DESCRIBED}
        | {
            "model": _estimates(model["model"]),
            "default_alert_rate": 0.01,
            "profile": model["profile"] | {"levels": _packed(_DRIFT_LEVELS)},
        }
    )


def _estimates(old: Record) -> Record:
    model = _named(old)
    if "scorer" in model:
        _complete_screen(model["scorer"])
    if "is_released" in model:
        _complete_snipping(model)
    if "contenders" in model:
        model["cell_cutoff"] = _NORMAL_CUTOFF
    return model


def _named(record: Record) -> Record:
    named = {}
    for name, part in record.items():
        if isinstance(part, list) and name in _FIELDS_BY_POSITION:
            part = dict(zip(_FIELDS_BY_POSITION[name], part, strict=True))
        named[name] = _named(part) if isinstance(part, dict) else part
    return named


def _complete_screen(scorer: Record) -> None:
    def each(items: list[Any], fields: tuple[str, ...]) -> list[Record]:
        return [dict(zip(fields, item, strict=True)) for item in items]

    scorer["standard"]["soft_from"] = 3.0
    ensemble = scorer["ensemble"]
    ensemble["imputer"] = {
        "blocks": each(ensemble.pop("guide")[0], ("centers", "precisions", "constants"))
    }
    ensemble["views"]["members"] = each(ensemble["views"]["members"], _QUADRATICS)


def _complete_snipping(model: Record) -> None:
    clusters = model["clusters"]
    k, p = _array(clusters["centers"]).shape
    cutoffs = np.full(k, _NORMAL_CUTOFF)
    if "precisions" in clusters:
        # They were padded to the width of the release's vectors.
        clusters["precisions"] = _packed(_array(clusters["precisions"])[:, :p, :p])
        degrees = np.maximum(_array(clusters["counts"]) - p, 4)
        cutoffs = np.minimum(stdtrit(degrees, 0.9995) * (1 + p / degrees), 20.0)
    model["flagging"] = {
        "cutoffs": _packed(cutoffs),
        "normal_cutoff": _NORMAL_CUTOFF,
        "effort": {"far_alone": 6.635, "hope": 3.0, "many_cells": 16},
    }


def _array(packed: msgspec.msgpack.Ext) -> Any:
    dtype, shape, content = msgspec.msgpack.decode(packed.data)
    return np.frombuffer(content, dtype).reshape(shape)


def _packed(array: Any) -> msgspec.msgpack.Ext:
    fields = (array.dtype.str, array.shape, array.tobytes())
    return msgspec.msgpack.Ext(1, msgspec.msgpack.encode(fields))
