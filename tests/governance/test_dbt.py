"""What a manifest says: datasets, lineage, tests and contracts."""

import hashlib
import json

import pytest
from support.manifests import audit, catalog, changes, check, column, govern, manifest, model, run, source

ORDERS = model("orders", "id", "buyer", "state", "day")
BUYERS = model("buyers", "id")


def test_datasets_and_lineage(cli):
    resources = [
        source("orders"),
        model("rates", kind="seed"),
        model("history", kind="snapshot", reads=["source.shop.raw.orders"]),
        model("orders", reads=["seed.shop.rates", "snapshot.shop.history", "seed.shop.rates"]),
        model("off", config={"enabled": False}),
        model("hook", kind="operation", reads=["model.shop.orders"]),
        {"metric.shop.sales": {"depends_on": {"nodes": ["model.shop.orders", "metric.shop.sales"]}}},
    ]
    board = {"exposure.shop.board": {"depends_on": {"nodes": ["metric.shop.sales"]}}}
    result = govern(cli, manifest(*resources, board))
    assert (result["projectName"], result["datasetsAdded"], result["lineageEdgesAdded"]) == ("shop", 4, 4)
    assert changes(cli, manifest(*resources, board)) == []
    assert changes(cli, manifest(*resources)) == [("lineage-removed", "exposure.shop.board")]
    assert ("dataset-removed", "source.shop.raw.orders") in changes(cli, manifest(*resources[1:], board))


def test_an_old_manifest_names_its_project_by_a_digest(cli):
    installed = [model(name, package="audit") for name in "ab"]
    old = manifest(*installed, ORDERS, version=7, project_name=None, project_id=hashlib.md5(b"shop").hexdigest())
    assert govern(cli, old)["projectName"] == "shop"
    assert changes(cli, manifest(*installed, ORDERS)) == []


@pytest.mark.parametrize(
    "test, lost, gained",
    [
        (check("not_null", "orders", "buyer"), ("field-now-optional", "orders.buyer"), "field-now-required"),
        (check("not_null", "orders", '"buyer"'), ("field-now-optional", "orders.buyer"), "field-now-required"),
        (check("unique", "orders", "ID"), ("constraint-relaxed", "orders"), "constraint-tightened"),
        (check("accepted_values", "orders", "state", values=["new", "no"]), ("enum-constraint-removed", "orders.state"), "enum-narrowed"),
        (check("accepted_values", "orders", "state", values=[1, 2]), ("enum-constraint-removed", "orders.state"), "enum-narrowed"),
        (check("relationships", "orders", "buyer", to="ref('buyers')", field="id"), ("constraint-relaxed", "orders"), "constraint-tightened"),
        (check("dbt_utils.unique_combination_of_columns", "orders", combination_of_columns=["buyer", "day"]),
         ("constraint-relaxed", "orders"), "constraint-tightened"),
        (check("unique", "orders", "buyer || day"), ("definition-changed", "orders"), "definition-changed"),
        (check("accepted_values", "orders", "state", values="{{ var('states') }}"), ("definition-changed", "orders"), "definition-changed"),
        (check("dbt_utils.expression_is_true", "orders", expression="id > 0"), ("definition-changed", "orders"), "definition-changed"),
    ],
)  # fmt: skip
def test_a_test_is_a_constraint(cli, test, lost, gained):
    govern(cli, manifest(ORDERS, BUYERS, test))
    assert changes(cli, manifest(test, BUYERS, ORDERS)) == []
    assert changes(cli, manifest(ORDERS, BUYERS)) == [lost]
    (cli.folder / "coremodels.db").unlink()
    govern(cli, manifest(ORDERS, BUYERS))
    assert changes(cli, manifest(ORDERS, BUYERS, test)) == [(gained, lost[1])]


def test_accepted_values_are_compared_as_a_set(cli):
    def allowing(*lists):
        return manifest(model("orders", column("state", "text")), *(check("accepted_values", "orders", "state", values=one) for one in lists))

    govern(cli, allowing(["1", "2"]))
    assert changes(cli, allowing([2, 1, None])) == []
    assert changes(cli, allowing(["1", "2", "3"], [0, 1, 2])) == []
    assert changes(cli, allowing(["1", "2", "3"])) == [("enum-widened", "orders.state")]


def test_a_test_of_some_rows_is_no_constraint(cli):
    filtered = check("not_null", "orders", "buyer", where="day > '2020-01-01'")
    govern(cli, manifest(ORDERS, check("not_null", "orders", "buyer")))
    assert changes(cli, manifest(ORDERS, filtered)) == [("field-now-optional", "orders.buyer")]
    assert "only some rows" in audit(cli, manifest(ORDERS, filtered)).json["lossiness"][0]["explanation"]


def test_a_test_finds_its_source_version_or_package(cli):
    datasets = [source("orders", "id"), model("orders", "id", package="audit"), *(model("orders", "id", version=v, latest_version=2) for v in (1, 2))]
    calls = {
        'source("raw", "orders")': "source.shop.raw.orders.id",
        "ref('orders')": "orders.v2.id",
        "ref('orders', version='1')": "orders.v1.id",
        "ref( 'shop', 'orders', v=1 )": "orders.v1.id",
        "ref('audit', 'orders')": "model.audit.orders.id",
    }
    govern(cli, manifest(*datasets))
    for call, subject in calls.items():
        assert changes(cli, manifest(*datasets, check("not_null", call, "id"))) == [("field-now-required", subject)]


def test_a_contract_and_its_keys(cli):
    def orders(key="id", contract=True):
        keys = [{"type": "primary_key", "columns": [key]}]
        return model("orders", column("id", "int", "not_null"), column("code", "text", "not_null"), contract=contract, constraints=keys)

    govern(cli, manifest(orders()))
    on_column = model("orders", column("id", "int", "primary_key"), column("code", "text", "not_null"), contract=True)
    assert changes(cli, manifest(on_column, check("unique", "orders", "id"))) == []
    assert changes(cli, manifest(orders(key="code"))) == [("key-changed", "orders")]
    assert ("contract-removed", "orders") in changes(cli, manifest(orders(contract=False)))
    assert audit(cli, manifest(orders(contract=False))).status == 1


@pytest.mark.parametrize(
    "target",
    [
        {"to": "ref('buyers')", "to_columns": ["id"]},
        {"to": '"ci"."dev_ann"."buyers"', "to_columns": ["ID"]},
        {"to": "dw.prod.buyers", "to_columns": ["id"]},
        {"expression": "dev_ann.buyers (id)"},
    ],
)
def test_another_environment_is_no_drift(cli, target):
    def project(target, **place):
        buyer = column("buyer", "int", {"type": "foreign_key"} | target)
        return manifest(model("orders", buyer, contract=True, **place), model("buyers", "id", **place))

    prod = project({"to": "dw.prod.buyers", "to_columns": ["id"]})
    dev = project(target, database="ci", schema="dev_ann")
    govern(cli, prod)
    assert changes(cli, dev) == []
    assert audit(cli, dev).json["fingerprint"] == audit(cli, prod).json["fingerprint"]


def test_conformance(cli):
    project = manifest(
        model("keyed", "id", access="public"),
        check("unique", "keyed", "id"),
        model("signed", column("id", "int", "primary_key"), access="public", contract=True),
        model("bare", description=" "),
        model("rates", kind="seed", description=""),
    )
    govern(cli, project)
    assert [(one["severity"], one["code"], one["subject"]) for one in audit(cli, project).json["findings"]] == [
        ("Warning", "model-no-key-test", "model.shop.bare"),
        ("Warning", "public-model-no-contract", "model.shop.keyed"),
        ("Info", "model-no-description", "model.shop.bare"),
    ]


@pytest.mark.parametrize(
    "adapter, before, after, codes, status",
    [
        ("postgres", "varchar(3)", "VARCHAR(20)", ["constraint-relaxed"], 0),
        ("postgres", "decimal(6,2)", "DECIMAL(6, 2)", [], 0),
        ("postgres", "varchar(3)", "integer", ["field-type-drift"], 1),
        ("postgres", "int", "bigint", ["field-type-widened"], 0),
        ("postgres", "mood", "MOOD", [], 0),
        ("postgres", "mood", "colour", ["field-type-drift"], 1),
        ("snowflake", "integer", "NUMBER(38, 0)", [], 0),
        ("snowflake", "string", "varchar(16777216)", [], 0),
        ("bigquery", "struct<a int64,b string>", "STRUCT<a INT64, b STRING>", [], 0),
    ],
)
def test_types_are_compared_by_meaning(cli, adapter, before, after, codes, status):
    old, new = (manifest(model("orders", column("x", kind), contract=True), adapter_type=adapter) for kind in (before, after))
    govern(cli, old)
    assert ([code for code, _ in changes(cli, new)], audit(cli, new).status) == (codes, status)


def test_unknown_members_change_nothing(cli):
    plain = manifest(ORDERS)
    newer = plain | {"functions": {}, "macros": {"macro.p.x": {"config": {"meta": {}}, "supported_languages": ["javascript"]}}}
    govern(cli, plain)
    before, after = (audit(cli, one).json for one in (plain, newer))
    assert (after["fingerprint"], after["codes"]) == (before["fingerprint"], before["codes"])


def test_lineage_runs_through_an_ephemeral_model(cli):
    a = {"model.p.a": {"resource_type": "model", "name": "a"}}
    e = {"resource_type": "model", "name": "e", "relation_name": None, "config": {"materialized": "ephemeral"}}
    b = {"resource_type": "model", "name": "b"}
    chain = {"model.p.e": e | {"depends_on": {"nodes": ["model.p.a"]}}, "model.p.b": b | {"depends_on": {"nodes": ["model.p.e"]}}}
    govern(cli, manifest(a, chain, project_name=None))
    cut = audit(cli, manifest(a, {"model.p.e": e, "model.p.b": b}, project_name=None)).json["findings"]
    assert [one["detail"] for one in cut if one["code"] == "lineage-removed"] == ["model.p.e → model.p.b", "model.p.a → model.p.e"]


def test_a_test_of_what_is_gone_is_skipped_with_a_note(cli):
    metadata = {"name": "relationships", "kwargs": {"to": "ref('gone')", "field": "id", "column_name": "x"}}
    orphan = {"test.p.t": {"resource_type": "test", "test_metadata": metadata, "depends_on": {"nodes": []}}}
    result = govern(cli, manifest(ORDERS, orphan, check("relationships", "orders", "buyer", to="ref('gone')", field="id")))
    assert result["datasetsAdded"] == 1
    assert [note["explanation"] for note in result["lossiness"]] == [
        "The test is skipped: it is on no dataset of the manifest.",
        "The test is skipped: ref('gone') is not in the manifest.",
    ]


def test_a_finding_has_its_line(cli):
    govern(cli, manifest(model("orders", column("id", "int"))))
    (finding,) = (one for one in audit(cli, manifest(model("orders", column("id", "date")))).json["findings"] if one["section"] == "Drift")
    assert (cli.folder / "manifest.json").read_text().splitlines()[finding["line"] - 1].strip() == '"id": {'


@pytest.mark.parametrize(
    "artifacts, cause",
    [
        ([catalog(orders={"id": "int"})], "'catalog' file, given as the manifest"),
        ([manifest(ORDERS), manifest(ORDERS)], "'manifest' file, given as the catalog"),
        ([{"metadata": {"dbt_schema_version": "https://schemas.getdbt.com/dbt/run-results/v6.json"}}], "'run-results' file"),
        ([{"streams": []}], "no dbt manifest"),
        ([[]], "no dbt manifest"),
        ([manifest(ORDERS, version=4)], "The manifest is v4"),
        ([manifest() | {"nodes": None}], "no 'nodes'"),
        ([manifest() | {"nodes": []}], "'nodes' must be an object"),
        ([manifest({"model.shop.a": 1})], "'model.shop.a' must be an object"),
        ([manifest({"model.shop.a": {}})], "has no 'name'"),
        ([manifest(model("a", columns=["id"]))], "'columns' must be an object"),
        ([manifest(model("a", package="crm"), project_name="crm"), catalog(a={"id": "int"})], "another project"),
        ([json.dumps(manifest(ORDERS) | {"macros": {"m": {"sql": "x"}}})[:-1]], "not valid JSON"),
        ([json.dumps(manifest(ORDERS)) + "] [{}"], "not valid JSON"),
        ([json.dumps(manifest(ORDERS)) + ", {}"], "not valid JSON"),
        (["version: 2\nmodels: []\n"], "not valid JSON"),
    ],
)
def test_a_wrong_file_is_refused(cli, artifacts, cause):
    done = run(cli, "import", *artifacts)
    assert (done.status, cause in done.stdout + done.stderr) == (2, True), done
    assert not (cli.folder / "coremodels.db").exists()
