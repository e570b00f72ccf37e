"""The report as one HTML page that needs nothing else."""

import base64
import gzip
import hashlib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import orjson
import pyarrow as pa
from markupsafe import Markup, escape

from trimwatch.algorithms.data.problems import some
from trimwatch.algorithms.data.roles import ROW_IDS
from trimwatch.algorithms.data.times import dates_as_text
from trimwatch.algorithms.kernels.arrays import Indices
from trimwatch.algorithms.models.items import RowIds
from trimwatch.algorithms.report import forward, grids, partitions
from trimwatch.algorithms.report.coordinates import axis_for, coordinates_of
from trimwatch.algorithms.report.frames import KEPT, Frame, frames_of, plain_frames, rows_to_show
from trimwatch.algorithms.report.subject import Subject
from trimwatch.algorithms.report.words import parameter, setting

ASSETS = files("trimwatch.algorithms.report") / "assets"
# They are joined in this order into one script, so each sees the names of the others.
_SCRIPTS = (
    "dom",
    "state",
    "scales",
    "layers",
    "figure",
    "ellipses",
    "views",
    "matrix",
    "list",
    "main",
)
_STYLES = ("base", "report")
_MOST_BYTES, _MOST_PLAIN_BYTES = 9_500_000, 1_000_000
# More marked rows than these would keep the page from opening within seconds.
_MOST_MARKED, _MOST_MARKED_CELLS = 60_000, 1_500_000
_LONGEST_CELL = 2000


@dataclass(frozen=True, repr=False)
class Report:
    """One HTML page that needs no network."""

    html: str

    def save(self, path: str | PathLike[str]) -> None:
        Path(path).write_text(self.html, "utf-8")

    def __repr__(self) -> str:
        return "<Report: show it in a notebook, or save it with .save('report.html')>"

    def _repr_html_(self) -> str:
        """In a frame of its own, so that its styles and scripts stay out of the notebook."""
        style, allowed = "width: 100%; height: 80vh; border: 0", "allow-scripts allow-downloads"
        return f'<iframe sandbox="{allowed}" style="{style}" srcdoc="{escape(self.html)}"></iframe>'


def render(subject: Subject) -> str:
    with np.errstate(all="ignore"):
        frames = frames_of(subject)
        most = min(_MOST_MARKED, _MOST_MARKED_CELLS // len(subject.table.columns))
        while True:
            content = _content(frames, rows_to_show(frames, most))
            if len(data := _packed(content)) <= _MOST_BYTES or most < 100:
                break
            share = 0.9 * _MOST_BYTES / len(data)
            if len(frames) > 1:  # The other fits give way before any alert does.
                frames = frames[: max(int(share * len(frames) / 2), 1)]
            else:
                most = int(share * min(most, len(frames[0].marked)))
    script, style = _joined(_SCRIPTS, "js"), _joined(_STYLES, "css")
    page: str = _template().render(
        subject=subject,
        content=content,
        features=some(subject.fit.features),
        settings={n: setting(v) for n, v in subject.fit.params.items() if np.isscalar(v)},
        data=Markup(data),
        script=script,
        style=style,
        policy=f"default-src 'none'; script-src {_hash(script)}; style-src {_hash(style)}",
    )
    return page


def _content(frames: list[Frame], rows: Indices) -> dict[str, Any]:
    """All that the page's scripts work from."""
    subject = frames[0].subject
    fit, table, cells = subject.fit, subject.table, subject.cells_of(rows)
    names = [name for name in cells.column_names if name != ROW_IDS]
    coordinates = coordinates_of(frames[0], rows)
    first, *details = partitions.sections(subject, coordinates)
    monitoring = grids.sections(subject, partitions.overview(subject, coordinates))
    sections = [first, *monitoring, *forward.sections(subject, rows), *details]
    fits = plain_frames(frames, rows, names)
    for plain, frame in zip(fits, frames, strict=True):
        plain["ellipses"] = coordinates.ellipses(frame.subject)
    response = None
    if table.response is not None and (name := subject.response):
        values = table.response[rows]
        usual = values[frames[0].marks[rows] == KEPT]
        response = {"column": names.index(name), "axis": axis_for(name, values, usual, False)}
    has_ids, places = isinstance(subject.items["id"], RowIds), {n: at for at, n in enumerate(names)}
    return {
        "rows": subject.excerpt.rows[rows] if subject.excerpt else rows,
        "ids": [_text(name) for name in subject.items["id"].plain(rows)] if has_ids else None,
        "names": names,
        "cells": [_plain(cells[name]) for name in names],
        "features": [places[name] for name in subject.plotted],
        "response": response,
        "axes": coordinates.axes,
        "projected": coordinates.projected.T.round(3),
        "flags": subject.flagged is not None,
        "snips": fit.snipped_cells is not None,
        "leftOut": [notice.message for notice in subject.left_out],
        "grid": [
            {"name": name, "title": parameter(name), "values": list(map(setting, values))}
            for name, values in subject.monitoring["axes"].items()
        ],
        "fits": fits,
        "sections": sections,
    }


def _plain(column: pa.ChunkedArray) -> Any:
    """Numbers stay numbers, unless a script would round them."""
    if pa.types.is_floating(column.type):
        return column.to_numpy()
    values: list[Any] = dates_as_text(column).to_pylist()
    if pa.types.is_integer(column.type) and all(abs(v or 0) < 2**53 for v in values):
        return values
    return [None if value is None else _text(value) for value in values]


def _text(value: Any) -> str:
    text = "" if value is None else str(value)
    return text if len(text) <= _LONGEST_CELL else text[:_LONGEST_CELL] + "…"


def _packed(content: dict[str, Any]) -> str:
    """A small page stays plain text, in which a search of files finds a row's id."""
    options = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS
    data = orjson.dumps(content, np.ascontiguousarray, options)
    if len(data) > _MOST_PLAIN_BYTES:
        return base64.b64encode(gzip.compress(data, 4, mtime=0)).decode()
    # With no "<" left in it, no text can close the element that holds it.
    return data.decode().replace("<", "\\u003c")


@cache
def _template() -> Any:
    import jinja2  # Here, so that a caller who makes no report does not wait for it.

    source = (ASSETS / "report.html").read_text("utf-8")
    return jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined).from_string(source)


@cache
def _joined(names: tuple[str, ...], suffix: str) -> Markup:
    return Markup("".join((ASSETS / f"{name}.{suffix}").read_text("utf-8") for name in names))


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
