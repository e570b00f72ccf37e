"""The `trimwatch` command. Each command imports what it needs, so that `--help` is instant."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from trimwatch.service.config import Config

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)

DatabaseUrl = Annotated[
    str | None, typer.Option(help="By default a SQLite file in your data folder.")
]
Workers = Annotated[int | None, typer.Option(help="Fitting processes; by default one to a core.")]


@app.callback()
def main() -> None:
    """Robust clustering and outlier screening."""


@app.command()
def serve(
    host: Annotated[str | None, typer.Option(help="By default 127.0.0.1.")] = None,
    port: Annotated[int | None, typer.Option(help="By default 8000.")] = None,
    database_url: DatabaseUrl = None,
    workers: Workers = None,
) -> None:
    """Migrate the database, serve the API and run fits. With --workers 0, serve only."""
    with _configured(host=host, port=port, database_url=database_url, workers=workers) as config:
        from trimwatch.service import server

        server.serve(config)


@app.command("compile")
def compile_() -> None:
    """Compile every kernel now, so that no job has to."""
    from trimwatch.service.work.warmup import compile_kernels

    compile_kernels()


@contextmanager
def _configured(**options: Any) -> Iterator["Config"]:
    """Options override the environment. A fault in the set-up ends in one line, not a trace."""
    from pydantic import ValidationError

    from trimwatch.service.config import Config
    from trimwatch.service.errors import CannotStart
    from trimwatch.service.validation import invalid

    try:
        try:
            config = Config(**{name: value for name, value in options.items() if value is not None})
        except ValidationError as error:
            raise CannotStart(f"Setting {invalid(error.errors())}") from None
        yield config
    except CannotStart as error:
        typer.echo(f"Error: {error}", err=True)
        raise typer.Exit(1) from None
