"""`diff CONTRACT TABLE`: the table is held to what the contract asks for in the table's dialect."""

import pytest

VENDORS = ["postgres", "mysql", "sqlserver", "sqlite", "duckdb", "snowflake", "bigquery", "databricks", "clickhouse"]
CONTRACT = """
apiVersion: v3.1.0
kind: DataContract
id: shipments
version: 1.0.0
status: active
schema:
  - name: Shipments
    physicalName: shipments_v1
    properties:
      - {name: id, logicalType: integer, required: true, primaryKey: true, logicalTypeOptions: {minimum: 1}}
      - {name: carrier, logicalType: string, physicalType: VARCHAR(20), required: true}
      - {name: sent, physicalName: sent_at, logicalType: timestamp, physicalType: TIMESTAMP}
      - {name: place, logicalType: object, properties: [{name: city, logicalType: string}]}
"""
TABLES = {
    "snowflake": """create or replace TABLE DB.SHOP.SHIPMENTS_V1 cluster by (ID)(ID NUMBER(38,0) NOT NULL,
        CARRIER VARCHAR(20) NOT NULL, SENT_AT TIMESTAMP_NTZ(9), PLACE OBJECT(city VARCHAR(16777216)),
        primary key (ID));""",
    "bigquery": """CREATE TABLE `p.shop.shipments_v1` (id INT64 NOT NULL,
        carrier STRING(20) NOT NULL, sent_at TIMESTAMP,
        place STRUCT<city STRING>, PRIMARY KEY (id) NOT ENFORCED) PARTITION BY DATE(sent_at);""",
    "duckdb": """CREATE TABLE shipments_v1(id BIGINT PRIMARY KEY, carrier VARCHAR NOT NULL, sent_at TIMESTAMP,
        place STRUCT(city VARCHAR), CHECK((id >= 1)));""",
}


def findings(cli, *arguments):
    found = cli("diff", *arguments, "--format", "json").json["findings"]
    return [(one["severity"], one["subject"].lower()) for one in found]


@pytest.mark.parametrize("vendor", VENDORS)
def test_a_contract_equals_its_own_tables(cli, vendor):
    cli.write("table.sql", cli.convert("odcs", CONTRACT, vendor).schema)
    assert findings(cli, "input.yaml", "table.sql", "--source-vendor", vendor) == []
    assert findings(cli, "table.sql", "input.yaml", "--source-vendor", vendor) == []


@pytest.mark.parametrize("vendor", TABLES)
@pytest.mark.parametrize(
    ("was", "now", "column"),
    [
        ("", "", None),
        (" NOT NULL, sent", ", sent", "carrier"),
        ("city", "town", "place.city"),
        ("sent_at ", "went ", "sent_at"),
    ],
)
def test_the_table_is_red_at_the_column_that_drifted(cli, vendor, was, now, column):
    table = TABLES[vendor].replace(was, now).replace(was.upper(), now.upper())
    found = findings(cli, cli.write("c.odcs.yaml", CONTRACT), cli.write("table.sql", table), "--source-vendor", vendor)
    assert [subject for severity, subject in found if severity != "Info"] == [f"shipments_v1.{column}"] * bool(column)


def test_what_the_dialect_cannot_hold_is_in_the_ledger(cli):
    run = cli("diff", cli.write("c.odcs.yaml", CONTRACT), cli.write("t.sql", TABLES["bigquery"]), "--format", "json")
    assert run.status == 0 and "bound-dropped" in [loss["code"] for loss in run.json["lossiness"]]


def test_a_finding_points_into_the_contract(cli):
    cli.write("c.odcs.yaml", CONTRACT.replace("VARCHAR(20)", "VARCHAR(10)"))
    (found,) = cli("diff", cli.write("t.sql", TABLES["bigquery"]), "c.odcs.yaml", "--format", "json").json["findings"]
    assert (found["file"], found["line"]) == ("c.odcs.yaml", 12)


def test_against_the_fields_that_bq_shows(cli):
    fields = cli("transform", cli.write("c.odcs.yaml", CONTRACT), "--to", "bigquery-schema").json
    assert findings(cli, "c.odcs.yaml", cli.write("fields.json", fields)) == []
    assert findings(cli, "c.odcs.yaml", cli.write("fields.json", fields[:-1])) == [("Error", "fields.place")]
