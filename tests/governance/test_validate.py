"""`validate`: what it says of a document, and python-jsonschema's verdict on seeded ones."""

import json
import random

import jsonschema
import pytest
from support.generate import NAMES, VALUES, Generator
from support.product import record

LINE = record("Line", ["sku", "qty"], sku={"type": "string"}, qty={"type": "integer", "minimum": 1})
ORDER = record("Order", ["id"], id={"type": "integer"}, lines={"type": "array", "items": LINE}, **{"unit price": {"type": "number"}})


def validate(cli, schema, text):
    assert cli("import", "schema", cli.write("schema.json", schema), "--from", "jsonschema").status == 0
    return cli("validate", cli.write("data.json", text), "--type", schema["title"], "--format", "json")


def verdicts(cli, schema, texts):
    run = validate(cli, schema, "\n".join(texts) + "\n")
    assert run.status in (0, 1), run.stderr
    assert run.json["errorCount"] == len(run.json["errors"])
    faulty = {error["line"] for error in run.json["errors"]}
    return [line not in faulty for line in range(1, len(texts) + 1)]


def some_value(seeded, schema, root, depth=4):
    """A value that follows the schema loosely, so that some are valid and some nearly so."""
    if not isinstance(schema, dict) or depth == 0 or seeded.random() < 0.1:
        return seeded.choice(VALUES)
    if "$ref" in schema:
        return some_value(seeded, root["$defs"].get(schema["$ref"].rpartition("/")[2], root), root, depth - 1)
    if "properties" in schema:
        names = [name for name in schema["properties"] if name in schema["required"] or seeded.random() < 0.4]
        names += seeded.sample([*NAMES, "x-a"], seeded.random() < 0.2)
        return {name: some_value(seeded, schema["properties"].get(name), root, depth - 1) for name in names}
    for keyword in ("oneOf", "anyOf", "allOf"):
        if keyword in schema:
            return some_value(seeded, seeded.choice(schema[keyword]), root, depth - 1)
    if schema.get("type") == "array":
        return [some_value(seeded, schema.get("items", schema.get("contains")), root, depth - 1) for _ in range(seeded.randrange(3))]
    typical = {"string": ["on", "a-b", "too long"], "integer": [0, 7, 8], "number": [-1.5], "boolean": [True], "object": [{}]}
    return seeded.choice(schema.get("enum") or typical.get(str(schema.get("type")), VALUES))


def for_both(schema):
    """Without `format`, which only one of the two asserts, and with a pattern in a spelling that Python takes."""
    return json.loads(json.dumps(schema).replace('"format"', '"x-format"').replace("w-.", "w.-"))


def test_seeded_documents_get_the_verdict_of_python_jsonschema(tmp_path, cli):
    seen = []
    for seed in range(40):
        schema = for_both(Generator(seed).document())
        seeded = random.Random(seed)
        documents = [some_value(seeded, schema, schema) for _ in range(40)]
        try:
            expected = [jsonschema.Draft202012Validator(schema).is_valid(document) for document in documents]
        except RecursionError:  # the schema is defined by itself alone
            continue
        cli.folder = tmp_path / str(seed)
        assert verdicts(cli, schema, [json.dumps(document) for document in documents]) == expected, seed
        seen += expected
    assert min(seen.count(True), seen.count(False)) > 200


def test_each_error_has_its_path_and_line(cli):
    run = validate(cli, ORDER, '{\n"lines": [{"sku": "a", "qty": 1},\n{"sku": 7, "qty": 0, "qyt": 2}],\n"unit price": "1"}')
    assert run.status == 1
    assert [(error["line"], error["path"], error["message"]) for error in run.json["errors"]] == [
        (1, "$", 'The required field "id" is missing.'),
        (3, "$.lines[1].sku", "Expected string, but found 7."),
        (3, "$.lines[1].qty", "Expected at least 1, but found 0."),
        (3, "$.lines[1].qyt", "The field \"qyt\" is not allowed. Did you mean 'qty'?"),
        (4, '$["unit price"]', 'Expected number, but found "1".'),
    ]


def test_an_error_is_found_inside_the_only_branch_of_its_type(cli):
    run = validate(cli, record("R", line={"anyOf": [{"type": "null"}, LINE]}), '{"line": {"sku": "a", "qty": 0}}')
    assert [error["path"] for error in run.json["errors"]] == ["$.line.qty"]


@pytest.mark.parametrize(
    ("schema", "valid", "invalid"),
    [
        ({"multipleOf": 0.01}, ["19.99", "1e300", "0"], ["19.991", "1e-300"]),
        ({"multipleOf": 7}, [str(7 * 10**40 + 7), "-14.0"], [str(7 * 10**40 + 1), "1e99"]),
        ({"maximum": 2**64}, [str(2**64)], [str(2**64 + 1)]),
        ({"type": "integer", "format": "int8"}, ["-128", "127.0"], ["128", "1.5"]),
        ({"enum": [1, {"a": [2], "b": None}]}, ["1.0", '{"b": null, "a": [2e0]}'], ["true", '"1"']),
        ({"uniqueItems": True}, ["[1, true]"], ["[1, 1.0]"]),
        ({"maxLength": 2}, ['"😀é"'], ['"abc"']),
        ({"type": "string", "format": "date"}, ['"2024-02-29"'], ['"2023-02-29"', '"2024-2-9"']),
        ({"type": "string", "format": "time"}, ['"23:59:60Z"', '"09:30:00.1234567891+01:00"'], ['"09:30:00"', '"09:30:60Z"', '"09:30:00+24:00"']),
        ({"type": "string", "format": "date-time"}, ['"2024-01-31t09:30:00z"'], ['"2024-01-31 09:30:00Z"', '"2024-01-31"']),
        ({"type": "string", "format": "uuid"}, ['"123E4567-e89b-12d3-a456-426614174000"'], ['"123e4567e89b12d3a456426614174000"']),
        ({"pattern": r"^[\w-.]+$"}, ['"a-b.c"'], [r'"a\n"', '"é"', '"a/b"']),
        ({"pattern": r"^\p{Letter}\s\u0061\uD83D\uDE00[^]$"}, [r'"é\u00a0a😀\n"'], [r'"1 a😀\n"']),
        ({"pattern": r"^(?!x)(.)\1[.a.]$"}, ['"bb."'], ['"xx."', '"bc."']),
        ({"contains": {"const": 1}, "maxContains": 1}, ["[1, 2]"], ["[2]", "[1, 1]"]),
        ({"if": {"required": ["a"]}, "then": {"required": ["b"]}, "dependentRequired": {"c": ["d"]}}, ['{"a": 1, "b": 1}'], ['{"a": 1}', '{"c": 1}']),
        ({"anyOf": [{"properties": {"a": {"type": "integer"}}}, {}], "unevaluatedProperties": False}, ['{"a": 1}'], ['{"a": ""}', '{"b": 1}']),
        ({"propertyNames": {"maxLength": 1}}, ['{"a": 1, "b": 1}'], ['{"a": 1, "bc": 1}']),
    ],
)  # fmt: skip
def test_keywords_are_exact(cli, schema, valid, invalid):
    texts = [f'{{"v": {text}}}' for text in valid + invalid]
    assert verdicts(cli, record("R", v=schema), texts) == [True] * len(valid) + [False] * len(invalid)


def test_a_definition_that_the_type_does_not_use_does_not_take_the_others_away(cli):
    schema = record("R", v={"$ref": "#/$defs/Used"}) | {"$defs": {"Used": {"type": "string"}, "Spare": {"type": "integer"}}}
    assert verdicts(cli, schema, ['{"v": "a"}', '{"v": 1}']) == [True, False]


def test_what_the_conversion_loses_is_said_to_be_unchecked(cli):
    schema = record("R", v={"$ref": "absent.json"}) | {"$schema": "http://json-schema.org/draft-07/schema#"}
    run = validate(cli, schema, '{"v": 1}')
    assert [(loss["code"], loss["path"]) for loss in run.json["lossiness"]] == [("type-unresolved", "R.v")]
    assert "Not checked" in cli("validate", "data.json", "--type", "R").stdout


def test_shared_alternatives_do_not_multiply_the_work(cli):
    levels = {f"L{n}": {"allOf": [{"$ref": f"#/$defs/L{n + 1}"}], "anyOf": [{"$ref": f"#/$defs/L{n + 1}"}] * 2} for n in range(60)}
    schema = record("R", v={"$ref": "#/$defs/L0"}) | {"$defs": levels | {"L60": {"minimum": 1}}}
    assert verdicts(cli, schema, ['{"v": 1}', '{"v": 0}']) == [True, False]


@pytest.mark.parametrize(
    ("schema", "value", "cause"),
    [
        ({"not": {"pattern": "^(a+)+$"}}, '"' + "a" * 50 + '!"', "match limit exceeded"),
        ({"pattern": "(a"}, '"a"', "missing closing parenthesis"),
        ({"$ref": "absent.json"}, "1", "absent.json"),
        ({"$ref": "#"}, '{"v": ' * 900 + "{}" + "}" * 900, "Nested deeper than the limit"),
    ],
    ids=["runaway", "malformed", "unresolved", "deep"],
)
def test_what_cannot_be_checked_has_no_verdict(cli, schema, value, cause):
    run = validate(cli, record("R", v=schema), f'{{"v": {value}}}')
    assert run.status == 2
    assert cause in run.stdout + run.stderr
