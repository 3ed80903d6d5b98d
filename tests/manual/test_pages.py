"""The manual's tables equal what the product says."""

import re

import pytest
from support.mcp import Server
from support.product import ROOT

PAGES = [ROOT / "README.md", ROOT / "ci-examples/README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def page(name):
    return (ROOT / "docs" / name).read_text()


def test_the_table_of_formats(cli):
    assert cli("formats").stdout in page("formats.md")


def test_the_ledger_codes(cli):
    listed = re.findall(r"^\| (\w+) \| `([a-z-]+)` \|", page("ledger.md"), re.M)
    assert listed == [(row["kind"], row["code"]) for row in cli("formats", "--format", "json").json["ledgerCodes"]]


def test_each_command_is_listed(cli):
    commands = re.findall(r"^  ([a-z-]+) ", cli("--help").stdout.split("Subcommands:")[1], re.M)
    assert len(commands) > 15 and [name for name in commands if not re.search(f"`{name}[ `]", page("commands.md"))] == []


def test_each_tool_is_listed(cli):
    with Server(cli, "--admin") as server:
        assert [name for name in server.tools() if f"`{name}`" not in page("agents.md")] == []


def test_the_example_configuration_is_read(cli):
    cli.write("coremodels.yaml", re.search(r"```yaml\n(.*?)```", page("ci.md"), re.S)[1])
    assert cli("project", "create", "default").status == 0 and (cli.folder / "baseline.jsonl").exists()


@pytest.mark.parametrize("path", PAGES, ids=lambda path: str(path.relative_to(ROOT)))
def test_links_lead_somewhere(path):
    targets = re.findall(r"\]\(([^):#]+)[)#]", re.sub(r"```.*?```|`[^`]*`", "", path.read_text(), flags=re.S))
    assert [target for target in targets if not (path.parent / target).exists()] == []
