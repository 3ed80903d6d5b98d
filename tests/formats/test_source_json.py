"""A JSON Schema takes the JSON that its source really gives, and reads back as what that source says."""

import random

import jsonschema
import pytest

from support.messages import message_classes, random_json
from support.oracles import validator

ORDER = """syntax = "proto3";
package shop.v1;
import "google/protobuf/duration.proto";
import "google/protobuf/empty.proto";
import "google/protobuf/field_mask.proto";
import "google/protobuf/struct.proto";
import "google/protobuf/timestamp.proto";
import "google/protobuf/wrappers.proto";
message Order {
  string order_id = 1;
  int64 total_cents = 2;
  optional uint64 serial = 3;
  double net_weight = 4 [json_name = "kg"];
  repeated float past_scores = 5;
  map<int64, sfixed64> by_depot = 6;
  Stage stage = 7;
  bytes seal = 8;
  oneof payment { string card_token = 9; int32 credit = 10; google.protobuf.Empty on_account = 11; }
  google.protobuf.Duration wait = 12;
  google.protobuf.Timestamp placed_at = 13;
  google.protobuf.Int64Value tip_cents = 14;
  google.protobuf.Struct extra = 15;
  google.protobuf.FieldMask changed = 16;
  repeated Order earlier_orders = 17;
}
enum Stage { STAGE_UNSPECIFIED = 0; STAGE_PAID = 2; }
"""
OLD_ORDER = """syntax = "proto2";
message Order {
  required string order_id = 1;
  required int64 cents = 2;
  optional int32 line_count = 3 [default = 0];
  optional Stage stage = 4 [default = PAID];
  extensions 100 to 199;
}
enum Stage { OPEN = 1; PAID = 2; }
"""
PARCEL = r"""
CREATE TYPE size AS ENUM ('small', 'large');
CREATE TYPE extent AS (width integer, unit text);
CREATE DOMAIN grams AS integer CHECK (VALUE > 0);
CREATE TABLE parcel (
  id integer NOT NULL, size size, extent extent, weight grams, tags text[], floor integer CHECK (floor IN (1, 2)),
  seal bytea DEFAULT '\x01ff' CHECK (octet_length(seal) <= 2), wait interval, opens timetz, sent timestamptz, fee money,
  road text, box integer, CHECK (num_nonnulls(road, box) <= 1)
);
"""
ROWS = r"""
INSERT INTO parcel (id, seal) VALUES (1, NULL);
INSERT INTO parcel VALUES (2, 'small', (3, NULL), 5, '{a,NULL}', 2, '\xff', '-1 year 2 days 03:00:00.5',
  '09:30+01', now(), 3, 'x', NULL);
"""


def strict(schema):
    kind = type(validator(schema))
    return kind(schema, format_checker=jsonschema.FormatChecker())


def findings(cli, old, new, *options):
    run = cli("diff", old, new, "--format", "json", *options)
    assert run.status in (0, 1), run.stderr
    return {finding["subject"] for finding in run.json["findings"] if finding["severity"] != "Info"}


@pytest.mark.parametrize("text", [ORDER, OLD_ORDER], ids=["proto3", "proto2"])
@pytest.mark.parametrize("version", ["2020-12", "draft-07"])
def test_what_protobuf_writes_is_valid(cli, text, version):
    schema = strict(cli.convert("protobuf", text, "jsonschema", "--target-version", version).schema)
    kind = message_classes(cli.folder / "input.proto")["Order"]
    dice = random.Random(1)
    for _ in range(40):
        schema.validate(random_json(kind, dice))


@pytest.mark.parametrize(("text", "documents"), [
    (ORDER, [{"totalCents": "many"}, {"serial": "-1"}, {"kg": "heavy"}, {"netWeight": 1}, {"wait": "PT1S"},
             {"stage": "PAID"}, {"orderId": 1}, {"cardToken": "a", "credit": 1}, {"card_token": "a", "onAccount": {}}]),
    (OLD_ORDER, [{"cents": 1}, {"orderId": "a"}, {"orderId": "a", "cents": 1, "stage": 7}]),
], ids=["proto3", "proto2"])  # fmt: skip
def test_what_protobuf_refuses_is_invalid(cli, text, documents):
    schema = strict(cli.convert("protobuf", text, "jsonschema").schema)
    assert [document for document in documents if schema.is_valid(document)] == []


def test_messages_of_several_files_are_still_validated_as_protojson(cli):
    files = [
        cli.write("order.proto", OLD_ORDER),
        cli.write("tag.proto", 'syntax = "proto3"; message Tag { int32 n = 1; }'),
    ]
    assert cli("import", "schema", *files).status == 0
    cases = [("Tag", {}), ("Order", {"orderId": "a", "cents": "1"}), ("Order", {"orderId": "a"})]
    assert [cli("validate", "--type", name, cli.write("one.json", one)).status for name, one in cases] == [0, 0, 1]


def test_validate_holds_a_quoted_integer_to_its_range(cli):
    assert cli("import", "schema", cli.write("order.proto", ORDER)).status == 0
    verdicts = [
        cli("validate", "--type", "Order", cli.write("order.json", {"totalCents": str(cents)})).status
        for cents in (2**63 - 1, 2**63)
    ]
    assert verdicts == [0, 1]


@pytest.mark.parametrize("text", [ORDER, OLD_ORDER], ids=["proto3", "proto2"])
@pytest.mark.parametrize("target", [["jsonschema"], ["openapi"], ["openapi", "--target-version", "3.0"]], ids=" ".join)
def test_the_spellings_are_no_difference_and_do_not_double_the_fields(cli, text, target):
    result = cli("transform", cli.write("order.proto", text), "--to", *target, "--format", "json").json
    written = cli.write("order.json", result["schema"])
    told = {record["path"] for record in result["lossiness"] if record["code"] != "number-dropped"}
    assert findings(cli, "order.proto", written) <= told
    assert findings(cli, written, "order.proto") <= told
    direct, back = (
        cli("transform", name, "--to", "sql", "--style", "portable", "--root", "Order").stdout
        for name in ("order.proto", written)
    )
    columns = [[line for line in script.splitlines() if line.startswith('  "')] for script in (direct, back)]
    assert columns[0] == columns[1] != []


def test_the_schema_of_a_message_stands_for_it_before_a_table(cli):
    text = 'syntax = "proto3"; message Order { int64 total_cents = 1; double net_weight = 2; }'
    written = cli.write("order.json", cli.convert("protobuf", text, "jsonschema").schema)
    table = cli.write("order.sql", cli.convert("protobuf", text, "duckdb").schema)
    assert findings(cli, written, table, "--source-vendor", "duckdb") == set()
    assert "ALTER" not in cli("migration", "input.proto", written, "--vendor", "postgres").stdout


def test_an_edit_to_one_spelling_is_a_change(cli):
    schema = cli.convert("protobuf", ORDER, "jsonschema").schema
    cli.write("old.json", schema)
    schema["patternProperties"]["^orderId$"]["maxLength"] = 3
    cli.write("new.json", schema)
    assert cli("diff", "old.json", "new.json").status == 1
    assert findings(cli, "input.proto", "new.json") > findings(cli, "input.proto", "old.json")


def test_the_rows_of_postgres_are_valid(cli, postgres):
    postgres.load(PARCEL + ROWS)
    schema = strict(cli.convert("postgres", PARCEL, "jsonschema", "--root", "parcel").schema)
    empty, full = (row for (row,) in postgres.query("SELECT row_to_json(parcel) FROM parcel ORDER BY id"))
    schema.validate(empty)
    schema.validate(full)
    faults = [
        {"id": None},
        {"size": "huge"},
        {"floor": 3},
        {"seal": "\\x010203"},
        {"wait": "soon"},
        {"box": 1},
        {"weight": 0},
    ]
    assert [fault for fault in faults if schema.is_valid(full | fault)] == []


def test_the_spellings_of_a_row_read_back_as_its_types(cli):
    written = cli.convert("postgres", PARCEL, "jsonschema", "--root", "parcel")
    cli.write("parcel.sql", PARCEL)
    assert findings(cli, "parcel.sql", cli.write("parcel.json", written.schema)) <= {
        record["path"] for record in written.ledger
    }
    script = cli.convert("jsonschema", written.schema, "postgres").schema
    for part in (
        "\"seal\" BYTEA DEFAULT '\\x01ff'",
        'octet_length("seal") <= 2',
        '"wait" INTERVAL',
        '"opens" TIMETZ',
        'num_nonnulls("road", "box") <= 1',
    ):
        assert part in script
