"""`diff` on protobuf: the rules one by one, and `buf breaking` on seeded edits."""

import random
import re

import pytest
from support import edits_protobuf, outside
from support.product import proto

SHOP = """syntax = "proto3";
package shop.v1;
import "google/protobuf/empty.proto";
import "google/protobuf/struct.proto";
import "google/protobuf/wrappers.proto";
option go_package = "example.com/shop";
enum Channel {
  CHANNEL_UNSPECIFIED = 0;
  WEB = 1;
  reserved 5 to 9;
}
message Order {
  message Line {
    string sku = 1 [ctype = CORD];
    sint64 qty = 2 [jstype = JS_STRING];
  }
  reserved 20 to 29;
  reserved "legacy";
  uint64 order_id = 1 [json_name = "id"];
  optional string note = 2;
  Channel channel = 3;
  repeated Line lines = 4;
  map<string, int32> stock = 5;
  google.protobuf.Struct extra = 6;
  google.protobuf.Int32Value rank = 7;
  oneof paid {
    string card_number = 8;
    Order parent = 9;
  }
}
message Unused {
  bytes blob = 1;
}
service Orders {
  rpc Place(Order) returns (google.protobuf.Empty);
  rpc Watch(Order) returns (stream Order) {}
}
"""
RULED = proto("""import "google/protobuf/descriptor.proto";
extend google.protobuf.FieldOptions { string unit = 50001; }""")


def findings(run):
    assert run.status in (0, 1), run.stderr
    found = [finding for finding in run.json["findings"] if finding["severity"] == "Error"]
    assert bool(found) == bool(run.status)
    return found


def diff(cli, old, new, *options):
    return findings(cli("diff", cli.write("old.proto", old), cli.write("new.proto", new), "--format", "json", *options))


def rule_of(finding):
    return re.search(r"\((\w+)\)$", finding["detail"])[1]


def test_seeded_edits_get_the_verdict_of_buf(cli):
    buf = outside.folder("COREMODELS_TOOLS_BIN") / "buf"
    seeded = random.Random(7)
    pairs = {}
    for case in range(150):
        text = SHOP.replace("shop.v1", f"shop.case{case}")
        pairs[f"{case}.proto"] = seeded.sample([text, edits_protobuf.edited(text, seeded)[0]], 2)
    verdicts = edits_protobuf.broken_rules(buf, cli.folder, pairs)
    for name, rules in verdicts.items():
        mode = seeded.choice(["full", "backward", "forward"])
        ours = {rule_of(found) for found in findings(cli("diff", f"old/{name}", f"new/{name}", "--mode", mode, "--format", "json"))}
        assert bool(ours) == bool(rules), pairs[name]
        assert ours <= rules or "FILE_SAME_PACKAGE" in rules, pairs[name]
    assert 30 < sum(map(bool, verdicts.values())) < len(verdicts) - 30


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("optional string note = 2;", "reserved 2;", [("field-removed", "Order.note", "FIELD_NO_DELETE")]),
        ("note = 2", "note = 12", [("field-number-changed", "Order.note", "FIELD_NO_DELETE")]),
        ("string note", "bool gift", [("field-removed", "Order.note", "FIELD_SAME_NAME"), ("field-number-changed", "Order.gift", "FIELD_SAME_NAME")]),
        ("sint64 qty", "int64 qty", [("field-type-drift", "Order.Line.qty", "FIELD_SAME_TYPE")]),
        ("Int32Value", "UInt32Value", [("field-type-drift", "Order.rank", "FIELD_SAME_TYPE")]),
        ("map<string,", "map<int32,", [("field-type-drift", "Order.stock", "FIELD_SAME_TYPE")]),
        ("optional string", "string", [("field-now-required", "Order.note", "FIELD_SAME_CARDINALITY")]),
        (' [json_name = "id"]', "", [("definition-changed", "Order.order_id", "FIELD_SAME_JSON_NAME")]),
        ("WEB = 1;", "", [("enum-narrowed", "Channel", "ENUM_VALUE_NO_DELETE")]),
        ("WEB = 1;", "WEB = 2;", [("field-number-changed", "Channel", "ENUM_VALUE_NO_DELETE")]),
        ("message Unused", "message Other", [("dataset-removed", "Unused", "MESSAGE_NO_DELETE")]),
        ("20 to 29;", "21 to 29; bool gift = 20;", [("definition-changed", "Order", "RESERVED_MESSAGE_NO_DELETE"),
                                                    ("field-number-changed", "Order.gift", "RESERVED_MESSAGE_NO_DELETE")]),
        ("shop.v1", "shop.v2", [("definition-changed", "shop.v1", "FILE_SAME_PACKAGE")]),
        ("example.com", "example.org", [("definition-changed", "shop.v1", "FILE_SAME_GO_PACKAGE")]),
        ("(stream Order)", "(Order)", [("definition-changed", "Orders.Watch", "RPC_SAME_SERVER_STREAMING")]),
        ("20 to 29", "20 to 24, 25 to 30", []),
        ("WEB = 1;", "WEB = 1; SHOP = 2;", []),
        ("google.protobuf.Struct extra", "optional .google.protobuf.Struct extra", []),
        ("rpc Place(Order)", "rpc Place(v1.Order)", []),
    ],
)  # fmt: skip
def test_each_rule_has_its_code_and_subject(cli, old, new, expected):
    assert old in SHOP
    found = diff(cli, SHOP, SHOP.replace(old, new))
    assert sorted((finding["code"], finding["subject"], rule_of(finding)) for finding in found) == sorted(expected)


def test_a_finding_points_at_the_line_in_the_new_file(cli):
    new = SHOP.replace("Channel channel", "int32 channel")
    (finding,) = diff(cli, SHOP, new)
    assert (finding["file"], new.splitlines()[finding["line"] - 1].strip()) == ("new.proto", "int32 channel = 3;")


@pytest.mark.parametrize(("new", "rules"), [("string units", ["EXTENSION_NO_DELETE"]), ("bytes unit", ["FIELD_SAME_TYPE"]), ("optional string unit", [])])
def test_an_extension_is_held_as_a_field_is(cli, new, rules):
    assert [rule_of(finding) for finding in diff(cli, RULED, RULED.replace("string unit", new))] == rules


def test_a_type_that_is_no_longer_imported_is_not_missed(cli):
    cli.write("money.proto", proto("message Money { int64 cents = 1; }"))
    assert diff(cli, proto('import "money.proto"; message A {}'), proto("message A {}")) == []
    moved = diff(cli, proto("message Money { int64 cents = 1; }"), proto('import "money.proto";'))
    assert [rule_of(finding) for finding in moved] == ["MESSAGE_NO_DELETE"]


def test_an_estate_of_several_files_keeps_the_rules_of_each(cli):
    second = proto('package tax; option go_package = "tax"; message Rate { double share = 1; } service Rates { rpc Get(Rate) returns (Rate); }')
    files = [cli.write("shop.proto", SHOP), cli.write("tax.proto", second)]
    assert cli("import", "schema", *files).status == 0
    assert findings(cli("audit", "schema", *files, "--format", "json")) == []
    for old, new, rule in [("package tax", "package vat", "FILE_SAME_PACKAGE"), ('"tax"', '"vat"', "FILE_SAME_GO_PACKAGE"),
                           ("rpc Get", "rpc Find", "RPC_NO_DELETE"), ("double", "float", "FIELD_SAME_TYPE")]:  # fmt: skip
        cli.write("tax.proto", second.replace(old, new))
        assert [rule_of(finding) for finding in findings(cli("audit", "schema", *files, "--format", "json"))] == [rule]
