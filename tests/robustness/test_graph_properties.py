"""Whatever is written, merged or cut, a graph opens whole or is refused."""

import sqlite3
from random import Random

import pytest

from support import writers
from support.catalogs import catalog, govern, stream
from support.repository import Repository, shell

TEXT = ("--graph", "graph.jsonl")


def records(cli, name):
    return sqlite3.connect(cli.folder / name).execute("SELECT * FROM records").fetchall()


@pytest.mark.parametrize("seed", range(8))
def test_any_writes_leave_a_graph_that_opens_and_copies(cli, seed):
    random = Random(seed)
    graph = ("--graph", "graph.jsonl" if seed % 2 else "graph.db")
    writers.start(cli, *graph)
    written = 0
    for _ in range(20):
        before = (cli.folder / graph[1]).read_bytes()
        run = cli(*writers.random_command(cli, random), *graph)
        assert run.status in (0, 1, 2)
        after = (cli.folder / graph[1]).read_bytes()
        assert b"hunter2" not in after and (run.status != 2 or after == before)
        written += after != before
    assert written >= 8
    writers.assert_opens(cli, *graph)
    for source, target in ((graph[1], "first.db"), ("first.db", "there.jsonl"), ("there.jsonl", "back.db")):
        assert cli("graph", "copy", source, target).status == 0
    assert records(cli, "back.db") == records(cli, "first.db")
    if graph == TEXT:
        assert (cli.folder / "there.jsonl").read_bytes() == after
    else:
        assert records(cli, "back.db") == records(cli, "graph.db")


@pytest.mark.parametrize(("seed", "write"), [(0, writers.random_command), (1, writers.random_change_of_types)])
def test_any_two_branches_that_merge_cleanly_open(cli, seed, write):
    random = Random(seed)
    repository = Repository(cli)
    writers.start(cli, *TEXT)
    repository.commit("graph.jsonl")
    base = (cli.folder / "graph.jsonl").read_bytes()
    branches = []
    while len(branches) < 10:
        for _ in range(random.randint(1, 2)):
            cli(*write(cli, random), *TEXT)
        if (cli.folder / "graph.jsonl").read_bytes() != base:
            branches.append(f"b{len(branches)}")
            repository.git(f"switch --create {branches[-1]}")
            repository.commit("graph.jsonl")
            repository.git("switch main")
    merged = 0
    for at, ours in enumerate(branches):
        for theirs in branches[:at]:
            if shell(cli.folder, f"git reset --hard {ours}; git merge --no-edit {theirs}").returncode == 0:
                merged += 1
                writers.assert_opens(cli, *TEXT)
    assert merged >= 10


@pytest.mark.parametrize("graph", ["graph.db", "graph.jsonl"])
def test_a_file_cut_at_any_byte_is_refused_or_gives_the_same_verdict(cli, graph):
    govern(cli, catalog(*(stream(name, x={"type": "string"}) for name in "abc")), "--graph", graph)
    cli.write("fresh.json", catalog(stream("a", x={"type": "string"}), stream("b", x={"type": "string"}), stream("c")))
    command = ["audit", "airbyte", "fresh.json", "--graph", graph, "--allow-no-baseline", "--format", "json"]
    verdict = cli(*command)
    assert verdict.status == 1
    whole = (cli.folder / graph).read_bytes()
    line_ends = [at + step for at, byte in enumerate(whole) if byte == ord("\n") for step in (0, 1)]
    for size in {*line_ends, *range(0, len(whole), 512), len(whole) - 1, *Random(1).sample(range(len(whole)), 80)}:
        cli.write(graph, whole[:size])
        run = cli(*command)
        assert run.status == 2 or (graph.endswith(".jsonl") and size >= len(whole) - 1 and run == verdict), size


def test_a_text_form_that_lost_any_line_or_dataset_is_refused(cli):
    assert cli("space", "create", "core", *TEXT).status == 0
    govern(cli, catalog(stream("a", x={"enum": ["y"]}), stream("b")), *TEXT, "--space", "core")
    lines = (cli.folder / "graph.jsonl").read_text().splitlines(keepends=True)
    damaged = [lines[:at] + lines[at + 1 :] for at in range(len(lines))]
    for kept in [*damaged, [line for line in lines if ',"b",' not in line]]:
        cli.write("graph.jsonl", "".join(kept))
        assert cli("summary", *TEXT).status == 2
