"""A plain client of mcp-stdio, which holds each result against its tool's output schema."""

import json
import shutil
import subprocess

import jsonschema
from support.product import BINARY, ROOT

MODERN = {"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {}}
REPLY_BYTES = 50_000


class Server:
    def __init__(self, cli, *options, command=None, **variables):
        self.process = subprocess.Popen(
            command or [BINARY, "mcp-stdio", *map(str, options)], cwd=cli.folder, env=cli.environment(**variables), stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        rest, _ = self.process.communicate(timeout=30)
        assert (self.process.returncode, rest) == (0, b"")

    def send(self, message):
        self.process.stdin.write((message if isinstance(message, bytes) else json.dumps(message).encode()) + b"\n")
        self.process.stdin.flush()

    def exchange(self, message):
        self.send(message)
        return json.loads(self.process.stdout.readline())

    def request(self, method, **params):
        reply = self.exchange({"jsonrpc": "2.0", "id": 7, "method": method, "params": params})
        assert (reply["jsonrpc"], reply["id"]) == ("2.0", 7)
        return reply

    def tools(self):
        return {tool["name"]: tool for tool in self.request("tools/list")["result"]["tools"]}

    def result(self, tool, arguments):
        return self.request("tools/call", name=tool, arguments=arguments)["result"]

    def __call__(self, tool, /, **arguments):
        result = self.result(tool, arguments)
        (block,) = result["content"]
        assert "isError" not in result, block["text"]
        assert json.loads(block["text"]) == result["structuredContent"]
        assert len(block["text"].encode()) <= arguments.get("maxBytes", REPLY_BYTES)
        jsonschema.validate(result["structuredContent"], self.tools()[tool]["outputSchema"])
        return result["structuredContent"]

    def refusal(self, tool, /, **arguments):
        result = self.result(tool, arguments)
        assert result.get("isError") is True and "structuredContent" not in result, result
        return result["content"][0]["text"]


def govern_demo(cli):
    """The four vendors of ci-examples/, linked."""
    shutil.copytree(ROOT / "ci-examples/estate", cli.folder, dirs_exist_ok=True)
    shutil.copytree(ROOT / "ci-examples/schemas", cli.folder, dirs_exist_ok=True)
    vendors = ["airbyte", "snowflake", "dbt", "airflow"]
    for command in [("import", vendor) for vendor in vendors] + [("reconcile", *pair) for pair in zip(vendors, vendors[1:])]:
        assert cli(*command).status == 0


def without_defaults(value):
    """A command's JSON as a tool gives it."""
    if isinstance(value, list):
        return [without_defaults(item) for item in value]
    if not isinstance(value, dict):
        return value
    kept = {key: member for key, member in value.items() if member is not None and not (type(member) is int and member == 0)}
    return {key: member if key in ("schema", "plan", "mixins") else without_defaults(member) for key, member in kept.items()}
