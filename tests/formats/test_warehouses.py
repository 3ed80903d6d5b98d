"""DuckDB, ClickHouse, Snowflake, BigQuery and Databricks. The first two run the output; the others' is asserted."""

import json
import subprocess

import pytest

from support import outside
from support.oracles import validator
from support.product import proto, record

VENDORS = ["duckdb", "clickhouse", "snowflake", "bigquery", "databricks"]
ORDER = proto("""
message Order {
  message Line { string sku = 1; uint32 quantity = 2; }
  message Address { string city = 1; }
  int64 id = 1; Address ship_to = 2; repeated Line lines = 3; map<string, int32> counts = 4; Order parent = 5;
}""")
HARD = record(
    "Survey",
    ["id"],
    **{
        "id": {"type": "integer", "minimum": 1},
        "code": {"type": "string", "maxLength": 3, "pattern": "^[a-z]+$"},
        "grid": {"type": "array", "maxItems": 2, "items": {"type": "array", "items": {"type": "number"}}},
        "either": {"oneOf": [record("Left", a={"type": "string"}), {"type": "integer"}]},
        "nothing": record("Nothing"),
        "state": {"enum": ["it's", "b"], "default": "b"},
        "a.b (`c`) \\": {"type": "string", "default": "it's c:\\ ${x}", "description": 'Two\nlines, "quoted"'},
    },
)
# Each as its server prints it, or as people write it.
SCRIPTS = {
    "duckdb": """
        CREATE TYPE mood AS ENUM ('low', 'high');; CREATE SEQUENCE s START 1 NO CYCLE;;
        CREATE TYPE spot AS STRUCT(x UINTEGER, m mood);
        CREATE TABLE visits(id BIGINT DEFAULT(nextval('s')) PRIMARY KEY, at_ spot, tags VARCHAR[] DEFAULT ['a'],
          place STRUCT(city VARCHAR(9), marks MAP(VARCHAR, TINYINT[2])) NOT NULL, u UNION(n INT, t TEXT),
          twice AS (id * 2), origin STRUCT(x INT) DEFAULT {x: 1},);""",
    "clickhouse": r"""
        CREATE TABLE visits (`id` Int64 CODEC(Delta(8), ZSTD(1)), `place` Tuple(city LowCardinality(Nullable(String)),
            marks Map(String, Array(Int8))) COMMENT 'it\'s', day Date MATERIALIZED toDate(id),
          kind Enum8('a' = 1, 'b' = 2) DEFAULT 'a', n Nested(a UInt8, b String), engine String,
          INDEX by_kind kind TYPE set(2) GRANULARITY 1, CONSTRAINT positive CHECK id > 0)
        ENGINE = ReplacingMergeTree() PARTITION BY kind ORDER BY id COMMENT 'all of them'""",
    "snowflake": """
        create or replace schema SHOP; // as GET_DDL has it
        create or replace TRANSIENT TABLE visits cluster by (id)(
          id NUMBER(38,0) NOT NULL autoincrement start 1 increment 1 noorder,
          place OBJECT(city VARCHAR(16777216), marks MAP(VARCHAR, ARRAY(NUMBER(3,0)))) NOT NULL,
          "e-mail" VARCHAR(80) WITH MASKING POLICY GOV.P.HIDE WITH TAG (GOV.T.PII='yes') COMMENT 'it\\'s',
          seen TIMESTAMP_NTZ(9), primary key (id) rely
        )COMMENT='all of them';""",
    "bigquery": r"""
        # as INFORMATION_SCHEMA has it
        CREATE TABLE my-project-7.shop.visits (
          id INT64 NOT NULL OPTIONS(description='''it's'''),
          place STRUCT<city STRING(9) OPTIONS(description="a \"town\""), marks ARRAY<INT64>> NOT NULL,
          cost NUMERIC(10, 2) DEFAULT 0 NOT NULL OPTIONS(rounding_mode="ROUND_HALF_EVEN"), during RANGE<DATE>,
          PRIMARY KEY (id) NOT ENFORCED,
        ) CLUSTER BY id OPTIONS(description=r"all of them", labels=[("team", "a")]);""",
    "databricks": """
        CREATE TABLE main.shop.visits (
          id BIGINT NOT NULL GENERATED ALWAYS AS IDENTITY (START WITH 1 INCREMENT BY 1),
          place STRUCT<city: STRING COMMENT 'a town', marks: MAP<STRING, ARRAY<TINYINT>>> NOT NULL,
          mail STRING COMMENT 'it\\'s' MASK gov.hide)
        USING delta PARTITIONED BY (day DATE) COMMENT 'all of them'
        TBLPROPERTIES ('delta.constraints.positive' = 'id > 0', 'delta.minReaderVersion' = '3', owner.team = "a")""",
}


def diff(cli, vendor, before, after, *options):
    names = cli.write("old.sql", before), cli.write("new.sql", after)
    run = cli("diff", *names, "--source-vendor", vendor, "--format", "json", *options)
    return [(found["severity"], found["subject"]) for found in run.json["findings"]]


def flat(script):
    return " ".join(script.replace("`", "").replace('"', "").split())


@pytest.mark.parametrize("vendor", VENDORS)
def test_a_script_is_told_by_its_content_and_goes_back_as_it_was(cli, vendor):
    result = cli.convert(vendor, SCRIPTS[vendor], vendor)
    assert result.ledger == []
    assert diff(cli, vendor, SCRIPTS[vendor], result.schema) == []
    assert cli("transform", "input.sql", "--to", "sql", "--vendor", vendor).stdout == result.schema


@pytest.mark.parametrize("vendor", VENDORS)
def test_the_members_of_a_column_are_read(cli, vendor):
    schema = cli.convert(vendor, SCRIPTS[vendor], "jsonschema", "--root", "visits").schema
    place = json.dumps(schema)
    assert "place" in schema["required"] and '"city"' in place and '"marks"' in place
    narrower = SCRIPTS[vendor].replace("city", "town")
    assert any(
        severity == "Error" and subject.endswith(".city")
        for severity, subject in diff(cli, vendor, SCRIPTS[vendor], narrower)
    )


@pytest.mark.parametrize(
    ("vendor", "storage"),
    [
        ("clickhouse", "PARTITION BY kind"),
        ("snowflake", "cluster by"),
        ("bigquery", "CLUSTER BY"),
        ("databricks", "PARTITIONED BY"),
    ],
)
def test_storage_stays_with_its_dialect_and_is_reported_to_another(cli, postgres, vendor, storage):
    assert storage in cli.convert(vendor, SCRIPTS[vendor], vendor).schema
    result = cli.convert(vendor, SCRIPTS[vendor], "postgres")
    assert any(storage in loss["explanation"] for loss in result.ledger)
    postgres.load(result.schema)


def test_duckdb_prints_the_same_schema(cli, duckdb):
    duckdb.load(cli.convert("duckdb", SCRIPTS["duckdb"], "duckdb").schema)
    script = (
        "CREATE TABLE t (a INT8 CHECK (a > 1), b CHAR(3) DEFAULT 'x', c DECIMAL, d REAL, e TIMESTAMP(2), "
        "f ROW(g TEXT[]));"
    )
    duckdb.load(script)
    assert diff(cli, "duckdb", script, duckdb.query("SELECT sql FROM duckdb_tables()")[0][0]) == []


def test_clickhouse_prints_the_same_schema(cli, clickhouse):
    printed = []
    for script in (SCRIPTS["clickhouse"], cli.convert("clickhouse", SCRIPTS["clickhouse"], "clickhouse").schema):
        clickhouse.load(script)
        printed.append(clickhouse.query("SHOW CREATE TABLE visits")[0][0].replace("t.visits", "visits"))
    bare = str.maketrans("", "", "()")  # it keeps the brackets around a check
    assert printed[0].translate(bare) == printed[1].translate(bare)
    assert diff(cli, "clickhouse", SCRIPTS["clickhouse"], printed[0]) == []


@pytest.mark.parametrize("vendor", ["duckdb", "clickhouse"])
def test_the_engine_enforces_what_the_ledger_does_not_name(cli, request, vendor):
    engine = request.getfixturevalue(vendor)
    engine.load(cli.convert("jsonschema", HARD, vendor).schema)
    rows = [
        "(1, 'abc', [[1]])",
        "(1, NULL, [])",
        "(0, 'a', [])",
        "(1, 'abcd', [])",
        "(1, 'A', [])",
        "(1, 'a', [[1], [2], [3]])",
    ]
    either = ", either_integer" if vendor == "duckdb" else ""
    rows = [row[:-1] + (", 1)" if either else ")") for row in rows]
    taken = [engine.takes(f'INSERT INTO "Survey" (id, code, grid{either}) VALUES {row}') for row in rows]
    assert taken == [True, True, False, False, False, False]
    assert {row[-2:] for row in engine.query('SELECT * FROM "Survey"')} == {("b", "it's c:\\ ${x}")}


@pytest.mark.parametrize("source", VENDORS)
@pytest.mark.parametrize("vendor", ["duckdb", "clickhouse"])
def test_any_dialect_runs_on_the_engine(cli, request, source, vendor):
    request.getfixturevalue(vendor).load(cli.convert(source, SCRIPTS[source], vendor).schema)


@pytest.mark.parametrize(
    ("vendor", "columns"),
    [
        (
            "duckdb",
            "ship_to STRUCT( city VARCHAR ), lines STRUCT( sku VARCHAR, quantity UINTEGER )[], "
            "counts MAP(VARCHAR, INTEGER), parent JSON",
        ),
        (
            "clickhouse",
            "ship_to Tuple( city String ), lines Array(Tuple( sku String, quantity UInt32 )), "
            "counts Map(String, Int32), parent Nullable(JSON)",
        ),
        (
            "snowflake",
            "ship_to OBJECT( city VARCHAR NOT NULL ), lines ARRAY(OBJECT( sku VARCHAR NOT NULL, "
            "quantity NUMBER(38,0) NOT NULL ) NOT NULL)",
        ),
        ("bigquery", "counts ARRAY<STRUCT< key STRING NOT NULL, value INT64 NOT NULL >>, parent JSON"),
        (
            "databricks",
            "ship_to STRUCT< city: STRING NOT NULL >, lines ARRAY<STRUCT< sku: STRING, quantity: BIGINT >>, "
            "counts MAP<STRING, INT>",
        ),
    ],
)
def test_a_nested_message_is_one_table(cli, vendor, columns):
    result = cli.convert("protobuf", ORDER, vendor)
    assert result.schema.count("CREATE TABLE") == 1 and columns in flat(result.schema)
    assert "type-approximated" in result.codes("Order.parent")
    assert ("required-not-enforced" in result.codes("Order.Line.sku")) == (vendor in ("duckdb", "databricks"))


TYPES = (
    "CREATE TABLE t (a numeric(10,2), b numeric(38,0), c numeric(80,2), d timestamp, e timestamptz, f time, "
    "g uuid, h real);"
)


@pytest.mark.parametrize(
    ("vendor", "columns"),
    [
        (
            "snowflake",
            "a NUMBER(10,2), b NUMBER(38,0), c NUMBER(38,2), d TIMESTAMP_NTZ(6), e TIMESTAMP_TZ(6), f TIME(6), "
            "g VARCHAR(36), h FLOAT",
        ),
        (
            "bigquery",
            "a NUMERIC(10,2), b BIGNUMERIC(38,0), c BIGNUMERIC, d DATETIME, e TIMESTAMP, f TIME, g STRING(36), "
            "h FLOAT64",
        ),
        (
            "databricks",
            "a DECIMAL(10,2), b DECIMAL(38,0), c DECIMAL(38,2), d TIMESTAMP_NTZ, e TIMESTAMP, f STRING, "
            "g VARCHAR(36), h FLOAT",
        ),
    ],
)
def test_the_types_of_the_servers_that_do_not_run_here(cli, vendor, columns):
    result = cli.convert("postgres", TYPES, vendor)
    assert columns in flat(result.schema) and "type-approximated" in result.codes("t.c")


def test_the_limits_of_bigquery_and_databricks(cli):
    bigquery = cli.convert("jsonschema", HARD, "bigquery").schema
    assert "grid ARRAY<STRUCT< value ARRAY<FLOAT64> >>" in flat(bigquery) and "nothing JSON" in flat(bigquery)
    assert "`a_b __c__ _` STRING DEFAULT 'it\\'s c:\\\\ ${x}' OPTIONS(description = 'Two\\nlines" in bigquery
    deep = {"type": "string"}
    for _ in range(20):
        deep = record("", inner=deep)
    assert cli.convert("jsonschema", deep | {"title": "Deep"}, "bigquery").schema.count("STRUCT<") == 14
    databricks = cli.convert("jsonschema", HARD, "databricks").schema
    assert "allowColumnDefaults" in databricks and "columnMapping" in databricks and "${" not in databricks
    assert "ADD CONSTRAINT ck_Survey_2 CHECK (code IS NULL OR (" in flat(databricks)


SQLGLOT = """
import json, sys, sqlglot
for vendor, script in json.load(sys.stdin):
    script = script.replace(" NOT NULL)", ")")  # it lacks Snowflake's ARRAY(T NOT NULL)
    tables = [each for each in sqlglot.parse(script, read=vendor) if isinstance(each, sqlglot.exp.Create)]
    assert len(tables) >= script.count("CREATE TABLE") > 0, script
"""


def test_sqlglot_parses_what_no_engine_runs(cli):
    vendors = ["snowflake", "bigquery", "databricks"]
    sources = [("jsonschema", HARD), ("postgres", KEYS), ("postgres", TYPES)]
    scripts = [(vendor, cli.convert(*source, vendor).schema) for vendor in vendors for source in sources]
    python = outside.folder("COREMODELS_TOOLS_BIN") / "python"
    subprocess.run([python, "-c", SQLGLOT], input=json.dumps(scripts), text=True, check=True)


def test_databricks_adds_columns_in_their_places(cli):
    script = "CREATE TABLE t (a INT, b INT); ALTER TABLE t ADD COLUMNS (c INT COMMENT 'x' AFTER a, d DATE);"
    assert "a INT, c INT COMMENT 'x', b INT, d DATE" in flat(cli.convert("databricks", script, "databricks").schema)


@pytest.mark.parametrize(
    ("vendor", "statement", "columns"),
    [
        (
            "snowflake",
            "dynamic table u(x, y COMMENT 'z') target_lag = '1 hour' warehouse = w as select a, b from t",
            "xy",
        ),
        ("bigquery", "SNAPSHOT TABLE u CLONE t FOR SYSTEM_TIME AS OF CURRENT_TIMESTAMP()", "ab"),
        ("databricks", "STREAMING TABLE u (x INT, CONSTRAINT ok EXPECT (x > 0)) AS SELECT a FROM STREAM(t)", "x"),
    ],
)
def test_a_table_that_is_filled_from_another(cli, vendor, statement, columns):
    script = f"CREATE TABLE t (a INT, b INT); CREATE {statement};"
    tables = json.loads(
        cli("transform", cli.write("a.sql", script), "--source-vendor", vendor, "--to", "bigquery-schema").stdout
    )
    assert [field["name"].lower() for field in tables[1]["schema"]["fields"]] == list(columns)


def test_records_that_multiply_stay_in_bounds(cli):
    messages = "".join(f"message M{at} {{ M{at + 1} a = 1; M{at + 1} b = 2; }}" for at in range(20))
    result = cli.convert("protobuf", proto(messages + "message M20 { bool end = 1; }"), "duckdb")
    assert len(result.schema) < 1_000_000 and '"end" BOOLEAN' in result.schema


KEYS = """
CREATE TABLE b (id int PRIMARY KEY, a_id int, mail text UNIQUE);
CREATE TABLE a (id int PRIMARY KEY, b_id int REFERENCES b, c_id int);
CREATE TABLE c (id int PRIMARY KEY);
ALTER TABLE b ADD FOREIGN KEY (a_id) REFERENCES a;
ALTER TABLE a ADD FOREIGN KEY (c_id) REFERENCES c;
"""


def test_duckdb_gets_its_tables_in_order_and_no_cycle(cli, duckdb):
    result = cli.convert("postgres", KEYS, "duckdb")
    duckdb.load(result.schema)
    assert result.schema.count("FOREIGN KEY") == 2 and result.paths("key-dropped") == ["a"]


@pytest.mark.parametrize("vendor", VENDORS[1:])
def test_a_key_that_is_not_enforced_has_a_record(cli, vendor):
    result = cli.convert("postgres", KEYS, vendor)
    assert len(result.paths("key-dropped")) == 7
    assert ("UNIQUE" in result.schema, "NOT ENFORCED" in result.schema) == (vendor == "snowflake", vendor == "bigquery")


def test_a_sort_order_is_no_key(cli):
    script = "CREATE TABLE t (a Int8, b Nullable(Int8), PRIMARY KEY (a)) ENGINE = MergeTree"
    assert "PRIMARY" not in cli.convert("clickhouse", script, "postgres").schema
    takes = validator(cli.convert("clickhouse", script, "jsonschema").schema).is_valid
    assert [takes(row) for row in ({"a": 1}, {"b": 1}, {"a": 300})] == [True, False, False]


def test_snowflake_folds_bare_names_and_has_one_integer(cli):
    script = 'create table staff (id int, name string, hired timestamp_ntz, "notes" variant);'
    printed = (
        "create or replace TABLE STAFF (ID NUMBER(38,0), NAME VARCHAR(16777216), HIRED TIMESTAMP_NTZ(9), "
        '"notes" VARIANT);'
    )
    assert diff(cli, "snowflake", script, printed) == []
    assert ("Error", "STAFF.notes") in diff(cli, "snowflake", script, script.replace('"', ""))
    assert list(cli.convert("snowflake", script, "jsonschema").schema["properties"]) == ["id", "name", "hired", "notes"]
    assert '"notes" variant' in cli.convert("snowflake", script, "snowflake").schema


def test_one_schema_in_two_databases(cli):
    script = "CREATE TABLE dev.s.t (a INT); CREATE TABLE prod.s.t (b INT); ALTER TABLE prod.s.t ADD COLUMN c INT;"
    written = flat(cli.convert("databricks", script, "databricks").schema)
    assert "CREATE TABLE dev.s.t ( a INT )" in written and "CREATE TABLE prod.s.t ( b INT, c INT )" in written


@pytest.mark.parametrize(
    ("vendor", "written"), [("snowflake", "TO_BINARY('41', 'HEX')"), ("databricks", "unhex('41')")]
)
def test_a_binary_default_is_written_and_read_back(cli, vendor, written):
    schema = {"type": "record", "name": "A", "fields": [{"name": "b", "type": "bytes", "default": "A"}]}
    script = cli.convert("avro", schema, vendor).schema
    assert f"DEFAULT {written}" in script
    assert cli.convert(vendor, script, "avro").schema["fields"][0]["default"] == "A"


def test_a_row_of_bigquery_has_no_null_for_a_list(cli):
    schema = cli.convert("bigquery", "CREATE TABLE t (tags ARRAY<STRING>, name STRING)", "jsonschema").schema
    assert validator(schema).is_valid({"tags": [], "name": None}) and not validator(schema).is_valid({"tags": None})


def test_bigquery_has_no_integer_literal_beyond_64_bits(cli):
    schema = record("A", **{name: {"type": "number", "default": 2**63 - less} for less, name in enumerate("ab")})
    script = flat(cli.convert("jsonschema", schema, "bigquery").schema)
    assert "DEFAULT 9223372036854775808.0," in script and "DEFAULT 9223372036854775807 )" in script


def test_an_engines_password_stays_out_of_the_ledger(cli):
    script = "CREATE TABLE t (a Int8) ENGINE = MySQL('db:3306', 'shop', 't', 'reader', 'hunter2')"
    assert "hunter2" not in json.dumps(cli.convert("clickhouse", script, "postgres").ledger)


@pytest.mark.parametrize(
    ("vendor", "script", "column"),
    [
        ("bigquery", "CREATE TABLE t (a STRUCT<b INT64, B STRING>)", 35),
        ("databricks", "CREATE TABLE t (a ARRAY<INT)", 24),
        ("clickhouse", "CREATE TABLE t (a Int8) ENGIN MergeTree", 25),
        ("duckdb", "CREATE TABLE t (a ENUM(1))", 24),
        ("snowflake", "CREATE TABLE t (a INT COMMENT)", 30),
    ],
)
def test_what_cannot_be_parsed_is_located(cli, vendor, script, column):
    run = cli("transform", cli.write("t.sql", script), "--source-vendor", vendor, "--to", "avro", "--format", "json")
    assert (run.status, run.json["errors"][0]["column"]) == (2, column)
