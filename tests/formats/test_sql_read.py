import json
import re
from pathlib import Path

import pytest
from support.oracles import validator
from support.product import record

SCRIPTS = {path.stem: path.read_text() for path in Path(__file__).with_name("sql").glob("*.sql")}


def tables(cli, vendor, script):
    """Each table as a JSON Schema, and the whole result."""
    result = cli.convert(vendor, script, "jsonschema")
    found = dict(result.schema.get("$defs", {}))
    if "title" in result.schema:
        found[result.schema["title"]] = result.schema
    return found, result


def ignored(result):
    return [loss["explanation"] for loss in result.ledger if loss["code"] == "input-ignored"]


RULES = record(
    "Rules", ["code"],
    code={"type": "string", "pattern": "^[A-Z]{2}[0-9]+$", "description": "It's\n\\ two lines", "x-maps-to": {"schema": "https://schema.org/sku"}},
    plan={"type": "string", "enum": ["free", "Pro", "it's"], "default": "Pro"},
    age={"type": "integer", "minimum": -18, "exclusiveMaximum": 130},
    seats={"type": "integer", "multipleOf": 5, "default": 10},
    tier={"type": "integer", "enum": [1, 2]},
    nick={"type": "string", "minLength": 2, "maxLength": 4},
    essay={"type": "string", "maxLength": 5000},
    ratio={"type": "number", "exclusiveMinimum": 0.5},
    flag={"type": "boolean", "default": True},
    id={"type": "string", "format": "uuid"},
)  # fmt: skip


def assert_says_the_rules(cli, vendor, script):
    found, _ = tables(cli, vendor, script)
    table = found["Rules"]
    assert table["required"] == ["code"] and list(table["properties"]) == list(RULES["properties"])
    for name, wanted in RULES["properties"].items():
        column = table["properties"][name]
        for keyword, value in wanted.items():
            if keyword == "pattern" and vendor == "sqlserver":
                continue  # it has none
            if name != "code" and keyword in ("type", "enum"):  # the column may be null
                value = [value, "null"] if keyword == "type" else [*value, None]
            assert column.get(keyword) == value, (name, keyword, column)


@pytest.mark.parametrize("vendor", ["postgres", "mysql", "sqlserver"])
def test_our_own_script_reads_back_to_the_same_constraints(cli, vendor):
    assert_says_the_rules(cli, vendor, cli.convert("jsonschema", RULES, vendor).schema)


def test_so_does_the_dump_that_the_server_makes_of_it(cli, database):
    database.load(cli.convert("jsonschema", RULES, database.vendor).schema)
    assert_says_the_rules(cli, database.vendor, database.dump())


def test_a_script_of_management_studio(cli):
    found, result = tables(cli, "sqlserver", SCRIPTS["sqlserver"])
    assert list(found["Bin"]["properties"]) == ["No", "Label", "No]te", "Load", "Double", "Level", "Version", "Seen"]
    assert found["Bin"]["required"] == ["No", "Label", "Load", "Version", "Seen"]
    load, level = (found["Bin"]["properties"][name] for name in ("Load", "Level"))
    assert (load["description"], load["minimum"], load["maximum"]) == ("Größe, in kg", 0, 900)
    assert (level["minimum"], level["maximum"]) == (0, 255)
    assert found["Part"]["properties"]["Grade"]["enum"] == ["B", "A"] and found["Part"]["properties"]["Sold"]["default"] is False
    assert ignored(result) == ["The procedure 'dbo.Count' is passed over."]


def test_it_goes_back_to_sql_server_in_its_own_words(cli):
    result = cli.convert("sqlserver", SCRIPTS["sqlserver"], "sqlserver")
    for kept in (
        "CREATE SCHEMA [stock];\nGO\n",
        "CREATE TYPE [dbo].[Code] FROM [nvarchar](12) NOT NULL;\nGO\n",
        "[Double] AS ([Load]*(2)) PERSISTED,",
        "[Version] [timestamp] NOT NULL,",
        "CONSTRAINT [DF_Bin_Seen] DEFAULT (sysutcdatetime())",
        "CONSTRAINT [PK_Bin] PRIMARY KEY CLUSTERED ([No]) WITH (PAD_INDEX = OFF, ALLOW_ROW_LOCKS = ON) ON [PRIMARY]",
        "REFERENCES [stock].[Bin] ([No]) ON DELETE SET NULL;",
    ):
        assert kept in result.schema
    assert result.codes() == ["input-ignored"]
    assert cli.convert("sqlserver", result.schema, "sqlserver").schema == result.schema


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("vendor", SCRIPTS)
def test_the_way_a_script_is_saved_changes_nothing(cli, vendor, encoding):
    mark = "\ufeff" if encoding == "utf-16-be" else ""
    saved = (mark + SCRIPTS[vendor].replace("\n", "\r\n")).encode(encoding)
    assert cli.convert(vendor, saved, vendor) == cli.convert(vendor, SCRIPTS[vendor], vendor)


@pytest.mark.parametrize("vendor", SCRIPTS)
def test_the_dialect_is_told_from_the_script(cli, vendor):
    run = cli("transform", cli.write("input.sql", SCRIPTS[vendor]), "--to", "sql", "--vendor", vendor)
    assert run.stdout == cli.convert(vendor, SCRIPTS[vendor], vendor).schema


def test_a_script_that_the_dialects_read_differently_needs_its_vendor(cli):
    assert cli("transform", cli.write("a.sql", "CREATE TABLE t (id int, name varchar(9));"), "--to", "avro").status == 0
    run = cli("transform", cli.write("b.sql", "CREATE TABLE t (id int, at timestamp);"), "--to", "avro")
    assert run.status == 2 and "--source-vendor: postgres | mysql | sqlserver" in run.stderr


@pytest.mark.parametrize("script, column, message", [
    ("CREATE TABLE t (a int,);", 23, "Expected a name"),
    ("CREATE TABLE t (a int b int);", 23, "but found 'b'"),
    ('CREATE TABLE t ("" int UNIQUE);', 17, "Expected a name"),
    ("CREATE TABLE t (a);", 18, "Expected a type"),
    ("CREATE TABLE t (a int;\nCREATE TABLE u (b int);", 16, "never closed"),
    ("CREATE TABLE t (a text DEFAULT 'x);", 32, "never closed"),
    ("CREATE TABLE t (a int) b int;", 24, "an option of the table"),
    ("CREATE TABLE (a int);", 14, "Expected a name"),
    ("CREATE TABEL t (a int);", 8, "Expected TABLE"),
    ("CRATE TABLE t (a int);", 1, "Expected a SQL statement"),
    ("CREATE TABLE t (a int, A int);", 24, "already has a column"),
    ("CREATE TABLE t (a int PRIMARY KEY, b int PRIMARY KEY);", 42, "already has a primary key"),
    ("CREATE TABLE ok (a int);", 14, "a second time"),
    ("ALTER TABLE ok ADD b;", 21, "Expected a type"),
])  # fmt: skip
def test_a_table_that_cannot_be_parsed_is_a_located_error(cli, script, column, message):
    name = cli.write("bad.sql", "CREATE TABLE ok (a int);\n" + script)
    run = cli("transform", name, "--source-vendor", "postgres", "--to", "avro")
    assert (run.status, run.stdout) == (2, "") and f"bad.sql:2:{column}:" in run.stderr and message in run.stderr


@pytest.mark.parametrize("vendor, script, names", [
    ("postgres", "-- +goose Up\nCREATE TABLE a (x int);\n-- +goose Down\nDROP TABLE a;\n-- +goose Up\nCREATE TABLE b (x int);", ["a", "b"]),
    ("mysql", "-- migrate:up\nCREATE TABLE a (x int);\n-- migrate:down\nDROP TABLE a;", ["a"]),
    ("postgres", "INSERT INTO z VALUES (1)\nCREATE TABLE a (x int)\nCREATE TABLE b (x int)", ["a", "b"]),
    ("postgres", "CREATE FUNCTION f() RETURNS int BEGIN ATOMIC SELECT CASE WHEN true THEN 1 END; END; CREATE TABLE a (x int);", ["a"]),
    ("postgres", 'CREATE TABLE U&"d\\0061t" (x bool DEFAULT 1 = 1, CONSTRAINT n NOT NULL x);', ["dat"]),
    ("mysql", "/*M!999999\\- sandbox */\n/*!50001 CREATE TABLE v (x int) */; CREATE TABLE a (x int); /*!50001 DROP TABLE v*/; CHANGE MASTER TO x=1;", ["a"]),
    ("mysql", 'CREATE TABLE "a" ("x" longtext CHECK (json_valid("x")), y timestamp DEFAULT current_timestamp(), z uuid DEFAULT uuid());', ["a"]),
    ("sqlserver", "IF OBJECT_ID('a') IS NULL EXEC sp_executesql N'CREATE TABLE a (x char(1) DEFAULT ''y'')'\nEXEC('CREATE TABLE b (x int)')", ["a", "b"]),
    ("sqlserver", "CREATE TABLE z (x int)\nDECLARE @t TABLE (x int)\nEXEC sp_rename 'z', 'a'\nGO 2\nCREATE TABLE db..b (x int,)", ["a", "b"]),
])  # fmt: skip
def test_no_table_hides_among_what_tools_write(cli, vendor, script, names):
    assert sorted(tables(cli, vendor, script)[0]) == names


def test_what_is_part_of_a_create_schema_is_in_that_schema(cli):
    script = cli.convert("postgres", "CREATE SCHEMA s CREATE TABLE a (x int PRIMARY KEY) CREATE TABLE b (x int REFERENCES a); CREATE TABLE c ();", "postgres").schema
    assert re.findall(r"(?:CREATE TABLE|REFERENCES) (\S+)", script) == ['"s"."a"', '"s"."b"', '"c"', '"s"."a"']


def test_a_description_may_come_in_a_variable(cli):
    script = """CREATE TABLE a (x int); DECLARE @text AS sql_variant; SET @schema = SCHEMA_NAME(); SET @text = N'Hello';
                EXEC sp_addextendedproperty 'MS_Description', @text, 'SCHEMA', @schema, 'TABLE', N'a';"""
    assert tables(cli, "sqlserver", script)[0]["a"]["description"] == "Hello"


def test_the_ledger_quotes_no_password(cli):
    _, result = tables(cli, "postgres", "CREATE TABLE a (x int); ALTER ROLE r PASSWORD 'swordfish'; CREATE USER MAPPING FOR r SERVER s OPTIONS (pw 'swordfish');")
    assert len(ignored(result)) == 2 and "swordfish" not in json.dumps(result.ledger)


def test_what_needs_a_routine_is_left_out_with_it(cli, postgres):
    script = """CREATE FUNCTION odd(int) RETURNS bool IMMUTABLE RETURN $1 % 2 = 1;
                CREATE TABLE a (x int CHECK (odd(x)), y bool DEFAULT odd(1)); CREATE INDEX ON a (odd(x));"""
    result = cli.convert("postgres", script, "postgres")
    postgres.load(result.schema)
    assert sum("it needs 'odd'" in loss["explanation"] for loss in result.ledger) == 3


def test_a_check_is_read_as_far_as_the_model_can_state_it(cli):
    found, result = tables(cli, "postgres", "CREATE TABLE a (x int CHECK (x > 0 AND x <> 5), y varchar(1) CHECK (y IN ('a', 'bb')), z text CHECK (z LIKE 'a_%'));")
    passes = validator(found["a"]).is_valid
    assert passes({"x": 1, "y": "a", "z": "ab"}) and not any(map(passes, [{"x": 0}, {"y": "bb"}, {"z": "a"}]))
    assert [loss["explanation"] for loss in result.ledger] == [
        'The check "x <> 5" is not enforced.',
        "JSON Schema takes the character U+0000, and the source does not.",
    ]


@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
@pytest.mark.parametrize(
    "vendor, script",
    [
        ("sqlserver", "USE master;\nGO\n:setvar x y\nCREATE TABLE t (a int)\nGO\nCREATE TABLE u (a int)\nGO\n"),
        ("postgres", "\\restrict key\nCREATE TABLE t (a int);\nCOPY t (a) FROM stdin;\n1\n\\.\nCREATE TABLE u (a int);\n"),
        ("postgres", "-- migrate:down\nDROP TABLE t;\n-- migrate:up\nCREATE TABLE t (a int);\nCREATE TABLE u (a int);\n"),
        ("mysql", "DELIMITER //\nCREATE TABLE t (a int) //\nDELIMITER ;\nCREATE TABLE u (a int);\n"),
    ],
)
def test_a_client_s_lines_end_at_any_line_end(cli, vendor, script, line_end):
    assert [table["name"] for table in cli.convert(vendor, script.replace("\n", line_end), "avro").schema] == ["t", "u"]
