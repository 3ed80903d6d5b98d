import json
import shlex

import pytest
from support.mcp import Server
from support.product import BINARY, Cli

FILES = {"cursor": "home/.cursor/mcp.json", "claude-desktop": "home/.config/Claude/claude_desktop_config.json"}


@pytest.mark.parametrize("client", FILES)
def test_other_keys_are_kept(cli, client):
    before = {"theme": {"size": 1.50, "é": None}, "mcpServers": {"other": {"command": "x"}, "coremodels": {"url": "old", "env": {"A": "b"}}}}
    cli.write(FILES[client], "\ufeff" + json.dumps(before, indent=1).replace("\n", "\r\n"))
    assert cli("mcp", "add-to", client).status == 0
    entry = {"env": {"A": "b"}, "type": "stdio", "command": str(BINARY.resolve()), "args": ["mcp-stdio", "--directory", str(cli.folder)]}
    assert json.loads((cli.folder / FILES[client]).read_text()) == before | {"mcpServers": before["mcpServers"] | {"coremodels": entry}}


@pytest.mark.parametrize("text", ['{"mcpServers": {', '{/* mine */ "a": 1}', "[]", '{"mcpServers": []}', '{"a": 1, "a": 2}'])
def test_a_file_that_cannot_be_kept_whole_is_left_alone(cli, text):
    cli.write(FILES["cursor"], text)
    run = cli("mcp", "add-to", "cursor")
    assert run.status == 2 and "mcp.json:1:" in run.stderr and (cli.folder / FILES["cursor"]).read_text() == text


def test_the_entry_serves_this_graph_from_any_folder(cli, demo, tmp_path_factory):
    assert cli("mcp", "add-to", "cursor", "--scope", "project", "--admin").status == 0
    entry = json.loads((cli.folder / ".cursor/mcp.json").read_text())["mcpServers"]["coremodels-admin"]
    with Server(Cli(tmp_path_factory.mktemp("elsewhere")), command=[entry["command"], *entry["args"]]) as server:
        assert server("import_vendor_project", vendor="airbyte", artifactPaths={"catalog": "catalog.json"})["datasetsSkippedExisting"] == 2


@pytest.mark.parametrize(
    "client, calls",
    [("claude-code", ["claude mcp remove --scope user shop", "claude mcp add --transport stdio --scope user shop --"]), ("codex", ["codex mcp add shop --"])],
)
def test_a_client_with_a_command_of_its_own(cli, client, calls):
    """A script that notes its arguments stands in for the client."""
    script = cli.folder / cli.write("bin/" + calls[0].split()[0], '#!/bin/sh\nprintf "%s\\n" "${0##*/}" "$@" >>calls\n[ "$2" = add ] && exit ${STATUS:-0}; exit 1\n')
    command = ["mcp", "add-to", client, "--name", "shop", "--graph", "it's $here.db"]
    path = {"PATH": str(script.parent)}
    assert "not on the PATH" in cli(*command, PATH=str(cli.folder)).stderr
    script.chmod(0o755)
    printed = cli(*command, "--print", **path).stdout
    assert not (cli.folder / "calls").exists() and cli(*command, **path).status == 0
    server = [str(BINARY.resolve()), "mcp-stdio", "--directory", str(cli.folder), "--graph", str(cli.folder / "it's $here.db")]
    assert (cli.folder / "calls").read_text().splitlines() == " ".join(calls).split() + server
    assert shlex.split(printed) == calls[-1].split() + server
    assert cli(*command, STATUS="3", **path).status == 2


def test_print_writes_nothing(cli):
    assert "coremodels" in cli("mcp", "add-to", "claude-desktop", "--print").json["mcpServers"] and not any(cli.folder.iterdir())
