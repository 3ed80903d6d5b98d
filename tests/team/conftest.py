import pytest
from support.team import Served, Team


@pytest.fixture
def team(cli):
    return Team(cli)


@pytest.fixture
def served(team):
    with Served(team) as server:
        yield server
