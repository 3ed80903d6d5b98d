import pytest
from support.catalogs import changes
from support.generate import Generator
from support.product import avro_record, proto, record
from support.repository import Repository

STRING, INTEGER = {"type": "string"}, {"type": "integer"}


def diff(cli, old, new, *options, extensions=(".json", ".json")):
    return cli("diff", cli.write("old" + extensions[0], old), cli.write("new" + extensions[1], new), "--format", "json", *options)


def opened(schema):
    return schema | {"additionalProperties": True}


def breaks(cli, old, new):
    return [mode for mode in ("backward", "forward", "full") if diff(cli, old, new, "--mode", mode).status == 1]


@pytest.mark.parametrize(
    "wide, narrow, code",
    [(STRING, STRING | {"maxLength": 3}, "constraint-tightened"), (STRING, STRING | {"pattern": "a"}, "constraint-tightened"),
     ({"enum": ["a", "b"]}, {"enum": ["a"]}, "enum-narrowed"), ({"type": "number"}, INTEGER, "field-type-narrowed"),
     ({"type": ["string", "null"]}, STRING, "field-now-required"), ({"type": ["string", "integer"]}, STRING, "field-type-narrowed"),
     ({}, STRING, "field-type-drift"), (STRING, STRING | {"not": {"const": "x"}}, "definition-changed")],
)  # fmt: skip
def test_narrowing_breaks_backward_and_widening_forward(cli, wide, narrow, code):
    wide, narrow = record("T", a=wide), record("T", a=narrow)
    assert changes(diff(cli, wide, narrow)) == [(code, "T.a")]
    assert (breaks(cli, wide, narrow), breaks(cli, narrow, wide)) == (["backward", "full"], ["forward", "full"])


@pytest.mark.parametrize(
    "old, new, modes",
    [(opened(record("T")), opened(record("T", a=STRING)), []), (record("T"), record("T", a=STRING), ["forward", "full"]),
     (opened(record("T")), opened(record("T", ["a"], a=STRING)), ["backward", "full"]),
     (record("T"), record("T", ["a"], a=STRING), ["backward", "forward", "full"]),
     (opened(record("T", a=STRING, b=STRING)), opened(record("T", b=STRING)), ["full"]),
     (opened(record("T", ["a"], a=STRING, b=STRING)), opened(record("T", b=STRING)), ["forward", "full"]),
     (record("T", a=STRING, b=STRING), record("T", b=STRING), ["backward", "full"]),
     (record("T", a=STRING | {"pattern": "x"}), record("T", a=STRING | {"pattern": "y"}), ["backward", "forward", "full"]),
     (record("T", a=STRING), record("T", a=INTEGER), ["backward", "forward", "full"])],
)  # fmt: skip
def test_modes(cli, old, new, modes):
    assert breaks(cli, old, new) == modes


def test_a_change_to_a_shared_type_is_one_finding(cli):
    def version(**fields):
        part = {"$ref": "#/$defs/Part"}
        return record("T", a=part, b={"oneOf": [part, STRING]}) | {"patternProperties": {"^x": part}, "$defs": {"Part": record("Part", n=STRING, **fields)}}

    run = diff(cli, version(), version(m=STRING))
    assert (run.status, changes(run), run.json["warningCount"]) == (0, [("field-added", "Part.m")], 1)


def test_roots_named_after_their_files_are_one_type(cli):
    assert changes(diff(cli, {"properties": {"a": STRING, "b": STRING}}, {"properties": {"b": STRING}})) == [("field-removed", "new.a")]


def test_a_column_that_a_key_refers_to_changes_one_table(cli):
    tables = "CREATE TABLE a (id int PRIMARY KEY{}); CREATE TABLE b (a int REFERENCES a (id));"
    assert changes(diff(cli, tables.format(""), tables.format(", n int NOT NULL DEFAULT 0"), "--fail-on", "warning", extensions=(".sql", ".sql"))) == [("field-added", "a.n")]


def test_two_formats(cli):
    old = avro_record("T", id="long", label="string")
    assert diff(cli, old, proto("message T { int64 id = 1; string label = 2; }"), extensions=(".avsc", ".proto")).json["findings"] == []
    assert changes(diff(cli, old, proto("message T { string id = 1; }"), extensions=(".avsc", ".proto"))) == [("field-type-drift", "T.id"), ("field-removed", "T.label")]


def test_between_formats_an_absent_field_is_a_null_one(cli):
    formats = {"extensions": (".avsc", ".json")}
    old = avro_record("T", note=["null", "string"])
    closed = {"title": "T", "type": "object", "properties": {"note": STRING}, "additionalProperties": False}
    assert diff(cli, old, closed, **formats).json["findings"] == []
    assert diff(cli, old, closed | {"required": ["note"]}, **formats).status == 1


def test_a_renamed_key_and_an_implied_bound_are_no_change(cli):
    old = "CREATE TABLE a (n smallint, CONSTRAINT one UNIQUE (n));"
    new = "CREATE TABLE a (n smallint CHECK (n <= {}), CONSTRAINT other UNIQUE (n));"
    assert diff(cli, old, new.format(32767), extensions=(".sql", ".sql")).json["findings"] == []
    assert diff(cli, old, new.format(32766), extensions=(".sql", ".sql")).status == 1


def test_an_escaped_slash_is_a_slash(cli):
    def path(pattern):
        return record("T", path=STRING | {"pattern": pattern})

    assert diff(cli, path(r"^a\/b$"), path("^a/b$")).json["findings"] == []
    assert diff(cli, path(r"^a\\/b$"), path("^a/b$")).status == 1


def test_an_export_has_one_copy_of_an_imported_type(cli):
    cli.write("pair.proto", proto("message Pair { string key = 1; Pair next = 2; }"))
    cli.write("uses.proto", proto('import "pair.proto"; message A { Pair pair = 1; } message B { Pair pair = 1; }'))
    assert cli("import", "schema", "uses.proto").status == 0
    assert cli("export", "--to", "protobuf").stdout.count("message Pair") == 1


@pytest.mark.parametrize("seed", [*range(41), 139, 181, 224])
def test_a_schema_does_not_differ_from_itself_nor_from_its_import(cli, seed):
    schema = Generator(seed).document()
    assert diff(cli, schema, schema).json["findings"] == []
    assert cli("import", "schema", "old.json").status == 0
    assert cli("audit", "schema", "old.json", "--format", "json").json["findings"] == []
    assert cli("export", "--to", "jsonschema").json == schema


@pytest.fixture
def repository(cli):
    made = Repository(cli)
    cli.write("shared/id.json", STRING)
    cli.write("types/kept.json", record("Kept", id={"$ref": "../shared/id.json"}))
    cli.write("types/it's gone.proto", proto("message Gone {}"))
    cli.write("types/README.md", "# Types\n")
    cli.write("types/package.json", {"name": "types"})
    made.commit()
    return made


def test_against_a_commit(cli, repository):
    def against(*paths):
        return cli("diff", "--against", "main", *paths, "--format", "json")

    assert against(".").json["findings"] == against("types/kept.json").json["findings"] == []
    cli.write("shared/id.json", INTEGER)
    cli.write("types/deep/new.avsc", avro_record("New"))
    (cli.folder / "types/it's gone.proto").unlink()
    assert [(f["code"], f["subject"], f["file"]) for f in against("types/", "types/kept.json").json["findings"]] == [
        ("dataset-removed", "Gone", "types/it's gone.proto"), ("field-type-drift", "Kept.id", "types/kept.json"),
        ("definition-changed", "package", "types/it's gone.proto"), ("dataset-added", "New", "types/deep/new.avsc")]  # fmt: skip
    assert [against(path).status for path in ("types/it's gone.proto", "types/deep", "typo")] == [1, 0, 2]


def test_what_cannot_be_compared_is_never_green(cli, repository):
    assert "no commit 'typo'" in cli("diff", "--against", "typo", "types").stderr
    assert cli("diff", "--against", "", "types").status == cli("diff", "types/kept.json").status == 2
    for content in ("{", {"name": "no schema now"}):
        cli.write("types/kept.json", content)
        assert cli("diff", "--against", "main", "types").status == 2


def test_two_folders(cli):
    cli.write("a/t.json", record("T", x=STRING))
    cli.write("b/t.json", record("T", y=INTEGER))
    assert changes(cli("diff", "a", "b", "--format", "json")) == [("field-removed", "T.x"), ("field-added", "T.y")]
