"""What the types of each system really hold: the difference is a check on the real server, or a record."""

import psycopg2
import pytest

from support.product import avro_record, proto, record

DATA_CHANGING = ("ConstraintRelaxation", "ConstraintTightening", "TypeApproximation", "Omission")


def table(column, options=""):
    return f"CREATE TABLE t (v {column}) {options};"


def one(schema):
    return record("t", ["v"], v=schema)


def logical(name, base="long"):
    return avro_record("t", v={"type": base, "logicalType": name})


def changes(result):
    return sorted(
        loss["code"] for loss in result.ledger if loss["kind"] in DATA_CHANGING and loss["code"] != "edge-value"
    )


def edges(result):
    """A plus where only the target takes an edge value, and a minus where only the source does."""
    return "".join(
        "+" if loss["kind"] == "ConstraintRelaxation" else "-" for loss in result.ledger if loss["code"] == "edge-value"
    )


def taken(database, values):
    def takes(value):
        try:
            return database.accepts("t", v=value)
        except psycopg2.DataError:
            return False

    return [value for value in values if takes(value)]


@pytest.mark.parametrize(
    "source, content, target, expected",
    [
        ("jsonschema", one({"type": "string"}), "postgres", "-"),
        ("jsonschema", one({"type": "string"}), "mysql", ""),
        ("jsonschema", one({"type": "string", "pattern": "^[a-z]+$"}), "postgres", ""),
        ("jsonschema", one({"type": "string"}), "owl", "-"),
        ("jsonschema", one({}), "postgres", "-"),
        ("jsonschema", one({"type": "number"}), "postgres", "+"),
        ("jsonschema", one({"type": "number", "minimum": 0, "maximum": 1}), "postgres", ""),
        ("jsonschema", one({"type": "string", "format": "date"}), "avro", "+"),
        ("postgres", table("TEXT[]"), "protobuf", "+"),
        ("postgres", table("REAL"), "avro", ""),
        ("postgres", table("REAL CHECK (v >= 0)"), "avro", ""),
        ("postgres", table("REAL CHECK (v >= 0)"), "mysql", "-"),
        ("postgres", table("REAL CHECK (v BETWEEN 0 AND 1)"), "mysql", ""),
        ("postgres", table("REAL"), "sqlite", "-"),
        ("postgres", table("NUMERIC(8,2)"), "avro", "-"),
        ("postgres", table("DATE"), "bigquery", "-"),
        ("postgres", table("DATE"), "duckdb", ""),
        ("postgres", table("TEXT"), "postgres", ""),
        ("protobuf", proto("message t { uint64 v = 1; }"), "postgres", ""),
        ("avro", avro_record("t", v="double"), "sqlserver", "-"),
    ],
)
def test_edge_values_have_a_record_of_their_direction(cli, source, content, target, expected):
    assert edges(cli.convert(source, content, target)) == expected


def test_an_edge_value_fails_any_loss_but_not_a_loss_of_data(cli):
    command = ["transform", cli.write("t.json", one({"type": "string"})), "--to", "sql", "--fail-on-loss"]
    assert (cli(*command, "data").status, cli(*command, "any").status) == (0, 1)


@pytest.mark.parametrize(
    "column, good, bad",
    [
        ("TINYTEXT", ["a" * 255, "é" * 127], ["é" * 128]),
        ("TEXT", ["a" * 65535], ["é" * 32768]),
        ("VARCHAR(9) CHARACTER SET ascii", ["a~"], ["é"]),
        ("VARCHAR(9) CHARACTER SET latin1", ["é€"], ["ő"]),
        ("VARCHAR(9) CHARACTER SET utf8mb3", ["ő€"], ["😀"]),
        (
            "TIMESTAMP(6)",
            ["1970-01-03 00:00:00", "2038-01-17 00:00:00"],
            ["1969-12-30 00:00:00", "2038-01-21 00:00:00"],
        ),
    ],
)
def test_postgres_is_held_to_the_domain_of_a_mysql_type(cli, postgres, mysql, column, good, bad):
    result = cli.convert("mysql", table(column), "postgres")
    postgres.load(result.schema)
    assert taken(postgres, good + bad) == good
    assert changes(result) == [] and "annotation-dropped" not in result.codes()
    mysql.load(table(column))
    literals = [f"INSERT INTO t.t VALUES ('{value}')" for value in good + bad]
    assert [mysql.run(insert).returncode == 0 for insert in literals] == [True] * len(good) + [False] * len(bad)


@pytest.mark.parametrize(
    "source, content, target, expected",
    [
        ("mysql", table("TEXT"), "jsonschema", ["type-widened"]),
        ("mysql", table("LONGTEXT"), "jsonschema", []),
        ("mysql", table("VARCHAR(9)", "CHARSET latin1"), "postgres", ["type-widened"]),
        ("mysql", table("VARCHAR(9) CHARSET ascii"), "protobuf", ["length-dropped", "pattern-dropped"]),
        ("mysql", table("TIMESTAMP(6)"), "avro", ["type-widened"]),
        ("mysql", table("TIME(6)"), "postgres", ["type-narrowed"]),
        ("mysql", table("TINYINT(1)"), "postgres", ["type-narrowed"]),
        ("mysql", table("BOOLEAN CHECK (v IN (0, 1))"), "postgres", []),
        ("mysql", table("VARCHAR(9) CHECK (v IN ('new', 'paid'))"), "postgres", ["type-narrowed"]),
        ("mysql", table("VARCHAR(9) COLLATE utf8mb4_0900_bin CHECK (v IN ('new', 'paid'))"), "postgres", []),
        ("mysql", table("VARCHAR(9) CHECK (v IN ('1', '2'))"), "postgres", []),
        ("mysql", table("VARCHAR(9) UNIQUE"), "postgres", ["constraint-dropped"]),
        ("mysql", table("VARCHAR(9) CHECK (v REGEXP '^[0-9]+$')"), "jsonschema", ["constraint-added"]),
        ("postgres", table(r"TEXT CHECK (v ~ '^\w+$')"), "jsonschema", ["constraint-added"]),
        ("postgres", table(r"TEXT CHECK (v ~ '^\W+$')"), "jsonschema", ["constraint-dropped"]),
        ("postgres", table("TEXT CHECK (v ~ '^[a-z]+$')"), "jsonschema", []),
        ("postgres", table("TIME"), "avro", ["type-narrowed"]),
        ("sqlserver", table("NVARCHAR(9)"), "postgres", ["type-widened"]),
        ("sqlserver", table("DATETIME"), "jsonschema", ["type-widened"]),
        ("avro", logical("timestamp-nanos"), "jsonschema", ["type-widened"]),
        ("jsonschema", one({"type": "string", "format": "date-time"}), "postgres", ["type-narrowed"]),
        ("jsonschema", one({"type": "string", "format": "date-time"}), "snowflake", []),
        (
            "jsonschema",
            one({"type": "string", "format": "date"}),
            "clickhouse",
            ["required-not-enforced", "type-narrowed"],
        ),
    ],
)
def test_what_no_check_can_hold_is_a_record(cli, source, content, target, expected):
    assert changes(cli.convert(source, content, target)) == expected


def test_the_digits_of_a_mysql_float_are_its_bounds(cli):
    result = cli.convert("mysql", table("DOUBLE(5,2) UNSIGNED NOT NULL"), "jsonschema")
    weight = result.schema["properties"]["v"]
    assert (weight["minimum"], weight["maximum"]) == (0, 999.99)
    assert changes(result) == ["type-widened"]


def test_a_saved_plan_does_not_rest_on_the_facts_of_a_domain(cli):
    command = ["transform", "t.sql", "--source-vendor", "mysql"]
    cli.write("t.sql", table("VARCHAR(9) CHARSET ascii"))
    assert cli(*command, "--to", "sql", "--vendor", "mysql", "--save-plan", "plan.json").status == 0
    replayed = cli(*command, "--to", "jsonschema", "--plan", "plan.json")
    assert replayed.status == 0 and "pattern" in replayed.stdout, replayed.stderr


def test_a_time_ends_with_its_day_and_comes_back_as_a_time(cli, database):
    source = logical("time-micros")
    result = cli.convert("avro", source, database.vendor)
    database.load(result.schema)
    assert taken(database, ["00:00:00", "23:59:59.999999", "24:00:00", "-01:00:00"]) == ["00:00:00", "23:59:59.999999"]
    assert changes(result) == []
    for script in (result.schema, database.dump()):
        back = cli.convert(database.vendor, script, "avro")
        assert back.field("v") == source["fields"][0] and changes(back) == []


def test_the_end_of_a_postgres_day_stays_in_mysql(cli, mysql):
    mysql.load(cli.convert("postgres", table("TIME"), "mysql").schema)
    assert taken(mysql, ["24:00:00", "24:00:00.5"]) == ["24:00:00"]


def test_zoned_times_and_lists_of_times_end_with_their_day(cli, postgres):
    clock = {"type": "string", "format": "time"}
    postgres.load(cli.convert("jsonschema", one(clock), "postgres").schema)
    assert taken(postgres, ["23:30:00-05", "00:30:00+05", "24:00:00+05"]) == ["23:30:00-05", "00:30:00+05"]
    postgres.load(cli.convert("jsonschema", one({"type": "array", "items": clock}), "postgres").schema)
    assert taken(postgres, ["{23:30:00-05}", "{24:00:00+05}"]) == ["{23:30:00-05}"]


def test_a_bound_of_32_bits_takes_itself(cli, database):
    database.load(
        cli.convert(
            "jsonschema", one({"type": "number", "format": "float", "minimum": 0.7, "maximum": 1.1}), database.vendor
        ).schema
    )
    assert taken(database, [0.69, 0.7, 1.1, 1.11]) == [0.7, 1.1]


@pytest.mark.parametrize("least, greatest", [(0, 2**64 - 1), (-1, 2**63), (-(10**30), 10**30)])
def test_a_bounded_integer_gets_a_type_that_holds_it(cli, database, least, greatest):
    result = cli.convert("jsonschema", one({"type": "integer", "minimum": least, "maximum": greatest}), database.vendor)
    database.load(result.schema)
    assert taken(database, [least - 1, least, greatest, greatest + 1]) == [least, greatest]
    assert changes(result) == []


def test_a_bounded_integer_fits_avro_and_protobuf_too(cli):
    source = one({"type": "integer", "minimum": 0, "maximum": 2**64 - 1})
    assert cli.convert("jsonschema", source, "avro").field("v")["type"]["precision"] == 20
    assert "uint64 v = 1;" in cli.convert("jsonschema", source, "protobuf").schema


def test_keys_and_their_references_tell_case_apart(cli, mysql):
    script = "CREATE TABLE t (v varchar(9) PRIMARY KEY); CREATE TABLE link (v varchar(9) REFERENCES t);"
    result = cli.convert("postgres", script, "mysql")
    mysql.load(result.schema)
    assert taken(mysql, ["ab", "AB", "ab ", "áb", "ab"]) == ["ab", "AB", "ab ", "áb"]
    assert mysql.accepts("link", v="AB") and not mysql.accepts("link", v="Ab")
    assert changes(result) == []
    other = cli.convert("postgres", script, "sqlserver")
    assert other.schema.count("NVARCHAR(9) COLLATE Latin1_General_100_BIN2") == 2
    assert other.paths("constraint-added") == ["t.v"]  # trailing spaces


def test_sql_server_has_room_for_pairs_of_surrogates(cli):
    source = one({"type": "string", "maxLength": 2})
    result = cli.convert("jsonschema", source, "sqlserver")
    assert (
        "[v] NVARCHAR(4) NOT NULL CHECK (LEN([v] COLLATE Latin1_General_100_CI_AS_SC + N'.') - 1 <= 2)" in result.schema
    )
    assert result.ledger == []
    back = cli.convert("sqlserver", result.schema, "jsonschema")
    assert back.schema["properties"] == source["properties"] and changes(back) == []
    assert cli.convert("postgres", table("varchar(2) UNIQUE NOT NULL"), "sqlserver").paths("length-bounded") == ["t.v"]


def test_mysql_does_not_fill_in_a_required_enum(cli, mysql):
    source = record("t", ["v"], v={"type": "string", "enum": ["admin", "guest"]}, other={"type": "boolean"})
    script = cli.convert("jsonschema", source, "mysql").schema
    for written in (script, cli.convert("mysql", script, "mysql").schema):
        mysql.load(written)
        assert mysql.accepts("t", v="guest") and not mysql.accepts("t", other=1)
    assert "t.v" in cli.convert("jsonschema", source, "mysql", "--style", "portable").paths("required-not-enforced")


@pytest.mark.parametrize("pattern", [r"^\S+$", r"^[^\s]+$", r"^[\S]+$"])
def test_white_space_in_a_pattern_is_that_of_ecma_262(cli, database, pattern):
    script = cli.convert("jsonschema", one({"type": "string", "pattern": pattern}), database.vendor).schema
    database.load(script)
    assert taken(database, ["a😀", "a\x85", "a b", "a\v", "a\xa0", "a\u2009", "a\ufeff"]) == ["a😀", "a\x85"]
    back = cli.convert(database.vendor, script, "jsonschema")
    assert back.schema["properties"]["v"]["pattern"] in (pattern, r"^\S+$") and changes(back) == []


def test_a_null_array_is_not_an_empty_one(cli):
    script = table("INTEGER[]")
    assert cli.convert("postgres", script, "avro").field("v")["type"][0] == "null"
    assert cli.convert("postgres", script, "protobuf").paths("absent-as-empty") == ["t.v"]
    assert cli.convert("bigquery", table("ARRAY<INT64>"), "protobuf").paths("absent-as-empty") == []


@pytest.mark.parametrize(
    "source, script, good, bad",
    [
        ("mysql", table("TINYTEXT NOT NULL"), "é" * 127, "é" * 128),
        ("mysql", table("VARCHAR(9) CHARSET latin1 NOT NULL"), "é€", "ő"),
        ("mysql", table("TIMESTAMP NOT NULL"), "2038-01-17 00:00:00", "2038-01-21 00:00:00"),
        ("postgres", table("REAL NOT NULL CHECK (v >= 0.7)"), "0.7", "0.69"),
    ],
)
@pytest.mark.parametrize("vendor", ["duckdb", "clickhouse"])
def test_warehouses_are_held_to_a_domain(cli, request, vendor, source, script, good, bad):
    engine = request.getfixturevalue(vendor)
    engine.load(cli.convert(source, script, vendor).schema)
    assert [engine.takes(f"INSERT INTO t VALUES ('{value}')") for value in (good, bad)] == [True, False]


def test_a_check_that_stands_for_a_type_is_no_change_between_dialects(cli):
    script = "CREATE TABLE `t` (a TEXT, b BLOB, c TIMESTAMP(3), d DOUBLE(5,2), e VARCHAR(9) CHARSET ascii);"
    written = cli.convert("mysql", script, "postgres").schema
    assert cli("diff", cli.write("old.sql", script), cli.write("new.sql", written)).status == 0
    assert cli("diff", "new.sql", "old.sql").status == 0
    for limit, tighter in [
        ('"a") <= 65535', '"a") <= 65534'),
        ('"b") <= 65535', '"b") <= 65534'),
        ("2038", "2037"),
        ("1970", "1971"),
        ("999.99", "999.9"),
    ]:
        assert limit in written
        assert cli("diff", "old.sql", cli.write("new.sql", written.replace(limit, tighter))).status == 1, limit


def test_the_end_of_a_day_is_no_change_against_another_format_but_is_one_within_sql(cli):
    source = cli.write("t.avsc", logical("time-micros"))
    script = cli.convert("avro", logical("time-micros"), "mysql").schema
    assert cli("diff", source, cli.write("new.sql", script)).status == 0
    assert cli("diff", cli.write("old.sql", "CREATE TABLE `t` (v TIME(6) NOT NULL);"), "new.sql").status == 1
