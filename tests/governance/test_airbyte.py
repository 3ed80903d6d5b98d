import json

import pytest
from support.catalogs import audit, catalog, changes, govern, stream

USERS = stream(mail={"type": "string", "format": "email"}, state={"enum": ["on", "off"]}) | {"namespace": "crm"}
CAMEL = {"name": "users", "namespace": "crm", "jsonSchema": USERS["json_schema"], "sourceDefinedPrimaryKey": [["id"]], "defaultCursorField": ["id"]}
MESSAGE = {"type": "CATALOG", "catalog": catalog(USERS)}
LOG = json.dumps({"type": "LOG", "log": {"level": "INFO", "message": "starting"}})
FAILURE = json.dumps({"type": "TRACE", "trace": {"type": "ERROR", "error": {"message": "bad password"}}})


def connection(**config):
    return {"name": "crm to warehouse", "prefix": "raw_", "syncCatalog": catalog({"stream": CAMEL, "config": {"selected": True} | config})}


@pytest.mark.parametrize(
    "envelope",
    [
        catalog({"stream": USERS, "sync_mode": "incremental", "primary_key": [["id"]], "cursor_field": None}),
        f"Pulling image\n{LOG}\r\n\n{json.dumps(MESSAGE)}\n{LOG}\n",
        MESSAGE,
        connection(),
        {"catalog": catalog({"stream": CAMEL, "config": {"selected": False}})},
        ("\ufeff" + json.dumps(catalog(USERS))).encode("utf-16-le"),
    ],
    ids=["configured", "discover", "one message", "connection", "discover_schema", "UTF-16"],
)
def test_each_envelope_is_the_same_estate(cli, envelope):
    govern(cli, catalog(USERS))
    run = audit(cli, envelope)
    assert (changes(run), run.status) == ([], 0)
    assert run.json["fingerprint"] == audit(cli, catalog(USERS)).json["fingerprint"]


def test_what_a_connection_does_not_select_does_not_land(cli):
    govern(cli, connection())
    assert changes(audit(cli, connection(selected=False))) == [("dataset-removed", "crm.users")]
    some = connection(fieldSelectionEnabled=True, selectedFields=[{"fieldPath": ["id"]}, {"fieldPath": ["state"]}])
    assert changes(audit(cli, some)) == [("field-removed", "crm.users.mail")]
    assert ("field-removed", "crm.users.mail") in changes(audit(cli, connection(hashedFields=[{"fieldPath": ["mail"]}])))


@pytest.mark.parametrize(
    "content, cause",
    [
        (f"{LOG}\n{FAILURE}\n", "bad password"),
        (f"{LOG}\n{LOG}\n", "no CATALOG message"),
        (f"{LOG}\n{json.dumps(MESSAGE)[:-9]}", "not valid JSON"),
        ({"message": "Unauthorized"}, "error reply"),
        ({"dags": []}, "not an Airbyte catalog"),
        (catalog({"json_schema": {}}), "string 'name'"),
        (catalog(stream(), stream(more={})), "declared twice"),
        ("", "empty"),
    ],
)
def test_what_is_no_catalog_is_refused_and_leaves_no_graph(cli, content, cause):
    for verb in ("import", "audit"):
        run = cli(verb, "airbyte", cli.write("c.json", content))
        assert run.status == 2 and run.stderr.startswith("c.json:") and cause in run.stderr
    assert not (cli.folder / "coremodels.db").exists()


def test_pages_and_pipes(cli):
    govern(cli, catalog(stream("a"), stream("b")))
    cli.write("x=1.json", catalog(stream("a")))
    run = cli("audit", "airbyte", "x=1.json", "catalog=-", "--format", "json", stdin=json.dumps(catalog(stream("b"), stream("a"))))
    assert changes(run) == [] and run.json["metrics"]["Datasets governed"] == "2 / 2"


def test_import_audit_and_status_give_their_figures(cli):
    estate = catalog(USERS, stream("clicks", key=[], cursor=[], blob={"type": "object"}, deep={"properties": {"any": {}}}))
    imported = govern(cli, estate)
    assert [(loss["kind"], loss["path"], loss["explanation"]) for loss in imported.pop("lossiness")] == [
        ("TypeApproximation", "crm.users.mail",
         "Native type 'email' was approximated as String; the exact native type is preserved in the vendor metadata mixin.")
    ]  # fmt: skip
    assert imported == {
        "success": True, "vendor": "airbyte", "projectName": "airbyte-connection", "datasetsAdded": 2, "datasetsSkippedExisting": 0,
        "fieldsAdded": 0, "lineageEdgesAdded": 0, "lineageEdgesSkipped": 0, "nodesEnriched": 9, "errors": [], "fetchProblems": [],
    }  # fmt: skip

    status = cli("status", "airbyte", "--format", "json").json
    assert status["imported"] and status["governedDatasets"] == 2
    assert status["state"]["counts"] == "fieldsAdded=0, lineageAdded=0, lineageSkipped=0, nodesEnriched=9"
    assert status["state"]["facts"] == '{"streams":"2","fields":"6"}'

    result = audit(cli, estate).json
    assert [(f["code"], f["severity"], f["subject"], f["detail"], f["file"]) for f in result["findings"]] == [
        ("stream-no-primary-key", "Warning", "clicks", None, "fresh.json"),
        ("untyped-fields", "Info", "clicks", "blob, deep.any", "fresh.json"),
        ("stream-no-cursor", "Info", "clicks", None, "fresh.json"),
    ]
    assert result["metrics"] == {
        "Datasets (estate)": "2", "Datasets governed": "2 / 2", "Fields governed": "6 / 6",
        "Governed nodes with canonical mappings": "0 / 11 (0%)", "Last import": status["state"]["importedAt"],
    }  # fmt: skip
    assert result["markdown"].startswith("# airbyte Schema Audit — airbyte-connection\n\n🟡 **0 errors · 1 warnings · 2 info**\n")
    assert cli("audit", "airbyte", "fresh.json").stdout == result["markdown"]
