"""Every URL here is of the test's own server."""

import json
import os

import pytest
from support.anthropic import mock_api
from support.https import artifact_store
from support.mcp import Server


@pytest.fixture
def store(cli, demo):
    with artifact_store(cli.folder, {path.name: path.read_text() for path in cli.folder.glob("*.json")}) as server:
        yield server


def trusting(store):
    return "--allow-host", "127.0.0.1", "--ca-file", store.certificate


def problem_of(server, url):
    """Airflow's audit goes on without its tasks."""
    result = server("audit_vendor_project", vendor="airflow", artifactPaths={"dags": "dags.json", "assets": "assets.json"}, artifactUrls={"tasks": url})
    (problem,) = result["fetchProblems"]
    assert result["errorCount"] == 1 and (result["findings"][0]["code"], result["findings"][0]["detail"]) == ("artifact-unavailable", problem)
    return problem


def test_loopback_is_refused_before_any_connection(store, viewer):
    url = store.url + "/tasks.json"
    assert problem_of(viewer, url) == f"Refused to fetch 'tasks' from {url}: host resolves to a non-public address (127.0.0.1)"
    for spelling in ("localhost", "127.1", "2130706433", "[::ffff:127.0.0.1]"):
        assert "non-public address" in problem_of(viewer, url.replace("127.0.0.1", spelling))
    plain = url.replace("https", "http")
    assert problem_of(viewer, plain) == f"Refused to fetch 'tasks' from {plain}: only https URLs are allowed"
    assert store.connections == 0


def test_a_proxy_variable_changes_nothing(cli, store):
    with mock_api([]) as (proxy, _), Server(cli, "--allow-host", "localhost", https_proxy=proxy, ALL_PROXY=proxy, no_proxy="", NO_PROXY="") as server:
        assert "non-public address" in problem_of(server, store.url + "/tasks.json")
    with mock_api([]) as (proxy, _):
        assert cli("audit", "airbyte", store.url + "/catalog.json", *trusting(store), https_proxy=proxy, no_proxy="", NO_PROXY="").status == 0


def test_secrets_are_hidden(cli, store, viewer):
    secret = store.url.replace("//", "//ann:s3cret@") + "/%s?token=s3cret#s3cret"
    assert f"from {store.url}/tasks.json: " in problem_of(viewer, secret % "tasks.json")
    assert "s3" not in problem_of(viewer, secret.replace("s3cret@", "s3?cret@") % "tasks.json")
    run = cli("audit", "airbyte", "catalog=" + secret % "catalog-next.json", *trusting(store), "--format", "json")
    assert run.status == 1 and "s3cret" not in run.stdout and run.json["findings"][0]["file"] == store.url + "/catalog-next.json"


def test_an_allowed_host_is_fetched(cli, store):
    urls = {"dags": store.url + "/dags.json", "tasks": [store.url + "/gzip/tasks.json"]}
    with Server(cli, "--admin", *trusting(store)) as server:
        audit = server("audit_vendor_project", vendor="airflow", artifactUrls=urls, artifacts={"datasets": store.files["assets.json"]})
        assert audit["fetchProblems"] == [] and audit["metrics"] == server("audit_vendor_project", vendor="airflow")["metrics"]
        assert server("import_vendor_project", vendor="airbyte", projectName="new", artifactUrls={"catalog": store.url + "/catalog.json"})["datasetsAdded"] == 2


@pytest.mark.parametrize(
    "path, cause",
    [("redirect", "redirects are disabled"), ("oversized", "256 MB"), ("endless", "256 MB"), ("inflating", "256 MB"), ("absent", "HTTP 404"), ("cut", "partial")],
)
def test_what_goes_wrong_is_a_fetch_problem(cli, store, path, cause):
    with Server(cli, *trusting(store)) as server:
        assert cause in problem_of(server, f"{store.url}/{path}") and store.connections == 1


def test_a_bad_certificate_and_another_port(cli, store):
    with Server(cli, "--allow-host", "127.0.0.1") as server:
        assert "certificate" in problem_of(server, store.url + "/tasks.json")
    with Server(cli, "--allow-host", "127.0.0.1:1") as server:
        assert "non-public" in problem_of(server, store.url + "/tasks.json")


def test_without_the_required_artifact_there_is_no_verdict(cli, store, viewer):
    said = viewer.refusal("audit_vendor_project", vendor="airbyte", artifactUrls={"catalog": store.url + "/catalog.json"})
    assert "`artifactUrls`" in said and "non-public" in json.loads(said.splitlines()[1])["fetchProblems"][0]


def test_on_the_command_line_a_failure_is_status_2(cli, store):
    before = os.stat(cli.folder / "baseline.jsonl")
    run = cli("import", "airflow:new", "dags.json", f"tasks={store.url}/tasks.json")
    assert run.status == 2 and "Refused to fetch 'tasks'" in run.stderr and os.stat(cli.folder / "baseline.jsonl").st_mtime_ns == before.st_mtime_ns
    cli.write("remote.yaml", {"graph": "baseline.jsonl", "estates": {"airbyte": {"artifacts": {"catalog": store.url + "/catalog.json?a=b"}}}})
    assert [cli("audit", "--config", "remote.yaml", *options).status for options in ((), trusting(store))] == [2, 0]
