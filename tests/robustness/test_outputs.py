"""An output never costs the user a file, and a command that fails changes no graph."""

import subprocess

import pytest

from support.catalogs import catalog, govern, stream
from support.product import BINARY, proto
from support.repository import shell

STRING = {"type": "string"}


@pytest.fixture
def files(cli):
    cli.write("coremodels.yaml", "graph: baseline.jsonl\n")
    govern(cli, catalog(stream(email=STRING)))
    govern(cli, catalog(stream()), "--graph", "other.db")
    cli.write("fresh.json", catalog(stream(), stream("more")))
    cli.write("part.proto", proto("message Part { string id = 1; }"))
    cli.write("order.proto", proto('import "part.proto"; message Order { Part part = 1; }'))
    cli.write("report.md", "old")
    (cli.folder / "link").symlink_to("order.proto")
    return lambda: {path.name: path.read_bytes() for path in cli.folder.iterdir() if path.is_file()}


@pytest.mark.parametrize(
    "command, role",
    [
        ("audit airbyte fresh.json -o baseline.jsonl", "the graph"),
        ("audit airbyte fresh.json -o other.db", "a graph"),
        ("import airbyte fresh.json --graph new.db -o ./new.db", "the graph"),
        ("transform order.proto --to avro -o baseline.jsonl", "the graph"),
        ("graph copy other.db new.jsonl -o new.jsonl", "the graph"),
        ("audit airbyte fresh.json -o report.md --report sarif=coremodels.yaml", "the configuration"),
        ("accept airbyte fresh.json --all --reason why -o fresh.json", "an input"),
        ("transform order.proto --to avro -o link", "an input"),
        ("transform order.proto --to avro -o part.proto", "an input"),
        ("transform order.proto --to avro -o report.md --save-plan order.proto", "an input"),
        ("diff . . --from protobuf -o part.proto", "an input"),
        ("audit airbyte fresh.json -o report.md --report json=report.md", "another output"),
    ],
)
def test_a_file_that_the_command_needs_is_no_output(cli, files, command, role):
    before = files()
    run = cli(*command.split())
    assert run.status == 2 and f"The file is {role}" in run.stderr
    assert files() == before


def test_a_hint_and_an_old_report_may_be_outputs(cli, files):
    cli.write("last.proto", proto("message Part { string id = 7; }"))
    assert cli("transform", "part.proto", "--to", "protobuf", "--hint", "last.proto", "-o", "last.proto").status == 0
    cli.write("schemas/part.proto", proto("message Part { string id = 1; }"))
    for _ in range(2):
        assert cli("diff", "schemas", "schemas", "-o", "schemas/report.md").status == 0


@pytest.mark.parametrize("graph", ["baseline.jsonl", "other.db", "new.db"])
@pytest.mark.parametrize(
    "command",
    [
        "import airbyte fresh.json",
        "accept airbyte fresh.json --all --reason why",
        "audit airbyte fresh.json --record",
        "annotate users --owner data",
        "project create finance",
        "token create ci",
    ],
)
def test_a_report_that_cannot_be_written_leaves_the_graph(cli, files, graph, command):
    before = files()
    for output in ("-o report.md/below", "-o /dev/full", ">/dev/full"):
        assert shell(cli.folder, f"coremodels {command} --graph {graph} {output}").returncode == 2
        assert files() == before


def test_standard_output_by_its_name_is_appended_to(cli, files):
    for name in ("/dev/stdout", "/dev/fd/3"):
        script = f"{{ echo first; coremodels transform part.proto --to avro -o {name} 3>&1; echo last; }} >job.log"
        assert shell(cli.folder, script).returncode == 0
        log = (cli.folder / "job.log").read_text()
        assert log.startswith("first\n{") and log.endswith("}\nlast\n")


def test_a_file_is_flushed_before_it_is_renamed(cli, files):
    trace = ["strace", "-f", "-o", "calls", "-e", "trace=/^(fsync|rename.*)$"]
    environment = cli.environment(ASAN_OPTIONS="detect_leaks=0")
    subprocess.run([*trace, BINARY, "import", "airbyte", "fresh.json"], cwd=cli.folder, env=environment, check=True)
    calls = [line.split()[1][:5] for line in (cli.folder / "calls").read_text().splitlines() if "(" in line]
    assert calls == ["fsync", "renam", "fsync"]


@pytest.mark.parametrize("target", ["team.db", "team.jsonl"])
def test_a_copy_keeps_the_projects_that_only_its_target_has(cli, files, target):
    assert cli("project", "create", "finance", "--graph", target).status == 0
    govern(cli, catalog(stream("ledger")), "--graph", target, "--project", "finance")
    assert cli("graph", "copy", "baseline.jsonl", target, "--format", "json").json["keptProjects"] == ["finance"]
    assert cli("audit", "airbyte", "baseline.json", "--graph", target, "--project", "finance").status == 0
    assert cli("project", "create", "finance", "--id", "f" * 32).status == 0
    assert "would lose one of the two" in cli("graph", "copy", "baseline.jsonl", target).stderr
