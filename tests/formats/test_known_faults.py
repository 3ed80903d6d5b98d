"""The kinds of fault that users have reported against other converters."""

import json
import re

from support.oracles import compile_proto, parse_avro, validator
from support.product import avro_record, proto, record

STRING = {"type": "string"}
INTEGER = {"type": "integer"}


def test_recursion_ends_with_each_type_defined_once(cli):
    step = {"type": "object", "properties": {"next": {"type": "array", "items": {"$ref": "#/$defs/Step"}}, "plan": {"$ref": "#"}}}
    source = record("Plan", basis={"$ref": "#", "description": "the plan before"}, first={"$ref": "#/$defs/Step"}) | {"$defs": {"Step": step}}
    avro = cli.convert("jsonschema", source, "avro").schema
    parse_avro(avro)
    assert re.findall(r'"type": "record", "name": "(\w+)"', json.dumps(avro)) == ["Plan", "Step"]
    text = cli.convert("jsonschema", source, "protobuf").schema
    compile_proto(text)
    assert re.findall(r"message (\w+)", text) == ["Plan", "Step"]


def test_a_reused_type_is_defined_at_its_first_use(cli):
    result = cli.convert("protobuf", proto("message Trip { Stop from = 1; Stop to = 2; repeated Stop via = 3; } message Stop { string code = 1; }"), "avro")
    parse_avro(result.schema)
    assert result.field("from")["type"][1] == avro_record("Stop", code="string")
    assert result.field("to")["type"] == ["null", "Stop"]
    assert result.field("via")["type"] == {"type": "array", "items": "Stop"}


def test_illegal_field_names_become_distinct_and_keep_their_originals(cli):
    names = ["+1", "-1", "bill-to", "bill_to", "rev", "_rev"]
    source = record("Row", **dict.fromkeys(names, STRING))
    avro = cli.convert("jsonschema", source, "avro")
    parse_avro(avro.schema)
    assert [field["name"] for field in avro.schema["fields"]] == ["_1", "_1_2", "bill_to_2", "bill_to", "rev", "_rev"]
    assert [field.get("originalName", field["name"]) for field in avro.schema["fields"]] == names
    assert avro.paths("name-changed") == ["Row.+1", "Row.-1", "Row.bill-to"]

    protobuf = cli.convert("jsonschema", source, "protobuf")
    assert re.findall(r'json_name: "(.*)"', compile_proto(protobuf.schema)) == ["+1", "-1", "bill-to", "billTo", "rev", "_rev"]
    assert protobuf.paths("name-changed") == ["Row.+1", "Row.-1", "Row.bill-to", "Row._rev"]


def test_an_enum_default_follows_its_renamed_symbol(cli):
    result = cli.convert("jsonschema", record("Link", ["speed"], speed={"enum": ["5g", "n/a", "n-a", ""], "default": "n-a"}), "avro")
    parse_avro(result.schema)
    symbols = result.field("speed")["type"]["symbols"]
    assert len(set(symbols)) == 4
    assert result.field("speed")["default"] == symbols[2]
    assert len(result.paths("name-changed")) == 4


def test_a_default_fits_the_first_branch(cli):
    source = record("Call", limit={"type": ["null", "integer"], "default": 3}, memo={"type": ["string", "null"], "default": None})
    assert cli.convert("jsonschema", source, "avro").schema["fields"] == [
        {"name": "limit", "type": ["long", "null"], "default": 3},
        {"name": "memo", "type": ["null", "string"], "default": None},
    ]


def test_logical_types_are_kept_inside_the_type(cli):
    source = avro_record(
        "Bill",
        due={"type": "bytes", "logicalType": "decimal", "precision": 11, "scale": 3},
        paid=["null", {"type": "long", "logicalType": "timestamp-micros"}],
    )
    assert cli.convert("avro", source, "avro").schema == source
    assert '"due" NUMERIC(11,3) NOT NULL' in cli.convert("avro", source, "postgres").schema
    protobuf = cli.convert("avro", source, "protobuf")
    assert "google.protobuf.Timestamp paid = 2;" in protobuf.schema
    assert protobuf.codes("Bill.due") == ["type-approximated"]


def test_null_in_a_union_survives_at_any_depth(cli):
    source = avro_record("Gauge", marks={"type": "array", "items": ["null", "double"]}, unit=[{"type": "string", "x-note": "si"}, "null"])
    checker = validator(cli.convert("avro", source, "jsonschema").schema)
    assert checker.is_valid({"marks": [1.5, None], "unit": None})
    assert not checker.is_valid({"marks": None, "unit": "m"})
    protobuf = cli.convert("avro", source, "protobuf")
    compile_proto(protobuf.schema)
    assert "optional double value = 1;" in protobuf.schema
    assert protobuf.codes("Gauge.marks") == ["wrapped"]


def test_alternative_objects_stay_apart(cli, postgres):
    post = record("Post", ["ref", "street"], ref=STRING, street=STRING)
    locker = record("Locker", ["ref", "pin"], ref=INTEGER, pin=STRING)
    source = record("Delivery", ["to"], to={"oneOf": [post, locker]})
    avro = cli.convert("jsonschema", source, "avro")
    assert [branch["name"] for branch in avro.field("to")["type"]] == ["Post", "Locker"]
    assert "exclusivity-dropped" not in avro.codes()
    text = cli.convert("jsonschema", source, "protobuf").schema
    compile_proto(text)
    assert "oneof to {\n    Post to_post = 1;\n    Locker to_locker = 2;\n  }" in text

    postgres.load(cli.convert("jsonschema", source, "postgres").schema)
    assert postgres.accepts("Post", id=1, ref="r", street="s") and postgres.accepts("Locker", id=1, ref=1, pin="p")
    assert postgres.accepts("Delivery", to_post_id=1)
    assert not postgres.accepts("Delivery", to_post_id=1, to_locker_id=1)
    assert not postgres.accepts("Delivery", to_post_id=None)


def test_nested_containers_get_wrapper_messages(cli):
    texts = {"type": "array", "items": "string"}
    source = avro_record("Sheet", rows={"type": "array", "items": texts}, index={"type": "map", "values": texts}, title=["string", texts])
    result = cli.convert("avro", source, "protobuf")
    assert compile_proto(result.schema).count("message_type {") == 4
    assert result.paths("wrapped") == ["Sheet.rows", "Sheet.index", "Sheet.title"]


def test_field_numbers_and_reservations_are_kept_or_reported(cli):
    source = proto('message Seat { reserved 3, 5 to 8; reserved "row"; string label = 9; int64 id = 1; string last = 18999; }')
    same = cli.convert("protobuf", source, "protobuf")
    assert compile_proto(same.schema) == compile_proto(source)
    assert same.ledger == []
    assert cli.convert("protobuf", source, "avro").paths("number-dropped") == ["Seat", "Seat", "Seat.label", "Seat.id", "Seat.last"]


def test_fresh_field_numbers_skip_the_range_that_protobuf_keeps(cli):
    text = cli.convert("avro", avro_record("Wide", **{f"f{at}": "int" for at in range(19001)}), "protobuf").schema
    assert re.findall(r"= (\d+);", text)[-3:] == ["18999", "20000", "20001"]


def test_presence_and_oneofs_are_enforced_in_json_schema(cli):
    source = proto("message Dial { optional int32 wait = 1; oneof peer { string ip = 2; string name = 3; } oneof as { string user = 4; string key = 5; } }")
    checker = validator(cli.convert("protobuf", source, "jsonschema").schema)
    assert checker.is_valid({}) and checker.is_valid({"ip": "a", "user": "u"})
    assert not checker.is_valid({"ip": "a", "name": "n"})
    assert cli.convert("protobuf", source, "avro").paths("exclusivity-dropped") == ["Dial.peer", "Dial.as"]


def test_unsigned_integers_keep_their_range(cli):
    source = proto('import "google/protobuf/wrappers.proto"; message Count { uint32 low = 1; uint64 high = 2; google.protobuf.UInt32Value more = 3; }')
    result = cli.convert("protobuf", source, "avro")
    assert result.field("low")["type"] == "long"
    assert result.field("high")["type"] == {"type": "bytes", "logicalType": "decimal", "precision": 20, "scale": 0}
    assert result.field("more")["type"] == ["null", "long"]
    assert "type-narrowed" in cli.convert("protobuf", source, "avro", "--style", "portable").codes("Count.high")


def test_a_bytes_default_is_a_string_of_code_points(cli):
    source = record("Blob", ["raw", "big"], raw={"type": "string", "contentEncoding": "base64", "default": "AP8="},
                    big={"type": "integer", "format": "uint64", "default": 2**64 - 1})  # fmt: skip
    result = cli.convert("jsonschema", source, "avro")
    assert result.field("raw")["default"] == "\x00\xff"
    assert result.field("big")["default"] == "\x00" + "\xff" * 8
