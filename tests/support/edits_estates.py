"""A small random estate, random edits of it, and its artifacts as each vendor would give them."""

import copy
from dataclasses import dataclass
from random import Random
from typing import Any

from support import manifests, models, snowflake

Document = dict[str, Any]
NESTED = {"type": "object", "properties": {"zip": {"type": "string"}, "kind": {"enum": ["flat", "house"]}}}
# Each kind of column, in JSON Schema and in SQL.
KINDS: list[tuple[Document, str]] = [
    ({"type": "string"}, "text"),
    ({"type": ["null", "string"]}, "varchar"),
    ({"type": "integer"}, "integer"),
    ({"type": "string", "format": "date-time"}, "timestamp"),
    ({"type": "string", "format": "email", "maxLength": 80}, "no_such_type"),
    ({"type": "number", "airbyte_type": "integer"}, "bigint"),
    ({}, "variant"),
    ({"$ref": "elsewhere.json"}, "date"),
    (NESTED, "boolean"),
    ({"type": "array", "items": NESTED | {"required": ["zip"]}}, "float"),
]


@dataclass
class Table:
    columns: dict[str, int]
    has_key: bool = True
    is_strict: bool = False
    reads: str | None = None
    refers_to: str | None = None


Tables = dict[str, Table]


def add_table(random: Random, tables: Tables) -> None:
    columns = {"id": 2} | {f"c{at}": random.randrange(len(KINDS)) for at in range(random.randrange(1, 5))}
    earlier = [*tables, None, None]
    name = f"t{max((int(name[1:]) for name in tables), default=0) + 1}"
    tables[name] = Table(columns, reads=random.choice(earlier), refers_to=random.choice(earlier + [None] * 6))


def random_tables(random: Random) -> Tables:
    tables: Tables = {}
    for _ in range(8):
        add_table(random, tables)
    return tables


def edited(random: Random, before: Tables, name: str | None = None) -> Tables:
    """With one edit, of the table `name` if that is given."""
    tables = copy.deepcopy(before)
    edits = ["add", "drop", "retype", "reorder", "key", "strict", "unread", "unrefer"]
    edit = random.choice(edits if name else [*edits, "add table", "drop table"])
    name = name or random.choice(list(tables))
    table = tables[name]
    column = random.choice([column for column in table.columns if column != "id"] or ["c0"])
    match edit:
        case "add" | "retype":
            table.columns[f"c{random.randrange(9)}" if edit == "add" else column] = random.randrange(len(KINDS))
        case "drop":
            table.columns.pop(column, None)
        case "reorder":
            table.columns = dict(reversed(table.columns.items()))
        case "key":
            table.has_key = not table.has_key
        case "strict":
            table.is_strict = not table.is_strict
        case "unread":
            table.reads = None
        case "unrefer":
            table.refers_to = None
        case "add table":
            add_table(random, tables)
        case _:
            del tables[name]
            for other in tables.values():
                other.reads = None if other.reads == name else other.reads
                other.refers_to = None if other.refers_to == name else other.refers_to
    return tables


def as_airbyte(tables: Tables) -> Document:
    def stream(name: str, table: Table) -> Document:
        properties = {column: KINDS[kind][0] for column, kind in table.columns.items()}
        schema = {"type": "object", "properties": properties, "required": ["id"] * table.is_strict}
        return {"name": name, "json_schema": schema, "source_defined_primary_key": [["id"]] * table.has_key}

    return {"catalog": {"streams": [stream(name, table) for name, table in tables.items()]}}


def as_dbt(tables: Tables) -> Document:
    resources = []
    for name, table in tables.items():
        sql = f"select {', '.join(table.columns)} from " + (f"@{table.reads}" if table.reads else "#t")
        columns = [manifests.column(column, KINDS[kind][1]) for column, kind in list(table.columns.items())[:3]]
        access = "public" if table.is_strict else "protected"
        resources.append(models.query(name, sql, *columns, contract=table.is_strict, access=access))
        if table.has_key:
            resources.append(manifests.check("unique", name, "id"))
        if table.refers_to:
            resources.append(manifests.check("relationships", name, "id", to=f"ref('{table.refers_to}')", field="id"))
    built = {name: {column: KINDS[kind][1] for column, kind in table.columns.items()} for name, table in tables.items()}
    return {"manifest": models.project(*resources), "catalog": models.built(**built)}


def as_snowflake(tables: Tables) -> Document:
    rows: Document = {"columns": [], "primary_keys": [], "foreign_keys": [], "dependencies": []}
    for name, table in tables.items():
        nullable = "NO" if table.is_strict else "YES"
        for column, kind in table.columns.items():
            rows["columns"].append(snowflake.column(name, column, KINDS[kind][1].upper(), IS_NULLABLE=nullable))
        rows["primary_keys"] += snowflake.primary_key(name, "id") * table.has_key
        if table.refers_to:
            rows["foreign_keys"] += snowflake.foreign_key(name, ["id"], table.refers_to, ["id"])
        if table.reads:
            rows["dependencies"].append(snowflake.dependency(table.reads, name))
    return rows


def as_airflow(tables: Tables) -> Document:
    def reply(key: str, rows: list[Document]) -> Document:
        return {key: rows, "total_entries": len(rows)}

    def asset(name: str) -> Document:
        readers = [{"dag_id": reader} for reader, table in tables.items() if table.reads == name]
        producer = {"dag_id": name, "task_id": "id"}
        return {"uri": f"s3://lake/{name}", "producing_tasks": [producer], "consuming_dags": readers}

    def tasks(table: Table) -> Document:
        return reply("tasks", [{"task_id": task, "operator_name": KINDS[at][1]} for task, at in table.columns.items()])

    dags = [{"dag_id": name, "owners": [name], "is_paused": table.is_strict} for name, table in tables.items()]
    return {
        "dags": reply("dags", dags),
        "tasks": {name: tasks(table) for name, table in tables.items()},
        "datasets": reply("datasets", [asset(name) for name, table in tables.items() if table.has_key]),
    }


# Each gives the artifacts by name. The first is the one that is required.
VENDORS = {"airbyte": as_airbyte, "dbt": as_dbt, "snowflake": as_snowflake, "airflow": as_airflow}
