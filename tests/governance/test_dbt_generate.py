"""`generate dbt`, judged by dbt itself."""

import yaml
from support import catalogs
from support.dbt import run_dbt
from support.manifests import catalog, changes, check, column, govern, manifest, model, source

TEXTS = ["Uses {{ secret }} and {% if x %}", "a {% endraw %} {{ b }} {%- endraw -%}", "{# no comment #}\n", "ends in }} {", "no", "a: b\n\n  # c"]
VALUES = ["no", "007", "null", "it's", "{{ x }}", "ref(y)", ""]


def generate(cli, *options):
    run = cli("generate", "dbt", "--format", "json", *options)
    assert run.status == 0, run.stderr
    (file,) = run.json["artifacts"]
    assert file["name"] == "schema.yml"
    return file["content"], sorted((record["code"], record["path"]) for record in run.json["lossiness"])


def test_another_vendors_estate_compiles_with_its_text_intact(cli):
    described = {f"text{at}": {"type": "string", "description": text} for at, text in enumerate(TEXTS)}
    names = {name: {"type": "string"} for name in ["no", "order", "two words", "{{ odd }}", 'a"b', "Twin", "twin"]}
    users = catalogs.stream("users", state={"enum": VALUES}, size={"type": "integer", "enum": [1, 2]}, **described, **names)
    users["json_schema"] |= {"description": TEXTS[1], "required": ["order"]}
    lines = catalogs.stream("order lines", key=(["id"], ["two words"]), **{"two words": {"type": "string"}})
    catalogs.govern(cli, catalogs.catalog(users | {"namespace": "crm"}, lines, catalogs.stream("users") | {"namespace": "web"}))
    text, _ = generate(cli, "--from", "airbyte")
    models = [entry["name"] for entry in yaml.safe_load(text)["models"]]
    assert sorted(models) == ["crm_users", "order_lines", "web_users"]

    files = {"models/schema.yml": text} | {f"models/{name}.sql": "select 1" for name in models}
    compiled = run_dbt(cli.folder / "project", files, "compile", "--no-introspect")
    node = compiled["nodes"]["model.shop.crm_users"]
    assert (node["description"], node["contract"]["enforced"]) == (TEXTS[1], True)
    assert [node["columns"][name]["description"] for name in described] == TEXTS
    assert {"no", "order", "two words", "__ odd __", "a_b", "Twin", "twin"} < set(node["columns"])
    sql = "\n".join(one["compiled_code"] for one in compiled["nodes"].values())
    assert "'no','007','null','it''s','{{ x }}','ref(y)',''" in sql
    assert "1,2" in sql
    assert 'where "order" is null' in sql

    assert govern(cli, compiled)["datasetsAdded"] == 3
    assert changes(cli, compiled) == []


def test_a_project_comes_back_from_dbt_as_it_was(cli):
    pair = {"columns": ["id", "line"]}
    link = {"type": "foreign_key", "to": "ref('lines')", "to_columns": ["id", "line"]} | pair
    numbered = [column("id", "int"), column("line", "smallint")]
    project = manifest(
        source("orders", "id", column("Two Words", quote=True), description=TEXTS[0]),
        check("not_null", "source('raw', 'orders')", '"Two Words"'),
        model("rates", column("code", "varchar(3)"), kind="seed"),
        check("accepted_values", "rates", "code", values=["no", "it''s"]),
        model("lines", *numbered, contract=True, access="public", constraints=[{"type": "primary_key"} | pair]),
        model("returns", *numbered, contract=True, constraints=[link], meta={"owner": "{{ Ann }}", "x-maps-to": {"sdo": "https://schema.org/Order"}}),
        check("relationships", "returns", "id", to="ref('buyers', v=1)", field="id"),
        *(model("buyers", column("id", kind), "day", version=v, latest_version=2) for v, kind in [(1, "int"), (2, "uuid")]),
        check("unique", "ref('buyers', v=1)", "id"),
        check("relationships", "buyers", "id", to="source('raw', 'orders')", field="id"),
        check("dbt_utils.unique_combination_of_columns", "buyers", combination_of_columns=["id", "day"]),
    )
    govern(cli, project)
    text, ledger = generate(cli)
    assert ledger == []

    second = {"lines": "line", "returns": "line", "buyers_v1": "day", "buyers_v2": "day"}
    files = {f"models/{name}.sql": "{{ config(materialized='table') }} select id, " + other + " from t" for name, other in second.items()}
    parsed = run_dbt(cli.folder / "project", files | {"models/schema.yml": text, "seeds/rates.csv": "code\nno\n"}, "parse")
    assert changes(cli, parsed) == []
    (cli.folder / "coremodels.db").unlink()
    govern(cli, parsed)
    again = yaml.safe_load(generate(cli)[0])
    assert again == yaml.safe_load(text)
    assert parsed["nodes"]["model.shop.returns"]["config"]["meta"]["owner"] == "{{ Ann }}"


def test_the_ledger_names_all_that_the_file_does_not_say(cli):
    stream = catalogs.stream(
        age={"type": "integer", "minimum": 0},
        code={"type": "string", "maxLength": 3, "pattern": "^a", "default": "abc"},
        home={"type": "object", "properties": {"city": {"type": "string"}}, "additionalProperties": False},
        tags={"type": "array", "items": {"enum": ["a"]}},
        **{'a"b': {"type": "boolean"}},
    )
    stream["json_schema"] |= {"required": list(stream["json_schema"]["properties"]), "additionalProperties": False}
    catalogs.govern(cli, catalogs.catalog(stream))
    text, ledger = generate(cli)
    types = {one["name"]: one["data_type"] for one in yaml.safe_load(text)["models"][0]["columns"]}
    assert types == {"id": "bigint", "age": "bigint", "code": "varchar(3)", "home": "json", "tags": "json", "a_b": "boolean"}
    assert ledger == [
        ("annotation-dropped", "users"),  # the cursor
        ("bound-dropped", "users.age"),
        ("default-dropped", "users.code"),
        ("enum-not-enforced", "users.tags"),
        ("field-dropped", "users.home.city"),
        ("name-changed", 'users.a"b'),
        ("pattern-dropped", "users.code"),
        ("type-approximated", "users.home"),
        ("type-approximated", "users.tags"),
        ("type-narrowed", "users.age"),
        ("type-narrowed", "users.id"),
    ]


def test_the_catalog_documents_a_model_and_a_package_keeps_its_own(cli):
    custom = check("dbt_utils.expression_is_true", "orders", expression="id > 0")
    govern(cli, manifest(model("orders"), model("runs", package="audit"), custom), catalog(orders={"id": "numeric(9,2)"}))
    text, ledger = generate(cli)
    assert yaml.safe_load(text)["models"] == [{"name": "orders", "description": "All orders.", "columns": [{"name": "id", "data_type": "numeric(9,2)"}]}]
    assert ledger == [("constraint-dropped", "model.shop.orders"), ("type-dropped", "model.audit.runs")]


def test_a_snowflake_table_keeps_its_own_types(cli):
    rows = "TABLE_CATALOG,TABLE_SCHEMA,TABLE_NAME,COLUMN_NAME,DATA_TYPE,NUMERIC_PRECISION,NUMERIC_SCALE\nD,S,T,ID,NUMBER,38,0\nD,S,T,RAW,VARIANT,,\n"
    assert cli("import", "snowflake", cli.write("columns.csv", rows)).status == 0
    text, ledger = generate(cli)
    (table,) = yaml.safe_load(text)["models"]
    assert (table["name"], ledger) == ("T", [])
    assert table["columns"] == [{"name": "ID", "data_type": "NUMBER(38,0)"}, {"name": "RAW", "data_type": "VARIANT"}]
