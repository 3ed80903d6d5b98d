"""JSON-LD vocabularies: schema.org style, Sage style, and OWL."""

import json

import pytest
from rdflib import RDF, RDFS
from rdflib.compare import isomorphic
from support.generate import Generator
from support.graphs import PREFIXES, SDO, T, definitions, linked_data, rapper, refusal, unvisited_address
from support.oracles import validator
from support.product import record

CONTEXT = {prefix or "t": space for prefix, space in PREFIXES.items()}


def links(names):
    return [{"@id": name} for name in names.split()]


def kind(name, parents=""):
    return {"@id": name, "@type": "rdfs:Class"} | ({"rdfs:subClassOf": links(parents)} if parents else {})


def field(name, domains, ranges):
    return {"@id": name, "@type": "rdf:Property", "schema:domainIncludes": links(domains), "schema:rangeIncludes": links(ranges)}


def sage(name, required=False, needs="", values="", rules=()):
    node = kind("t:" + name.replace(" ", ""), "schema:Thing") | {"rdfs:comment": "TBD", "sms:displayName": name}
    node |= {"sms:required": f"sms:{str(required).lower()}", "sms:validationRules": list(rules)}
    return node | {key: links(names) for key, names in [("sms:requiresDependency", needs), ("schema:rangeIncludes", values)] if names}


def vocabulary(*nodes):
    return {"@context": CONTEXT, "@graph": list(nodes)}


PEOPLE = vocabulary(
    kind("schema:Thing"), kind("schema:Person", "schema:Thing"), kind("schema:Place", "schema:Thing"), kind("schema:Event", "schema:Thing"),
    kind("schema:Patient", "schema:Person"), kind("schema:Enumeration", "schema:Thing"), kind("schema:GenderType", "schema:Enumeration"),
    {"@id": "schema:Female", "@type": "schema:GenderType"}, {"@id": "schema:Male", "@type": "schema:GenderType"},
    field("schema:name", "schema:Thing", "schema:Text") | {"rdfs:comment": {"@value": "Its name.", "@language": "en"}},
    field("schema:birthDate", "schema:Person", "schema:Date"), field("schema:gender", "schema:Person", "schema:GenderType schema:Integer"),
    field("schema:location", "schema:Person schema:Event", "schema:Place"), field("schema:startDate", "schema:Event", "schema:DateTime"),
)  # fmt: skip
CLINIC = vocabulary(
    sage("Patient", needs="t:PatientID t:Diagnosis t:Age t:Tags"), sage("Patient ID", True, rules=["regex match [A-Z]+"]),
    sage("Diagnosis", True, values="t:Healthy t:HasCancer"), sage("Healthy"), sage("Has Cancer", needs="t:Stage"), sage("Stage", True, rules=["int"]),
    sage("Age", rules=["inRange 0 120", "unique warning"]), sage("Tags", rules=["list"]),
)  # fmt: skip
WITH_TERMS = {
    "@context": CONTEXT | {"@base": str(T), "@vocab": str(RDFS), "id": "@id", "type": "@type", "domain": {"@type": "@id"}, "range": {"@type": "@id"},
                           "label": {"@container": "@language"}, "fields": {"@reverse": "rdfs:domain"}, "oneOf": {"@id": "owl:oneOf", "@container": "@list"}},
    "@graph": [
        {"id": "Boat", "type": "owl:Class", "label": {"en": "Boat", "de": "Boot"}, "fields": [{"id": "name", "range": "xsd:string"}],
         "subClassOf": {"type": "owl:Restriction", "owl:onProperty": {"id": "hull"}, "owl:cardinality": 1}},
        {"id": "hull", "domain": "Boat", "range": "Hull"},
        {"id": "Hull", "type": "owl:Class", "oneOf": [{"id": "wood"}, {"id": "steel"}]},
    ],
}  # fmt: skip


def test_a_root_has_its_inherited_properties_and_only_what_it_reaches(cli):
    result = cli.convert("jsonld", PEOPLE, "jsonschema", "--root", "Person")
    assert list(result.schema["properties"]) == ["name", "birthDate", "gender", "location"]
    assert set(result.schema["$defs"]) - {"Thing"} == {"Place", "GenderType"}
    assert {"Event", "Patient"} <= set(result.paths("type-dropped")) and "Event.startDate" in result.paths("field-dropped")
    assert result.schema["properties"]["name"]["x-maps-to"] == {"schema": "https://schema.org/name"}
    assert [validator(result.schema).is_valid({"gender": [value]}) for value in ("Male", 1, "x")] == [True, True, False]


def test_both_schemes_of_schema_org_are_read(cli):
    older = json.dumps(PEOPLE).replace("https://schema.org", "http://schema.org")
    assert cli.convert("jsonld", older, "protobuf").schema.replace("http:", "https:") == cli.convert("jsonld", PEOPLE, "protobuf").schema


@pytest.mark.parametrize(
    "change, fits",
    [({}, True), ({"Stage": 2, "Age": 120, "Tags": ["a"]}, True), ({"Diagnosis": "HasCancer"}, False), ({"Patient ID": "1"}, False),
     ({"Age": 121}, False), ({"Tags": "a"}, False), ({"Stage": "II"}, False)],
)  # fmt: skip
def test_a_sage_model_has_fields_enums_and_rules(cli, change, fits):
    schema = cli.convert("jsonld", CLINIC, "jsonschema").schema
    assert schema["required"] == ["Patient ID", "Diagnosis"]
    assert validator(schema).is_valid({"Patient ID": "A", "Diagnosis": "Has Cancer"} | change) == fits


def test_a_sage_model_has_no_empty_classes_and_reports_what_is_not_enforced(cli):
    result = cli.convert("jsonld", CLINIC, "jsonschema")
    assert list(result.schema["$defs"]) == ["DiagnosisEnum"] and "TBD" not in json.dumps(result.schema)
    assert sorted(result.paths("constraint-dropped")) == ["Patient.Age", "Patient.Diagnosis.Has Cancer"]


@pytest.mark.parametrize("context", [{}, {"sms": "https://example.org/sms/"}], ids=["undeclared", "declared"])
def test_a_sage_column_type_is_the_fields_type(cli, context):
    columns = [sage("Is Done") | {"sms:columnType": "boolean"}, sage("Scores") | {"sms:columnType": "integer_list"}]
    document = vocabulary(sage("Task", needs="t:IsDone t:Scores"), *columns) | {"@context": CONTEXT | context}
    fields = cli.convert("jsonld", document, "jsonschema").schema["properties"]
    assert (fields["Is Done"]["type"], fields["Scores"]["items"]) == ("boolean", {"type": "integer"})


def test_a_validation_schema_constrains_its_class(cli):
    rules = {"type": "object", "properties": {"size": {"type": "integer", "minimum": 1}}, "required": ["name", "size"]}
    document = vocabulary(kind("t:Set") | {"$validation": rules}, field("t:name", "t:Set", "schema:Text"))
    check = validator(cli.convert("jsonld", document, "jsonschema").schema)
    assert [check.is_valid(data) for data in ({"name": ["a"], "size": 1}, {"name": ["a"], "size": 0}, {"size": 1})] == [True, False, False]
    assert cli.convert("jsonld", document, "jsonld").schema["@graph"][0]["$validation"] == rules


def test_the_terms_of_a_context_are_applied(cli):
    types = definitions(cli, "jsonld", WITH_TERMS)
    assert set(types["Boat"]["properties"]) == {"name", "hull"} and types["Boat"]["required"] == ["hull"] and types["Hull"]["enum"] == ["wood", "steel"]


def test_the_expanded_form_is_read(cli):
    expanded = json.loads(linked_data(PEOPLE).serialize(format="json-ld"))
    assert set(definitions(cli, "jsonld", expanded, "--root", "Event")["Event"]["properties"]) == {"name", "location", "startDate"}


@pytest.mark.parametrize("document", [PEOPLE, CLINIC, WITH_TERMS, PEOPLE | {"@id": "t:graph"}], ids=["schema.org", "sage", "owl", "named"])
def test_a_vocabulary_comes_back_as_the_same_graph(cli, document):
    result = cli.convert("jsonld", document, "jsonld")
    assert isomorphic(linked_data(result.schema), linked_data(document)) and result.ledger == []
    assert (result.schema["@context"], result.schema.get("@id")) == (document["@context"], document.get("@id"))


@pytest.mark.parametrize("scheme", ["https", "http"])
def test_a_record_is_written_in_the_style_and_the_scheme_of_schema_org(cli, scheme):
    source = record("t", born={"type": "string", "format": "date", "x-maps-to": {"schema": f"{scheme}://schema.org/birthDate"}})
    output = cli.convert("jsonschema", source, "jsonld").schema
    assert output["@context"]["schema"] == f"{scheme}://schema.org/"
    graph = linked_data(json.loads(json.dumps(output).replace("http://schema.org", "https://schema.org")))
    assert {(T.t, RDF.type, RDFS.Class), (SDO.birthDate, SDO.domainIncludes, T.t), (SDO.birthDate, SDO.rangeIncludes, SDO.Date)} <= set(graph)


@pytest.mark.parametrize("seed", range(25))
def test_each_key_of_a_generated_vocabulary_is_linked_data(cli, seed):
    output = cli.convert("jsonschema", Generator(seed).document(), "jsonld").schema
    graph = linked_data(output)
    assert len({str(subject) for subject in graph.subjects() if ":" in subject}) == len(output["@graph"])
    assert len(rapper(cli.convert("jsonld", output, "owl").schema)) > 0
    assert len(linked_data(cli.convert("jsonld", output, "jsonld").schema)) == len(graph)


def test_no_context_is_fetched(cli):
    with unvisited_address() as address:
        result = cli.convert("jsonld", PEOPLE | {"@context": [address, {"@import": address + "more"}]}, "jsonschema", "--root", "Event")
    assert "startDate" in result.schema["properties"]  # by the customary prefixes
    assert sum("is not fetched" in record["explanation"] for record in result.ledger) == 2


def test_a_context_alone_defines_no_type_and_its_terms_are_reported(cli):
    result = cli.convert("jsonld", {"@context": {"t": str(T), "age": "t:age"}}, "avro")
    assert result.schema["fields"] == [] and ["'age'" in record["explanation"] for record in result.ledger] == [True]


@pytest.mark.parametrize(
    "text, place, cause",
    [
        ('{"@graph": [\n3]}', "2:1", "is an object"),
        ('{"@graph": [{"@id":\n 3}]}', "2:2", '"@id" must be a string'),
        ('{"@context":\n7}', "2:1", "A context is an object"),
        ('{"@context": {"a":\n[]}}', "2:1", "The term 'a'"),
        ('{"type": "object"}', "1:1", '"@graph"'),
        ('{"@graph": [\n', "2:", "JSON"),
    ],
)
def test_a_malformed_file(cli, text, place, cause):
    message = refusal(cli, "bad.jsonld", text)
    assert message.startswith(f"bad.jsonld:{place}") and cause in message
