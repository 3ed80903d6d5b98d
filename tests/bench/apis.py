#!/usr/bin/env python3
"""Compares two generated OpenAPI descriptions of 10 MB each, beside `jq empty` on both."""

import json
import os
import random
import tempfile
from functools import partial
from pathlib import Path

from measure import in_turns, measure, ours

PROSE = "What the service says of this, in about as many words as a real description spends on it."


def ref(name: str) -> dict:
    return {"$ref": f"#/components/schemas/{name}"}


def resource(number: int, count: int, chance: random.Random) -> dict:
    """With references to any other, so that most types are in one cycle, and with a base and alternatives."""
    fields = {f"text_{at}": {"type": "string", "maxLength": 200, "description": PROSE} for at in range(8)}
    fields["state"] = {"type": "string", "enum": ["open", "paid", "void"], "description": PROSE}
    fields["totals"] = {"type": "object", "properties": {"net": {"type": "integer"}, "tax": {"type": "integer"}}}
    fields["owner"] = {"anyOf": [{"type": "string"}, ref(f"Resource{chance.randrange(count)}")], "nullable": True}
    fields["source"] = {"oneOf": [{"type": "string"}, ref(f"Resource{chance.randrange(count)}")]}
    fields["lines"] = {"type": "array", "items": ref(f"Resource{chance.randrange(count)}")}
    own = {"type": "object", "required": ["state"], "properties": fields}
    return {"allOf": [ref("Base"), own]} if number % 4 == 0 else own


def path_item(number: int) -> dict:
    def reply(name: str) -> dict:
        return {"description": PROSE, "content": {"application/json": {"schema": ref(name)}}}

    responses = {"200": reply(f"Resource{number}"), "default": reply("Error")}
    query = [{"name": name, "in": "query", "description": PROSE, "schema": {"type": "string"}} for name in "abc"]
    return {
        "parameters": [{"name": "id", "in": "path", "required": True, "schema": {"type": "string"}}],
        "get": {"operationId": f"get{number}", "description": PROSE, "parameters": query, "responses": responses},
        "put": {"operationId": f"put{number}", "requestBody": reply(f"Resource{number}"), "responses": responses},
    }


def description(count: int) -> dict:
    chance = random.Random(1)
    schemas = {f"Resource{number}": resource(number, count, chance) for number in range(count)}
    schemas["Base"] = {"type": "object", "properties": {"id": {"type": "string", "readOnly": True}}}
    schemas["Error"] = {"type": "object", "properties": {"code": {"type": "string", "enum": ["bad", "gone"]}}}
    return {
        "openapi": "3.0.3",
        "info": {"title": "Many", "version": "1"},
        "security": [{"key": []}],
        "paths": {f"/resources{number}/{{id}}": path_item(number) for number in range(count)},
        "components": {"schemas": schemas, "securitySchemes": {"key": {"type": "http", "scheme": "bearer"}}},
    }


def main() -> None:
    document = description(2660)
    Path("old.json").write_text(json.dumps(document))
    document["components"]["schemas"]["Error"]["properties"]["code"]["enum"].append("late")
    document["components"]["schemas"]["Resource1"]["properties"]["text_0"]["maxLength"] = 100
    del document["paths"]["/resources2/{id}"]["put"]
    Path("new.json").write_text(json.dumps(document))
    compare = partial(measure, ours("diff old.json new.json --fail-on never"), 1)
    own, other = in_turns(5, compare, partial(measure, "jq empty old.json new.json", 1))
    print("| Each file | coremodels | `jq empty` | Ours over its time |\n|---|---|---|---|")
    print(f"| {Path('old.json').stat().st_size / 1e6:.1f} MB | {own} | {other} | {own.seconds / other.seconds:.2f} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        main()
