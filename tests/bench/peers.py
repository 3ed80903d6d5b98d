#!/usr/bin/env python3
"""Runs build/coremodels and each peer on the same input, and prints both costs and their ratio.

The peers are looked for on PATH. The arguments are a small LinkML schema and Biolink's biolink-model.yaml.
"""

import os
import sys
import tempfile
from functools import partial
from pathlib import Path

import inputs
from measure import in_turns, measure, ours

SQLGLOT = "import sqlglot, sys; print(';'.join(sqlglot.transpile(open(sys.argv[1]).read(), read=sys.argv[2], write=sys.argv[3])))"


def main(small: Path, biolink: Path) -> None:
    cases = [
        ("A small LinkML schema to SQL", f"transform {small} --to sql", "gen-sqltables", f"{small}"),
        ("Biolink to JSON Schema", f"transform {biolink} --to jsonschema", "gen-json-schema", f"{biolink}"),
        ("1,000 tables, Postgres to MySQL", "transform tables.sql --to sql --vendor mysql", "sqlglot", "tables.sql postgres mysql"),
        ("3,000 messages to Avro, or compiled", "transform new/many.proto --to avro", "protoc", "-o many.pb new/many.proto"),
        ("Breaking changes in 3,000 messages", "diff old/many.proto new/many.proto", "buf", "breaking new --against old"),
        ("Auditing 10,000 streams of 50 fields, or parsing them", "audit airbyte catalog.json", "jq", "empty catalog.json"),
    ]
    Path("tables.sql").write_text(inputs.tables(1000))
    Path("catalog.json").write_text(inputs.catalog(10_000))
    for folder, count in (("old", 2999), ("new", 3000)):
        Path(folder).mkdir()
        Path(folder, "many.proto").write_text(inputs.messages(count))
    measure(ours("import airbyte catalog.json"), 0)
    print("| Task | coremodels | Peer | Its cost | Its time over ours |\n|---|---|---|---|---|")
    for title, arguments, peer, peer_arguments in cases:
        command = f'python -c "{SQLGLOT}" {peer_arguments}' if peer == "sqlglot" else f"{peer} {peer_arguments}"
        own, other = in_turns(5, partial(measure, ours(arguments), 1), partial(measure, command, 1))
        print(f"| {title} | {own} | `{peer}` | {other} | {other.seconds / own.seconds:,.2f} |", flush=True)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    schemas = [Path(path).resolve() for path in sys.argv[1:]]
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        main(*schemas)
