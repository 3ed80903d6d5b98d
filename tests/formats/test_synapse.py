"""Synapse as a target. It has no offline checker, so `check` states its rules."""

import json

import pytest
from support.generate import NAMES, VALUES, Generator
from support.oracles import validator
from support.product import avro_record, proto, record

PLAIN = set("$schema $id $ref type title description format default const enum source required uniqueItems minLength maxLength "
            "pattern minimum maximum minItems maxItems".split())  # fmt: skip
ONE_SCHEMA = {"additionalProperties", "items", "contains", "not", "if", "then", "else"}


def check(schema):
    assert isinstance(schema, dict) and isinstance(schema.get("type", ""), str)
    assert all(type(schema.get(bound, 0)) is int and -(2**63) <= schema.get(bound, 0) < 2**63 for bound in ("minimum", "maximum"))
    assert "#" not in schema.get("$ref", "")
    for key in schema.keys() - PLAIN:
        assert key in ONE_SCHEMA | {"properties", "definitions", "allOf", "anyOf", "oneOf"}
        parts = [schema[key]] if key in ONE_SCHEMA else schema[key] if isinstance(schema[key], list) else schema[key].values()
        for part in parts:
            check(part)


def convert(cli, content, *options, source="jsonschema"):
    result = cli.convert(source, content, "synapse", *options)
    assert result.schema["$schema"] == "http://json-schema.org/draft-07/schema#"
    check(result.schema)
    return result


def registration(org="my.team", name="Scan", version="1.0.0"):
    return [f"--synapse-org={org}", f"--synapse-name={name}", f"--synapse-version={version}"]


SCAN = record("3d_scan", depth={"type": ["number", "null"], "x-unit": "mm"})


def test_what_synapse_refuses_is_rewritten_or_reported(cli):
    result = convert(cli, SCAN)
    assert result.schema["$id"] == "example.org-Schema3dScan"
    assert result.schema["properties"] == {"depth": {"oneOf": [{"type": "number"}, {"type": "null"}]}}
    assert "additionalProperties" not in result.schema
    assert (result.codes("3d_scan"), result.codes("3d_scan.depth")) == (["constraint-dropped"], ["annotation-dropped"])


@pytest.mark.parametrize("version", ["0.10.3", "1.0.0-rc.1", "1.0.0-a+b.007"])
def test_the_three_options_make_the_id(cli, version):
    assert convert(cli, SCAN, *registration(name="lab.Scan2", version=version)).schema["$id"] == f"my.team-lab.Scan2-{version}"


def test_a_namespace_stands_in_for_the_organisation(cli):
    result = convert(cli, avro_record("Scan", a="string") | {"namespace": "my.team"}, source="avro")
    assert result.schema["$id"] == "my.team-Scan" and "namespace-dropped" not in result.codes()


@pytest.mark.parametrize(
    "part, value, cause",
    [
        ("org", "a.b", "fewer than 6 characters"),
        ("org", "my.SageBionetworks", "reserved"),
        ("org", "my-team", "use letters and digits"),
        ("org", "a" * 251, "more than 250 characters"),
        ("name", "3d_scan", "use letters and digits"),
        ("name", "a..b", "use letters and digits"),
        ("name", "a.1b", "use letters and digits"),
        *(("version", version, "use major.minor.patch") for version in ("1.0", "1.01.0", "v1.0.0", "1.0.0-", "1.0.0-a_b")),
    ],
    ids=lambda value: value[:20],
)
def test_an_illegal_option_is_an_error(cli, part, value, cause):
    run = cli("transform", cli.write("a.json", SCAN), "--to", "synapse", *registration(**{part: value}))
    assert (run.status, run.stdout) == (2, "") and "is not a legal Synapse" in run.stderr and cause in run.stderr


def test_another_target_ignores_the_options(cli):
    assert cli.convert("jsonschema", SCAN, "jsonschema", *registration(name="3d_scan")).schema == SCAN


def test_a_registered_schema_keeps_its_id_and_the_references_that_it_may_have(cli):
    source = {"$id": "my.team-Cat-1.0.1", "allOf": [{"$ref": "my.team-Pet-1.0.3"}]}
    source["properties"] = {"kind": {"type": "string", "const": "cat", "source": "https://example.org/k"}, "toy": {"$ref": "my.team-Toy"}}
    result = convert(cli, source)
    assert (result.schema["$id"], result.schema["allOf"]) == (source["$id"], source["allOf"])
    assert result.schema["properties"] == {"kind": source["properties"]["kind"], "toy": {}}
    assert result.codes() == ["type-unresolved"]
    assert convert(cli, source | {"$id": "my.team-Cat"}).schema["properties"]["toy"] == {"$ref": "my.team-Toy"}


def test_a_missing_file_is_not_taken_for_a_registered_schema(cli):
    result = convert(cli, {"$id": "customer-order.json", "properties": {"a": {"$ref": "common-address"}}})
    assert result.schema["properties"] == {"a": {}} and "type-unresolved" in result.codes()


@pytest.mark.parametrize(
    "schema, values",
    [
        ({"type": "integer", "exclusiveMinimum": -1.5, "exclusiveMaximum": 3}, [-2, -1, 2, 3]),
        ({"type": "number", "exclusiveMinimum": 0}, [-1, 0, 0.1]),
        ({"type": ["string", "integer", "null"], "maxLength": 1}, ["a", "ab", 1, None, 1.5]),
        (record("Inner", ["a"], a={"type": "string"}), [{"a": "x"}, {}, {"a": "x", "b": 1}]),
        ({"type": "array", "contains": {"const": 1}, "maxItems": 2, "uniqueItems": True}, [[1], [2], [1, 1], [1, 2, 3]]),
        ({"dependentRequired": {"a": ["b"]}}, [{"a": 1}, {"a": 1, "b": 1}, {}, 3]),
        ({"if": {"properties": {"a": {"const": "x"}}}, "then": {"required": ["b"]}, "else": False}, [{"a": "x"}, {"a": "x", "b": 1}, {"a": "y"}]),
    ],
    ids=lambda value: json.dumps(value)[:40],
)
def test_a_keyword_that_synapse_lacks_is_said_with_those_that_it_has(cli, schema, values):
    source = {"title": "T", "type": "object", "properties": {"v": schema}}
    result = convert(cli, source)
    before, after = validator(source), validator(result.schema)
    assert [after.is_valid({"v": value}) for value in values] == [before.is_valid({"v": value}) for value in values]
    assert result.ledger == []


def test_a_fractional_bound_is_rounded_outwards(cli):
    result = convert(cli, record("T", v={"type": "number", "minimum": -0.5, "maximum": 2.5}))
    assert result.schema["properties"]["v"] == {"type": "number", "minimum": -1, "maximum": 3}
    assert result.codes("T.v") == ["bound-dropped"] * 2


def test_a_test_that_cannot_be_exact_is_dropped_and_not_widened(cli):
    result = convert(cli, record("T", v={"not": {"multipleOf": 2}}))
    assert result.schema["properties"]["v"] == {} and "condition-dropped" in result.codes("T.v")


def test_shared_types_are_inlined_a_cycle_is_cut_and_unreached_types_are_definitions(cli):
    source = proto("message Tree { Tree parent = 1; Tag tag = 2; } message Tag { string text = 1; } message Apart { bool b = 1; }")
    result = convert(cli, source, "--root", "Tree", "--root", "Apart", source="protobuf")
    assert list(result.schema["properties"]["tag"]["properties"]) == ["text"] and list(result.schema["definitions"]) == ["Apart"]
    assert result.paths("recursion-cut") == ["Tree.parent"]


def test_copies_that_would_double_at_each_level_are_capped(cli):
    levels = "".join(f"message M{n} {{ M{n + 1} a{n} = 1; M{n + 1} b{n} = 2; }}" for n in range(40))
    result = convert(cli, proto(levels + "message M40 {}"), source="protobuf")
    text = json.dumps(result.schema)
    assert len(text) < 2**20 and all(f'"b{n}"' in text for n in range(40)) and result.paths("recursion-cut")


@pytest.mark.parametrize("seed", range(40))
def test_no_valid_data_is_refused_and_what_else_passes_is_reported(cli, seed):
    source = Generator(seed).document()
    result = convert(cli, source)
    before, after = validator(source), validator(result.schema)
    is_relaxed = any(record["kind"] in ("ConstraintRelaxation", "TypeApproximation", "Omission") for record in result.ledger)
    for instance in VALUES + [{name: value} for name in source.get("properties", NAMES[:2]) for value in VALUES]:
        try:
            was_valid = before.is_valid(instance)
        except Exception as error:  # a reference to itself, or a pattern that Python lacks
            assert type(error).__name__ in ("RecursionError", "error")
            return
        assert after.is_valid(instance) == was_valid or (is_relaxed and not was_valid), instance
