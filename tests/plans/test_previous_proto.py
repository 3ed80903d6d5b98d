"""A .proto as the hint for a .proto is the previous version."""

import subprocess

from support import outside
from support.oracles import compile_proto
from support.product import avro_record, proto


def colour(*symbols):
    return {"type": "enum", "name": "Colour", "symbols": list(symbols)}


def regenerate(cli, previous, source, form="avro", *more):
    result = cli.convert(form, source, "protobuf", "--hint", cli.write("old/t.proto", previous), *more)
    compile_proto(result.schema)
    return result


def members(text):
    return [line.strip() for line in text.splitlines() if line.startswith("  ")]


def test_a_field_added_in_the_middle_passes_buf_breaking(cli):
    buf = outside.folder("COREMODELS_TOOLS_BIN") / "buf"
    previous = cli.convert("avro", avro_record("T", a="int", c=colour("RED", "BLUE")), "protobuf").schema
    grown = avro_record("T", a="int", b="string", c=colour("RED", "GREEN", "BLUE"))

    def breaks(text):
        cli.write("new/t.proto", text)
        return subprocess.run([buf, "breaking", "new", "--against", "old"], cwd=cli.folder, capture_output=True).returncode != 0

    assert not breaks(regenerate(cli, previous, grown).schema)
    assert breaks(cli.convert("avro", grown, "protobuf").schema)


def test_what_is_gone_stays_reserved_from_version_to_version(cli):
    second = regenerate(cli, proto("message T { reserved 4 to 6; int32 a = 1; bool gone = 3; }"), avro_record("T", b="long", a="int")).schema
    assert members(second) == ["reserved 3, 4 to 6;", 'reserved "gone";', "int64 b = 7;", "int32 a = 1;"]
    third = regenerate(cli, second, avro_record("T", gone="string", a="int")).schema
    assert members(third) == ["reserved 3, 4 to 6, 7;", 'reserved "b", "gone";', "string gone_2 = 8;", "int32 a = 1;"]
    fourth = regenerate(cli, third, avro_record("T", gone="string", a="int"))
    assert fourth.schema == third and fourth.paths("name-changed") == ["T.gone"]


def test_an_enum_value_is_matched_without_prefix_or_case(cli):
    previous = proto("message T { Colour c = 1; } enum Colour { COLOUR_UNSPECIFIED = 0; COLOUR_RED = 1; COLOUR_DARK_BLUE = 2; }")
    source = avro_record("T", c=colour("green", "darkBlue", "RED"))
    values = ["COLOUR_UNSPECIFIED = 0;", "COLOUR_GREEN = 3;", "COLOUR_DARK_BLUE = 2;", "COLOUR_RED = 1;"]
    for options in [], ["--naming", "idiomatic"]:
        second = regenerate(cli, previous, source, "avro", *options).schema
        assert members(second)[1:] == values
        assert regenerate(cli, second, source, "avro", *options).schema == second


def test_a_field_keeps_its_encoding_or_leaves_its_number(cli):
    result = regenerate(cli, proto("message T { sint32 a = 1; int32 b = 2; int32 c = 3; }"), avro_record("T", a="int", b="string", c="long"))
    assert members(result.schema) == ["reserved 2;", "sint32 a = 1;", "string b = 4;", "int64 c = 3;"]
    assert result.paths("number-dropped") == ["T.b"]


def test_a_proto_source_takes_the_previous_numbers_too(cli):
    result = regenerate(cli, proto("message T { bool a = 1; }"), proto("message T { bool b = 1; bool a = 2; bool c = 9; }"), "protobuf")
    assert members(result.schema) == ["bool b = 10;", "bool a = 1;", "bool c = 9;"]


def test_the_numbers_replay_without_the_hint(cli):
    source = avro_record("T", b="int", a="int")
    first = regenerate(cli, proto("message T { sint32 a = 5; }"), source, "avro", "--save-plan", "plan.json")
    assert cli.convert("avro", source, "protobuf", "--plan", "plan.json") == first
