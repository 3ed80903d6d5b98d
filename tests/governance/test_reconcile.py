import pytest
from support.catalogs import catalog, changes, stream
from support.estates import Estate
from support.snowflake import column, dependency

STRING = {"type": "string"}


def warehouse(cli, *places, **more):
    """Each place is `SCHEMA.TABLE`."""
    columns = [column(table, name, kind) | {"TABLE_SCHEMA": schema} for schema, table in (place.split(".") for place in places)
               for name, kind in (("ID", "NUMBER"), ("E_MAIL", "BOOLEAN"))]  # fmt: skip
    Estate(cli, "snowflake").govern(columns=columns, **more)


def source(cli, document):
    Estate(cli, "airbyte").govern(catalog=document)


def reconcile(cli, *options):
    run = cli("reconcile", "airbyte", "snowflake", "--format", "json", *options)
    assert run.status == 0, run.stderr
    return run.json


def links(result):
    return [(link["a"], link["b"]) for link in result["links"]]


def test_names_are_cleaned_and_folded_as_they_land(cli):
    source(cli, catalog(stream("café-users", **{"e-mail": STRING}), stream("alone")))
    warehouse(cli, "RAW.CAFE_USERS", "RAW.OTHER")
    assert reconcile(cli, "--dry-run")["linksAdded"] == 1
    result = reconcile(cli)
    assert (links(result), result["linksAdded"], result["unmatchedA"], result["unmatchedB"]) == ([("café-users", "SHOP.RAW.CAFE_USERS")], 1, ["alone"], ["SHOP.RAW.OTHER"])
    assert [(pair["a"], pair["b"]) for pair in result["typeMismatches"]] == [("café-users.e-mail", "SHOP.RAW.CAFE_USERS.E_MAIL")]
    before = (cli.folder / "coremodels.db").read_bytes()
    assert reconcile(cli)["linksAdded"] == cli("reconcile", "snowflake", "airbyte", "--format", "json").json["linksAdded"] == 0
    assert (cli.folder / "coremodels.db").read_bytes() == before


@pytest.mark.parametrize("given", ["crm=SHOP.LIVE", "crm=live", "=SHOP.LIVE.", "crm.users=SHOP.LIVE.USERS"])
def test_an_ambiguous_match_is_listed_until_a_map_settles_it(cli, given):
    source(cli, catalog(stream() | {"namespace": "crm"}))
    warehouse(cli, "LIVE.USERS", "OLD.USERS")
    result = reconcile(cli)
    assert (result["links"], result["ambiguous"]) == ([], [{"a": "crm.users", "candidates": ["SHOP.LIVE.USERS", "SHOP.OLD.USERS"]}])
    assert links(reconcile(cli, "--map", given)) == [("crm.users", "SHOP.LIVE.USERS")]
    assert reconcile(cli)["linksRemoved"] == 1
    assert cli("reconcile", "airbyte", "snowflake", "--map", "crm=TYPO").status == 2


def test_two_streams_that_might_be_one_table_are_not_linked(cli):
    source(cli, catalog(stream() | {"namespace": "crm"}, stream() | {"namespace": "shop"}))
    warehouse(cli, "RAW.USERS")
    result = reconcile(cli)
    assert (result["links"], len(result["ambiguous"])) == ([], 2)


def test_a_connection_says_where_its_streams_land(cli):
    entry = {"stream": {"name": "users", "namespace": "crm", "jsonSchema": {"properties": {"id": STRING}}}, "config": {"selected": True}}
    source(cli, {"syncCatalog": {"streams": [entry]}, "prefix": "eu_", "namespaceDefinition": "customformat", "namespaceFormat": "raw_${SOURCE_NAMESPACE}"})
    warehouse(cli, "RAW_CRM.EU_USERS", "CRM.EU_USERS", "RAW_CRM.USERS")
    assert links(reconcile(cli)) == [("crm.users", "SHOP.RAW_CRM.EU_USERS")]


def test_impact_is_nearest_first_and_ends_in_a_cycle(cli):
    source(cli, catalog(stream(e_mail=STRING)))
    warehouse(cli, "RAW.USERS", "RAW.A", "RAW.B", dependencies=[dependency("USERS", "A"), dependency("A", "B"), dependency("B", "USERS")])
    reconcile(cli)
    result = Estate(cli, "airbyte").audit(catalog=catalog(stream()))
    assert result["findings"][0]["impact"] == ["SHOP.RAW.USERS.E_MAIL", "SHOP.RAW.USERS", "SHOP.RAW.A", "SHOP.RAW.B"]
    assert "```mermaid\nflowchart LR" in result["markdown"]
    lineage = cli("lineage", "SHOP.RAW.A", "--format", "json").json
    assert [[node["subject"] for node in lineage[way]] for way in ("upstream", "downstream")] == [["SHOP.RAW.USERS", "users", "SHOP.RAW.B"], ["SHOP.RAW.B", "SHOP.RAW.USERS", "users"]]
    assert cli("lineage", "users.e_mail", "--format", "mermaid").stdout.count("-->") >= 2


def test_a_clone_stands_for_the_governed_database(cli):
    warehouse(cli, "RAW.USERS")
    clone = cli.write("clone.json", (cli.folder / "columns.txt").read_text().replace("SHOP", "CI_7"))
    assert cli("audit", "snowflake", clone).status == 1
    assert changes(cli("audit", "snowflake", clone, "--map", "CI_7=SHOP", "--format", "json")) == []
