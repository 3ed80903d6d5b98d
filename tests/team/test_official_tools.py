import json
import subprocess

import pytest
from support import outside
from support.product import ROOT
from support.proxy import token_proxy
from support.team import Served

SCENARIOS = [("2025-11-25", name) for name in ("server-initialize", "ping", "tools-list", "dns-rebinding-protection")]
SCENARIOS += [("2026-07-28", name) for name in ("tools-list", "dns-rebinding-protection", "http-header-validation", "server-stateless", "caching")]
# These call the suite's own tools, or prompts and resources, none of which this server has.
NOT_APPLICABLE = [f"server-stateless:sep-2575-{check}" for check in ("server-rejects-undeclared-capability", "missing-capability-http-400",
                  "http-server-no-independent-requests-on-stream", "server-no-log-without-loglevel")]  # fmt: skip
NOT_APPLICABLE += [f"caching:sep-2549-{check}-caching-hints" for check in ("prompts-list", "resources-list", "resources-templates-list")]


@pytest.fixture
def modules():
    return outside.folder("COREMODELS_MCP_CLIENTS")


@pytest.fixture
def node():
    return outside.folder("COREMODELS_NODE_BIN") / "node"


def line_after(word, stream):
    return next((line.split(" ", 1)[1].strip() for line in stream if line.startswith(word + " ")), None)


@pytest.mark.parametrize("kind, endpoint", [("v1", "/mcp"), ("v2", "/mcp-admin")])
def test_from_the_401_to_a_tool_call(team, modules, node, kind, endpoint):
    with subprocess.Popen([node, ROOT / "tests/support/oauth_client.mjs", modules, kind], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as client:
        with Served(team, "--issuer", line_after("issuer", client.stdout)) as served:
            print(served.url + endpoint, file=client.stdin, flush=True)
            seen = json.loads(line_after("result", client.stdout))
    assert (seen["asked"]["code_challenge_method"], seen["asked"]["resource"]) == ("S256", served.url + endpoint)
    assert seen["structuredContent"] == {"projects": [{"id": team.project, "name": "default"}]}
    assert f"- POST {endpoint} 401" in served.log.splitlines()[1] and f'"editor" POST {endpoint} 200' in served.log


@pytest.mark.parametrize("version, scenario", SCENARIOS)
def test_conformance(cli, served, modules, node, version, scenario):
    cli.write("baseline.yml", {"server": NOT_APPLICABLE})
    with token_proxy(served) as url:
        done = subprocess.run([node, modules / ".bin/conformance", "server", "--url", url + "/mcp", "--scenario", scenario, "--spec-version", version,
                               "--expected-failures", "baseline.yml"], cwd=cli.folder, capture_output=True, text=True, timeout=120)  # fmt: skip
    assert done.returncode == 0 and "Passed:" in done.stdout, done.stdout + done.stderr
    print(done.stdout[done.stdout.index("Passed:") :])
