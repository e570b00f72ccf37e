"""The report as one HTML page that needs nothing else."""

from functools import cache
from importlib.resources import files

import jinja2
import numpy as np
import orjson
from markupsafe import Markup

from trimwatch.algorithms.report import forward, grids, matrices, partitions
from trimwatch.algorithms.report.subject import Subject
from trimwatch.algorithms.report.summary import summarize

_SOURCES = (forward, matrices, partitions, grids)


def render(subject: Subject) -> str:
    with np.errstate(all="ignore"):
        sections = [section for source in _SOURCES for section in source.sections(subject)]
    plots = [plot for section in sections for plot in section.plots]
    data = orjson.dumps(plots, np.ascontiguousarray, orjson.OPT_SERIALIZE_NUMPY).decode()
    fit = subject.fit
    return _template().render(
        fit=fit,
        job_id=subject.job_id,
        params={name: v for name, v in fit.params.items() if isinstance(v, str | int | float)},
        summary=summarize(subject),
        sections=sections,
        # With no "<" left in it, no text can close the script that holds it.
        plots=Markup(data.replace("<", "\\u003c")),
        plotly=_plotly(),
    )


@cache
def _template() -> jinja2.Template:
    source = files("trimwatch.algorithms.report").joinpath("page.html").read_text("utf-8")
    return jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined).from_string(source)


@cache
def _plotly() -> Markup:
    return Markup(files("plotly").joinpath("package_data/plotly.min.js").read_text("utf-8"))
