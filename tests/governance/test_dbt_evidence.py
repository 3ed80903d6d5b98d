"""What a manifest, a catalog and a contract each can prove of a column."""

import pytest
from support.manifests import audit, catalog, changes, check, column, govern, manifest, model

SKIPPED = ("check-skipped", "shop")
REMOVED = ("field-removed", "orders.note")
FULL = catalog(orders={"id": "integer", "note": "text"})
SHORT = catalog(orders={"id": "integer"})


def documented(*columns, tests=(), **more):
    return manifest(model("orders", *columns), *tests, **more)


def contracted(**types):
    return manifest(model("orders", *(column(name, kind) for name, kind in types.items()), contract=True))


BOTH = contracted(id="int", note="text")
CASES = {
    "no longer documented": ([documented("id", "note")], [documented("id")], [SKIPPED]),
    "no catalog now": ([documented("id"), FULL], [documented("id")], [SKIPPED]),
    "not in the catalog now": ([documented("id"), FULL], [documented("id"), catalog(other={"id": "int"})], [SKIPPED]),
    "no column in the catalog now": ([documented("id"), FULL], [documented("id"), catalog(orders={})], [SKIPPED]),
    "no catalog before": ([documented("id")], [documented("id"), FULL], [("field-unmapped", "orders.note")]),
    "gone from the catalog": ([documented("id"), FULL], [documented("id"), SHORT], [REMOVED]),
    "gone but still documented": ([documented("id", "note"), FULL], [documented("id", "note"), SHORT], [REMOVED]),
    "documented and then gone": ([documented("id", "note")], [documented("id"), SHORT], [REMOVED]),
    "gone from the contract": ([BOTH], [contracted(id="int")], [REMOVED]),
    "gone from the contract, old catalog": ([BOTH, FULL], [contracted(id="int"), FULL], [REMOVED]),
    "gone from the contract, no catalog": ([BOTH, FULL], [contracted(id="int")], [SKIPPED, REMOVED]),
    "in the contract, not built": ([BOTH, FULL], [BOTH, SHORT], [REMOVED]),
    "left out of a new contract": ([documented("id", "note")], [contracted(id="int")], [("constraint-tightened", "orders"), REMOVED]),
    "type no longer documented": ([documented(column("id", "int"))], [documented("id")], [SKIPPED]),
    "type now documented": ([documented("id")], [documented(column("id", "int"))], []),
    "documented type changed": ([documented(column("id", "int"))], [documented(column("id", "date"))], [("field-type-drift", "orders.id")]),
    "documented loosely, no catalog now": ([documented(column("id", "numeric")), SHORT], [documented(column("id", "numeric"))], [SKIPPED]),
    "documented loosely, no catalog before": ([documented(column("id", "numeric"))], [documented(column("id", "numeric")), SHORT], []),
    "documented type changed, no catalog now": (
        [documented(column("id", "int")), SHORT], [documented(column("id", "date"))], [SKIPPED, ("field-type-drift", "orders.id")]),
    "built type changed": (
        [documented(column("id", "int")), SHORT], [documented(column("id", "int")), catalog(orders={"id": "text"})],
        [("field-type-drift", "orders.id")]),
    "a new contract changes the type": (
        [documented("id"), SHORT], [contracted(id="text")], [SKIPPED, ("constraint-tightened", "orders"), ("field-type-drift", "orders.id")]),
    "built against the contract": (
        [contracted(id="int"), SHORT], [contracted(id="int"), catalog(orders={"id": "text"})], [("definition-changed", "orders.id")]),
    "tests go with the documentation": (
        [documented("id", "note", tests=[check("not_null", "orders", "note"), check("accepted_values", "orders", "note", values=["a"])])],
        [documented("id")], [SKIPPED, ("enum-constraint-removed", "orders.note"), ("field-now-optional", "orders.note")]),
    "named only by a test, and then gone": (
        [manifest(model("orders"), model("lines"), check("relationships", "lines", "id", to="ref('orders')", field="note"))],
        [manifest(model("orders"), model("lines"), check("relationships", "lines", "id", to="ref('orders')", field="note")), SHORT],
        [REMOVED, ("field-unmapped", "orders.id")]),
    "fields of a structure that the catalog does not open": (
        [documented("id", "note", "note.text")], [documented("id", "note", "note.text"), FULL], []),
    "a field of a structure is gone": (
        [documented("note.a"), catalog(orders={"note": "struct", "note.a": "text", "note.b": "text"})],
        [documented("note.a"), catalog(orders={"note": "struct", "note.b": "text"})], [("field-removed", 'orders."note.a"')]),
}  # fmt: skip


@pytest.mark.parametrize("before, after, expected", CASES.values(), ids=CASES)
def test_what_proves_a_change(cli, before, after, expected):
    govern(cli, *before)
    assert changes(cli, *before) == []
    assert changes(cli, *after) == expected


@pytest.mark.parametrize("values, kind", [(["1", "2"], "integer"), ([1, 2], "text"), (["2020-01-01"], "date"), (["a"], "varchar(3)")])
def test_accepted_values_hold_with_and_without_a_type(cli, values, kind):
    def project(values):
        return documented("id", tests=[check("accepted_values", "orders", "id", values=values)])

    built = catalog(orders={"id": kind})
    govern(cli, project(values))
    assert changes(cli, project(values), built) == []
    govern(cli, project(values), built)
    assert changes(cli, project(values), built) == []
    assert changes(cli, project(values)) == [SKIPPED]
    assert changes(cli, project([*values, "3"])) == [SKIPPED, ("enum-widened", "orders.id")]


def test_a_later_import_learns_from_the_catalog_and_the_documentation(cli):
    govern(cli, documented("id"))
    project = documented("id", "day", tests=[check("not_null", "orders", "day")])
    assert changes(cli, project) == [("field-unmapped", "orders.day")]
    built = catalog(orders={"id": "integer", "day": "date", "note": "text"})
    assert govern(cli, project, built)["fieldsAdded"] == 2
    assert changes(cli, project, built) == []
    assert changes(cli, project, catalog(orders={"id": "text", "day": "date"})) == [REMOVED, ("field-type-drift", "orders.id")]


def test_snowflake_names_match_in_any_case(cli):
    project = documented("OrderId", tests=[check("unique", "orders", "ORDERID")], adapter_type="snowflake")
    built = catalog(orders={"ORDERID": "NUMBER", "NOTE": "TEXT", "A": "TEXT", "a": "DATE"})
    govern(cli, project, built)
    assert changes(cli, project) == [SKIPPED]
    assert changes(cli, project, catalog(orders={"ORDERID": "NUMBER", "A": "TEXT", "a": "DATE"})) == [REMOVED]


@pytest.mark.parametrize("adapter, status", [("postgres", 1), ("bigquery", 0)])
def test_only_two_catalogs_prove_a_change_of_case(cli, adapter, status):
    project = documented("userid", tests=[check("unique", "orders", "userid")], adapter_type=adapter)
    govern(cli, project, catalog(orders={"userId": "text"}))
    assert changes(cli, project) == [SKIPPED]
    assert audit(cli, project, catalog(orders={"userid": "text"})).status == status
