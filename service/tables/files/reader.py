"""A body of any format, into a typed table. Its first bytes say which format it is."""

import gzip
import io
import re
import zlib
from dataclasses import dataclass

import pyarrow as pa

from trimwatch.algorithms.data.identifiers import with_pandas_index, with_row_ids
from trimwatch.algorithms.data.roles import Roles
from trimwatch.schemas.datasets import Reading, ReadOptions
from trimwatch.service.config import Config
from trimwatch.service.errors import InvalidRequest, MalformedBody, TooLarge, UnsupportedMediaType
from trimwatch.service.tables.files.columnar import read_arrow, read_parquet
from trimwatch.service.tables.files.delimited import read_delimited
from trimwatch.service.tables.files.text_table import typed_table
from trimwatch.service.tables.files.workbook import read_workbook
from trimwatch.service.tables.typed import check_size, with_times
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


@dataclass(frozen=True)
class ReadFile:
    table: pa.Table
    reading: Reading
    unreadable: pa.ChunkedArray | None = None
    """Rows with a word where a number belongs, if the file was read for a model."""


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
    roles: Roles | None = None,
) -> ReadFile:
    if _FOREIGN.match(media_type) or body.startswith(b"\xd0\xcf\x11\xe0"):
        raise UnsupportedMediaType(
            "Send JSON, CSV, TSV, Parquet, Arrow or xlsx as the raw body, as curl's --data-binary "
            "does. Save an old .xls workbook as xlsx first."
        )
    unreadable = places = None
    if body.startswith(b"PAR1") or "parquet" in media_type:
        table, reading = read_parquet(body, config), Reading(format="parquet")
    elif body.startswith((b"ARROW1", b"\xff\xff\xff\xff")) or "arrow" in media_type:
        table, reading = read_arrow(body, config), Reading(format="arrow")
    else:
        is_workbook = body.startswith(b"PK\x03\x04") or "spreadsheetml" in media_type
        text, layout, reading = (read_workbook if is_workbook else read_delimited)(
            body, options, config, roles is not None
        )
        check_size(len(text), text.num_columns, config)
        table, reading, unreadable, places = typed_table(text, layout, reading, options, roles)
    if not table.num_columns:
        raise InvalidRequest("The table has no columns.")
    table, index_names = with_pandas_index(table)
    table, source, id_columns = with_row_ids(table, index_names, places)
    found = {"row_ids_from": source, "id_columns": id_columns}
    table = with_times(table) if roles is None else table
    return ReadFile(table, reading.model_copy(update=found), unreadable)
