import pytest
from support.mcp import Server, govern_demo


@pytest.fixture
def viewer(cli):
    with Server(cli) as server:
        yield server


@pytest.fixture
def admin(cli):
    with Server(cli, "--admin") as server:
        yield server


@pytest.fixture
def demo(cli):
    govern_demo(cli)
