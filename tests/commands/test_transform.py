import json
import os

import pytest
from support.product import avro_record, proto, record

ORDER = proto("message Order { Line line = 1; State state = 2; }\nmessage Line { string sku = 1; }\nmessage Other { bool flag = 1; }\nenum State { NEW = 0; }")


def test_the_schema_goes_to_stdout_and_the_ledger_to_stderr(cli):
    run = cli("transform", cli.write("o.proto", ORDER), "--to", "avro")
    assert run.status == 0 and run.json[0]["name"] == "Order"
    assert "number-dropped (SemanticNarrowing): 5\n" in run.stderr
    assert "number-dropped (SemanticNarrowing): 5\n  - Order.line: " in cli("transform", "o.proto", "--to", "avro", "--verbose").stderr
    assert cli("transform", "o.proto", "--to", "avro", "--quiet").stderr == ""


def test_the_plan_maps_each_type_element_and_taxonomy(cli):
    result = cli.convert("protobuf", ORDER, "avro", "--root", "Order")
    inferred = {"origin": "Inferred"}
    assert result.plan["operations"][:2] == [
        {"kind": "TypeMapping", **inferred, "sourceTypeId": "Order", "targetTypeId": "Order", "targetLabel": "Order"},
        {"kind": "ElementMapping", **inferred, "sourceElementIds": ["OrderLine"], "targetElementIds": ["OrderLine"]},
    ]
    assert result.plan["operations"][-2:] == [
        {"kind": "TaxonomyMapping", **inferred, "sourceTaxonomyId": "State", "targetTaxonomyId": "State", "targetTreatment": "InlineEnum"},
        {"kind": "Drop", "origin": "Explicit", "sourceId": "Other"},
    ]
    assert result.paths("type-dropped") == ["Other"] and result.paths("field-dropped") == ["Other.flag"]


def test_the_first_root_is_at_the_root(cli):
    schema = cli.convert("protobuf", ORDER, "jsonschema", "--root", "Line", "--root", "Other").schema
    assert schema["title"] == "Line" and list(schema["$defs"]) == ["Other"]


@pytest.mark.parametrize(
    "options, status",
    [([], 0), (["--fail-on-loss", "data"], 1), (["--fail-on-loss", "data", "--allow-loss", "pattern-dropped"], 0),
     (["--fail-on-loss", "any", "--allow-loss", "pattern-dropped"], 1), (["--fail-on-loss", "any", "--allow-loss", "patern-dropped"], 2)],
)  # fmt: skip
def test_fail_on_loss(cli, options, status):
    cli.write("t.json", record("T", ["a"], a={"type": "string", "pattern": "x", "examples": ["x"]}))
    run = cli("transform", *options, "t.json", "--to", "avro")
    assert run.status == status
    assert bool(run.stdout) == (status != 2)


def test_check_writes_nothing_and_tells_whether_the_file_is_current(cli):
    command = ["transform", cli.write("o.proto", ORDER), "--to", "sql", "-o", "o.sql"]
    assert cli(*command, "--check").status == 1 and not (cli.folder / "o.sql").exists()
    assert cli(*command).stdout == ""
    assert cli(*command, "--check").status == 0
    cli.write("o.sql", "stale")
    assert cli(*command, "--check").status == 1 and (cli.folder / "o.sql").read_text() == "stale"


def test_a_folder_is_converted_past_a_bad_file(cli):
    cli.write("in/a.proto", ORDER)
    cli.write("in/bad.avsc", "{")
    cli.write("in/deep/b.schema.json", record("B", a={"type": "boolean"}))
    cli.write("in/notes.txt", "no schema")
    run = cli("transform", "in", "--to", "avro", "-o", "out")
    assert run.status == 2 and "in/bad.avsc:1:2: " in run.stderr
    assert sorted(str(path.relative_to(cli.folder)) for path in (cli.folder / "out").rglob("*.*")) == ["out/a.avsc", "out/deep/b.avsc"]


def test_outputs_never_replace_an_input_or_each_other(cli):
    cli.write("x/a.proto", ORDER)
    cli.write("y/a.proto", ORDER)
    assert "would be written to" in cli("transform", "x/a.proto", "y/a.proto", "--to", "avro", "-o", "out").stderr
    assert "would be overwritten" in cli("transform", "x/a.proto", "--to", "proto", "-o", "x").stderr
    assert (cli.folder / "x/a.proto").read_text() == ORDER


def test_an_output_file_keeps_its_mode_and_its_link(cli):
    cli.write("real.sql", "old")
    os.chmod(cli.folder / "real.sql", 0o640)
    os.symlink("real.sql", cli.folder / "link.sql")
    assert cli("transform", cli.write("o.proto", ORDER), "--to", "sql", "-o", "link.sql").status == 0
    assert (cli.folder / "real.sql").read_text().startswith("CREATE") and (cli.folder / "real.sql").stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize("text", [ORDER, json.dumps(avro_record("Order", a="int")), json.dumps(record("Order", a={})), "title: Order\nproperties: {a: {}}"])
def test_the_format_is_told_from_the_content(cli, text):
    assert 'CREATE TABLE "Order"' in cli("transform", "-", "--to", "sql", stdin=text).stdout


def test_a_file_of_no_known_format_names_the_candidates(cli):
    run = cli("transform", cli.write("x.json", {"a": 1}), "--to", "sql")
    assert run.status == 2 and "--from: jsonschema | " in run.stderr


@pytest.mark.parametrize("name, text", [("o.proto", "// Café\n" + ORDER), ("o.json", json.dumps(record("Café", a={}), indent=1, ensure_ascii=False)),
                                        ("o.yaml", "title: Café\nproperties:\n  a: {enum: [NO, on, '1']}\n")])  # fmt: skip
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32"])
def test_a_file_saved_on_windows_gives_the_same_result(cli, name, text, encoding):
    clean = cli("transform", cli.write(name, text), "--to", "avro", "--format", "json")
    cli.write(name, text.replace("\n", "\r\n").encode(encoding))
    assert clean.status == 0 and cli("transform", name, "--to", "avro", "--format", "json", LC_ALL="tr_TR.UTF-8", TZ="Asia/Tokyo") == clean


@pytest.mark.parametrize("target, empty", [("avro", '"fields": []'), ("proto", 'syntax = "proto3";'), ("sql", "--"), ("jsonschema", '"$schema"')])
def test_a_source_with_no_types_gives_the_empty_form(cli, target, empty):
    run = cli("transform", cli.write("e.proto", proto("")), "--to", target)
    assert run.status == 0 and empty in run.stdout and "no types" in run.stderr


def test_names_stay_text_on_the_terminal_and_in_markdown(cli):
    cli.write("t.json", record("T", **{"a|<b>\n::error::\x1b[2J```": {"type": "string", "description": "```"}}))
    summary = cli("transform", "t.json", "--to", "avro").stderr
    assert "\x1b" not in summary and "\n::error" not in summary
    ledger, schema = cli("transform", "t.json", "--to", "avro", "--format", "markdown").stdout.split("## Schema")
    assert "a\\|&lt;b&gt;" in ledger and schema.startswith("\n\n````json\n")


def test_formats_says_what_is_read_and_written(cli):
    rows = {row["name"]: (row["read"], row["write"]) for row in cli("formats", "--format", "json").json["formats"]}
    assert len(rows) == 17 and rows["avro"] == (True, True) and not rows["odm"][1] and not rows["synapse"][0]
