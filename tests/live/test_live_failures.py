"""A service that misbehaves, and a connector's file that is wrong."""

import gzip
import json

import pytest

from support.live import BOOKS, SECRET, VARIABLES, Answer, description, write_connector
from support.mcp import Server

MEGABYTE = b" " * 2**20
FAULTS = {
    "hangs": (lambda library: library.ended.wait(60), "timed out after 2 seconds"),
    "drips": (
        lambda library: Answer(lambda: (b" " for _ in iter(lambda: library.ended.wait(0.05), True))),
        "timed out",
    ),
    "sends 1 GB": (lambda _: Answer(lambda: [MEGABYTE] * 1024), "size cap of 16 MB"),
    "inflates": (
        lambda _: Answer(gzip.compress(MEGABYTE * 17, 1), headers={"Content-Encoding": "gzip"}),
        "size cap of 16 MB",
    ),
    "sends a page": (
        lambda _: Answer(b"<html>" * 1000, headers={"Content-Type": "text/html"}),
        "no valid JSON: 6000 bytes of text/html",
    ),
    "sends half": (lambda _: Answer(json.dumps(BOOKS).encode()[:50]), "no valid JSON"),
    "nests": (lambda _: Answer(b"[" * 100_000 + b"]" * 100_000), "no valid JSON"),
    "sends a million values": (lambda _: Answer([0] * 10**6), "over 1000000 values"),
    "sends no text": (lambda _: Answer(b'["\xff"]'), "no valid JSON"),
    "answers 401": (
        lambda _: Answer({"error": "e" * 10_000}, 401),
        "HTTP 401 (the credential is missing, wrong or expired)",
    ),
    "goes in circles": (lambda _: Answer({}, 302, {"Location": "/books"}), "redirected too often"),
    "asks for an hour": (lambda _: Answer({}, 429, {"Retry-After": "3600"}), "try again in 3600 seconds"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_a_short_error_and_the_server_goes_on(connect, library, fault):
    answer, cause = FAULTS[fault]
    agent = connect(timeout=2 if "timed out" in cause else 30)
    library.routes["/books"] = lambda _: answer(library)
    message = agent.failure("books", "list")
    assert cause in message and len(message) < 500
    assert agent.execute("books", "get", {"id": "2"}) == BOOKS[1]


@pytest.mark.parametrize("status, tries", [(429, 4), (503, 4), (404, 1)])
def test_retries_are_bounded(connect, library, status, tries):
    library.routes["/books"] = Answer({}, status, {"Retry-After": "0"})
    assert f"HTTP {status}" in connect().failure("books", "list")
    assert len(library.seen) == tries


def test_retry_after_is_obeyed(connect, library):
    library.routes["/books"] = lambda _: BOOKS if library.seen[1:] else Answer({}, 429, {"Retry-After": "1"})
    assert connect().execute("books", "list")["data"] == BOOKS
    assert library.seen[1].time - library.seen[0].time >= 1


@pytest.mark.parametrize(
    "settings, message",
    [
        ({"credentials": {"token": SECRET}}, "only from the environment"),
        ({"credentials": {"token": "${env.LIBRARY_UNSET}"}}, "LIBRARY_UNSET, which is empty or not set"),
        ({"base_url": "http://library.invalid"}, "Plain http is for loopback only"),
        ({"definition": "none.json"}, "names no file"),
        ({"definition": None}, "needs 'definition'"),
        ({"base_uri": "x"}, "Did you mean 'base_url'?"),
        ({"paging": {"param": "after"}}, "needs 'next'"),
        ({"timeout": 0}, "takes seconds"),
    ],
)
def test_a_wrong_file_stops_the_start(cli, library, settings, message):
    done = cli("mcp-stdio", "--connector", write_connector(cli, library, **settings), **VARIABLES)
    assert (
        (done.status, done.stdout) == (2, "")
        and message in done.stderr
        and "library.yaml" in done.stderr
        and SECRET not in done.stderr
    )


def test_a_broken_description_is_told_at_its_first_use(cli, connect):
    agent = connect("{")
    assert "library.openapi.json" in json.dumps(agent.result("library__connector_info", {}))
    assert agent("current_datetime")
    assert cli("probe", "library.yaml", **VARIABLES).status == 2


def test_several_connectors_in_one_file(cli, library):
    cli.write(
        "sub/api.json",
        description() | {"servers": [{"url": "http://127.0.0.1:{port}", "variables": {"port": {"default": ""}}}]},
    )
    for file, name in (("a", "City Library"), ("b", "city-library"), ("c", "dbt")):
        text = f"name: {name}\ndefinition: api.json\nvariables:\n  port: {library.server_port}\n"
        cli.write(f"sub/{file}.yaml", "\ufeff" + text.replace("\n", "\r\n"))
    with Server(
        cli,
        "--connector",
        cli.write("all.yaml", {"name": "all", "configs": ["sub/a.yaml", "sub/b.yaml"]}),
        "--connector",
        "sub/c.yaml",
    ) as server:
        names = [name for name in server.tools() if name.endswith("__execute")]
        assert names == ["city_library__execute", "city_library_2__execute", "dbt_2__execute"]
        assert [server(name, entity="books", action="list")["data"] for name in names] == [BOOKS] * 3
