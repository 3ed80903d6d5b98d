import pytest
from support.live import VARIABLES, library_service, write_connector
from support.team import Served, Team


@pytest.fixture
def team(cli):
    return Team(cli)


@pytest.fixture
def served(team):
    with library_service() as library, Served(team, "--connector", write_connector(team.cli, library), **VARIABLES) as server:
        yield server
