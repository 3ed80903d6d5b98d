import os
from pathlib import Path

import pytest
from support.product import Cli
from support.servers import mysql_server, postgres_server


@pytest.fixture
def cli(tmp_path):
    return Cli(tmp_path)


@pytest.fixture(scope="session")
def postgres():
    with postgres_server() as server:
        yield server


@pytest.fixture(scope="session")
def mysql():
    programs = os.environ.get("COREMODELS_MYSQL_BIN")
    if not programs:
        pytest.skip("Debian has no MySQL; set COREMODELS_MYSQL_BIN to the folder that holds mysqld")
    with mysql_server(Path(programs)) as server:
        yield server


@pytest.fixture(params=["postgres", "mysql"])
def database(request):
    return request.getfixturevalue(request.param)
