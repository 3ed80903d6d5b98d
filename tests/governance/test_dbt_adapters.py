"""A column's type is read in the dialect of the manifest's adapter."""

import pytest

from support.manifests import changes, column, govern, manifest, model

DRIFT = [("field-type-drift", "orders.a")]


def typed(adapter, kind):
    return manifest(model("orders", column("a", kind), contract=True), adapter_type=adapter)


@pytest.mark.parametrize(
    ("adapter", "old", "new", "found"),
    [
        ("bigquery", "int", "int64", []),
        ("bigquery", "timestamp", "datetime", DRIFT),
        ("postgres", "timestamp", "timestamp without time zone", []),
        ("redshift", "int8", "bigint", []),
        ("clickhouse", "bigint", "int8", [("field-type-narrowed", "orders.a")]),
        ("clickhouse", "LowCardinality(String)", "String", []),
        ("spark", "timestamp", "timestamp_ltz", []),
        ("duckdb", "varchar(9)", "text", []),
        ("snowflake", "int", "number(38,0)", []),
    ],
)
def test_types_are_the_adapters(cli, adapter, old, new, found):
    govern(cli, typed(adapter, old))
    assert changes(cli, typed(adapter, new)) == found
