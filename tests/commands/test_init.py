"""What `init` finds and writes."""

import json
import shutil
import subprocess

import jsonschema
import pytest
import yaml

from support import outside
from support.monorepo import BREAKS, FILES, errors_of, write_all
from support.product import ROOT, Cli, avro_record, proto, record
from support.repository import Repository

MESSAGE = proto("message A { string id = 1; }")
WORKFLOW = ".github/workflows/coremodels.yml"


def initialised(cli, files, *options):
    """The estates of a configuration under which the repository is green."""
    repository = Repository(cli)
    write_all(cli, files)
    run = cli("init", *options)
    assert run.status == 0, run.stderr
    repository.commit()
    assert errors_of(cli) == (0, [])
    configuration = yaml.safe_load((cli.folder / "coremodels.yaml").read_text())
    jsonschema.validate(configuration, json.loads((ROOT / "docs/coremodels.schema.json").read_text()))
    return configuration["estates"]


def schemas(paths, **more):
    return {"artifacts": {"schema": paths}, **more}


def test_one_command_then_finds_a_break_in_each(cli):
    assert initialised(cli, FILES) == {
        "dbt": {"artifacts": {"manifest": "analytics/target/manifest.json"}},
        "schema:db-migrations": schemas("db/migrations"),
        "schema:openapi": schemas("openapi.yaml"),
        "schema:proto": schemas("proto"),
    }
    write_all(cli, {file: text for _, file, text in BREAKS.values()})
    run = cli("diff", "--against", "HEAD", "--format", "json")
    assert run.status == 1 and run.json["errorCount"] == 5
    for estate in run.json["estates"]:
        found = [(finding["code"], finding["file"]) for finding in estate["findings"]]
        assert BREAKS[estate["projectName"]][:2] in found


@pytest.mark.parametrize(
    ("files", "estates"),
    [
        ({"a.proto": MESSAGE, "b.proto": proto("message B {}")}, [schemas(["a.proto", "b.proto"])]),
        ({"rpc/a.proto": MESSAGE, "rpc/a.pb.go": "", "rpc/b.go": ""}, [schemas("rpc", **{"from": "protobuf"})]),
        ({"events/a.avsc": avro_record("A"), "events/x/b.json": record("B")}, [schemas("events")]),
        ({"db/schema.sql": "CREATE TABLE a (id int);", "db/q.sql": "SELECT 1;"}, [schemas("db/schema.sql")]),
        ({"V1__a.sql": "CREATE TABLE a (id int);"}, [schemas(".", **{"from": "sql"})]),
        (
            {"my: #schemas/a.proto": MESSAGE.encode("utf-16"), "web/tsconfig.json": "{ // no JSON\n}"},
            [schemas("my: #schemas")],
        ),
        (
            {
                "third_party/ext/m.proto": proto("package ext; message M {}"),
                "proto/a.proto": proto('import "ext/m.proto"; message A { ext.M m = 1; }'),
                "tests/broken.proto": "message {",
            },
            [schemas("proto", include="third_party")],
        ),
        (
            {
                "openapi.yaml": FILES["openapi.yaml"] + "components: {schemas: {Pet: {$ref: 'parts/pet.json'}}}",
                "parts/pet.json": record("Pet"),
            },
            [schemas("openapi.yaml")],
        ),
        (
            {".gitignore": "made/", "api/a.avsc": avro_record("A"), "api/made/b.avsc": "{"},
            [schemas("api/a.avsc")],
        ),
    ],
    ids=["top", "generated", "mixed", "queries", "steps", "odd", "imports", "parts", "ignored"],
)
def test_what_it_names(cli, files, estates):
    assert list(initialised(cli, files).values()) == estates


def test_it_says_what_it_leaves_out(cli):
    files = {
        "a/a.proto": MESSAGE,
        "b/b.proto": "message {",
        "migrations/1_a.sql": "CREATE TABLE a (id int);",
        "migrations/stray.sql": "",
        "test/c.avsc": "{}",
        "openapi.yaml": "openapi: [",
    }
    assert list(initialised(cli, files)) == ["schema:a"]
    notes = [note["path"] for note in cli("init", "--format", "json").json["notes"]]
    assert notes == ["b/b.proto", "migrations", "openapi.yaml", "test"]
    assert all(f"\n# {path}: It is left out" in (cli.folder / "coremodels.yaml").read_text() for path in notes)


def test_a_vendor_s_artifacts(cli):
    files = {name: (ROOT / "ci-examples/estate" / name).read_text() for name in ("catalog.json", "dags.json")}
    assert initialised(cli, files) == {
        "airbyte": {"artifacts": {"catalog": "catalog.json"}},
        "airflow": {"artifacts": {"dags": "dags.json"}},
    }
    assert "# dags.json: To check more, add the artifacts: tasks" in (cli.folder / "coremodels.yaml").read_text()


def test_it_overwrites_nothing_and_tells_what_is_new(cli):
    initialised(cli, {"a/a.proto": MESSAGE})
    kept = {"coremodels.yaml": "estates: {schema: {artifacts: {schema: a}}}\n", WORKFLOW: "mine\n"}
    write_all(cli, kept | {"b/b.avsc": avro_record("B")})
    report = cli("init", "--format", "json").json
    assert (report["written"], report["kept"]) == ([], list(kept))
    assert [estate["paths"] for estate in report["estates"]] == [["b"]]
    assert {name: (cli.folder / name).read_text() for name in kept} == kept


def test_a_dry_run_and_an_empty_repository_write_nothing(cli):
    assert cli("init").status == 2
    cli.write("a.proto", MESSAGE)
    assert cli("init", "--dry-run").status == 0
    assert cli("init", "--action", "x: y").status == 2
    assert [path.name for path in cli.folder.iterdir()] == ["a.proto"]


def test_from_a_folder_below_it_takes_the_whole_repository(cli):
    Repository(cli)
    write_all(cli, FILES)
    assert len(Cli(cli.folder / "db")("init", "--format", "json").json["estates"]) == 4
    assert (cli.folder / "coremodels.yaml").exists()


@pytest.mark.parametrize(
    ("files", "options", "written", "example"),
    [
        ({}, [], WORKFLOW, "github-actions.yml"),
        ({}, ["--ci", "gitlab"], ".gitlab-ci.yml", "gitlab-ci.yml"),
        ({".gitlab-ci.yml": "stages: [test]"}, [], ".gitlab/coremodels.yml", "gitlab-ci.yml"),
    ],
)
def test_the_pipeline_is_the_example(cli, files, options, written, example):
    initialised(cli, files | {"a.proto": MESSAGE}, *options)
    assert (cli.folder / written).read_text() == (ROOT / "ci-examples/pipelines" / example).read_text()
    assert cli("init", *options, "--format", "json").json["written"] == []


def test_the_workflows_pass_actionlint_with_the_action_in_place(cli):
    initialised(cli, {"a.proto": MESSAGE}, "--action", "owner/coremodels@v1.0.0")
    assert (cli.folder / WORKFLOW).read_text().endswith("- uses: owner/coremodels@v1.0.0\n")
    cli.write(".coremodels/action.yml", (ROOT / "action.yml").read_text())
    for workflow in [*ROOT.glob("ci-examples/pipelines/github-*.yml"), *ROOT.glob(".github/workflows/*")]:
        shutil.copy(workflow, cli.folder / ".github/workflows")
    actionlint = outside.folder("COREMODELS_ACTIONLINT_BIN") / "actionlint"
    done = subprocess.run([actionlint], cwd=cli.folder, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")
