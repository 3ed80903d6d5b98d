"""Large inputs, the same on each run."""

import json

SCALARS = [{"type": "string"}, {"type": "integer"}, {"type": ["null", "number"]}, {"type": "string", "format": "date-time"}]


def catalog(streams: int, fields: int = 50) -> str:
    schema = {"type": "object", "properties": {f"field_{at}": SCALARS[at % 4] for at in range(fields)}}
    keys = {"source_defined_primary_key": [["field_0"]], "default_cursor_field": ["field_3"]}
    return json.dumps({"streams": [{"name": f"stream_{at}", "namespace": "public", "json_schema": schema} | keys for at in range(streams)]})


def columns(tables: int, fields: int = 50) -> str:
    kinds = ["TEXT", "NUMBER", "FLOAT", "TIMESTAMP_TZ"]
    rows = (f"RAW,SHOP,STREAM_{table},FIELD_{at},{kinds[at % 4]},YES\n" for table in range(tables) for at in range(fields))
    return "TABLE_CATALOG,TABLE_SCHEMA,TABLE_NAME,COLUMN_NAME,DATA_TYPE,IS_NULLABLE\n" + "".join(rows)


def manifest(megabytes: int) -> str:
    """Seven tenths of it are macros, as in real ones."""

    def model(at: int) -> dict[str, object]:
        documented = {f"c{n}": {"name": f"c{n}", "description": "What it holds. " * 4, "data_type": "varchar", "meta": {}, "tags": []} for n in range(20)}
        return {"resource_type": "model", "name": f"m{at}", "database": "d", "schema": "s", "alias": f"m{at}", "description": "A model.",
                "columns": documented, "raw_code": "select 1\n" * 150, "depends_on": {"nodes": [f"model.p.m{at // 2}"] * (at > 0)}}  # fmt: skip

    macro = {"macro_sql": '{% macro m() %}\n  select "x"\n{% endmacro %}' * 20, "depends_on": {"macros": []}, "meta": {}, "arguments": []}
    models, macros = (int(megabytes * 1e6 * share) // len(json.dumps(one)) for share, one in ((0.3, model(1)), (0.7, macro)))
    return json.dumps({"metadata": {"dbt_schema_version": "https://schemas.getdbt.com/dbt/manifest/v12.json", "project_name": "p"}, "sources": {},
                       "nodes": {f"model.p.m{at}": model(at) for at in range(models)}, "macros": {f"macro.p.m{at}": macro for at in range(macros)}})  # fmt: skip


def project(models: int, columns: int = 40, dropped: bool = False) -> str:
    """A compiled manifest. Each model joins two before it, and documents its columns. `dropped` takes one from a model."""

    def model(at: int) -> dict[str, object]:
        names = [f"column_{n}" for n in range(columns - (dropped and at == models // 4))]
        parents = [f"m{at // 2}", f"m{at // 3}"] if at > 0 else []
        values = ["a.{0}", "b.{0}", "coalesce(a.{0}, b.{0}) as {0}", "case when a.column_0 > 0 then a.{0} end as {0}"] if parents else ["1 as {0}"]
        items = ",\n    ".join(values[n % len(values)].format(name) for n, name in enumerate(names))
        sql = f"select\n    {items}"
        if parents:
            sql = f"with a as (select * from {{0}}),\nb as (select * from {{1}})\n{sql}\nfrom a join b on a.column_0 = b.column_0"
        told = {"description": "What it holds.", "meta": {}, "data_type": None, "constraints": [], "quote": None, "tags": []}
        return {
            "resource_type": "model", "name": f"m{at}", "database": "d", "schema": "s", "alias": f"m{at}", "description": "A model.",
            "original_file_path": f"models/m{at}.sql", "config": {"enabled": True, "materialized": "table"},
            "columns": {name: {"name": name} | told for name in names},
            "raw_code": sql.format(*(f"{{{{ ref('{name}') }}}}" for name in parents)),
            "compiled_code": sql.format(*(f'"d"."s"."{name}"' for name in parents)),
            "depends_on": {"macros": [], "nodes": [f"model.p.{name}" for name in dict.fromkeys(parents)]},
        }  # fmt: skip

    metadata = {"dbt_schema_version": "https://schemas.getdbt.com/dbt/manifest/v12.json", "project_name": "p", "adapter_type": "postgres"}
    return json.dumps({"metadata": metadata, "sources": {}, "nodes": {f"model.p.m{at}": model(at) for at in range(models)}})


def record(fields: int, spelling: str) -> str:
    return json.dumps({"title": "Wide", "type": "object", "properties": {spelling.format(at): SCALARS[at % 4] for at in range(fields)}})


def tables(count: int) -> str:
    body = ", ".join(f"c{at} varchar(40) NOT NULL" for at in range(10))
    return "".join(f"CREATE TABLE t{at} (id bigserial PRIMARY KEY, parent bigint REFERENCES t{at // 2} (id), {body});\n" for at in range(count))


def heirs(count: int, changed: bool = False) -> str:
    """Each type has one base, and one enum with as many values as there are types."""
    base = {"type": "object", "properties": {f"b{at}": {"type": "string", "maxLength": 9 - changed * (at == 0)} for at in range(20)}}
    shared = {"Base": base, "Code": {"enum": [f"c{at}" for at in range(count - changed)]}}
    heir = {"allOf": [{"$ref": "#/$defs/Base"}], "properties": {"code": {"$ref": "#/$defs/Code"}} | {f"f{at}": {"type": "string"} for at in range(9)}}
    return json.dumps({"$defs": shared | {f"T{at}": heir for at in range(count)}})


def messages(count: int) -> str:
    body = " ".join(f"string f{at} = {at};" for at in range(2, 11))
    return 'syntax = "proto3";\n' + "".join(f"message M{at} {{ M{at // 2} parent = 1; {body} }}\n" for at in range(count))
