"""XML is read in the encoding that it declares, wherever a schema is taken."""

import pytest

ODM = """<?xml version="1.0" encoding="{encoding}"?>
<!-- {word} -->
<ODM xmlns="http://www.cdisc.org/ns/odm/v1.3"><Study OID="S"><MetaDataVersion OID="V" Name="Trial">
<ItemGroupDef OID="G" Name="Vitals"><ItemRef ItemOID="I" Mandatory="Yes"/></ItemGroupDef>
<!-- {word} --><ItemDef OID="I" Name="{word}" DataType="text" Length="3" Origin="CRF"/>
</MetaDataVersion></Study></ODM>
"""
RDF = """<?xml version="1.0" encoding="{encoding}"?>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:owl="http://www.w3.org/2002/07/owl#"
  xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#">
<owl:Class rdf:about="http://example.org/Vitals"><rdfs:comment>{word}</rdfs:comment></owl:Class>
</rdf:RDF>
"""
LATIN = ODM.format(encoding="ISO-8859-1", word="Größe")


def converted(cli, content, name="a.xml", *options):
    run = cli(
        "transform",
        cli.write(name, content),
        "--to",
        "avro",
        "--format",
        "json",
        *options,
    )
    assert run.status == 0, run.stdout
    return run.json


@pytest.mark.parametrize("document", [ODM, RDF], ids=["odm", "rdf"])
@pytest.mark.parametrize("name", ["a.xml", "a"])
@pytest.mark.parametrize(
    ("encoding", "word"),
    [
        ("ISO-8859-1", "5 °C für"),
        ("latin1", "für"),
        ("windows-1252", "5 €"),
        ("KOI8-R", "рост"),
    ],
)
def test_a_detected_file_gives_what_its_utf_8_gives(cli, document, name, encoding, word):
    text = document.format(encoding=encoding, word=word)
    assert converted(cli, text.encode(encoding), name) == converted(cli, text.encode(), name)


@pytest.mark.parametrize("encoding", ["Shift_JIS", "EUC-JP", "GBK", "Big5"])
def test_two_bytes_a_character(cli, encoding):
    text = RDF.format(encoding=encoding, word="身長")
    assert converted(cli, text.encode(encoding))["schema"]["doc"] == "身長"


@pytest.mark.parametrize("saved_as", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_editor_may_leave_the_declaration_as_it_was(cli, saved_as):
    assert converted(cli, LATIN.encode(saved_as)) == converted(cli, LATIN.encode("latin-1"), "a.xml", "--from", "odm")


def test_a_hint_a_diff_and_an_import_take_it(cli):
    old, new = (
        cli.write("old/a.xml", LATIN),
        cli.write("new/a.xml", LATIN.encode("latin-1")),
    )
    assert converted(cli, LATIN, "a.xml", "--hint", new) == converted(cli, LATIN, "a.xml", "--hint", old)
    assert cli("diff", "old", "new", "--fail-on", "info").status == 0
    assert cli("import", "schema", new).status == 0


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        (LATIN.replace("</Study>", "</Stud>"), 6, "mismatched tag"),
        (LATIN.replace(' encoding="ISO-8859-1"', ""), 2, "not valid UTF-8"),
        (LATIN.replace("ISO-8859-1", "no-such"), 2, "not valid UTF-8"),
    ],
    ids=["malformed", "undeclared", "unknown"],
)
def test_a_fault_is_located(cli, content, line, cause):
    run = cli(
        "transform",
        cli.write("a.xml", content.encode("latin-1")),
        "--to",
        "avro",
        "--format",
        "json",
    )
    (error,) = run.json["errors"]
    assert (run.status, error["line"]) == (2, line) and cause in error["message"]


@pytest.mark.parametrize("name", ["a.ttl", "a.owl", "a.md", "a.proto", "a.sql", "a.yaml", "a"])
def test_no_other_syntax_is_guessed_at(cli, name):
    line = b"\n# caf\xe9\n" if name != "a.sql" else b"\n  caf\xe9\n"  # SQL's comments are not read, and do no harm
    run = cli("transform", cli.write(name, line), "--to", "avro")
    assert run.status == 2 and f"{name}:2:6: The file is not valid UTF-8" in run.stderr
