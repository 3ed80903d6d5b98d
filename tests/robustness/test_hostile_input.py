"""What is past a limit, or no schema at all, gets a short refusal within 2 GB of memory."""

import json
import random

import pytest
from support.capped import GIGABYTE, run_capped
from support.product import proto

DEEP = 200_000
JSON_READERS = ["jsonschema", "avro", "osi-json", "jsonld", "airbyte", "airflow", "dbt", "snowflake"]
YAML_READERS = ["jsonschema", "linkml", "odcs", "osi"]
READERS = sorted({*JSON_READERS, *YAML_READERS, "protobuf", "sql", "shex", "owl", "odm"})
VENDORS = {"airbyte", "airflow", "dbt", "snowflake"}
TARGETS = ["jsonschema", "avro", "protobuf", "sql", "linkml", "odcs", "osi", "osi-json", "shex", "owl", "jsonld", "synapse"]

RDF = '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:x="http://example.org/">%s</rdf:RDF>'
ODM = '<ODM xmlns="http://www.cdisc.org/ns/odm/v1.3"><Study OID="s">%s</Study></ODM>'
ENTITIES = '<?xml version="1.0"?><!DOCTYPE d [<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{n + 1} "&e{n};&e{n};">' for n in range(40)) + "]>"
ALIASES = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))
LONG_ALIASES = "a0: &a0 [" + "x" * 100_000 + "]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(16))


def nested(opening, inside, closing):
    return opening * DEEP + inside + closing * DEEP


HOSTILE = [
    *[(reader, "empty", "input", "") for reader in READERS],
    *[(reader, "junk", "input", random.Random(1).randbytes(100_000)) for reader in READERS],
    *[(reader, "arrays", "input.json", nested("[", "", "]")) for reader in JSON_READERS],
    *[(reader, "objects", "input.json", nested('{"items":', "{}", "}")) for reader in JSON_READERS],
    *[(reader, "flow", "input.yaml", "a: " + nested("[", "", "]")) for reader in YAML_READERS],
    *[(reader, "block", "input.yaml", "a:\n" + nested("- ", "x", "")) for reader in YAML_READERS],
    *[(reader, "aliases", "input.yaml", ALIASES) for reader in YAML_READERS],
    *[(reader, "long aliases", "input.yaml", LONG_ALIASES) for reader in YAML_READERS],
    ("protobuf", "messages", "input", proto(nested("message M {", "", "}"))),
    ("protobuf", "options", "input", proto("option (o) = " + nested("{a:", "1", "}") + ";")),
    ("sql", "check", "input", f"CREATE TABLE t (a int CHECK {nested('(', 'a > 0', ')')});"),
    ("shex", "shapes", "input", "<S> " + nested("{ <p> ", ".", "}")),
    ("shex", "groups", "input", "<S> {" + nested("(", "<p> .", ")") + "}"),
    ("owl", "blank nodes", "input.ttl", "<s> <p> " + nested("[ <p> ", "1", "]") + " ."),
    ("owl", "lists", "input.ttl", "<s> <p> " + nested("(", "1", ")") + " ."),
    ("owl", "elements", "input.rdf", RDF % nested("<x:C><x:p>", "", "</x:p></x:C>")),
    ("owl", "entities", "input.rdf", ENTITIES + RDF % "<x:C><x:p>&e40;</x:p></x:C>"),
    ("odm", "elements", "input.xml", ODM % nested("<a>", "", "</a>")),
    ("odm", "entities", "input.xml", ENTITIES + ODM % "&e40;"),
    ("odm", "quotes", "input.md", nested("> ", "x", "")),
]


@pytest.mark.parametrize("reader, name, content", [(reader, name, content) for reader, _, name, content in HOSTILE], ids=[f"{case[0]}-{case[1]}" for case in HOSTILE])
def test_it_is_refused(cli, reader, name, content):
    cli.write(name, content)
    command = ["import", reader, name] if reader in VENDORS else ["transform", name, "--from", reader, "--to", "jsonschema"]
    run = run_capped(cli, *command, *(["--source-vendor", "postgres"] if reader == "sql" else []), memory=2 * GIGABYTE)
    assert (run.status, run.stdout) == (2, "")
    assert run.stderr.startswith(name) and len(run.stderr) < 1000 and "memory" not in run.stderr and "bad_alloc" not in run.stderr
    assert [path.name for path in cli.folder.iterdir()] == [name]


def doubling(use):
    types = {f"T{n}": use({"$ref": f"#/$defs/T{n + 1}"}) for n in range(40)} | {"T40": {"type": "object", "properties": {"a": {"type": "string"}}}}
    return json.dumps({"$ref": "#/$defs/T0", "$defs": types})


CHAINS = {
    "fields": doubling(lambda next_one: {"type": "object", "properties": {"left": next_one, "right": next_one}}),
    "allOf": doubling(lambda next_one: {"allOf": [next_one, next_one]}),
    "oneOf": doubling(lambda next_one: {"oneOf": [next_one, {"type": "array", "items": next_one}]}),
}


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("chain", CHAINS)
def test_forty_types_that_each_use_the_next_twice(cli, chain, target):
    run = run_capped(cli, "transform", cli.write("chain.json", CHAINS[chain]), "--to", target, "--quiet", memory=2 * GIGABYTE)
    assert (run.status == 0 and run.stdout) or (run.status == 2 and "would add more than" in run.stderr), run.stderr[:500]
