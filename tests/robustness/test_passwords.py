"""A password inside a URI is neither stored nor shown."""

import shutil
import sqlite3
from pathlib import Path

import pytest

from support.catalogs import audit, catalog, changes, govern, stream
from support.product import ROOT, avro_record, proto, record

URI = "postgres://loader:hunter2@db.example.org/shop"
HIDDEN = URI.replace("hunter2", "xxxxx")


@pytest.mark.parametrize(
    "text, shown",
    [
        (URI, HIDDEN),
        ("redis://:p@ss@cache:6379/0", "redis://:xxxxx@cache:6379/0"),
        ("s3://KEY:se/cr+et@bucket/path", "s3://KEY:xxxxx@bucket/path"),
        ("smtp://me@example.org:pw1@mail.example.org", "smtp://me@example.org:xxxxx@mail.example.org"),
        (
            "(see https://a.example/x?Password=pw1&sslmode=off).",
            "(see https://a.example/x?Password=xxxxx&sslmode=off).",
        ),
        ("jdbc:sqlserver://db:1433;user=sa;password=p@w;a=b", "jdbc:sqlserver://db:1433;user=sa;password=xxxxx;a=b"),
        ("a://u:one@h and b://u:two@h?sig=three.", "a://u:xxxxx@h and b://u:xxxxx@h?sig=xxxxx."),
        ("https://example.org:8443/@team, mail a@example.org", None),
        ("abfss://container@account.example.org/a:b@c", None),
        ("postgres://user:${PASSWORD}@host or mysql://user:<password>@host?token={token}", None),
        ("http://[::1]:80/a@b", None),
    ],
)
def test_what_is_a_password(cli, text, shown):
    converted = cli.convert("jsonschema", record("T", a={"type": "string", "description": text}), "jsonschema")
    assert converted.schema["properties"]["a"]["description"] == (shown or text)
    assert converted.codes() == (["input-ignored"] if shown else [])


def test_a_pattern_is_left_as_it_is(cli):
    pattern = "^(ftp://a:b|ftp://c)@host$"
    converted = cli.convert("jsonschema", record("T", a={"type": "string", "pattern": pattern}), "jsonschema")
    assert converted.schema["properties"]["a"]["pattern"] == pattern


@pytest.mark.parametrize(
    "name, content",
    [
        ("a.json", record("T", a={"enum": [URI, URI.replace("2", "3")], "default": URI, "x-source": {URI: URI}})),
        ("a.avsc", avro_record("T", a="string") | {"doc": URI}),
        ("a.proto", proto(f'option go_package = "{URI}";\n// From {URI}\nmessage T {{ string a = 1; }}')),
        ("a.sql", f"CREATE TABLE t (a text DEFAULT '{URI}'); COMMENT ON TABLE t IS '{URI}'; SELECT f('{URI}');"),
        ("a.yaml", f"id: https://example.org/a\nname: a\nsource: {URI}\nclasses:\n  T:\n    description: {URI}\n"),
    ],
)
def test_no_format_lets_one_through(cli, name, content):
    cli.write(name, content)
    runs = [cli("transform", name, "--to", target, "--format", "json") for target in ("jsonschema", "avro", "sql")]
    runs += [cli(verb, "schema", name, "--graph", "g.jsonl", "--format", "json") for verb in ("import", "audit")]
    assert [run.status for run in runs] == [0] * 5
    assert "hunter" not in "".join(run.stdout + run.stderr for run in runs) + (cli.folder / "g.jsonl").read_text()


def test_an_error_does_not_quote_one(cli):
    run = cli("transform", cli.write("a.json", f'{{"title": "{URI}{"/path" * 10}" "type": "object"}}'), "--to", "avro")
    assert run.status == 2 and run.stderr.startswith("a.json:1:") and "ter2" not in run.stderr


def test_a_waiver_may_still_name_one(cli):
    govern(cli, catalog(stream(), stream(URI)))
    waiver = {"code": "dataset-removed", "subject": f'"{URI}"', "reason": "Retired"}
    cli.write("coremodels.yaml", {"waivers": [waiver]})
    run = audit(cli, catalog(stream()))
    assert changes(run) == [] and len(run.json["waived"]) == 1 and "hunter" not in run.stdout


@pytest.mark.parametrize("graph", ["version-1.jsonl", "version-1.db"])
def test_a_graph_of_version_1_stays_green_and_loses_its_password_at_a_write(cli, graph):
    shutil.copytree(ROOT / "ci-examples/estate", cli.folder, dirs_exist_ok=True)
    path = Path(shutil.copy(ROOT / "tests/governance" / graph, cli.folder))
    plain, secret = "snowflake://", "snowflake://loader:hunter2@"
    cli.write("assets.json", (cli.folder / "assets.json").read_text().replace(plain, secret))
    if graph.endswith(".db"):
        with sqlite3.connect(path) as database:
            for column in ("dataset", "part", "name", "value"):
                database.execute(f"UPDATE records SET {column} = replace({column}, ?, ?)", (plain, secret))
    else:
        path.write_text(path.read_text().replace(plain, secret))
    stored = path.read_bytes()
    assert b"hunter2" in stored

    def assert_green():
        run = cli("audit", "--graph", graph, "--format", "json")
        sections = {finding["section"] for estate in run.json["estates"] for finding in estate["findings"]}
        assert run.status == 0 and sections <= {"Conformance"}
        assert "hunter" not in run.stdout + cli("summary", "--graph", graph, "--format", "json").stdout

    assert_green()
    assert path.read_bytes() == stored
    assert cli("space", "create", "core", "--graph", graph).status == 0
    assert b"hunter2" not in path.read_bytes()
    assert_green()
