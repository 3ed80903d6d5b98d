"""Seeded JSON Schemas that combine keywords and names in ways that no one would write on purpose."""

import random

NAMES = ["id", "ID", "_id", "name", "a-b", "a_b", "aB", "1st", "", "é", "e", "type", "option", "value", "x y ", "xmin", "a'b\"c`]",
         "string", "FooEntry", "foo", "position", "google", "名前", "😀", "line\nbreak", "n" * 70]  # fmt: skip
VALUES = [None, True, 0, 7, -1.5, 2**70, "", "on", "ON", "a-b", "2020-02-29", "2020-02-29T10:00:00Z", "it's \\", [], ["on"], [1], {}, {"id": 1}]
SCALARS = [
    {"type": "string"}, {"type": "integer"}, {"type": "number"}, {"type": "boolean"}, {"type": "null"}, {}, True, False,
    {"type": "string", "format": "date"}, {"type": "string", "format": "date-time"}, {"type": "string", "format": "uuid"},
    {"type": "string", "format": "duration"}, {"type": "string", "contentEncoding": "base64"}, {"type": "integer", "format": "uint64"},
    {"type": "string", "minLength": 1, "maxLength": 4, "pattern": "^[\\w-.]+$"}, {"type": "integer", "minimum": 0, "multipleOf": 7},
    {"type": "object"}, {"type": "array"}, {"type": ["string", "integer", "null"]}, {"minimum": 3}, {"required": ["id"]},
]  # fmt: skip


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.definitions = self.random.sample(["Foo", "foo", "FooEntry", "string", "Value", "a.b", "Root"], 3)

    def document(self):
        root = self.record(3) if self.random.random() < 0.8 else {"allOf": [self.schema(3)]}
        return root | {"title": "Root", "$defs": {name: self.schema(2, may_refer=False) for name in self.definitions}}

    def some(self, items, most):
        return self.random.sample(items, self.random.randint(1, most))

    def record(self, depth):
        names = self.some(NAMES, 4)
        schema = {"properties": {name: self.schema(depth - 1) for name in names}, "required": self.some(names, len(names))[1:]}
        extras = {
            "type": lambda: self.random.choice(["object", ["object", "null"]]),
            "additionalProperties": lambda: self.schema(depth - 1),
            "patternProperties": lambda: {"^x-": self.schema(depth - 1)},
            "oneOf": lambda: [self.schema(depth - 1), self.schema(depth - 1)],
            "allOf": lambda: [self.schema(depth - 1)],
            "then": lambda: self.schema(depth - 1),
            "not": lambda: self.schema(depth - 1),
        }
        return schema | {key: make() for key, make in extras.items() if self.random.random() < (0.8 if key == "type" else 0.15)}

    def schema(self, depth, may_refer=True):
        kind = self.random.choice(["scalar", "scalar", "enum", "ref"] + ["record", "record", "list", "map", "combined"] * (depth > 0))
        if kind == "record":
            schema = self.record(depth)
        elif kind == "list":
            schema = {"type": "array", self.random.choice(["items", "items", "contains"]): self.schema(depth - 1)}
            schema |= {"prefixItems": [self.schema(depth - 1)]} if self.random.random() < 0.2 else {}
        elif kind == "map":
            schema = {"type": "object", "additionalProperties": self.schema(depth - 1)}
        elif kind == "combined":
            schema = {self.random.choice(["oneOf", "anyOf", "allOf"]): [self.schema(depth - 1) for _ in range(self.random.randint(1, 3))]}
        elif kind == "enum":
            schema = {"enum": self.some(self.random.choice([NAMES, VALUES]), 4)}
        elif kind == "ref" and may_refer:
            schema = {"$ref": self.random.choice(["#"] + [f"#/$defs/{name}" for name in self.definitions])}
        else:
            schema = self.random.choice(SCALARS)
        if isinstance(schema, dict) and self.random.random() < 0.4:
            schema = schema | {"default": self.random.choice(VALUES), "description": self.random.choice(NAMES) + " */ -- \\"}
        return schema
