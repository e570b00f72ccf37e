import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext

from tests.planted import two_clusters_and_ten_outliers
from trimwatch.service.errors import CannotStart
from trimwatch.service.storage import schema
from trimwatch.service.storage.database import connect
from trimwatch.service.storage.migrate import migrate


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
    with pytest.raises(CannotStart, match="newer than this Trimwatch"):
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
