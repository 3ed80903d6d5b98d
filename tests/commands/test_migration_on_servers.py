"""Make a schema, fill it, edit it, run our script: the catalog is that of a fresh NEW, and the rows are there.

COREMODELS_SEEDS says how many schemas each server gets.
"""

import os
import sqlite3

import pytest

from support.edits_sql import ROWS, value_of, versions

CATALOGS = {
    "postgres": """
        SELECT attrelid::regclass::text, attname, concat_ws(' ', format_type(atttypid, atttypmod), attnotnull,
            attidentity,
            pg_get_expr(adbin, adrelid), col_description(attrelid, attnum))
          FROM pg_attribute JOIN pg_class c ON c.oid = attrelid LEFT JOIN pg_attrdef ON (adrelid,
              adnum) = (attrelid, attnum)
          WHERE relnamespace = 'public'::regnamespace AND relkind IN ('r', 'v') AND attnum > 0 AND NOT attisdropped
        UNION ALL SELECT conrelid::regclass::text, conname, pg_get_constraintdef(oid)
          FROM pg_constraint WHERE connamespace = 'public'::regnamespace
        UNION ALL SELECT tablename, indexname, indexdef FROM pg_indexes WHERE schemaname = 'public'
        UNION ALL SELECT enumtypid::regtype::text, '', string_agg(enumlabel,
            ',' ORDER BY enumsortorder) FROM pg_enum GROUP BY 1
        UNION ALL SELECT 'sequences', count(*)::text, '' FROM pg_sequences""",
    # The index that the server makes for a foreign key outlives it.
    "mysql": """
        SELECT table_name, column_name, column_type, is_nullable, column_default, extra, column_comment
          FROM information_schema.columns WHERE table_schema = 't';
        SELECT table_name, constraint_name, column_name, referenced_table_name
          FROM information_schema.key_column_usage WHERE table_schema = 't';
        SELECT constraint_name, check_clause FROM information_schema.check_constraints WHERE constraint_schema = 't';
        SELECT table_name, index_name, column_name FROM information_schema.statistics
          WHERE table_schema = 't' AND index_name RLIKE '^(by|while)_';""",
    "sqlite": """
        SELECT t.name, c.name, c.type || c."notnull" || ifnull(c.dflt_value, '') || c.pk
          FROM sqlite_schema t, pragma_table_xinfo(t.name) c WHERE t.type <> 'index'
        UNION ALL SELECT t.name, k."from", k."table" FROM sqlite_schema t, pragma_foreign_key_list(t.name) k
        UNION ALL SELECT t.name, c.name, iif(i.origin = 'c', i.name, i.origin)
          FROM sqlite_schema t, pragma_index_list(t.name) i, pragma_index_info(i.name) c WHERE t.type = 'table'
        UNION ALL SELECT name, 'checks', length(sql) - length(replace(sql, 'CHECK',
            '')) FROM sqlite_schema WHERE type = 'table'""",
    "duckdb": """
        SELECT table_name, column_name, concat_ws(' ', data_type, is_nullable, column_default, comment)
          FROM duckdb_columns() WHERE NOT internal
        UNION ALL SELECT table_name, constraint_type, constraint_text FROM duckdb_constraints()
        UNION ALL SELECT table_name, index_name, expressions FROM duckdb_indexes()""",
}


class Sqlite:
    def load(self, script):
        self.connection = sqlite3.connect(":memory:", isolation_level=None)
        self.connection.executescript("PRAGMA foreign_keys = ON;" + script)

    def query(self, statement):
        return self.connection.execute(statement).fetchall()


@pytest.fixture
def sqlite():
    return Sqlite()


def test_a_trigger_and_a_routine_outlive_the_types_that_they_name(cli, postgres):
    script = """
        CREATE TYPE pair AS (a {0}, b text);
        CREATE FUNCTION nothing() RETURNS pair LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END';
        CREATE TABLE t (n {0}, seen boolean);
        CREATE FUNCTION mark() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.seen = true; RETURN NEW; END';
        CREATE TRIGGER marks BEFORE UPDATE OF n ON t FOR EACH ROW EXECUTE FUNCTION mark();"""
    old, new = script.format("int"), script.format("bigint")
    steps = cli("migration", cli.write("old.sql", old), cli.write("new.sql", new), "--vendor", "postgres").stdout
    postgres.load(old + "INSERT INTO t VALUES (1, false);" + steps + "UPDATE t SET n = 5000000000;")
    assert list(map(list, postgres.query("SELECT n::text, seen::text, pg_typeof((nothing()).a)::text FROM t"))) == [
        ["5000000000", "true", "bigint"]
    ]


def test_a_rebuilt_table_gives_the_name_of_a_dropped_column_to_another(cli, sqlite):
    old, new = "CREATE TABLE t (a int UNIQUE, b int);", "CREATE TABLE t (a int);"
    files = cli.write("old.sql", old), cli.write("new.sql", new)
    steps = cli("migration", *files, "--vendor", "sqlite", "--rename", "t.b=a").stdout
    sqlite.load(old + "INSERT INTO t VALUES (1, 2);" + steps)
    assert sqlite.query("SELECT * FROM t") == [(2,)]


@pytest.mark.parametrize("seed", range(int(os.environ.get("COREMODELS_SEEDS", 6))))
@pytest.mark.parametrize("vendor", CATALOGS)
def test_the_script_gets_there_and_keeps_the_rows(cli, request, vendor, seed):
    server = request.getfixturevalue(vendor)
    old, new = versions(seed, vendor)
    files = cli.write("old.sql", old.sql()), cli.write("new.sql", new.sql())
    run = cli("migration", *files, "--vendor", vendor, "--source-vendor", vendor, "--format", "json", *new.renames())
    assert run.status != 2, run.stderr
    kept = {table.origin: {column.origin for column in table.columns} for table in new.tables}
    gone = [table.name for table in old.tables if table.name not in kept]
    gone += [f"{t.name}.{c.name}" for t in old.tables for c in t.columns if c.name not in kept.get(t.name, [c.name])]
    assert sorted(entry["subject"] for entry in run.json["destructive"]) == sorted(gone)
    assert run.status == bool(gone)

    server.load(new.sql())
    wanted = sorted(server.query(CATALOGS[vendor]), key=str)
    server.load(old.sql() + old.rows_sql() + run.json["script"])
    assert sorted(server.query(CATALOGS[vendor]), key=str) == wanted, run.json["script"]
    for table in (table for table in new.tables if table.origin):
        columns = [column for column in table.columns if column.origin]
        rows = server.query(
            f"SELECT {', '.join(['id', *(column.name for column in columns)])} FROM {table.name} ORDER BY id"
        )
        found = [[str(value).split(".")[0] for value in row] for row in rows]
        assert found == [[str(number), *(value_of(column, number) for column in columns)] for number in ROWS]
