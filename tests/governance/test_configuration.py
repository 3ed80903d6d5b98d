import json

import pytest
import yaml
from support.catalogs import audit, catalog, govern, stream
from support.oracles import validator
from support.product import ROOT, Cli, record

STRING = {"type": "string"}
SCHEMA = json.loads((ROOT / "docs/coremodels.schema.json").read_text())


def configure(cli, **settings):
    cli.write("coremodels.yaml", yaml.safe_dump(settings))


def waiver(**more):
    return {"code": "field-removed", "subject": "users.*", "reason": "agreed"} | more


@pytest.mark.parametrize(
    "given, codes, waived",
    [(waiver(), {}, 1), (waiver(estate="airbyte", until="2999-01-01"), {}, 1), (waiver(estate="airbyte:airbyte-connection", subject="*.gone"), {}, 1),
     (waiver(until="2020-01-01"), {"field-removed": 1, "waiver-expired": 1}, 0), (waiver(subject="users"), {"field-removed": 1, "waiver-unused": 1}, 0),
     (waiver(estate="dbt"), {"field-removed": 1}, 0), (waiver(estate="airbyte:other"), {"field-removed": 1}, 0)],
)  # fmt: skip
def test_waivers(cli, given, codes, waived):
    govern(cli, catalog(stream(gone=STRING)))
    configure(cli, waivers=[given])
    run = audit(cli, catalog(stream()))
    assert (run.json["codes"], len(run.json["waived"]), run.status) == (codes, waived, 1 - waived)
    assert ("## Waived (1)" in run.json["markdown"]) == bool(waived)


def test_diff_honours_severities_and_waivers(cli):
    command = ["diff", cli.write("a.json", record("T", a=STRING)), cli.write("b.json", record("T", b=STRING)), "--format", "json"]
    configure(cli, severities={"field-added": "error"}, waivers=[waiver(subject="T.a"), waiver(subject="Other")])
    result = cli(*command).json
    assert (result["codes"], result["errorCount"], result["waived"][0]["reason"]) == ({"field-added": 1}, 1, "agreed")


def test_a_bare_audit_gives_one_verdict_from_any_folder_below(cli):
    configure(cli, graph="g.jsonl", style="portable",
              estates={"airbyte:crm": {"artifacts": {"catalog": ["c.json"]}}, "schema": {"artifacts": {"schema": "types"}, "mode": "forward"}})  # fmt: skip
    cli.write("c.json", catalog(stream(gone=STRING)))
    cli.write("types/t.json", record("T", a=STRING))
    below = Cli(cli.folder / "types")
    assert below("audit").status == 2
    assert below("import", "airbyte").status == below("import", "schema").status == below("audit").status == 0
    cli.write("c.json", catalog(stream()))
    cli.write("types/t.json", record("T", ["a"], a=STRING))
    run = below("audit", "--format", "json")
    assert run.status == 1 and list(run.json) == ["errorCount", "warningCount", "infoCount", "estates", "markdown"]
    assert [(estate["projectName"], estate["errorCount"], estate["warningCount"]) for estate in run.json["estates"]] == [("crm", 1, 0), ("schemas", 0, 1)]
    assert below("audit", "--mode", "full", "--format", "json").json["errorCount"] == 2
    assert "VARCHAR(255)" in below("transform", "t.json", "--to", "sql").stdout
    assert "VARCHAR" not in below("transform", "t.json", "--to", "sql", "--style", "exact").stdout


@pytest.mark.parametrize(
    "settings, cause",
    [({"grph": "x"}, "$.grph: Unknown key. Did you mean 'graph'?"), ({"style": "plain"}, "$.style: 'plain' is not one of"),
     ({"estates": {"dbt": {"artifacts": {"manifets": "m"}}}}, "$.estates.dbt.artifacts.manifets: Unknown key."),
     ({"estates": {"dtb": {}}}, "$.estates.dtb: Unknown vendor"), ({"estates": {"dbt": {}}}, "It needs 'artifacts'"),
     ({"severities": {"field-gone": "info"}}, "$.severities.field-gone: Unknown key."), ({"estates": ["dbt"]}, "must be a mapping"),
     ({"waivers": [waiver(code="field-removd")]}, "$.waivers[0].code: Unknown code"), ({"waivers": [waiver(reason="")]}, "It needs 'reason'")],
)  # fmt: skip
def test_a_mistake_is_refused_with_its_path_as_the_published_schema_refuses_it(cli, settings, cause):
    configure(cli, **settings)
    run = cli("status")
    assert run.status == 2 and run.stderr.startswith("coremodels.yaml:") and cause in run.stderr
    assert not validator(SCHEMA).is_valid(settings)


def test_the_published_schema_has_the_codes_and_takes_the_example(cli):
    configure(cli, severities={"?": "info"})
    listed = cli("status").stderr.splitlines()[0].split("Use: ")[1].rstrip(".").split(" | ")
    assert set(listed) == set(SCHEMA["$defs"]["code"]["enum"])
    assert all(f"`{code}`" in "".join(page.read_text() for page in (ROOT / "docs").rglob("*.md")) for code in listed)
    assert validator(SCHEMA).is_valid(yaml.safe_load((ROOT / "ci-examples/estate/coremodels.yaml").read_text()))


def test_a_date_that_is_none_and_a_missing_file_are_refused(cli):
    configure(cli, waivers=[waiver(until="31.12.2030")])
    assert "$.waivers[0].until: " in cli("status").stderr
    assert cli("status", "--config", "typo.yaml").status == 2
    cli.write("coremodels.yaml", "# nothing yet\n")
    assert cli("status").status == 0
