"""What a finding shows, and what the gate does with all that it cannot read."""

import re

import jsonschema
import pytest

from support.generate import Generator
from support.product import avro_record, proto, record
from support.repository import Repository, shell
from support.verdicts import diff, verdict

STRING = {"type": "string"}
DIGITS = STRING | {"pattern": "^[0-9]+$"}


def diff_json(cli, old, new, *options):
    return diff(cli, old, new, *options, name="t.schema.json")


def test_one_change_has_its_values_its_uses_and_an_example(cli):
    def version(length):
        code = {"$ref": "#/$defs/Code"}
        return record("T", a=code, b=code) | {"$defs": {"Code": STRING | {"maxLength": length}}}

    run = diff_json(cli, version(5), version(3))
    (finding,) = run.json["findings"]
    assert finding["message"] == "The maximum length went from 5 to 3."
    assert (finding["subject"], finding["before"], finding["after"], finding["uses"]) == (
        "Code",
        "5",
        "3",
        ["T.a", "T.b"],
    )
    assert finding["example"]["validUnder"] == "old" and len(finding["example"]["value"]) in (4, 5)
    assert f'```json\n"{finding["example"]["value"]}"\n```\n' in run.json["markdown"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ({"const": "a"}, {"enum": ["a"]}),
        ({"anyOf": [DIGITS, {"enum": ["a", "b"]}]}, {"anyOf": [DIGITS, {"const": "b"}, {"const": "a"}]}),
        ({"type": "integer", "exclusiveMinimum": 0}, {"type": "integer", "minimum": 1}),
        ({"anyOf": [STRING, {"type": "null"}]}, {"type": ["null", "string"]}),
        ({"allOf": [STRING, {"minLength": 1}]}, STRING | {"minLength": 1}),
        (
            {"oneOf": [record("A", ["k"], k={"const": 1}), STRING]},
            {"oneOf": [STRING, record("B", ["k"], k={"const": 1})]},
        ),
    ],
)
def test_another_spelling_is_no_change(cli, old, new):
    assert verdict(diff_json(cli, record("T", a=old), record("T", a=new), "--mode", "full"), "Info") == []


def test_each_example_is_true(cli):
    shown = 0
    for seed in range(40):
        old, new = Generator(seed).document(), Generator(seed).document()
        new["$defs"] |= dict(zip(new["$defs"], Generator(seed + 100).document()["$defs"].values(), strict=True))
        new["maxProperties"] = 1
        run = diff_json(cli, old, new, "--mode", "full")
        for finding in run.json["findings"] if run.status == 1 else []:
            if "example" not in finding or finding["dataset"] != "Root":
                continue
            try:
                fits = [
                    jsonschema.Draft202012Validator(side).is_valid(finding["example"]["value"]) for side in (old, new)
                ]
            except (RecursionError, jsonschema.RefResolutionError, re.error):
                continue
            assert fits == [finding["example"]["validUnder"] == side for side in ("old", "new")], (seed, finding)
            shown += 1
    assert shown >= 10


def test_a_rule_that_is_its_own_test_ends(cli):
    def version(length):
        tests = [{"not": {"$ref": "#"}}, {"not": {"anyOf": [{"$ref": "#"}, {"$ref": "#", "minProperties": 1}]}}]
        return record("T", a=STRING | {"maxLength": length}) | {"allOf": tests}

    assert verdict(diff_json(cli, version(2), version(1)))[0].startswith("Error")


@pytest.mark.parametrize(
    ("name", "old", "new", "subject"),
    [
        ("t.schema.json", record("T") | {"discriminator": "a"}, record("T") | {"discriminator": "b"}, "T"),
        ("t.schema.json", *[record("T", a={"$ref": "other.json"})] * 2, "T"),
        ("t.proto", *[proto('import "other.proto"; message T { Other a = 1; }')] * 2, "T"),
        ("t.graphql", "type T { a: Int }", "type T { b: Int }", "t.graphql"),
    ],
)
def test_what_is_not_read_is_not_green(cli, name, old, new, subject):
    cli.write(f"old/{name}", old)
    cli.write(f"new/{name}", new)
    assert verdict(cli("diff", "old", "new", "--format", "json")) == [f"Error not-compared {subject}"]


def test_an_unread_element_of_odm(cli):
    study = """<ODM xmlns="http://www.cdisc.org/ns/odm/v1.3"><Study OID="S"><MetaDataVersion OID="V" Name="V">
      <ItemGroupDef OID="G" Name="G" Repeating="No"><ItemRef ItemOID="I" Mandatory="No"/></ItemGroupDef>
      <ItemDef OID="I" Name="I" DataType="text"/>
      <ConditionDef OID="C" Name="C"><FormalExpression>{}</FormalExpression></ConditionDef>
      </MetaDataVersion></Study></ODM>"""
    assert verdict(diff(cli, study.format("a"), study.format(" a\n"), name="s.xml")) == []
    assert verdict(diff(cli, study.format("a"), study.format("b"), name="s.xml")) == ["Error not-compared C"]


def test_bytes_of_one_size_equal_their_json_schema(cli):
    for size in (15, 16, 17):
        source = cli.write("t.avsc", avro_record("T", a={"type": "fixed", "name": "Hash", "size": size}))
        assert cli("transform", source, "--to", "jsonschema", "-o", "t.schema.json").status == 0
        assert verdict(cli("diff", source, "t.schema.json", "--format", "json")) == []


def test_several_baselines(cli):
    versions = [
        avro_record("T", a="int"),
        avro_record("T"),
        avro_record("T") | {"fields": [{"name": "a", "type": "string", "default": ""}]},
    ]
    files = [cli.write(f"v{at}.avsc", version) for at, version in enumerate(versions)]
    findings = cli("diff", *files, "--mode", "backward", "--format", "json").json["findings"]
    assert [one["baseline"] for one in findings if one["severity"] == "Error"] == ["v0.avsc"]


def test_staged_reads_the_index(cli):
    repository = Repository(cli)
    cli.write("t.json", record("T", a=STRING, b=STRING))
    repository.commit()
    cli.write("t.json", record("T", a=STRING))
    assert cli("diff", "--staged", "--against", "HEAD", ".").status == 0
    repository.git("add t.json")
    cli.write("t.json", record("T", a=STRING, b=STRING))
    assert [cli("diff", *staged, "--against", "HEAD", ".").status for staged in (["--staged"], [])] == [1, 0]


def test_a_link_is_followed_and_a_failure_of_git_refused(cli):
    repository = Repository(cli)
    cli.write("real/t.json", record("T", a=STRING, b=STRING))
    (cli.folder / "linked").symlink_to("real")
    repository.commit()
    cli.write("real/t.json", record("T", a=STRING))
    assert verdict(cli("diff", "--against", "main", "linked", "--format", "json")) == ["Error field-removed T.b"]
    blob = repository.git("rev-parse main:real/t.json").strip()
    assert shell(cli.folder, f"rm -f .git/objects/{blob[:2]}/{blob[2:]}").returncode == 0
    assert cli("diff", "--against", "main", "real").status == 2
