"""The `trimwatch` command. Each command imports what it needs, so that `--help` is instant."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Context, Exit, Option, Typer, echo

from trimwatch.service.cli.arguments import grid_of, pairs, params_of
from trimwatch.service.failure import Failure
from trimwatch.service.work.loading import hold_little_spare_memory, loading

if TYPE_CHECKING:
    from sqlalchemy import Connection

    from trimwatch.service.cli.tasks import Place
    from trimwatch.service.config import Config

app = Typer(
    help="Robust clustering and outlier screening.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
keys_app = Typer(help="Make, list and revoke API keys.", no_args_is_help=True)
app.add_typer(keys_app, name="keys")

DatabaseUrl = Annotated[str | None, Option(help="By default a SQLite file in your data folder.")]
Workers = Annotated[int | None, Option(help="Fitting processes; by default one to a core.")]
Several = list[str] | None
TableFile = Annotated[Path, Argument(help="CSV, TSV, xlsx, Parquet, Arrow or JSON; also gzipped.")]
Url = Annotated[str | None, Option(help="A running service. By default none is used.")]
Read = Annotated[Several, Option(help="How to read the file, such as decimal=,")]


@app.callback()
def _start(context: Context) -> None:
    context.with_resource(_failing_in_one_line())


@app.command()
def run(
    file: TableFile,
    url: Url = None,
    method: str = "screen",
    param: Annotated[Several, Option(help="NAME=VALUE, such as k=2 or dimensions=[1,1].")] = None,
    grid: Annotated[Several, Option(help="NAME=START:STOP:STEP, or NAME=A,B,C.")] = None,
    feature: Annotated[Several, Option(help="A column to use; by default all that fit.")] = None,
    id_column: str | None = None,
    read: Read = None,
    seed: int = 0,
    stability: Annotated[
        bool, Option("--stability", help="Refit to resamples, and say how well the clusters hold.")
    ] = False,
    out: Annotated[Path | None, Option(help="Save every row's verdict as CSV or Parquet.")] = None,
    report: Annotated[Path | None, Option(help="Save the HTML report.")] = None,
    save_model: Annotated[
        str | None, Option(help="Save the model: to this file, or with --url under this name.")
    ] = None,
) -> None:
    """Fit a file and print what is found. With --url, the key is TRIMWATCH_API_KEY."""
    from trimwatch.service.cli import tasks

    request: dict[str, Any] = {"method": method, "features": feature, "id_column": id_column}
    request |= {"params": params_of(param or ()), "grid": grid_of(grid or ()), "seed": seed}
    request["stability"] = {} if stability else None
    tasks.check_targets([out, report, Path(save_model) if save_model and not url else None], [file])
    with tasks.opened(file, pairs(read or (), "--read")) as task:
        tasks.run(_here_or_at(url), task, request, out, report, save_model)


@app.command()
def score(
    model: Annotated[str, Argument(help="A model's file, or with --url its name.")],
    file: TableFile,
    url: Url = None,
    alert_rate: Annotated[float | None, Option(help="By default the model's own rule.")] = None,
    flagged: Annotated[bool, Option("--flagged", help="Write only the alerts.")] = False,
    include: Annotated[Several, Option(help="A column of the file to write with each row.")] = None,
    read: Read = None,
    out: Annotated[Path | None, Option(help="CSV or Parquet. By default CSV is printed.")] = None,
) -> None:
    """Score a file's rows with a model. With --url, the key is TRIMWATCH_API_KEY."""
    from trimwatch.service.cli import tasks

    query = pairs(read or (), "--read") + [("include", name) for name in include or ()]
    query += [("format", tasks.form_of(out))] + [("flagged", "true")] * flagged
    query += [("alert_rate", str(alert_rate))] * (alert_rate is not None)
    tasks.check_targets([out], [file, Path(model)])
    with tasks.opened(file, query) as task:
        tasks.score(_here_or_at(url), task, model, out)


@app.command()
def serve(
    host: Annotated[str | None, Option(help="By default 127.0.0.1.")] = None,
    port: Annotated[int | None, Option(help="By default 8000.")] = None,
    database_url: DatabaseUrl = None,
    workers: Workers = None,
) -> None:
    """Migrate the database, serve the API and run fits. With --workers 0, serve only."""
    hold_little_spare_memory()
    _launch(_config(host=host, port=port, database_url=database_url, workers=workers), True)


@app.command()
def worker(database_url: DatabaseUrl = None, workers: Workers = None) -> None:
    """Run fits only."""
    if not (config := _config(database_url=database_url, workers=workers)).workers:
        raise Failure("A worker needs at least one process. Raise --workers.")
    _launch(config, False)


@app.command("compile")
def compile_() -> None:
    """Compile every kernel now, so that no job has to."""
    from trimwatch.service.work.kernels import compile_kernels

    compile_kernels()


@keys_app.command("create")
def create_key(
    workspace: Annotated[str, Option(help="The key sees this workspace's resources only.")],
    database_url: DatabaseUrl = None,
) -> None:
    """Print a new key. From then on, every request needs one."""
    from trimwatch.service.storage import keys

    if not re.fullmatch(r"\w[\w.@-]{0,99}", workspace):
        raise Failure("A workspace's name is up to 100 letters, digits and the signs _ . @ -")
    with _database(database_url) as db:
        key = keys.create(db, workspace)
    echo(key)


@keys_app.command("list")
def list_keys(database_url: DatabaseUrl = None) -> None:
    """Print each key's id, workspace, time of making and state."""
    from trimwatch.service.storage import keys

    with _database(database_url) as db:
        for key in keys.every(db):
            state = "revoked" if key.revoked_at else "active"
            echo(f"{key.id}\t{key.workspace}\t{key.created_at:%Y-%m-%dT%H:%M:%SZ}\t{state}")


@keys_app.command("revoke")
def revoke_key(
    key: Annotated[str, Argument(help="The key, or its id.")], database_url: DatabaseUrl = None
) -> None:
    """Shut a key out, within two seconds."""
    from trimwatch.service.storage import keys

    with _database(database_url) as db:
        if not keys.revoke(db, key):
            raise Failure("There is no such key. `trimwatch keys list` shows their ids.")


def _launch(config: "Config", has_api: bool) -> None:
    """The server's imports take seconds, so the workers' template begins first."""
    from trimwatch.service.work.forking import start_template

    if config.workers:
        start_template()
    with loading():
        from trimwatch.service.cli.server import start_api, start_worker

        until_signalled = (start_api if has_api else start_worker)(config)
    until_signalled()


def _here_or_at(url: str | None) -> "Place":
    if url:
        from trimwatch.service.cli.remote import Remote

        return Remote(url)
    with loading():
        from trimwatch.service.cli.local import Local

    return Local(_config())


@contextmanager
def _failing_in_one_line() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        echo("Error: Cancelled.", err=True)
        raise Exit(130) from None
    except Failure as error:
        hint = " Give it as --read NAME=VALUE." * (" the option `" in str(error))
        echo(f"Error: {error}{hint}", err=True)
        raise Exit(1) from None


@contextmanager
def _database(url: str | None) -> Iterator["Connection"]:
    from trimwatch.service.storage.database import close, connect, starting
    from trimwatch.service.storage.migrate import migrate

    with starting():
        migrate(engine := connect(_config(database_url=url).database_url))
        with engine.begin() as db:
            yield db
        close(engine)


def _config(**options: Any) -> "Config":
    """Options override the environment."""
    from pydantic import ValidationError

    from trimwatch.service.config import Config
    from trimwatch.service.errors import invalid

    try:
        return Config(**{name: value for name, value in options.items() if value is not None})
    except ValidationError as error:
        raise Failure(f"Setting {invalid(error.errors())}") from None
