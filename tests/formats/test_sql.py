import re

import pytest
from support.oracles import validator
from support.product import avro_record, proto, record

STRING = {"type": "string"}

ACCOUNT = record(
    "Account",
    ["code", "plan"],
    code={"type": "string", "pattern": "^[A-Z]{2}\\d+$"},
    plan={"enum": ["free", "Pro", "it's"]},
    age={"type": "integer", "minimum": 18, "exclusiveMaximum": 130},
    seats={"type": "integer", "multipleOf": 5},
    tier={"enum": [1, 2]},
    nick={"type": "string", "minLength": 2, "maxLength": 4},
    line={"type": "string", "pattern": "^a.c$"},
)
VALUES = {
    "code": ["AB1", "ab1", "AB", "AB1\n", "AB٣", None],
    "plan": ["Pro", "it's", "pro", "gold", None],
    "age": [17, 18, 129, 130],
    "seats": [10, 11],
    "tier": [2, 3],
    "nick": ["x", "éé", "four", "fives"],
    "line": ["abc", "a\nc"],
}


def test_the_server_and_the_source_agree_on_each_row(cli, database):
    result = cli.convert("jsonschema", ACCOUNT, database.vendor)
    database.load(result.schema)
    assert not any(loss["kind"] == "ConstraintRelaxation" for loss in result.ledger)
    for column, values in VALUES.items():
        for value in values:
            row = {"code": "AB1", "plan": "free", column: value}
            # Python's regular expressions take these two; ECMA-262, which JSON Schema names, does not.
            allowed = validator(ACCOUNT).is_valid(row) and value not in ("AB1\n", "AB٣")
            assert database.accepts("Account", **row) == allowed, row


def test_nested_records_and_lists_are_held_by_keys(cli, database):
    source = proto("message Order { Buyer buyer = 1; repeated Line lines = 2; map<string, Buyer> cc = 3; }"
                   "message Buyer { string name = 1; } message Line { uint32 count = 1; }")  # fmt: skip
    result = cli.convert("protobuf", source, database.vendor)
    database.load(result.schema)
    assert result.paths("child-table") == ["Order.lines", "Order.cc"]
    assert database.accepts("Buyer", id=1, name="a") and not database.accepts("Buyer", id=1, name="b")
    assert database.accepts("Order", id=1, buyer_id=1) and not database.accepts("Order", id=2, buyer_id=9)
    assert database.accepts("Line", order_id=1, lines_position=0, count=2**32 - 1)
    assert not database.accepts("Line", order_id=1, lines_position=0, count=1)
    assert not database.accepts("Line", order_id=9, lines_position=1, count=1)
    assert not database.accepts("Line", order_id=1, lines_position=1, count=-1)
    assert database.accepts("Order_cc", order_id=1, key="k", value_id=1)
    assert not database.accepts("Order_cc", order_id=1, key="k", value_id=1)


def test_arrays_hold_their_items_to_the_rules(cli, postgres):
    source = record("T", marks={"type": "array", "items": {"type": "integer", "minimum": 1}, "maxItems": 2}, tags={"type": "array", "items": {"enum": ["a"]}})
    postgres.load(cli.convert("jsonschema", source, "postgres").schema)
    assert postgres.accepts("T", marks=[1, 2], tags=["a"])
    for row in ({"marks": [0]}, {"marks": [1, 2, 3]}, {"marks": [1, None]}, {"tags": ["b"]}):
        assert not postgres.accepts("T", **row), row


def test_text_stays_text(cli, postgres):
    name, text = 'a"; DROP TABLE "T"; --', "it's \\ :x '); --\nnext"
    postgres.load(cli.convert("jsonschema", record("T", **{name: {"type": "string", "description": text, "default": text}}), "postgres").schema)
    assert postgres.query("""SELECT attname, col_description(attrelid, 1) FROM pg_attribute WHERE attrelid = '"T"'::regclass AND attnum = 1""") == [(name, text)]
    assert postgres.query('INSERT INTO "T" DEFAULT VALUES RETURNING *') == [(text,)]


@pytest.mark.parametrize("style", ["exact", "portable"])
def test_a_record_wider_than_a_table_is_split(cli, database, style):
    result = cli.convert("avro", avro_record("Wide", **{f"f{at}": "string" for at in range(1700)}), database.vendor, "--style", style)
    database.load(result.schema)
    assert "table-split" in result.codes("Wide.f1699") and "field-dropped" not in result.codes()


def test_more_references_than_mysql_has_keys_are_reported(cli, mysql):
    result = cli.convert("protobuf", proto("message Leaf {} message " + "T" * 64 + " {" + "".join(f"Leaf f{at} = {at};" for at in range(1, 71)) + "}"), "mysql")
    mysql.load(result.schema)
    assert len(result.paths("key-dropped")) == 6


def test_a_pattern_that_the_server_cannot_run_is_reported(cli):
    result = cli.convert("jsonschema", record("T", ["a"], a={"type": "string", "pattern": "^\\p{L}+$"}), "postgres")
    assert "CHECK" not in result.schema and result.codes() == ["edge-value", "pattern-dropped"]


def test_the_portable_style_reports_what_it_leaves_out(cli):
    source = record("Item", ["stock"], stock={"enum": ["IN_STOCK", "GONE"]}, name={"type": "string", "description": "d", "x-maps-to": {"schema": "https://schema.org/name"}})
    postgres = cli.convert("jsonschema", source, "postgres", "--style", "portable")
    assert postgres.schema.endswith(""");\n\nCOMMENT ON COLUMN "Item"."name" IS '{"x-maps-to":{"schema":"https://schema.org/name"}}';\n""")
    assert [loss["explanation"] for loss in postgres.ledger if loss["path"] == "Element[ItemStock]"] == [
        "Postgres has no inline enum; emitted as VARCHAR (the allowed-value constraint is not enforced)."
    ]
    assert "description-dropped" in postgres.codes("Item.name")
    mysql = cli.convert("jsonschema", source, "mysql", "--style", "portable")
    assert "ENUM('IN_STOCK', 'GONE') NOT NULL" in mysql.schema and "enum-not-enforced" not in mysql.codes()


def test_sql_server_types_and_limits(cli):
    """No SQL Server runs here, so its types and limits are asserted."""
    source = record(
        "T", text=STRING, short={"type": "string", "maxLength": 2000}, long={"type": "string", "maxLength": 2001},
        flag={"type": "boolean", "default": True}, at={"type": "string", "format": "date-time"}, id={"type": "string", "format": "uuid"},
        big={"type": "integer", "format": "uint64"}, raw={"type": "string", "contentEncoding": "base64"},
        **{"a]b" + "c" * 200: {"type": "array", "description": "one\nGO\ntwo"}, "TEXT": {"type": "string", "pattern": "x"}},
    )  # fmt: skip
    result = cli.convert("jsonschema", source, "sqlserver")
    columns = dict(re.findall(r"^  \[(.*?)\] ([A-Z]+(?:\(.*?\))?)", result.schema, re.M))
    assert columns == {
        "text": "NVARCHAR(MAX)", "short": "NVARCHAR(4000)", "long": "NVARCHAR(MAX)", "flag": "BIT", "at": "DATETIMEOFFSET",
        "id": "UNIQUEIDENTIFIER", "big": "DECIMAL(20,0)", "raw": "VARBINARY(MAX)", "a]]b" + "c" * 125: "NVARCHAR(MAX)", "TEXT_2": "NVARCHAR(MAX)",
    }  # fmt: skip
    assert "BIT DEFAULT 1" in result.schema and "LEN([long] COLLATE Latin1_General_100_CI_AS_SC + N'.') - 1 <= 2001" in result.schema
    assert "\nGO\n" not in result.schema and "pattern-dropped" in result.codes("T.TEXT")


def test_sql_server_keys_are_bounded_and_may_repeat_null(cli):
    script = cli.convert("protobuf", proto("message A { map<string, B> by = 1; } message B { bool b = 1; }"), "sqlserver").schema
    assert "[by_key] NVARCHAR(255)" in script
    assert "CREATE UNIQUE INDEX [ux_B] ON [B] ([a_id], [by_key]) WHERE [a_id] IS NOT NULL AND [by_key] IS NOT NULL;" in script


def test_a_required_field_that_may_be_null_is_reported(cli):
    result = cli.convert("jsonschema", record("T", ["a"], a={"type": ["integer", "null"]}), "postgres")
    assert "NOT NULL" not in result.schema and "absent-as-null" in result.codes("T.a")


def test_sql_server_gets_no_action_that_could_reach_a_table_twice(cli):
    source = """CREATE TABLE a (id int PRIMARY KEY, up int REFERENCES a ON DELETE CASCADE);
                CREATE TABLE b (one int REFERENCES a ON DELETE CASCADE, two int REFERENCES a ON DELETE SET NULL ON UPDATE RESTRICT);"""
    result = cli.convert("postgres", source, "sqlserver")
    assert result.schema.count("FOREIGN KEY") == 3 and re.findall(r"ON (?:DELETE|UPDATE) [A-Z ]+", result.schema) == ["ON DELETE CASCADE"]
    assert result.paths("annotation-dropped") == ["a", "b"]


def test_a_sql_server_reference_has_the_very_type_of_its_key(cli):
    script = cli.convert("mysql", "CREATE TABLE a (code varchar(9) PRIMARY KEY); CREATE TABLE b (code varchar(20) REFERENCES a (code));", "sqlserver").schema
    assert script.count("[code] NVARCHAR(9)") == 2 and "FOREIGN KEY" in script


CATALOG = """
id: https://example.org/shop
name: shop
prefixes: {linkml: "https://w3id.org/linkml/", schema: "https://schema.org/"}
imports: [linkml:types]
classes:
  Item:
    attributes:
      code: {identifier: true}
      title: {slot_uri: "schema:name", required: true}
      price: {range: float}
      since: {range: date}
      stock: {range: Stock}
enums:
  Stock: {permissible_values: {IN_STOCK: , GONE: }}
"""


def test_linkml_in_the_portable_style(cli):
    postgres = cli.convert("linkml", CATALOG, "postgres", "--style", "portable")
    assert postgres.schema == """CREATE TABLE "Item" (
  "code" VARCHAR(255) NOT NULL,
  "title" VARCHAR(255) NOT NULL,
  "price" NUMERIC,
  "since" TIMESTAMP,
  "stock" VARCHAR(255)
);

COMMENT ON COLUMN "Item"."title" IS '{"x-maps-to":{"schema":"https://schema.org/name"}}';
"""
    assert postgres.paths("enum-not-enforced") == ["Element[ItemStock]"] and postgres.paths("key-dropped") == ["Item"]
    mysql = cli.convert("linkml", CATALOG, "mysql", "--style", "portable")
    assert not any("stock" in loss["path"].lower() for loss in mysql.ledger)
