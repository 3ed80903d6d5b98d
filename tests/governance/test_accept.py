import pytest
from support.catalogs import audit, catalog, changes, govern, stream
from support.product import proto, record

STRING, INTEGER = {"type": "string"}, {"type": "integer"}
BASELINE = catalog(stream(gone=STRING, kind=STRING, home={"properties": {"city": STRING, "zip": STRING}}), stream("old"))
FRESH = catalog(stream(kind=INTEGER, new=STRING, home={"properties": {"zip": INTEGER}}), stream("more", tag={"enum": ["a"]}))


def accept(cli, fresh, *options):
    return cli("accept", "airbyte", cli.write("fresh.json", fresh), "--reason", "agreed", "--format", "json", *options)


@pytest.fixture
def drift(cli):
    govern(cli, BASELINE)
    return changes(audit(cli, FRESH))


@pytest.mark.parametrize("subject", ["users.gone", "users.kind", "users.new", "users.home.city", "users.home", "users", "old", "more"])
def test_only_the_named_subject_moves(cli, drift, subject):
    settled = [change for change in drift if (change[1] + ".").startswith(subject + ".")]
    assert len(accept(cli, FRESH, "--subject", subject).json["accepted"]) == len(settled) > 0
    assert changes(audit(cli, FRESH)) == [change for change in drift if change not in settled]


def test_after_accepting_all_the_audit_is_clean(cli, drift):
    assert len(accept(cli, FRESH, "--all", "--dry-run").json["accepted"]) == len(drift) == 7
    assert changes(audit(cli, FRESH)) == drift
    accept(cli, FRESH, "--all")
    assert changes(audit(cli, FRESH)) == []
    assert accept(cli, FRESH, "--all").json["accepted"] == []


@pytest.mark.parametrize("options, cause", [(["--subject", "users.gon"], "Did you mean 'users.gone'"), (["--subject", "users.id"], "nothing to accept"),
                                            ([], "either --all or --subject"), (["--all", "--subject", "old"], "either")])  # fmt: skip
def test_a_mistake_changes_nothing(cli, drift, options, cause):
    run = accept(cli, FRESH, *options)
    assert run.status == 2 and cause in run.stderr
    assert changes(audit(cli, FRESH)) == drift


def test_what_people_said_of_a_field_outlives_its_change(cli, drift):
    cli("annotate", "users.kind", "--description", "Tier", "--maps-to", "https://schema.org/category", "--owner", "sales")
    accept(cli, FRESH, "--all")
    (node,) = cli("search", "tier", "--format", "json").json["results"]
    assert (node["type"], node["mapsTo"], node["owner"]) == ("integer", ["https://schema.org/category"], "sales")
    assert audit(cli, FRESH).json["metrics"]["Governed nodes with canonical mappings"].startswith("1 / ")


def test_history_reaudit_and_badge_follow_what_is_recorded(cli, drift):
    def reaudit():
        return changes(cli("reaudit", "airbyte", "--format", "json"))

    assert reaudit() == [] and "not audited" in cli("badge", "airbyte").stdout
    assert audit(cli, FRESH, "--record").status == 1
    assert reaudit() == drift and ">5 errors<" in cli("badge", "airbyte").stdout
    accept(cli, FRESH, "--subject", "old", "users.gone")
    assert reaudit() == changes(audit(cli, FRESH)) != drift
    accept(cli, FRESH, "--all")
    assert reaudit() == []
    audit(cli, FRESH, "--record")
    assert ">passing<" in cli("badge", "airbyte").stdout
    history = cli("history", "airbyte", "--format", "json").json["history"]
    assert [event["action"] for event in history] == ["import", "audit"] + ["accept"] * 4 + ["audit"]
    assert (history[2]["reason"], history[2]["changes"]) == ("agreed", [{"code": "dataset-removed", "subject": "old"}])


def test_with_no_record_the_last_import_is_audited_again(cli, drift):
    govern(cli, FRESH)
    assert changes(cli("reaudit", "airbyte", "--format", "json")) == changes(audit(cli, FRESH)) != []


def test_an_enum_moves_with_its_field_and_an_heir_without_its_parent(cli):
    def version(values, size):
        base = {"type": "object", "properties": {"size": size}}
        return {"title": "Box", "allOf": [{"$ref": "#/$defs/Base"}], "properties": {"colour": {"$ref": "#/$defs/Colour"}}, "$defs": {"Base": base, "Colour": {"enum": values}}}

    cli("import", "schema", cli.write("box.json", version(["red"], INTEGER)))
    command = ["schema", cli.write("box.json", version(["red", "blue"], STRING)), "--format", "json"]
    assert cli("accept", *command, "--reason", "r", "--subject", "Box.colour").status == 0
    assert cli("accept", *command, "--reason", "r", "--subject", "Box.size").status == 0
    assert changes(cli("audit", *command)) == []


def test_a_change_to_a_package_can_be_accepted(cli):
    cli("import", "schema", cli.write("a.proto", proto('option go_package = "x"; message A { int32 n = 1; }')))
    command = ["schema", cli.write("a.proto", proto('option go_package = "y"; message A { int32 n = 1; }')), "--format", "json"]
    ((code, subject),) = changes(cli("audit", *command))
    assert code == "definition-changed" and cli("accept", *command, "--reason", "r", "--subject", subject).status == 0
    assert changes(cli("audit", *command)) == []


def test_a_schema_estate_is_judged_in_its_mode(cli):
    cli("import", "schema", cli.write("t.json", record("T", a=STRING)))
    cli.write("t.json", record("T", ["a"], a=STRING))
    assert [cli("audit", "schema", "t.json", "--mode", mode).status for mode in ("full", "backward", "forward")] == [1, 1, 0]
