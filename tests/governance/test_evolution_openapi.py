"""`diff` on OpenAPI: what a client sends may only widen, and what it receives may only narrow."""

import json

import jsonschema
import pytest

from support.apis import (
    TEXT,
    above_info,
    body,
    both_ways,
    broken,
    description,
    diff,
    edited,
    enum,
    operation,
    record,
    ref,
    verdicts,
)
from support.mcp import Server
from support.repository import Repository

SHELF = {"name": "shelf", "in": "query", "schema": {"type": "array", "items": TEXT}}
LOANS = description(
    {
        "/loans/{id}": {
            "parameters": [{"name": "id", "in": "path", "required": True, "schema": TEXT}],
            "put": operation(
                takes=ref("Loan"),
                gives=ref("Loan"),
                operationId="renew",
                parameters=[SHELF, {"name": "days", "in": "query", "schema": {"type": "integer", "default": 7}}],
                security=[{"card": []}, {"staff": ["lend"]}],
            ),
            "delete": operation(deprecated=True, **{"x-sunset": "2999-01-01"}),
        }
    },
    Loan=record("isbn", isbn=TEXT, note=TEXT, state=enum("out", "back")),
) | {"servers": [{"url": "https://example.org/v1"}]}
LOANS["components"]["securitySchemes"] = {
    "card": {"type": "apiKey", "in": "header", "name": "X-Card"},
    "staff": {"type": "oauth2", "flows": {"password": {"tokenUrl": "https://example.org/t", "scopes": {"lend": ""}}}},
}
PUT = "paths /loans/{id} put"
RENEW = "PUT /loans/{id}"


@pytest.mark.parametrize(
    ("narrow", "wide"),
    [
        (record(a=enum("x")), record(a=enum("x", "y"))),
        (record("a", a=TEXT), record(a=TEXT)),
        (record(a=TEXT), record(a=TEXT | {"nullable": True})),
        (record(a={"type": "integer"}), record(a={"type": "number"})),
        (record(a=TEXT | {"maxLength": 3}), record(a=TEXT)),
        (record(a={"anyOf": [TEXT]}), record(a={"anyOf": [TEXT, {"type": "boolean"}]})),
        (record(a=ref("Tag")), record(a={"allOf": [ref("Tag")], "nullable": True})),
        (record(a=ref("Tag")), record(a={"type": "object", "allOf": [ref("Tag")], "nullable": True})),
    ],
)
def test_narrowing_breaks_the_sender_and_widening_the_receiver(cli, narrow, wide):
    narrow, wide = (both_ways(schema, Tag=record(name=TEXT)) for schema in (narrow, wide))
    for old, new, direction, use in [(wide, narrow, "request", "PUT /books"), (narrow, wide, "response", "GET /books")]:
        (finding,) = diff(cli, old, new)
        assert (finding["subject"], finding["direction"], finding["uses"]) == ("Book.a", direction, [use])


@pytest.mark.parametrize(
    ("path", "value", "expected"),
    [
        (PUT, None, [("Error", "operation-removed", RENEW)]),
        (f"{PUT} responses 200 content", None, [("Error", "operation-removed", f"{RENEW}.200.application/json")]),
        (f"{PUT} responses 201", {"description": "made"}, [("Warning", "field-added", f"{RENEW}.201")]),
        (f"{PUT} responses 404", {"description": "none"}, []),
        (f"{PUT} responses", {"2XX": {"description": "ok"} | body(ref("Loan"))}, []),
        (f"{PUT} requestBody content", {"application/*": {"schema": ref("Loan")}}, []),
        (f"{PUT} requestBody content", {"Application/JSON; charset=utf-8": {"schema": ref("Loan")}}, []),
        (f"{PUT} requestBody required", True, [("Error", "field-now-required", f"{RENEW}.body")]),
        (f"{PUT} parameters #0", None, [("Warning", "field-removed", f"{RENEW}.parameters.shelf")]),
        (f"{PUT} parameters #0 in", "cookie", [("Error", "definition-changed", f"{RENEW}.parameters.shelf")]),
        (f"{PUT} parameters #0 explode", False, [("Error", "definition-changed", f"{RENEW}.parameters.shelf")]),
        (f"{PUT} parameters #1 explode", False, []),
        (f"{PUT} parameters #1 schema default", 9, [("Warning", "definition-changed", f"{RENEW}.parameters.days")]),
        (f"{PUT} parameters #1 schema type", "string", []),
        (f"{PUT} security #0", None, [("Error", "security-tightened", RENEW)]),
        (f"{PUT} security #1 staff", ["lend", "waive"], [("Error", "security-tightened", RENEW)]),
        (f"{PUT} security", [], []),
        ("components securitySchemes card name", "X-Pass", [("Error", "security-tightened", RENEW)]),
        ("components securitySchemes card name", "x-card", []),
        (f"{PUT} operationId", "extend", [("Warning", "definition-changed", RENEW)]),
        (f"{PUT} servers", [{"url": "https://example.org/v2"}], [("Warning", "definition-changed", RENEW)]),
        (f"{PUT} tags", ["loans"], []),
        (f"{PUT} x-owner", "desk", []),
        (f"{PUT} paramters", [SHELF], [("Error", "not-compared", RENEW)]),
        ("paths /loans/{id} delete x-sunset", "2998-01-01", [("Error", "definition-changed", "DELETE /loans/{id}")]),
        ("paths /loans/{id} delete x-sunset", "3000-01-01", []),
        ("components schemas Loan properties note", None, [("Warning", "field-removed", "Loan.note")]),
        ("components schemas Loan properties note x-extensible-enum", ["a"], []),
        ("components schemas Loan properties due", TEXT, []),
        ("components schemas Loan properties isbn writeOnly", True, [("Error", "field-removed", "Loan.isbn")]),
        ("components schemas Loan properties isbn readOnly", True, [("Warning", "field-removed", "Loan.isbn")]),
    ],
)
def test_each_change_has_its_verdict(cli, path, value, expected):
    assert verdicts(cli, LOANS, edited(LOANS, path, value)) == expected


def test_only_the_lasting_fields_of_a_form_keep_their_style(cli):
    def with_form(**styles):
        form = {"schema": record(**dict.fromkeys(styles, record(a=TEXT)))}
        form["encoding"] = {name: {"style": style} for name, style in styles.items()}
        return edited(LOANS, f"{PUT} requestBody content", {"application/x-www-form-urlencoded": form})

    assert verdicts(cli, with_form(one="deepObject"), with_form(one="deepObject", two="deepObject")) == []
    assert broken(cli, with_form(one="deepObject"), with_form(one="form")) == {"request"}


def test_an_import_adds_new_operations_though_they_have_no_type(cli):
    def audit(*paths):
        name = cli.write("api.json", description({path: {"get": operation()} for path in paths}))
        return [finding["subject"] for finding in above_info(cli("audit", "schema", name, "--format", "json"))]

    for paths in (["/a"], ["/a", "/b"]):
        audit(*paths)
        assert cli("import", "schema", "api.json").status == 0
    assert (audit("/a", "/b"), audit("/a")) == ([], ["GET /b"])


def test_no_name_that_is_not_on_the_wire_is_a_change(cli):
    text = json.dumps(LOANS).replace("Loan", "Lending").replace("{id}", "{key}").replace('"id"', '"key"')
    assert verdicts(cli, LOANS, text.replace('"card"', '"member"')) == []
    first, second = record(a=TEXT), record(b={"type": "integer"})
    old = both_ways(record(x=ref("A"), y=ref("B")), A=first, B=second)
    assert verdicts(cli, old, both_ways(record(x=ref("B"), y=ref("A")), B=first, A=second)) == []


def test_an_operation_may_go_once_its_sunset_has_passed(cli):
    old = edited(LOANS, "paths /loans/{id} delete x-sunset", "2001-01-01")
    new = edited(LOANS, "paths /loans/{id} delete")
    assert verdicts(cli, old, new) == []
    assert (
        broken(cli, LOANS, new) == broken(cli, edited(old, "paths /loans/{id} delete deprecated"), new) == {"request"}
    )


def test_a_field_goes_only_its_own_way(cli):
    def with_state(mark, *values):
        return both_ways(record(state=ref("State")), State=enum(*values) | {mark: True})

    assert broken(cli, with_state("readOnly", "a", "b"), with_state("readOnly", "a")) == set()
    assert broken(cli, with_state("writeOnly", "a"), with_state("writeOnly", "a", "b")) == set()
    assert broken(cli, with_state("readOnly", "a"), with_state("readOnly", "a", "b")) == {"response"}
    given = record("id", id=TEXT | {"readOnly": True})
    assert broken(cli, both_ways(record(x=TEXT)), both_ways(edited(given, "properties x", TEXT))) == set()
    assert broken(cli, both_ways(given), both_ways(record("id", id=TEXT))) == {"request"}


def test_a_base_is_judged_within_the_whole_and_told_once(cli):
    def with_base(base, own):
        document = both_ways({"allOf": [ref("Item"), own]}, Item=base, Map={"allOf": [ref("Item"), own]})
        return edited(document, "paths /maps", {"get": operation(gives=ref("Map"))})

    old = with_base(record("id", "at", id=TEXT, at=TEXT), record(name=TEXT))
    assert verdicts(cli, old, with_base(record("id", id=TEXT), record("at", name=TEXT, at=TEXT))) == []
    (finding,) = diff(cli, old, with_base(record("id", id=TEXT), record(name=TEXT)))
    assert (finding["subject"], finding["uses"]) == ("Item.at", ["GET /books", "GET /maps"])


@pytest.mark.parametrize("is_listed", [False, True])
def test_a_discriminator_puts_names_on_the_wire(cli, is_listed):
    def with_kinds(*kinds, pages=TEXT, **mapping):
        base = record("kind", kind=TEXT) | {"discriminator": {"propertyName": "kind", "mapping": mapping}}
        heirs = {kind: {"allOf": [ref("Book"), record(pages=pages)]} for kind in kinds}
        return both_ways(base | ({"oneOf": [ref(kind) for kind in kinds]} if is_listed else {}), **heirs)

    old = with_kinds("Novel", "Atlas")
    assert broken(cli, old, with_kinds("Atlas", "Novel")) == set()
    assert broken(cli, old, with_kinds("Novel", "Atlas", "Comic")) == {"response"}
    assert broken(cli, old, with_kinds("Novel")) == {"request"}
    assert broken(cli, old, with_kinds("Story", "Atlas")) == {"request", "response"}
    assert broken(cli, old, with_kinds("Novel", "Atlas", pages=TEXT | {"maxLength": 4})) == {"request"}
    assert verdicts(cli, with_kinds("Novel", n="Novel"), with_kinds("Story", n="#/components/schemas/Story")) == []


def test_a_callback_goes_the_other_way_and_may_be_its_own(cli):
    def with_states(*values):
        call = {"{$request.body#/url}": {"post": operation(takes=record(state=enum(*values)))}}
        again = {"due": {"$ref": "#/components/callbacks/Due"}}
        document = description({"/watch": {"post": operation(callbacks=again)}})
        return edited(document, "components callbacks", {"Due": call}), again

    (old, again), (new, _) = with_states("a"), with_states("a", "b")
    assert (broken(cli, old, new), broken(cli, new, old)) == ({"response"}, set())
    twice = edited(old, "paths /watch post callbacks late", new["components"]["callbacks"]["Due"])
    assert broken(cli, twice, edited(twice, "paths /watch post callbacks late")) == {"response"}
    looped = edited(old, "components callbacks Due {$request.body#/url} post callbacks", again)
    assert verdicts(cli, looped, looped) == []


def test_a_type_that_many_operations_use_is_one_finding_with_an_example(cli):
    def with_limit(limit):
        paths = {f"/shelves/{at}": {"put": operation(takes=ref("Book"))} for at in range(1000)}
        return description(paths, Book=record("title", title=TEXT | {"maxLength": limit}))

    old, new = with_limit(9), with_limit(5)
    (finding,) = diff(cli, old, new)
    assert (finding["subject"], len(finding["uses"]), finding["usesTruncated"]) == ("Book.title", 100, True)
    example = finding["example"]["value"]
    is_valid = [
        jsonschema.Draft7Validator(one["components"]["schemas"]["Book"]).is_valid(example) for one in (old, new)
    ]
    assert is_valid == [True, False]


def test_a_type_that_no_operation_uses_is_a_warning_at_most(cli):
    old, new = (description({}, Spare=record(code=kind)) for kind in (TEXT, {"type": "boolean"}))
    assert verdicts(cli, old, new) == [("Warning", "field-type-drift", "Spare.code")]


@pytest.mark.parametrize("address", ["#/components/schemas/Lost", "lost.yaml", "https://example.invalid/a.json"])
@pytest.mark.parametrize(
    "path", [f"{PUT} parameters #0", f"{PUT} responses 200", "components schemas Loan", "paths /x"]
)
def test_a_reference_that_leads_nowhere_is_not_green(cli, path, address):
    document = edited(LOANS, path, {"$ref": address})
    (finding,) = diff(cli, document, document)
    assert (finding["severity"], finding["code"], finding["after"]) == ("Error", "not-compared", address)
    assert address in (cli.folder / "new.json").read_text().splitlines()[finding["line"] - 1]


def test_a_reference_cannot_leave_the_allowed_folders(cli):
    cli.write("private/book.json", record(secret=TEXT))
    name = cli.write("open/api.json", both_ways({"$ref": "../private/book.json"}))
    with Server(cli, "--allow-dir", "open") as server:
        result = server("diff_schemas", oldPath=name, newPath=name)
    assert [finding["code"] for finding in result["findings"]] == ["not-compared"]
    assert "secret" not in json.dumps(result)


def test_the_parts_of_a_description_are_judged_through_it_alone(cli):
    cli.write("api/openapi.json", description({"/books": {"$ref": "paths/books.json"}}))
    cli.write("api/paths/books.json", {"get": operation(gives={"$ref": "../schemas/Book.json"})})
    cli.write("api/schemas/Book.json", record(state=enum("in", "out")))
    Repository(cli).commit()
    assert cli("import", "schema", "api").status == 0
    for values, expected in [(["in"], []), (["in", "out", "lost"], [("Book.state", "api/schemas/Book.json")])]:
        cli.write("api/schemas/Book.json", record(state=enum(*values)))
        for command in (["diff", "--against", "HEAD"], ["audit", "schema"]):
            found = above_info(cli(*command, "api", "--format", "json"))
            assert [(finding["subject"], finding["file"]) for finding in found] == expected


@pytest.mark.parametrize("graph", ["graph.db", "graph.jsonl"])
@pytest.mark.parametrize("has_other_formats", [False, True])
def test_a_description_is_governed_with_its_operations(cli, graph, has_other_formats):
    def run(*arguments):
        return cli(*arguments, "--graph", graph, "--format", "json")

    def audit():
        return [finding["subject"] for finding in above_info(run("audit", "schema", "api"))]

    if has_other_formats:
        cli.write("api/row.schema.json", record(n={"type": "integer"}) | {"title": "Row"})
    cli.write("api/loans.json", LOANS)
    assert run("import", "schema", "api").status == 0
    assert audit() == []
    new = edited(edited(LOANS, "paths /loans/{id} delete"), f"{PUT} security #0")
    cli.write("api/loans.json", new)
    assert audit() == ["DELETE /loans/{id}", RENEW]
    assert run("accept", "schema", "api", "--subject", RENEW, "--reason", "Cards are gone").status == 0
    assert audit() == ["DELETE /loans/{id}"]
    if has_other_formats:
        cli.write("api/row.schema.json", record(n=TEXT) | {"title": "Row"})
        assert audit() == ["DELETE /loans/{id}", "Row.n"]


def test_a_baseline_that_took_version_2_for_a_json_schema_still_holds(cli):
    reply = {"200": {"description": "ok", "schema": {"$ref": "#/definitions/Book"}}}
    old = {
        "swagger": "2.0",
        "info": {"title": "Library", "version": "1"},
        "paths": {"/a": {"get": {"responses": reply}}},
    }
    old["definitions"] = {"Book": record(title=TEXT | {"x-nullable": True})}
    assert cli("import", "schema", cli.write("api.json", old), "--from", "jsonschema").status == 0
    assert above_info(cli("audit", "schema", "api.json", "--format", "json")) == []
    found = above_info(cli("audit", "schema", cli.write("api.json", edited(old, "paths /a")), "--format", "json"))
    assert [finding["code"] for finding in found] == ["operation-removed"]
