"""tests/bench/dialects.py [DIALECT...]: 1,000 tables from each SQL dialect to each other, beside sqlglot.

The input in each dialect is our own conversion of one Postgres script. `python` must have sqlglot.
"""

import itertools
import os
import sys
import tempfile
from functools import partial
from pathlib import Path

import inputs
from measure import in_turns, measure, ours
from peers import SQLGLOT

DIALECTS = ["postgres", "mysql", "sqlserver", "sqlite", "duckdb", "snowflake", "bigquery", "databricks", "clickhouse"]
IN_SQLGLOT = {"sqlserver": "tsql"}


def main(dialects: list[str]) -> None:
    Path("tables.sql").write_text(inputs.tables(1000))
    for dialect in dialects:
        measure(ours(f"transform tables.sql --to sql --vendor {dialect} -q -o {dialect}.sql"), 0)
    print("sqlglot's time over ours; a row is the source.\n")
    print("| | " + " | ".join(dialects) + " |\n" + "|---" * (len(dialects) + 1) + "|")
    for source, pairs in itertools.groupby(itertools.product(dialects, repeat=2), lambda pair: pair[0]):
        print(f"| {source} | " + " | ".join(ratio(*pair) for pair in pairs) + " |", flush=True)


def ratio(source: str, target: str) -> str:
    if source == target:
        return ""
    own = ours(f"transform {source}.sql --source-vendor {source} --to sql --vendor {target}")
    peer = f'python -c "{SQLGLOT}" {source}.sql {IN_SQLGLOT.get(source, source)} {IN_SQLGLOT.get(target, target)}'
    mine, theirs = in_turns(3, partial(measure, own, 0), partial(measure, peer, 0))
    return f"{theirs.seconds / mine.seconds:.0f}"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        main(sys.argv[1:] or DIALECTS)
