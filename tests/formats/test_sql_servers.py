"""Scripts, and the dumps that the servers' own tools make of them, against what the servers then hold."""

from pathlib import Path

import pytest
from support.sql import keys_in, parse_for_sql_server

SCRIPTS = {path.stem: path.read_text() for path in Path(__file__).with_name("sql").glob("*.sql")}

OURS = "relkind IN ('r', 'p') AND NOT relispartition AND relnamespace::regnamespace::text !~ '^pg_|^information_schema$'"
NAMES = "ARRAY(SELECT attname::text FROM unnest({0}) WITH ORDINALITY u(n, at) JOIN pg_attribute ON attrelid = {1} AND attnum = n ORDER BY at)"
POSTGRES_COLUMNS = f"""
SELECT relname, array_agg(attname::text ORDER BY attnum) FROM pg_class c JOIN pg_attribute ON attrelid = c.oid
 WHERE {OURS} AND attnum > 0 AND NOT attisdropped GROUP BY c.oid, relname"""
POSTGRES_KEYS = f"""
SELECT contype, relname, {NAMES.format("conkey", "conrelid")}, (SELECT relname FROM pg_class WHERE oid = confrelid), {NAMES.format("confkey", "confrelid")}
  FROM pg_constraint JOIN pg_class c ON c.oid = conrelid WHERE {OURS} AND contype IN ('p', 'f') AND conparentid = 0"""
CATALOGS = {
    "postgres": [
        """SELECT attrelid::regclass::text, attname, format_type(atttypid, atttypmod), attnotnull, attidentity, attgenerated, attcollation,
                  replace(pg_get_expr(adbin, adrelid), 'ships_id_seq', 'ship_id_seq'), col_description(attrelid, attnum), obj_description(attrelid), relpersistence, reloptions::text,
                  pg_get_expr(relpartbound, c.oid)
             FROM pg_class c JOIN pg_attribute ON attrelid = c.oid LEFT JOIN pg_attrdef ON adrelid = c.oid AND adnum = attnum
            WHERE relkind IN ('r', 'p', 'c') AND c.oid >= 16384 AND attnum > 0 AND NOT attisdropped""",
        "SELECT conrelid::regclass::text, contypid::regtype::text, pg_get_constraintdef(oid) FROM pg_constraint WHERE oid >= 16384",
        "SELECT schemaname, tablename, indisunique, substring(indexdef FROM 'USING.*') FROM pg_indexes JOIN pg_index ON indexrelid = format('%I.%I', schemaname, indexname)::regclass",
        "SELECT enumtypid::regtype::text, string_agg(enumlabel, ',' ORDER BY enumsortorder) FROM pg_enum GROUP BY 1",
        "SELECT typname, format_type(typbasetype, typtypmod), typnotnull, typdefault, obj_description(oid) FROM pg_type WHERE typtype = 'd'",
        "SELECT inhrelid::regclass::text, inhparent::regclass::text FROM pg_inherits JOIN pg_class ON oid = inhrelid WHERE relkind = 'r'",
        "SELECT start_value, increment_by FROM pg_sequences",
    ],
    "mysql": [
        """SELECT table_name, column_name, ordinal_position, column_type, is_nullable, column_default, extra, collation_name, column_comment,
                  generation_expression, table_comment, create_options
             FROM information_schema.columns JOIN information_schema.tables USING (table_schema, table_name)
            WHERE table_schema = 't' AND table_type = 'BASE TABLE'""",
        "SELECT table_name, non_unique, seq_in_index, column_name, collation, sub_part, index_type, index_comment FROM information_schema.statistics WHERE table_schema = 't'",
        "SELECT table_name, referenced_table_name, update_rule, delete_rule FROM information_schema.referential_constraints",
        "SELECT check_clause FROM information_schema.check_constraints",
    ],
}


def catalog_of(database):
    return {row for query in CATALOGS[database.vendor] for row in database.query(query)}


def load_as(form, database, script):
    """Returns the script in that form, with the server in the state that it gives."""
    database.load(script)
    if form == "dump":
        database.load(script := database.dump())
    return script


@pytest.mark.parametrize("form", ["migrations", "dump"])
def test_the_tables_columns_and_keys_are_those_that_postgres_has(cli, postgres, form):
    script = load_as(form, postgres, SCRIPTS["postgres"].replace("fix position_fix,", ""))  # it would become a key
    found = keys_in(cli.convert("postgres", script, "osi-json").schema)
    keys = postgres.query(POSTGRES_KEYS)
    assert len(keys) == 10
    # A composite type is a record too.
    assert sorted(found.columns) == sorted([*postgres.query(POSTGRES_COLUMNS), ("position_fix", ["lat", "lon", "note"])])
    assert sorted(found.primary) == sorted((table, columns) for kind, table, columns, _, _ in keys if kind == "p")
    assert sorted(found.foreign) == sorted(key[1:] for key in keys if key[0] == "f")


@pytest.mark.parametrize("form", ["migrations", "dump"])
def test_a_script_goes_back_to_its_server_as_it_was(cli, database, form):
    script = load_as(form, database, SCRIPTS[database.vendor])
    before = catalog_of(database)
    result = cli.convert(database.vendor, script, database.vendor)
    database.load(result.schema)
    assert catalog_of(database) == before and len(before) > 50
    assert set(result.codes()) == {"input-ignored"} and "not_a_table" not in result.schema


@pytest.mark.parametrize("style", ["exact", "portable"])
@pytest.mark.parametrize("source", SCRIPTS)
def test_each_server_takes_the_script_of_each_other(cli, database, source, style):
    result = cli.convert(source, SCRIPTS[source], database.vendor, "--style", style)
    database.load(result.schema)
    assert "field-dropped" not in result.codes() and "type-dropped" not in result.codes()


def test_what_is_written_for_sql_server_parses(cli):
    """No SQL Server runs here."""
    parse_for_sql_server([cli.convert(source, SCRIPTS[source], "sqlserver").schema for source in ("postgres", "mysql")])


def test_actions_counters_defaults_and_checks_work_on_another_server(cli, database):
    source = """
        CREATE TABLE pen (no int IDENTITY PRIMARY KEY, built datetime2 NOT NULL DEFAULT getdate(), uid uniqueidentifier NOT NULL DEFAULT newid())
        CREATE TABLE goat (pen int NOT NULL REFERENCES pen ON DELETE CASCADE, low int, high int, CHECK (low <= high))"""
    result = cli.convert("sqlserver", source, database.vendor)
    database.load(result.schema + "INSERT INTO pen (no) VALUES (DEFAULT), (DEFAULT);")
    assert database.accepts("goat", pen=1, low=1, high=2) and database.accepts("goat", pen=2)
    assert not database.accepts("goat", pen=3) and not database.accepts("goat", pen=1, low=3, high=2)
    assert database.query("DELETE FROM pen WHERE no = 1; SELECT concat(pen, '') FROM goat") == [("2",)]
    far_years = ["edge-value"] if database.vendor == "postgres" else []
    assert result.codes() == ["type-approximated", *far_years]  # datetime2 has seven digits


def test_an_unsigned_counter_counts_in_postgres(cli, postgres):
    postgres.load(cli.convert("mysql", "CREATE TABLE t (id SERIAL); CREATE TABLE u (t BIGINT UNSIGNED REFERENCES t (id));", "postgres").schema)
    assert postgres.query("INSERT INTO t DEFAULT VALUES RETURNING id") == [(1,)]
    assert postgres.accepts("t", id=2**64 - 1) and not postgres.accepts("u", t=5)


def test_keys_are_made_to_fit_mysql_or_reported(cli, mysql):
    source = """
        CREATE TABLE a (w text, x text, y text, z varchar(9), n serial, m serial, body jsonb UNIQUE, PRIMARY KEY (w, x, y, z));
        CREATE TABLE b (id bigint PRIMARY KEY, loose int);
        CREATE TABLE c (narrow smallint REFERENCES b, loose int REFERENCES b (loose), word text REFERENCES b,
                        checked bigint CHECK (checked > 0) REFERENCES b ON UPDATE CASCADE ON DELETE CASCADE);"""
    result = cli.convert("postgres", source, "mysql")
    mysql.load(result.schema)
    assert "`w` VARCHAR(253)" in result.schema and result.paths("length-bounded")[:3] == ["a.w", "a.x", "a.y"]
    assert result.paths("key-dropped") == ["a", "c", "c"] and result.paths("annotation-dropped") == ["a.m", "c"]
    assert mysql.accepts("b", id=1) and mysql.accepts("c", narrow=1, checked=1) and not mysql.accepts("c", narrow=2)


def test_a_plan_that_renames_and_drops_columns_leaves_a_script_that_loads(cli, database):
    table = "ship" if database.vendor == "postgres" else "book"
    renamed, dropped = ("length_m", "built") if database.vendor == "postgres" else ("pages", "price")
    script = SCRIPTS[database.vendor].replace("TABLE ship (\n  person_id", "TABLE watch (\n  person_id").replace("crew.ship", "crew.watch")
    guide = {"fieldMappings": [{"sourceElementIds": [f"{table}.{renamed}"], "targetElementIds": ["size"]}], "drops": [f"{table}.{dropped}"]}
    result = cli.convert(database.vendor, script, database.vendor, "--mapping", "explicit", "--guide", cli.write("guide.json", guide))
    database.load(result.schema)
    assert any("size" in line and "> 0" in line for line in result.schema.splitlines())
    assert "constraint-dropped" in result.codes()  # a formula named one of them
