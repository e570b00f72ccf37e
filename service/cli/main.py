"""The `trimwatch` command. Each command imports what it needs, so that `--help` is instant."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, NoReturn

from typer import Argument, Exit, Option, Typer, echo

if TYPE_CHECKING:
    from sqlalchemy import Connection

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


@app.command()
def run(
    file: TableFile,
    url: Url = None,
    method: str = "screen",
    param: Annotated[Several, Option(help="NAME=VALUE, such as k=2 or dimensions=[1,1].")] = None,
    grid: Annotated[Several, Option(help="NAME=START:STOP:STEP, or NAME=A,B,C.")] = None,
    feature: Annotated[
        Several, Option(help="A column to use; by default the numeric ones.")
    ] = None,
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
    from trimwatch.service.cli.arguments import grid_of, pairs, params_of
    from trimwatch.service.cli.run import check_targets
    from trimwatch.service.cli.run import run as run_file

    with _failing_in_one_line():
        if save_model is not None and not url:
            check_targets([Path(save_model)], [file])
        request: dict[str, Any] = {"method": method, "params": params_of(param or ())}
        request["grid"] = grid_of(grid or ())
        columns = {"features": feature, "id_column": id_column, "seed": seed}
        request |= columns | {"stability": {} if stability else None}
        reading = pairs(read or (), "--read")
        run_file(_here_or_at(url, "run"), file, request, reading, out, report, save_model)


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
    from trimwatch.service.cli.arguments import pairs
    from trimwatch.service.cli.score import score as score_file

    with _failing_in_one_line():
        query = pairs(read or (), "--read") + [("include", name) for name in include or ()]
        query += [("flagged", "true")] * flagged
        query += [("alert_rate", str(alert_rate))] * (alert_rate is not None)
        score_file(_here_or_at(url, "score"), model, file, query, out)


@app.command()
def serve(
    host: Annotated[str | None, Option(help="By default 127.0.0.1.")] = None,
    port: Annotated[int | None, Option(help="By default 8000.")] = None,
    database_url: DatabaseUrl = None,
    workers: Workers = None,
) -> None:
    """Migrate the database, serve the API and run fits. With --workers 0, serve only."""
    with _configured(host=host, port=port, database_url=database_url, workers=workers) as config:
        from trimwatch.service.cli import launch

        launch.serve(config)


@app.command()
def worker(database_url: DatabaseUrl = None, workers: Workers = None) -> None:
    """Run fits only."""
    with _configured(database_url=database_url, workers=workers) as config:
        from trimwatch.service.cli import launch

        launch.work(config)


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
        _fail("A workspace's name is up to 100 letters, digits and the signs _ . @ -")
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
            _fail("There is no such key. `trimwatch keys list` shows their ids.")


def _here_or_at(url: str | None, task: Literal["run", "score"]) -> Callable[..., Any]:
    if url:
        from trimwatch.service.cli.remote import run_remotely, score_remotely

        return partial(run_remotely if task == "run" else score_remotely, url)
    from trimwatch.service.work.collector import loading

    with loading():
        from trimwatch.service.cli.local import keep_pandas_out, run_locally, score_locally

    keep_pandas_out()
    with _configured() as config:
        return partial(run_locally if task == "run" else score_locally, config)


@contextmanager
def _failing_in_one_line() -> Iterator[None]:
    from trimwatch.service.cli.arguments import Failure

    try:
        yield
    except Failure as failure:
        hint = " Give it as --read NAME=VALUE." if " the option `" in str(failure) else ""
        _fail(f"{failure}{hint}")
    except KeyboardInterrupt:
        _fail("Cancelled.", 130)


@contextmanager
def _database(url: str | None) -> Iterator["Connection"]:
    from trimwatch.service.storage.database import close, connect, starting
    from trimwatch.service.storage.migrate import migrate

    with _configured(database_url=url) as config, starting():
        migrate(engine := connect(config.database_url))
        with engine.begin() as db:
            yield db
        close(engine)


@contextmanager
def _configured(**options: Any) -> Iterator["Config"]:
    """Options override the environment. A fault in the set-up ends in one line, not a trace."""
    from pydantic import ValidationError

    from trimwatch.service.config import Config
    from trimwatch.service.errors import CannotStart, invalid

    try:
        config = Config(**{name: value for name, value in options.items() if value is not None})
    except ValidationError as error:
        _fail(f"Setting {invalid(error.errors())}")
    try:
        yield config
    except CannotStart as error:
        _fail(str(error))
    except KeyboardInterrupt:
        _fail("Cancelled.", 130)


def _fail(message: str, status: int = 1) -> NoReturn:
    echo(f"Error: {message}", err=True)
    raise Exit(status)
