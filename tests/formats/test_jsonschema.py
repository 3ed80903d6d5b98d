import json

import pytest
from support.oracles import parse_avro, validator
from support.product import avro_record, proto, record

STRING = {"type": "string"}
DRAFT_4 = "http://json-schema.org/draft-04/schema#"
DRAFT_7 = "http://json-schema.org/draft-07/schema#"

OLD = {
    "$schema": DRAFT_4,
    "id": "https://example.org/old.json",
    "x-owner": {"team": "data"},
    "properties": {
        "size": {"exclusiveMinimum": True, "minimum": 0, "type": ["null", "number"]},
        "pair": {"type": "array", "items": [STRING, {"$ref": "#/properties/size"}], "additionalItems": False},
        "$ref": {"$ref": "#/definitions/a~1b", "maxLength": 1},
    },
    "dependencies": {"size": ["pair"], "pair": {"maxProperties": 2}},
    "required": ["pair", "other"],
    "definitions": {"a/b": {"enum": ["x", None, "yy"]}},
}


def test_to_itself_it_keeps_draft_spelling_order_and_unknown_keys(cli):
    result = cli.convert("jsonschema", OLD, "jsonschema")
    assert json.dumps(result.schema) == json.dumps(OLD)
    assert result.ledger == []


@pytest.mark.parametrize("version", ["2020-12", "draft-07"])
def test_another_draft_gives_the_same_verdicts(cli, version):
    converted = cli.convert("jsonschema", OLD, "jsonschema", "--target-version", version).schema
    assert version in converted["$schema"]
    base = {"pair": ["a", 1], "other": 0}
    samples = [base, {"pair": ["a", 0], "other": 0}, {"pair": ["a", 1, 2], "other": 0}, {"pair": []}, base | {"size": 1}, 5]
    verdicts = [validator(OLD).is_valid(sample) for sample in samples]
    assert verdicts == [True, False, False, False, False, True]
    assert [validator(converted).is_valid(sample) for sample in samples] == verdicts


def test_what_an_older_draft_lacks_is_reported(cli):
    source = {"title": "T", "properties": {"a": {"$ref": "#/$defs/A", "maxLength": 2}}, "unevaluatedProperties": False, "$defs": {"A": STRING}}
    result = cli.convert("jsonschema", source, "jsonschema", "--target-version", "draft-07")
    assert result.codes() == ["condition-dropped"]
    assert not validator(result.schema).is_valid({"a": "long"})


def test_keywords_beside_a_reference_apply_only_from_2019(cli):
    source = record("T", a={"$ref": "#/definitions/A", "maxLength": 2}) | {"definitions": {"A": STRING}}
    assert "VARCHAR(2)" in cli.convert("jsonschema", source, "postgres").schema
    old = cli.convert("jsonschema", source | {"$schema": DRAFT_7}, "postgres")
    assert '"a" TEXT' in old.schema and "input-ignored" in old.codes("T.a")


def test_sibling_files_are_kept_as_references_or_drawn_in(cli):
    cli.write("parts/money.yaml", "$defs:\n  Money:\n    type: object\n    properties: {unit: {$ref: 'unit.json'}}\n  Unused: {type: string}\n")
    cli.write("parts/unit.json", {"enum": ["NO", "SE"]})
    source = record("Bill", total={"$ref": "parts/money.yaml#/$defs/Money"})
    assert cli.convert("jsonschema", source, "jsonschema").schema == source
    avro = cli.convert("jsonschema", source, "avro")
    assert '"symbols": ["NO", "SE"]' in json.dumps(avro.schema)
    assert "Unused" not in json.dumps([avro.schema, avro.ledger])
    assert next(loss for loss in avro.ledger if loss["code"] == "record-closed")["file"] == "parts/money.yaml"


def test_a_uri_names_a_file_only_if_one_in_reach_has_that_id(cli):
    source = record("T", a={"$ref": "https://example.org/types/code.json"})
    cli.write("lib/code.json", {"$id": "https://example.org/types/code.json", "type": "boolean"})
    assert "type-unresolved" in cli.convert("jsonschema", source, "avro").codes("T.a")
    assert cli.convert("jsonschema", source, "avro", "-I", "lib").field("a")["type"] == ["null", "boolean"]
    cli.write("lib/code.json", {"type": "boolean"})
    assert "type-unresolved" in cli.convert("jsonschema", source, "avro", "-I", "lib").codes("T.a")


def test_an_intersection_is_one_record(cli):
    base = {"type": "object", "properties": {"id": STRING, "note": STRING}}
    source = {"title": "Dog", "allOf": [{"$ref": "#/$defs/Pet"}, {"properties": {"id": {"maxLength": 3}, "bark": {"type": "boolean"}}, "required": ["id"]}]}
    result = cli.convert("jsonschema", source | {"$defs": {"Pet": base}}, "postgres")
    assert 'CREATE TABLE "Dog" (\n  "id" VARCHAR(3) NOT NULL,\n  "note" TEXT,\n  "bark" BOOLEAN\n);' in result.schema
    assert "inheritance-flattened" in result.codes("Dog")
    assert not {"field-dropped", "untyped-narrowed", "length-dropped"} & set(result.codes())


def test_fields_of_conditions_are_offered_or_named(cli):
    source = record("T", kind=STRING) | {"if": {"properties": {"mode": {"const": "x"}}}, "then": {"properties": {"extra": STRING}, "required": ["extra"]}}
    result = cli.convert("jsonschema", source, "avro")
    assert result.field("extra")["type"] == ["null", "string"]
    assert result.paths("field-dropped") == ["T.if.mode"]
    assert result.codes("T").count("condition-dropped") == 2


def test_constants_with_descriptions_are_one_enum(cli):
    source = record("T", ["size"], size={"oneOf": [{"const": "S", "description": "Small"}, {"const": "L", "description": "Large"}]})
    result = cli.convert("jsonschema", source, "protobuf")
    assert "// Small\n  S = 1;" in result.schema
    assert sorted(result.codes()) == ["enum-zero-value", "required-not-enforced"]


def test_overlapping_alternatives_are_reported(cli):
    source = record("T", ["a", "b"], a={"oneOf": [STRING, {"type": "boolean"}]}, b={"oneOf": [{"enum": ["x", "y"]}, {"enum": ["y", "z"]}]})
    assert set(cli.convert("jsonschema", source, "avro").paths("exclusivity-dropped")) == {"T.b"}


def test_a_record_that_is_also_a_map_gets_a_field_for_the_rest(cli):
    result = cli.convert("jsonschema", record("T", ["a"], a=STRING) | {"additionalProperties": {"type": "boolean"}}, "avro")
    assert result.field("additional_properties")["type"] == {"type": "map", "values": "boolean"}
    assert result.codes() == ["extra-properties-field"]


def test_a_root_that_is_no_record_is_wrapped(cli):
    result = cli.convert("jsonschema", {"title": "Tags", "type": "array", "items": STRING}, "protobuf")
    assert "message Tags {\n  repeated string value = 1;\n}" in result.schema
    assert result.codes() == ["wrapped"]


def test_what_is_carried_is_not_reported(cli):
    source = record("T", ["a", "b"], a={"type": "boolean", "description": "Yes or no", "default": True, "x-maps-to": {"s": "https://example.org/a"}},
                    b={"enum": ["x", "y"]})  # fmt: skip
    assert cli.convert("jsonschema", source, "avro").ledger == []
    assert cli.convert("jsonschema", source, "postgres").ledger == []


def test_each_constraint_that_avro_lacks_has_a_located_record(cli):
    text = '{"title": "T", "type": "object", "additionalProperties": false, "required": ["a"], "properties": {"a": {\n' \
           ' "type": "string",\n "pattern": "^x",\n "maxLength": 3,\n "format": "email",\n "x-pii": true}}}'  # fmt: skip
    ledger = cli.convert("jsonschema", text, "avro").ledger
    assert [(loss["code"], loss["path"], loss["line"], loss["column"]) for loss in ledger] == [
        ("pattern-dropped", "T.a", 3, 2), ("length-dropped", "T.a", 4, 2), ("format-dropped", "T.a", 5, 2), ("annotation-dropped", "T.a", 6, 2),
    ]  # fmt: skip


def test_a_key_given_twice_is_reported(cli):
    result = cli.convert("jsonschema", '{"title": "T", "type": "string", "type": "boolean"}', "jsonschema")
    assert result.schema["type"] == "boolean"
    assert result.codes() == ["input-ignored"]


def test_numbers_keep_their_spelling(cli):
    cli.write("n.json", '{"type": "number", "maximum": 18446744073709551616, "multipleOf": 1.10}')
    output = cli("transform", "n.json", "--to", "jsonschema").stdout
    assert "18446744073709551616" in output and "1.10" in output


def test_sizes_and_fixed_lengths_become_constraints(cli):
    source = avro_record("T", n="int", hash={"type": "fixed", "name": "Hash", "size": 4})
    checker = validator(cli.convert("avro", source, "jsonschema").schema)
    assert checker.is_valid({"n": 2**31 - 1, "hash": "AAAAAA=="})
    assert not checker.is_valid({"n": 2**31, "hash": "AAAAAA=="})
    assert not checker.is_valid({"n": 0, "hash": "AAAAAAA="})


def test_a_oneof_survives_the_way_through_json_schema(cli):
    there = cli.convert("protobuf", proto("message T { oneof pick { string a = 1; bool b = 2; } }"), "jsonschema")
    back = cli.convert("jsonschema", there.schema, "protobuf")
    assert "oneof choice {\n    string a = 1;\n    bool b = 2;\n  }" in back.schema


def test_a_chain_of_doubling_aliases_stays_small(cli):
    chain = {f"A{at}": {"anyOf": [{"type": "array", "items": {"$ref": f"#/$defs/A{at + 1}"}},
                                  {"type": "object", "additionalProperties": {"$ref": f"#/$defs/A{at + 1}"}}]} for at in range(40)}  # fmt: skip
    result = cli.convert("jsonschema", record("T", a={"$ref": "#/$defs/A0"}) | {"$defs": chain | {"A40": STRING}}, "avro")
    parse_avro(result.schema)
    assert len(json.dumps(result.schema)) < 50_000


def test_an_open_intersection_that_is_closed_is_reported(cli):
    parts = [{"type": "object", "properties": {name: {"type": "string"}}} for name in "ab"]
    for target in ("avro", "postgres"):
        assert cli.convert("jsonschema", {"title": "T", "allOf": parts}, target).paths("record-closed") == ["T"]


def test_a_closed_heir_does_not_hide_that_its_parent_was_open(cli):
    heir = record("Heir", a={"type": "string"}) | {"allOf": [{"$ref": "#/$defs/Parent"}]}
    source = heir | {"$defs": {"Parent": {"type": "object", "properties": {"a": {"type": "string"}}}}}
    assert cli.convert("jsonschema", source, "avro").paths("record-closed") == ["Parent"]
