"""Views and CREATE TABLE AS have the columns of their queries."""

import pytest

from support.models import drift
from support.product import Cli
from support.servers import MySql, Postgres

TABLE = "CREATE TABLE t (id integer PRIMARY KEY, total numeric(10,2), note varchar(20));\n"
VIEW = "CREATE VIEW v AS SELECT id, total, note FROM t WHERE total > 0;"
MADE = "CREATE TABLE v AS SELECT id, total, note FROM t;"


def compare(cli: Cli, old: str, new: str, vendor: str = "postgres") -> list[tuple[str, str]]:
    files = cli.write("old.sql", old), cli.write("new.sql", new)
    return drift(cli("diff", *files, "--source-vendor", vendor, "--format", "json").json)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (VIEW, "CREATE VIEW v AS SELECT x.* FROM t x WHERE (x.total > 0) WITH CHECK OPTION;", []),
        (VIEW, VIEW.replace("> 0", "> 5"), [("definition-changed", "v")]),
        (VIEW, VIEW.replace(", note", ""), [("field-removed", "v.note")]),
        (VIEW, VIEW.replace("v AS", "v (id, total, remark) AS"), [("field-removed", "v.note")]),
        (VIEW, VIEW.replace("id,", "id::text,"), [("field-type-drift", "v.id")]),
        (VIEW, VIEW + "ALTER TABLE t ALTER note TYPE varchar(40);", [("constraint-relaxed", "t.note")]),
        (VIEW, VIEW + "ALTER TABLE t RENAME note TO remark;", [("field-removed", "t.note")]),
        (VIEW, VIEW + "ALTER TABLE t DROP note;", [("downstream-broken", "v"), ("field-removed", "t.note")]),
        (VIEW, "", [("dataset-removed", "v")]),
        (VIEW, "CREATE VIEW v AS SELECT * FROM elsewhere;", [("not-compared", "v")]),
        ("CREATE VIEW v AS SELECT * FROM elsewhere;", "create view v as\nselect * from elsewhere;", []),
        (MADE, "CREATE TABLE v (id integer, total numeric(10,2), note varchar(20));", []),
        (MADE, "CREATE TABLE v (id, total, note) AS SELECT id, total, 'a'::varchar(20) FROM t WITH NO DATA;", []),
        (MADE, MADE.replace(", note", ""), [("field-removed", "v.note")]),
    ],
)
def test_changes(cli: Cli, old: str, new: str, expected: list[tuple[str, str]]) -> None:
    assert compare(cli, TABLE + old, TABLE + new) == expected


def test_a_view_of_sql_server_runs_to_the_end_of_its_query(cli: Cli) -> None:
    view = (
        TABLE
        + "GO\nCREATE VIEW v AS WITH x AS (SELECT * FROM t) SELECT id{0} FROM x UNION ALL SELECT id{0} FROM t\nGO\n"
    )
    assert compare(cli, view.format(", note"), view.format(""), "sqlserver") == [("field-removed", "v.note")]


def test_a_conversion_passes_over_a_view(cli: Cli) -> None:
    script = cli.write("a.sql", TABLE + VIEW)
    assert cli("transform", script, "--to", "jsonschema", "-o", "a.json").status == 0
    assert '"v"' not in (cli.folder / "a.json").read_text()
    assert "dataset-removed" not in cli("diff", script, "a.json").stdout


VIEWS = """
CREATE VIEW a AS SELECT t.*, upper(note) AS loud, CASE WHEN total > 1 THEN 'big' ELSE note END AS size FROM t;
CREATE VIEW b AS SELECT note, count(*), max(total) FROM a JOIN t USING (id, note, total) GROUP BY note;
CREATE VIEW c (n, m) AS SELECT id, 'x' FROM t WHERE id IN (1, 2) UNION ALL SELECT 0, loud FROM a;
"""


@pytest.mark.parametrize("name", ["postgres", "mysql"])
def test_the_server_gives_the_same_columns(cli: Cli, request: pytest.FixtureRequest, name: str) -> None:
    server: Postgres | MySql = request.getfixturevalue(name)
    server.load(TABLE + VIEWS)
    listed = server.query(
        "SELECT table_name, column_name FROM information_schema.columns "
        "WHERE table_name IN ('a', 'b', 'c') AND table_schema IN ('public', 't')"
    )
    assert cli("import", "schema", cli.write("a.sql", TABLE + VIEWS), "--source-vendor", name).status == 0
    found = cli("search", ".", "--format", "json").json["results"]
    assert {one["subject"].replace('"', "") for one in found if one["subject"][0] != "t"} == {
        ".".join(row) for row in listed
    }
    dump = cli.write("dump.sql", server.dump())
    for files in (("a.sql", dump), (dump, "a.sql")):
        assert cli("diff", *files, "--source-vendor", name).status == 0
