"""OpenAPI as a source and as a target."""

import json
import subprocess

import pytest

from support import outside
from support.apis import TEXT, body, both_ways, description, edited, enum, operation, record, ref, verdicts
from support.oracles import compile_proto, parse_avro, validator
from support.product import proto

VERSION_2 = {
    "swagger": "2.0",
    "info": {"title": "Library", "version": "1"},
    "host": "example.org",
    "basePath": "/v1",
    "schemes": ["https"],
    "security": [{"staff": ["lend"]}],
    "securityDefinitions": {
        "staff": {"type": "oauth2", "flow": "application", "tokenUrl": "https://example.org/t", "scopes": {"lend": ""}}
    },
    "paths": {
        "/books/{id}": {
            "parameters": [{"name": "id", "in": "path", "required": True, "type": "integer", "description": "Its key"}],
            "put": {
                "parameters": [
                    {"name": "tags", "in": "query", "type": "array", "items": enum("a"), "collectionFormat": "pipes"},
                    {"name": "book", "in": "body", "required": True, "schema": {"$ref": "#/definitions/Page«Book»"}},
                ],
                "responses": {"204": {"description": "ok", "headers": {"X-Left": {"type": "integer"}}}},
            },
            "post": {
                "operationId": "addCover",
                "parameters": [{"name": "cover", "in": "formData", "type": "file", "required": True}],
                "responses": {"200": {"description": "ok", "schema": record(size={"type": "integer"})}},
            },
        }
    },
    "definitions": {
        "Page«Book»": record(price={"type": "number", "minimum": 0, "exclusiveMinimum": True, "x-nullable": True})
    },
}
RICH = record(
    "id",
    id={"type": ["integer", "string", "null"]},
    pair={"type": "array", "prefixItems": [TEXT], "items": False},
    kind={"const": "book"},
    rest={"type": "array"},
    next={"anyOf": [{"$ref": "#"}, {"type": "null"}]},
) | {"title": "Book", "if": {"required": ["kind"]}, "then": {"required": ["pair"]}}


def convert(cli, name, content, target, *options):
    run = cli("transform", cli.write(name, content), "--to", target, "--format", "json", *options)
    assert run.status == 0, run.stdout
    return run.json["schema"], [(loss["code"], loss["path"]) for loss in run.json["lossiness"]]


def test_named_schemas_and_inline_bodies_are_types(cli):
    paths = {"/books": {"post": operation(takes=record(isbn=TEXT), gives=ref("Book"), operationId="addBook")}}
    paths["/shelves/{id}"] = {"get": operation(gives=record(rows={"type": "integer"}))}
    source = description(paths, Book=record("title", title=TEXT | {"nullable": True}))
    schema, ledger = convert(cli, "api.json", source, "avro")
    parse_avro(schema)
    assert {kind["name"] for kind in schema} == {"Book", "AddBookRequest", "GetShelvesIdResponse"}
    assert [path for code, path in ledger if code == "service-dropped"] == ["POST /books", "GET /shelves/{id}"]
    compile_proto(convert(cli, "api.json", source, "protobuf")[0])


def test_json_schema_gets_its_own_keywords(cli):
    book = record(title=TEXT | {"nullable": True, "readOnly": True}) | {"not": {"required": ["draft"]}}
    schema, _ = convert(cli, "api.json", both_ways(book), "jsonschema")
    assert [validator(schema).is_valid(one) for one in ({"title": None}, {"title": 1}, {"draft": 1})] == [
        True,
        False,
        False,
    ]
    assert schema["properties"]["title"]["readOnly"] is True


@pytest.mark.parametrize("source", [VERSION_2, both_ways(record(a=TEXT | {"nullable": True, "x-ui": 1}))])
def test_to_itself_it_is_the_whole_document(cli, source):
    assert convert(cli, "api.json", source, "openapi") == (source, [])


@pytest.mark.parametrize("version", ["3.0", "3.1"])
def test_another_version_describes_the_same_service(cli, version):
    written, ledger = convert(cli, "api.json", VERSION_2, "openapi", "--target-version", version)
    assert written["openapi"].startswith(version) and ledger == [("name-changed", "Page«Book»")]
    assert written["servers"] == [{"url": "https://example.org/v1"}]
    assert written["paths"]["/books/{id}"]["put"]["parameters"][0]["description"] == "Its key"
    assert verdicts(cli, VERSION_2, written) == verdicts(cli, written, VERSION_2) == []


def test_a_plan_is_applied_and_not_passed_over(cli):
    source = both_ways(record(title=TEXT), Spare=record(code=TEXT))
    written, _ = convert(cli, "api.json", source, "openapi", "--root", "Book")
    assert list(written["components"]["schemas"]) == ["Book"] and list(written["paths"]["/books"]) == ["put", "get"]


def test_version_3_0_has_a_record_of_what_it_cannot_say(cli):
    assert convert(cli, "book.json", RICH, "openapi")[1] == []
    written, ledger = convert(cli, "book.json", RICH, "openapi", "--target-version", "3.0")
    assert {path for _, path in ledger} == {"Book", "Book.pair"}
    fields = written["components"]["schemas"]["Book"]["properties"]
    assert fields["next"] == {"allOf": [ref("Book")], "nullable": True}
    assert (fields["kind"], fields["rest"]) == (enum("book"), {"type": "array", "items": {}})


def test_a_default_that_its_schema_refuses_is_left_out(cli):
    source = record(a={"type": "integer", "default": None}, b=enum("x") | {"default": "x"}) | {"title": "T"}
    written, ledger = convert(cli, "t.json", source, "openapi")
    assert [field.get("default", "none") for field in written["components"]["schemas"]["T"]["properties"].values()] == [
        "none",
        "x",
    ]
    assert ledger == [("default-dropped", "T.a")]


def test_each_output_passes_the_validator(cli):
    program = outside.folder("COREMODELS_OPENAPI_BIN") / "openapi-spec-validator"
    message = proto("message M { map<int32, bytes> at = 1; oneof o { M m = 2; double d = 3; } }")
    names = [
        cli.write(f"{name}-{version}.json", convert(cli, name, source, "openapi", "--target-version", version)[0])
        for name, source in [("book.json", RICH), ("api.json", VERSION_2), ("m.proto", message)]
        for version in ("3.0", "3.1")
    ]
    done = subprocess.run([program, *names], cwd=cli.folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_file_as_people_save_it_is_the_same(cli):
    text = "\ufeffopenapi: 3.0\ninfo: {title: Library, version: 1}\npaths:\n  /books:\n    get:\n      responses:\n"
    text += f"        200: {json.dumps(body(TEXT))}\n"
    cli.write("api.yml", text.replace("\n", "\r\n"))
    clean = cli.write("api.json", description({"/books": {"get": operation(gives=TEXT)}}))
    assert cli("diff", "api.yml", clean, "--fail-on", "info").status == 0


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        ("openapi", "4.0.0", "OpenAPI 4.0.0 is not known."),
        ("paths /books get", "list", "An operation must be an object, not a string."),
        ("paths /books get parameters", {"name": "a"}, "'parameters' must be an array, not an object."),
    ],
)
def test_a_fault_is_located(cli, path, value, message):
    run = cli("transform", cli.write("api.json", edited(both_ways(TEXT), path, value)), "--to", "avro")
    assert run.status == 2 and message in run.stderr and "api.json:" in run.stderr


def test_version_3_1_implies_no_type_and_no_null(cli):
    fields = {"a": {"properties": {"b": {}}}, "c": {"enum": [1, []]}, "d": {"items": {"type": "string"}}}
    schemas = {"T": {"type": "object", "properties": fields}}
    source = cli.write("api.json", {"openapi": "3.1.0", "info": {"title": "t"}, "components": {"schemas": schemas}})
    written = cli("transform", source, "--to", "jsonschema", "--root", "T").json["properties"]
    assert (written["a"], written["c"]["enum"], written["d"]) == (fields["a"], [1, []], fields["d"])
