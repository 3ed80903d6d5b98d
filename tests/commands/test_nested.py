"""--nested."""

import re

import pytest

from support.product import avro_record, proto

ORDER = proto("""message Order { string number = 1; Money price = 2; Money tax = 3; repeated Line lines = 4; }
message Money { string currency = 1; Amount amount = 2; }
message Amount { int64 cents = 1; }
message Line { Money cost = 1; }""")


def tables(result):
    return re.findall(r'CREATE TABLE ["`]?(\w+)', result.schema)


def test_flatten_gives_columns_and_keeps_a_table_for_a_list(cli, database):
    result = cli.convert("protobuf", ORDER, database.vendor, "--nested", "flatten")
    database.load(result.schema)
    assert tables(result) == ["Order", "Line"]
    assert database.accepts("Order", number="a") and database.accepts(
        "Order", number="b", tax_currency="EUR", tax_amount_cents=3
    )
    assert "reshaped" in result.codes("Order.price") and "required-not-enforced" in result.codes("Money.currency")
    assert not result.paths("field-dropped") and not result.paths("type-dropped")


def test_a_record_that_is_always_there_keeps_not_null_and_defaults(cli, postgres):
    money = avro_record("Money", cents="long", currency="string")
    money["fields"][1]["default"] = "EUR"
    postgres.load(
        cli.convert(
            "avro", avro_record("Order", price=money, tax=["null", "Money"]), "postgres", "--nested", "flatten"
        ).schema
    )
    assert not postgres.accepts("Order", price_currency="EUR")
    assert postgres.query('INSERT INTO "Order" (price_cents) VALUES (1) RETURNING price_currency, tax_currency') == [
        ("EUR", None)
    ]


def test_flattened_alternatives_still_exclude_each_other(cli, postgres):
    source = proto(
        "message Pay { oneof way { Card card = 1; string iban = 2; } } "
        "message Card { string number = 1; int32 year = 2; }"
    )
    postgres.load(cli.convert("protobuf", source, "postgres", "--nested", "flatten").schema)
    assert postgres.accepts("Pay", card_number="1", card_year=2030) and not postgres.accepts(
        "Pay", card_number="1", card_year=2030, iban="x"
    )


def test_flatten_ends_at_a_cycle(cli, postgres):
    result = cli.convert(
        "protobuf",
        proto("message A { B b = 1; } message B { A a = 1; int32 n = 2; }"),
        "postgres",
        "--nested",
        "flatten",
    )
    postgres.load(result.schema)
    assert tables(result) == ["A"] and '"b_n"' in result.schema


def test_flatten_ends_at_a_width(cli):
    doubling = (
        "".join(f"message M{level} {{ M{level + 1} a = 1; M{level + 1} b = 2; }}" for level in range(11))
        + "message M11 { int32 n = 1; }"
    )
    result = cli.convert("protobuf", proto(doubling), "postgres", "--nested", "flatten")
    widths = [table.count('\n  "') for table in result.schema.split("CREATE TABLE")]
    assert 250 < max(widths) <= 501 and not result.paths("field-dropped")


def test_json_gives_one_table_and_names_what_is_inside(cli, database):
    result = cli.convert("protobuf", ORDER, database.vendor, "--nested", "json")
    database.load(result.schema)
    assert tables(result) == ["Order"]
    assert database.accepts("Order", number="a", price='{"currency": "EUR"}', lines="[{}]") and not database.accepts(
        "Order", number="a", price="1"
    )
    assert {"Order.price", "Order.lines", "Amount.cents"} <= set(result.paths("json-value"))
    assert "type-approximated" in result.codes("Order.price")


@pytest.mark.parametrize("nested, count", [("tables", 2), ("flatten", 1), ("json", 1)])
def test_a_dialect_that_nests_follows_the_choice_from_its_own_script(cli, duckdb, nested, count):
    result = cli.convert(
        "duckdb",
        "CREATE TABLE trip (id INTEGER PRIMARY KEY, place STRUCT(city TEXT, zip INTEGER));",
        "duckdb",
        "--nested",
        nested,
    )
    duckdb.load(result.schema)
    assert len(tables(result)) == count and "STRUCT" not in result.schema
