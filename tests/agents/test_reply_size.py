"""`Server` holds each reply to the cap. These check that what is left out is told, and can be had."""

import pytest
from support.catalogs import catalog, govern, stream
from support.mcp import Server
from support.product import Cli, proto, record

COUNT = 10_000
TEXT = {"type": "string"}


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    cli = Cli(tmp_path_factory.mktemp("large"))
    govern(cli, catalog(*(stream(f"s{at}", key=(), mail=TEXT | {"format": "email"}) for at in range(COUNT))))
    cli.write("fresh.json", catalog(*(stream(f"s{at}", key=()) for at in range(COUNT))))
    rows = "".join(f"D,S,S{at},ID,TEXT,YES\n" for at in range(COUNT))
    assert cli("import", "snowflake", cli.write("c.csv", "TABLE_CATALOG,TABLE_SCHEMA,TABLE_NAME,COLUMN_NAME,DATA_TYPE,IS_NULLABLE\n" + rows)).status == 0
    with Server(cli, "--admin") as server:
        yield server


@pytest.mark.parametrize(
    "tool, arguments, key, total",
    [
        ("get_project_summary", {}, "datasets", 2 * COUNT),
        ("search_nodes", {"query": "mail"}, "results", COUNT),
        ("import_vendor_project", {"vendor": "airbyte", "artifactPaths": {"catalog": "baseline.json"}}, "lossiness", COUNT),
        ("reconcile_vendor_projects", {"vendorA": "airbyte", "vendorB": "snowflake"}, "links", COUNT),
    ],
)
def test_a_list_says_how_much_is_left(large, tool, arguments, key, total):
    first = large(tool, **arguments)
    second = large(tool, **arguments, cursor=first["nextCursor"], limit=3)
    assert len(first[key]) + first["omitted"][key] == total == len(first[key]) + 3 + second["omitted"][key]
    assert second[key][0] not in first[key] and "nextCursor" in first["note"]


def test_an_audit_has_whole_counts_and_errors_first(large):
    result = large("audit_vendor_project", vendor="airbyte", artifactPaths={"catalog": "fresh.json"})
    assert (result["errorCount"], result["warningCount"], len(result["findings"]) + result["omitted"]["findings"]) == (COUNT, COUNT, 2 * COUNT)
    assert {finding["severity"] for finding in result["findings"]} == {"Error"} and "were left out" in result["markdown"]


@pytest.mark.parametrize("tool", [*(f"export_{name}" for name in "jsonschema shex avro linkml sql owl jsonld".split()), "generate_vendor_artifacts"])
def test_an_output_is_never_cut(large, tool):
    key, arguments = ("schema", {"estate": "airbyte"}) if tool.startswith("export") else ("artifacts", {"vendor": "snowflake"})
    result = large(tool, **arguments)
    assert key not in result and result["omitted"][key + "Bytes"] > 50_000 and "maxBytes" in result["note"]


@pytest.mark.parametrize("entity, total", [("datasets", COUNT), ("fields", 2 * COUNT), ("findings", COUNT)])
def test_entities_are_paged(large, entity, total):
    page = large("airbyte__execute", entity=entity, action="list")
    assert (len(page["data"]), page["meta"]["total"], page["meta"]["has_more"]) == (25, total, True)
    full = large("airbyte__execute", entity=entity, action="list", params={"limit": COUNT})
    assert full["meta"]["cursor"] == str(len(full["data"]))


def test_pages_add_up_to_the_command_s_result(cli, viewer):
    cli.write("wide.json", record("Wide", **{f"f{at}": TEXT | {"pattern": "^a"} for at in range(600)}))
    call = {"sourceFormat": "jsonschema", "sourcePath": "wide.json", "targetFormat": "protobuf"}
    whole = cli("transform", "wide.json", "--to", "protobuf", "--format", "json").json
    pages = [viewer("transform_schema", **call)]
    while "nextCursor" in pages[-1]:
        pages.append(viewer("transform_schema", **call, cursor=pages[-1]["nextCursor"]))
    assert len(pages) > 2 and [page["schema"] for page in pages if "schema" in page] == [whole["schema"]]
    assert [loss for page in pages for loss in page["lossiness"]] == whole["lossiness"]
    assert [step for page in pages for step in page["plan"]["operations"]] == whole["plan"]["operations"]
    assert viewer("transform_schema", **call, maxBytes=1_000_000) == whole
    assert all("cursor" in viewer.refusal("transform_schema", **call, cursor=cursor) for cursor in ("x", "findings:3", "lossiness:-1"))


def test_one_huge_record_is_shortened(cli, viewer):
    huge = TEXT | {"description": "x" * 100_000, "enum": [f"v{at}" for at in range(20_000)]}
    govern(cli, catalog(stream(state=huge, **{f"f{at}": TEXT for at in range(3000)})))
    assert viewer("search_nodes", query="state")["results"][0]["shortened"]
    assert viewer("airbyte__execute", entity="fields", action="search", params={"query": {"filter": {"eq": {"name": "state"}}}})["data"][0]["shortened"]
    assert viewer("airbyte__execute", entity="fields", action="get", params={"id": "users.state"})["omitted"]["values"] > 0
    assert viewer("airbyte__execute", entity="datasets", action="get", params={"id": "users"})["omitted"]["fields"] > 0


def test_the_list_of_tools_is_small(viewer):
    viewer.send({"jsonrpc": "2.0", "id": 1, "method": "tools/list"})
    assert len(viewer.process.stdout.readline()) < 24_000


def test_a_ledger_starts_with_what_changes_data_and_counts_the_rest(cli, viewer):
    fields = " ".join(f"string text_{number} = {number};" for number in range(1, 31))
    call = {"sourceFormat": "proto", "sourcePath": cli.write("e.proto", proto(f"message Event {{ {fields} uint64 serial = 31; }}")), "targetFormat": "avro"}
    whole = cli("transform", "e.proto", "--to", "avro", "--format", "json").json["lossiness"]
    first = viewer("transform_schema", **call)
    assert first["lossiness"][0]["path"] == "Event.serial" and len(first["lossiness"]) < 5
    assert first["otherLossiness"]["number-dropped"] == 31 and sum(first["otherLossiness"].values()) == first["omitted"]["lossiness"]
    rest = viewer("transform_schema", **call, cursor=first["nextCursor"])
    assert sorted(first["lossiness"] + rest["lossiness"], key=str) == sorted(whole, key=str)
