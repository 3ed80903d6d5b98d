"""A folder of migrations, read as one schema and held against an earlier state of it."""

import shutil

import pytest

from support.mcp import Server
from support.repository import Repository
from support.verdicts import verdict

POSTGRES = ["--source-vendor", "postgres"]
STEPS = ["CREATE TABLE t (a int);", "ALTER TABLE t RENAME a TO b;", "ALTER TABLE t RENAME b TO c;"]
UNDO = "DROP TABLE t;"
LAYOUTS = {
    "Flyway": ({"V1__a.sql": 0, "V1_2__b.sql": 1, "R__c.sql": 2}, {"U1__a.sql": UNDO}),
    "Flyway by year": (
        {"migration/2030/V9__a.sql": 0, "migration/2030/V10__b.sql": 1, "migration/2029/V11__c.sql": 2},
        {},
    ),
    "Flyway baseline": ({"B5__a.sql": 0, "V6__b.sql": 1, "V7.sql": 2}, {}),
    "Prisma": (
        {f"2030010{at}_x/migration.sql": at for at in range(3)},
        {"migration_lock.toml": 'provider = "postgresql"'},
    ),
    "Diesel": (
        {"20300101000000_a/up.sql": 0, "2030-01-02-000000_b/up.sql": 1, "20300103000000_c/up.sql": 2},
        {"20300101000000_a/down.sql": UNDO},
    ),
    "golang-migrate": ({"1_a.up.sql": 0, "9_1.0.up.sql": 1, "10_c.up.sql": 2}, {"9_1.0.down.sql": UNDO}),
    "Drizzle": ({f"000{at}_x.sql": at for at in range(3)}, {"meta/_journal.json": '{"dialect": "postgresql"}'}),
    "Atlas": ({f"2030010{at}.sql": at for at in range(3)}, {"atlas.sum": "h1:"}),
    "numbered": ({"1-a.sql": 0, "02-b.SQL": 1, "10 c.sql": 2}, {"README.md": "# Steps"}),
    "goose": ({}, {f"0{at}_x.sql": f"-- +goose Up\n{step}\n-- +goose Down\n{UNDO}" for at, step in enumerate(STEPS)}),
    "dbmate": (
        {},
        {f"0{at}_x.sql": f"-- migrate:up\n{step}\n-- migrate:down\n{UNDO}" for at, step in enumerate(STEPS)},
    ),
    "sql-migrate": (
        {},
        {f"step{at}.sql": f"-- +migrate Up\n{step}\n-- +migrate Down\n{UNDO}" for at, step in enumerate(STEPS)},
    ),
    "Liquibase": (
        {},
        {
            "log.sql": "--liquibase formatted sql\n"
            + "".join(f"--changeset a:{at}\n{step}\n--rollback {UNDO}\n" for at, step in enumerate(STEPS))
        },
    ),
}
START = """CREATE TABLE users (id int PRIMARY KEY, mail text CONSTRAINT has_at CHECK (mail LIKE '%@%'), age int);
CREATE TABLE posts (id int PRIMARY KEY, author int REFERENCES users);"""


def columns(cli, folder, *options):
    run = cli("transform", folder, "--to", "jsonschema", *options)
    assert run.status == 0, run.stderr
    return list(run.json["properties"])


def step(cli, sql, name="V2__next.sql", start=START, vendor="postgres"):
    for side in ("old", "new"):
        cli.write(f"{side}/V1__start.sql", start)
    cli.write(f"new/{name}", sql)
    return cli("diff", "old", "new", "--source-vendor", vendor, "--format", "json")


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts(cli, layout):
    steps, others = LAYOUTS[layout]
    for name, text in ({name: STEPS[at] for name, at in steps.items()} | others).items():
        cli.write(f"db/{name}", "\ufeff" + text.replace("\n", "\r\n"))
    assert columns(cli, "db") == columns(cli, "db/") == ["c"]
    assert verdict(cli("diff", "db", "db", "--format", "json"), "Info") == []


def test_a_folder_that_its_layout_leaves_open(cli):
    for name, text in zip(("1_a.sql", "2_b.sql", "last.sql"), STEPS, strict=True):
        cli.write(f"db/{name}", text)
    run = cli("diff", "db", "db")
    assert run.status == 2 and "'last.sql' has no number. Give --migrations" in run.stderr
    assert columns(cli, "db", "--migrations") == ["c"]
    assert cli("transform", "db", "--no-migrations", "--to", "avro", "-o", "out").status == 0
    assert len(list((cli.folder / "out").iterdir())) == 3


def test_placeholders(cli):
    cli.write("db/V1__a.sql", "CREATE TABLE t (${name}_id int DEFAULT length('${left}')); GRANT ALL ON t TO ${user};")
    assert columns(cli, "db", "--placeholder", "name=user") == ["user_id"]
    assert (
        "V1__a.sql:1:17" in (error := cli("transform", "db", "--to", "avro").stderr)
        and "--placeholder name=VALUE" in error
    )
    cli.write(
        "coremodels.yaml", "estates: {schema: {artifacts: {schema: db}, placeholders: {name: a}, source-vendor: mysql}}"
    )
    assert (cli("import", "schema").status, cli("audit").status) == (0, 0)


@pytest.mark.parametrize(
    ("sql", "expected"),
    [
        ("ALTER TABLE users DROP age", "field-removed users.age"),
        ("ALTER TABLE users ALTER age SET NOT NULL", "field-now-required users.age"),
        ("ALTER TABLE users ALTER age TYPE smallint", "field-type-narrowed users.age"),
        ("ALTER TABLE users DROP CONSTRAINT has_at", "constraint-relaxed users.mail"),
        ("ALTER TABLE users ADD CHECK (age > 17)", "constraint-tightened users.age"),
        ("ALTER TABLE users ADD UNIQUE (mail)", "constraint-tightened users"),
        ("ALTER TABLE posts DROP CONSTRAINT posts_pkey", "key-changed posts"),
        ("ALTER TABLE users RENAME mail TO a; ALTER TABLE users RENAME a TO b", "field-removed users.mail"),
        ("ALTER TABLE users RENAME TO people", "dataset-removed users"),
        ("DROP TABLE posts", "dataset-removed posts"),
        ("TRUNCATE posts", "data-dropped posts"),
        (
            "DROP TABLE posts; CREATE TABLE posts (id int PRIMARY KEY, author int REFERENCES users)",
            "data-dropped posts",
        ),
        ("ALTER TABLE users DROP age, ADD age int", "data-dropped users.age"),
        (
            "ALTER TABLE users RENAME age TO a; ALTER TABLE users ADD age int; ALTER TABLE users DROP a",
            "data-dropped users.age",
        ),
        ("ALTER TABLE user_list ADD a int", "migration-fails V2__next.sql"),
        ("ALTER TABLE users ADD age int", "migration-fails users"),
        ("ALTER TABLE users DROP height", "migration-fails users"),
        ("ALTER TABLE users RENAME age TO mail", "migration-fails users"),
        ("CREATE TABLE likes (post int REFERENCES post)", "migration-fails V2__next.sql"),
        ("CREATE TABLE users (id int)", "migration-fails V2__next.sql"),
        ("INSERT INTO users (id, height) VALUES (1, 2)", "migration-fails users"),
        ("UPDATE users SET height = 1", "migration-fails users"),
        ("DROP TABLE likes", "migration-fails V2__next.sql"),
    ],
)
def test_a_step_that_breaks_is_found_at_its_statement(cli, sql, expected):
    run = step(cli, f"-- The next.\n\n{sql};")
    assert verdict(run) == ["Error " + expected]
    assert (run.json["findings"][0]["file"], run.json["findings"][0]["line"]) == ("new/V2__next.sql", 3)


@pytest.mark.parametrize(
    "sql",
    [
        "ALTER TABLE users ADD a int; UPDATE users SET a = age;"
        "ALTER TABLE users DROP age; ALTER TABLE users RENAME a TO age",
        "CREATE TEMP TABLE kept AS SELECT * FROM posts; TRUNCATE posts; INSERT INTO posts SELECT * FROM kept",
        "ALTER TABLE users ADD a int; ALTER TABLE users DROP a; ALTER TABLE users ADD a text",
        "ALTER TABLE IF EXISTS likes ADD a int; DROP TABLE IF EXISTS likes; ALTER TABLE users DROP IF EXISTS a",
        "DELETE FROM flyway_schema_history; ALTER TABLE schema_migrations ADD a int",
        "CREATE TABLE profiles (id uuid REFERENCES auth.users); ALTER TABLE storage.objects ENABLE ROW LEVEL SECURITY",
        "DO $$ BEGIN IF false THEN ALTER TABLE users ADD age int; END IF; END $$",
        "UPDATE users u SET age = 1 FROM posts p WHERE p.author = u.id; WITH a AS (SELECT 1) DELETE FROM posts",
    ],
)
def test_a_step_that_breaks_nothing(cli, sql):
    assert verdict(step(cli, sql + ";")) == []


PLAIN = "CREATE TABLE t (a int, b int);"


@pytest.mark.parametrize(
    ("vendor", "sql"),
    [
        ("snowflake", "BEGIN {}; END"),
        ("snowflake", "BEGIN SELECT 1; EXCEPTION WHEN OTHER THEN {}; END"),
        ("snowflake", "BEGIN FOR i IN 1 TO 1 DO {}; END FOR; END"),
        ("bigquery", "IF (SELECT CASE WHEN true THEN IF(true, 1, 0) END) = 1 THEN {}; END IF"),
        ("bigquery", "IF false THEN SELECT 1; ELSEIF true THEN SELECT 2; ELSE {}; END IF"),
        ("bigquery", "BEGIN BEGIN WHILE true DO {}; END WHILE; END; END"),
        ("databricks", "BEGIN ATOMIC {}; END"),
        ("postgres", "DO $$ BEGIN FOR i IN 1..1 LOOP {}; END LOOP; END $$"),
    ],
)
def test_the_first_statement_of_a_block(cli, vendor, sql):
    run = step(cli, sql.format("ALTER TABLE t DROP COLUMN b") + ";", start=PLAIN, vendor=vendor)
    assert "error field-removed t.b" in map(str.lower, verdict(run))


@pytest.mark.parametrize(
    ("vendor", "sql"),
    [
        ("postgres", "DELETE FROM pg_enum WHERE enumlabel = 'a'"),
        ("postgres", "UPDATE pg_catalog.pg_attribute SET atttypmod = 9 WHERE attname = 'a'"),
        ("postgres", "DO $$ BEGIN UPDATE pg_enum SET enumlabel = 'b'; END $$"),
        ("postgres", "DROP EXTENSION citext CASCADE"),
        ("sqlite", "PRAGMA writable_schema = 1; UPDATE sqlite_master SET sql = 'CREATE TABLE t (a int)'"),
        ("snowflake", "CREATE OR REPLACE SCHEMA public"),
        ("snowflake", "CREATE OR REPLACE DATABASE shop"),
        ("databricks", "REPLACE TABLE t (a int)"),
        ("clickhouse", "ALTER TABLE t CLEAR COLUMN b"),
    ],
)
def test_a_statement_that_only_looks_idle(cli, vendor, sql):
    found = verdict(step(cli, sql + ";", start=PLAIN, vendor=vendor))
    assert [line.split()[:2] for line in found] == [["Error", "not-compared"]]


@pytest.mark.parametrize("sql", ["INSERT OVERWRITE INTO t SELECT * FROM t", "INSERT ALL INTO t SELECT 1, 2"])
def test_a_warehouse_s_insert(cli, sql):
    assert verdict(step(cli, sql + ";", start=PLAIN, vendor="snowflake")) == []


@pytest.mark.parametrize(("copied", "expected"), [("a, b", []), ("a", ["Error data-dropped t.b"])])
def test_a_table_that_is_rebuilt(cli, copied, expected):
    sql = f"""CREATE TABLE new_t (a INT, b INT, c INT); INSERT INTO new_t ({copied}) SELECT {copied} FROM t;
      DROP TABLE t; ALTER TABLE new_t RENAME TO t;"""
    assert verdict(step(cli, sql, start="CREATE TABLE t (a INT, b INT);", vendor="sqlite")) == expected


@pytest.mark.parametrize(
    ("name", "sql", "expected"),
    [
        ("V1__start.sql", "-- First.\n" + START.replace("CREATE TABLE", "create\ttable"), []),
        ("V1__start.sql", START + "INSERT INTO users VALUES (1);", ["Error migration-edited V1__start.sql"]),
        ("V0_9__early.sql", "CREATE TABLE a (b int);", ["Error migration-out-of-order V0_9__early.sql"]),
        ("V1.0__twin.sql", "CREATE TABLE a (b int);", ["Error migration-out-of-order V1.0__twin.sql"]),
        ("V2__Split.java", "class Split {}", ["Error not-compared V2__Split.java"]),
        ("V2__next.sql.j2", "ALTER TABLE users DROP {{ name }};", ["Error not-compared V2__next.sql.j2"]),
        ("V2__next.pgsql", "ALTER TABLE users DROP age;", ["Error not-compared V2__next.pgsql"]),
        ("V2_misnamed.sql", "ALTER TABLE users DROP age;", ["Error not-compared users"]),
    ],
)
def test_the_steps_themselves(cli, name, sql, expected):
    assert verdict(step(cli, sql, name)) == expected


@pytest.mark.parametrize("name", ["2_drill_down.sql", "2_lock-down.sql", "2_after_rollback.sql"])
def test_a_step_that_is_only_named_like_an_undoing(cli, name):
    cli.write("db/1_start_up.sql", STEPS[0])
    cli.write("db/1_start_down.sql", UNDO)
    cli.write(f"db/{name}", STEPS[1])
    assert columns(cli, "db") == ["b"]


def test_a_liquibase_file_grows_at_its_end(cli):
    log = LAYOUTS["Liquibase"][1]["log.sql"]
    cli.write("old/log.sql", log)
    cli.write("new/log.sql", log + "--changeset a:9\nALTER TABLE t ADD d int;")
    assert verdict(cli("diff", "old", "new", "--format", "json")) == []
    cli.write("new/log.sql", log.replace("(a int)", "(a int, d int)"))
    assert verdict(cli("diff", "old", "new", "--format", "json")) == ["Error migration-edited log.sql::a:0"]


def test_against_a_commit_and_a_baseline(cli):
    repository = Repository(cli)
    cli.write("app/db/V1__start.sql", START)
    repository.commit()
    assert cli("import", "schema", "app", *POSTGRES).status == 0
    cli.write("app/db/V2__next.sql", "ALTER TABLE users DROP age; TRUNCATE posts;")
    expected = ["Error data-dropped posts", "Error field-removed users.age"]
    assert verdict(cli("diff", "--against", "main", "app", *POSTGRES, "--format", "json")) == expected
    assert verdict(cli("audit", "schema", "app", *POSTGRES, "--format", "json")) == expected
    assert cli("accept", "schema", "app", *POSTGRES, "--all", "--reason", "meant").status == 0
    assert verdict(cli("audit", "schema", "app", *POSTGRES, "--format", "json"), "Info") == []
    shutil.rmtree(cli.folder / "app/db")
    assert "Error migration-edited V1__start.sql" in verdict(
        cli("diff", "--against", "main", "app", *POSTGRES, "--format", "json")
    )


def test_over_mcp(cli):
    step(cli, "ALTER TABLE users DROP age;")
    with Server(cli) as server:
        result = server("diff_schemas", oldPath="old", newPath="new", sourceVendor="postgres")
    assert [finding["subject"] for finding in result["findings"]] == ["users.age"]
    (cli.folder / "new/V3__linked.sql").symlink_to("../old/V1__start.sql")
    with Server(cli, "--directory", "new") as server:
        refusal = server.refusal("transform_schema", sourcePath=".", sourceFormat="sql", targetFormat="avro")
    assert "outside the allowed folders" in refusal
