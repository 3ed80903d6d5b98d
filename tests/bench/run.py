#!/usr/bin/env python3
"""Times whole runs of build/coremodels, and prints a table of the median time and the peak memory of each."""

import json
import os
import shutil
import tempfile
from pathlib import Path

import inputs
from measure import ROOT, measure, ours

FILES = {
    "order.proto": lambda: (ROOT / "ci-examples/schemas/order.proto").read_text(),
    "wide.json": lambda: inputs.record(10_000, "field_{}"),
    "hint.json": lambda: inputs.record(10_000, "Field{}"),
    "manifest.json": lambda: inputs.manifest(100),
}
SET_UP = ["import dbt manifest.json"]
SET_UP += [f"import {vendor} --config demo/coremodels.yaml" for vendor in ("airbyte", "snowflake", "dbt", "airflow")]
MCP_MESSAGES = [
    {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"protocolVersion": "2025-11-25"}},
    {"jsonrpc": "2.0", "id": 2, "method": "tools/list"},
    {"jsonrpc": "2.0", "id": 3, "method": "tools/call", "params": {"name": "search_nodes", "arguments": {"query": "email"}}},
]
CASES = [
    ("The README's .proto to Postgres", "transform order.proto --to sql", 50),
    ("`mcp-stdio` on the demo estate: start, list the tools, search", "mcp-stdio --directory demo", 50),
    ("Inferring between two schemas of 10,000 fields", "transform wide.json --hint hint.json --to jsonschema", 5),
    ("Auditing a 100 MB dbt manifest", "audit dbt manifest.json", 5),
]


def main() -> None:
    shutil.copytree(ROOT / "ci-examples/estate", "demo")
    for name, make in FILES.items():
        Path(name).write_text(make())
    for command in SET_UP:
        measure(ours(command), 0)
    messages = "".join(json.dumps(message) + "\n" for message in MCP_MESSAGES).encode()
    print("| Task | Cost |\n|---|---|")
    for title, command, times in CASES:
        print(f"| {title} | {measure(ours(command), times, stdin=messages)} |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        main()
