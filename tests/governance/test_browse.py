import json

import pytest
from support.catalogs import audit, catalog, changes, govern, stream
from support.estates import Estate
from support.oracles import compile_proto, validator
from support.product import EXTENSIONS, proto
from support.snowflake import SHOP

STRING = {"type": "string"}
USERS = stream(email=STRING | {"description": "Where to write"}, tags={"type": "array", "items": {"enum": ["new", "vip"]}}, **{'a"b': STRING})


@pytest.fixture
def project(cli):
    govern(cli, catalog(USERS, stream("visits")))
    Estate(cli, "snowflake").govern(**SHOP)
    return lambda *arguments: cli(*arguments, "--format", "json")


def test_summary_and_search(project):
    summary = project("summary").json
    assert [summary[key] for key in ("typeCount", "elementCount", "taxonomyCount")] == [5, 12, 1]
    assert [node["subject"] for node in project("search", "BUYER").json["results"]][:2] == ["SHOP.RAW.ORDERS.BUYER", "SHOP.RAW.BUYERS"]
    assert [node["subject"] for node in project("search", "to WRITE").json["results"]] == ["users.email"]
    limited = project("search", "id", "--limit", "1", "--estate", "airbyte").json
    assert (limited["total"], len(limited["results"])) == (2, 1)


@pytest.mark.parametrize("target", sorted(set(EXTENSIONS) - {"odm"}) + ["sql"])
def test_the_whole_project_goes_to_each_target(project, target):
    written = json.dumps(project("export", "--to", target).json["schema"])
    assert "email" in written or target == "synapse"
    assert "BUYERS" in written or target == "synapse"


def test_an_export_keeps_keys_and_annotations(cli, project, postgres):
    assert cli("annotate", "users.email", "--maps-to", "https://schema.org/email").status == 0
    users = project("export", "--to", "jsonschema", "--node", "users").json["schema"]
    assert users["properties"]["email"] == STRING | {"description": "Where to write", "x-maps-to": {"schema": "https://schema.org/email"}}
    assert "visits" not in json.dumps(users) and not validator(users).is_valid({"tags": ["old"]})
    script = cli("export", "--to", "sql", "--node", "SHOP.RAW.ORDERS").stdout
    assert 'FOREIGN KEY ("BUYER")' in script
    postgres.load(script)
    diagram = cli("export", "--to", "mermaid").stdout
    assert diagram.startswith("erDiagram\n") and 'a_b "a#34;b"' in diagram and "integer BUYER PK, FK" in diagram and "}o..o|" in diagram


def test_validate_names_the_line_and_the_path(cli, project):
    assert project("validate", cli.write("one.json", {"id": 1, "tags": ["vip"]}), "--type", "users").json["valid"] is True
    run = project("validate", cli.write("rows.jsonl", '{"id": 1}\r\n\r\n{"id": "2", "tags": ["vip", "old"]}\r\n'), "--type", "users")
    assert (run.status, run.json["documents"], [(error["line"], error["path"]) for error in run.json["errors"]]) == (1, 2, [(3, "$.id"), (3, "$.tags[1]")])
    assert project("validate", cli.write("bad.jsonl", "{}\n{\n"), "--type", "users").status == 2
    assert "Did you mean 'users'?" in project("validate", "one.json", "--type", "usres").stderr


def test_a_subject_of_two_estates_has_to_be_narrowed(cli, project):
    cli("import", "airbyte:twin", "baseline.json")
    assert "--estate" in cli("annotate", "users", "--owner", "crm").stderr
    node = project("annotate", "users", "--owner", "crm", "--estate", "airbyte:twin").json["node"]
    assert "owner" not in project("annotate", node["id"], "--owner", "").json["node"]
    assert cli("annotate", "visits", "--maps-to", "no uri").status == cli("annotate", "visits").status == 2


def test_spaces_narrow_an_audit_and_an_export(cli):
    space = cli("space", "create", "core", "--format", "json").json["id"]
    govern(cli, catalog(stream(gone=STRING)), "--space", "core")
    govern(cli, catalog(stream("visits", gone=STRING)))
    fresh = catalog(stream(), stream("visits"), stream("new"))
    assert changes(audit(cli, fresh, "--space", space)) == [("field-removed", "users.gone"), ("dataset-unmapped", "new")]
    assert "visits" not in cli("export", "--to", "avro", "--space", "core").stdout
    assert "spaceId 'typo' is invalid, you have to provide a valid spaceId." in audit(cli, fresh, "--space", "typo").stderr
    assert cli("space", "list", "--format", "json").json["spaces"] == [{"id": space, "name": "core"}]


def test_projects_are_apart(cli):
    assert cli("project", "create", "other", "--id", "a" * 32).status == 0
    assert cli("project", "create", "other").status == cli("project", "create", "third", "--id", "xyz").status == 2
    govern(cli, catalog(stream()), "--project", "a" * 32)
    assert (audit(cli, catalog(stream()), "--project", "other").status, audit(cli, catalog(stream())).status) == (0, 1)
    assert cli("project", "list", "--format", "json").json["projects"] == [{"id": "a" * 32, "name": "other"}]


def test_files_that_import_each_other_are_one_estate(cli):
    cli.write("types/money.proto", proto("package shop; message Money { int64 cents = 1; }"))
    cli.write("types/order.proto", proto('package shop; import "money.proto"; message Order { Money total = 1; }'))
    assert cli("import", "schema", "types", "--format", "json").json["datasetsAdded"] == 2
    compile_proto(cli("export", "--to", "protobuf").stdout)
    cli.write("types/money.proto", proto("package shop; message Money { int64 cents = 2; }"))
    assert changes(cli("audit", "schema", "types/order.proto", "types/money.proto", "--format", "json")) == [("field-number-changed", "Money.cents")]


def test_generation_is_refused_where_a_vendor_has_none(project):
    assert "capabilities: Connector 'airbyte' does not support generation." in project("generate", "airbyte").stderr
    assert {row["vendor"]: row["capabilities"].endswith("Generate") for row in project("status").json["connectors"]} == {
        "airbyte": False, "airflow": False, "snowflake": True, "dbt": True, "schema": False}  # fmt: skip
