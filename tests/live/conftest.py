import contextlib

import pytest

from support.live import VARIABLES, library_service, write_connector
from support.mcp import Server


class Agent(Server):
    def execute(self, entity, action, params=None, **more):
        return self("library__execute", entity=entity, action=action, params=params, **more)

    def failure(self, entity, action, params=None, **more):
        return self.refusal("library__execute", entity=entity, action=action, params=params, **more)

    def actions(self):
        return {one["entity_name"]: one["available_actions"] for one in self("library__connector_info")["entities"]}


@pytest.fixture
def library():
    with library_service() as server:
        yield server


@pytest.fixture
def connect(cli, library):
    """Starts `mcp-stdio` on a connector to the library, with another description or other settings if given."""
    with contextlib.ExitStack() as servers:

        def start(described=None, variables=None, **settings):
            file = write_connector(cli, library, described, **settings)
            return servers.enter_context(Agent(cli, "--admin", "--connector", file, **VARIABLES | (variables or {})))

        yield start
