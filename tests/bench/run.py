#!/usr/bin/env python3
"""Times whole runs of build/coremodels, and prints a table of the median time and the peak memory of each."""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import inputs

ROOT = Path(__file__).resolve().parents[2]
BINARY = os.environ.get("COREMODELS_BINARY", str(ROOT / "build/coremodels"))

FILES = {
    "order.proto": lambda: (ROOT / "ci-examples/schemas/order.proto").read_text(),
    "many.proto": lambda: inputs.messages(3000),
    "tables.sql": lambda: inputs.tables(1000),
    "wide.json": lambda: inputs.record(10_000, "field_{}"),
    "hint.json": lambda: inputs.record(10_000, "Field{}"),
    "catalog.json": lambda: inputs.catalog(10_000),
    "columns.csv": lambda: inputs.columns(10_000),
    "manifest.json": lambda: inputs.manifest(100),
}
SET_UP = ["import airbyte catalog.json", "import snowflake columns.csv", "import dbt manifest.json"]
SET_UP += [f"import {vendor} --config demo/coremodels.yaml" for vendor in ("airbyte", "snowflake", "dbt", "airflow")]
MCP_MESSAGES = [
    {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"protocolVersion": "2025-11-25"}},
    {"jsonrpc": "2.0", "id": 2, "method": "tools/list"},
    {"jsonrpc": "2.0", "id": 3, "method": "tools/call", "params": {"name": "search_nodes", "arguments": {"query": "email"}}},
]
CASES = [
    ("The README's .proto to Postgres", "transform order.proto --to sql", 50),
    ("`mcp-stdio` on the demo estate: start, list the tools, search", "mcp-stdio --directory demo", 50),
    ("3,000 messages to Avro", "transform many.proto --to avro", 5),
    ("1,000 tables, Postgres to MySQL", "transform tables.sql --to sql --vendor mysql", 5),
    ("Inferring between two schemas of 10,000 fields", "transform wide.json --hint hint.json --to jsonschema", 5),
    ("Auditing 10,000 streams of 50 fields", "audit airbyte catalog.json", 3),
    ("Reconciling those with 10,000 tables", "reconcile airbyte snowflake", 3),
    ("Auditing a 100 MB dbt manifest", "audit dbt manifest.json", 3),
]


def run(command: str) -> tuple[float, int]:
    """Seconds and kilobytes. GNU time is the parent, because a child starts with its parent's peak of memory."""
    messages = "".join(json.dumps(message) + "\n" for message in MCP_MESSAGES).encode()
    started = time.perf_counter()
    subprocess.run(["/usr/bin/time", "-f", "%M", "-o", "peak", BINARY, *command.split(), "--quiet"], input=messages, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - started, int(Path("peak").read_text())


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        shutil.copytree(ROOT / "ci-examples/estate", "demo")
        for name, make in FILES.items():
            Path(name).write_text(make())
        for command in SET_UP:
            run(command)
        print("| Task | Time | Memory |\n|---|---|---|")
        for title, command, times in CASES:
            runs = [run(command) for _ in range(times)]
            print(f"| {title} | {statistics.median(seconds for seconds, _ in runs) * 1000:,.0f} ms | {max(peak for _, peak in runs) / 1024:,.0f} MB |")
            sys.stdout.flush()


if __name__ == "__main__":
    main()
