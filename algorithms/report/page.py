"""The report as one HTML page that needs nothing else."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import orjson
from markupsafe import Markup, escape

from trimwatch.algorithms.report import forward, grids, matrices, partitions
from trimwatch.algorithms.report.subject import Subject
from trimwatch.algorithms.report.summary import summarize

_SOURCES = (forward, matrices, partitions, grids)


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
        style, page = "width: 100%; height: 80vh; border: 0", escape(self.html)
        return f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{page}"></iframe>'


def render(subject: Subject) -> str:
    with np.errstate(all="ignore"):
        sections = [section for source in _SOURCES for section in source.sections(subject)]
    plots = [plot for section in sections for plot in section.plots]
    data = orjson.dumps(plots, np.ascontiguousarray, orjson.OPT_SERIALIZE_NUMPY).decode()
    fit = subject.fit
    page: str = _template().render(
        fit=fit,
        job_id=subject.job_id,
        params={name: v for name, v in fit.params.items() if isinstance(v, str | int | float)},
        summary=summarize(subject),
        sections=sections,
        # With no "<" left in it, no text can close the script that holds it.
        plots=Markup(data.replace("<", "\\u003c")),
        plotly=_plotly(),
    )
    return page


@cache
def _template() -> Any:
    import jinja2  # Here, so that a caller who makes no report does not wait for it.

    source = files("trimwatch.algorithms.report").joinpath("page.html").read_text("utf-8")
    return jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined).from_string(source)


@cache
def _plotly() -> Markup:
    return Markup(files("plotly").joinpath("package_data/plotly.min.js").read_text("utf-8"))
