"""The tools of RDF and ShEx. None of them may load anything."""

import contextlib
import json
import os
import socket
import subprocess

import pytest
import rdflib
from pyld import jsonld

from . import outside

BASE = "https://base.example/"
PREFIXES = {
    "": "https://example.org/t/",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "schema": "https://schema.org/",
}
T, XSD, SDO = (rdflib.Namespace(PREFIXES[prefix]) for prefix in ("", "xsd", "schema"))
SHEX_PARSER = """
const parser = require("@shexjs/parser");
const texts = JSON.parse(require("fs").readFileSync(0, "utf8"));
console.log(JSON.stringify(texts.map((text) => parser.construct(process.argv[1]).parse(text))));
"""


def with_prefixes(body):
    """Turtle and ShExC share the directive. The body starts on line 2."""
    return " ".join(f"PREFIX {prefix}: <{space}>" for prefix, space in PREFIXES.items()) + "\n" + body


def rapper(text, syntax="turtle"):
    command = ["rapper", "-q", "-f", "noNet", "-i", syntax, "-o", "ntriples", "-", BASE]
    done = subprocess.run(command, input=text.encode(), capture_output=True)
    assert done.returncode == 0, done.stderr.decode() + text
    return rdflib.Graph().parse(data=done.stdout, format="nt")


def _no_loader(address, options=None):
    raise AssertionError(f"{address} would be fetched")


def linked_data(document):
    """The triples of all the document's graphs, by PyLD."""
    dataset = jsonld.to_rdf(document, {"base": BASE, "documentLoader": _no_loader})
    graph = rdflib.Graph()

    def term(node):
        if node["type"] != "literal":
            return rdflib.URIRef(node["value"]) if node["type"] == "IRI" else rdflib.BNode(node["value"][2:])
        is_plain = "language" in node or node["datatype"] == str(rdflib.XSD.string)
        return rdflib.Literal(node["value"], lang=node.get("language"), datatype=None if is_plain else node["datatype"])

    for triple in (triple for triples in dataset.values() for triple in triples):
        graph.add((term(triple["subject"]), term(triple["predicate"]), term(triple["object"])))
    return graph


def parse_shex(texts):
    """Each text as ShExJ, in one run of shex.js."""
    environment = os.environ | {"NODE_PATH": str(outside.folder("COREMODELS_NODE_MODULES"))}
    done = subprocess.run(["node", "-e", SHEX_PARSER, BASE], input=json.dumps(texts), capture_output=True, text=True, env=environment)
    assert done.returncode == 0, done.stderr[-1500:]
    return json.loads(done.stdout)


def refusal(cli, name, content, *options):
    """The first line of the error for a file that is no valid input."""
    run = cli("transform", cli.write(name, content), "--to", "jsonschema", *options)
    assert (run.status, run.stdout) == (2, ""), run.stderr
    return run.stderr.splitlines()[0]


def definitions(cli, source, content, *options):
    """Each type as JSON Schema has it, the root among them."""
    schema = cli.convert(source, content, "jsonschema", *options).schema
    return {schema["title"]: schema} | schema.get("$defs", {})


@contextlib.contextmanager
def unvisited_address():
    """An address on this machine, to which nothing may connect."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        yield f"http://127.0.0.1:{server.getsockname()[1]}/"
        with pytest.raises(BlockingIOError):
            server.accept()
