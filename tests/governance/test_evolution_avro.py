"""`diff` on Avro: the rules one by one, and Avro's own checker on seeded edits."""

import json
import random

import pytest
from support import edits_avro
from support.product import avro_record

STATE = {"type": "enum", "name": "State", "symbols": ["OPEN", "PAID", "LOST"]}
ORDER = {
    "type": "record",
    "name": "Order",
    "namespace": "shop",
    "fields": [
        {"name": "id", "type": "long"},
        {"name": "note", "type": ["null", "string"], "default": None},
        {"name": "state", "type": STATE},
        {"name": "channel", "type": {"type": "enum", "name": "Channel", "symbols": ["OTHER", "WEB"], "default": "OTHER"}},
        {"name": "digest", "type": {"type": "fixed", "name": "Digest", "size": 16}},
        {"name": "placed", "type": {"type": "long", "logicalType": "timestamp-millis"}},
        {"name": "lines", "type": {"type": "array", "items": avro_record("Line", sku="string", qty="int", price="float")}},
        {"name": "labels", "type": {"type": "map", "values": ["bytes", "double"]}, "default": {}},
        {"name": "paid", "type": [avro_record("pay.Card", number="string"), avro_record("pay.Cash", given="int"), "null"]},
        {"name": "parent", "type": ["null", "Order"], "default": None},
    ],
}


def errors(cli, old, new, mode="full"):
    run = cli("diff", cli.write("old.avsc", old), cli.write("new.avsc", new), "--mode", mode, "--format", "json")
    assert run.status in (0, 1), run.stderr
    found = [(finding["code"], finding["subject"]) for finding in run.json["findings"] if finding["severity"] == "Error"]
    assert bool(found) == bool(run.status)
    return found


def holding(kind, **keys):
    return {"type": "record", "name": "R", "namespace": "n", "fields": [{"name": "a", "type": kind} | keys]}


def fixed(size):
    return {"type": "fixed", "name": "F", "size": size}


@pytest.mark.parametrize("schema", [ORDER, [avro_record("A", n="int"), avro_record("B", a="A"), STATE], {"type": "array", "items": ORDER}])
def test_seeded_edits_get_the_verdict_of_avros_checker(cli, schema):
    seeded = random.Random(7)
    verdicts = set()
    for _ in range(40):
        new, edits = edits_avro.edited(schema, seeded)
        before, after = edits_avro.parse(schema), edits_avro.parse(new)
        expected = (not edits_avro.can_read(after, before), not edits_avro.can_read(before, after))
        assert tuple(bool(errors(cli, schema, new, mode)) for mode in ("backward", "forward")) == expected, (edits, json.dumps(new))
        verdicts.add(expected)
    assert len(verdicts) == 4


@pytest.mark.parametrize(
    ("old", "new", "backward", "forward"),
    [
        (avro_record("R"), holding("int"), "field-added", None),
        (avro_record("R"), holding("int", default=0), None, None),
        (holding("int"), avro_record("R"), None, "field-removed"),
        (holding("int"), holding("long"), None, "field-type-widened"),
        (holding("double"), holding("float"), "field-type-narrowed", None),
        (holding("string"), holding("bytes"), None, None),
        (holding("int"), holding(["null", "int"]), None, "field-now-optional"),
        (holding(["null", "int"]), holding("int"), "field-now-required", None),
        (holding("int"), holding("string"), "field-type-drift", "field-type-drift"),
        (holding(fixed(4)), holding(fixed(8)), "field-type-drift", "field-type-drift"),
        (holding(STATE), holding(STATE | {"symbols": ["OPEN", "PAID"]}), "enum-narrowed", None),
        (holding(STATE), holding(STATE | {"symbols": ["OPEN", "PAID"], "default": "OPEN"}), None, None),
        (holding(STATE | {"symbols": ["OPEN"]}), holding(STATE), None, "enum-widened"),
        (holding(STATE), holding(STATE | {"name": "Stage", "aliases": ["n.State"]}), None, "field-type-drift"),
        (holding("int", name="b"), holding("int", aliases=["b"], default=0) | {"name": "R"}, None, "field-removed"),
    ],
)
def test_each_rule_has_its_code_and_direction(cli, old, new, backward, forward):
    for mode, code in [("backward", backward), ("forward", forward)]:
        assert [found for found, _ in errors(cli, old, new, mode)] == [code] * bool(code), mode
    assert {found for found, _ in errors(cli, old, new)} == {backward, forward} - {None}


def test_a_break_in_both_directions_is_one_located_finding(cli):
    old, new = (holding({"type": "array", "items": avro_record("Line", qty=kind)}) for kind in ("int", "string"))
    (finding,) = cli("diff", cli.write("old.avsc", old), cli.write("new.avsc", new), "--format", "json").json["findings"]
    assert (finding["subject"], finding["file"]) == ("Line.qty", "new.avsc")
    assert '"qty"' in (cli.folder / "new.avsc").read_text().splitlines()[finding["line"] - 1]
    assert (finding["before"], finding["after"]) == ("int32", "string")
    assert finding["detail"].startswith("A reader of either schema cannot read the other's data.")


def test_an_alias_without_a_dot_is_in_its_types_namespace(cli):
    assert errors(cli, holding("int"), holding("int") | {"name": "S", "aliases": ["R"]}, "backward") == []
    assert errors(cli, holding("int"), holding("int") | {"name": "S"}, "backward") == [("dataset-removed", "R")]


def test_a_default_that_does_not_fit_serves_only_the_old_schema(cli):
    assert errors(cli, avro_record("R"), holding("int", default="none")) == [("field-added", "R.a")]
    assert errors(cli, holding("int", default="none"), avro_record("R")) == []


def test_a_branch_is_read_by_the_type_of_its_full_name(cli):
    old, new = (holding([avro_record("x.Value", v="int"), avro_record("y.Value", v=kind)]) for kind in ("int", "string"))
    assert [code for code, _ in errors(cli, old, new, "backward")] == ["field-type-drift"]


def test_a_logical_type_that_makes_the_bytes_another_value_is_an_error(cli):
    old, new = (holding({"type": "long", "logicalType": f"timestamp-{unit}"}) for unit in ("millis", "micros"))
    assert errors(cli, old, new) == [("field-type-drift", "R.a")]
    assert errors(cli, holding("long"), new) == []
    assert cli("diff", "old.avsc", "new.avsc", "--fail-on", "warning").status == 1


def test_an_estate_of_several_files_is_judged_by_name(cli):
    files = [cli.write("order.avsc", ORDER), cli.write("r.avsc", holding("int"))]
    assert cli("import", "schema", *files).status == 0
    assert cli("audit", "schema", *files, cli.write("more.avsc", avro_record("More", n="int"))).status == 0
    cli.write("r.avsc", holding("long"))
    assert [cli("audit", "schema", *files, "--mode", mode).status for mode in ("backward", "forward")] == [0, 1]
    assert cli("audit", "schema", "order.avsc", "--mode", "backward").status == 1
