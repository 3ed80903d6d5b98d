#!/usr/bin/env python3
"""Prints how the cost of each command grows with ten times the input, and what a second core gives a folder."""

import os
import tempfile
from pathlib import Path

import inputs
from measure import Cost, measure, ours

CASES = [
    ("`transform`, messages to Avro", "transform many.proto --to avro"),
    ("`transform`, tables to MySQL", "transform tables.sql --to sql --vendor mysql"),
    ("`diff`, messages", "diff fewer.proto many.proto"),
    ("`import`, streams of 50 fields", "import airbyte catalog.json --graph fresh.db"),
    ("`audit`, those streams", "audit airbyte catalog.json"),
    ("`reconcile`, with as many tables", "reconcile airbyte snowflake --dry-run"),
]


def costs(size: int) -> list[Cost]:
    Path("coremodels.db").unlink(missing_ok=True)
    files = {"many.proto": inputs.messages(size), "fewer.proto": inputs.messages(size - 1), "tables.sql": inputs.tables(size)}
    for name, text in (files | {"catalog.json": inputs.catalog(size), "columns.csv": inputs.columns(size)}).items():
        Path(name).write_text(text)
    for command in ("import airbyte catalog.json", "import snowflake columns.csv"):
        measure(ours(command), 0)
    return [measure(ours(command), 5, fresh="fresh.db") for _, command in CASES]


def main() -> None:
    print("| Command | 1,000 | 10,000 | Time | Memory |\n|---|---|---|---|---|")
    for (title, _), small, large in zip(CASES, costs(1000), costs(10_000)):
        print(f"| {title} | {small} | {large} | ×{large.seconds / small.seconds:.1f} | ×{large.megabytes / small.megabytes:.1f} |")
    Path("folder").mkdir()
    for at in range(200):
        Path(f"folder/{at}.proto").write_text(inputs.messages(100))
    one, two = (measure(f"taskset -c {cores} " + ours("transform folder --to avro -o out"), 5) for cores in ("0", "0,1"))
    print(f"\n200 files of 100 messages: {one} on one core, {two} on two; ×{one.seconds / two.seconds:.2f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        main()
