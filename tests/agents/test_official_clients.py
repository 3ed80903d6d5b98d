import json
import subprocess

import pytest
from support import outside
from support.live import VARIABLES, library_service, write_connector
from support.product import BINARY, ROOT

VENDORS = ["airbyte", "airflow", "snowflake", "dbt", "schema"]
GOOD = [
    ("transform_schema", {"sourceFormat": "proto", "sourcePath": "order.proto", "targetFormat": "avro"}),
    ("transform_schema", {"sourceFormat": "proto", "sourcePath": "order.proto", "targetFormat": "sql", "limit": 1}),
    *[("diff_schemas", {"oldPath": "order.proto", "newPath": new}) for new in ("order.proto", "order-next.proto")],
    ("write_migration", {"oldPath": "order.proto", "newPath": "order-next.proto", "vendor": "mysql"}),
    *[("audit_vendor_project", {"vendor": "airbyte", "artifactPaths": {"catalog": path}}) for path in ("catalog.json", "catalog-next.json")],
    ("import_vendor_project", {"vendor": "airbyte"}),
    ("reconcile_vendor_projects", {"vendorA": "airbyte", "vendorB": "snowflake"}),
    *[("get_vendor_integration_status", given) for given in ({}, {"vendor": "dbt"}, {"vendor": "dbt", "projectName": "none"})],
    ("generate_vendor_artifacts", {"vendor": "dbt"}),
    *[("search_nodes", {"query": query}) for query in ("email", "no such thing")],
    ("get_lineage", {"subject": "public.customers"}),
    *[("validate_json", {"type": "public.customers", "document": document}) for document in ('{"id": 1}', "[]")],
    ("export_schema", {"targetFormat": "mermaid"}),
    *[("export_" + name, {}) for name in ("jsonschema", "shex", "avro", "linkml", "sql", "owl", "jsonld")],
    *[(name, {}) for name in ("list_projects", "get_project_summary", "get_mixins_and_relation_groups", "get_instructions", "current_datetime")],
    *[(vendor + "__connector_info", {}) for vendor in VENDORS],
    *[(vendor + "__entity_schema", {"entity": "datasets"}) for vendor in VENDORS],
    *[(vendor + "__execute", {"entity": entity, "action": "list"}) for vendor in VENDORS for entity in ("datasets", "fields", "lineage", "findings")],
    ("airbyte__execute", {"entity": "datasets", "action": "get", "params": {"id": "public.customers"}}),
    ("airbyte__execute", {"entity": "datasets", "action": "download"}),
    ("library__connector_info", {}),
    ("library__entity_schema", {"entity": "books"}),
    *[("library__execute", {"entity": "books", "action": action}) for action in ("list", "search")],
]


@pytest.fixture
def modules(cli, demo):
    assert cli("import", "schema", "order.proto").status == 0
    with library_service() as library:
        write_connector(cli, library)
        yield outside.folder("COREMODELS_MCP_CLIENTS")


@pytest.mark.parametrize("kind", ["v1", "legacy", "modern"])
def test_the_client_lists_and_calls_every_tool(cli, modules, kind):
    bad = [(name, given | {"invented": 1}) for name, given in GOOD] + [("generate_vendor_artifacts", {"vendor": "airbyte"})]
    done = subprocess.run(["node", ROOT / "tests/support/official_client.cjs", kind, BINARY, "mcp-stdio", "--admin", "--connector", "library.yaml"], input=json.dumps(GOOD + bad),
                          cwd=cli.folder, env=cli.environment(NODE_PATH=str(modules), **VARIABLES), capture_output=True, text=True, timeout=120)  # fmt: skip
    assert done.returncode == 0, done.stderr
    seen = json.loads(done.stdout)
    assert set(seen["tools"]) == {name for name, _ in GOOD}
    assert [(result.get("isError", False), "structuredContent" in result) for result in seen["results"]] == [(False, True)] * len(GOOD) + [(True, False)] * len(bad)


@pytest.mark.parametrize("era", ["legacy", "modern"])
def test_the_inspector_finds_nothing_wrong(cli, modules, era):
    cli.write("client.json", cli("mcp", "add-to", "cursor", "--admin", "--print").stdout)
    command = ["--cli", "--config", "client.json", "--server", "coremodels-admin", "--protocol-era", era, "--method", "tools/list", "--strict"]
    done = subprocess.run([modules / ".bin/mcp-inspector", *command], cwd=cli.folder, env=cli.environment(MCP_INSPECTOR_SECRET_STORE="memory"),
                          capture_output=True, text=True, timeout=120)  # fmt: skip
    assert done.returncode == 0 and "dbt__execute" in done.stdout and "warning" not in done.stderr.lower(), done.stderr
