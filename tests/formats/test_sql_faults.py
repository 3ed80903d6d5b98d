"""Faults that users reported against other tools."""

import re

import pytest
import yaml
from support.sql import parse_for_sql_server

VENDORS = ["postgres", "mysql", "sqlserver"]
LINKML = """
id: https://example.org/t
name: t
prefixes: {linkml: "https://w3id.org/linkml/", t: "https://example.org/t/", schema: "https://schema.org/"}
default_prefix: t
imports: [linkml:types]
default_range: string
"""


def contract(properties, name="t"):
    return f"apiVersion: v3.1.0\nkind: DataContract\nid: c\nversion: 1.0.0\nstatus: active\nschema:\n- name: {name}\n  properties: {properties}\n"


def test_a_composite_key_is_one_key_in_the_order_of_its_positions(cli, database):
    source = contract("[{name: seat, logicalType: integer, primaryKey: true, primaryKeyPosition: 2}, {name: hall, logicalType: integer, primaryKey: true, primaryKeyPosition: 1}]")
    script = cli.convert("odcs", source, database.vendor).schema
    database.load(script)
    assert re.findall(r"PRIMARY KEY.*", re.sub('["`]', "", script)) == ["PRIMARY KEY (hall, seat)"]


def test_a_statement_that_is_no_table_is_reported(cli):
    result = cli.convert("postgres", "CREATE SCHEMA zoo; CREATE SEQUENCE zoo.n; CREATE TABLE zoo.pen (no int);", "avro")
    assert result.schema["name"] == "pen"
    assert [loss["explanation"] for loss in result.ledger if loss["path"] == "$"] == ["The sequence 'n', which no column uses, is passed over."]


def test_each_table_is_read_with_its_own_comment(cli):
    schema = cli.convert("mysql", "CREATE TABLE ship (no int) COMMENT 'one'; CREATE TABLE port (no int) COMMENT 'two';", "avro").schema
    assert [(one["name"], one["doc"], len(one["fields"])) for one in schema] == [("ship", "one", 1), ("port", "two", 1)]


def test_comment_on_is_applied(cli):
    result = cli.convert("postgres", "CREATE TABLE lab.vial (ml int); COMMENT ON COLUMN lab.vial.ml IS 'It''s; the volume';", "avro")
    assert result.field("ml")["doc"] == "It's; the volume"


def test_ordinary_types_are_known_and_an_unknown_one_is_reported(cli):
    result = cli.convert("sqlserver", "CREATE TABLE [m] ([n] [bigint], [s] [varchar](12), [at] [datetime], [q] numeric, [w] [what])", "postgres")
    moment = """TIMESTAMP(3) CHECK ("at" >= '1753-01-01 00:00:00')"""
    assert re.findall(r'" ([A-Z].*?),?\n', result.schema) == ["BIGINT", "VARCHAR(12)", moment, "NUMERIC(18,0)", "TEXT"]
    assert result.paths("edge-value") == ["m.s", "m.at", "m.q"]
    losses = [(loss["code"], loss["path"]) for loss in result.ledger if loss["code"] != "edge-value"]
    assert losses == [("type-widened", "m.s"), ("type-unresolved", "m.w")]  # a varchar has only the characters of its code page


@pytest.mark.parametrize("vendor, decimal, text", zip(VENDORS, ["NUMERIC", "DECIMAL", "DECIMAL"], ["VARCHAR", "VARCHAR", "NVARCHAR"]))
def test_the_parameters_of_a_type_survive(cli, vendor, decimal, text):
    source = contract('[{name: fee, logicalType: number, physicalType: "DECIMAL(9,3)"}, {name: tag, logicalType: string, logicalTypeOptions: {maxLength: 17}}]')
    script = cli.convert("odcs", source, vendor).schema
    assert f" {decimal}(9,3)" in script and f" {text}(17)" in script


def test_precision_and_scale_survive_a_contract(cli):
    written = cli.convert("postgres", "CREATE TABLE t (rate numeric(6,4));", "odcs").schema
    (rate,) = yaml.safe_load(written)["schema"][0]["properties"]
    assert not {"precision", "scale"} & set(rate.get("logicalTypeOptions", {}))
    assert '"rate" NUMERIC(6,4)' in cli.convert("odcs", written, "postgres").schema


def test_nested_fields_become_tables_and_that_is_reported(cli, database):
    source = contract("[{name: legs, logicalType: array, items: {logicalType: object, properties: [{name: gate, logicalType: object, properties: [{name: code, logicalType: string}]}]}}]")
    result = cli.convert("odcs", source, database.vendor)
    database.load(result.schema)
    assert re.search('["`]code["`] ', result.schema) and {"child-table", "nested-table"} <= set(result.codes())


def test_a_property_with_no_logical_type_is_a_column(cli):
    result = cli.convert("odcs", contract("[{name: memo}, {name: qty, physicalType: smallint}]"), "postgres")
    assert '"memo" ' in result.schema and '"qty" SMALLINT' in result.schema
    assert result.codes("t.memo") and not result.codes("t.qty")


ODD_NAMES = contract("""[{name: select, logicalType: string}, {name: 'a]b"c', logicalType: string}]""", "Group")


def test_reserved_words_and_quotes_are_quoted(cli, database):
    database.load(cli.convert("odcs", ODD_NAMES, database.vendor).schema)
    assert database.accepts("Group", select="x")


def test_and_so_they_are_for_sql_server(cli):
    script = cli.convert("odcs", ODD_NAMES, "sqlserver").schema
    assert "CREATE TABLE [Group]" in script and '[a]]b"c] ' in script
    parse_for_sql_server([script])


def test_the_key_syntax_of_management_studio(cli):
    source = "CREATE TABLE [dbo].[bin]([no] [int] NOT NULL, CONSTRAINT [p] PRIMARY KEY NONCLUSTERED ([no] DESC) WITH (FILLFACTOR = 80) ON [PRIMARY]) ON [PRIMARY]\nGO\n"
    assert cli.convert("sqlserver", source, "postgres").schema == 'CREATE TABLE "bin" (\n  "no" INTEGER NOT NULL,\n  CONSTRAINT "p" PRIMARY KEY ("no")\n);\n'


def test_the_column_forms_of_mysql(cli):
    source = "CREATE TABLE z (id SERIAL, pin SMALLINT(4) UNSIGNED ZEROFILL NOT NULL);"
    schema = cli.convert("mysql", source, "jsonschema").schema
    assert schema["required"] == ["id", "pin"]
    assert [(one["type"], one["minimum"], one["maximum"]) for one in schema["properties"].values()] == [("integer", 0, 2**64 - 1), ("integer", 0, 65535)]
    assert "UNIQUE (`id`)" in cli.convert("mysql", source, "mysql").schema


def test_the_order_of_statements_is_always_the_same(cli):
    source = "CREATE TABLE r (id int PRIMARY KEY); CREATE TABLE c9 (r int REFERENCES r); CREATE TABLE c10 (r int REFERENCES r);"
    assert len({cli.convert("postgres", source, "mysql").schema for _ in range(20)}) == 1


def test_a_shared_enum_is_created_once_before_its_first_use(cli):
    source = "CREATE TYPE hue AS ENUM ('red','teal'); CREATE TABLE car (h hue); CREATE TABLE van (h hue);"
    script = cli.convert("postgres", source, "postgres").schema
    assert script.startswith("""CREATE TYPE "public"."hue" AS ENUM ('red', 'teal');""") and script.count("CREATE TYPE") == 1
    assert cli.convert("postgres", source, "protobuf").schema.count("enum ") == 1


def test_enum_values_that_yaml_could_misread_keep_their_spelling(cli, database):
    source = LINKML + "classes: {Switch: {attributes: {state: {range: State}}}}\nenums: {State: {permissible_values: {NO: , on: , 007: , 1.10: }}}"
    database.load(cli.convert("linkml", source, database.vendor).schema)
    assert [database.accepts("Switch", state=value) for value in ("NO", "on", "007", "1.10", "no", "1.1")] == [True] * 4 + [False] * 2


def test_a_reference_has_the_type_of_the_key_that_it_refers_to(cli, database):
    source = LINKML + """
classes:
  Root: {abstract: true}
  Shelf: {is_a: Root, attributes: {code: {identifier: true, range: integer}}}
  Book: {is_a: Root, attributes: {shelf: {range: Shelf}}}
  Tour: {attributes: {name: {identifier: true}, stops: {range: Shelf, multivalued: true}}}"""
    result = cli.convert("linkml", source, database.vendor)
    database.load(result.schema)
    assert database.accepts("Shelf", code=7) and database.accepts("Book", shelf=7) and not database.accepts("Book", shelf=8)
    assert result.paths("child-table") == ["Tour.stops"] and database.accepts("Tour", name="a")
    assert database.accepts("Tour_stops", tour_name="a", position=0, stops=7)
    assert not database.accepts("Tour_stops", tour_name="a", position=1, stops=8)
    assert not database.accepts("Tour_stops", tour_name="b", position=1, stops=7)


def test_a_reference_to_a_class_with_heirs_is_reported_as_tighter(cli):
    source = LINKML + "classes: {Pet: {attributes: {id: {identifier: true}, friend: {range: Pet}}}, Cat: {is_a: Pet}}"
    assert cli.convert("linkml", source, "postgres").paths("constraint-added") == ["Pet"]


def test_a_unique_key_over_a_reference_is_kept_and_one_over_a_list_is_reported(cli, database):
    source = LINKML + """
classes:
  Tagged:
    attributes: {owner: {range: Owner}, tags: {multivalued: true}}
    unique_keys: {a: {unique_key_slots: [owner]}, b: {unique_key_slots: [tags]}}
  Owner: {attributes: {nick: {}}}"""
    result = cli.convert("linkml", source, database.vendor)
    database.load(result.schema)
    assert database.accepts("Owner", id=1) and database.accepts("Tagged", owner_id=1) and not database.accepts("Tagged", owner_id=1)
    (dropped,) = [loss for loss in result.ledger if loss["code"] == "key-dropped"]
    assert "(tags)" in dropped["explanation"]
