import datetime
import os

import pytest
from support.catalogs import catalog, govern, stream
from support.mcp import Server, without_defaults
from support.product import proto

SAME = {
    "transform order.proto --to sql --vendor mysql": ("transform_schema", dict(sourcePath="order.proto", sourceFormat="proto", targetFormat="sql", vendor="mysql")),
    "transform order.proto --to jsonschema --hint order-next.proto --case-sensitive": (
        "transform_schema",
        dict(sourcePath="order.proto", sourceFormat="proto", targetFormat="jsonschema", targetHintPath="order-next.proto", caseInsensitive=False),
    ),
    "transform order.proto --to sql --package shop --naming snake --nested json": (
        "transform_schema",
        dict(sourcePath="order.proto", sourceFormat="proto", targetFormat="sql", package="shop", naming="snake", nested="json"),
    ),
    "diff order.proto order-next.proto --mode backward": ("diff_schemas", dict(oldPath="order.proto", newPath="order-next.proto", mode="backward")),
    "migration order.proto order-next.proto --vendor postgres": ("write_migration", dict(oldPath="order.proto", newPath="order-next.proto", vendor="postgres")),
    "audit airbyte catalog-next.json": ("audit_vendor_project", dict(vendor="airbyte", artifactPaths={"catalog": "catalog-next.json"})),
    "audit airflow": ("audit_vendor_project", dict(vendor="airflow")),
    "import airbyte:other catalog.json --dry-run": ("import_vendor_project", dict(vendor="airbyte", projectName="other", artifactPaths={"catalog": "catalog.json"}, dryRun=True)),
    "reconcile airbyte snowflake": ("reconcile_vendor_projects", dict(vendorA="airbyte", vendorB="snowflake")),
    "status": ("get_vendor_integration_status", {}),
    "status dbt": ("get_vendor_integration_status", dict(vendor="dbt")),
    "generate dbt --from snowflake": ("generate_vendor_artifacts", {"vendor": "dbt", "from": "snowflake"}),
    "project list": ("list_projects", {}),
    "summary": ("get_project_summary", {}),
    "search email": ("search_nodes", dict(query="email")),
    "lineage public.customers.email": ("get_lineage", dict(subject="public.customers.email")),
    "validate catalog.json --type public.customers.email": ("validate_json", dict(documentPath="catalog.json", type="public.customers.email")),
    "export --to odcs --estate dbt": ("export_schema", dict(targetFormat="odcs", estate="dbt")),
    **{f"export --to {name} --node public.customers": (f"export_{name}", dict(nodeIds=["public.customers"])) for name in "jsonschema shex avro linkml sql owl jsonld".split()},
}


@pytest.mark.parametrize("command", SAME)
def test_a_tool_and_its_command_agree(cli, demo, admin, command):
    tool, arguments = SAME[command]
    expected = without_defaults(cli(*command.split(), "--format", "json").json)
    left_out = {"audit_vendor_project": "codes driftedObjects fingerprint waived lossiness", "diff_schemas": "codes driftedObjects fingerprint waived"}
    assert admin(tool, **arguments) == {key: value for key, value in expected.items() if key not in left_out.get(tool, "").split()}


@pytest.mark.parametrize("graph", ["baseline.jsonl", "graph.db"])
def test_a_viewer_cannot_write(cli, demo, graph):
    assert cli("graph", "copy", "baseline.jsonl", "graph.db").status == 0
    before = {path: path.read_bytes() for path in cli.folder.iterdir()}
    with Server(cli, "--graph", graph) as server:
        for tool, arguments in SAME.values():
            if tool.startswith(("import", "reconcile")):
                assert tool not in server.tools() and server.request("tools/call", name=tool, arguments=arguments)["error"]["code"] == -32602
            else:
                server(tool, **arguments)
        server("dbt__execute", entity="findings", action="list")
        assert {name for name, tool in server.tools().items() if not tool["annotations"]["readOnlyHint"]} == {
            vendor + "__execute" for vendor in ("airbyte", "airflow", "snowflake", "dbt")
        }
    assert {path: path.read_bytes() for path in cli.folder.iterdir()} == before


def test_it_starts_with_no_graph_and_sees_later_changes(cli, viewer):
    assert viewer("list_projects") == {"projects": []} and "airbyte__execute" not in viewer.tools() and not any(cli.folder.iterdir())
    govern(cli, catalog(stream(fax={"type": "string"})))
    assert viewer("airbyte__execute", entity="fields", action="list")["meta"]["total"] == 2
    audit = {"vendor": "airbyte", "artifactPaths": {"catalog": cli.write("next.json", catalog(stream()))}}
    assert viewer("audit_vendor_project", **audit)["errorCount"] == 1
    cli.write("coremodels.yaml", "waivers: [{code: field-removed, subject: users.fax, reason: No one faxes}]")
    waived = viewer("audit_vendor_project", **audit)
    assert "errorCount" not in waived and waived["waived"][0]["reason"] == "No one faxes"


def test_a_schema_keeps_its_zeros_and_nulls(viewer):
    source = '{"title": "T", "type": "object", "properties": {"n": {"type": ["integer", "null"], "minimum": 0, "default": null}}}'
    result = viewer("transform_schema", sourceFormat="jsonschema", sourceSchema=source, targetHintSchema="\ufeff" + source, targetFormat="jsonschema")
    assert result["schema"]["properties"]["n"] == {"type": ["integer", "null"], "minimum": 0, "default": None}


def test_several_inline_schemas_are_one_estate(admin):
    pages = [proto(f"message {name} {{ int32 a = 1; }}") for name in "AB"]
    assert admin("import_vendor_project", vendor="schema", artifacts={"schema": pages})["datasetsAdded"] == 2
    assert admin("validate_json", type="A", document={"a": "x"})["errors"][0]["path"] == "$.a"
    assert "Use: schema" in admin.refusal("audit_vendor_project", vendor="schema", artifacts={"catalog": "{}"})


def test_the_present(viewer):
    assert datetime.datetime.fromisoformat(viewer("current_datetime")["datetime"]).utcoffset() == datetime.timedelta(0)


def test_files_are_read_only_under_the_allowed_folders(cli):
    cli.write("work-private/hidden.proto", proto("message Hidden { int32 concealed = 1; }"))
    cli.write("work/near.proto", proto("message Near { int32 visible = 1; }"))
    cli.write("work/main.proto", proto('import "near.proto"; import "link.proto"; message M { Near a = 1; Hidden b = 2; }'))
    (cli.folder / "work/link.proto").symlink_to("../work-private/hidden.proto")
    (cli.folder / "work/folder").symlink_to("../work-private")
    os.mkfifo(cli.folder / "work/pipe.proto")
    convert = {"sourceFormat": "proto", "targetFormat": "jsonschema"}
    with Server(cli, "--directory", "work") as server:
        for path in ("link.proto", "folder/hidden.proto", "../work-private/hidden.proto", "../absent.proto", str(cli.folder / "work-private/hidden.proto")):
            assert "outside the allowed folders" in server.refusal("transform_schema", sourcePath=path, **convert)
        for path in ("absent.proto", "-", "pipe.proto", ".", "absent/../link.proto"):
            assert server.refusal("transform_schema", sourcePath=path, **convert) == f"There is no file at '{path}'."
        for path in ("folder", ".", "link.proto"):
            assert "outside the allowed folders" in server.refusal("audit_vendor_project", vendor="schema", artifactPaths={"schema": path})
        result = str(server("transform_schema", sourcePath="main.proto", includePaths=["folder"], **convert))
        assert "visible" in result and "concealed" not in result
    with Server(cli, "--allow-dir", "work", "--allow-dir", "work-private") as server:
        assert "concealed" in str(server("transform_schema", sourcePath="work/main.proto", **convert))
    assert cli("mcp-stdio", "--allow-dir", "absent").status == 2
