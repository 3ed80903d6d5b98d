"""Random messages of a .proto file, as protobuf itself writes them in JSON."""

import json
import subprocess
import tempfile
from pathlib import Path

from google.protobuf import descriptor_pb2, descriptor_pool, json_format, message_factory

NUMBERS = {
    "INT32": [0, -(2**31), 7],
    "UINT32": [0, 2**32 - 1],
    "INT64": [0, -(2**63), 2**63 - 1],
    "UINT64": [0, 2**64 - 1],
}
FLOATS = [0.0, 1.5, float("nan"), float("inf"), float("-inf")]


def message_classes(path, *include):
    """Those of the file itself, by their simple names."""
    with tempfile.TemporaryDirectory() as folder:
        command = [
            "protoc",
            *(f"-I{root}" for root in (*include, path.parent)),
            "--include_imports",
            f"-o{folder}/set",
            path,
        ]
        subprocess.run(command, check=True, capture_output=True)
        files = descriptor_pb2.FileDescriptorSet.FromString(Path(folder, "set").read_bytes()).file
    pool = descriptor_pool.DescriptorPool()
    for file in files:
        pool.Add(file)
    factory = message_factory.MessageFactory(pool)
    return {
        name: factory.GetPrototype(kind)
        for name, kind in pool.FindFileByName(files[-1].name).message_types_by_name.items()
    }


def _scalar(field, dice):
    if field.enum_type:
        is_open = field.enum_type.file.syntax == "proto3" and field.enum_type.name != "NullValue"
        return dice.choice([value.number for value in field.enum_type.values] + [4242] * is_open)
    for name, values in NUMBERS.items():
        if field.cpp_type == getattr(field, f"CPPTYPE_{name}"):
            return dice.choice(values)
    by_type = {field.TYPE_BOOL: [True, False], field.TYPE_STRING: ["", "aé"], field.TYPE_BYTES: [b"", b"\xff\xfe"]}
    return dice.choice(by_type.get(field.type, FLOATS))


def fill(message, dice, depth=0):
    message.SetInParent()
    name = message.DESCRIPTOR.full_name.removeprefix("google.protobuf.")
    if name in ("Timestamp", "Duration"):
        return message.FromNanoseconds(dice.choice([0, -1_500_000_000, 1_700_000_000_123_456]))
    if name == "Value":
        return json_format.ParseDict(dice.choice([None, 1.5, "a", [1, None], {"a": {}}]), message)
    if name == "FieldMask":
        return message.paths.append("a.b_c")
    if name == "Any":
        return None
    for field in message.DESCRIPTOR.fields:
        if field.label != field.LABEL_REQUIRED and dice.random() < (1 if depth > 3 else 0.3 + depth / 6):
            continue
        held = getattr(message, field.name)
        if field.message_type and field.message_type.GetOptions().map_entry:
            key, value = field.message_type.fields
            if value.message_type:
                fill(held[_scalar(key, dice)], dice, depth + 1)
            else:
                held[_scalar(key, dice)] = _scalar(value, dice)
        elif field.message_type:
            fill(held.add() if field.label == field.LABEL_REPEATED else held, dice, depth + 1)
        elif field.label == field.LABEL_REPEATED:
            held.append(_scalar(field, dice))
        else:
            setattr(message, field.name, _scalar(field, dice))
    return None


def random_json(kind, dice):
    """With each of the writer's options on or off."""
    message = kind()
    fill(message, dice)
    options = ("preserving_proto_field_name", "use_integers_for_enums", "including_default_value_fields")
    return json.loads(json_format.MessageToJson(message, **{option: dice.random() < 0.4 for option in options}))
