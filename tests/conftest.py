import os

import pytest
from support import outside
from support.product import Cli
from support.servers import mysql_server, postgres_server
from support.warehouses import engine

# Each run of the binary checks the invariants of the model after each decoder and pass.
os.environ["COREMODELS_VERIFY"] = "1"


@pytest.fixture
def cli(tmp_path):
    return Cli(tmp_path)


@pytest.fixture(scope="session")
def postgres():
    with postgres_server() as server:
        yield server


@pytest.fixture(scope="session")
def mysql():
    with mysql_server(outside.folder("COREMODELS_MYSQL_BIN")) as server:
        yield server


@pytest.fixture(scope="session")
def duckdb():
    with engine("duckdb") as running:
        yield running


@pytest.fixture(scope="session")
def clickhouse():
    with engine("clickhouse") as running:
        yield running


@pytest.fixture(params=["postgres", "mysql"])
def database(request):
    return request.getfixturevalue(request.param)
