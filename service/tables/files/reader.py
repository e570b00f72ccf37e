"""A body of any format, into a typed table. Its first bytes say which format it is."""

import gzip
import io
import re
import zlib
from dataclasses import replace
from typing import Any

from trimwatch.algorithms.data.identifiers import with_pandas_index, with_row_ids
from trimwatch.algorithms.models.model import Model
from trimwatch.schemas.datasets import ReadOptions
from trimwatch.service.config import Config
from trimwatch.service.errors import InvalidRequest, MalformedBody, TooLarge, UnsupportedMediaType
from trimwatch.service.tables.files.columnar import read_columnar
from trimwatch.service.tables.files.dates import with_dates, with_fitted_dates
from trimwatch.service.tables.files.delimited import read_delimited
from trimwatch.service.tables.files.layout import Upload
from trimwatch.service.tables.files.text_table import ReadFile, typed_table
from trimwatch.service.tables.files.workbook import read_workbook
from trimwatch.service.tables.uploads import hold

Bytes = bytes | bytearray

MEDIA_TYPES = (
    "text/csv",
    "text/tab-separated-values",
    "application/gzip",
    "application/vnd.apache.parquet",
    "application/vnd.apache.arrow.file",
    "application/vnd.apache.arrow.stream",
    "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
)
_JSON_START = re.compile(rb"(\xef\xbb\xbf)?\s*(\{|\[\s*[\[{])")
_FOREIGN = re.compile("multipart/|image/|audio/|video/|text/html|application/(pdf|xml)")


def unpacked(body: Bytes, config: Config) -> Bytes:
    if not body.startswith(b"\x1f\x8b"):
        return body
    content = bytearray()
    try:
        with gzip.open(io.BytesIO(body)) as file:
            while len(content) <= config.max_body_bytes and (block := file.read(1 << 22)):
                hold(len(block))
                content += block
    except (OSError, EOFError, zlib.error):
        raise MalformedBody("The body is not a whole gzip file.") from None
    if len(content) > config.max_body_bytes:
        raise TooLarge(f"The body unpacks to over the limit of {config.max_body_bytes} bytes.")
    return content


def is_json(body: Bytes, media_type: str) -> bool:
    return "json" in media_type or _JSON_START.match(body) is not None


def read_file(
    body: Bytes,
    media_type: str,
    options: ReadOptions,
    config: Config,
    model: Model[Any] | None = None,
) -> ReadFile:
    if _FOREIGN.match(media_type) or body.startswith(b"\xd0\xcf\x11\xe0"):
        raise UnsupportedMediaType(
            "Send JSON, CSV, TSV, Parquet, Arrow or xlsx as the raw body, as curl's --data-binary "
            "does. Save an old .xls workbook as xlsx first."
        )
    upload = Upload(body, options, config, model)
    if body.startswith(b"PAR1") or "parquet" in media_type:
        file = read_columnar(upload, "parquet")
    elif body.startswith((b"ARROW1", b"\xff\xff\xff\xff")) or "arrow" in media_type:
        file = read_columnar(upload, "arrow")
    elif body.startswith(b"PK\x03\x04") or "spreadsheetml" in media_type:
        file = typed_table(*read_workbook(upload), upload)
    else:
        file = typed_table(*read_delimited(upload, options.delimiter), upload)
    if not file.table.num_columns:
        raise InvalidRequest("The table has no columns.")
    table, index_names = with_pandas_index(file.table)
    table, source, id_columns = with_row_ids(table, index_names, file.places)
    found = {"row_ids_from": source, "id_columns": id_columns, "dates": options.dates}
    reading = file.reading.model_copy(update=found)
    if model:
        return replace(file, table=with_fitted_dates(table, model, options.dates), reading=reading)
    return ReadFile(*with_dates(table, options.text, reading))
