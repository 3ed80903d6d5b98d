"""The files of a repository that stand beside its schemas, and are none."""

import pytest

from support.verdicts import verdict

PROTO = 'syntax = "proto3"; message A { int32 a = 1; }'
OTHERS = {
    "words.json": '["alpha", "beta"]',
    "words.yaml": "- string\n- beta",
    "events.json": '[{"type": "click", "x": 1}]',
    "tasks.yml": "- type: record\n  name: a",
    "view.json": '{"type": "map", "zoom": 3}',
    "place.json": '{"type": "Feature", "properties": {"name": "x"}, "geometry": null}',
    "templates/deployment.yaml": "apiVersion: v1\n{{- if .Values.a }}\nkind: {{ .Values.kind }}\n{{- end }}",
    "tsconfig.json": '{ // strict\n"compilerOptions": {"strict": true,},\n}',
    "rows.json": '{"a": 1}\n{"a": 2}',
    "image.binpb": "\n\x00\x12a",
}
BROKEN = {
    "cut.json": '{"name": ',
    "commented.json": '{ // a\n"properties": {}}',
    "crd.yaml": "{{- if .Values.a }}\nspec:\n  properties: {}\n{{- end }}",
    "binary.proto": "\x00",
}


def both_sides(cli, name, text):
    for side, more in (("old", ""), ("new", "\n")):
        cli.write(f"{side}/a.proto", PROTO)
        cli.write(f"{side}/{name}", text + more)


@pytest.mark.parametrize("name", OTHERS)
def test_they_are_passed_over(cli, name):
    both_sides(cli, name, OTHERS[name])
    assert verdict(cli("diff", "old", "new", "--format", "json"), "Info") == []
    assert cli("import", "schema", "old").status == 0
    assert verdict(cli("audit", "schema", "new", "--format", "json")) == []
    assert cli("transform", "new", "--to", "avro", "-o", "out").status == 0


@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_schema_is_not(cli, name):
    both_sides(cli, name, BROKEN[name])
    run = cli("diff", "old", "new")
    assert run.status == 2 and name in run.stderr


def test_a_schema_that_becomes_a_template_is_an_error(cli):
    both_sides(cli, "b.yaml", "type: string")
    cli.write("new/b.yaml", "{{- if .Values.a }}\ntype: string\n{{- end }}")
    assert cli("diff", "old", "new").status == 2
