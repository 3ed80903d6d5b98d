"""dbt projects of a few models with SQL, as `dbt parse` or `dbt compile` would leave them."""

import re
from typing import Any

from support.manifests import manifest, model, source

Document = dict[str, Any]
CALL = r"\{\{ (ref|source)\((?:'raw', )?'(\w+)'\) \}\}"


def query(name: str, sql: str, *columns: object, compiled: str | None = None, **more: object) -> Document:
    """In `sql`, `@name` is a model and `#name` a source."""
    sql = re.sub(r"(?<![{\w])#(\w+)", r"{{ source('raw', '\1') }}", re.sub(r"@(\w+)", r"{{ ref('\1') }}", sql))
    reads = [
        f"model.shop.{table}" if call == "ref" else f"source.shop.raw.{table}" for call, table in re.findall(CALL, sql)
    ]
    code = {"raw_code": sql, "original_file_path": f"models/{name}.sql"} | (
        {"compiled_code": compiled} if compiled else {}
    )
    return model(name, *columns, reads=reads, **code, **more)


def project(*resources: Document, day: int = 1, adapter: str = "postgres", **models: str) -> Document:
    """It has the sources `t` and `u`."""
    written = [query(name, sql) for name, sql in models.items()]
    return manifest(
        source("t"), source("u"), *written, *resources, generated_at=f"2026-01-{day:02}T00:00:00Z", adapter_type=adapter
    )


def built(day: int = 1, **tables: dict[str, str]) -> Document:
    """A catalog, made just after that day's manifest."""
    document: Document = {"nodes": {}, "sources": {}}
    for table, columns in tables.items():
        section, key = (
            ("sources", f"source.shop.raw.{table}") if table in ("t", "u") else ("nodes", f"model.shop.{table}")
        )
        document[section][key] = {
            "columns": {name: {"type": kind, "index": at} for at, (name, kind) in enumerate(columns.items())}
        }
    address = "https://schemas.getdbt.com/dbt/catalog/v1.json"
    return document | {"metadata": {"dbt_schema_version": address, "generated_at": f"2026-01-{day:02}T00:00:09Z"}}


def short(subject: str) -> str:
    return subject.removeprefix("model.shop.").removeprefix("source.shop.raw.")


def drift(result: Document) -> list[tuple[str, str]]:
    """The code and subject of each Error and Warning that is not on conformance."""
    found = [one for one in result["findings"] if one["section"] != "Conformance" and one["severity"] != "Info"]
    return sorted((one["code"], short(one["subject"])) for one in found)
