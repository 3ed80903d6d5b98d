"""What Debian does not package. A test that needs one of these is skipped, and says so, unless its variable is set."""

import os
from pathlib import Path

import pytest

FOLDERS = {
    "COREMODELS_MYSQL_BIN": "the folder with mysqld",
    "COREMODELS_TOOLS_BIN": "the folder with buf, and a python with linkml and sqlglot",
    "COREMODELS_NODE_MODULES": "the folder with the npm packages @shexjs/parser, jsonld, avsc and ajv",
    "COREMODELS_MCP_CLIENTS": "the folder with the npm packages @modelcontextprotocol/client, sdk, inspector and conformance, and oidc-provider",
    "COREMODELS_DUCKDB_BIN": "the folder with a python that has duckdb",
    "COREMODELS_CLICKHOUSE_MODULES": "the folder with the npm package chdb",
    "COREMODELS_NODE_BIN": "the folder with node, of version 22 or later",
    "COREMODELS_EXAMPLES": "the folder with the reference examples, such as device_reading.proto and its outputs",
    "COREMODELS_DBT_BIN": "the folder with dbt, of dbt-core 1.10.5 or later",
    "COREMODELS_OPENAPI_BIN": "the folder with openapi-spec-validator",
    "COREMODELS_GITEA_BIN": "the folder with gitea",
    "COREMODELS_ACTIONLINT_BIN": "the folder with actionlint",
    "COREMODELS_SARIF_SCHEMA": "the official JSON Schema of SARIF 2.1.0",
    "COREMODELS_METASCHEMAS": "the folder with the official JSON Schemas of ODCS and OSI",
}


def folder(variable):
    if not os.environ.get(variable):
        pytest.skip(f"set {variable} to {FOLDERS[variable]}")
    return Path(os.environ[variable])
