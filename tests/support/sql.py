"""What the tests of SQL share."""

import json
import subprocess
from types import SimpleNamespace

from support import outside

PARSE = r"""
import json, re, sys, sqlglot
for script in json.load(sys.stdin):
    for batch in re.split(r"(?m)^GO$", script):
        for statement in filter(None, sqlglot.parse(batch, read="tsql")):
            assert not (isinstance(statement, sqlglot.exp.Command) and statement.text("expression").split()[0] == "TABLE"), statement
"""


def parse_for_sql_server(scripts):
    done = subprocess.run([outside.folder("COREMODELS_TOOLS_BIN") / "python", "-c", PARSE], input=json.dumps(scripts), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def keys_in(osi):
    """The tables, columns and keys that the reader found, as a semantic model lists them."""
    (model,) = osi["semantic_model"]
    tables = {dataset["name"]: dataset["source"].split(".")[-1].strip('"') for dataset in model["datasets"]}
    return SimpleNamespace(
        columns=[(tables[one["name"]], [field["name"] for field in one.get("fields", [])]) for one in model["datasets"]],
        primary=[(tables[one["name"]], one["primary_key"]) for one in model["datasets"] if "primary_key" in one],
        foreign=[(tables[one["from"]], one["from_columns"], tables[one["to"]], one["to_columns"]) for one in model.get("relationships", [])],
    )
