"""Changes that leave a vendor's list of fields as it was, through `diff` of two artifacts."""

import pytest

from support.models import Document, drift
from support.product import Cli


def connection(config: Document | None = None, **more: object) -> Document:
    stream = {"name": "users", "jsonSchema": {"properties": {"id": {"type": "integer"}, "mail": {"type": "string"}}}}
    settings = {"destinationSyncMode": "append_dedup", "primaryKey": [["id"]]} | (config or {})
    return {
        "name": "crm",
        "status": "active",
        "prefix": "crm_",
        "syncCatalog": {"streams": [{"stream": stream, "config": settings}]},
    } | more


def mapped(kind: str, **settings: str) -> Document:
    return connection({"mappers": [{"type": kind, "mapperConfiguration": settings}]})


def compare(cli: Cli, old: Document | str, new: Document | str, *options: str) -> list[tuple[str, str]]:
    return drift(cli("diff", cli.write("old", old), cli.write("new", new), *options, "--format", "json").json)


MAPPED = [("definition-changed", "users"), ("field-removed", "users.mail")]


@pytest.mark.parametrize(
    ("changed", "expected"),
    [
        (connection(name="hourly"), []),
        (connection(breakingChange=True), [("not-compared", "crm")]),
        (connection(status="deprecated"), [("not-compared", "crm")]),
        (connection(status="inactive"), [("check-skipped", "crm")]),
        (connection(prefix=""), [("dataset-removed", "users")]),
        (connection(namespaceDefinition="customformat", namespaceFormat="raw"), [("dataset-removed", "users")]),
        (connection({"destinationSyncMode": "append"}), [("constraint-relaxed", "users")]),
        (mapped("field-renaming", originalFieldName="mail", newFieldName="contact"), MAPPED),
        (mapped("field-filtering", targetField="mail"), MAPPED),
        (mapped("encryption", targetField="mail"), MAPPED),
        (mapped("hashing", targetField="mail", fieldNameSuffix=""), MAPPED),
    ],
)
def test_airbyte(cli: Cli, changed: Document, expected: list[tuple[str, str]]) -> None:
    assert compare(cli, connection(), changed) == expected


def test_airflow(cli: Cli) -> None:
    def dags(**more: object) -> Document:
        return {"dags": [{"dag_id": "load"} | more]}

    def datasets(name: str, *producers: str) -> str:
        row = {"uri": "s3://a", "producing_tasks": [{"dag_id": one} for one in producers], "consuming_dags": []}
        return "datasets=" + cli.write(name, {"datasets": [row]})

    assert compare(cli, dags(), dags(has_import_errors=True)) == [("not-compared", "load")]
    fed, orphaned = datasets("fed.json", "load"), datasets("orphaned.json")
    assert ("dataset-removed", "s3://a") in compare(cli, dags(), dags(), "--old", fed, "--new", orphaned)
    assert compare(cli, dags(), dags(), "--old", orphaned, "--new", orphaned) == []


def test_snowflake(cli: Cli) -> None:
    head = "TABLE_CATALOG,TABLE_SCHEMA,TABLE_NAME,COLUMN_NAME,DATA_TYPE\nD,S,T,A,TEXT\n"
    assert compare(cli, head + "D,S,T,B,TEXT\n", head) == [("field-removed", "D.S.T.B")]


def test_further_artifacts_need_a_vendor(cli: Cli) -> None:
    schema = cli.write("a.sql", "CREATE TABLE a (b int);")
    assert "artifacts of a vendor" in cli("diff", schema, schema, "--old", "catalog=x.json").stderr
