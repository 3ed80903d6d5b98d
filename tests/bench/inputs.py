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


def record(fields: int, spelling: str) -> str:
    return json.dumps({"title": "Wide", "type": "object", "properties": {spelling.format(at): SCALARS[at % 4] for at in range(fields)}})


def tables(count: int) -> str:
    body = ", ".join(f"c{at} varchar(40) NOT NULL" for at in range(10))
    return "".join(f"CREATE TABLE t{at} (id bigserial PRIMARY KEY, parent bigint REFERENCES t{at // 2} (id), {body});\n" for at in range(count))


def messages(count: int) -> str:
    body = " ".join(f"string f{at} = {at};" for at in range(2, 11))
    return 'syntax = "proto3";\n' + "".join(f"message M{at} {{ M{at // 2} parent = 1; {body} }}\n" for at in range(count))
