from types import SimpleNamespace

import pytest
import sqlalchemy as sa
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext

from tests.planted import two_clusters_and_ten_outliers
from trimwatch.service.failure import Failure
from trimwatch.service.storage import models, schema
from trimwatch.service.storage.database import connect
from trimwatch.service.storage.migrate import alembic_config, migrate


def test_the_migrations_make_exactly_the_tables_of_the_schema(database_url):
    migrate(engine := connect(database_url))

    def is_ours(name, kind, parents):
        return kind != "table" or name in schema.metadata.tables

    with engine.connect() as db:
        context = MigrationContext.configure(db, opts={"include_name": is_ours})
        assert compare_metadata(context, schema.metadata) == []


def test_a_database_from_a_later_version_is_refused(database_url):
    migrate(engine := connect(database_url))
    with engine.begin() as db:
        db.execute(sa.text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(Failure, match="newer than this Trimwatch"):
        migrate(engine)


def test_statistics_are_plain_rows_and_go_with_their_job(each_server):
    server = each_server
    data = two_clusters_and_ten_outliers().tolist()
    job = server.run("tkmeans", data=data, grid={"k": [2, 3]})
    query = "SELECT value FROM statistics WHERE job_id = :id AND name = 'max_d' ORDER BY fit_index"
    expected = [point["statistics"]["max_d"] for point in server.monitoring(job)["points"]]
    with connect(server.database_url).connect() as db:
        assert db.scalars(sa.text(query), {"id": job["id"]}).all() == expected
        server.http.delete(job["links"]["self"])
        for table in schema.metadata.tables.values():
            if "job_id" in table.c:
                assert not db.execute(table.select().where(table.c.job_id == job["id"])).all()


@pytest.mark.parametrize(("current", "fallback"), [(1, None), (2, 1), (4, None)])
def test_an_upgrade_trusts_no_version_that_may_have_been_rolled_back(sqlite_url, current, fallback):
    name = {"workspace": "w", "name": "m"}
    with (engine := connect(sqlite_url)).begin() as db:
        command.upgrade(alembic_config(db), "0004")
        db.execute(
            schema.model_names.insert(), name | {"last_version": 4, "current_version": current}
        )
        for version in 1, 2, 3, 4:
            own = {"id": str(version), "version": version, "description": {}, "payload": b""}
            db.execute(schema.models.insert(), name | own)
    migrate(engine)
    with engine.begin() as db:
        models.delete(db, "w", SimpleNamespace(id=str(current), name="m", version=current))
        assert db.execute(schema.model_names.select()).one().current_version == fallback
