"""What Debian does not package. A test that needs one of these is skipped, and says so, unless its variable is set."""

import os
from pathlib import Path

import pytest

FOLDERS = {
    "COREMODELS_MYSQL_BIN": "mysqld",
    "COREMODELS_TOOLS_BIN": "buf, and a python with linkml and sqlglot",
    "COREMODELS_NODE_MODULES": "the npm packages @shexjs/parser, jsonld, avsc and ajv",
    "COREMODELS_DBT_BIN": "dbt, of dbt-core 1.10.5 or later",
    "COREMODELS_METASCHEMAS": "the official JSON Schemas of ODCS and OSI",
}


def folder(variable):
    if not os.environ.get(variable):
        pytest.skip(f"set {variable} to the folder that holds {FOLDERS[variable]}")
    return Path(os.environ[variable])
