"""Bad input gives file, line, column and cause, exits 2, and writes nothing."""

import pytest
from support.product import proto

FIELDS = '{"type": "record", "name": "T", "fields": [\n%s]}'
MALFORMED = [
    ("a.json", '{"type": "object",\n "properties": {},}', 2, 19, "Remove the comma"),
    ("a.json", '{"type": "object"\n "title": "x"}', 2, 2, "not valid JSON"),
    ("a.json", '{\n // note\n}', 2, 2, "JSON has no comments"),
    ("a.json", '{"properties": {"é": {"type": "strnig"}}}', 1, 31, "Did you mean 'string'?"),
    ("a.json", '{"properties": {"a": {"required": true}}}', 1, 35, "'required' takes an array"),
    ("a.json", '{"$defs": {"Pet": {}},\n"$ref": "#/$defs/Pte"}', 2, 9, "Did you mean 'Pet'?"),
    ("a.json", b'{"title":\n "caf\xe9"}', 2, 6, "not valid UTF-8"),
    ("a.json", '{"type": "object"}'.encode("utf-16-le"), 1, 2, "no byte-order mark"),
    ("a.json", " \n", 1, 1, "The file is empty"),
    ("a.json", "[" * 200_000, 1, 1001, "limit of 1000 levels"),
    ("a.yaml", "type: object\nproperties: [a\n", 3, 1, "not valid YAML"),
    ("a.yaml", "type: object\n---\ntype: string\n", 3, 1, "more than one YAML document"),
    ("a.yaml", "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)), 19, 18, "aliases expand past"),
    ("a.yaml", "title:\u00a0x\ntype: object\n", 1, 7, "no-break space"),
    ("a.yaml", "type: object\ntitle:\u00a0x\nrequired: []\n", 2, 7, "no-break space"),
    ("a.yaml", "```yaml\ntype: object\n```\n", 1, 1, "Markdown fence"),
    ("a.json", '{"type":\u00a0"object"}', 1, 9, "no-break space"),
    ("a.proto", proto("message T { int32\u00a0a = 1; }"), 2, 18, "no-break space"),
    ("a.avsc", FIELDS % '{"name": "a", "type": "strin"}', 2, 23, "Did you mean 'string'?"),
    ("a.avsc", FIELDS % '{"name": "a"}', 2, 1, "needs the key 'type'"),
    ("a.avsc", FIELDS % '{"name": "a", "type": "int"}, {"name": "a", "type": "int"}', 2, 40, "declared twice"),
    ("a.avsc", FIELDS % '{"name": "a", "type": ["int", "int"]}', 2, 31, "already has a branch"),
    ("a.proto", "message T { int32 a = 1; }", 1, 13, "no syntax line"),
    ("a.proto", proto("message T { int32 a = 1; bool b = 1; }"), 2, 35, "already that of 'a'"),
    ("a.proto", proto("message T { reserved 1 to 3; int32 a = 2; }"), 2, 40, "is reserved"),
    ("a.proto", proto("message T { int32 a = 19000; }"), 2, 23, "not from 19,000"),
    ("a.proto", proto("message Pet {} message T { Pte a = 1; }"), 2, 28, "Did you mean 'Pet'?"),
    ("a.proto", proto("enum E { A = 1; }"), 2, 14, "must be 0"),
    ("a.proto", proto("message T { map<float, T> a = 1; }"), 2, 17, "A map's key"),
    ("a.proto", proto("/* open"), 2, 1, "never closed"),
    ("a.proto", proto("message T {"), 3, 1, "found the end of the file"),
]


@pytest.mark.parametrize("name, content, line, column, cause", MALFORMED, ids=[case[4] for case in MALFORMED])
def test_a_malformed_file(cli, name, content, line, column, cause):
    cli.write("out.sql", "old")
    run = cli("transform", cli.write(name, content), "--to", "sql", "-o", "out.sql")
    assert (run.status, run.stdout) == (2, "")
    assert run.stderr.startswith(f"{name}:{line}:{column}: ") and cause in run.stderr
    assert {path.name for path in cli.folder.iterdir()} == {name, "out.sql"} and (cli.folder / "out.sql").read_text() == "old"

    failure = cli("transform", name, "--to", "sql", "--format", "json").json
    assert failure["success"] is False
    assert [(error["file"], error["line"], error["column"]) for error in failure["errors"]] == [(name, line, column)]


def test_the_source_line_is_shown_with_a_caret(cli):
    run = cli("transform", cli.write("a.proto", proto("message T { int32 a = 1 }")), "--to", "sql")
    assert run.stderr.splitlines()[1:] == ["    2 | message T { int32 a = 1 }", "      |                         ^"]


@pytest.mark.parametrize(
    "arguments, cause",
    [
        ([], "subcommand is required"),
        (["trnsform"], "Did you mean 'transform'?"),
        (["transform", "a.proto"], "--to is required"),
        (["transform", "a.proto", "--to", "avr"], "Did you mean 'avro'?"),
        (["transform", "a.proto", "--to", "sql", "--vendor", "oracle"], "postgres | mysql | sqlserver | sqlite"),
        (["transform", "a.proto", "--to", "sql", "--stile", "exact"], "Did you mean '--style'?"),
        (["transform", "a.proto", "--to", "sql", "--root", "Pte"], "Did you mean 'Pet'?"),
        (["transform", "a.proto", "--to", "sql", "--check"], "--check needs -o"),
        (["transform", "a.proto", "--to", "sql", "-o", "no/such.sql"], "Cannot write"),
        (["transform", "b.proto", "--to", "sql"], "b.proto: Cannot read the file"),
        (["audit", "airbite", "a.proto"], "Did you mean 'airbyte'?"),
    ],
)
def test_wrong_usage(cli, arguments, cause):
    cli.write("a.proto", proto("message Pet {}"))
    run = cli(*arguments)
    assert (run.status, run.stdout) == (2, "") and cause in run.stderr
    assert cli(*arguments, "--format", "json").json["success"] is False
