import contextlib
import json
import signal
import sqlite3

from support.load import audit_while_importing
from support.team import GRAPH, Served, read_reply

PING = b'{"jsonrpc": "2.0", "id": 1, "method": "ping"}'


def head(served, who, path="/mcp", length=len(PING)):
    return f"POST {path} HTTP/1.1\r\nAuthorization: Bearer {served.team.tokens[who]}\r\nContent-Length: {length}\r\nExpect: 100-continue\r\n\r\n".encode()


def admitted(served, who, *place):
    """A request that has been admitted, and whose body is awaited."""
    connection = served.connect(head(served, who, *place))
    assert connection.recv(100) == b"HTTP/1.1 100 Continue\r\n\r\n"
    return connection


@contextlib.contextmanager
def waiting_import(team, served):
    """An import that queues behind another writer until the block ends."""
    body = json.dumps({"projectName": "late", "artifacts": {"catalog": team.text("catalog.json")}}).encode()
    with contextlib.closing(sqlite3.connect(team.cli.folder / "team.db")) as writer:
        writer.execute("BEGIN IMMEDIATE")
        connection = admitted(served, "admin", served.path("import"), len(body))
        connection.sendall(body)
        assert served.send("GET", served.path("status")).status == 200
        yield connection


def test_sizes(team):
    with Served(team, "--max-body", 1) as served:
        assert served.send("POST", "/mcp", PING.ljust(2**20)).status == 200
        assert served.send("POST", "/mcp", PING.ljust(20 * 2**20)).status == 413
        chunks = served.connect(head(served, "viewer").split(b"Content-Length")[0] + b"Transfer-Encoding: chunked\r\n\r\n" + (b"10000\r\n" + b" " * 2**16 + b"\r\n") * 17)
        assert read_reply(chunks).status == 413
        assert served.rpc("ping", headers={"Cookie": "x" * 40_000}).status == 431
        assert read_reply(served.connect(b"\x16\x03\x01 junk\r\n\r\n")).status == 400
        assert served.send("POST", "/mcp", PING.ljust(2**20), who=None).status == 401


def test_requests_in_hand(team):
    with Served(team, "--max-requests", 3, "--max-per-caller", 2) as served:
        held = [admitted(served, "viewer"), admitted(served, "viewer")]
        refused = served.rpc("ping")
        assert (refused.status, refused.headers["Retry-After"]) == (429, "1")
        held.append(admitted(served, "editor"))
        assert (served.rpc("ping", who="admin").status, served.send("GET", "/healthz").status) == (503, 200)
        for connection in held:
            connection.sendall(PING)
            assert read_reply(connection).status == 200
        assert served.rpc("ping").status == 200


def test_time(team):
    with Served(team, "--timeout", 1) as served, waiting_import(team, served) as importing:
        silent, half_a_head, no_body = served.connect(), served.connect(b"POST /mcp HT"), admitted(served, "viewer")
        assert [read_reply(connection).status for connection in (half_a_head, no_body, importing)] == [408, 408, 504]
        assert silent.recv(1) == b""


def test_stalled_connections_lock_no_one_out(team):
    with Served(team, launcher=("prlimit", "--nofile=200")) as served:
        stalled = [served.connect(b"POST /mcp HTTP/1.1\r\n") for _ in range(400)]
        assert served.rpc("ping").status == 200
        stalled[-1].sendall(b"\r\n")
        assert read_reply(stalled[-1]).status == 401


def test_sigterm_lets_the_work_in_hand_finish_and_leaves_one_file(cli, team):
    with Served(team) as served:
        idle = served.connect()
        with waiting_import(team, served) as importing:
            served.process.send_signal(signal.SIGTERM)
            assert idle.recv(1) == b""
        assert read_reply(importing).json["datasetsAdded"] > 0
        served.process.wait(timeout=30)
    assert team.run("status", "airbyte:late")["imported"] and [path.name for path in cli.folder.glob("team.db*")] == ["team.db"]
    assert (cli.folder / "team.db").read_bytes()[18] == 1, "the header still asks for write-ahead logging"


def test_a_server_that_was_killed_loses_nothing(team):
    served = Served(team)
    served.send("POST", served.path("import"), {"projectName": "last", "artifacts": {"catalog": team.text("catalog.json")}}, "admin")
    served.process.kill()
    served.process.wait()
    assert team.run("status", "airbyte:last")["imported"]


def test_what_keeps_it_from_starting(cli, served):
    for options, cause in [(("--port", served.port), "already in use"), (("--port", "http"), "--port takes a number"), (("--public-url", "example.com"), "takes a URL"),
                           (("--issuer", "http://issuer.example"), "no https URL")]:  # fmt: skip
        run = cli("serve", *GRAPH, *options, *(() if "--port" in options else ("--port", 0)))
        assert run.status == 2 and cause in run.stderr


def test_audits_beside_imports_see_whole_estates(served):
    assert len(audit_while_importing(served, 2000).latencies) == 2000
