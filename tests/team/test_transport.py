import base64

import pytest
from support.mcp import MODERN

CALL = {"name": "current_datetime", "_meta": MODERN}
HEADERS = {"MCP-Protocol-Version": "2026-07-28", "Mcp-Method": "tools/call", "Mcp-Name": "current_datetime"}
VERSION, _ = MODERN


def without(name):
    return {key: value for key, value in HEADERS.items() if key != name}


CASES = {
    "modern": ("tools/call", CALL, HEADERS, 200, None),
    "encoded name": ("tools/call", CALL, HEADERS | {"Mcp-Name": f"=?base64?{base64.b64encode(b'current_datetime').decode()}?="}, 200, None),
    **{f"no {name}": ("tools/call", CALL, without(name), 400, -32020) for name in HEADERS},
    **{f"other {name}": ("tools/call", CALL, HEADERS | {name: "2025-11-25"}, 400, -32020) for name in HEADERS},
    "no _meta": ("tools/call", {"name": "current_datetime"}, HEADERS, 400, -32602),
    "future": ("tools/call", CALL | {"_meta": MODERN | {VERSION: "2099-01-01"}}, HEADERS | {"MCP-Protocol-Version": "2099-01-01"}, 400, -32022),
    "modern ping": ("ping", {"_meta": MODERN}, HEADERS | {"Mcp-Method": "ping"}, 404, -32601),
    "legacy": ("ping", {}, {"MCP-Protocol-Version": "2025-06-18", "Mcp-Session-Id": "ignored"}, 200, None),
    "legacy, unknown version": ("ping", {}, {"MCP-Protocol-Version": "2023-01-01"}, 400, -32022),
    "legacy, unknown method": ("resources/list", {}, {}, 200, -32601),
}


def test_statuses_in_both_eras(served):
    replies = {case: served.rpc(method, params, headers=headers) for case, (method, params, headers, *_) in CASES.items()}
    assert {case: (reply.status, reply.json.get("error", {}).get("code")) for case, reply in replies.items()} == {case: row[3:] for case, row in CASES.items()}


def test_what_is_no_request(served):
    notified = served.send("POST", "/mcp", {"jsonrpc": "2.0", "method": "notifications/unknown"})
    assert (notified.status, notified.text) == (202, "")
    broken = served.send("POST", "/mcp", b"{")
    assert (broken.status, broken.json["error"]["code"]) == (400, -32700)
    assert [served.send(method, "/mcp").status for method in ("GET", "DELETE")] == [405, 405]


@pytest.mark.parametrize("header, status", [("", 401), ("Basic eDp5", 401), ("Bearer", 401), ("Bearer nonsense", 401), ("Bearer one two", 400)])
def test_a_bad_authorization(team, served, header, status):
    reply = served.rpc("ping", who=None, endpoint=f"/mcp?access_token={team.tokens['admin']}", headers={"Authorization": header})
    assert reply.status == status and reply.headers["WWW-Authenticate"].startswith("Bearer ")


def test_origins(served):
    origins = {served.url: 200, "http://localhost:6274": 200, "https://other.example": 403, "http://127.0.0.1.other.example": 403, "null": 403}
    assert {origin: served.rpc("ping", headers={"Origin": origin}).status for origin in origins} == origins


def test_the_log_has_a_line_a_request_and_no_secret(team, served):
    token, schema = team.tokens["viewer"], "message ConfidentialName {"
    served.call("transform_schema", sourceFormat="proto", sourceSchema=schema, targetFormat="sql")
    served.rpc("tools/call", {"name": schema})
    served.send("GET", f"{served.path('status')}?projectName={token}")
    served.send("GET", f"/graph/integrations/{token}/status/{token}")
    served.send("GET", "/" + token, who=None)
    lines = [line.split()[2:] for line in served.log.splitlines()[1:]]
    assert [line[:4] + line[5:] for line in lines] == [
        ['"viewer"', "POST", "/mcp", "200", "transform_schema"],
        ['"viewer"', "POST", "/mcp", "200"],
        ['"viewer"', "GET", served.path("status"), "200"],
        ['"viewer"', "GET", "/graph/integrations/{vendor}/status/{projectId}", "404"],
        ["-", "GET", "-", "404"],
    ]
