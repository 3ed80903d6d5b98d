import json
import re

import pytest
from support.mcp import MODERN, Server

PING = {"jsonrpc": "2.0", "id": "p", "method": "ping"}
PONG = {"jsonrpc": "2.0", "id": "p", "result": {}}


@pytest.mark.parametrize("asked, agreed", [("2024-11-05",) * 2, ("2025-03-26",) * 2, ("2025-06-18",) * 2, ("2025-11-25",) * 2, ("2099-01-01", "2025-11-25")])
def test_initialize(viewer, asked, agreed):
    result = viewer.request("initialize", protocolVersion=asked, capabilities={})["result"]
    assert (result["protocolVersion"], result["capabilities"], result["serverInfo"]["name"]) == (agreed, {"tools": {}}, "coremodels")
    assert result["instructions"] == viewer("get_instructions")["instructions"]


def test_the_modern_era_needs_no_handshake(viewer):
    found, listed = (viewer.request(method, _meta=MODERN)["result"] for method in ("server/discover", "tools/list"))
    called = viewer.request("tools/call", name="current_datetime", _meta=MODERN)["result"]
    assert "2026-07-28" in found["supportedVersions"] and all((result["ttlMs"], result["cacheScope"]) == (0, "private") for result in (found, listed))
    assert all(result["resultType"] == "complete" and "io.modelcontextprotocol/serverInfo" in result["_meta"] for result in (found, listed, called))
    assert [viewer.request(method, _meta=MODERN)["error"]["code"] for method in ("ping", "initialize", "logging/setLevel")] == [-32601] * 3


def test_a_modern_request_is_checked(viewer):
    version, _ = MODERN
    error = viewer.request("tools/list", _meta=MODERN | {version: "2099-01-01"})["error"]
    assert (error["code"], error["data"]["requested"]) == (-32022, "2099-01-01") and "2026-07-28" in error["data"]["supported"]
    assert viewer.request("tools/list", _meta={version: "2026-07-28"})["error"]["code"] == -32602


BAD = {
    "not JSON": (b"{nope", -32700),
    "not UTF-8": (b'"\xff"', -32700),
    "half a character": (b'{"jsonrpc":"2.0","id":1,"method":"\\ud800"}', -32700),
    "deep": (b"[" * 200_000 + b"]" * 200_000, -32700),
    "oversized": (b'"' + b"x" * 65 * 2**20 + b'"', -32600),
    "no object": (3, -32600),
    "empty batch": ([], -32600),
    "null id": (PING | {"id": None}, -32600),
    "fractional id": (PING | {"id": 1.5}, -32600),
    "other version": (PING | {"jsonrpc": "1.0"}, -32600),
    "unknown method": (PING | {"method": "resources/list"}, -32601),
    "params as a list": (PING | {"params": [1]}, -32602),
    "no tool": (PING | {"method": "tools/call"}, -32602),
    "unknown tool": (PING | {"method": "tools/call", "params": {"name": "nope"}}, -32602),
}


@pytest.mark.parametrize("case", BAD)
def test_it_outlives_a_bad_message(viewer, case):
    message, code = BAD[case]
    reply = viewer.exchange(message)
    assert reply["error"]["code"] == code and reply.get("id", "left out") is not None
    assert viewer.exchange(PING) == PONG


def test_it_is_silent_on_notifications_replies_and_blank_lines(viewer):
    for method in ("notifications/initialized", "notifications/cancelled", "notifications/unknown", "tools/list"):
        viewer.send({"jsonrpc": "2.0", "method": method})
    viewer.send(PONG)
    viewer.send(b"\r")
    assert viewer.exchange(b"\xef\xbb\xbf" + json.dumps(PING).encode() + b"\r") == PONG


def test_a_batch_and_a_large_id(viewer):
    assert viewer.exchange([PING, {"jsonrpc": "2.0", "method": "notifications/initialized"}, PING | {"id": 2**63}]) == [PONG, PONG | {"id": 2**63}]


def test_it_answers_a_last_line_with_no_line_break_and_exits(cli):
    run = cli("mcp-stdio", stdin=json.dumps(PING))
    assert (run.status, run.json, run.stderr) == (0, PONG, "")


def test_each_tool_is_one_that_clients_accept(demo, admin):
    for name, tool in admin.tools().items():
        assert re.fullmatch("[a-z0-9_]+", name) and len("mcp__coremodels-admin__" + name) <= 60
        assert tool["title"] and tool["description"] and tool["outputSchema"]["type"] == "object"
        assert tool["inputSchema"]["additionalProperties"] is False and not {"oneOf", "anyOf", "allOf"} & set(tool["inputSchema"])
        assert {type(tool["annotations"][hint + "Hint"]) for hint in ("readOnly", "destructive", "idempotent", "openWorld")} == {bool}
        assert 'The field "invented" is not allowed' in admin.refusal(name, invented=None)


def test_arguments_may_be_json_text_or_null(demo, viewer):
    catalog = '{"streams": []}'
    plain = viewer("audit_vendor_project", vendor="airbyte", artifacts={"catalog": catalog})
    assert viewer("audit_vendor_project", vendor="airbyte", artifacts=json.dumps({"catalog": catalog}), spaces="[]", artifactUrls=None) == plain
    assert "$.artifacts: Expected an object" in viewer.refusal("audit_vendor_project", vendor="airbyte", artifacts="catalog.json")
    assert "$.graphProjectId" in viewer.refusal("get_project_summary", graphProjectId="default")


def test_a_missing_or_broken_graph_fails_the_tool_and_not_the_server(cli):
    with Server(cli, "--graph", "graph.db") as server:
        assert "does not exist" in server.refusal("get_project_summary")
        cli.write("graph.db", "not a graph " * 20)
        assert "transform_schema" in server.tools() and server.refusal("list_projects")
        cli.write("coremodels.yaml", "grpah: x")
        assert "Did you mean 'graph'" in server.refusal("list_projects")
