"""Verdicts with very many findings, waivers or files."""

import json

from support.product import proto, record
from support.repository import Repository, shell

STRING = {"type": "string"}


def test_sarif_keeps_to_githubs_limit_and_keeps_the_errors(cli):
    cli.write("old.json", record("Wide", zone=STRING))
    cli.write("new.json", record("Wide", **{f"a{at}": STRING for at in range(25_100)}))
    (run,) = cli("diff", "old.json", "new.json", "--format", "sarif").json["runs"]
    assert len(run["results"]) == 25_000 and run["results"][0]["level"] == "error"
    assert run["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"].startswith("101 more")


def test_ci_reports_have_paths_from_the_root_of_the_repository(cli):
    Repository(cli)
    cli.write("shop/api/old.json", record("T", a=STRING))
    cli.write("shop/api/new.json", record("T"))
    done = shell(cli.folder / "shop/api", "coremodels diff old.json ../api/new.json --format gitlab")
    assert [issue["location"]["path"] for issue in json.loads(done.stdout)] == ["shop/api/new.json"]


def test_each_waiver_covers_just_its_subjects(cli):
    cli.write("old.json", record("T", **dict.fromkeys(["a1", "a12", "b1", "xb2y", "c", "d"], STRING)))
    cli.write("new.json", record("T"))
    subjects = ["T.a1", "*.b1", "T.*b2*", "T.c*", "T.d?"]
    cli.write("coremodels.yaml", {"waivers": [{"code": "field-removed", "subject": s, "reason": s} for s in subjects]})
    verdict = cli("diff", "old.json", "new.json", "--format", "json").json
    assert [finding["subject"] for finding in verdict["findings"]] == ["T.a12", "T.d"]
    assert sorted(waived["reason"] for waived in verdict["waived"]) == sorted(subjects[:4])


def test_files_that_share_an_import_each_see_only_their_own(cli):
    cli.write("in/common.proto", proto("package shop; message A { B b = 1; } message B { bool on = 1; } message C {}"))
    cli.write("in/first.proto", proto('package shop; import "common.proto"; message First { A a = 1; }'))
    cli.write("in/second.proto", proto("package shop; message Second { A a = 1; }"))
    run = cli("transform", "in", "--to", "jsonschema", "-o", "out")
    assert run.status == 2 and "The type 'A' is not defined" in run.stderr and "second.proto:" in run.stderr
    assert sorted(json.loads((cli.folder / "out/first.schema.json").read_text())["$defs"]) == ["A", "B"]
