#!/usr/bin/env python3
"""Prints how the cost of each command grows with ten times the input, and what a second core gives a folder."""

import os
import tempfile
from contextlib import chdir
from functools import partial
from pathlib import Path

import inputs
from measure import Cost, in_turns, measure, ours

CASES = [
    ("`transform`, messages to Avro", "transform many.proto --to avro"),
    ("`transform`, tables to MySQL", "transform tables.sql --to sql --vendor mysql"),
    ("`diff`, messages", "diff fewer.proto many.proto"),
    ("`diff`, types that share a changed enum and base", "diff heirs.schema.json changed.schema.json --fail-on never"),
    ("`import`, streams of 50 fields", "import airbyte catalog.json --graph fresh.db"),
    ("`audit`, those streams", "audit airbyte catalog.json"),
    ("`reconcile`, with as many tables", "reconcile airbyte snowflake --dry-run"),
]


def prepare(size: int) -> str:
    os.mkdir(str(size))
    with chdir(str(size)):
        files = {"many.proto": inputs.messages(size), "fewer.proto": inputs.messages(size - 1), "tables.sql": inputs.tables(size)}
        files |= {"heirs.schema.json": inputs.heirs(size), "changed.schema.json": inputs.heirs(size, changed=True)}
        for name, text in (files | {"catalog.json": inputs.catalog(size), "columns.csv": inputs.columns(size)}).items():
            Path(name).write_text(text)
        for command in ("import airbyte catalog.json", "import snowflake columns.csv"):
            measure(ours(command), 0)
    return str(size)


def cost_in(folder: str, command: str) -> Cost:
    with chdir(folder):
        return measure(ours(command), 0, fresh="fresh.db")


def main() -> None:
    print("| Command | 1,000 | 10,000 | Time | Memory |\n|---|---|---|---|---|")
    folders = [prepare(1000), prepare(10_000)]
    for title, command in CASES:
        small, large = in_turns(5, *(partial(cost_in, folder, command) for folder in folders))
        print(f"| {title} | {small} | {large} | ×{large.seconds / small.seconds:.1f} | ×{large.megabytes / small.megabytes:.1f} |")
    Path("folder").mkdir()
    for at in range(200):
        Path(f"folder/{at}.proto").write_text(inputs.messages(100))
    one, two = in_turns(9, *(partial(measure, f"taskset -c {cores} " + ours("transform folder --to avro -o out"), 0) for cores in ("0", "0,1")))
    print(f"\n200 files of 100 messages: {one} on one core, {two} on two; ×{one.seconds / two.seconds:.2f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        main()
