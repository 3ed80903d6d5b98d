"""`diff --against REF` with no path checks all that coremodels.yaml names."""

import pytest

from support.monorepo import BREAKS, FILES, errors_of, write_all
from support.product import ROOT, Cli, avro_record
from support.repository import Repository

CATALOG, NEXT_CATALOG = ((ROOT / f"ci-examples/estate/catalog{end}.json").read_text() for end in ("", "-next"))
AIRBYTE = "estates: {airbyte: {artifacts: {catalog: %s}}}\n"
NOTE_REMOVED = ("schema:proto", "field-removed", "Order.note")


@pytest.fixture
def repository(cli):
    repository = Repository(cli)
    write_all(cli, FILES)
    assert cli("init", "--ci", "none").status == 0
    repository.commit()
    return repository


def edit_configuration(cli, old, new):
    text = (cli.folder / "coremodels.yaml").read_text()
    assert old in text
    cli.write("coremodels.yaml", text.replace(old, new))


def committed(cli, files):
    repository = Repository(cli)
    write_all(cli, files)
    repository.commit()
    return repository


def test_it_needs_a_configuration(cli):
    committed(cli, FILES)
    run = cli("diff", "--against", "HEAD")
    assert run.status == 2 and "coremodels init" in run.stderr


@pytest.mark.parametrize("estate", BREAKS)
def test_one_break_is_enough_from_any_folder_and_from_the_index(cli, repository, estate):
    cli.write(*BREAKS[estate][1:])
    assert errors_of(cli, "--staged") == (0, [])
    repository.git("add .")
    for status, errors in (errors_of(cli, "--staged"), errors_of(Cli(cli.folder / "db/queries"))):
        assert status == 1 and {error[0] for error in errors} == {estate}


@pytest.mark.parametrize("estate", BREAKS)
def test_an_estate_cannot_leave_the_configuration_with_its_break(cli, repository, estate):
    cli.write("b.avsc", avro_record("B"))
    cli.write("coremodels.yaml", "estates: {schema: {artifacts: {schema: b.avsc}}}")
    repository.git("add .")
    assert errors_of(cli) == (0, [])
    cli.write(*BREAKS[estate][1:])
    assert {error[0] for error in errors_of(cli)[1]} == {estate}


@pytest.mark.parametrize(
    ("estate", "old", "new"),
    [("schema:proto", "proto", "idl"), ("dbt", "analytics", "dwh"), ("schema:db-migrations", "db/migrations", "steps")],
)
def test_a_moved_folder_is_held_against_its_old_place(cli, repository, estate, old, new):
    repository.git(f"mv {old} {new}")
    edit_configuration(cli, f": {old}", f": {new}")
    assert errors_of(cli) == (0, [])
    code, file, text = BREAKS[estate]
    cli.write(file.replace(old, new, 1), text)
    assert (estate, code) in [error[:2] for error in errors_of(cli)[1]]


@pytest.mark.parametrize("folder", ["proto", "analytics", "db", "openapi.yaml"])
def test_what_is_deleted_is_removed(cli, repository, folder):
    repository.git(f"rm -r {folder}")
    status, errors = errors_of(cli)
    assert status == 1 and any(code.endswith("-removed") for _, code, _ in errors)


def test_all_is_new_since_a_commit_that_has_nothing(cli):
    repository = committed(cli, {"README.md": ""})
    write_all(cli, FILES)
    assert cli("init").status == 0
    assert [code for _, code, _ in errors_of(cli)[1]] == ["not-compared"] * 4
    repository.git("add .")
    assert errors_of(cli) == (0, [])


def test_a_misspelt_path_is_refused(cli, repository):
    edit_configuration(cli, "schema: proto", "schema: porto")
    run = cli("diff", "--against", "HEAD")
    assert run.status == 2 and "porto" in run.stderr


@pytest.mark.parametrize(
    ("estate", "status"), [("", 0), ("diff", 0), ("schema", 0), ("schema:proto", 0), ("schema:openapi", 1), ("dbt", 1)]
)
def test_a_waiver_holds_for_its_estate(cli, repository, estate, status):
    cli.write(*BREAKS["schema:proto"][1:])
    waiver = f"waivers: [{{estate: '{estate}', code: field-removed, subject: '*.note', reason: Unused}}]\n"
    edit_configuration(cli, "estates:", waiver + "estates:")
    assert errors_of(cli) == (status, [NOTE_REMOVED] * status)


def test_each_estate_has_its_own_mode_and_a_flag_wins(cli):
    estates = "estates: {schema: {artifacts: {schema: a.avsc}, mode: backward}}"
    committed(cli, {"coremodels.yaml": estates, "a.avsc": avro_record("A", id="int")})
    cli.write("a.avsc", avro_record("A", id="long"))
    assert (errors_of(cli)[0], errors_of(cli, "--mode", "forward")[0]) == (0, 1)


def test_several_baselines_and_the_reports_of_ci(cli, repository):
    for _, file, text in BREAKS.values():
        cli.write(file, text)
    repository.commit()
    run = cli("diff", "--against", "HEAD", "--against", "HEAD~", "--format", "github", "--report", "markdown=r.md")
    assert run.status == 1 and all(f"::error file={file}," in run.stdout for _, file, _ in BREAKS.values())
    assert (cli.folder / "r.md").read_text().count("Since HEAD") == run.stdout.count("Since HEAD~") > 4


def test_a_vendor_s_artifact_in_git(cli):
    committed(cli, {"coremodels.yaml": AIRBYTE % "c.json", "c.json": CATALOG})
    assert errors_of(cli) == (0, [])
    cli.write("c.json", NEXT_CATALOG)
    assert errors_of(cli) == (1, [("airbyte", "field-removed", "public.customers.email")])
    (cli.folder / "c.json").unlink()
    assert errors_of(cli) == (1, [("airbyte", "not-compared", "airbyte")])


@pytest.mark.parametrize(
    ("configuration", "estate"),
    [
        (AIRBYTE % "made/c.json", "airbyte"),
        (AIRBYTE % "'https://127.0.0.1:1/c.json'", "airbyte"),
        ("estates: {schema: {artifacts: {schema: made}}}", "schema"),
    ],
)
def test_what_git_lacks_is_not_green(cli, configuration, estate):
    made = {"made/c.json": CATALOG, "made/a.avsc": avro_record("A")}
    committed(cli, {"coremodels.yaml": configuration, ".gitignore": "made"} | made)
    assert errors_of(cli) == (1, [(estate, "not-compared", estate)])
