import json

import pytest
from support.catalogs import audit, catalog, changes, govern, stream

STRING = {"type": "string"}
INTEGER = {"type": "integer"}
INSTANT = {"type": "string", "format": "date-time"}


def nested(**properties):
    return {"type": "object", "properties": properties}


def listed(items):
    return {"type": "array", "items": items}


FIELD_CHANGES = [
    (STRING, INTEGER, "field-type-drift", 1),
    (STRING, INSTANT, "field-type-drift", 1),
    (STRING, {}, "field-type-drift", 1),
    (STRING, {"type": ["string", "integer"]}, "field-type-drift", 1),
    (STRING, STRING | {"airbyte_type": "integer"}, "definition-changed", 0),
    (INSTANT, INSTANT | {"airbyte_type": "timestamp_without_timezone"}, "field-type-drift", 1),
    (listed(STRING), listed(INTEGER), "field-type-drift", 1),
    (nested(a=STRING), {"type": "object"}, "field-type-drift", 1),
    ({"type": "number"}, INTEGER, "field-type-narrowed", 0),
    (INTEGER, {"type": "number"}, "field-type-widened", 0),
    (INTEGER, INTEGER | {"format": "int32"}, "field-type-narrowed", 0),
    ({"type": ["string", "integer"]}, STRING, "field-type-narrowed", 0),
    (STRING, {"type": ["null", "string"]}, "field-now-optional", 1),
    (listed(STRING), listed({"type": ["null", "string"]}), "field-now-optional", 1),
    ({"type": ["null", "string"]}, STRING, "field-now-required", 0),
    ({"enum": ["a"]}, {"enum": ["a", "b"]}, "enum-widened", 1),
    ({"enum": [1]}, {"enum": [1, 2]}, "enum-widened", 1),
    ({"enum": ["a"]}, STRING, "enum-constraint-removed", 1),
    ({"enum": ["a", "b"]}, {"const": "a"}, "enum-narrowed", 0),
    (STRING | {"maxLength": 5}, STRING | {"maxLength": 9}, "constraint-relaxed", 0),
    (STRING | {"format": "email"}, STRING, "constraint-relaxed", 0),
    (INTEGER | {"minimum": 0}, INTEGER | {"exclusiveMinimum": 0}, "constraint-tightened", 0),
    (STRING, STRING | {"pattern": "^a"}, "constraint-tightened", 0),
    (nested(a=STRING), nested(a=STRING) | {"additionalProperties": False}, "constraint-tightened", 0),
    (STRING | {"not": {"const": "a"}}, STRING | {"not": {"const": "b"}}, "definition-changed", 0),
    ({"type": "int"}, {"type": "text"}, "field-type-drift", 1),
    ({"$ref": "a.json"}, {"$ref": "b.json"}, "field-type-drift", 1),
]


@pytest.mark.parametrize("before, after, code, status", FIELD_CHANGES, ids=json.dumps)
def test_a_changed_field(cli, before, after, code, status):
    govern(cli, catalog(stream(f=before)))
    run = audit(cli, catalog(stream(f=after)))
    assert (changes(run), run.status) == ([(code, "users.f")], status)
    assert run.json["driftedObjects"] == ["users.f"]
    assert run.json["fingerprint"] != audit(cli, catalog(stream(f=before))).json["fingerprint"]


RESPELLINGS = [
    ({"type": ["null", "string"]}, {"type": ["string", "null"]}),
    ({"type": ["null", "string"]}, {"anyOf": [STRING, {"type": "null"}]}),
    ({"type": ["integer", "string"]}, {"oneOf": [STRING, INTEGER]}),
    (INTEGER, {"airbyte_type": "integer", "type": "number"}),
    (INSTANT, INSTANT | {"airbyte_type": "timestamp_with_timezone"}),
    (INSTANT, {"$ref": "WellKnownTypes.json#/definitions/TimestampWithTimezone"}),
    (STRING, {"type": ["string"], "description": "New words.", "x-new": 1, "format": None}),
    ({"enum": ["a", "b"]}, {"type": "string", "enum": ["b", "a"]}),
    (listed(STRING), listed([STRING])),
    (nested(a=STRING, b=INTEGER), {"properties": {"b": INTEGER, "a": STRING}, "additionalProperties": True}),
    (nested(a=STRING, b=INTEGER), {"allOf": [nested(a=STRING), nested(b=INTEGER)]}),
    (INTEGER | {"maximum": 10}, INTEGER | {"maximum": 10.0}),
]


@pytest.mark.parametrize("before, after", RESPELLINGS, ids=json.dumps)
def test_a_respelling_is_no_drift_and_has_the_same_fingerprint(cli, before, after):
    govern(cli, catalog(stream(f=before), stream("other")))
    run = audit(cli, catalog(stream("other"), dict(reversed(stream(f=after).items()))))
    assert (changes(run), run.status) == ([], 0)
    assert run.json["fingerprint"] == cli("status", "airbyte", "--format", "json").json["state"]["sourceFingerprint"]


def test_a_list_of_objects_is_one_field_with_its_own_below_it(cli):
    def order(**properties):
        return catalog({"name": "o", "json_schema": {"properties": {"rows": {"type": ["array", "null"], "items": {"type": ["object", "null"], "properties": properties}}}}})

    govern(cli, order(n=INTEGER, m=STRING))
    same = audit(cli, order(n=INTEGER, m=STRING))
    assert changes(same) == [] and same.json["metrics"]["Fields governed"] == "1 / 1"
    assert changes(audit(cli, order(n=INTEGER))) == [("field-removed", "o.rows.m")]


def test_a_recursive_schema_is_compared_to_its_end(cli):
    def tree(label):
        return catalog(stream(label=label, kids=listed({"$ref": "#"})))

    govern(cli, tree(STRING))
    assert changes(audit(cli, tree(STRING))) == []
    assert changes(audit(cli, tree(INTEGER))) == [("field-type-drift", "users.label")]


def test_a_likely_rename_is_named(cli):
    govern(cli, catalog(stream(mail=STRING), stream("logs", line=STRING)))
    run = audit(cli, catalog(stream(email=STRING, city=STRING), stream("log", line=STRING)))
    assert run.status == 1
    assert [(finding["code"], finding["detail"]) for finding in run.json["findings"][:2]] == [
        ("dataset-removed", "Possibly renamed to 'log'."),
        ("field-removed", "Possibly renamed to 'email'."),
    ]
    assert run.json["codes"] == {"dataset-removed": 1, "dataset-unmapped": 1, "field-removed": 1, "field-unmapped": 2}


def test_keys_are_sets_of_paths(cli):
    govern(cli, catalog(stream(key=[["a"], ["b"]])))
    assert changes(audit(cli, catalog(stream(key=[["b"], ["a"]])))) == []
    for key in ([["a", "b"]], [["a"]], []):
        run = audit(cli, catalog(stream(key=key)))
        assert (changes(run), run.status) == ([("key-changed", "users")], 1)


def test_a_key_may_move_in_either_half_of_a_configured_stream(cli):
    def configured(source_key, chosen):
        return catalog({"stream": stream(key=source_key), "primary_key": chosen})

    govern(cli, configured([["id"]], [["id"]]))
    assert changes(audit(cli, configured([], [["id"]]))) == []
    assert changes(audit(cli, configured([["id"]], [["other"]]))) == [("key-changed", "users")]
    assert changes(audit(cli, configured([["other"]], [["id"]]))) == [("key-changed", "users")]


def test_a_moved_cursor_is_a_warning(cli):
    govern(cli, catalog(stream()))
    assert changes(audit(cli, catalog(stream() | {"default_cursor_field": "id"}))) == []
    run = audit(cli, catalog(stream(cursor=["seen"])))
    assert (changes(run), run.status) == ([("cursor-changed", "users")], 0)


def test_presence_is_governed(cli):
    required = stream()
    required["json_schema"]["required"] = ["id"]
    govern(cli, catalog(required))
    assert changes(audit(cli, catalog(stream()))) == [("field-now-optional", "users.id")]


@pytest.mark.parametrize("schema", [{}, None, {"type": "object"}, {"properties": {}}])
def test_no_schema_proves_no_removal_and_is_not_fine(cli, schema):
    govern(cli, catalog(stream()))
    run = audit(cli, catalog(stream() | {"json_schema": schema}))
    assert (changes(run), run.status) == ([("schema-missing", "users")], 1)


def test_names_with_dots_are_quoted_and_namespaces_tell_streams_apart(cli):
    govern(cli, catalog(stream("a.b", **{'x"*': STRING}), stream("b") | {"namespace": "a"}))
    assert changes(audit(cli, catalog(stream("a.b")))) == [("field-removed", '"a.b"."x""*"'), ("dataset-removed", "a.b")]
