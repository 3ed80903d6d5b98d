"""Seeded edits of a .proto file's text, and the verdict of `buf breaking` on many of them at once."""

import json
import re
import subprocess

SCALARS = "string bytes bool int32 int64 uint32 uint64 sint32 sint64 fixed32 fixed64 sfixed64 float double".split()
FIELD = r"^\s*(?P<label>optional |repeated |required |)(?!option )(?P<type>map<[^>]+>|[\w.]+) (?P<name>\w+) = (?P<number>\d+)"
BARE_FIELD = FIELD + "(?P<options>);"
ANY_FIELD = FIELD + r"(?: \[[^\]]*\])?;"
VALUE = r"^\s*(?P<name>\w+) = (?P<number>\d+);"
MESSAGE = r"^\s*message (?P<name>\w+) \{(?P<inside>)"
ENUM = r"^\s*enum (?P<name>\w+) \{[^{}]*(?P<end>)\}"
RPC = r"^\s*rpc (?P<name>\w+) ?\((?P<request>[^)]+)\)\s*returns ?\((?P<response>[^)]+)\)(?P<body>;| ?\{[^{}]*\})"
TOP = r"^package (?P<name>[\w.]+);(?P<after>)"
FIELD_OPTIONS = ["deprecated = true", 'json_name = "other"', "jstype = JS_STRING", "jstype = JS_NORMAL", "ctype = CORD",
                 "ctype = STRING_PIECE", "ctype = STRING", "packed = false", "lazy = true"]  # fmt: skip
FILE_OPTIONS = ["cc_enable_arenas = true", "cc_enable_arenas = false", "optimize_for = SPEED", "optimize_for = CODE_SIZE",
                "java_multiple_files = false", "java_string_check_utf8 = true", "deprecated = true", 'swift_prefix = "S"',
                'ruby_package = ""', "py_generic_services = true", "java_generate_equals_and_hash = true"]  # fmt: skip
DEFAULTS = ["0", "4", "16", "020", "1.5", "true", "false", '""', '"x"', "SMALL", "LARGE", "PACKED"]
FEATURES = ["field_presence = IMPLICIT", "field_presence = EXPLICIT", "enum_type = CLOSED", "utf8_validation = NONE",
            "message_encoding = DELIMITED", "json_format = LEGACY_BEST_EFFORT", "repeated_field_encoding = EXPANDED"]  # fmt: skip


class Editor:
    """Each `edit_` method raises IndexError where the file has nothing for it. The result may not compile."""

    def __init__(self, text, random):
        self.text = text
        self.random = random

    def change(self, pattern, group, make):
        match = self.random.choice(list(re.finditer(pattern, self.text, re.MULTILINE)))
        new = make(match) if callable(make) else make
        self.text = self.text[: match.start(group)] + new + self.text[match.end(group) :]

    def name(self):
        return f"N{self.random.randrange(10**6)}"

    def number(self):
        return str(self.random.randrange(1000, 9000))

    def some_type(self):
        return self.random.choice(self.random.choice([SCALARS, re.findall(r"^(?:message|enum) (\w+)", self.text, re.MULTILINE)]))

    def edit_add_field(self):
        self.change(MESSAGE, "inside", f"\n{self.some_type()} {self.name()} = {self.number()};\n")

    def edit_remove_field(self):
        self.change(ANY_FIELD, 0, lambda field: self.random.choice(["", f"\nreserved {field['number']};"]))

    def edit_rename_field(self):
        self.change(ANY_FIELD, "name", self.name())

    def edit_renumber_field(self):
        self.change(ANY_FIELD, "number", self.number())

    def edit_respell_number(self):
        self.change(ANY_FIELD, "number", lambda field: hex(int(field["number"])))

    def edit_change_type(self):
        self.change(ANY_FIELD, "type", self.random.choice([self.some_type(), f"map<{self.random.choice(SCALARS)}, {self.some_type()}>"]))

    def edit_qualify_type(self):
        package = self.random.choice(re.findall(TOP, self.text, re.MULTILINE))[0]
        self.change(r"^\s*(?:repeated |rpc \w+ ?\()?(?P<before>)[A-Z]\w*(?: \w+ =|\))", "before", f".{package}.")

    def edit_change_label(self):
        self.change(ANY_FIELD, "label", self.random.choice(["", "optional ", "optional ", "repeated "]))

    def edit_add_field_option(self):
        self.change(BARE_FIELD, "options", f" [{self.random.choice(FIELD_OPTIONS)}]")

    def edit_state_json_name(self):
        self.change(BARE_FIELD, "options", lambda field: f" [json_name = '{re.sub('_(.)', lambda m: m[1].upper(), field['name'])}']")

    def edit_remove_field_options(self):
        self.change(r"= \d+(?P<options> \[[^\]]*\]);", "options", "")

    def edit_move_into_oneof(self):
        self.change(ANY_FIELD, 0, lambda field: f"\noneof {self.name()} {{{field[0]}\n}}")

    def edit_rename_oneof(self):
        self.change(r"^\s*oneof (?P<name>\w+) \{", "name", self.name())

    def edit_add_to_oneof(self):
        self.change(r"^\s*oneof \w+ \{(?P<inside>)", "inside", f"\nstring {self.name()} = {self.number()};\n")

    def edit_add_value(self):
        self.change(ENUM, "end", f"\n{self.name()} = {self.number()};\n")

    def edit_add_alias(self):
        self.change(ENUM, "end", f"\noption allow_alias = true;\n{self.name()} = 0;\n")

    def edit_change_value(self):
        self.change(VALUE, *self.random.choice([(0, ""), ("name", self.name()), ("number", self.number())]))

    def edit_add_type(self):
        self.change(*self.random.choice([(MESSAGE, "inside"), (TOP, "after")]), f"\nmessage {self.name()} {{}}\n")

    def edit_remove_type(self):
        self.change(r"^\s*(message|enum) \w+ \{[^{}]*\}", 0, "")

    def edit_rename_type(self):
        name = self.random.choice(re.findall(r"^\s*(?:message|enum) (\w+)", self.text, re.MULTILINE))
        self.text = re.sub(rf"\b{name}\b", self.name(), self.text)

    def edit_add_message_option(self):
        option = self.random.choice(["deprecated", "no_standard_descriptor_accessor", "deprecated_legacy_json_field_conflicts"])
        self.change(MESSAGE, "inside", f"\noption {option} = true;\n")

    def edit_reserve(self):
        self.change(MESSAGE, "inside", f"\nreserved {self.random.choice([self.number(), repr(self.name())])};\n")

    def edit_unreserve(self):
        self.change(r"^\s*reserved [^;]+;", 0, "")

    def edit_split_reservation(self):
        gap = self.random.choice([1, 2])
        self.change(r"(?<=reserved )(\d+) to (\d+)", 0, lambda span: f"{span[1]}, {int(span[1]) + gap} to {span[2]}")

    def edit_change_package(self):
        self.change(TOP, "name", lambda package: f"{package['name']}x")

    def edit_add_file_option(self):
        self.change(TOP, "after", f"\noption {self.random.choice(FILE_OPTIONS)};\n")

    def edit_change_file_option(self):
        self.change(r'^option \w+ = "[^"]*(?P<end>)";', *self.random.choice([(0, ""), ("end", "x"), ("end", '" "')]))

    def edit_add_rpc(self):
        self.change(RPC, 0, lambda rpc: f"{rpc[0]}\nrpc {self.name()}({rpc['request']}) returns ({rpc['response']});")

    def edit_change_rpc(self):
        level = self.random.choice(["IDEMPOTENT", "IDEMPOTENCY_UNKNOWN"])
        self.change(RPC, *self.random.choice([(0, ""), ("name", self.name()), ("body", f" {{ option idempotency_level = {level}; }}")]))

    def edit_change_rpc_side(self):
        side = self.random.choice(["request", "response"])
        self.change(RPC, side, lambda rpc: self.random.choice([self.some_type(), f"stream {rpc[side]}".replace("stream stream ", "")]))

    def edit_rename_service(self):
        self.change(r"^service (?P<name>\w+)", "name", self.name())

    def edit_comment(self):
        self.change(ANY_FIELD, 0, lambda field: f"\n// {self.name()}{field[0]}")


EDITS = [name for name in vars(Editor) if name.startswith("edit_")]


class WiderEditor(Editor):
    """Also what proto2 and editions can say, and what only some of buf's categories allow."""

    def edit_add_labelled_field(self):
        label, options = self.random.choice([("optional", ""), ("required", ""), ("", " [features.field_presence = LEGACY_REQUIRED]")])
        self.change(MESSAGE, "inside", f"\n{label} {self.some_type()} {self.name()} = {self.number()}{options};\n")

    def edit_require(self):
        self.change(ANY_FIELD, "label", "required ")

    def edit_retire_field(self):
        quote = "" if "edition" in self.text else '"'
        self.change(ANY_FIELD, 0, lambda field: f"\nreserved {field['number']}; reserved {quote}{field['name']}{quote};")

    def edit_retire_value(self):
        self.change(VALUE, 0, lambda value: f"\nreserved {value['number']};" + self.random.choice(["", f" reserved '{value['name']}';"]))

    def edit_change_to_near_type(self):
        near = ["int32 uint32 int64 uint64 bool".split(), ["sint32", "sint64"], ["string", "bytes"]]
        self.change(r"\b(u?int\d+|sint\d+|string|bytes|bool)\b", 0, lambda old: self.random.choice(next(kinds for kinds in near if old[0] in kinds)))

    def edit_swap_names(self):
        first, second = self.random.choices([field["name"] for field in re.finditer(ANY_FIELD, self.text, re.MULTILINE)], k=2)
        self.text = re.sub(rf"\b({first}|{second})\b", lambda name: second if name[0] == first else first, self.text)

    def edit_swap_values(self):
        self.change(r"(  \w+ = \d+;\n)(  \w+ = \d+;\n)", 0, lambda pair: pair[2] + pair[1])

    def edit_set_default(self):
        self.change(FIELD + r"(?P<options>| \[default[^\]]*\]);", "options", f" [default = {self.random.choice(DEFAULTS)}]")

    def edit_change_range(self):
        self.change(r"extensions 100 to (?P<end>199)", "end", self.random.choice(["150", "299", "149, 150 to 199"]))

    def edit_set_feature(self):
        feature = f"features.{self.random.choice(FEATURES)}"
        self.change(*self.random.choice([(TOP, "after", f"\noption {feature};\n"), (BARE_FIELD, "options", f" [{feature}]")]))

    def edit_change_syntax(self):
        self.change(r'^syntax = "proto2";', 0, "")


def edited(text, random, kind=Editor):
    """Another text, one or two edits away, and the names of those."""
    edits = EDITS + [name for name in vars(kind) if name.startswith("edit_") and name not in EDITS] * 2
    while True:
        editor = kind(text, random)
        names = random.choices(edits, k=random.choice([1, 1, 1, 2]))
        try:
            for name in names:
                getattr(editor, name)()
        except IndexError:
            continue
        if editor.text != text:
            return editor.text, names


def broken_rules(buf, folder, pairs, category="FILE"):
    """By file name, the rules that its (old, new) texts break; a pair that does not compile is left out.

    The files are written to `folder`/old and `folder`/new, and are compiled together, so each needs its own package.
    """
    rules = {name: set() for name in pairs}
    for name, texts in pairs.items():
        for side, text in zip(["old", "new"], texts):
            (folder / side).mkdir(exist_ok=True)
            (folder / side / name).write_text(text)
    configuration = json.dumps({"version": "v2", "breaking": {"use": [category]}})
    while True:
        done = subprocess.run([buf, "breaking", "--against", "../old", "--config", configuration, "--error-format=json"], cwd=folder / "new", capture_output=True, text=True)
        assert done.returncode in (0, 100), done.stderr
        found = [(record.get("path", "").rpartition("/")[2], record["type"]) for record in map(json.loads, done.stdout.splitlines())]
        invalid = {name for name, rule in found if rule == "COMPILE"}
        if not invalid:
            break
        for name in invalid:
            del rules[name]
            for side in ["old", "new"]:
                (folder / side / name).unlink()
    for name, rule in found:
        rules.get(name, set()).add(rule)  # a package that is gone has no file
    return rules
