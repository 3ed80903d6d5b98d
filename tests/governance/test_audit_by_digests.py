"""An audit loads only the datasets that differ. One with `--record` loads and compares all, and must say the same."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from random import Random

import pytest

from support.catalogs import audit, catalog, changes, govern, stream
from support.edits_estates import VENDORS, Document, Tables, edited, random_tables
from support.product import ROOT, Cli
from support.repository import Repository

STRING = {"type": "string"}
FORMS = ["graph.db", "graph.jsonl"]
BY_HAND = [
    ('"type":"string"', '"type":"boolean"'),
    ('"type":"int', '"type":"uint'),
    (',"nullable":true', ""),
    ('{"shape":', '{"required":true,"shape":'),
    ('"primary-key"', '"unique-key"'),
    ('{"form":', '{ "form":'),
    ('"traced":true', '"traced":false'),
]


def checked_audit(cli: Cli, graph: str, *arguments: str) -> Document:
    """The report, once both ways have given it. SARIF has the positions too."""
    shutil.copy(cli.folder / graph, cli.folder / f"copy-{graph}")
    reports = []
    for way in (["--graph", graph], ["--graph", f"copy-{graph}", "--record"]):
        run = cli("audit", *arguments, *way, "--format", "json", "--report", "sarif=audit.sarif")
        assert run.status < 2, run.stderr
        reports.append((run.status, run.json, json.loads((cli.folder / "audit.sarif").read_text())))
    assert reports[0] == reports[1]
    return reports[0][1]


def edit_value(random: Random, values: list[str]) -> tuple[int, str]:
    """The place of one of them, and what it becomes."""
    edits = [(at, value.replace(*edit, 1)) for at, value in enumerate(values) for edit in BY_HAND if edit[0] in value]
    return random.choice(edits)


class History:
    """An estate that changes at random, and all that people do to its baseline meanwhile."""

    def __init__(self, cli: Cli, vendor: str, graph: str, random: Random) -> None:
        self.cli, self.vendor, self.graph, self.random = cli, vendor, graph, random
        self.tables = random_tables(random)
        self.repository = Repository(cli)
        self.import_more()

    def arguments(self, tables: Tables, may_lack: bool = False) -> list[str]:
        first, *others = VENDORS[self.vendor](tables).items()
        given = [first, *(other for other in others if not may_lack or self.random.random() < 0.8)]
        return [self.vendor, *(f"{name}={self.cli.write(name + '.json', content)}" for name, content in given)]

    def run(self, *arguments: str) -> Document:
        done = self.cli(*arguments, "--graph", self.graph, "--format", "json")
        assert done.status == 0, done.stderr
        return done.json

    def audit(self, tables: Tables, may_lack: bool = False) -> Document:
        protect = ["--protect", "public"] if self.vendor == "dbt" and self.random.random() < 0.3 else []
        return checked_audit(self.cli, self.graph, *self.arguments(tables, may_lack), *protect)

    def import_more(self) -> None:
        self.run("import", *self.arguments(self.tables))

    def accept_all(self) -> None:
        self.run("accept", *self.arguments(self.tables), "--all", "--reason", "meant")

    def accept_one(self) -> None:
        drift = [one["subject"] for one in self.audit(self.tables)["findings"] if one["section"] == "Drift"]
        for subject in drift[:1]:
            self.run("accept", *self.arguments(self.tables), "--subject", subject, "--reason", "meant")

    def annotate(self) -> None:
        self.accept_all()
        dataset = {"dbt": "model.shop.", "snowflake": "SHOP.RAW."}.get(self.vendor, "")
        subject = dataset + self.random.choice(list(self.tables)) + self.random.choice(["", ".id"])
        self.run("annotate", subject, "--owner", "data", "--maps-to", "https://schema.org/identifier")

    def edit_by_hand(self) -> None:
        path = self.cli.folder / self.graph
        if path.suffix == ".jsonl":
            lines = path.read_text().splitlines(keepends=True)
            at, lines[at] = edit_value(self.random, lines)
            path.write_text("".join(lines))
            return
        with closing(sqlite3.connect(path)) as database, database:
            rows = database.execute("SELECT value, kind, dataset, part, name FROM records").fetchall()
            at, value = edit_value(self.random, [row[0] for row in rows])
            update = "UPDATE records SET value = ? WHERE (kind, dataset, part, name) = (?, ?, ?, ?)"
            database.execute(update, (value, *rows[at][1:]))

    def merge(self) -> None:
        """Two branches each accept an edit of another table, and the result is one that neither wrote."""
        self.accept_all()
        self.repository.commit(self.graph)
        base, merged = self.tables, dict(self.tables)
        for branch, name in zip(("ours", "theirs"), self.random.sample(list(base), 2), strict=True):
            self.repository.git(f"switch --create {branch} main")
            self.tables = base | {name: edited(self.random, base, name)[name]}
            self.tables[name].columns[branch] = 0
            merged[name] = self.tables[name]
            self.accept_all()
            self.repository.commit(self.graph)
        self.repository.git("merge --no-edit -X ours ours")
        self.tables = merged


@pytest.mark.parametrize("graph", FORMS)
@pytest.mark.parametrize("vendor", VENDORS)
def test_both_ways_give_one_report_whatever_was_done_to_the_baseline(cli: Cli, vendor: str, graph: str) -> None:
    random = Random(f"{vendor} {graph}")
    history = History(cli, vendor, graph, random)
    assert history.audit(history.tables)["errorCount"] == 0
    deeds = [history.import_more, history.accept_all, history.accept_one, history.annotate, history.edit_by_hand] * 2
    deeds += [history.merge] * graph.endswith(".jsonl")
    verdicts = set()
    for deed in random.sample(deeds, len(deeds)):
        history.tables = edited(random, history.tables)
        deed()
        verdicts.add(history.audit(history.tables)["errorCount"] > 0)
        verdicts.add(history.audit(edited(random, edited(random, history.tables)), may_lack=True)["errorCount"] > 0)
    assert verdicts == {True, False}


@pytest.mark.parametrize("graph", ["version-1.db", "version-1.jsonl"])
def test_both_ways_give_one_report_on_a_graph_of_version_1(cli: Cli, graph: str) -> None:
    shutil.copytree(ROOT / "ci-examples/estate", cli.folder, dirs_exist_ok=True)
    shutil.copy(Path(__file__).with_name(graph), cli.folder)
    assert checked_audit(cli, graph)["errorCount"] == 0
    assert checked_audit(cli, graph, "airbyte", "catalog-next.json")["errorCount"] == 1


def test_a_field_that_is_retyped_by_hand_is_drift_of_an_unchanged_catalog(cli: Cli) -> None:
    both = catalog(stream("a", note=STRING), stream("b"))
    govern(cli, both, "--graph", "graph.jsonl")
    cli.write("graph.jsonl", (cli.folder / "graph.jsonl").read_text().replace('"string"', '"boolean"', 1))
    assert changes(audit(cli, both, "--graph", "graph.jsonl")) == [("field-type-drift", "a.note")]


def test_a_stored_field_may_refer_to_a_dataset_that_is_unchanged(cli: Cli) -> None:
    govern(cli, catalog(stream("a", note=STRING), stream("b")), "--graph", "graph.jsonl")
    text = (cli.folder / "graph.jsonl").read_text()
    cli.write("graph.jsonl", text.replace('"string"', '"reference","to":"dataset:b"', 1))
    assert checked_audit(cli, "graph.jsonl", "airbyte", "baseline.json")["errorCount"] == 1


def test_a_map_that_gives_two_streams_one_subject_hides_neither(cli: Cli) -> None:
    govern(cli, catalog(stream("a", note=STRING)), "--graph", "graph.db")
    fresh = cli.write("fresh.json", catalog(stream("b"), stream("a", note=STRING)))
    assert checked_audit(cli, "graph.db", "airbyte", fresh, "--map", "b=a")["errorCount"] == 1


@pytest.mark.parametrize("fields", [8, 20], ids=["on one thread", "on two"])
def test_a_catalog_of_several_batches(cli: Cli, fields: int) -> None:
    streams = [stream(f"s{at}", **{f"f{field}": STRING for field in range(fields)}) for at in range(300)]
    govern(cli, catalog(*streams), "--graph", "graph.db")
    del streams[150]["json_schema"]["properties"]["f7"]
    report = checked_audit(cli, "graph.db", "airbyte", cli.write("fresh.json", catalog(*streams[1:])))
    assert [finding["subject"] for finding in report["findings"]] == ["s0", "s150.f7"]


def test_a_property_that_recurs_is_read_as_if_it_did_not(cli: Cli) -> None:
    """The second catalog is the first with each property spelled in a way of its own, on the same line."""
    tables = random_tables(Random(1))
    streams = VENDORS["airbyte"](tables)["catalog"]["streams"]
    streams += [
        stream("required", a=STRING) | {"json_schema": {"properties": {"a": STRING, "b": STRING}, "required": ["b"]}},
        stream("referred", a=STRING, b=STRING, c={"$ref": "#/properties/b"}),
        stream("merged")
        | {"json_schema": {"properties": {"a": STRING}, "allOf": [{"properties": {"a": {"maxLength": 3}}}]}},
    ]
    lines = json.dumps(catalog(*streams), indent=0).splitlines()
    padded = [line + "".join(" \t"[int(bit)] for bit in f"{at:b}") for at, line in enumerate(lines)]
    results = []
    for graph, text in (("plain.jsonl", lines), ("padded.jsonl", padded)):
        imported = govern(cli, "\n".join(text), "--graph", graph)
        rows = [json.loads(line) for line in (cli.folder / graph).read_text().splitlines()]
        content = [row for row in rows if {"field", "type"} & set(row.get("key", [])[3:4])]
        govern(cli, catalog(*(stream(one["name"]) for one in streams)), "--graph", f"bare-{graph}")
        drift = cli(
            "audit",
            "airbyte",
            cli.write("fresh.json", "\n".join(text)),
            "--graph",
            f"bare-{graph}",
            "--format",
            "sarif",
        )
        results.append((imported["lossiness"], content, drift.json["runs"][0]["results"]))
    assert results[0] == results[1]
    assert all(results[0])
