"""dbt does not start without an adapter. This one has no warehouse, which parsing and compiling do not need."""

from dataclasses import dataclass
from pathlib import Path

from dbt.adapters.base import AdapterPlugin
from dbt.adapters.contracts.connection import Credentials
from dbt.adapters.sql import SQLAdapter, SQLConnectionManager


@dataclass
class NoCredentials(Credentials):
    type = property(lambda self: "offline")
    unique_field = property(lambda self: "offline")

    def _connection_keys(self):
        return ()


class NoConnections(SQLConnectionManager):
    TYPE = "offline"


class Adapter(SQLAdapter):
    ConnectionManager = NoConnections
    date_function = classmethod(lambda cls: "now()")
    is_cancelable = classmethod(lambda cls: False)


NoConnections.__abstractmethods__ = Adapter.__abstractmethods__ = frozenset()
Plugin = AdapterPlugin(Adapter, NoCredentials, str(Path(__file__).parent))
