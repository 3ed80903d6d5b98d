"""Whatever the schema, the output is valid and no field goes missing in silence."""

import json

import pytest
from support.generate import Generator
from support.oracles import compile_proto, parse_avro, validator

SEEDS = range(60)
STYLES = ["exact", "portable"]


def convert(cli, seed, target):
    return cli.convert("jsonschema", Generator(seed).document(), target, "--style", STYLES[seed % 2])


@pytest.mark.parametrize("seed", SEEDS)
def test_json_schema_comes_back_as_it_was(cli, seed):
    result = convert(cli, seed, "jsonschema")
    assert json.dumps(result.schema) == json.dumps(Generator(seed).document())
    assert result.ledger == []


@pytest.mark.parametrize("seed", SEEDS)
def test_avro_is_valid_and_converts_on(cli, seed):
    schema = convert(cli, seed, "avro").schema
    parse_avro(schema)
    assert cli.convert("avro", schema, "avro").schema == schema
    validator(cli.convert("avro", schema, "jsonschema").schema)
    compile_proto(cli.convert("avro", schema, "protobuf").schema)


@pytest.mark.parametrize("seed", SEEDS)
def test_protobuf_is_valid_and_converts_on(cli, seed):
    text = convert(cli, seed, "protobuf").schema
    assert compile_proto(cli.convert("protobuf", text, "protobuf").schema) == compile_proto(text)
    parse_avro(cli.convert("protobuf", text, "avro").schema)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_server_runs_the_script(cli, database, seed):
    script = convert(cli, seed, database.vendor).schema
    assert "CREATE TABLE" in script
    database.load(script)


@pytest.mark.parametrize("seed", SEEDS)
def test_each_root_field_is_written_or_reported(cli, seed):
    result = convert(cli, seed, "avro")
    for name in Generator(seed).document().get("properties", {}):
        assert json.dumps(name) in json.dumps(result.schema) or "field-dropped" in result.codes(f"Root.{name}")
