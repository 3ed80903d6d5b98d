"""Every tool and route, as each kind of caller."""

import json
import re

import pytest
from support.anthropic import message, mock_api
from support.product import ROOT
from support.team import ROLES, Served

CALLERS = [None, "stranger", *ROLES]
PROTO = 'syntax = "proto3"; message M { int32 a = 1; }'
STRAIGHT = {"sourceFormat": "proto", "sourceSchema": PROTO, "targetHintSchema": PROTO, "targetFormat": "avro"}
ARTIFACTS = {"artifacts": {"catalog": (ROOT / "ci-examples/estate/catalog.json").read_text()}}
VENDORS = ["airbyte", "airflow", "snowflake", "dbt"]
# The least role, and arguments that work. None stands for a tool that belongs to no project.
TOOLS = {
    "transform_schema": ("viewer", STRAIGHT),
    "write_migration": ("viewer", {"oldSchema": PROTO, "newSchema": PROTO, "vendor": "postgres"}),
    "diff_schemas": ("viewer", {"oldSchema": PROTO, "newSchema": PROTO}),
    "audit_vendor_project": ("viewer", {"vendor": "airbyte"} | ARTIFACTS),
    "generate_vendor_artifacts": ("viewer", {"vendor": "dbt"}),
    "search_nodes": ("viewer", {"query": "email"}),
    "get_lineage": ("viewer", {"subject": "public.customers"}),
    "validate_json": ("viewer", {"type": "public.customers", "document": "{}"}),
    "export_schema": ("viewer", {"targetFormat": "mermaid"}),
    **{"export_" + name: ("viewer", {}) for name in ("jsonschema", "shex", "avro", "linkml", "sql", "owl", "jsonld")},
    **{name: ("viewer", {}) for name in ("get_vendor_integration_status", "get_project_summary", "get_mixins_and_relation_groups")},
    **{vendor + "__execute": ("viewer", {"entity": "datasets", "action": "list"}) for vendor in VENDORS},
    **{vendor + "__entity_schema": ("viewer", {"entity": "datasets"}) for vendor in VENDORS},
    **{vendor + "__connector_info": ("viewer", {}) for vendor in VENDORS},
    "library__execute": ("editor", {"entity": "covers", "action": "download", "params": {"id": "2"}}),
    "library__entity_schema": ("editor", {"entity": "books"}),
    "library__connector_info": ("editor", {}),
    **{name: (None, {}) for name in ("list_projects", "get_instructions", "current_datetime")},
    "import_vendor_project": ("admin", {"vendor": "airbyte"} | ARTIFACTS),
    "reconcile_vendor_projects": ("admin", {"vendorA": "airbyte", "vendorB": "snowflake"}),
}
ROUTES = [
    ("POST", "audit", ARTIFACTS, "viewer"),
    ("POST", "audit", ARTIFACTS | {"record": True}, "editor"),
    ("POST", "reaudit", None, "viewer"),
    ("POST", "reaudit", {"record": True}, "editor"),
    ("GET", "status", None, "viewer"),
    ("GET", "history", None, "viewer"),
    ("GET", "badge", None, "viewer"),
    ("POST", "import", ARTIFACTS, "admin"),
    ("POST", "plan/execute", None, "viewer"),
]


def outcome(reply):
    if reply.status != 200:
        return reply.status
    if "error" in reply.json:
        return reply.json["error"]["message"].split(":")[0]
    result = reply.json["result"]
    return result["content"][0]["text"] if result.get("isError") else "served"


def expected(name, least, who, endpoint, project):
    if who is None:
        return 401
    if (least == "admin" and endpoint == "/mcp") or (who == "stranger" and name.split("__")[0] in VENDORS):
        return "Unknown tool"
    if least is None:
        return "served"
    if who == "stranger":
        return f"The graph has no project '{project}'."
    return "served" if ROLES.index(who) >= ROLES.index(least) else 403


def test_each_tool_has_its_row(served):
    assert set(served.tools("viewer", "/mcp-admin")) == set(TOOLS)
    public = served.tools("admin", "/mcp")
    assert set(public) == {name for name, (least, _) in TOOLS.items() if least != "admin"}
    assert all(tool["annotations"]["readOnlyHint"] for tool in public.values())
    for name, tool in served.tools("admin", "/mcp-admin").items():
        assert ("graphProjectId" in tool["inputSchema"].get("required", [])) == (TOOLS[name][0] is not None)


@pytest.mark.parametrize("endpoint", ["/mcp", "/mcp-admin"])
@pytest.mark.parametrize("who", CALLERS)
def test_tools(team, served, who, endpoint):
    seen = {}
    for name, (least, arguments) in TOOLS.items():
        given = arguments | ({"graphProjectId": team.project} if least else {})
        seen[name] = outcome(served.rpc("tools/call", {"name": name, "arguments": given}, who, endpoint))
    assert seen == {name: expected(name, least, who, endpoint, team.project) for name, (least, _) in TOOLS.items()}


def test_each_route_of_the_manual_has_its_row():
    listed = re.findall(r"`(GET|POST) /graph/(?:integrations/\{vendor\}|transform)/([a-z/]+)/\{projectId\}`", (ROOT / "docs/server.md").read_text())
    assert set(listed) == {row[:2] for row in ROUTES}


@pytest.mark.parametrize("who", CALLERS)
def test_routes(team, served, who):
    replay = STRAIGHT | {"plan": json.dumps(served.call("transform_schema", **STRAIGHT)["structuredContent"]["plan"])}
    before = team.run("history", "airbyte")
    for method, verb, body, least in ROUTES:
        path, body = (f"/graph/transform/{verb}/{team.project}", replay) if "/" in verb else (served.path(verb), body)
        wanted = {None: 401, "stranger": 404}.get(who) or (200 if ROLES.index(who) >= ROLES.index(least) else 403)
        assert served.send(method, path, body, who).status == wanted, verb
    assert (team.run("history", "airbyte") == before) == (who not in ("editor", "admin"))


def test_another_s_project_looks_like_none(team, served):
    def answers(project):
        call = served.call("get_project_summary", "stranger", graphProjectId=project)
        route = served.send("GET", f"/graph/integrations/airbyte/status/{project}", who="stranger")
        return json.dumps([call, route.status, route.text]).replace(project, "ID")

    assert answers(team.project) == answers("0" * 32)
    listed = served.rpc("tools/call", {"name": "list_projects"}, "stranger").json["result"]["structuredContent"]
    assert listed == {"projects": [{"id": team.other_project, "name": "other"}]}
    assert served.send("GET", "/graph/integrations/airbyte/status/default").status == 404


def test_an_ai_mapping_needs_an_editor(team):
    proposal = {"operations": [{"kind": "ElementMapping", "sourceElementIds": ["MA"], "targetElementIds": ["MA"]}]}
    call = {"name": "transform_schema", "arguments": STRAIGHT | {"graphProjectId": team.project, "mappingKind": "AI"}}
    with mock_api([message(proposal)]) as (url, requests), Served(team, ANTHROPIC_API_KEY="key-for-a-test", ANTHROPIC_BASE_URL=url, no_proxy="*") as served:
        refused = served.rpc("tools/call", call)
        assert (refused.status, requests) == (403, []) and "Editor or Admin" in refused.text
        assert outcome(served.rpc("tools/call", call, "editor")) == "served"


def test_a_change_of_members_or_tokens_holds_at_once(team, served):
    def importing():
        return served.send("POST", served.path("import"), ARTIFACTS).status

    team.run("member", "add", "viewer", "--role", "admin")
    assert importing() == 200
    team.run("member", "remove", "viewer")
    assert importing() == 404
    team.run("token", "revoke", "viewer")
    assert importing() == 401
