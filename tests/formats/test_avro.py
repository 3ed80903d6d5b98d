import json

from support.oracles import compile_proto, parse_avro
from support.product import avro_record, proto, record

FULL = {
    "type": "record", "name": "Event", "namespace": "org.example", "doc": "What happened.", "aliases": ["Old"], "x-team": "data",
    "fields": [
        {"name": "id", "type": {"type": "fixed", "name": "Id", "namespace": "org.ids", "size": 2}, "default": "\x00\xff"},
        {"name": "again", "type": "org.ids.Id", "order": "ignore"},
        {"name": "day", "type": {"type": "int", "logicalType": "date"}, "default": 19782},
        {"name": "at", "type": {"type": "long", "logicalType": "timestamp-nanos"}, "default": -1},
        {"name": "fee", "type": {"type": "bytes", "logicalType": "decimal", "precision": 6, "scale": 2}, "default": "\xff\x85"},
        {"name": "odd", "type": {"type": "string", "logicalType": "postcode"}},
        {"name": "level", "type": {"type": "enum", "name": "Level", "default": "LOW", "symbols": ["LOW", "HIGH"]}, "default": "HIGH"},
        {"name": "any", "type": ["string", "null", {"type": "map", "values": "Event"}], "default": "x"},
    ],
}  # fmt: skip


def test_to_itself_nothing_changes(cli):
    result = cli.convert("avro", FULL, "avro")
    assert result.schema == FULL
    assert result.ledger == []


def test_defaults_take_each_targets_spelling(cli, postgres):
    properties = cli.convert("avro", FULL, "jsonschema").schema["properties"]
    assert [properties[name]["default"] for name in ("id", "day", "at", "fee")] == ["AP8=", "2024-02-29", "1969-12-31T23:59:59.999999999Z", -1.23]
    result = cli.convert("avro", FULL, "postgres")
    postgres.load(result.schema)
    assert "DATE NOT NULL DEFAULT '2024-02-29'" in result.schema and "DEFAULT -1.23" in result.schema
    assert "default-dropped" in result.codes("Event.at")


def test_an_unknown_logical_type_is_its_underlying_type(cli):
    result = cli.convert("avro", FULL, "protobuf")
    assert "string odd = 6;" in result.schema and "package org.example;" in result.schema
    assert result.codes("Event.odd") == ["type-approximated"]


def test_a_default_of_a_later_branch_is_put_first(cli):
    source = {"type": "record", "name": "T", "fields": [{"name": "a", "type": ["string", "null"], "default": None}]}
    result = cli.convert("avro", source, "avro")
    assert result.field("a")["type"] == ["null", "string"]
    assert result.codes() == ["branches-reordered"]


def test_a_default_that_fits_nothing_is_reported_and_not_written(cli):
    result = cli.convert("avro", {"type": "record", "name": "T", "fields": [{"name": "a", "type": "int", "default": "none"}]}, "avro")
    assert result.field("a") == {"name": "a", "type": "int"}
    assert result.codes("T.a") == ["input-ignored"]


def test_a_type_in_the_file_beside_is_drawn_in(cli):
    cli.write("Unit.avsc", {"type": "enum", "name": "Unit", "symbols": ["KG"]})
    assert cli.convert("avro", avro_record("T", unit="Unit"), "avro").field("unit")["type"]["symbols"] == ["KG"]


def test_branches_of_one_underlying_type_are_told_apart(cli):
    source = record("T", ["at"], at={"anyOf": [{"type": "string", "format": "date-time"}, {"type": "integer", "format": "int64"}]})
    result = cli.convert("jsonschema", source, "avro")
    parse_avro(result.schema)
    assert result.field("at")["type"][1]["fields"] == [{"name": "value", "type": "long"}]


def test_unrelated_types_are_a_top_level_union(cli):
    schema = cli.convert("protobuf", proto("package p; message A {} message B { message A {} A a = 1; }"), "avro").schema
    assert [named.fullname for named in parse_avro(schema).schemas] == ["p.A", "p.B"]
    assert '"namespace": "p.B"' in json.dumps(schema)


def test_a_long_chain_does_not_nest_past_what_parsers_take(cli):
    links = "".join(f"message M{at} {{ M{at + 1} next = 1; }}" for at in range(500))
    chain = cli.convert("protobuf", proto(links + "message M500 {}"), "avro")
    assert len(parse_avro(chain.schema).schemas) == 501
    assert "recursion-cut" not in chain.codes()
    ring = cli.convert("protobuf", proto(links + "message M500 { M0 first = 1; }"), "avro")
    parse_avro(ring.schema)
    assert "recursion-cut" in ring.codes()


def test_a_root_may_be_any_type(cli):
    for source in ('"string"', '["null", "int"]', '{"type": "array", "items": "long"}'):
        assert cli.convert("avro", source, "avro").schema == json.loads(source)
        assert "message input" in cli.convert("avro", source, "protobuf").schema
        compile_proto(cli.convert("avro", source, "protobuf").schema)
