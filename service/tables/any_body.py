"""A table to store, from a body that is JSON or a file."""

from trimwatch.schemas.common import Request
from trimwatch.schemas.datasets import ReadOptions
from trimwatch.service.config import Config
from trimwatch.service.errors import validated
from trimwatch.service.tables.files.dates import with_dates
from trimwatch.service.tables.files.reader import is_json, read_file, unpacked
from trimwatch.service.tables.files.text_table import ReadFile
from trimwatch.service.tables.from_json import read_table, reading_of
from trimwatch.service.tables.json_body import split_body
from trimwatch.service.tables.typed import refuse_infinite, with_left_out, with_options


def read_dataset(
    body: bytearray, media_type: str, options: ReadOptions, config: Config
) -> ReadFile:
    content = unpacked(body, config)
    if is_json(content, media_type):
        fields, others = split_body(content, config.max_json_depth)
        validated(Request, others)
        table = with_options(read_table(fields, config), options)
        reading = reading_of(table).model_copy(
            update=options.model_dump(include={"missing", "dates"})
        )
        return ReadFile(
            *with_dates(table, options.text, reading) if options.dates else (table, reading)
        )
    file = read_file(content, media_type, options, config)
    refuse_infinite(file.table)
    return ReadFile(file.table, with_left_out(file.reading, file.table))
