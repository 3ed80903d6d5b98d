import json

import pytest
from support.mapping import BOOLEAN, INTEGER, PERSON, STRING, convert, element_pairs, mapping, refusal
from support.oracles import compile_proto
from support.product import proto, record

RENAME_AND_DROP = {"fieldMappings": [mapping("Person.first", "Person.given")], "drops": ["PersonNick"]}
READ_AND_WRITTEN = ["jsonschema", "avro", "protobuf", "postgres", "mysql", "sqlserver", "sqlite", "linkml", "odcs", "osi", "osi-json", "shex", "owl", "jsonld"]


@pytest.mark.parametrize("form", READ_AND_WRITTEN)
def test_a_rename_and_a_drop_work_from_each_format_to_itself(cli, form):
    source = cli.convert("jsonschema", PERSON, form).schema
    result = cli.convert(form, source, form, "--guide", cli.write("guide.json", RENAME_AND_DROP))
    assert result.paths("field-dropped") == ["Person.nick"] and result.paths("name-changed") == ["Person.first"]
    assert "nick" not in json.dumps(result.schema)
    back = cli.convert(form, result.schema, "jsonschema", "--root", "Person").schema
    assert sorted(back["properties"]) == ["active", "given", "id", "last"]


@pytest.mark.parametrize("target, name", [("PersonGivenName", "given_name"), ("Person.Given Name", "Given Name"), ("given", "given")])
def test_without_a_hint_a_target_id_names_a_new_field(cli, target, name):
    result = convert(cli, guide={"fieldMappings": [{"sourceElementIds": ["PersonFirst"], "targetElementIds": [target]}]})
    assert set(result.schema["required"]) == {"id", name, "last"}
    assert element_pairs(result)[:2] == [("PersonId", "PersonId", "Inferred"), ("PersonFirst", target, "Explicit")]


def test_each_transform(cli):
    steps = [mapping("Person.first Person.last", "full", "concat"), mapping("Person.id", "Person.id", "cast"), mapping("Person.nick", "a b", "split")]
    result = convert(cli, guide={"fieldMappings": steps})
    assert result.schema["properties"] == {"id": STRING, "full": STRING, "a": STRING, "b": STRING, "active": BOOLEAN}
    assert result.schema["required"] == ["id", "full"]
    assert result.paths("field-transformed") == ["Person.id", "Person.first", "Person.last", "Person.nick"]
    merged = convert(cli, guide={"fieldMappings": [mapping("Person.nick Person.first", "shown", "coalesce")]})
    assert "shown" in merged.schema["required"]


def test_two_fields_may_swap_names(cli):
    result = convert(cli, guide={"fieldMappings": [mapping("Person.id", "Person.nick"), mapping("Person.nick", "Person.id")]})
    assert (result.schema["properties"]["nick"], result.schema["properties"]["id"]) == (INTEGER, STRING)


def test_with_a_hint_only_what_is_asked_for_is_mapped(cli):
    iri = {"x-maps-to": {"schema": "https://schema.org/email"}}
    source = record("T", a=STRING, same=STRING, mail=STRING | iri, home=record("Home", city=STRING))
    hint = record("U", b=STRING, same=STRING, email=STRING | iri, city=STRING)
    guide = {"fieldMappings": [mapping("T.a", "U.b"), mapping("T.home.city", "U.city")]}
    assert list(convert(cli, source, hint=hint, guide=guide).schema["properties"]) == ["b", "city"]
    result = convert(cli, source, hint=hint, guide=guide | {"autoMatchByMapsTo": True})
    assert [pair[1:] for pair in element_pairs(result)] == [("UB", "Explicit"), ("UEmail", "Inferred"), ("UCity", "Explicit")]
    assert result.codes("T.home.city") == ["reshaped"]
    assert "same" in convert(cli, source, hint=hint, guide=guide | {"autoMatchByLabel": True}).schema["properties"]


def test_an_enum_can_become_text(cli):
    guide = {"taxonomyDirectives": [{"sourceTaxonomyId": "TStateEnum", "targetTreatment": "PlainText"}]}
    result = convert(cli, record("T", state={"enum": ["a"]}), guide=guide)
    assert result.schema["properties"]["state"] == STRING and "enum-not-enforced" in result.codes("T.state")


def test_keys_follow_a_rename_and_a_raw_check_is_reported(cli, postgres):
    script = "CREATE TABLE a (no int PRIMARY KEY, hi int, CHECK (no < hi)); CREATE TABLE b (a_no int REFERENCES a (no), x int, UNIQUE (a_no, x));"
    guide = cli.write("guide.json", {"fieldMappings": [mapping("a.no", "a.code")], "drops": ["b.x"]})
    result = cli.convert("postgres", script, "postgres", "--guide", guide)
    postgres.load(result.schema)
    assert result.codes("a") == ["constraint-dropped"] and result.codes("b") == ["key-dropped"]
    assert postgres.accepts("a", code=1) and postgres.accepts("b", a_no=1) and not postgres.accepts("b", a_no=2)


def test_a_condition_on_a_changed_field_is_reported(cli):
    source = PERSON | {"if": {"required": ["nick"]}, "then": {"properties": {"first": {"minLength": 2}}}}
    result = convert(cli, source, guide=RENAME_AND_DROP)
    assert "nick" not in str(result.schema) and "first" not in str(result.schema) and "condition-dropped" in result.codes("Person")


def test_an_inherited_field_is_renamed_for_every_heir(cli):
    source = "id: https://example.org/t\nname: t\nclasses:\n  Base: {attributes: {code: {}}}\n  Heir: {is_a: Base, slot_usage: {code: {required: true}}, attributes: {own: {}}}"
    result = cli.convert("linkml", source, "linkml", "--guide", cli.write("guide.json", {"fieldMappings": [mapping("Base.code", "tag")]}))
    heir = cli.convert("linkml", result.schema, "jsonschema", "--root", "Heir").schema
    assert "is_a: Base" in result.schema and list(heir["properties"]) == ["tag", "own"] and heir["required"] == ["tag"]
    clash = cli("transform", "input.yaml", "--to", "sql", "--guide", cli.write("guide.json", {"fieldMappings": [mapping("Base.tag", "own")]}))
    assert "written twice" in clash.stderr


@pytest.mark.parametrize("name", ["given", "not legal", "Inner"])
def test_protobuf_keeps_its_numbers_whatever_the_new_name(cli, name):
    source = proto("message T { message Inner {} reserved 2; string a = 7; Inner b = 3; bool c = 1; }")
    guide = {"fieldMappings": [{"sourceElementIds": ["T.a"], "targetElementIds": [f"T.{name}"]}], "drops": ["T.c"]}
    text = cli.convert("protobuf", source, "protobuf", "--guide", cli.write("guide.json", guide)).schema
    compile_proto(text)
    assert " = 7" in text and "b = 3;" in text and "reserved 2;" in text and "bool" not in text


CLIENT = record("Client", key=INTEGER, tags={"type": "array"})
REFUSED = [
    ({"fieldMapings": []}, None, "$.fieldMapings: Unknown key 'fieldMapings'", "Did you mean 'fieldMappings'?"),
    ({"fieldMappings": [mapping("PersonId", "a") | {"transform": "cast"}]}, None, "$.fieldMappings[0].transform: ", "Unknown key"),
    ({"drops": "PersonId"}, None, "$.drops: ", "Expected an array"),
    ({"drops": ["PersonId", "PersonNik"]}, None, "$.drops[1]: Unknown id", "Did you mean 'PersonNick'?"),
    ({"fieldMappings": [mapping("PersonId", "Client.kye")]}, CLIENT, "$.fieldMappings[0]: Unknown id", "The hint has no"),
    ({"fieldMappings": [mapping("PersonId", "a"), mapping("PersonNick", "a")]}, None, "$.fieldMappings[1]: ", "written twice"),
    ({"fieldMappings": [mapping("PersonId", "Person.last")]}, None, "$.fieldMappings[0]: ", "'PersonLast' is carried over"),
    ({"fieldMappings": [mapping("PersonId", "Client.key"), mapping("PersonLast", "ClientKey", "cast")]}, CLIENT, "$.fieldMappings[1]: ", "written twice"),
    ({"fieldMappings": [mapping("PersonId", "Client.tags", "cast")]}, CLIENT, "$.fieldMappings[0]: ", "The types do not connect"),
    ({"fieldMappings": [mapping("PersonFirst", "Client.key")]}, CLIENT, "$.fieldMappings[0]: ", "Use 'cast'."),
    ({"fieldMappings": [mapping("PersonId", "a b", "split")]}, None, "$.fieldMappings[0]: ", "The types do not connect"),
    ({"fieldMappings": [mapping("PersonFirst PersonLast", "a")]}, None, "$.fieldMappings[0]: ", "Wrong arity"),
    ({"fieldMappings": [mapping("PersonFirst", "a", "upper")]}, None, "$.fieldMappings[0]: ", "identity | cast | concat"),
    ({"fieldMappings": [mapping("PersonId", "a")], "drops": ["PersonId"]}, None, "$.drops[0]: ", "both mapped and dropped"),
    ({"fieldMappings": [mapping("Person", "a")]}, None, "$.fieldMappings[0]: ", "is a type"),
]


@pytest.mark.parametrize("guide, hint, path, cause", REFUSED, ids=[case[3] for case in REFUSED])
def test_a_bad_guide_is_refused_with_its_path(cli, guide, hint, path, cause):
    message = refusal(cli, hint=hint, guide=guide)
    assert message.startswith("guide.json:") and f"Could not produce a mapping plan: {path}" in message and cause in message


def test_a_type_that_is_still_used_cannot_be_dropped(cli):
    source = record("T", a={"$ref": "#/$defs/Used"}) | {"$defs": {"Used": record("Used", b=STRING)}}
    assert "'Used' is still needed by 'T.a'" in refusal(cli, source, guide={"drops": ["Used"]})
    assert convert(cli, source, guide={"drops": ["Used", "T.a"]}).paths("field-dropped") == ["T.a", "Used.b"]
