"""ODCS as a source and as a target."""

import json

import pytest
from support.contracts import by_name, faults_of, load
from support.generate import Generator
from support.oracles import parse_avro, validator
from support.product import avro_record, proto, record


def contract(body, version="v3.1.0"):
    return f"apiVersion: {version}\nkind: DataContract\nid: c\nversion: 1.0.0\nstatus: active\n{body}\n"


def table(properties, version="v3.1.0"):
    return contract(f"schema:\n- name: t\n  properties: [{properties}]", version)


def written(cli, source, content, *options):
    return load(cli.convert(source, content, "odcs", *options).schema)


def properties_of(document):
    return by_name(document["schema"][0]["properties"])


def test_a_composite_key_is_one_key_in_the_order_of_its_positions(cli, database):
    source = table("{name: seat, logicalType: integer, primaryKey: true, primaryKeyPosition: 2},"
                   "{name: hall, logicalType: integer, primaryKey: true, primaryKeyPosition: 1}")  # fmt: skip
    script = cli.convert("odcs", source, database.vendor).schema
    database.load(script)
    assert script.count("PRIMARY KEY") == 1 and 'PRIMARY KEY ("hall", "seat")' in script.replace("`", '"')


@pytest.mark.parametrize("vendor, text", [("postgres", "VARCHAR(17)"), ("mysql", "VARCHAR(17)"), ("sqlserver", "NVARCHAR(17)")])
def test_precision_and_length_reach_each_dialect(cli, vendor, text):
    source = table('{name: fee, logicalType: number, physicalType: "DECIMAL(9,3)"},'
                   "{name: tag, logicalType: string, logicalTypeOptions: {maxLength: 17}}")  # fmt: skip
    script = cli.convert("odcs", source, vendor).schema
    assert "(9,3)" in script.replace(", ", ",") and f" {text}" in script


def test_precision_travels_in_the_physical_type(cli):
    text = cli.convert("postgres", "CREATE TABLE t (rate numeric(6,4));", "odcs").schema
    assert properties_of(load(text))["rate"] == {"name": "rate", "logicalType": "number", "physicalType": "numeric(6,4)"}
    assert "(6,4)" in cli.convert("odcs", text, "postgres").schema.replace(", ", ",")


@pytest.mark.parametrize("physical, stated, length", [("CHAR", 10, 10), ("CHAR(4)", 10, 4), ("VARCHAR(40)", 10, 10)])
def test_a_stated_length_yields_only_to_a_tighter_one_that_the_type_spells(cli, physical, stated, length):
    source = table(f"{{name: a, logicalType: string, physicalType: '{physical}', logicalTypeOptions: {{maxLength: {stated}}}}}")
    assert cli.convert("odcs", source, "jsonschema").schema["properties"]["a"]["maxLength"] == length
    assert written(cli, "odcs", source) == load(source)


def test_a_number_in_quotes_is_a_number(cli):
    source = table("{name: a, logicalType: string, logicalTypeOptions: {maxLength: '5'}, primaryKey: yes, primaryKeyPosition: '2'},"
                   "{name: b, logicalType: number, logicalTypeOptions: {minimum: '.5'}, primaryKey: yes, primaryKeyPosition: '1'}")  # fmt: skip
    script = cli.convert("odcs", source, "postgres").schema
    assert all(clause in script for clause in ("VARCHAR(5)", '"b" >= 0.5', 'PRIMARY KEY ("b", "a")'))


LEGS = table("{name: legs, logicalType: array, items: {logicalType: object, properties: ["
             "{name: gate, logicalType: object, properties: [{name: code, logicalType: string}]}]}}")  # fmt: skip


def test_nested_properties_survive_or_their_new_shape_is_reported(cli):
    check = validator(cli.convert("odcs", LEGS, "jsonschema").schema)
    assert [check.is_valid({"legs": [{"gate": {"code": code}}]}) for code in ("A1", 1)] == [True, False]
    avro = cli.convert("odcs", LEGS, "avro").schema
    parse_avro(avro)
    assert properties_of(written(cli, "avro", avro))["legs"]["items"]["properties"][0]["properties"][0]["name"] == "code"
    for target in "postgres", "osi":
        result = cli.convert("odcs", LEGS, target)
        assert "code" in result.schema and "child-table" in result.codes("t.legs")


def test_a_property_needs_no_logical_type(cli):
    result = cli.convert("odcs", table("{name: memo}, {name: qty, physicalType: smallint}"), "jsonschema")
    assert {name: shape["type"] for name, shape in result.schema["properties"].items()} == {"memo": ["string", "null"], "qty": ["integer", "null"]}
    assert result.codes("t.memo") == ["type-approximated"] and result.codes("t.qty") == []


def test_reserved_words_and_quotes_load(cli, database):
    source = contract("""schema: [{name: Group, properties: [{name: select}, {name: 'a]b"c'}]}]""")
    database.load(cli.convert("odcs", source, database.vendor).schema)
    script = cli.convert("odcs", source, "sqlserver").schema
    assert all(name in script for name in ("[Group]", "[select]", '[a]]b"c]'))


VALUES = "[NO, on, 007, 1.10]"
CLOSED_SETS = [
    f"quality: [{{metric: invalidValues, arguments: {{validValues: {VALUES}}}, mustBe: 0}}]",
    f"quality: [{{metric: invalidValues, arguments: {{validValues: {VALUES}}}, mustBe: '0'}}]",
    f"quality: [{{type: library, rule: validValues, validValues: {VALUES}}}]",
    "enum: [{value: NO}, {value: on}, {value: 007}, {value: 1.10}]",
    f"logicalTypeOptions: {{enum: {VALUES}}}",
    f"customProperties: [{{property: enum, value: {VALUES}}}]",
]


@pytest.mark.parametrize("spelling", CLOSED_SETS)
def test_each_spelling_of_an_enum_keeps_its_values_as_text(cli, spelling):
    schema = cli.convert("odcs", table(f"{{name: a, logicalType: string, {spelling}}}"), "jsonschema").schema
    values = ["NO", "on", "007", "1.10"]
    assert schema["properties"]["a"]["enum"] == [*values, None]
    assert properties_of(written(cli, "jsonschema", schema))["a"]["quality"][0]["arguments"]["validValues"] == values
    assert properties_of(written(cli, "jsonschema", schema, "--target-version", "3.2.0"))["a"]["enum"] == [{"value": value} for value in values]


def test_a_rule_that_tolerates_offenders_is_no_enum(cli):
    source = table("{name: a, logicalType: string, quality: [{metric: invalidValues, arguments: {validValues: [x]}, mustBeLessThan: 5}]}")
    result = cli.convert("odcs", source, "jsonschema")
    assert result.schema["properties"]["a"] == {"type": ["string", "null"]} and result.codes("t.a") == ["constraint-dropped"]


def test_names_and_versions_that_look_like_numbers_stay_text(cli):
    source = table("{name: 007}, {name: NO}, {name: 1.10}, {name: 2024}").replace("1.0.0", "1.10")
    document = written(cli, "odcs", source)
    assert (document["version"], list(properties_of(document))) == ("1.10", ["007", "NO", "1.10", "2024"])


LINKED = contract("""schema:
- name: line
  properties:
  - {name: order, logicalType: integer, relationships: [{to: schema/o/properties/k}]}
  - {name: x, logicalType: integer}
  - {name: y, logicalType: integer}
  - {name: far, logicalType: integer, relationships: [{to: other.yaml#/schema/a/properties/b}]}
  relationships: [{from: [line.y, line.x], to: [bin.row, bin.slot]}]
- name: order form
  id: o
  properties: [{name: key, id: k, logicalType: integer, primaryKey: true}]
- name: bin
  properties: [{name: row, logicalType: integer}, {name: slot, logicalType: integer}]
  quality: [{metric: duplicateValues, arguments: {properties: [row, slot]}, mustBe: 0}]
""")


def test_relationships_are_foreign_keys_and_come_back_from_sql(cli, postgres):
    result = cli.convert("odcs", LINKED, "postgres")
    postgres.load(result.schema)
    assert "constraint-dropped" in result.codes("line.far")
    again = cli.convert("odcs", cli.convert("postgres", result.schema, "odcs").schema, "postgres").schema
    for clause in 'REFERENCES "order form" ("key")', '("y", "x") REFERENCES "bin" ("row", "slot")', 'UNIQUE ("row", "slot")':
        assert clause in result.schema and clause in again


OLD = contract("""servers: [{server: s, type: kafka, host: h, topic: gone}]
team: [{username: ann, desk: gone}]
schema:
- name: t
  quality: [{rule: rowCount, mustBeGreaterThan: 3}, {rule: freshness, mustBe: 1}]
  properties:
  - {name: n, logicalType: number, logicalTypeOptions: {minimum: 0, exclusiveMinimum: true}}
  - {name: a, logicalType: string, quality: [{rule: validValues, validValues: [x], severity: error}, {rule: duplicateCount, mustBe: 0}]}
""", "v3.0.2")  # fmt: skip
NEW = contract("""schema:
- name: t
  synonyms: [{synonym: things, locale: en}]
  properties:
  - {name: a, logicalType: string, enum: [{value: x, label: Ex}], semanticType: dimension}
  - {name: m, logicalType: map, map: {key: {logicalType: string}, value: {logicalType: integer}}}
""", "v3.2.0")  # fmt: skip
ANNOTATED = contract("""description: {usage: u, purpose: p}
slaProperties: [{property: latency, value: 4, unit: d}]
contractCreatedTs: '2024-05-06T07:08:09Z'
tags: []
schema:
- physicalType: view
  name: t
  properties:
  - {required: false, name: a, primaryKeyPosition: -1, physicalType: timestamp_ntz, logicalType: date, classification: public}
  - {name: b, logicalType: date, logicalTypeOptions: {minimum: '2020-01-01'}, quality: [{type: sql, query: SELECT 1, mustBe: 1}]}
""")


@pytest.mark.parametrize("source", [LEGS, LINKED, OLD, NEW, ANNOTATED], ids=["nested", "linked", "3.0", "3.2", "annotated"])
def test_a_contract_comes_back_as_it_was(cli, source):
    result = cli.convert("odcs", source, "odcs")
    assert json.dumps(load(result.schema)) == json.dumps(load(source))
    assert result.ledger == []


def test_a_plan_drops_only_the_promises_about_its_field(cli):
    source = table("{name: a}, {name: b}") + "slaProperties: [{property: p, value: 1, element: t.a}, {property: q, value: 2}]"
    document = written(cli, "odcs", source, "--guide", cli.write("guide.json", {"drops": ["t.a"]}))
    assert document["slaProperties"] == [{"property": "q", "value": 2}]


def test_a_saved_file_reads_the_same_with_a_mark_and_windows_line_ends_or_as_json(cli):
    expected = cli.convert("odcs", LINKED, "postgres").schema
    for name, content in ("input.yml", "\ufeff---\r\n" + LINKED.replace("\n", "\r\n")), ("input.json", load(LINKED)):
        assert cli("transform", cli.write(name, content), "--to", "sql").stdout.strip() == expected.strip()


def test_from_3_0_rules_get_their_metric_and_unknown_keys_are_reported(cli):
    result = cli.convert("odcs", OLD, "odcs", "--target-version", "3.1.0")
    document = load(result.schema)
    assert (document["servers"], document["team"]) == ([{"server": "s", "type": "kafka", "host": "h"}], [{"username": "ann"}])
    assert document["schema"][0]["quality"] == [{"metric": "rowCount", "mustBeGreaterThan": 3}]
    assert properties_of(document)["n"]["logicalTypeOptions"]["exclusiveMinimum"] == 0
    script = cli.convert("odcs", result.schema, "postgres").schema
    assert all(clause in script for clause in ('"n" > 0', "IN ('x')", 'UNIQUE ("a")'))
    assert [word in record["explanation"] for word, record in zip(("topic", "desk", "freshness"), result.ledger, strict=True)] == [True] * 3


def test_from_3_2_enums_maps_and_synonyms_take_the_means_of_3_1(cli):
    result = cli.convert("odcs", NEW, "odcs", "--target-version", "3.1.0")
    back = written(cli, "odcs", result.schema, "--target-version", "3.2.0")
    assert back["schema"][0]["synonyms"] == [{"synonym": "things"}]
    check = validator(cli.convert("odcs", result.schema, "jsonschema").schema)
    assert [check.is_valid(row) for row in ({"a": "x", "m": {"k": 1}}, {"a": "y"}, {"m": {"k": "v"}})] == [True, False, False]
    assert all(word in json.dumps(result.ledger) for word in ("locale", "Ex", "semanticType"))


def test_sized_scalars_defaults_and_mappings_read_back(cli):
    instant = {"type": "long", "logicalType": "timestamp-millis"}
    source = avro_record("T", a="int", b="float", c="bytes", d={"type": "string", "logicalType": "uuid"}, e=instant)
    source["fields"][0] |= {"default": 3, "doc": "First."}
    result = cli.convert("avro", source, "odcs")
    assert result.ledger == []
    assert cli.convert("odcs", result.schema, "avro").schema["fields"] == source["fields"]
    mapped = record("T", ["a"], a={"type": "string", "x-maps-to": {"schema": "https://schema.org/name"}})
    back = cli.convert("odcs", cli.convert("jsonschema", mapped, "odcs").schema, "jsonschema").schema
    assert back["properties"] == mapped["properties"]


def test_a_shared_type_is_written_at_each_use_and_a_cycle_is_cut(cli):
    result = cli.convert("protobuf", proto("message Tree { Tree parent = 1; Tag a = 2; Tag b = 3; } message Tag { string text = 1; }"), "odcs")
    fields = properties_of(load(result.schema))
    assert [list(by_name(fields[name]["properties"])) for name in "ab"] == [["text"], ["text"]]
    assert fields["parent"] == {"name": "parent", "logicalType": "object", "physicalType": "Tree"}
    assert (result.paths("recursion-cut"), result.paths("type-inlined")) == (["Tree.parent"], ["Tag"])


def test_the_official_schemas_take_each_output(cli):
    sources = [("odcs", text) for text in (LEGS, LINKED, OLD, NEW, ANNOTATED, table("{name: a, logicalType: int}", "v3.0.0"))]
    sources += [("postgres", cli.convert("odcs", LINKED, "postgres").schema), ("protobuf", proto(""))]
    sources += [("jsonschema", Generator(seed).document()) for seed in range(40)]
    documents = [written(cli, *source, "--target-version", version) for source in sources for version in ("3.1.0", "3.2.0")]
    refused = load(table("{name: a, logicalType: number, logicalTypeOptions: {scale: 2}}"))
    assert [at for at, _ in faults_of([refused, *documents])] == [0]


@pytest.mark.parametrize(
    "text, place, cause",
    [
        ("name: x\n", "1:1", "needs the keys 'apiVersion' and 'kind'"),
        ("apiVersion: v1\nkind: Pod\n", "2:7", "'kind' must be DataContract"),
        (contract("dataset: []", "v2.2.2"), "6:10", "the layout of ODCS 2"),
        (contract("schema: {t: {}}"), "6:9", "'schema' must be an array"),
        (contract("schema:\n- properties: []"), "7:3", "needs the key 'name'"),
        (table("a"), "8:16", "A property must be an object"),
        (table("{name: a, required: maybe}"), "8:36", "'required' must be a boolean"),
        (table("{name: a, logicalType: map, map: {key: {}}}"), "8:49", "'map' needs the objects 'key' and 'value'"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_malformed_contract(cli, text, place, cause):
    run = cli("transform", cli.write("a.yaml", text), "--from", "odcs", "--to", "avro")
    assert (run.status, run.stdout) == (2, "") and run.stderr.startswith(f"a.yaml:{place}: ") and cause in run.stderr
