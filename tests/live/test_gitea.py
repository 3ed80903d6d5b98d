"""A real server, its own description, and the official MCP client."""

import json
import subprocess

import pytest

from support import outside
from support.gitea import gitea_server
from support.product import BINARY, ROOT

LISTS = ["user_repos", "repos_labels", "repos_milestones", "users_search", "version"]


@pytest.fixture(scope="module")
def gitea():
    with gitea_server(outside.folder("COREMODELS_GITEA_BIN")) as server:
        server.send("/api/v1/user/repos", {"name": "notes"})
        for number in range(5):
            server.send("/api/v1/repos/tester/notes/labels", {"name": f"label {number}", "color": "#00aabb"})
        server.send("/api/v1/repos/tester/notes/milestones", {"title": "First"})
        yield server


@pytest.fixture
def described(cli, gitea):
    settings = {
        "definition": "swagger.json",
        "base_url": gitea.url + "/api/v1",
        "credentials": {"token": "${env.GITEA_TOKEN}"},
    }
    cli.write("gitea.yaml", settings | {"params": {"owner": "tester", "repo": "notes"}})
    published = gitea.send("/swagger.v1.json")
    cli.write("swagger.json", published)
    return published


def test_the_official_client_lists_gets_and_searches(cli, gitea, described):
    labels = {"entity": "repos_labels", "select_fields": ["name"]}
    query = {"filter": {"gte": {"name": "label 3"}}, "sort": [{"name": "desc"}]}
    calls = [
        ("gitea__connector_info", {}),
        ("gitea__entity_schema", {"entity": "repos_labels"}),
        ("gitea__execute", labels | {"action": "list"}),
        ("gitea__execute", {"entity": "repos", "action": "get", "select_fields": ["full_name", "owner.login"]}),
        ("gitea__execute", labels | {"action": "search", "params": {"query": query}}),
    ]
    variables = cli.environment(NODE_PATH=str(outside.folder("COREMODELS_MCP_CLIENTS")), GITEA_TOKEN=gitea.token)
    command = [
        "node",
        ROOT / "tests/support/official_client.cjs",
        "modern",
        BINARY,
        "mcp-stdio",
        "--connector",
        "gitea.yaml",
    ]
    done = subprocess.run(
        command, input=json.dumps(calls), cwd=cli.folder, env=variables, capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 0 and "isError" not in done.stdout and gitea.token not in done.stdout, (
        done.stdout + done.stderr
    )
    info, schema, listed, fetched, found = (
        result["structuredContent"] for result in json.loads(done.stdout)["results"]
    )
    assert {entity["entity_name"] for entity in info["entities"]} >= {*LISTS, "repos_issues"} and "omitted" not in info
    assert schema["properties"].keys() == described["definitions"]["Label"]["properties"].keys()
    assert listed["data"] == [{"name": f"label {number}"} for number in range(5)]
    assert fetched == {"full_name": "tester/notes", "owner": {"login": "tester"}}
    assert found["data"] == [{"name": "label 4"}, {"name": "label 3"}]


def test_probe_is_green_until_the_description_differs(cli, gitea, described):
    def errors():
        done = cli(
            "probe", "gitea.yaml", *(f"--entity={name}" for name in LISTS), "--format", "json", GITEA_TOKEN=gitea.token
        )
        return done.status, [
            (one["code"], one["subject"]) for one in done.json["findings"] if one["severity"] == "Error"
        ]

    assert errors() == (0, [])
    described["definitions"]["Label"]["properties"]["color"]["type"] = "integer"
    cli.write("swagger.json", described)
    assert errors() == (1, [("field-type-drift", "repos_labels.color")])
