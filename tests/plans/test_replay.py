import json
from pathlib import Path

import pytest
from support.generate import Generator
from support.mapping import INTEGER, PERSON, STRING, convert, mapping, refusal
from support.product import record

HINT = record("Client", ["ID"], ID=STRING, full=STRING | {"maxLength": 9}, age=INTEGER)
GUIDE = {"autoMatchByLabel": True, "fieldMappings": [mapping("Person.first Person.last", "Client.full", "concat")]}


@pytest.mark.parametrize("hint, guide", [(None, None), (HINT, None), (HINT, GUIDE), (None, {"drops": ["PersonId"]})])
def test_a_saved_plan_replays_with_no_hint_and_no_guide(cli, hint, guide):
    first = convert(cli, PERSON, "--save-plan", "plan.json", hint=hint, guide=guide)
    assert convert(cli, PERSON, "--plan", "plan.json", "--save-plan", "again.json") == first
    assert (cli.folder / "again.json").read_text() == (cli.folder / "plan.json").read_text()


@pytest.mark.parametrize("seed", range(30))
def test_any_schema_maps_to_any_other_and_replays(cli, seed):
    source, hint = Generator(seed).document(), json.dumps(Generator(seed + seed % 2 * 30).document()).replace('"required"', '"x-required"')
    command = ["transform", cli.write("t.json", source), "--to", ["avro", "proto", "sql"][seed % 3], "--format", "json"]
    first = cli(*command, "--hint", cli.write("hint.json", hint), "--save-plan", "plan.json")
    assert first.status == 0, first.stderr
    assert cli(*command, "--plan", "plan.json") == first


def test_the_plan_of_a_result_is_accepted_bare(cli):
    first = convert(cli, guide={"fieldMappings": [mapping("PersonFirst", "PersonGiven")], "drops": ["PersonNick"]})
    assert convert(cli, PERSON, "--plan", cli.write("plan.json", first.plan)) == first
    grown = record("Person", **PERSON["properties"], age=INTEGER)
    assert "neither maps nor drops: Person.age" in refusal(cli, grown, "--plan", "plan.json")


def test_a_changed_source_is_refused_with_what_changed(cli):
    convert(cli, PERSON, "--save-plan", "plan.json")
    changed = record("Person", ["id", "first", "last"], id=STRING, first=STRING, last=STRING, nick=STRING, age=INTEGER)
    message = refusal(cli, changed, "--plan", "plan.json")
    assert "Missing: Person.active. New: Person.age. Changed: Person.id (was integer; required)." in message
    assert convert(cli, PERSON | {"description": "No bearing on data."}, "--plan", "plan.json").schema["description"]


def test_an_id_is_never_bound_to_another_field(cli):
    convert(cli, record("T", a_b=STRING, aB=STRING), "--save-plan", "plan.json", guide={"drops": ["TAB"]})
    assert "had the id" in refusal(cli, record("T", aB=STRING, a_b=STRING), "--plan", "plan.json")


@pytest.mark.parametrize(
    "old, new, cause",
    [('"version": 1', '"version": 2', "$.version: "), ('"ClientID"', '"ClientId"', "$.operations[1]: Unknown id"),
     ('"name": "age"', '"name": "x"', "$.target: "), ('"origin"', '"orign"', "$.operations[0].orign: ")],
)  # fmt: skip
def test_an_edited_plan_goes_through_the_gate(cli, old, new, cause):
    convert(cli, PERSON, "--save-plan", "plan.json", hint=HINT)
    cli.write("plan.json", (cli.folder / "plan.json").read_text().replace(old, new))
    assert cause in refusal(cli, PERSON, "--plan", "plan.json")


def test_a_plan_of_version_1_still_replays(cli):
    result = convert(cli, PERSON, "--plan", Path(__file__).with_name("version-1.plan.json"))
    assert result.schema["properties"] == {"ID": STRING, "full": STRING | {"maxLength": 9}}


def test_the_report_puts_what_changes_the_data_first(cli):
    command = ["transform", cli.write("t.json", PERSON), "--to", "sql", "--format", "markdown"]
    report = cli(*command, "--hint", cli.write("hint.json", HINT), "--guide", cli.write("guide.json", GUIDE)).stdout
    assert [line for line in report.splitlines() if line.startswith("## ")] == ["## What changes the data", "## What else changes", "## Schema", "## Plan"]
    assert "| ElementMapping | Explicit | PersonFirst, PersonLast | ClientFull | concat |" in report
