"""Each format's own tool."""

import json
import re
import subprocess
import tempfile
import warnings
from pathlib import Path

import avro.io
import avro.schema
import jsonschema

IDENTIFIER = re.compile(r"[A-Za-z_][A-Za-z0-9_]*\Z")


def compile_proto(text, *include):
    """What protoc makes of the file, as text."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "out.proto").write_text(text)
        command = ["protoc", "-I.", *(f"-I{path}" for path in include), "-oout.bin", "out.proto"]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr + text
        decode = ["protoc", "--decode=google.protobuf.FileDescriptorSet", "google/protobuf/descriptor.proto"]
        return subprocess.run(decode, input=Path(folder, "out.bin").read_bytes(), capture_output=True, check=True).stdout.decode()


def _fits(schema, value):
    """Whether a default fits its type under Avro 1.11, where a union's is of the first branch."""
    if schema.type == "union":
        return _fits(schema.schemas[0], value)
    if schema.type == "record":
        return isinstance(value, dict) and all(
            _fits(field.type, value[field.name]) if field.name in value else field.has_default for field in schema.fields
        )
    if schema.type == "array":
        return isinstance(value, list) and all(_fits(schema.items, item) for item in value)
    if schema.type == "map":
        return isinstance(value, dict) and all(_fits(schema.values, item) for item in value.values())
    if schema.type == "enum":
        return value in schema.symbols
    if schema.type in ("bytes", "fixed"):
        return isinstance(value, str) and len(value.encode("latin-1")) == getattr(schema, "size", len(value))
    return avro.io.validate(avro.schema.parse(json.dumps(schema.type)), value)


def parse_avro(document):
    """Python's parser passes illegal field names and wrong defaults, so those are checked here."""
    names = avro.schema.Names()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # it warns of the logical types that it does not know
        schema = avro.schema.make_avsc_object(document, names)
    for named in names.names.values():
        for field in getattr(named, "fields", []):
            assert IDENTIFIER.match(field.name), field.name
            assert not field.has_default or _fits(field.type, field.default), field.to_json()
    return schema


def validator(document):
    kind = jsonschema.validators.validator_for(document)
    kind.check_schema(document)
    return kind(document)
