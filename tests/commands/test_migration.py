"""`coremodels migration`."""

import sqlite3

import pytest

from support.product import avro_record, proto


def migrate(cli, vendor, old, new, *options, extension=".sql"):
    files = cli.write("old" + extension, old), cli.write("new" + extension, new)
    return cli("migration", *files, "--vendor", vendor, *options)


def script_of(cli, vendor, old, new, *options, extension=".sql"):
    run = migrate(cli, vendor, old, new, *options, extension=extension)
    assert run.status == 0, run.stderr
    return run.stdout


def flat(script):
    return " ".join(script.translate(str.maketrans("", "", '`"[]')).split())


def test_destroying_data_needs_leave_and_a_rename_is_never_guessed(cli):
    old, new = "CREATE TABLE t (a int, b numeric(9,3));", "CREATE TABLE t (c int, b numeric(9,1));"
    run = migrate(cli, "postgres", old, new)
    assert run.status == 1 and 'DROP COLUMN "a"' in run.stdout and "t.a" in run.stderr and "t.b" in run.stderr
    result = migrate(cli, "postgres", old, new, "--rename", "t.a=c", "--allow-destructive", "--format", "json")
    assert (result.status, list(result.json)) == (0, ["success", "script", "destructive", "lossiness"])
    assert result.json["destructive"] == [
        {"subject": "t.b", "statement": 'ALTER TABLE "t" ALTER COLUMN "b" TYPE numeric(9,1);'}
    ]
    assert "t.b" in migrate(cli, "postgres", old, new, "--format", "markdown").stdout


@pytest.mark.parametrize(
    ("rename", "cause"),
    [("t.x=c", "no such column"), ("t.a=x", "no column"), ("u=t", "no such table"), ("t.a", "OLD_SUBJECT")],
)
def test_a_rename_that_fits_nothing(cli, rename, cause):
    run = migrate(cli, "postgres", "CREATE TABLE t (a int);", "CREATE TABLE t (c int);", "--rename", rename)
    assert (run.status, run.stdout) == (2, "") and cause in run.stderr


def test_another_spelling_needs_no_statement(cli):
    old = "CREATE TABLE t (id serial PRIMARY KEY, a varchar(3) DEFAULT 'x' CHECK (a <> ''));"
    new = """CREATE TABLE public.t (id integer NOT NULL, a character varying(3) DEFAULT 'x'::character varying,
        CONSTRAINT t_a_check CHECK (((a)::text <> ''::text)));
      CREATE SEQUENCE public.t_id_seq;
      ALTER TABLE ONLY public.t ALTER COLUMN id SET DEFAULT nextval('public.t_id_seq'::regclass);
      ALTER TABLE ONLY public.t ADD CONSTRAINT t_pkey PRIMARY KEY (id);"""
    assert script_of(cli, "postgres", old, new) == "-- The tables are the same.\n"


def test_a_fields_number_is_its_identity(cli, postgres):
    old = proto("message Box { string a = 1; string b = 2; int32 size = 3; }")
    new = proto("message Box { string b = 1; string a = 2; int64 grams = 3; bool sent = 4; }")
    script = script_of(cli, "postgres", old, new, extension=".proto")
    postgres.load(
        cli.convert("protobuf", old, "postgres").schema + """INSERT INTO "Box" VALUES ('1', '2', 3);""" + script
    )
    assert postgres.query('SELECT b, a, grams, sent FROM "Box"') == [("1", "2", 3, False)]


def test_an_alias_is_a_rename(cli):
    new = avro_record("Crate", title="string") | {"aliases": ["Box"]}
    new["fields"][0]["aliases"] = ["label"]
    script = script_of(cli, "postgres", avro_record("Box", label="string"), new, extension=".avsc")
    assert flat(script) == "ALTER TABLE Box RENAME TO Crate; ALTER TABLE Crate RENAME COLUMN label TO title;"


def test_from_a_folder_the_constraints_have_the_names_of_their_time(cli, postgres):
    steps = ["CREATE TABLE a (id int PRIMARY KEY, mail text UNIQUE);", "ALTER TABLE a RENAME TO b;"]
    for number, step in enumerate(steps):
        cli.write(f"db/V{number}__step.sql", step)
    run = cli(
        "migration",
        "db",
        cli.write("new.sql", "CREATE TABLE b (id int PRIMARY KEY, mail text);"),
        "--vendor",
        "postgres",
    )
    postgres.load("".join(steps) + run.stdout)
    assert postgres.query("SELECT conname FROM pg_constraint WHERE conrelid = 'b'::regclass") == [("b_pkey",)]


def test_routines_triggers_and_rows_are_reported(cli):
    new = """CREATE FUNCTION one() RETURNS int AS $$ SELECT 1 $$ LANGUAGE sql;
      CREATE TABLE t (a int, b int DEFAULT one()); INSERT INTO t VALUES (1);"""
    result = migrate(cli, "postgres", "CREATE TABLE t (a int);", new, "--format", "json").json
    assert flat(result["script"]) == "ALTER TABLE t ADD COLUMN b int;"
    assert sorted(loss["path"] for loss in result["lossiness"]) == ["$", "one", "t"]


def test_sqlite_keeps_its_triggers_and_loses_no_row_in_a_shell_that_goes_on(cli):
    trigger = "CREATE TRIGGER stamp AFTER INSERT ON t BEGIN UPDATE t SET a = 7 WHERE a = 1; END;"
    old, new = "CREATE TABLE t (a INT);" + trigger, "CREATE TABLE t (a INT NOT NULL);" + trigger
    script = script_of(cli, "sqlite", old, new, "--source-vendor", "sqlite")
    for value, rows in (("2", [(2,), (7,)]), ("NULL", [(None,), (7,)])):
        database, statement = sqlite3.connect(":memory:", isolation_level=None), ""
        database.executescript(f"{old} INSERT INTO t VALUES ({value});")
        for line in script.splitlines(keepends=True):
            if sqlite3.complete_statement(statement := statement + line):
                try:
                    database.execute(statement)
                except sqlite3.Error:
                    assert value == "NULL"
                statement = ""
        assert database.execute("INSERT INTO t VALUES (1)").execute("SELECT a FROM t").fetchall() == rows


def test_a_table_from_a_query_takes_null(cli):
    old = "CREATE TABLE t (a int NOT NULL);"
    assert (
        flat(script_of(cli, "postgres", old, old + "CREATE TABLE u AS SELECT * FROM t;")) == "CREATE TABLE u ( a int );"
    )


def test_clickhouse_runs_its_script(cli, clickhouse):
    table = "CREATE TABLE {} (id Int64, {}) ENGINE = MergeTree ORDER BY id;"
    old = table.format(
        "t",
        "a Int8 DEFAULT 1, b Nullable(String), c Tuple(x Int8), d Int8, INDEX i d TYPE minmax GRANULARITY 1, "
        "CONSTRAINT k CHECK (a > 0)",
    )
    new = table.format(
        "u",
        "e Int32 COMMENT 'wide', b String, c Tuple(x Int64), d Int8 DEFAULT 2 CODEC(LZ4), f Array(String), "
        "CONSTRAINT k CHECK (e > 0)",
    )
    script = script_of(cli, "clickhouse", old, new, "--rename", "t=u", "--rename", "t.a=e", "--allow-destructive")
    printed = []
    for steps in (new, old + "INSERT INTO t VALUES (1, 2, 'x', (3), 4);".replace("(3)", "tuple(3)") + script):
        clickhouse.load(steps)
        printed.append(clickhouse.query("SHOW CREATE TABLE u"))
    assert printed[0] == printed[1]
    assert clickhouse.query("SELECT e, b, toInt8(c.x), d FROM u") == [(2, "x", 3, 4)]


@pytest.mark.parametrize(
    ("vendor", "old", "new", "statements"),
    [
        (
            "snowflake",
            "a VARCHAR(9), b INT NOT NULL UNIQUE",
            "a STRING COMMENT 'x', b NUMBER(38,0), c DATE",
            "ALTER TABLE T DROP UNIQUE (B); ALTER TABLE T ALTER COLUMN A SET DATA TYPE STRING; "
            "ALTER TABLE T ALTER COLUMN A COMMENT 'x'; "
            "ALTER TABLE T ALTER COLUMN B DROP NOT NULL; ALTER TABLE T ADD COLUMN C DATE;",
        ),
        (
            "bigquery",
            "a INT64",
            "a NUMERIC, b BOOL DEFAULT TRUE, PRIMARY KEY (a) NOT ENFORCED",
            "ALTER TABLE t ALTER COLUMN a SET DATA TYPE NUMERIC; ALTER TABLE t ADD COLUMN b BOOL; "
            "ALTER TABLE t ALTER COLUMN b SET DEFAULT TRUE; "
            "UPDATE t SET b = TRUE WHERE b IS NULL; ALTER TABLE t ADD PRIMARY KEY (a) NOT ENFORCED;",
        ),
        (
            "databricks",
            "a INT, s ARRAY<STRUCT<x: INT>>",
            "a BIGINT, s ARRAY<STRUCT<x: INT, y: MAP<INT, INT>>>",
            "ALTER TABLE t SET TBLPROPERTIES ('delta.enableTypeWidening' = 'true'); "
            "ALTER TABLE t ALTER COLUMN a TYPE BIGINT; "
            "ALTER TABLE t ADD COLUMN s.element.y MAP<INT, INT>;",
        ),
    ],
)
def test_the_statements_of_the_servers_that_do_not_run_here(cli, vendor, old, new, statements):
    tables = [f"CREATE TABLE t ({columns});" for columns in (old, new)]
    script = script_of(cli, vendor, *tables, "--source-vendor", vendor)
    assert flat(script) == statements
    if vendor != "databricks":  # a change to a member is not read
        run = cli(
            "diff", cli.write("after.sql", tables[0] + script), "new.sql", "--source-vendor", vendor, "--format", "json"
        )
        assert run.json["findings"] == []


def test_sql_server_looks_up_the_names_that_it_made_up(cli):
    old = "CREATE TABLE t (a INT NOT NULL DEFAULT 1 UNIQUE, b NVARCHAR(9));"
    new = "CREATE TABLE t (a BIGINT NOT NULL DEFAULT 1 UNIQUE, c NVARCHAR(9));"
    script = script_of(cli, "sqlserver", old, new, "--rename", "t.b=c")
    steps = [
        "CONSTRAINT_TYPE = 'UNIQUE'",
        "sp_rename N't.b', N'c'",
        "sys.default_constraints",
        "a BIGINT NOT NULL",
        "DEFAULT 1 FOR a",
        "ADD UNIQUE (a)",
    ]
    places = [flat(script).index(step) for step in steps]
    assert places == sorted(places)


@pytest.mark.parametrize(
    ("vendor", "old", "new", "cause"),
    [
        ("snowflake", "(a INT)", "(a DATE)", "change INT to DATE"),
        ("bigquery", "(a INT64)", "(a INT64, b BOOL NOT NULL)", "add a column that is NOT NULL"),
        ("bigquery", "(a STRUCT<x INT64>)", "(a STRUCT<x INT64, y BOOL>)", "add a field to a nested record"),
        (
            "clickhouse",
            "(a Int8) ENGINE = MergeTree ORDER BY a",
            "(a Int8) ENGINE = MergeTree ORDER BY tuple()",
            "ordered",
        ),
    ],
)
def test_what_the_dialect_cannot_alter(cli, vendor, old, new, cause):
    run = migrate(cli, vendor, f"CREATE TABLE t {old}", f"CREATE TABLE t {new}", "--source-vendor", vendor)
    assert (run.status, run.stdout) == (2, "") and cause in run.stderr and "new.sql:1:" in run.stderr
