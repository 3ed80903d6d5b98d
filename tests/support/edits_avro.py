"""Seeded edits of an Avro schema, and the verdict of Avro's own checker on them."""

import copy
import warnings

import avro.errors
import avro.schema
from avro.compatibility import ReaderWriterCompatibilityChecker, SchemaCompatibilityType

DEFAULTS = {"null": None, "boolean": True, "int": 1, "long": 1, "float": 1.5, "double": 1.5, "bytes": "b", "string": "s"}
NAMED = ("record", "enum", "fixed")


def parse(document):
    """None if it is no schema."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return avro.schema.make_avsc_object(document, avro.schema.Names())
        except avro.errors.AvroException:
            return None


def can_read(reader, writer):
    return ReaderWriterCompatibilityChecker().get_compatibility(reader, writer).compatibility is SchemaCompatibilityType.compatible


def places(holder, key, space="", field=None):
    """Each type in the schema as (its holder, its key there, its namespace, the field that it is in)."""
    node = holder[key]
    if isinstance(node, dict) and node["type"] in NAMED:
        space = node["name"].rpartition(".")[0] or node.get("namespace", space)
    yield holder, key, space, field
    if isinstance(node, list):
        for at in range(len(node)):
            yield from places(node, at, space, field)
    elif isinstance(node, dict):
        for inner in node["fields"] if node["type"] == "record" else []:
            yield from places(inner, "type", space, inner)
        if node["type"] in ("array", "map"):
            yield from places(node, "items" if node["type"] == "array" else "values", space, field)


class Editor:
    """Each `edit_` method raises IndexError where the schema has nothing for it."""

    def __init__(self, document, random):
        self.top = [copy.deepcopy(document)]
        self.random = random

    def pick(self, wanted):
        return self.random.choice([place for place in places(self.top, 0) if wanted(place[0][place[1]])])

    def named(self, *kinds):
        holder, key, space, field = self.pick(lambda node: isinstance(node, dict) and node["type"] in kinds)
        return holder[key], space, field

    def fields(self):
        return self.named("record")[0]["fields"]

    def field(self):
        return self.random.choice(self.fields())

    def primitive(self):
        return self.random.choice(list(DEFAULTS))

    def new_name(self):
        return f"n{self.random.randrange(10**6)}"

    def replace(self, wanted, make):
        holder, key, _, field = self.pick(wanted)
        holder[key] = make(holder[key])
        (field or {}).pop("default", None)

    def edit_add_field(self):
        kind = self.primitive()
        default = {"default": DEFAULTS[kind]} if self.random.random() < 0.6 else {}
        self.fields().insert(0, {"name": self.new_name(), "type": kind} | default)

    def edit_remove_field(self):
        fields = self.fields()
        fields.remove(self.random.choice(fields))

    def edit_rename_field(self):
        field = self.field()
        field |= {"name": self.new_name()} | ({"aliases": [field["name"]]} if self.random.random() < 0.6 else {})

    def edit_reorder_fields(self):
        self.random.shuffle(self.fields())

    def edit_remove_default(self):
        self.field().pop("default", None)

    def edit_describe(self):
        self.field()["doc"] = self.new_name()

    def edit_change_primitive(self):
        self.replace(lambda node: isinstance(node, str), lambda _: self.primitive())

    def edit_promote(self):
        near = {"int": ["long", "double"], "long": ["int", "float"], "float": ["double", "long"], "double": ["float"],
                "string": ["bytes"], "bytes": ["string"]}  # fmt: skip
        self.replace(lambda node: isinstance(node, str) and node in near, lambda node: self.random.choice(near[node]))

    def edit_drop_logical_type(self):
        self.replace(lambda node: isinstance(node, dict) and node["type"] in DEFAULTS, lambda node: node["type"])

    def edit_wrap(self):
        self.replace(lambda _: True, lambda node: self.random.choice([{"type": "array", "items": node}, {"type": "map", "values": node}]))

    def edit_make_union(self):
        self.replace(lambda node: not isinstance(node, list), lambda node: [self.random.choice(["null", self.primitive()]), node])

    def edit_add_branch(self):
        self.replace(lambda node: isinstance(node, list), lambda union: [*union, self.primitive()])

    def edit_remove_branch(self):
        self.replace(lambda node: isinstance(node, list) and len(node) > 1, lambda union: self.random.sample(union, len(union) - 1))

    def edit_reverse_union(self):
        self.replace(lambda node: isinstance(node, list), lambda union: union[::-1])

    def edit_symbols(self):
        enum = self.named("enum")[0]
        if self.random.random() < 0.5 or len(enum["symbols"]) == 1:
            enum["symbols"].append(self.new_name())
        else:
            enum["symbols"].pop()
        if self.random.random() < 0.4:
            enum["default"] = enum["symbols"][0]

    def edit_resize(self):
        self.named("fixed")[0]["size"] += 1

    def edit_rename_type(self):
        node, space, _ = self.named(*NAMED)
        old = ".".join(filter(None, [space, node["name"].rpartition(".")[2]]))
        node |= {"name": self.new_name(), "namespace": space} | ({"aliases": [old]} if self.random.random() < 0.6 else {})

    def edit_move_type(self):
        self.named(*NAMED)[0]["namespace"] = self.new_name()


EDITS = [name for name in vars(Editor) if name.startswith("edit_")]


def edited(document, random):
    """Another valid schema, one to three edits away, and the names of those."""
    while True:
        editor = Editor(document, random)
        names = random.choices(EDITS, k=random.choice([1, 1, 1, 2, 3]))
        try:
            for name in names:
                getattr(editor, name)()
        except IndexError:
            continue
        if editor.top[0] != document and parse(editor.top[0]):
            return editor.top[0], names
