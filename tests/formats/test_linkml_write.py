"""LinkML as a target."""

import json
import subprocess

import pytest
import yaml
from support import outside
from support.generate import Generator
from support.oracles import validator
from support.product import avro_record, proto, record

# Loads each schema as LinkML's generators do, and says which instances its own JSON Schema takes.
REFERENCE_TOOL = """
import json, logging, sys
import jsonschema
from linkml.generators.jsonschemagen import JsonSchemaGenerator
from linkml.utils.schemaloader import SchemaLoader

def verdicts(text, instances):
    SchemaLoader(text).resolve()
    check = instances and jsonschema.Draft201909Validator(JsonSchemaGenerator(text, not_closed=False).generate())
    return [check.is_valid(instance) for instance in instances]

logging.disable(logging.CRITICAL)
print(json.dumps([verdicts(*case) for case in json.load(sys.stdin)]))
"""


def ask_linkml(cases):
    python = outside.folder("COREMODELS_TOOLS_BIN") / "python"
    done = subprocess.run([python, "-c", REFERENCE_TOOL], input=json.dumps(cases), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout.splitlines()[-1])


def written(cli, source, content, *options):
    return yaml.safe_load(cli.convert(source, content, "linkml", *options).schema)


def probe(schema):
    return record("Probe", ["v"], v=schema)


POINT = record("Point", ["x"], x={"type": "integer"})
CARRIED = [
    ({"type": "string", "enum": ["NO", "007", "self", ""]}, ["NO", "007", "self", "", "no"]),
    ({"type": "integer", "enum": [1, 3]}, [1, 2, 3]),
    ({"type": "integer", "exclusiveMinimum": 0, "maximum": 9}, [0, 1, 9, 10, "1"]),
    ({"type": "number", "exclusiveMaximum": 1}, [0.5, 1]),
    ({"type": "integer", "format": "uint8", "minimum": 0, "maximum": 255}, [-1, 0, 255, 256]),
    ({"type": "string", "minLength": 2, "maxLength": 3}, ["a", "a\nb", "abcd"]),
    ({"type": "string", "pattern": "^a", "maxLength": 2}, ["ab", "ba", "abc"]),
    ({"type": "array", "items": {"type": "string"}, "minItems": 1, "maxItems": 2}, [[], ["a"], ["a", "b", "c"], [1], "a"]),
    ({"type": "array", "items": POINT}, [[{"x": 1}], [{}], {"x": 1}]),
    ({"anyOf": [{"type": "boolean"}, POINT]}, [True, {"x": 1}, "a"]),
    ({"type": "object", "additionalProperties": {"type": "integer"}}, [{}, {"a": 1}, {"a": "b"}, [1]]),
]
# LinkML's metamodel has `multivalued` in an alternative, and its JSON Schema generator passes that over.
ONE_OR_MANY = ({"anyOf": [{"type": "integer"}, {"type": "array", "items": {"type": "integer"}}]}, [1, [1], ["a"], "a"])


@pytest.mark.parametrize("schema, values", [*CARRIED, ONE_OR_MANY], ids=lambda value: json.dumps(value)[:50])
def test_what_is_carried_reads_back_and_is_not_reported(cli, schema, values):
    result = cli.convert("jsonschema", probe(schema), "linkml")
    assert result.ledger == []
    before, after = validator(probe(schema)), validator(cli.convert("linkml", result.schema, "jsonschema").schema)
    assert [after.is_valid({"v": value}) for value in values] == [before.is_valid({"v": value}) for value in values]


def test_linkml_loads_each_output_and_takes_the_same_data(cli):
    cases = [(cli.convert("jsonschema", probe(schema), "linkml").schema, [{"v": value} for value in values]) for schema, values in CARRIED]
    expected = [[validator(probe(schema)).is_valid({"v": value}) for value in values] for schema, values in CARRIED]
    odd = record("a:b", **{name: {"x-maps-to": {"p": "urn:a:é%"}} for name in ("self", "_items", "dc:title", "a b", "a_b")}, **{"x:y": {"$comment": ""}})
    odd["$defs"] = {name: {"type": "integer", "minimum": 1} for name in ("größe", "名前", "重さ")}
    documents = [odd, *(Generator(seed).document() for seed in range(40))]
    for at, document in enumerate(documents):
        cases.append((cli.convert("jsonschema", document, "linkml", "--style", ["exact", "portable"][at % 2]).schema, []))
    assert ask_linkml(cases) == expected + [[]] * len(documents)


@pytest.mark.parametrize("seed", range(30))
def test_a_generated_schema_keeps_or_reports_each_root_field(cli, seed):
    document = Generator(seed).document()
    result = cli.convert("jsonschema", document, "linkml")
    assert cli.convert("linkml", result.schema, "linkml").schema == result.schema
    back = json.dumps(cli.convert("linkml", result.schema, "jsonschema").schema)
    for name in document.get("properties", {}):
        assert json.dumps(name) in back or {"field-dropped", "name-changed"} & set(result.codes(f"Root.{name}"))


CATALOG = """
id: https://example.org/shop
name: shop
prefixes: {linkml: "https://w3id.org/linkml/", sdo: "https://schema.org/", GO: "http://purl.obolibrary.org/obo/GO_"}
imports: [linkml:types]
classes:
  Item:
    description: On sale.
    class_uri: sdo:Product
    attributes:
      list price: {description: Net., slot_uri: "sdo:price", range: float, required: true}
      tags: {range: uriorcurie, multivalued: true, maximum_cardinality: 3}
      stock: {range: Stock, ifabsent: Stock(IN_STOCK)}
enums:
  Stock: {permissible_values: {IN_STOCK: {meaning: "sdo:InStock"}, gone for good: {description: Sorry., meaning: "GO:1"}}}
"""


def test_a_schema_survives_json_schema(cli):
    source = yaml.safe_load(CATALOG)
    back = written(cli, "jsonschema", cli.convert("linkml", CATALOG, "jsonschema").schema)
    assert back["classes"]["Item"].items() >= source["classes"]["Item"].items()
    assert back["enums"] == source["enums"]
    assert back["prefixes"].items() >= source["prefixes"].items()


def test_unique_items_are_reported_where_the_value_need_not_be_a_list(cli):
    result = cli.convert("jsonschema", probe({"uniqueItems": True}), "linkml")
    assert "list_elements_unique" not in result.schema and result.codes() == ["cardinality-dropped"]


def test_a_name_that_linkml_cannot_have_is_the_alias(cli):
    result = cli.convert("jsonschema", record("T", ["self"], self={"type": "string"}), "linkml")
    assert yaml.safe_load(result.schema)["classes"]["T"]["attributes"]["self_"]["alias"] == "self"
    assert result.codes() == ["name-changed"]
    back = cli.convert("linkml", result.schema, "jsonschema")
    assert list(back.schema["properties"]) == ["self"] and back.codes("T.self") == []


def test_sized_scalars_are_types_that_read_back(cli):
    money = {"type": "bytes", "logicalType": "decimal", "precision": 9, "scale": 2}
    source = avro_record("T", a="int", b="long", c="bytes", d={"type": "string", "logicalType": "uuid"}, e=money)
    result = cli.convert("avro", source, "linkml")
    assert list(yaml.safe_load(result.schema)["types"]) == ["int32", "int64", "bytes", "uuid", "decimal_9_2"]
    assert [(record["code"], record["path"]) for record in result.ledger] == [("type-widened", "T.e")]
    assert cli.convert("linkml", result.schema, "avro").schema["fields"] == source["fields"]
    assert "types" not in written(cli, "avro", source, "--style", "portable")


def test_a_oneof_reads_back_as_one(cli):
    text = cli.convert("protobuf", proto("message T { oneof body { string a = 1; bool b = 2; } }"), "linkml").schema
    assert "oneof body {" in cli.convert("linkml", text, "protobuf").schema


def test_a_named_scalar_is_a_type(cli):
    source = record("T", sku={"$ref": "#/$defs/Sku"}) | {"$defs": {"Sku": {"type": "string", "pattern": "^S"}}}
    schema = written(cli, "jsonschema", source)
    assert schema["types"] == {"Sku": {"typeof": "string", "pattern": "^S"}}
    assert schema["classes"]["T"] == {"title": "T", "tree_root": True, "attributes": {"sku": {"range": "Sku"}}}


@pytest.mark.parametrize("own, parent", [("bark", "Pet"), ("name", None)])
def test_an_intersection_is_inheritance_unless_its_parts_overlap(cli, own, parent):
    pet = {"type": "object", "properties": {"name": {"type": "string"}}}
    dog = {"title": "Dog", "allOf": [{"$ref": "#/$defs/Pet"}, {"type": "object", "properties": {own: {"type": "string", "pattern": "f"}}}]}
    classes = written(cli, "jsonschema", dog | {"$defs": {"Pet": pet}})["classes"]
    assert (classes["Dog"].get("is_a"), list(classes["Dog"]["attributes"])) == (parent, [own])
    assert classes["Dog"]["extra_slots"] == {"allowed": True}


def test_keys_are_identifiers_references_and_unique_keys(cli):
    script = """
CREATE TABLE shop (id integer PRIMARY KEY, code text UNIQUE);
CREATE TABLE shelf (shop integer REFERENCES shop, number integer, PRIMARY KEY (shop, number));
CREATE TABLE box (shop integer, number integer, FOREIGN KEY (shop, number) REFERENCES shelf);
"""
    result = cli.convert("postgres", script, "linkml")
    classes = yaml.safe_load(result.schema)["classes"]
    assert classes["shop"]["attributes"]["id"]["identifier"] is True
    assert classes["shelf"]["attributes"]["shop"] == {"range": "shop", "required": True}
    assert result.paths("key-dropped") == ["box"]
    back = cli.convert("linkml", result.schema, "postgres").schema
    assert all(clause in back for clause in ('UNIQUE ("code")', 'PRIMARY KEY ("shop", "number")', 'REFERENCES "shop" ("id")'))


def test_a_parent_from_another_vocabulary_is_declared_or_reported(cli):
    source = """
@prefix : <https://example.org/t/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:Boat a rdfs:Class ; rdfs:subClassOf <https://example.org/other/Vessel> .
:Port a rdfs:Class .
:home rdfs:domain :Boat ; rdfs:range :Port .
"""
    result = cli.convert("owl", source, "linkml")
    classes = yaml.safe_load(result.schema)["classes"]
    assert classes["Boat"]["attributes"]["home"]["range"] == "Port"
    assert classes["Boat"]["is_a"] in classes if "is_a" in classes["Boat"] else "Vessel" in json.dumps(result.ledger)
