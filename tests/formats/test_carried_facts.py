"""Facts that cross from one system to another wherever the second can hold them."""

import re

import pytest
import yaml

from support.oracles import validator
from support.product import avro_record, record
from support.sql import parse_for_sql_server

VISIT = """
CREATE TABLE [visit] ([id] int NOT NULL, [site] int NOT NULL, [seen] date NOT NULL, [ms] int NULL, [gone] date NULL)
CREATE NONCLUSTERED INDEX [ix_site] ON [visit] ([site] ASC) WITH (PAD_INDEX = OFF) ON [PRIMARY]
CREATE INDEX [ix_seen] ON [visit] ([seen] DESC, [id]) INCLUDE ([ms])
CREATE UNIQUE INDEX [ux_open] ON [visit] ([site], [ms]) WHERE ([gone] IS NULL AND [id] > 0)
"""
SALES = """
apiVersion: v3.1.0
kind: DataContract
servers: [{server: main, type: postgres}]
schema:
  - name: Orders
    physicalName: tbl_orders
    properties:
      - {name: OrderId, physicalName: order_id, logicalType: integer, physicalType: smallint, primaryKey: true}
      - {name: country, logicalType: string, physicalType: char(2), logicalTypeOptions: {pattern: "^[A-Z]+$"}}
      - {name: client, logicalType: string, physicalType: inet}
      - {name: raw, logicalType: object, physicalType: json}
      - {name: odd, logicalType: string, physicalType: "char(2)); DROP TABLE t; --"}
  - name: Lines
    properties:
      - {name: Order, physicalName: order_ref, logicalType: integer, physicalType: smallint,
         relationships: [{to: Orders.OrderId}]}
"""
DEPOT = """
id: https://example.org/depot
name: depot
default_range: string
classes:
  Depot:
    tree_root: true
    attributes:
      vans: {range: Van, multivalued: true, inlined: true}
      bays: {range: Bay, multivalued: true, inlined: true}
      tools: {range: Tool, multivalued: true, inlined_as_list: true, required: true}
  Van:
    attributes: {plate: {identifier: true, pattern: "^V[0-9]+$"}, route: {required: true}, seats: {range: integer}}
  Bay:
    attributes: {code: {identifier: true}, floor: {range: integer}, note: {}}
  Tool:
    attributes: {kind: {designates_type: true}}
  Ladder:
    is_a: Tool
    attributes: {rungs: {range: integer}}
"""


def test_indexes_keep_their_order_cover_and_filter(cli, postgres):
    result = cli.convert("sqlserver", VISIT, "postgres")
    postgres.load(result.schema)
    assert sorted(
        text.split("btree ")[1]
        for (text,) in postgres.query("SELECT indexdef FROM pg_indexes WHERE tablename = 'visit'")
    ) == [
        "(seen DESC, id) INCLUDE (ms)",
        "(site)",
        "(site, ms) WHERE ((gone IS NULL) AND (id > 0))",
    ]
    assert result.codes("visit") == ["annotation-dropped"]
    back = cli.convert("postgres", result.schema, "sqlserver").schema
    assert back.startswith("SET ANSI_NULLS ON;\nSET QUOTED_IDENTIFIER ON;\n")
    assert "WHERE [gone] IS NULL AND [id] > 0 AND [ms] IS NOT NULL;" in back


def test_mysql_indexes_the_start_of_a_long_text_and_no_part_of_the_rows(cli, mysql):
    source = """CREATE TABLE post (id integer, title text, body jsonb); CREATE INDEX ON post (title, id DESC);
                CREATE UNIQUE INDEX ON post (id) WHERE title IS NULL; CREATE INDEX by_body ON post USING gin (body);"""
    result = cli.convert("postgres", source, "mysql")
    mysql.load(result.schema)
    indexed = """SELECT column_name, sub_part, collation, non_unique FROM information_schema.statistics
                 WHERE table_schema = 't' ORDER BY seq_in_index"""
    assert mysql.query(indexed) == [("title", "255", "A", "1"), ("id", "NULL", "D", "1")]
    assert result.codes("post") == ["constraint-dropped", "index-dropped"]


def test_a_lost_index_and_a_lost_default_have_their_codes(cli):
    result = cli.convert(
        "postgres", "CREATE TABLE loan (due date DEFAULT (CURRENT_DATE + 30)); CREATE INDEX ON loan (due);", "avro"
    )
    assert (result.paths("index-dropped"), result.paths("default-dropped"), result.paths("annotation-dropped")) == (
        ["loan"],
        ["loan.due"],
        [],
    )


def test_constant_defaults_reach_another_server(cli, postgres, mysql):
    source = """CREATE TABLE `door` (`id` int, `open` bit(1) NOT NULL DEFAULT b'01',
                `rights` bit(8) NOT NULL DEFAULT b'101',
                `mask` int DEFAULT 0x1F, `ends` timestamp NOT NULL DEFAULT '2037-06-15 12:00:00')"""
    postgres.load(cli.convert("mysql", source, "postgres").schema)
    assert postgres.query(
        "INSERT INTO door (id) VALUES (1) RETURNING open, rights, mask, to_char(ends, 'YYYY HH24')"
    ) == [(True, 5, 31, "2037 12")]
    source = """CREATE TABLE permit (id integer, starts timestamp(0) DEFAULT TIMESTAMP '2020-03-01 10:00',
                opens time(0) DEFAULT '09:30', zones bit(3) DEFAULT B'101')"""
    mysql.load(cli.convert("postgres", source, "mysql").schema)
    assert mysql.query("INSERT INTO permit (id) VALUES (1); SELECT starts, opens, zones FROM permit") == [
        ("2020-03-01 10:00:00", "09:30:00", "101")
    ]


def test_a_contract_makes_its_physical_table(cli, postgres):
    result = cli.convert("odcs", SALES, "postgres")
    postgres.load(result.schema)
    columns = """SELECT column_name, udt_name FROM information_schema.columns
                 WHERE table_name = 'tbl_orders' ORDER BY ordinal_position"""
    assert postgres.query(columns)[:4] == [
        ("order_id", "int2"),
        ("country", "bpchar"),
        ("client", "inet"),
        ("raw", "json"),
    ]
    assert postgres.accepts("tbl_orders", order_id=1, country="NL", raw="{}")
    assert not postgres.accepts("tbl_orders", order_id=2, country="nl")
    assert not postgres.accepts("tbl_orders", order_id=2, raw="[]")
    assert [postgres.accepts("Lines", order_ref=number) for number in (1, 2)] == [True, False]
    assert "DROP" not in result.schema
    assert result.paths("name-changed") == ["Orders", "Orders.OrderId", "Lines.Order"]
    assert "type-approximated" not in result.codes("Orders.client")


def test_the_bounds_of_a_contracts_dates_are_checks(cli, postgres):
    columns = [
        {
            "name": "day",
            "logicalType": "date",
            "logicalTypeOptions": {"minimum": "2020-01-01", "exclusiveMaximum": "2021-01-01"},
        },
        {
            "name": "sent",
            "logicalType": "timestamp",
            "logicalTypeOptions": {"timezone": True, "maximum": "2020-01-01T01:00:00+01:00"},
        },
        {"name": "odd", "logicalType": "date", "logicalTypeOptions": {"minimum": "last week'"}},
    ]
    contract = yaml.safe_dump(
        {"apiVersion": "v3.1.0", "kind": "DataContract", "schema": [{"name": "sale", "properties": columns}]}
    )
    result = cli.convert("odcs", contract, "postgres")
    postgres.load(result.schema)
    assert [postgres.accepts("sale", day=day) for day in ("2019-12-31", "2020-01-01", "2021-01-01")] == [
        False,
        True,
        False,
    ]
    assert [postgres.accepts("sale", sent=f"2020-01-01 00:00:0{second}Z") for second in (0, 1)] == [True, False]
    assert result.paths("constraint-dropped") == ["sale.odd"]
    assert cli("diff", "input.yaml", cli.write("sale.sql", result.schema), "--source-vendor", "postgres").status == 0


@pytest.mark.parametrize(
    ("physical", "kind", "table"), [("shop.sales", "table", "sales"), ("sales.v1", "topic", "Sale")]
)
def test_a_contract_holds_against_its_table_with_or_without_the_checks_of_dates(cli, physical, kind, table):
    day = {"name": "day", "logicalType": "date", "logicalTypeOptions": {"minimum": "2020-01-01"}}
    sale = {"name": "Sale", "physicalName": physical, "physicalType": kind, "properties": [day]}
    contract = yaml.safe_dump({"apiVersion": "v3.1.0", "kind": "DataContract", "schema": [sale]})
    script = cli.convert("odcs", contract, "postgres").schema
    assert f'CREATE TABLE "{table}"' in script
    scripts = [script, f'CREATE TABLE "{table}" (day date);', script.replace("2020", "2021")]
    runs = [cli("diff", "input.yaml", cli.write("sale.sql", one), "--source-vendor", "postgres") for one in scripts]
    assert [run.status for run in runs] == [0, 0, 1]


def test_a_dbt_model_has_the_types_of_its_table(cli):
    source = "CREATE TABLE upload (id serial, body bytea, tags text[], lang varchar(2), client inet);"
    assert cli("import", "schema", cli.write("upload.sql", source)).status == 0
    result = cli("generate", "dbt", "--from", "schema", "--format", "json").json
    columns = yaml.safe_load(result["artifacts"][0]["content"])["models"][0]["columns"]
    assert [column["data_type"] for column in columns] == ["integer", "bytea", "text[]", "varchar(2)", "inet"]
    assert {loss["path"] for loss in result["lossiness"]} == {"upload.id"}


@pytest.mark.parametrize(("vendor", "types"), [
    ("postgres", ["bytea", "jsonb", "char(2)", "text[]", "timestamp(3)", "inet"]),
    ("mysql", ["mediumtext", "json", "char(2)", "float", "timestamp", "int unsigned"]),
])  # fmt: skip
def test_a_contract_states_the_types_of_its_table_and_makes_it_again(cli, request, vendor, types):
    source = "CREATE TABLE upload (" + ", ".join(f"c{at} {name} NOT NULL" for at, name in enumerate(types)) + ");"
    contract = cli.convert(vendor, source, "odcs").schema
    table = yaml.safe_load(contract)["schema"][0]
    assert table["physicalName"] == "upload"
    assert [(column["physicalType"], column["required"]) for column in table["properties"]] == [
        (name, True) for name in types
    ]
    assert yaml.safe_load(cli.convert("odcs", contract, "odcs").schema) == yaml.safe_load(contract)
    server = request.getfixturevalue(vendor)
    held = []
    for script in (source, cli.convert("odcs", contract, vendor).schema):
        server.load(script)
        held.append(
            server.query(
                "SELECT data_type, is_nullable FROM information_schema.columns "
                "WHERE table_name = 'upload' ORDER BY ordinal_position"
            )
        )
    assert held[0] == held[1]


@pytest.mark.parametrize(
    ("length", "written", "kind"),
    [(200, 200, "KEY ("), (300, 300, "KEY NONCLUSTERED ("), (450, 425, "KEY NONCLUSTERED (")],
)
def test_a_sql_server_key_fits_its_index(cli, length, written, kind):
    result = cli.convert(
        "postgres", f"CREATE TABLE route (a varchar({length}), b varchar({length}), PRIMARY KEY (a, b));", "sqlserver"
    )
    assert re.findall(r"NVARCHAR\((\d+)\)", result.schema) == [str(written)] * 2
    assert f"PRIMARY {kind}" in result.schema
    bounds = [loss["explanation"] for loss in result.ledger if loss["code"] == "length-bounded"]
    reason = "holds nothing longer" if written < length else "UTF-16 units"
    assert len(bounds) == 2 and all(reason in explanation for explanation in bounds)
    parse_for_sql_server([result.schema])


def test_sqlcmd_finds_no_variable_in_a_script(cli):
    source = """CREATE TABLE job (folder text DEFAULT '$(HOME)/out', kind text CHECK (kind IN ('$(a)', 'b')),
                "$(n)" integer);
                COMMENT ON COLUMN job.folder IS 'May hold $(BUILD_ID)'; COMMENT ON TABLE job IS 'Of $(USER)';"""
    script = cli.convert("postgres", source, "sqlserver").schema
    assert "$(" not in script
    parse_for_sql_server([script])
    back = cli.convert("sqlserver", script, "jsonschema").schema
    folder, kind, _ = back["properties"].values()
    assert (back["description"], folder["description"], folder["default"], kind["enum"][0]) == (
        "Of $(USER)",
        "May hold $(BUILD_ID)",
        "$(HOME)/out",
        "$(a)",
    )


@pytest.mark.parametrize(
    ("kinds", "count", "tables"),
    [(["long"], 1100, 2), (["int"], 1100, 1), (["boolean", "long"], 1100, 2), (["string"], 500, 2)],
)
def test_a_full_record_fits_the_rows_of_postgres(cli, postgres, kinds, count, tables):
    source = avro_record("survey", **{f"q{at}": kinds[at % len(kinds)] for at in range(count)})
    postgres.load(cli.convert("avro", source, "postgres").schema)
    values = "CASE data_type WHEN 'boolean' THEN 'true' WHEN 'text' THEN 'left(md5(''a''), 23)' ELSE '1' END"
    inserts = postgres.query(f"""SELECT format('INSERT INTO %I VALUES (%s)', table_name,
                                 string_agg({values}, ',' ORDER BY ordinal_position))
                                 FROM information_schema.columns WHERE table_schema = 'public'
                                 GROUP BY table_name ORDER BY table_name""")
    assert len(inserts) == tables
    for (insert,) in inserts:
        assert postgres.query(insert + " RETURNING 1") == [(1,)]


@pytest.mark.parametrize("target", ["postgres", "osi"])
def test_a_key_that_is_added_has_a_record(cli, target):
    result = cli.convert(
        "avro", avro_record("Trip", stops={"type": "array", "items": avro_record("Stop", code="string")}), target
    )
    assert [loss["path"] for loss in result.ledger if "gets the column 'id'" in loss["explanation"]][0] == "Trip"


def test_a_part_that_refuses_the_properties_of_another_is_reported(cli):
    parts = [{"properties": {"a": {"type": "string"}}, "unevaluatedProperties": True}, {"unevaluatedProperties": False}]
    source = {"title": "Parcel", "type": "object", "allOf": parts}
    assert "condition-dropped" in cli.convert("jsonschema", source, "shex").codes("Parcel")


def test_json_schema_takes_the_data_of_linkml(cli):
    result = cli.convert("linkml", DEPOT, "jsonschema")
    is_valid = validator(result.schema).is_valid
    right = [
        {"vans": {"V1": {"route": "north"}, "V2": "south"}},
        {"bays": {"b1": None}},
        {"tools": [{"kind": "Ladder", "rungs": 9}, {"kind": "Tool"}]},
    ]
    wrong = [
        {"vans": {"bicycle": "north"}},
        {"vans": {"V1": None}},
        {"tools": [{"kind": "Tool", "rungs": 9}]},
        {"tools": [{"kind": "Saw"}]},
    ]
    assert [is_valid({"tools": []} | document) for document in right + wrong] == [True] * len(right) + [False] * len(
        wrong
    )
    run = cli("diff", "input.yaml", cli.write("depot.json", result.schema), "--format", "json")
    assert "Keys" not in run.stdout
    assert "rungs" in str(cli.convert("linkml", DEPOT, "jsonschema", "--root", "Depot").schema)


def test_other_targets_say_what_they_refuse_of_linkml(cli):
    avro = cli.convert("linkml", DEPOT, "avro")
    assert "type-narrowed" in avro.codes("Depot.tools")
    assert "pattern-dropped" in avro.codes("Depot.vans")
    graph = cli.convert("linkml", DEPOT, "jsonld").codes("Depot.tools")
    assert "constraint-added" in graph
    assert "type-narrowed" not in graph


@pytest.mark.parametrize(
    ("rest", "is_open"), [({"unevaluatedProperties": True}, True), ({"additionalProperties": True}, True), ({}, False)]
)
def test_a_part_that_evaluates_every_property_leaves_the_whole_open(cli, rest, is_open):
    part = {"type": "object", "properties": {"code": {"type": "string"}}} | rest
    source = {
        "title": "Parcel",
        "type": "object",
        "allOf": [{"$ref": "#/$defs/Part"}],
        "unevaluatedProperties": False,
        "$defs": {"Part": part},
    }
    assert ("record-closed" in cli.convert("jsonschema", source, "protobuf").codes("Part")) == is_open
    assert ("CLOSED" in cli.convert("jsonschema", source, "shex").schema) != is_open


@pytest.mark.parametrize(
    "assays",
    [{"type": ["array", "null"], "items": {"type": "string"}}, {"anyOf": [{"type": "array"}, {"type": "null"}]}],
)
def test_a_nullable_list_is_an_array_to_synapse(cli, assays):
    result = cli.convert("jsonschema", record("Sample", ["assays"], assays=assays), "synapse")
    assert result.schema["properties"]["assays"]["type"] == "array"
    assert "required" not in result.schema
    assert result.codes("Sample.assays") == ["absent-as-null"]
