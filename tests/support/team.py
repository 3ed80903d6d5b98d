"""`coremodels serve` on loopback, with the demo estate and a caller of each role."""

import http.client
import json
import signal
import socket
import subprocess
import time
from dataclasses import dataclass

from support.mcp import govern_demo
from support.product import BINARY

ROLES = ["viewer", "editor", "admin"]
GRAPH = ("--graph", "team.db")


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    text: str

    @property
    def json(self):
        return json.loads(self.text)

    @property
    def message(self):
        return self.json["errors"][0]["message"]


class Team:
    """The graph. `stranger` is Admin of another project, and no member of this one."""

    def __init__(self, cli):
        self.cli = cli
        govern_demo(cli)
        assert cli("graph", "copy", "baseline.jsonl", "team.db").status == 0
        self.other_project = self.run("project", "create", "other")["id"]
        self.run("member", "add", "stranger", "--role", "admin", "--project", "other")
        for role in ROLES:
            self.project = self.run("member", "add", role, "--role", role)["projectId"]
        self.tokens = {subject: self.run("token", "create", subject)["token"] for subject in [*ROLES, "stranger"]}

    def run(self, *command):
        done = self.cli(*command, *GRAPH, "--format", "json")
        assert done.status in (0, 1), done.stderr
        return done.json

    def text(self, name):
        return (self.cli.folder / name).read_text()


class Served:
    def __init__(self, team, *options, launcher=(), **variables):
        self.team, self.log_file = team, team.cli.folder / "serve.log"
        with self.log_file.open("w") as log:
            self.process = subprocess.Popen([*launcher, BINARY, "serve", "--port", "0", *GRAPH, *map(str, options)], cwd=team.cli.folder,
                                            env=team.cli.environment(**variables), stderr=log)  # fmt: skip
        while "\n" not in self.log and self.process.poll() is None:
            time.sleep(0.005)
        assert self.log.startswith("Listening on http://127.0.0.1:"), self.log
        self.url = self.log.split()[2]
        self.port = int(self.url.rsplit(":", 1)[1])

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.send_signal(signal.SIGTERM)
        assert self.process.wait(timeout=30) == 0, self.log

    @property
    def log(self):
        return self.log_file.read_text()

    def connect(self, first_bytes=b""):
        connection = socket.create_connection(("127.0.0.1", self.port), timeout=30)
        connection.sendall(first_bytes)
        return connection

    def send(self, method, path, body=None, who="viewer", headers=None):
        """`who` is a subject of the team, a token, or None."""
        given = {"Authorization": "Bearer " + self.team.tokens.get(who, who)} if who else {}
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        connection.request(method, path, body if body is None or isinstance(body, bytes) else json.dumps(body), given | (headers or {}))
        reply = connection.getresponse()
        return Reply(reply.status, reply.headers, reply.read().decode())

    def path(self, verb, vendor="airbyte"):
        return f"/graph/integrations/{vendor}/{verb}/{self.team.project}"

    def rpc(self, method, params=None, who="viewer", endpoint="/mcp", headers=None):
        return self.send("POST", endpoint, {"jsonrpc": "2.0", "id": 1, "method": method, "params": params or {}}, who, headers)

    def tools(self, who="viewer", endpoint="/mcp"):
        return {tool["name"]: tool for tool in self.rpc("tools/list", {}, who, endpoint).json["result"]["tools"]}

    def call(self, tool, who="viewer", **arguments):
        return self.rpc("tools/call", {"name": tool, "arguments": {"graphProjectId": self.team.project} | arguments}, who).json["result"]


def read_reply(connection):
    reply = http.client.HTTPResponse(connection)
    reply.begin()
    return Reply(reply.status, reply.headers, reply.read().decode())
