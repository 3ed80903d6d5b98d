"""Telling a file's format with no --from."""

import pytest
from support.product import record

ORDER = record("Order", ["id"], id={"type": "integer"})
RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
ODM = '<ODM><Study><MetaDataVersion><ItemDef OID="id" Name="id" DataType="text"/></MetaDataVersion></Study></ODM>'
ONTOLOGY = f"""<rdf:RDF xmlns:rdf="{RDF}" xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#">
  <rdf:Property rdf:about="https://example.org/id"><rdfs:domain rdf:resource="https://example.org/Order"/></rdf:Property></rdf:RDF>"""
ENTITY = "# Entity: `Order`\n\n| Field | Description | Practice |\n|-|-|-|\n| `id` | Its key | MUST |\n"
UNRELATED = {
    "README.md": "# `tool`\n\n## Object: Config\n\n| Name | Description |\n|-|-|\n| `port` | Where |\n\n## Schema\n\n```yaml\na: {type: string}\n```\n",
    "order.md": "Notes on the schema beside this file.\n",
    "empty.md": "",
    "pom.xml": "<project><name>ODM</name></project>",
    "logo.xml": f'<svg xmlns:rdf="{RDF}"><rdf:RDF/></svg>',
    "package.json": {"name": "tool", "type": "module"},
    "mkdocs.yml": "site_name: tool\n",
}


def assert_detected(cli, form, content, names):
    for name in names:
        given = ["-" if name == "-" else cli.write(name, content), "--to", "avro", "--format", "json"]
        detected, named = (cli("transform", *given, *option, stdin=content) for option in ([], ["--from", form]))
        assert (detected.status, detected.stdout) == (0, named.stdout), name


@pytest.mark.parametrize(
    "form, names",
    [("jsonschema", "a.json a.yaml"), ("avro", "a.json"), ("jsonld", "a.json"), ("osi-json", "a.json"), ("osi", "a.yaml"), ("linkml", "a.yml"),
     ("odcs", "a.yaml"), ("protobuf", "a.txt"), ("sql", "a.txt"), ("owl", "a.txt"), ("shex", "a.txt")],
)  # fmt: skip
def test_each_output_is_recognised(cli, form, names):
    assert_detected(cli, form, cli("transform", cli.write("order.json", ORDER), "--to", form).stdout, [*names.split(), "-"])


@pytest.mark.parametrize(
    "form, content, name",
    [("odm", ODM, "a.xml"), ("owl", ONTOLOGY, "a.XML"), ("odm", ENTITY, "a.md"), ("shex", "PREFIX : <https://example.org/>\n:S { :p . }", "a"),
     ("owl", 'PREFIX : <https://example.org/>\n:S :p "{" .', "a")],
    ids=["cdisc", "rdf", "mach", "shex", "turtle"],
)  # fmt: skip
def test_the_content_settles_a_shared_extension(cli, form, content, name):
    assert_detected(cli, form, content, [name, "-"])


@pytest.mark.parametrize("name, candidates", [("pom.xml", "owl | odm."), ("package.json", "jsonschema | avro")])
def test_the_error_names_the_candidates(cli, name, candidates):
    run = cli("transform", cli.write(name, UNRELATED[name]), "--to", "avro")
    assert run.status == 2 and f"Name it with --from: {candidates}" in run.stderr


def test_unrelated_files_in_a_folder_are_passed_over_and_named(cli):
    for name, content in (UNRELATED | {"order.json": ORDER, "study.xml": ODM, "entity.md": ENTITY, "any.schema.json": "{}"}).items():
        cli.write(f"in/{name}", content)
    run = cli("transform", "in", "--to", "avro", "-o", "out")
    assert run.status == 0 and all(f"in/{name} is passed over" in run.stderr for name in UNRELATED), run.stderr
    assert sorted(path.stem for path in (cli.folder / "out").iterdir()) == ["any", "entity", "order", "study"]
    assert cli("transform", "in", "--from", "odm", "--to", "avro", "-o", "odm").status == 0
    assert sorted(path.stem for path in (cli.folder / "odm").iterdir()) == ["entity", "study"]


@pytest.mark.parametrize("name, content", [("a.json", '{"type": '), ("a.xml", ODM[:-9]), ("a.xml", ONTOLOGY[:-9])], ids=["json", "odm", "rdf"])
def test_a_broken_file_in_a_folder_is_an_error(cli, name, content):
    cli.write("in/order.json", ORDER)
    run = cli("transform", cli.write(f"in/{name}", content).split("/")[0], "--to", "avro", "-o", "out")
    assert run.status == 2 and f"in/{name}:" in run.stderr
