import pytest
from support.oracles import compile_proto, parse_avro, validator
from support.product import avro_record, proto, record

FULL = r"""// A licence.

syntax = "proto3";
package shop.v1;
import public "google/protobuf/descriptor.proto";
import "google/protobuf/empty.proto";
option java_package = "org." "example";;

message Rule { repeated string tags = 1; Rule inner = 2; double share = 3; }
extend google.protobuf.FieldOptions { Rule rule = 50001; }

/* An order.
 * Of goods. */
message Order {
  option deprecated = true;
  enum State { option allow_alias = true; NEW = 0; OPEN = 0; LOST = -1 [deprecated = true]; reserved 5 to max; }
  string id = 0x10 [(rule) = { tags: ["a", 'b'] inner { share: -1.5e-3 } }, json_name = "ID"];  // never reused
  // How far it has come.
  State state = 010;  // see State
  map<sint64, .shop.v1.Order> parts = 2 [(rule).inner.share = 0.5];
  oneof paid { string card = 3; google.protobuf.Empty free = 4; }
  optional fixed32 option = 5;
  // the end
}

service Orders {
  // Streams.
  rpc Watch(google.protobuf.Empty) returns (stream Order) { option deprecated = true; }
  rpc Get(Order) returns (Order);
  rpc Put(Order) returns (Order) {}
}
"""


def test_to_itself_protoc_sees_the_same_file_and_every_comment_stays(cli):
    result = cli.convert("protobuf", FULL, "protobuf")
    assert compile_proto(result.schema) == compile_proto(FULL)
    assert result.ledger == []
    for comment in ("A licence.", "An order.", "Of goods.", "never reused", "How far it has come.", "see State", "the end", "Streams."):
        assert f"// {comment}\n" in result.schema
    assert cli.convert("protobuf", result.schema, "protobuf").schema == result.schema


def test_what_only_protobuf_has_is_reported(cli):
    result = cli.convert("protobuf", FULL, "jsonschema", "--root", "Order")
    assert result.schema["description"] == "An order.\nOf goods."
    assert result.schema["properties"]["id"]["description"] == "never reused"
    assert result.codes("Orders") == ["service-dropped"]
    assert result.codes("Order.id").count("annotation-dropped") == 1
    assert list(result.schema["patternProperties"])[0] == "^ID$"
    assert result.paths("field-dropped") == ["Rule.tags", "Rule.inner", "Rule.share"]
    assert not validator(result.schema).is_valid({"id": "a", "state": "NEW", "parts": {"x": {"id": "b", "state": "NEW"}}})


def test_a_root_takes_along_what_its_own_format_needs(cli):
    result = cli.convert("protobuf", FULL, "protobuf", "--root", "shop.v1.Order.State")
    compile_proto(result.schema)
    assert "enum State" in result.schema


def test_imports_are_drawn_in_where_found_and_reported_where_not(cli):
    cli.write("lib/geo/point.proto", proto("package geo; message Point { double x = 1; } message Unused { bool b = 1; }"))
    source = proto('package app; import "geo/point.proto"; message Pin { geo.Point at = 1; }')
    found = cli.convert("protobuf", source, "avro", "-I", "lib")
    assert [field.name for field in parse_avro(found.schema).fields[0].type.schemas[1].fields] == ["x"]
    assert set(found.codes()) == {"number-dropped"}
    missing = cli.convert("protobuf", source, "avro")
    assert missing.codes("imports") == ["import-dropped"] and "type-unresolved" in missing.codes("Pin.at")
    compile_proto(cli.convert("protobuf", source, "protobuf").schema, cli.folder / "lib")


@pytest.mark.parametrize("value, file", [("google.protobuf.Value", "google/protobuf/struct.proto"), ("geo.Point", "geo/point.proto")])
def test_a_map_of_open_or_unknown_values_stays_a_map(cli, value, file):
    cli.write("lib/geo/point.proto", proto("package geo; message Point { double x = 1; }"))
    written = cli.convert("protobuf", proto(f'import "{file}"; message T {{ map<string, {value}> at = 1; }}'), "protobuf").schema
    assert f"map<string, {value}> at = 1;" in written
    compile_proto(written, cli.folder / "lib")


def test_a_proto2_import_is_drawn_in(cli):
    cli.write("old.proto", 'syntax = "proto2"; message Old { required int32 a = 1; }')
    result = cli.convert("protobuf", proto('import "old.proto"; message T { Old old = 1; }'), "avro")
    assert result.field("old")["type"] == ["null", avro_record("Old", a="int")]


def test_enum_values_keep_their_spelling_until_they_clash(cli):
    result = cli.convert("jsonschema", record("T", a={"enum": ["ON", "OFF"]}, b={"enum": ["ON", "on", "option"]}), "protobuf")
    compile_proto(result.schema)
    assert "  ON = 1;" in result.schema and "  TB_ON = 1;" in result.schema
    assert result.paths("name-changed") == ["T.b.ON", "T.b.on", "T.b.option"]


def test_names_that_would_shadow_others_still_resolve(cli):
    entry = avro_record("TagsEntry", n="int")
    source = avro_record("google", tags={"type": "map", "values": "int"}, entry=entry, at={"type": "long", "logicalType": "timestamp-micros"})
    compiled = compile_proto(cli.convert("avro", source | {"namespace": "a.google"}, "protobuf").schema)
    assert 'type_name: ".a.google.TagsEntry"' in compiled and 'type_name: ".google.protobuf.Timestamp"' in compiled


@pytest.mark.parametrize(
    "source, message",
    [
        ('syntax = "proto4";', 'The syntax "proto4" is not known. Use: proto2 | proto3.'),
        (proto("message T { required int32 a = 1; }"), "'required' fields are proto2; proto3 has none."),
        (proto("message T { int32 a = 1 }"), "Expected ';' but found '}'."),
    ],
)
def test_refusals_have_their_documented_words(cli, source, message):
    run = cli("transform", cli.write("t.proto", source), "--to", "avro", "--format", "json")
    assert run.status == 2
    assert run.json["errors"][0]["message"] == "Could not decode the source schema: $: " + message


READING = proto('package a.b; import "google/protobuf/timestamp.proto";\n'
                "message Tick { string id = 1; sint32 skew = 2; uint32 load = 3; google.protobuf.Timestamp at = 4; optional string tag = 5; }")  # fmt: skip


def test_the_portable_style_keeps_to_the_plainest_types(cli):
    sql = cli.convert("protobuf", READING, "postgres", "--style", "portable")
    assert sql.schema == (
        'CREATE TABLE "Tick" (\n  "id" VARCHAR(255) NOT NULL,\n  "skew" INTEGER NOT NULL,\n  "load" INTEGER NOT NULL,\n'
        '  "at" TIMESTAMP,\n  "tag" VARCHAR(255)\n);\n'
    )
    avro = cli.convert("protobuf", READING, "avro", "--style", "portable")
    instant = {"type": "long", "logicalType": "timestamp-millis"}
    assert avro.schema == avro_record("Tick", id="string", skew="long", load="long", at=["null", instant], tag=["null", "string"])
    for result in (sql, avro):
        worded = [(loss["kind"], loss["path"]) for loss in result.ledger if "verbatim" in loss["explanation"]]
        assert worded == [("SemanticNarrowing", "imports"), ("TypeApproximation", "Tick.skew"), ("TypeApproximation", "Tick.load")]


def test_the_exact_style_does_not_report_an_import_that_it_understood(cli):
    assert cli.convert("protobuf", READING, "avro").codes("imports") == []
