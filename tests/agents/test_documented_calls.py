"""The reference examples as tool calls, with their keys and messages."""

import json

import pytest
from support import outside
from support.anthropic import message, mock_api
from support.mcp import Server

PROJECT = "b0f4e1c27a9d4f6e8b1c3d5a7e9f0a2b"
NO_HINT = "Could not produce a mapping plan: inference: The inference resolver requires a target IR to match against."


def example(name):
    return (outside.folder("COREMODELS_EXAMPLES") / name).read_text()


def straight(kind, text, target="sql", **more):
    return {"graphProjectId": "0123456789abcdef" * 2, "sourceFormat": kind, "sourceSchema": text, "targetFormat": target,
            "targetHintFormat": kind, "targetHintSchema": text, "mappingKind": "inferred"} | more  # fmt: skip


def records(ledger, among=None):
    """With `among`, only the documented ones: a ledger has more."""
    found = [{key: record[key] for key in ("kind", "path", "explanation")} for record in ledger]
    return [record for record in found if among is None or record in among]


@pytest.fixture
def project(cli):
    assert cli("project", "create", "shop", "--id", PROJECT).status == 0


def test_proto3_to_postgres_and_avro_and_back(viewer):
    source, ledger = example("device_reading.proto"), json.loads(example("device_reading.portable.ledger.json"))
    table = viewer("transform_schema", **straight("protobuf", source, vendor="postgres", style="portable"))
    assert list(table) == ["success", "schema", "plan", "lossiness"]
    assert (table["schema"], records(table["lossiness"], ledger)) == (example("device_reading.portable.postgres.sql"), ledger)
    avro = viewer("transform_schema", **straight("proto", source, "avro", style="portable"))
    assert (avro["schema"], records(avro["lossiness"], ledger)) == (json.loads(example("device_reading.portable.avsc")), ledger)
    assert "string device_id = 1;" in viewer("transform_schema", **straight("avro", json.dumps(avro["schema"]), "protobuf"))["schema"]


def test_linkml_to_postgres_and_mysql_and_its_plan_again(viewer):
    source = example("product_catalog.yaml")
    result = viewer("transform_schema", **straight("linkml", source, vendor="postgres", style="portable"))
    assert (result["schema"], result["plan"]) == (example("product_catalog.portable.postgres.sql"), json.loads(example("product_catalog.plan.json")))
    ledger = json.loads(example("product_catalog.portable.ledger.json"))
    assert records(result["lossiness"], ledger) == ledger
    mysql = viewer("transform_schema", **straight("linkml", source, vendor="mysql", style="portable"))
    assert "ENUM(" in mysql["schema"] and "ConstraintRelaxation" not in {record["kind"] for record in mysql["lossiness"] if "Availability" in record["path"]}
    replayed = viewer("transform_schema", sourceFormat="linkml", sourceSchema=source, targetFormat="sql", style="portable", plan=json.dumps(result["plan"]))
    assert replayed["schema"] == result["schema"]


@pytest.mark.parametrize(
    "kind, text, cause",
    [
        ("protobuf", 'syntax = "proto4";', '$: The syntax "proto4" is not known. Use: proto2 | proto3.'),
        ("protobuf", 'syntax = "proto3"; message M { required int32 a = 1; }', "$: 'required' fields are proto2; proto3 has none."),
        ("protobuf", 'syntax = "proto3"; message M { int32 a = 1 }', "$: Expected ';' but found '}'."),
        ("linkml", "a: [", "The document is not valid YAML: "),
        ("linkml", "a: b", "The document is valid YAML but is not a LinkML schema (none of id, name, prefixes, classes, slots, or enums is present)."),
    ],
)
def test_a_source_that_cannot_be_decoded(viewer, kind, text, cause):
    said, place = (block["text"] for block in viewer.result("transform_schema", straight(kind, text))["content"])
    assert said.startswith("Could not decode the source schema: ") and cause in said and place.startswith("At <sourceSchema>:")


def test_the_mapping_kinds(cli, viewer):
    call = straight("protobuf", 'syntax = "proto3"; message M { int32 a = 1; int32 b = 2; }', "avro", vendor="mysql", synapseOrg="ignored")
    bare = call | {"targetHintFormat": None, "targetHintSchema": None, "mappingKind": None}
    assert viewer.refusal("transform_schema", **bare) == NO_HINT
    assert viewer.refusal("transform_schema", **call | {"mappingKind": "x"}) == "Unknown mappingKind 'x'. Use: inferred | explicit | ai."
    assert "dorps" in viewer.refusal("transform_schema", **call | {"mappingKind": "explicit", "guide": '{"dorps": []}'})
    ai = call | {"mappingKind": "ai"}
    assert viewer.refusal("transform_schema", **ai) == (
        "mappingKind=ai requires a server-configured Anthropic API key (Transform:Anthropic:ApiKey or ANTHROPIC_API_KEY). Use 'explicit' or 'inferred' instead."
    )
    proposal = {"operations": [{"kind": "ElementMapping", "sourceElementIds": [name], "targetElementIds": [name]} for name in ("MA", "MB")]}
    with mock_api([message(proposal)]) as (url, requests):
        api = {"ANTHROPIC_API_KEY": "key-for-a-test", "ANTHROPIC_BASE_URL": url, "no_proxy": "*"}
        with Server(cli, **api) as reader, Server(cli, "--admin", **api) as editor:
            assert "Editor or Admin" in reader.refusal("transform_schema", **ai) and requests == []
            assert editor("transform_schema", **ai)["plan"]["operations"][0]["origin"] == "Ai"


def test_airbyte_status_import_and_audit(project, admin):
    call = {"graphProjectId": PROJECT, "vendor": "airbyte", "artifacts": {"catalog": example("airbyte_catalog.json")}, "spaces": []}
    assert admin("get_vendor_integration_status", graphProjectId=PROJECT, vendor="airbyte") == {"vendor": "airbyte", "imported": False}
    imported = admin("import_vendor_project", **call)
    assert imported | {"lossiness": records(imported["lossiness"])} == {
        "success": True, "vendor": "airbyte", "projectName": "airbyte-connection", "datasetsAdded": 3, "nodesEnriched": 14, "errors": [], "fetchProblems": [],
        "lossiness": [{"kind": "TypeApproximation", "path": "public.users.email",
                       "explanation": "Native type 'email' was approximated as String; the exact native type is preserved in the vendor metadata mixin."}],
    }  # fmt: skip
    status = admin("get_vendor_integration_status", graphProjectId=PROJECT, vendor="airbyte")
    assert (status["imported"], status["governedDatasets"], status["state"]["facts"]) == (True, 3, '{"streams":"3","fields":"11"}')
    assert status["state"]["counts"] == "fieldsAdded=0, lineageAdded=0, lineageSkipped=0, nodesEnriched=14"

    audit = admin("audit_vendor_project", **call)
    assert list(audit) == ["vendor", "projectName", "warningCount", "infoCount", "metrics", "findings", "fetchProblems", "markdown"]
    assert (audit["warningCount"], audit["infoCount"], audit["metrics"]["Governed nodes with canonical mappings"]) == (1, 2, "0 / 15 (0%)")
    assert audit["findings"][0]["code"] == "stream-no-primary-key" and "detail" not in audit["findings"][0]
    assert audit["markdown"].startswith("# airbyte Schema Audit — airbyte-connection\n\n🟡 **0 errors · 1 warnings · 2 info**\n")
    bare = admin("audit_vendor_project", **call | {"artifacts": {"catalog": '{"streams":[{"stream":{"name":"users","namespace":"public"}}]}'}})
    assert bare["errorCount"] > 0
    assert admin("import_vendor_project", **call)["datasetsSkippedExisting"] == 3


def test_airflow_and_what_connectors_can_do(cli, demo, admin):
    connectors = {row["vendor"]: row for row in admin("get_vendor_integration_status")["connectors"]}
    assert connectors["airflow"]["capabilities"] == "Import, Audit"
    assert {row["name"]: row["required"] for row in connectors["airflow"]["artifacts"]} == {"dags": True, "tasks": False, "datasets": False}
    texts = {name: (cli.folder / file).read_text() for name, file in (("dags", "dags.json"), ("tasks", "tasks.json"), ("datasets", "assets.json"))}
    assert admin("import_vendor_project", vendor="airflow", projectName="again", artifacts=texts)["datasetsAdded"] > 0
    del texts["tasks"]
    partial = admin("audit_vendor_project", vendor="airflow", projectName="again", artifacts=texts)
    assert "errorCount" not in partial and "check-skipped" in {finding["code"] for finding in partial["findings"]}
    for vendor in ("airbyte", "airflow"):
        assert admin.refusal("generate_vendor_artifacts", vendor=vendor) == f"capabilities: Connector '{vendor}' does not support generation."
    nothing = admin.refusal("audit_vendor_project", vendor="airflow", artifacts={})
    assert "`artifacts`" in nothing and "`artifactUrls`" in nothing


def test_from_projects_to_an_export(cli, project, admin):
    space = cli("space", "create", "core", "--project", PROJECT, "--format", "json").json["id"]
    admin("import_vendor_project", graphProjectId=PROJECT, vendor="airbyte", artifacts={"catalog": example("airbyte_catalog.json")}, spaces=[space])
    assert admin("list_projects") == {"projects": [{"id": PROJECT, "name": "shop"}]}
    ids = {dataset["subject"]: dataset["id"] for dataset in admin("get_project_summary", graphProjectId=PROJECT)["datasets"]}
    schema = admin("export_linkml", graphProjectId=PROJECT, spaceId=space, nodeIds=[ids["public.users"]])["schema"]
    assert "email" in schema and "payload" not in schema and "payload" in admin("export_linkml", graphProjectId=PROJECT)["schema"]
    assert admin.refusal("export_linkml", graphProjectId=PROJECT, spaceId="f" * 32) == f"spaceId '{'f' * 32}' is invalid, you have to provide a valid spaceId."
    kinds = admin("get_mixins_and_relation_groups", graphProjectId=PROJECT)
    assert [[row["name"] for row in kinds[key]] for key in ("mixins", "relationGroups")] == [["airbyte"], ["lineage", "sameAs"]]
    assert admin("search_nodes", graphProjectId=PROJECT, query="status")["results"][0]["values"]
    assert "no project" in admin.refusal("get_project_summary", graphProjectId="0" * 32)
