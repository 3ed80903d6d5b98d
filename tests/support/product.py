"""The binary under test, run as a user runs it."""

import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("COREMODELS_BINARY", ROOT / "build/coremodels"))
EXTENSIONS = {"jsonschema": ".json", "avro": ".avsc", "protobuf": ".proto", "linkml": ".yaml", "odcs": ".yaml", "osi": ".yaml",
              "osi-json": ".json", "shex": ".shex", "owl": ".ttl", "jsonld": ".jsonld", "odm": ".xml", "synapse": ".json"}  # fmt: skip


@dataclass
class Run:
    status: int
    stdout: str
    stderr: str

    @property
    def json(self):
        return json.loads(self.stdout)


@dataclass
class Converted:
    schema: object
    ledger: list
    plan: dict

    def codes(self, path=None):
        return [record["code"] for record in self.ledger if path in (None, record["path"])]

    def paths(self, code):
        return [record["path"] for record in self.ledger if record["code"] == code]

    def field(self, name):
        return next(field for field in self.schema["fields"] if field["name"] == name)


class Cli:
    def __init__(self, folder):
        self.folder = folder

    def environment(self, **variables):
        """With a home folder of its own, and none of the user's graphs or keys."""
        kept = {key: value for key, value in os.environ.items() if not key.startswith(("COREMODELS_GRAPH", "ANTHROPIC_", "XDG_"))}
        return kept | {"HOME": str(self.folder / "home")} | variables

    def __call__(self, *arguments, stdin="", **variables):
        done = subprocess.run(
            [BINARY, *map(str, arguments)], cwd=self.folder, input=stdin.encode(), capture_output=True, env=self.environment(**variables), timeout=60
        )
        return Run(done.returncode, done.stdout.decode(), done.stderr.decode())

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, (str, bytes)) else json.dumps(content, indent=1)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return name

    def convert(self, source, content, target, *options):
        """`source` and `target` are each a format, or a SQL vendor."""
        origin = ["--from", source] if source in EXTENSIONS else ["--from", "sql", "--source-vendor", source]
        to = ["--to", target] if target in EXTENSIONS else ["--to", "sql", "--vendor", target]
        name = self.write("input" + EXTENSIONS.get(source, ".sql"), content)
        run = self("transform", name, *origin, *to, "--format", "json", *options)
        assert run.status == 0, run.stderr
        result = run.json
        assert list(result) == ["success", "schema", "plan", "lossiness"]
        return Converted(result["schema"], result["lossiness"], result["plan"])


def record(title, required=(), **properties):
    """A closed JSON Schema object."""
    return {"title": title, "type": "object", "properties": properties, "required": list(required), "additionalProperties": False}


def avro_record(name, **fields):
    return {"type": "record", "name": name, "fields": [{"name": field, "type": kind} for field, kind in fields.items()]}


def proto(body):
    return f'syntax = "proto3";\n{body}\n'
