"""--encoding, and the parts of a file that are passed over."""

import json
import subprocess

import pytest

from support.product import avro_record

MENU = 'CREATE TABLE menu (id integer NOT NULL, "entrée" text);\n'
ROWS = (
    b"CREATE TABLE `icon` (`image` blob) ENGINE=InnoDB;\n"
    b"INSERT INTO `icon` VALUES (_binary '\x89PNG\x81\\0\\';\xfe');\n"
)
ONTOLOGY = """<!DOCTYPE rdf:RDF SYSTEM "names.dtd" [<!ENTITY yard "north"> <!ENTITY far "&lost;">]>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#">
<rdfs:Class rdf:about="https://example.org/{}Boat"><rdfs:comment>{}</rdfs:comment></rdfs:Class></rdf:RDF>"""


@pytest.mark.parametrize("encoding", ["latin1", "windows-1252", "utf-16le"])
def test_a_named_encoding_gives_what_utf8_gives(cli, encoding):
    assert cli.convert("postgres", MENU.encode(encoding), "avro", "--encoding", encoding) == cli.convert(
        "postgres", MENU, "avro"
    )


def test_a_byte_order_mark_outranks_the_option(cli):
    assert "entrée" in cli.convert("postgres", MENU.encode("utf-8-sig"), "mysql", "--encoding", "latin1").schema


def test_a_bad_byte_and_a_bad_name_are_refused(cli):
    run = cli("transform", cli.write("a.sql", MENU.encode("latin1")), "--to", "avro")
    assert run.status == 2 and "a.sql:1:46" in run.stderr and "--encoding" in run.stderr
    for name in ["latin-99", "utf-8//IGNORE", ""]:
        run = cli("transform", "a.sql", "--to", "avro", "--encoding", name)
        assert run.status == 2 and "Unknown encoding" in run.stderr


def test_imports_and_migrations_are_in_that_encoding_too(cli):
    cli.write("menu.sql", MENU.encode("latin1"))
    cli.write("db/V1__menu.sql", MENU.encode("latin1"))
    for source in [cli.write("all.sql", "\\i menu.sql\n"), "db"]:
        assert (
            "entrée"
            in cli("transform", source, "--source-vendor", "postgres", "--to", "sql", "--encoding", "latin1").stdout
        )
    empty = cli.write("old.sql", "CREATE TABLE menu (id integer NOT NULL);")
    assert "entrée" in cli("migration", empty, "menu.sql", "--vendor", "postgres", "--encoding", "latin1").stdout


def test_the_gate_reads_commits_and_estates_in_that_encoding(cli):
    cli.write("db/menu.sql", MENU.encode("latin1"))
    for command in (
        ["init", "-q"],
        ["add", "."],
        ["-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "-qm", "Start"],
    ):
        subprocess.run(["git", *command], cwd=cli.folder, check=True)
    assert cli("import", "schema", "db", "--encoding", "latin1").status == 0
    cli.write("db/menu.sql", "CREATE TABLE menu (id integer NOT NULL);")
    cli.write("coremodels.yaml", "estates:\n  schema:\n    encoding: latin1\n    artifacts: {schema: db}\n")
    for run in cli("diff", "--against", "HEAD", "db", "--encoding", "latin1"), cli("audit"):
        assert run.status == 1 and "entrée" in run.stdout
    cli.write("db/menu.sql", MENU.encode("latin1"))
    assert cli("audit").status == 0


@pytest.mark.parametrize("options", [[], ["--encoding", "windows-1252"]])
@pytest.mark.parametrize(
    "dump", [ROWS, b"CREATE TABLE icon (image text);\nCOPY icon (image) FROM stdin;\n\xe9\x81'\n\\.\n"]
)
def test_binary_rows_do_no_harm(cli, dump, options):
    run = cli(
        "transform", cli.write("dump", dump + b"CREATE TABLE theme (accent int);\n"), "--to", "jsonschema", *options
    )
    assert run.status == 0 and "image" in run.stdout and "accent" in run.stdout


def test_a_bad_byte_after_binary_rows_is_located(cli):
    run = cli("transform", cli.write("dump.sql", ROWS + b"CREATE TABLE `th\xe8me` (accent int);\n"), "--to", "avro")
    assert run.status == 2 and "dump.sql:3:17" in run.stderr and "--encoding" in run.stderr


def test_comments_in_an_avro_schema_change_nothing(cli):
    plain = json.dumps(avro_record("Reading", celsius="double") | {"doc": 'See \\" https://example.org /* b */'})
    commented = "/* The licence's \"terms */\n" + plain.replace("[", "[ // one a minute\r\n") + "// é"
    assert cli.convert("avro", commented, "jsonschema").schema == cli.convert("avro", plain, "jsonschema").schema
    assert json.loads(cli("transform", "-", "--to", "avro", stdin=commented).stdout) == json.loads(plain)
    run = cli("transform", cli.write("open.avsc", plain + "\n /* never"), "--to", "avro")
    assert run.status == 2 and "open.avsc:2:2" in run.stderr


@pytest.mark.parametrize("attribute, text", [("&lost;", ""), ("", "&lost;"), ("&far;", ""), ("", "&far;")])
def test_an_entity_that_only_an_unread_dtd_declares_is_refused(cli, attribute, text):
    run = cli("transform", cli.write("a.rdf", ONTOLOGY.format(attribute, text)), "--to", "owl")
    assert run.status == 2 and "a.rdf:3:" in run.stderr and "&lost;" in run.stderr


def test_declared_entities_are_read_beside_an_unread_dtd(cli):
    assert (
        "north & south"
        in cli(
            "transform", cli.write("a.rdf", ONTOLOGY.format("&yard;&#47;", "&yard; &amp; south")), "--to", "owl"
        ).stdout
    )
