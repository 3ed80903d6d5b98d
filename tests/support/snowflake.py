"""Rows as Snowflake's queries give them."""


def place(table, prefix="TABLE_", keys=("CATALOG", "SCHEMA", "NAME")):
    return {prefix + key: part for key, part in zip(keys, ("SHOP", "RAW", table))}


def column(table, name, kind="TEXT", **more):
    return place(table) | {"COLUMN_NAME": name, "DATA_TYPE": kind, "IS_NULLABLE": "YES"} | more


def table(name, comment=None, kind="BASE TABLE", **more):
    return place(name) | {"TABLE_TYPE": kind, "TABLE_OWNER": "LOADER", "ROW_COUNT": 7, "COMMENT": comment} | more


def key_part(table, name, prefix=""):
    return place(table, prefix, ("database_name", "schema_name", "table_name")) | {prefix + "column_name": name}


def primary_key(table, *names):
    return [key_part(table, name) | {"key_sequence": at} for at, name in enumerate(names, 1)]


def foreign_key(table, names, target, target_names):
    return [key_part(target, to, "pk_") | key_part(table, name, "fk_") | {"key_sequence": at} for at, (name, to) in enumerate(zip(names, target_names), 1)]


def dependency(read, reader, domains=("TABLE", "VIEW")):
    keys = ("DATABASE", "SCHEMA", "OBJECT_NAME")
    return place(read, "REFERENCED_", keys) | place(reader, "REFERENCING_", keys) | dict(zip(("REFERENCED_OBJECT_DOMAIN", "REFERENCING_OBJECT_DOMAIN"), domains))


NOTE = 'Who buys; "people", mostly\nand, rarely, café owners'
SHOP = {
    "columns": [
        column("BUYERS", "ID", "NUMBER", IS_NULLABLE="NO", NUMERIC_PRECISION=38, NUMERIC_SCALE=0, ORDINAL_POSITION=1, IS_IDENTITY="YES"),
        column("BUYERS", "NAME", CHARACTER_MAXIMUM_LENGTH=80, COMMENT=NOTE, ORDINAL_POSITION=2, COLUMN_DEFAULT="'n''a'"),
        column("ORDERS", "TOTAL", "NUMBER", NUMERIC_PRECISION="10", NUMERIC_SCALE="2", ORDINAL_POSITION=4, COLUMN_DEFAULT="0"),
        column("ORDERS", "DAY", "DATE", IS_NULLABLE="NO", ORDINAL_POSITION=1),
        column("ORDERS", "BUYER", "NUMBER", IS_NULLABLE="NO", ORDINAL_POSITION=2),
        column("ORDERS", "raw.body", "VARIANT", ORDINAL_POSITION=3),
        column("DAILY", "DAY", "DATE", ORDINAL_POSITION=1),
    ],
    "tables": [table("BUYERS", NOTE), table("ORDERS"), table("DAILY", "Days", "VIEW")],
    "primary_keys": primary_key("BUYERS", "ID") + primary_key("ORDERS", "DAY", "BUYER")[::-1],
    "foreign_keys": foreign_key("ORDERS", ["BUYER"], "BUYERS", ["ID"]),
    "dependencies": [dependency("ORDERS", "DAILY")],
}
