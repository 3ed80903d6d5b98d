"""proto2 and editions as sources."""

import json
import subprocess

import pytest

from support import outside
from support.oracles import compile_proto
from support.protos import EDITION, PROTO2


@pytest.mark.parametrize("source", [PROTO2, PROTO2.partition("\n")[2]], ids=["declared", "implied"])
def test_proto2_comes_back_with_the_same_descriptor(cli, source):
    result = cli.convert("protobuf", source, "protobuf")
    assert compile_proto(result.schema) == compile_proto(source) and result.ledger == []


def test_an_edition_comes_back_with_the_same_descriptor(cli):
    def descriptor(text):
        buf = outside.folder("COREMODELS_TOOLS_BIN") / "buf"
        command = [buf, "build", cli.write("one/a.proto", text), "--exclude-source-info", "-o", "-#format=json"]
        return json.loads(subprocess.run(command, cwd=cli.folder, capture_output=True, check=True).stdout)

    assert descriptor(cli.convert("protobuf", EDITION, "protobuf").schema) == descriptor(EDITION)


def test_edition_2024_keeps_its_words(cli):
    source = 'edition = "2024";\n\nimport option "units.proto";\n\n'
    source += "export message A {\n  local enum E {\n    X = 0;\n  }\n}\n"
    assert cli.convert("protobuf", source, "protobuf").schema == source


def test_labels_defaults_and_groups_reach_the_model(cli):
    result = cli.convert("protobuf", PROTO2, "jsonschema", "--root", "Crate")
    fields = result.schema["properties"]
    defaults = {name: field["default"] for name, field in fields.items() if "default" in field}
    assert defaults == {"slots": 16, "label": "a\tbé", "lid_size": "LARGE", "mark": "/w=="}
    assert result.schema["required"] == ["serial"] and fields["lid"]["items"] == {"$ref": "#/$defs/Lid"}
    assert "default-dropped" in result.codes("Crate.ratio")


def test_a_default_that_a_double_would_round_is_not_given_to_avro(cli):
    result = cli.convert("protobuf", "message A { required int64 a = 1 [default = -9123456789123456789]; }", "avro")
    assert "default" not in result.field("a") and "default-dropped" in result.codes("A.a")


def test_features_say_what_is_always_there(cli):
    def always_there(text):
        """ProtoJSON leaves out a field with no presence where it has its default."""
        schema = cli.convert("protobuf", text, "jsonschema").schema
        zeroed = [name for name, field in schema["properties"].items() if field.get("default") == 0]
        return schema.get("required", []), zeroed

    assert always_there(EDITION) == (["serial"], ["count"])
    implicit = 'edition = "2023"; message A { int32 a = 1; A b = 2; } option features = { field_presence: IMPLICIT };'
    assert always_there(implicit) == ([], ["a"])


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("message A { int32 a = 1; }", "a file with no syntax line"),
        ('edition = "2023"; message A { optional int32 a = 1; }', "An edition has no label 'optional'."),
        ('edition = "2023"; enum E { A = 1; }', "must be 0"),
        ('edition = "2099";', 'The edition "2099" is not known.'),
        ('message A { optional int32 a = 1 [default = "x"]; }', 'The default "x" is no int32.'),
    ],
)
def test_a_fault_is_located(cli, source, message):
    run = cli("transform", cli.write("a.proto", source), "--to", "avro")
    assert run.status == 2 and message in run.stderr and "a.proto:1:" in run.stderr
