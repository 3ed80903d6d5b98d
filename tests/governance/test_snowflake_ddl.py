import json
import subprocess

from support import outside
from support.catalogs import catalog, stream
from support.estates import Estate
from support.snowflake import NOTE, SHOP, column, foreign_key, primary_key, table

HOSTILE = "it's \\'); DROP TABLE t; -- $$ /* \"x\"\n\ttail\\"

READ_WITH_SQLGLOT = """
import json, sys, sqlglot
from sqlglot import exp
print(json.dumps([
    {"kind": statement.key, "names": [name.name for name in statement.find_all(exp.Identifier)],
     "texts": [text.name for text in statement.find_all(exp.Literal) if text.is_string]}
    for statement in sqlglot.parse(sys.stdin.read(), dialect="snowflake") if statement and statement.key != "semicolon"
]))
"""


def generate(cli, vendor, **artifacts):
    """The script, and the code and path of each ledger record."""
    Estate(cli, vendor).govern(**artifacts)
    run = cli("generate", "snowflake", "--from", vendor, "--format", "json")
    assert run.status == 0, run.stderr
    (script,) = run.json["artifacts"]
    return script["content"], sorted((loss["code"], loss["path"]) for loss in run.json["lossiness"])


def parsed(script):
    python = outside.folder("COREMODELS_TOOLS_BIN") / "python"
    done = subprocess.run([python, "-c", READ_WITH_SQLGLOT], input=script, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr + script
    return json.loads(done.stdout)


def test_an_account_gives_its_own_tables_back(cli):
    script, ledger = generate(cli, "snowflake", **SHOP)
    note = NOTE.replace("\n", "\\n")
    assert script == f"""\
CREATE SCHEMA IF NOT EXISTS "SHOP"."RAW";

CREATE TABLE "SHOP"."RAW"."BUYERS" (
  "ID" NUMBER(38,0) NOT NULL AUTOINCREMENT,
  "NAME" VARCHAR(80) DEFAULT 'n''a' COMMENT '{note}',
  PRIMARY KEY ("ID")
) COMMENT = '{note}';

CREATE TABLE "SHOP"."RAW"."DAILY" (
  "DAY" DATE
) COMMENT = 'Days';

CREATE TABLE "SHOP"."RAW"."ORDERS" (
  "DAY" DATE NOT NULL,
  "BUYER" NUMBER(38,0) NOT NULL,
  "raw.body" VARIANT,
  "TOTAL" NUMBER(10,2) DEFAULT 0,
  PRIMARY KEY ("DAY", "BUYER")
);

ALTER TABLE "SHOP"."RAW"."ORDERS" ADD FOREIGN KEY ("BUYER") REFERENCES "SHOP"."RAW"."BUYERS" ("ID");
"""  # fmt: skip
    owners = [("annotation-dropped", "SHOP.RAW." + name) for name in ("BUYERS", "DAILY", "ORDERS")]
    assert ledger == [*owners, ("reshaped", "SHOP.RAW.DAILY")]
    assert [statement["kind"] for statement in parsed(script)] == ["create"] * 4 + ["alter"]


def test_each_type_of_snowflakes_comes_back_with_no_loss(cli):
    kinds = ["VARCHAR", "BINARY(9)", "BOOLEAN", "NUMBER(9,0)", "FLOAT", "TIME(3)", "TIMESTAMP_NTZ", "TIMESTAMP_TZ(6)", "TIMESTAMP_LTZ(3)",
             "VARIANT", "OBJECT", "ARRAY", "GEOGRAPHY", "GEOMETRY", "VECTOR(FLOAT,3)"]  # fmt: skip
    columns = [column("T", f"C{at}", kind) for at, kind in enumerate(kinds)] + [column("T", "AT", "TIMESTAMP_LTZ", COLUMN_DEFAULT="CURRENT_TIMESTAMP()")]
    script, ledger = generate(cli, "snowflake", columns=columns, tables=[table("T", TABLE_OWNER=None, IS_TRANSIENT="YES")])
    assert ledger == [] and "CREATE TRANSIENT TABLE" in script and '"AT" TIMESTAMP_LTZ DEFAULT CURRENT_TIMESTAMP()\n' in script
    assert [kind for at, kind in enumerate(kinds) if f'"C{at}" {kind},\n' not in script] == []
    assert [statement["kind"] for statement in parsed(script)] == ["create"] * 2


def test_users_text_stays_text(cli):
    name = 'a"; DROP TABLE t; --\\'
    columns = [column(name, name, COMMENT=HOSTILE), column(name, "select", "INT); DROP TABLE t; --"), column(name, "D", COLUMN_DEFAULT="'a'); DROP TABLE t; --'")]
    script, ledger = generate(cli, "snowflake", columns=columns, tables=[table(name, HOSTILE, TABLE_OWNER=None)], primary_keys=primary_key(name, name))
    assert sorted(code for code, _ in ledger) == ["annotation-dropped", "constraint-added", "type-unresolved"]
    _, created = parsed(script)
    assert (created["kind"], set(created["names"]), created["texts"]) == ("create", {"SHOP", "RAW", name, "select", "D"}, [HOSTILE] * 2)


def test_a_foreign_key_that_snowflake_would_refuse_is_reported(cli):
    columns = [column(name, "ID", kind, IS_NULLABLE="NO") for name, kind in zip("ABCDE", ("INT", "INT", "TEXT", "INT", "INT"))]
    keys = [row for source, target in ("AA", "BD", "CA", "EZ") for row in foreign_key(source, ["ID"], target, ["ID"])]
    script, ledger = generate(cli, "snowflake", columns=columns, primary_keys=primary_key("A", "ID"), foreign_keys=keys)
    assert script.count("FOREIGN KEY") == 1 and [path for _, path in ledger] == ["SHOP.RAW.E", "SHOP.RAW.B", "SHOP.RAW.C"]


def test_streams_land_as_a_loader_would_land_them(cli):
    users = stream(
        cursor=[], Id={"type": "string", "maxLength": 9, "default": "too long for it"}, current_date={"type": "string", "format": "date", "default": "2024-02-29"},
        state={"enum": ["on", "off"], "default": "on"}, age={"type": "integer", "minimum": 0}, été={"type": "boolean"},
        home={"type": "object", "properties": {"zip": {"type": "string", "pattern": "^1"}}}, tags={"type": "array", "items": {"type": "string"}},
    )  # fmt: skip
    streams = catalog(users | {"namespace": "crm"}, stream("loose", key=[["a", "b"]], cursor=[]), {"name": "blank", "json_schema": {}})
    script, ledger = generate(cli, "airbyte", catalog=streams)
    assert script.split("\n\n")[1:] == [
        """\
CREATE TABLE "CRM"."USERS" (
  "ID" NUMBER(38,0) NOT NULL,
  "ID_2" VARCHAR(9),
  "_CURRENT_DATE" DATE DEFAULT '2024-02-29'::DATE,
  "STATE" VARCHAR DEFAULT 'on',
  "AGE" NUMBER(38,0),
  "ÉTÉ" BOOLEAN,
  "HOME" OBJECT,
  "TAGS" ARRAY,
  PRIMARY KEY ("ID")
);""",
        'CREATE TABLE "PUBLIC"."LOOSE" (\n  "ID" NUMBER(38,0)\n);\n',
    ]
    assert [(code, path.removeprefix("crm.users.")) for code, path in ledger if code != "record-closed"] == [
        ("bound-dropped", "age"), ("constraint-added", "id"), ("default-dropped", "Id"), ("enum-not-enforced", "state"), ("json-value", "home.zip"),
        ("key-dropped", "crm.users"), ("key-dropped", "loose"), ("name-changed", "Id"), ("name-changed", "current_date"), ("name-changed", "été"),
        ("pattern-dropped", "home.zip"), ("type-approximated", "home"), ("type-approximated", "tags"), ("type-dropped", "blank"),
    ]  # fmt: skip
    assert [statement["kind"] for statement in parsed(script)] == ["create"] * 4


def test_a_dag_is_no_table(cli):
    script, ledger = generate(cli, "airflow", dags=[{"dag_id": "load"}], tasks={"load": {"tasks": [{"task_id": "pull"}]}})
    assert ledger == [("field-dropped", "load.pull"), ("type-dropped", "load")]
    assert parsed(script) == []
