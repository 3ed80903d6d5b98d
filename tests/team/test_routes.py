import json

import pytest
from support.https import artifact_store
from support.team import GRAPH, Served


def catalog(team, name):
    return {"artifacts": {"catalog": team.text(name)}}


def test_a_plan_replays_to_the_same_bytes(team, served):
    call = {"sourceFormat": "proto", "sourceSchema": team.text("order.proto"), "targetFormat": "sql", "vendor": "mysql"}
    first = served.call("transform_schema", targetHintSchema=call["sourceSchema"], **call)["structuredContent"]
    path = f"/graph/transform/plan/execute/{team.project}"
    again = served.send("POST", path, call | {"plan": json.dumps(first["plan"])}).json
    assert (again["schema"], again["plan"]) == (first["schema"], first["plan"])
    assert "plan" in served.send("POST", path, call).message


def test_an_audit_is_the_command_s_whole_result(cli, team, served):
    reply = served.send("POST", served.path("audit"), catalog(team, "catalog-next.json"))
    command = cli("audit", "airbyte", "-", *GRAPH, "--format", "json", stdin=team.text("catalog-next.json"))
    assert (reply.status, reply.headers["Content-Type"]) == (200, "application/json") and reply.json["errorCount"] > 0
    assert reply.json == json.loads(command.stdout.replace("<stdin>", "<catalog>").replace("stdin", "catalog"))


def test_record_reaudit_history_and_badge(cli, team, served):
    assert served.send("POST", served.path("reaudit")).json["errorCount"] == 0
    recorded = served.send("POST", served.path("audit"), catalog(team, "catalog-next.json") | {"record": True}, "editor").json
    assert served.send("POST", served.path("reaudit")).json["errorCount"] == recorded["errorCount"] > 0
    history = served.send("GET", served.path("history")).json
    assert history == team.run("history", "airbyte") and history["history"][-1]["action"] == "audit"
    badge = served.send("GET", served.path("badge"))
    assert (badge.headers["Content-Type"], badge.text) == ("image/svg+xml", cli("badge", "airbyte", *GRAPH).stdout)
    assert served.send("HEAD", served.path("badge")).headers["Content-Length"] == str(len(badge.text.encode()))


def test_the_query_names_the_estate(team, served):
    imported = served.send("POST", served.path("import"), catalog(team, "catalog.json") | {"projectName": "süd 2"}, "admin").json
    assert imported["datasetsAdded"] > 0 and imported["fieldsAdded"] == 0
    assert served.send("GET", served.path("status") + "?projectName=s%C3%BCd+2").json == team.run("status", "airbyte:süd 2")
    for query, cause in (("", "several airbyte estates"), ("?projectname=x", "takes projectName"), ("?projectName=%FF", "UTF-8")):
        reply = served.send("GET", served.path("status") + query)
        assert reply.status == 400 and cause in reply.message


@pytest.mark.parametrize(
    "body, cause",
    [(b"{", ""), ([], "JSON object"), ({}, "No usable artifact"), ({"artifact": {}}, "artifact"), ({"vendor": "dbt"}, "not that of the URL"),
     ({"artifacts": {"catalog": "[1,"}}, ""), (b"[" * 200_000, "1000")],
    ids=["cut", "list", "empty", "misspelt", "other vendor", "bad artifact", "deep"],
)  # fmt: skip
def test_a_bad_body(served, body, cause):
    reply = served.send("POST", served.path("audit"), body)
    assert (reply.status, reply.json["success"]) == (400, False) and cause in reply.message.replace(",", "")


def test_paths_and_methods(served):
    assert served.send("GET", "/healthz", who=None).json == {"status": "ok"}
    assert [served.send("GET", path).status for path in ("/", "/graph/integrations/airbyte/accept/x", "/.well-known/oauth-protected-resource/mcp")] == [404] * 3
    wrong = served.send("GET", served.path("audit"))
    assert (wrong.status, wrong.headers["Allow"]) == (405, "POST")
    assert served.send("POST", served.path("audit"), b"x", headers={"Content-Encoding": "gzip"}).status == 415


def test_no_caller_has_a_local_file_read(cli, team, served):
    cli.write("private.json", {"type": "object", "properties": {"private_column": {"type": "string"}}})
    cli.write("private.proto", 'syntax = "proto3"; message P { string private_column = 1; }')
    assert [name for tool in served.tools("admin", "/mcp-admin").values() for name in tool["inputSchema"]["properties"] if "Path" in name] == []
    assert served.call("transform_schema", sourceFormat="proto", sourcePath="private.proto", targetFormat="avro")["isError"]
    for body in ({}, {"artifactPaths": {"catalog": "catalog.json"}}, {"artifactUrls": {"catalog": "catalog.json"}},
                 {"artifactUrls": {"catalog": f"file://{cli.folder}/catalog.json"}}):  # fmt: skip
        assert served.send("POST", served.path("audit"), body).status == 400
    sources = [("jsonschema", json.dumps({"properties": {"a": {"$ref": place}}})) for place in ("private.json", f"{cli.folder}/private.json")]
    sources.append(("proto", 'syntax = "proto3"; import "private.proto"; message M { P a = 1; }'))
    for kind, text in sources:
        converted = served.call("transform_schema", sourceFormat=kind, sourceSchema=text, targetHintSchema=text, targetFormat="avro")
        compared = served.call("diff_schemas", oldSchema=text, newSchema='{"type": "record", "name": "M", "fields": []}', oldFormat=kind)
        served.send("POST", served.path("import", "schema"), {"artifacts": {"schema": text}, "sourceFormat": kind}, "admin")
        assert "private_column" not in json.dumps([converted, compared, team.run("search", "private")["results"]])


def test_a_download_comes_back_and_is_not_saved(cli, served):
    download = served.call("airbyte__execute", entity="datasets", action="download", params={"format": "sql"})["structuredContent"]["download"]
    assert download["content"] == cli("export", "--to", "sql", "--estate", "airbyte", *GRAPH).stdout
    assert "file_path" not in download and not (cli.folder / "home").exists()


def test_only_the_operator_widens_what_is_fetched(cli, team):
    with artifact_store(cli.folder, {"catalog.json": team.text("catalog.json")}) as store:
        body = {"artifactUrls": {"catalog": store.url + "/catalog.json"}}
        with Served(team) as served:
            assert "non-public address" in served.send("POST", served.path("audit"), body).message and store.connections == 0
        with Served(team, "--allow-host", "127.0.0.1", "--ca-file", store.certificate) as served:
            assert served.send("POST", served.path("audit"), body).json["errorCount"] == 0
