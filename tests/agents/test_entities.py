import json
import re
from pathlib import Path

import jsonschema
import pytest
from support.catalogs import catalog, govern, stream

TEXT = {"type": "string"}
LONG = "é" * 300


@pytest.fixture
def execute(cli, viewer):
    users = stream(email=TEXT | {"description": "Where the Café writes"}, bio=TEXT | {"description": LONG}, state=TEXT | {"enum": ["on", "off"]})
    govern(cli, catalog(users, stream("orders", total={"type": "number"}), stream("events", key=())))
    return lambda entity, action, params=None, **more: viewer("airbyte__execute", entity=entity, action=action, params=params, **more)


def subjects(page):
    return " ".join(row["subject"] for row in page["data"])


@pytest.mark.parametrize(
    "entity, condition, found",
    [
        ("datasets", {"eq": {"name": "users"}}, "users"),
        ("datasets", {"neq": {"name": "users"}}, "orders events"),
        ("datasets", {"eq": {"primaryKey": None}}, "events"),
        ("datasets", {"gt": {"fieldCount": 2}}, "users"),
        ("datasets", {"gte": {"fieldCount": 2}, "lt": {"fieldCount": 10}}, "users orders"),
        ("datasets", {"lte": {"fieldCount": 1.0}}, "events"),
        ("datasets", {"in": {"name": ["events", "orders"]}}, "orders events"),
        ("datasets", {"any": {"fields": {"eq": {"name": "total"}}}}, "orders"),
        ("datasets", {"eq": {"fields.name": "bio"}}, "users"),
        ("datasets", {"not": {"or": [{"eq": {"name": "users"}}, {"contains": {"primaryKey": "id"}}]}}, "events"),
        ("fields", {"and": [{"like": {"subject": "%ERS.%"}}, {"like": {"name": "i%d"}}]}, "users.id orders.id"),
        ("fields", {"fuzzy": {"description": "writes cafe"}}, "users.email"),
        ("fields", {"fuzzy": {"description": "writes letters"}}, ""),
        ("fields", {"keyword": {"description": "writes letters"}}, "users.email"),
        ("fields", {"contains": {"values": "off"}}, "users.state"),
        ("findings", {"eq": {"code": "stream-no-primary-key"}}, "events"),
    ],
)
def test_filters(execute, entity, condition, found):
    assert subjects(execute(entity, "search", {"query": {"filter": condition}})) == found


def test_sorted_pages_make_the_whole(execute):
    params, seen = {"query": json.dumps({"sort": [{"name": "desc"}, {"dataset": "asc"}]}), "limit": 2}, []
    while not seen or seen[-1]["meta"]["has_more"]:
        seen.append(execute("fields", "search", json.dumps(params | {"cursor": seen[-1]["meta"]["cursor"] if seen else None})))
    assert " ".join(map(subjects, seen)) == "orders.total users.state events.id orders.id users.id users.email users.bio"
    assert subjects(execute("fields", "list", {"dataset": "orders"})) == "orders.id orders.total"


def test_selection(execute):
    orders = {"id": "orders"}
    wanted = {"name": "orders", "fields": [{"name": "id"}, {"name": "total"}]}
    assert execute("datasets", "get", orders, select_fields=["name", "fields.name"], exclude_fields=["name"]) == wanted
    assert execute("datasets", "list", select_fields='["name", "fields.name"]')["data"][1] == wanted
    assert execute("datasets", "search", {"fields": [["name"], ["fields", "name"]]})["data"][1] == wanted
    rest = execute("datasets", "get", orders, exclude_fields=["mixins", "fields.id"])
    assert "mixins" not in rest and "id" in rest and [("id" in field, field["required"]) for field in rest["fields"]][1] == (False, False)
    assert "fields" not in execute("datasets", "list")["data"][0]


def test_truncation(execute):
    query = {"query": {"filter": {"eq": {"name": "bio"}}}}
    (row,) = execute("fields", "search", query)["data"]
    assert row["description"].startswith("é" * 200 + "…") and "`get`" in row["description"]
    assert execute("fields", "search", query, skip_truncation=True)["data"][0]["description"] == LONG
    assert execute("fields", "get", {"id": row["id"]})["description"] == LONG


@pytest.mark.parametrize(
    "arguments, said",
    [
        ({"entity": "rows"}, "Use: datasets | fields | lineage | findings"),
        ({"entity": "fields", "action": "download"}, "Use: list | get | search."),
        ({"select_fields": ["nmae"]}, "Known fields: id, kind, subject, name"),
        ({"exclude_fields": ["fields.nmae"]}, "Unknown field 'fields.nmae'"),
        ({"params": {"limti": 1}}, "Did you mean 'limit'"),
        ({"params": {"cursor": "x"}}, "cursor"),
        ({"projectName": "other"}, "airbyte:other has not been imported"),
        ({"action": "get"}, "needs params.id"),
        ({"action": "get", "params": {"id": "nope"}}, "No record"),
        ({"action": "search", "params": {"query": {"filter": {"name": "users"}}}}, "Unknown filter operator 'name'"),
        ({"action": "search", "params": {"query": {"filter": {"in": {"name": "users"}}}}}, "takes a list"),
        ({"action": "search", "params": {"query": {"sort": [{"size": "asc"}]}}}, "Unknown field 'size'"),
    ],
)
def test_refusals(execute, viewer, arguments, said):
    assert said in viewer.refusal("airbyte__execute", **{"entity": "datasets", "action": "list"} | arguments)


def test_downloads(cli, execute):
    for entity, params, command, extension in (
        ("datasets", {"subject": "users", "format": "avro"}, "export --to avro --node users", "avsc"),
        ("findings", {"format": "sarif"}, "reaudit airbyte --format sarif", "sarif"),
    ):
        saved = execute(entity, "download", params)["download"]
        path = Path(saved["file_path"])
        assert path.parent == cli.folder / "home/.local/share/coremodels/downloads" and re.fullmatch(f"{entity}_[0-9a-f]{{12}}.{extension}", path.name)
        assert path.read_text() == cli(*command.split()).stdout and saved["size_bytes"] == path.stat().st_size
        assert saved["message"] == f"File downloaded and saved to: {path} ({saved['size_bytes']:,} bytes)." and saved["entity"] == entity


def test_several_estates_of_a_vendor(cli, execute, viewer):
    assert cli("import", "airbyte:crm", cli.write("crm.json", catalog(stream()))).status == 0
    assert subjects(execute("datasets", "list")) == "users orders events users"
    assert "airbyte:crm" in viewer.refusal("airbyte__execute", entity="datasets", action="get", params={"subject": "users"})
    assert execute("datasets", "get", {"subject": "users"}, projectName="crm")["fieldCount"] == 1


@pytest.mark.parametrize("vendor", ["airbyte", "airflow", "snowflake", "dbt"])
def test_records_are_as_described(demo, viewer, vendor):
    entities = viewer(vendor + "__connector_info")["entities"]
    assert [entity["entity_name"] for entity in entities] == ["datasets", "fields", "lineage", "findings"]
    for entity in entities:
        name = entity["entity_name"]
        schema = viewer(vendor + "__entity_schema", entity=name) | {"additionalProperties": False}
        rows = viewer(vendor + "__execute", entity=name, action="list")["data"]
        assert (rows or name == "findings") and list(entity["parameters"]) == entity["available_actions"]
        for row in rows[:3]:
            jsonschema.validate(viewer(vendor + "__execute", entity=name, action="get", params={"id": row["id"]}), schema)
