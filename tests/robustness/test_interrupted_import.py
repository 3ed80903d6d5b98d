"""An import that is killed or runs out of disk leaves the graph as it was before, or as it would be after."""

import re
import shutil
import subprocess
import time

import pytest
from support.capped import run_capped
from support.catalogs import catalog, govern, stream
from support.product import BINARY

# More than SQLite's cache, so that the file is written before the commit.
LARGE = catalog(*(stream(f"s{at}", **{f"f{field}": {"type": "string"} for field in range(40)}) for at in range(600)))
MOMENTS = 12


def content(cli, graph):
    """Without the times, and the seals that cover them."""
    assert cli("graph", "copy", graph, "seen.jsonl").status == 0
    return re.sub(r"\d{4}-\d\d-\d\dT[\d:.]+|\b[0-9a-f]{16,32}\b", "", (cli.folder / "seen.jsonl").read_text())


@pytest.fixture(params=["g.db", "g.jsonl"])
def graph(cli, request):
    govern(cli, catalog(stream()), "--graph", request.param)
    cli.write("large.json", LARGE)
    return request.param


def test_killed(cli, graph):
    command = ["import", "airbyte", "large.json", "--graph", graph]
    shutil.copy(cli.folder / graph, cli.folder / "original")
    before, started = content(cli, graph), time.monotonic()
    assert cli(*command).status == 0
    duration, after = time.monotonic() - started, content(cli, graph)

    outcomes = []
    for moment in range(MOMENTS):
        shutil.copy(cli.folder / "original", cli.folder / graph)
        with subprocess.Popen([BINARY, *command], cwd=cli.folder, env=cli.environment(), stdout=subprocess.DEVNULL) as process:
            time.sleep(duration * moment / (MOMENTS - 2))
            process.kill()
        outcomes.append(content(cli, graph))
    assert before in outcomes and all(outcome in (before, after) for outcome in outcomes)
    assert cli(*command).status == 0 and content(cli, graph) == after


@pytest.mark.parametrize("room", [1, 100_000, 1_000_000])
def test_out_of_disk(cli, graph, room):
    before = content(cli, graph)
    files = set(cli.folder.iterdir())
    run = run_capped(cli, "import", "airbyte", "large.json", "--graph", graph, file_size=(cli.folder / graph).stat().st_size + room)
    assert (run.status, run.stdout) == (2, "") and run.stderr.startswith(graph + ": Cannot")
    assert content(cli, graph) == before and set(cli.folder.iterdir()) == files
