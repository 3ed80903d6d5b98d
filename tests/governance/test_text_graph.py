import itertools
import shutil
import sqlite3
from pathlib import Path

import pytest
from support.catalogs import audit, catalog, changes, govern, stream
from support.repository import Repository

STRING = {"type": "string"}
GRAPH = ("--graph", "graph.jsonl")
NESTED = {"home": {"properties": {"kind": {"enum": ["flat", "house"]}}}, "a.b": STRING, "": STRING}


def test_the_lines_are_sorted_and_an_idle_import_leaves_them(cli):
    govern(cli, catalog(stream("b", **NESTED), stream("a")), *GRAPH)
    before = (cli.folder / "graph.jsonl").read_bytes()
    assert before.splitlines() == sorted(before.splitlines())
    govern(cli, catalog(stream("a"), stream("b", **NESTED)), *GRAPH)
    assert (cli.folder / "graph.jsonl").read_bytes() == before
    cli.write("graph.jsonl", b"\xef\xbb\xbf" + before.replace(b"\n", b"\r\n\r\n"))
    assert changes(audit(cli, catalog(stream("a"), stream("b", **NESTED)), *GRAPH)) == []


EDITS = {"drop a field": lambda name: [stream(name)], "drop the dataset": lambda name: [], "add one": lambda name: [stream(name, x=STRING), stream(name + "2")]}


@pytest.mark.parametrize("first, second", itertools.product(EDITS, EDITS))
def test_branches_that_accept_changes_to_neighbours_merge(cli, first, second):
    repository = Repository(cli)
    unchanged = {name: [stream(name, x=STRING)] for name in "abc"}
    edits = {"a": EDITS[first]("a"), "b": EDITS[second]("b")}
    govern(cli, catalog(*sum(unchanged.values(), [])), *GRAPH)
    repository.commit("graph.jsonl")
    for name, edit in edits.items():
        repository.git(f"switch --create {name} main")
        fresh = cli.write("fresh.json", catalog(*sum((unchanged | {name: edit}).values(), [])))
        assert cli("accept", "airbyte", fresh, "--all", "--reason", name, *GRAPH).status == 0
        repository.commit("graph.jsonl")
    repository.git("merge --no-edit a")
    assert changes(audit(cli, catalog(*sum((unchanged | edits).values(), [])), *GRAPH)) == []
    assert [event.get("reason") for event in cli("history", "airbyte", "--format", "json", *GRAPH).json["history"]] == [None, "a", "b"]


@pytest.mark.parametrize(
    "damage, line, cause",
    [(lambda lines: lines[:3] + ["<<<<<<< HEAD"] + lines[3:], 4, "merge conflict"), (lambda lines: lines[:5] + lines[4:], 6, "twice"),
     (lambda lines: lines[:2] + [lines[2][:30]], 3, ""), (lambda lines: lines[1:], 1, "not a coremodels graph"),
     (lambda lines: [lines[0].replace("2", "3")], 1, "Upgrade coremodels")],
)  # fmt: skip
def test_a_damaged_file_is_a_located_error(cli, damage, line, cause):
    govern(cli, catalog(stream()), *GRAPH)
    text = "\n".join(damage((cli.folder / "graph.jsonl").read_text().splitlines()))
    cli.write("graph.jsonl", text)
    for verb in ("audit", "import"):
        run = cli(verb, "airbyte", "baseline.json", *GRAPH)
        assert run.status == 2 and run.stderr.startswith(f"graph.jsonl:{line}:") and cause in run.stderr
    assert (cli.folder / "graph.jsonl").read_text() == text


def test_a_copy_there_and_back_loses_nothing(cli):
    cli("project", "create", "other")
    cli("space", "create", "core")
    govern(cli, catalog(stream(**NESTED)), "--space", "core")
    cli("import", "airbyte:twin", "baseline.json")
    cli("reconcile", "airbyte:twin", "airbyte:airbyte-connection")
    cli("audit", "airbyte:twin", cli.write("fresh.json", catalog(stream())), "--record")
    cli("accept", "airbyte:twin", "fresh.json", "--all", "--reason", "línea\n\"2\"")
    assert cli("graph", "copy", "coremodels.db", "copy.jsonl").status == cli("graph", "copy", "copy.jsonl", "back.db").status == 0
    original, back = (sqlite3.connect(cli.folder / name).execute("SELECT * FROM records").fetchall() for name in ("coremodels.db", "back.db"))
    assert original == back and {"project", "space", "sameAs", "recorded", "imported", "history"} < {row[1] for row in back}
    assert cli("graph", "copy", "coremodels.db", "fresh.json").status == cli("graph", "copy", "typo.db", "x.jsonl").status == 2


@pytest.mark.parametrize("graph, members", [("version-1.jsonl", False), ("version-1.db", True)])
def test_a_graph_of_version_1_still_opens(cli, graph, members):
    shutil.copytree(Path(__file__).parents[2] / "ci-examples/estate", cli.folder, dirs_exist_ok=True)
    shutil.copy(Path(__file__).with_name(graph), cli.folder)
    assert cli("audit", "--graph", graph, "--format", "json").json["errorCount"] == 0
    (finding,) = cli("audit", "airbyte", "catalog-next.json", "--graph", graph, "--format", "json").json["findings"]
    assert finding["impact"][-1] == "send_newsletter"
    assert cli("annotate", "public.orders", "--owner", "data", "--graph", graph).status == 0
    assert cli("audit", "--graph", graph, "--format", "json").json["errorCount"] == 0
    assert not members or "| ci | editor |" in cli("member", "list", "--graph", graph).stdout.lower()
