import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.catalogs import audit, catalog, changes, govern, stream

STRING = {"type": "string"}


def test_an_estate_that_was_never_imported_fails(cli):
    run = audit(cli, catalog(stream(key=[])))
    assert run.status == 1 and run.json["codes"] == {"no-baseline": 1, "stream-no-primary-key": 1}
    assert audit(cli, catalog(stream()), "--allow-no-baseline").status == 0
    assert cli("status", "airbyte", "--format", "json").json["imported"] is False
    assert not (cli.folder / "coremodels.db").exists()


def test_an_empty_import_is_no_baseline(cli):
    govern(cli, catalog())
    assert audit(cli, catalog(stream())).status == 1


def test_a_named_graph_or_project_must_exist(cli):
    govern(cli, catalog(stream()))
    for options, variables in ((["--graph", "typo.db"], {}), ([], {"COREMODELS_GRAPH": "typo.db"}), (["--project", "typo"], {}), (["--graph", ""], {})):
        assert cli("audit", "airbyte", "baseline.json", "--allow-no-baseline", *options, **variables).status == 2
        assert cli("status", *options, **variables).status == 2
    assert not (cli.folder / "typo.db").exists()


@pytest.mark.parametrize(
    "fresh, statuses",
    [(stream("renamed"), [1, 1, 1, 0]), (stream(new=STRING), [0, 1, 1, 0]), (stream(), [0, 0, 0, 0])],
    ids=["error", "warning", "clean"],
)
def test_fail_on(cli, fresh, statuses):
    govern(cli, catalog(stream()))
    assert [audit(cli, catalog(fresh), "--fail-on", level).status for level in ("error", "warning", "info", "never")] == statuses


def test_import_adds_and_never_changes(cli):
    govern(cli, catalog(stream(gone=STRING, kind=STRING, home={"properties": {"city": STRING}})))
    fresh = catalog(stream(kind={"type": "integer"}, new={"enum": ["a"]}, home={"properties": {"city": STRING, "zip": STRING}}), stream("more"))
    result = govern(cli, fresh)
    assert (result["datasetsAdded"], result["datasetsSkippedExisting"], result["fieldsAdded"]) == (1, 1, 2)
    assert changes(audit(cli, fresh)) == [("field-removed", "users.gone"), ("field-type-drift", "users.kind")]


def test_reading_and_adding_nothing_leave_the_file_alone(cli):
    assert govern(cli, catalog(stream()), "--dry-run")["datasetsAdded"] == 1
    assert not (cli.folder / "coremodels.db").exists()
    govern(cli, catalog(stream()))
    before = (cli.folder / "coremodels.db").read_bytes()
    govern(cli, catalog(stream()))
    govern(cli, catalog(stream("more")), "--dry-run")
    audit(cli, catalog(stream("more")))
    assert (cli.folder / "coremodels.db").read_bytes() == before
    assert [path.name for path in cli.folder.glob("coremodels.db*")] == ["coremodels.db"]


def test_two_imports_of_one_artifact_give_the_same_ids(cli):
    def ids(graph):
        govern(cli, catalog(stream(state={"enum": ["a"]})), "--graph", graph)
        return [node["id"] for node in cli("search", "users", "--graph", graph, "--format", "json").json["results"]]

    first = ids("a.db")
    assert first == ids("b.db") and len(set(first)) == 3 and all(len(node) == 32 for node in first)


def test_estates_are_audited_apart(cli):
    cli("import", "airbyte:crm", cli.write("crm.json", catalog(stream("users"))))
    assert cli("audit", "airbyte", "crm.json").status == 0
    cli("import", "airbyte:shop", cli.write("shop.json", catalog(stream("orders"))))
    assert cli("audit", "airbyte:crm", "crm.json").status == 0
    assert cli("audit", "airbyte:typo", "crm.json").status == 1
    bare = cli("audit", "airbyte", "crm.json")
    assert bare.status == 2 and "airbyte:crm, airbyte:shop" in bare.stderr
    assert [estate["state"]["projectName"] for estate in cli("status", "--format", "json").json["estates"]] == ["crm", "shop"]


@pytest.mark.parametrize("graph", ["g.db", "g.jsonl"])
def test_writers_queue(cli, graph):
    files = [cli.write(f"c{at}.json", catalog(stream(f"s{at}"))) for at in range(8)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda name: cli("import", "airbyte", name, "--graph", graph).status, files)) == [0] * 8
    assert cli("audit", "airbyte", *files, "--graph", graph, "--fail-on", "info").status == 0


@pytest.mark.parametrize(
    "damage, cause",
    [("PRAGMA user_version = 99", "Upgrade coremodels"), ("PRAGMA application_id = 7", "not a coremodels graph"),
     ("UPDATE records SET value = '{}' WHERE kind = 'field'", "damaged"), (None, "not a coremodels graph")],
)  # fmt: skip
def test_a_newer_foreign_or_damaged_graph_is_refused_untouched(cli, damage, cause):
    govern(cli, catalog(stream()))
    graph = cli.folder / "coremodels.db"
    if damage:
        sqlite3.connect(graph).executescript(damage)
    else:
        graph.write_text("some notes\n" * 100)
    before = graph.read_bytes()
    for verb in ("import", "audit"):
        run = cli(verb, "airbyte", "baseline.json")
        assert run.status == 2 and cause in run.stderr
    assert graph.read_bytes() == before
