"""The JSON of `bq show`."""

import pytest

from support.oracles import validator
from support.product import proto

FIELDS = [
    {"name": "id", "type": "INT64", "mode": "REQUIRED", "description": "The event"},
    {
        "name": "cost",
        "type": "BIGNUMERIC",
        "mode": "NULLABLE",
        "precision": "5",
        "scale": "2",
        "defaultValueExpression": "0",
    },
    {"name": "mail", "type": "STRING", "mode": "NULLABLE", "maxLength": "9", "policyTags": {"names": ["pii"]}},
    {"name": "during", "type": "RANGE", "mode": "NULLABLE", "rangeElementType": {"type": "DATE"}},
    {
        "name": "items",
        "type": "RECORD",
        "mode": "REPEATED",
        "fields": [{"name": "sku", "type": "STRING", "mode": "REQUIRED"}],
    },
]
RESOURCE = {
    "kind": "bigquery#table",
    "numRows": "7",
    "tableReference": {"projectId": "p", "datasetId": "shop", "tableId": "events"},
    "schema": {"fields": FIELDS},
    "tableConstraints": {"primaryKey": {"columns": ["id"]}},
    "clustering": {"fields": ["id"]},
}


def transform(cli, name, content, *options):
    run = cli("transform", cli.write(name, content), *options, "--format", "json")
    assert run.status == 0, run.stderr
    return run.json


@pytest.mark.parametrize("document", [FIELDS, RESOURCE, [RESOURCE]])
def test_it_is_told_by_its_content_and_comes_back_whole(cli, document):
    result = transform(cli, "events.json", document, "--to", "bigquery-schema")
    assert (result["schema"], result["lossiness"]) == (document, [])


def test_modes_and_sizes(cli):
    result = transform(cli, "events.json", FIELDS, "--to", "jsonschema")
    takes = validator(result["schema"]).is_valid
    assert takes({"id": 2**40, "items": [{"sku": "a"}]})
    assert not any(map(takes, [{}, {"id": 1, "items": [{}]}, {"id": 1, "mail": "0123456789"}, {"id": 1, "cost": 1000}]))
    assert {loss["path"] for loss in result["lossiness"]} >= {"events.mail", "events.during"}


def test_rows_that_come_are_no_change(cli):
    cli.write("old.json", RESOURCE)
    cli.write("new.json", RESOURCE | {"numRows": "8"})
    assert cli("diff", "old.json", "new.json", "--format", "json").json["findings"] == []


def test_one_table_is_its_fields_and_several_are_resources(cli):
    message = proto("message Event { uint64 id = 1; map<string, bool> flags = 2; }")
    fields = transform(cli, "a.proto", message, "--to", "bigquery-schema")["schema"]
    assert fields[0] == {"name": "id", "type": "NUMERIC", "mode": "REQUIRED", "precision": "20", "scale": "0"}
    assert (fields[1]["mode"], [member["name"] for member in fields[1]["fields"]]) == ("REPEATED", ["key", "value"])
    script = "CREATE TABLE a (id bigserial PRIMARY KEY); CREATE TABLE b (a_id bigint REFERENCES a);"
    result = transform(cli, "a.sql", script, "--to", "bigquery-schema")
    assert result["schema"][1]["tableConstraints"]["foreignKeys"][0]["referencedTable"] == {"tableId": "a"}
    assert [loss["path"] for loss in result["lossiness"] if loss["code"] == "key-dropped"] == ["a", "b"]


@pytest.mark.parametrize(
    ("field", "cause"),
    [
        ({"name": "a", "type": "STRNG"}, "STRING"),
        ({"type": "DATE"}, "'name'"),
        ({"name": "a", "type": "DATE", "mode": "MANY"}, "REPEATED"),
    ],
)
def test_a_wrong_field_is_located(cli, field, cause):
    run = cli("transform", cli.write("t.json", [field]), "--from", "bigquery-schema", "--to", "avro")
    assert run.status == 2 and "t.json:" in run.stderr and cause in run.stderr
