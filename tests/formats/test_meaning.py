"""What a field means travels between the semantic formats and the data formats."""

import pytest
import yaml
from rdflib import RDFS, URIRef
from support.graphs import SDO, XSD, T, linked_data, parse_shex, rapper
from support.product import record

HEADER = """
id: https://example.org/t
name: t
prefixes: {linkml: "https://w3id.org/linkml/", t: "https://example.org/t/", schema: "http://schema.org/"}
default_prefix: t
imports: [linkml:types]
default_range: string
"""
LIBRARY = HEADER + """
classes:
  Book:
    class_uri: schema:Book
    description: A bound work.
    attributes:
      title: {slot_uri: "schema:name", required: true, description: What it is called.}
      pages: {slot_uri: "schema:numberOfPages", range: integer, description: "Counted\\nby \\"sides\\"."}
      keywords: {slot_uri: "schema:keywords", multivalued: true}
      authors: {slot_uri: "schema:author", multivalued: true, required: true}
      editors: {slot_uri: "schema:editor", multivalued: true, minimum_cardinality: 2, maximum_cardinality: 4}
      shelf mark: {slot_uri: "t:mark", range: State, required: true}
enums:
  State:
    permissible_values: {lent: {meaning: "t:OnLoan", description: Not here.}, NO: , "007": , "extra large": {meaning: "t:Folio"}}
"""  # fmt: skip
BETWEEN = ["owl", "shex", "jsonld", "jsonschema"]


def meaning_of(text):
    """Each class, field and value with its IRI in full."""
    schema = yaml.load(text, yaml.BaseLoader)

    def expand(curie):
        prefix, _, local = curie.partition(":")
        return schema["prefixes"][prefix] + local

    def field(slot):
        least = int(slot.get("minimum_cardinality", "required" in slot))
        counts = ("required" in slot, least, slot.get("maximum_cardinality", "many" if "multivalued" in slot else "1"))
        return expand(slot["slot_uri"]), slot.get("description"), slot.get("range", "string"), counts

    book, values = schema["classes"]["Book"], schema["enums"]["State"]["permissible_values"]
    return {
        "class": (expand(book["class_uri"]), book["description"]),
        "fields": {name: field(slot) for name, slot in book["attributes"].items()},
        "values": list(values),
        "meanings": [(expand(values[name]["meaning"]), values[name].get("description")) for name in ("lent", "extra large")],
    }


@pytest.mark.parametrize("between", BETWEEN)
def test_mappings_descriptions_cardinalities_and_values_come_back_to_linkml(cli, between):
    there = cli.convert("linkml", LIBRARY, between)
    assert meaning_of(cli.convert(between, there.schema, "linkml").schema) == meaning_of(LIBRARY)
    told = [(record["path"], record["code"]) for record in there.ledger if record["path"].startswith(("Book.", "State"))]
    assert any(code == "edge-value" for _, code in told) == (between != "jsonschema")  # a graph has no U+0000
    others = [(path, code) for path, code in told if code != "edge-value"]
    assert others == ([] if between == "jsonschema" else [("Book.authors", "constraint-added")])  # a graph has no empty list


@pytest.mark.parametrize("between", ["owl", "shex", "jsonld"])
def test_a_mapping_comes_back_to_json_schema(cli, between):
    source = record("Person", born={"type": "string", "x-maps-to": {"schema": "https://schema.org/birthDate"}})
    back = cli.convert(between, cli.convert("jsonschema", source, between).schema, "jsonschema").schema
    assert back["properties"] == source["properties"]


def test_an_enum_in_shex_is_a_defined_set_of_its_meanings(cli):
    text = HEADER + """
classes:
  Door: {attributes: {id: {identifier: true}, state: {range: State}}}
enums:
  State: {permissible_values: {ajar: {meaning: "t:Ajar"}, shut: {meaning: "t:Shut"}}}
"""  # fmt: skip
    shapes = {shape["id"]: shape["shapeExpr"] for shape in parse_shex([cli.convert("linkml", text, "shex").schema])[0]["shapes"]}
    state = shapes[str(T.Door)]["expression"]["expressions"][-1]
    assert shapes[state["valueExpr"]]["values"] == [str(T.Ajar), str(T.Shut)]


@pytest.mark.parametrize("mapped", [True, False])
@pytest.mark.parametrize(
    "target, read, has_range, ranges",
    [("owl", rapper, RDFS.range, [XSD.date, XSD.integer]), ("jsonld", linked_data, SDO.rangeIncludes, [SDO.Date, SDO.Integer])],
    ids=["owl", "jsonld"],
)
def test_fields_of_one_name_and_two_types_are_two_properties(cli, mapped, target, read, has_range, ranges):
    own = [', slot_uri: "t:due"', ', slot_uri: "t:count"'] if mapped else ["", ""]
    text = HEADER + f"""
classes:
  Invoice: {{attributes: {{total: {{range: date{own[0]}}}}}}}
  Survey: {{attributes: {{total: {{range: integer, multivalued: true{own[1]}}}}}}}
"""  # fmt: skip
    output = cli.convert("linkml", text, target).schema
    names = ["due", "count"] if mapped else ["Invoice_total", "Survey_total"]
    assert [read(output).value(URIRef(T + name), has_range) for name in names] == ranges
    classes = yaml.safe_load(cli.convert(target, output, "linkml").schema)["classes"]
    totals = [classes[name]["attributes"]["total"] for name in ("Invoice", "Survey")]
    assert [(slot["range"], "multivalued" in slot) for slot in totals] == [("date", False), ("integer", True)]


@pytest.mark.parametrize("target", ["owl", "shex", "jsonld"])
def test_a_foreign_key_is_a_link(cli, target):
    result = cli.convert("postgres", "CREATE TABLE port (id int PRIMARY KEY); CREATE TABLE boat (home int REFERENCES port);", target)
    assert result.codes("boat.home") == ["reshaped"]
    assert cli.convert(target, result.schema, "jsonschema", "--root", "boat").schema["properties"]["home"]["$ref"] == "#/$defs/port"
