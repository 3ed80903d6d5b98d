import json

import pytest
from support.estates import Estate, found, skipped

ORDERS, RATES = "snowflake://acme/SHOP/RAW/ORDERS", "s3://lake/rates.csv"


@pytest.fixture
def airflow(cli):
    return Estate(cli, "airflow")


def reply(key, *rows, total=None):
    return {key: list(rows), "total_entries": len(rows) if total is None else total}


def dag(name, **more):
    return {"dag_id": name, "description": "Does " + name, "owners": ["data"], "is_paused": False, "tags": [{"name": "daily"}]} | more


def tasks(**names):
    return {name: reply("tasks", *({"task_id": task, "operator_name": "BashOperator"} for task in ids)) for name, ids in names.items()}


def asset(uri, producers=(), consumers=(), key="scheduled_dags", **more):
    return {"uri": uri, "producing_tasks": [{"dag_id": d, "task_id": "t"} for d in producers], key: [{"dag_id": d} for d in consumers]} | more


DAGS = reply("dags", dag("load"), dag("report"))
TASKS = tasks(load=["pull", "group.push"], report=["draw"])
ASSETS = reply("assets", asset(ORDERS, ["load"], ["report"]))
WHOLE = {"dags": DAGS, "tasks": TASKS, "datasets": ASSETS}
LISTED = [{"dag_id": name, "owners": ["data"], "is_paused": "False"} for name in ("load", "report")]
LOG = "[2025-03-01T10:00:00.000+0000] {plugins_manager.py:12} INFO - Loading [3] plugins\n"


def test_import_counts_and_a_clean_audit(airflow):
    imported = airflow.govern(**WHOLE)
    assert (imported["projectName"], imported["datasetsAdded"], imported["lineageEdgesAdded"]) == ("airflow-deployment", 3, 2)
    result = airflow.audit(**WHOLE)
    assert (result["findings"], result["metrics"]["Fields governed"]) == ([], "3 / 3")
    assert airflow.cli("status", "airflow", "--format", "json").json["state"]["facts"] == '{"dags":"2","tasks":"3","assets":"1"}'
    assert "does not support generation" in airflow.cli("generate", "airflow").stderr


PAGES = tuple(reply("dags", dag(name), total=2) for name in ("report", "load"))


@pytest.mark.parametrize(
    "change",
    [
        {"datasets": reply("datasets", asset(ORDERS, ["load"], ["report"], "consuming_dags"))},
        {"datasets": reply("assets", asset(ORDERS, ["load"], id=1), asset(ORDERS, [], ["report"], "consuming_tasks", id=2))},
        {"dags": PAGES},
        {"dags": (*PAGES, PAGES[0])},
        {"dags": "".join(map(json.dumps, PAGES))},
        {"dags": list(PAGES)},
        {"dags": ("\ufeff" + json.dumps(DAGS, indent=2).replace("\n", "\r\n")).encode("utf-16-le")},
        {"dags": reply("dags", *DAGS["dags"], dag("old", is_active=False), dag("older", is_stale=True))},
        {"tasks": tuple({name: TASKS[name]} for name in TASKS)},
        {"tasks": [TASKS[name] | {"dag_id": name} for name in TASKS]},
    ],
    ids=["2.x", "one URI twice", "pages", "overlap", "appended", "slurped", "UTF-16", "inactive", "tasks apart", "tasks with dag_id"],
)
def test_each_form_is_the_same_estate(airflow, change):
    airflow.govern(**WHOLE)
    result = airflow.audit(**WHOLE | change)
    assert (result["findings"], result["fingerprint"]) == ([], airflow.audit(**WHOLE)["fingerprint"])


def test_assets_is_an_alias(airflow):
    assert airflow.govern(dags=DAGS, assets=ASSETS)["lineageEdgesAdded"] == 2


def test_drift(airflow):
    airflow.govern(**WHOLE)
    assert found(airflow.audit(**WHOLE | {"tasks": tasks(load=["pull", "new"], report=[])})) == [
        ("field-removed", 'load."group.push"'), ("field-removed", "report.draw"), ("field-unmapped", "load.new")
    ]  # fmt: skip
    assert found(airflow.audit(**WHOLE | {"dags": reply("dags", dag("load"))})) == [("dataset-removed", "report")]
    assert found(airflow.audit(**WHOLE | {"datasets": reply("assets", asset(ORDERS, ["load"]))})) == [("lineage-removed", "report")]
    assert ("dataset-removed", ORDERS) in found(airflow.audit(**WHOLE | {"datasets": reply("assets")}))
    assert found(airflow.audit(**WHOLE | {"dags": reply("dags", dag("load", owners=["other"], is_paused=True), dag("report", tags=[]))})) == []


@pytest.mark.parametrize(
    "change, cause",
    [
        ({"dags": PAGES[0]}, "partial: it holds 1 of 2 DAGs. Fetch the other pages"),
        ({"dags": (PAGES[0], PAGES[0])}, "1 of 2 DAGs"),
        ({"dags": (PAGES[0], reply("dags", dag("x"), dag("y"), total=3))}, "disagree on 'total_entries'"),
        ({"datasets": ASSETS | {"total_entries": 9}}, "1 of 9 assets"),
        ({"tasks": {"load": TASKS["load"] | {"total_entries": 3}}}, "2 of 3 tasks of the DAG 'load'"),
        ({"tasks": TASKS["load"]}, "names no DAG"),
        ({"tasks": TASKS | {"load": {"detail": "Not authenticated"}}}, "the DAG 'load': \"Not authenticated\""),
        ({"tasks": TASKS | {"load": None}}, "the DAG 'load'"),
        ({"tasks": {"detail": "Not Found"}}, "Not Found"),
        ({"dags": {"detail": None, "status": 401, "title": "Unauthorized"}}, "Unauthorized"),
        ({"dags": {"detail": [{"msg": "bad limit"}]}}, "bad limit"),
        ({"datasets": {"error": "v1 is gone"}}, "v1 is gone"),
        ({"dags": {"dags": None, "total_entries": None}}, "no list 'dags'"),
        ({"dags": ASSETS}, "looks like the artifact 'datasets'"),
        ({"dags": DAGS | {"total_entries": "many"}}, "whole number"),
        ({"dags": reply("dags", {"dag_id": 7})}, "string 'dag_id'"),
        ({"dags": reply("dags", dag("a", is_paused="maybe"))}, "true or false"),
        ({"dags": LOG + json.dumps(LISTED)[:-1]}, "not valid JSON"),
        ({"dags": json.dumps(LISTED, indent=1)[1:]}, "not valid JSON"),
        ({"dags": json.dumps(LISTED).replace("}, {", "} {")}, "not valid JSON"),
        ({"dags": json.dumps(LISTED)[:-1] + ",]"}, "not valid JSON"),
        ({"dags": [*LISTED, None]}, "must be a JSON object"),
        ({"dags": "<html>Sign in</html>"}, "no JSON reply"),
        ({"datasets": {"level": "error", "event": "no database"}}, "no JSON reply"),
        ({"datasets": ""}, "empty"),
    ],
)
def test_what_is_not_whole_is_refused(airflow, change, cause):
    error = airflow.refusal(**WHOLE | change)
    assert cause in error["message"] and error["file"].startswith(*change) and error["line"] > 0
    assert not (airflow.cli.folder / "coremodels.db").exists()


def test_a_dag_may_be_named_like_a_key_of_a_reply(airflow):
    names = {"tasks": ["a"], "detail": ["b"], "error": ["c"], "dag_id": ["d"]}
    artifacts = {"dags": reply("dags", *map(dag, names)), "tasks": tasks(**names)}
    airflow.govern(**artifacts)
    assert airflow.audit(**artifacts)["metrics"]["Fields governed"] == "4 / 4"


def test_what_was_not_given_proves_no_removal(airflow):
    airflow.govern(**WHOLE)
    assert skipped(airflow.audit(dags=DAGS, datasets=ASSETS)) == ["tasks"]
    assert skipped(airflow.audit(dags=DAGS, tasks=TASKS))[0] == "datasets"
    assert skipped(airflow.audit(**WHOLE | {"datasets": [{"uri": ORDERS}]})) == ["datasets from the REST API"]
    assert skipped(airflow.audit(**WHOLE | {"dags": LISTED})) == ["dags from the REST API"]


def test_what_is_known_is_checked_beside_what_is_not(airflow):
    airflow.govern(**WHOLE)
    result = airflow.audit(**WHOLE | {"tasks": tasks(report=[])})
    assert found(result) == [("check-skipped", "airflow-deployment"), ("field-removed", "report.draw")]
    assert ("dataset-removed", ORDERS) in found(airflow.audit(**WHOLE | {"datasets": [{"uri": RATES}]}))


def test_a_later_import_adds_what_the_first_could_not_tell(airflow):
    airflow.govern(dags=LISTED, datasets=[{"uri": ORDERS}])
    assert {code for code, _ in found(airflow.audit(**WHOLE))} == {"field-unmapped"}
    imported = airflow.govern(**WHOLE)
    assert (imported["datasetsAdded"], imported["fieldsAdded"], imported["lineageEdgesAdded"]) == (0, 3, 2)
    assert airflow.audit(**WHOLE)["findings"] == []
    assert skipped(airflow.audit(dags=DAGS, datasets=ASSETS)) == ["tasks"]


def test_rules(airflow):
    dags = reply("dags", dag("bare", description=" ", owners=["airflow"]), dag("shared", owners=["airflow", "ann"]), dag("nobody", owners=[]),
                 dag("off", is_paused=True), dag("off2", is_paused=True), dag("on"))  # fmt: skip
    assets = reply(
        "assets", asset("stale", ["off", "off2"], ["on", "off2", "hidden"]), asset("fresh", ["off", "on"], ["on"]), asset("idle", ["off"], ["off2"]),
        asset("unsure", ["off", "hidden"], ["on"]), asset(RATES, [], ["on"]),
    )  # fmt: skip
    result = airflow.audit(dags=dags, datasets=assets)
    assert [(f["code"], f["severity"], f["subject"], f["detail"]) for f in result["findings"] if f["section"] == "Conformance"] == [
        ("dag-no-owner", "Warning", "bare", None),
        ("dag-no-owner", "Warning", "nobody", None),
        ("asset-unproduced", "Warning", RATES, "Consumers: on"),
        ("paused-producer", "Warning", "stale", "Paused producers: off, off2; active consumers: on"),
        ("dag-no-description", "Info", "bare", None),
    ]
    assert [loss["path"] for loss in result["lossiness"]] == ["stale", "unsure"]


def test_the_command_line_tells_less_and_the_audit_says_so(airflow):
    rows = [LISTED[0] | {"is_paused": "True"}, LISTED[1] | {"owners": "airflow"}, LISTED[0] | {"is_paused": "True"}]
    entry = json.dumps({"level": "info", "event": "filling up the DagBag"})
    printed = f"{LOG}/lib/x.py:3 DeprecationWarning: old\n{entry}\n{json.dumps(rows)}\n\x1b[34m{LOG}"
    result = airflow.audit(dags=printed, datasets=ASSETS)
    assert found(result, "Conformance") == [("dag-no-owner", "report"), ("paused-producer", ORDERS)]
    result = airflow.audit(dags=printed, datasets=[{"name": "a", "uri": RATES}, {"name": "b", "uri": RATES}])
    assert found(result, "Conformance") == [("dag-no-owner", "report")] and result["metrics"]["Datasets (estate)"] == "3"
    descriptions, links = (loss["explanation"] for loss in result["lossiness"])
    assert "dag-no-description is not checked" in descriptions and "asset-unproduced" in links


def test_an_asset_with_the_name_of_its_dag_is_another_dataset(airflow):
    artifacts = WHOLE | {"datasets": reply("assets", asset("load", ["load"], ["report"]))}
    assert airflow.govern(**artifacts)["datasetsAdded"] == 3
    assert airflow.audit(**artifacts)["findings"] == []
    assert ("dataset-removed", "asset:load") in found(airflow.audit(**WHOLE))
