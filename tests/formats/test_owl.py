"""OWL, as Turtle and RDF/XML."""

import pytest
import yaml
from rdflib import OWL, RDFS, SKOS, Literal, URIRef
from rdflib.compare import isomorphic
from support.generate import Generator
from support.graphs import PREFIXES, XSD, T, definitions, rapper, refusal, unvisited_address, with_prefixes
from support.oracles import validator
from support.product import record

HARBOUR = with_prefixes('''
<https://example.org/t> a owl:Ontology ; owl:versionInfo "2" ; owl:imports <https://example.org/other> .
:Boat a owl:Class ; rdfs:label "Boot"@de, "Boat"@en ; rdfs:comment "Schwimmt."@de, """It floats.
Mostly."""@en ; owl:disjointWith :Port ; owl:hasKey ( :name ) ;
  rdfs:subClassOf [ a owl:Restriction ; owl:onProperty :name ; owl:cardinality 1 ] ,
    [ a owl:Restriction ; owl:onProperty :flag ; owl:hasValue "red" ] .
:Ferry a owl:Class ; rdfs:subClassOf :Boat ,
    [ a owl:Restriction ; owl:onProperty :calls ; owl:minQualifiedCardinality 2 ; owl:onClass :Port ] .
:Port a owl:Class .
:name a owl:DatatypeProperty ; rdfs:domain [ a owl:Class ; owl:unionOf ( :Boat :Port ) ] ; rdfs:range xsd:string .
:calls a owl:ObjectProperty ; rdfs:domain :Boat ; rdfs:range :Port .
:hosts a owl:ObjectProperty ; owl:inverseOf :calls .
:hull a owl:ObjectProperty, owl:FunctionalProperty ; rdfs:domain :Boat ; rdfs:range :Hull .
:Hull a owl:Class ; owl:equivalentClass [ a owl:Class ; owl:oneOf ( :wood :steel ) ] .
:draught a owl:FunctionalProperty ; rdfs:domain :Boat ; rdfs:range :Depth .
:Depth a rdfs:Datatype ; owl:onDatatype xsd:decimal ; owl:withRestrictions ( [ xsd:minExclusive 0 ] ) .
:sign a owl:FunctionalProperty ; rdfs:domain :Boat ;
  rdfs:range [ a rdfs:Datatype ; owl:onDatatype xsd:string ; owl:withRestrictions ( [ xsd:pattern "[A-Z]{4}" ] ) ] .
[] a owl:AllDifferent ; owl:distinctMembers ( :wood :steel ) .
''')


def rdf_xml(body, doctype=""):
    spaces = " ".join(f'xmlns{":" * bool(prefix)}{prefix}="{space}"' for prefix, space in PREFIXES.items())
    return f'<?xml version="1.0"?>{doctype}\n<rdf:RDF {spaces} xml:base="{T}">\n{body}</rdf:RDF>'


HARBOUR_XML = rdf_xml(
    """<owl:Class rdf:about="Boat" rdfs:label="Boat">
      <rdfs:comment xml:lang="de">Schwimmt &amp; fährt</rdfs:comment>
      <rdfs:subClassOf rdf:parseType="Resource">
        <owl:onProperty rdf:resource="name"/><owl:cardinality rdf:datatype="&xsd;int">1</owl:cardinality>
      </rdfs:subClassOf>
    </owl:Class>
    <owl:DatatypeProperty rdf:about="name"><rdfs:domain rdf:nodeID="either"/><rdfs:range rdf:resource="&xsd;string"/></owl:DatatypeProperty>
    <owl:Class rdf:nodeID="either">
      <owl:unionOf rdf:parseType="Collection"><rdf:Description rdf:about="Boat"/><owl:Class rdf:ID="Port"/></owl:unionOf>
    </owl:Class>""",
    f'<!DOCTYPE rdf:RDF [<!ENTITY xsd "{XSD}">]>',
)
FERRY = {"name": "Ada", "flag": ["red"], "calls": [{}, {}], "hull": "wood", "draught": 1.5, "sign": "ABCD"}


@pytest.mark.parametrize(
    "change, fits",
    [({}, True), ({"other": 1}, True), ({"name": ["Ada"]}, False), ({"calls": [{}]}, False), ({"hull": "glass"}, False),
     ({"draught": 0}, False), ({"sign": "ABCDE"}, False), ({"flag": []}, False)],
)  # fmt: skip
def test_axioms_are_read_as_constraints(cli, change, fits):
    assert validator(cli.convert("owl", HARBOUR, "jsonschema", "--root", "Ferry").schema).is_valid(FERRY | change) == fits


def test_what_is_not_read_is_reported_where_it_stands(cli):
    result = cli.convert("owl", HARBOUR, "linkml")
    lines = {record["line"]: record["code"] for record in result.ledger if "hasValue" in record["explanation"]}
    assert lines == {7: "constraint-dropped"}
    assert "import-dropped" in result.codes() and any("disjointWith" in record["explanation"] for record in result.ledger)


def test_english_comes_first_among_languages(cli):
    assert yaml.safe_load(cli.convert("owl", HARBOUR, "linkml").schema)["classes"]["Boat"]["description"] == "It floats.\nMostly."


def test_a_union_of_domains_and_an_inverse_give_fields(cli):
    port = definitions(cli, "owl", HARBOUR, "--root", "Port")["Port"]["properties"]
    assert list(port) == ["name", "hosts"] and port["hosts"]["items"] == {"$ref": "#/$defs/Boat"}


@pytest.mark.parametrize("text, syntax", [(HARBOUR, "turtle"), (HARBOUR_XML, "rdfxml")], ids=["turtle", "xml"])
def test_an_ontology_comes_back_as_the_same_graph(cli, text, syntax):
    result = cli.convert("owl", text, "owl")
    assert isomorphic(rapper(result.schema), rapper(text, syntax)) and result.ledger == []


def test_n_triples_are_read(cli):
    assert set(definitions(cli, "owl", rapper(HARBOUR).serialize(format="nt"), "--root", "Ferry")["Ferry"]["properties"]) == set(FERRY)


@pytest.mark.parametrize(
    "text, saved",
    [(HARBOUR, b"\xef\xbb\xbf" + HARBOUR.replace("\n", "\r\n").encode()), (HARBOUR_XML, HARBOUR_XML.encode("utf-16")),
     (HARBOUR_XML, HARBOUR_XML.replace("?>", " encoding='ISO-8859-1'?>").encode("latin-1"))],
    ids=["crlf", "utf-16", "latin-1"],
)  # fmt: skip
def test_how_a_file_is_saved_makes_no_difference(cli, text, saved):
    assert cli.convert("owl", saved, "owl").schema == cli.convert("owl", text, "owl").schema


def test_an_undeclared_property_is_a_field_and_a_foreign_parent_a_stub(cli):
    text = with_prefixes(""":Boat a rdfs:Class ; rdfs:subClassOf <https://example.org/other/Vessel> . :Port a rdfs:Class .
      :home a rdf:Property ; rdfs:domain :Boat ; rdfs:range :Port . :draught rdfs:domain :Boat ; rdfs:range xsd:decimal .""")
    classes = yaml.safe_load(cli.convert("owl", text, "linkml").schema)["classes"]
    assert {name: slot["range"] for name, slot in classes["Boat"]["attributes"].items()} == {"home": "Port", "draught": "decimal"}
    assert classes["Boat"]["is_a"] == "Vessel" and "Vessel" in classes


def test_a_cycle_of_subclasses_is_cut_and_reported(cli):
    result = cli.convert("owl", with_prefixes(":A rdfs:subClassOf :B . :B rdfs:subClassOf :A . :p rdfs:domain :B ."), "jsonschema", "--root", "A")
    assert list(result.schema["properties"]) == ["p"] and any("subClassOf" in record["explanation"] for record in result.ledger)


def test_serial_numbers_are_named_by_their_labels_and_a_scheme_is_an_enum(cli):
    text = with_prefixes(""":X_0000001 a owl:Class ; rdfs:label "Cell" . :X_0000002 rdfs:label "part of" ; rdfs:domain :X_0000001 ; rdfs:range :Organ .
      :Organ a skos:ConceptScheme . :lung skos:inScheme :Organ . :skin skos:inScheme :Organ .""")
    types = definitions(cli, "owl", text)
    assert list(types["Cell"]["properties"]) == ["part of"] and types["Organ"]["enum"] == ["lung", "skin"]


def test_a_record_is_a_class_with_restrictions(cli):
    tags = {"type": "array", "items": {"type": "string"}, "maxItems": 3, "uniqueItems": True}
    graph = rapper(cli.convert("jsonschema", record("t", ["id"], id={"type": "integer", "minimum": 3}, tags=tags), "owl").schema)
    limits = {(graph.value(node, OWL.onProperty), word, int(count))
              for word in (OWL.cardinality, OWL.maxCardinality) for node, count in graph.subject_objects(word)}  # fmt: skip
    assert limits == {(T.id, OWL.cardinality, 1), (T.tags, OWL.maxCardinality, 3)}
    assert graph.value(T.tags, RDFS.range) == XSD.string and (None, XSD.minInclusive, Literal(3)) in graph


def test_any_name_and_text_reads_back(cli):
    text = 'a """ b\\\r\n> . # \x01'
    fields = {name: {"type": "string", "title": "Title", "description": text} for name in ["repo:id", "repo_id", "a b", "名前", "", "a%20b"]}
    output = cli.convert("jsonschema", record("t", **fields), "owl").schema
    assert {str(comment) for comment in rapper(output).objects(None, RDFS.comment)} == {text}
    assert list(definitions(cli, "owl", output)["t"]["properties"]) == list(fields)


def test_a_renamed_property_moves_only_within_its_own_namespace(cli):
    text = with_prefixes(":nick rdfs:domain :Person . schema:name rdfs:domain :Person .")
    renames = [{"sourceElementIds": [f"Person.{old}"], "targetElementIds": [f"Person.{new}"]} for old, new in [("nick", "alias"), ("name", "full")]]
    output = cli.convert("owl", text, "owl", "--guide", cli.write("guide.json", {"fieldMappings": renames})).schema
    assert {(T.alias, SKOS.exactMatch, T.nick), (URIRef("https://schema.org/name"), SKOS.notation, Literal("full"))} <= set(rapper(output))
    assert list(definitions(cli, "owl", output)["Person"]["properties"]) == ["alias", "full"]


@pytest.mark.parametrize("seed", range(25))
def test_a_generated_schema_gives_turtle_that_comes_back(cli, seed):
    output = cli.convert("jsonschema", Generator(seed).document(), "owl").schema
    again = cli.convert("owl", output, "owl")
    assert len(rapper(again.schema)) == len(rapper(output)) > 0 and again.ledger == []


@pytest.mark.parametrize(
    "text, place, cause",
    [
        (with_prefixes(":a :b :c\n:d :e :f ."), "3:", "not valid Turtle"),
        (with_prefixes(":a foaf:name 1 ."), "2:4", "@prefix foaf: <http://xmlns.com/foaf/0.1/>"),
        (with_prefixes(':a :b """open'), "2:", "end of file"),
        (rdf_xml("<owl:Class>"), "3:", "not valid XML"),
        (rdf_xml("<owl:Class><rdfs:subClassOf><Boat/><Port/></rdfs:subClassOf></owl:Class>"), "3:36", "more than one node"),
        ('<Ontology xmlns="http://www.w3.org/2002/07/owl#"/>', "1:1", "OWL/XML"),
        ("Prefix(:=<https://example.org/>)", "1:1", "functional syntax"),
        ('{"@graph": []}', "1:1", "--from jsonld"),
        ("\n", "1:1", "empty"),
    ],
    ids=lambda value: value[-12:],
)
def test_a_malformed_file(cli, text, place, cause):
    message = refusal(cli, "bad.owl", text)
    assert message.startswith(f"bad.owl:{place}") and cause in message


@pytest.mark.parametrize("level", ["[ :p ", "( ", "( () ", "( [] ", "[ rdf:rest () ; :p ", "[ :p ( "])
def test_deep_nesting_is_refused(cli, level):
    assert "limit of 1000 levels" in refusal(cli, "deep.ttl", with_prefixes(":a :p " + level * 100_000))


def test_many_lists_and_nodes_side_by_side_are_no_nesting(cli):
    text = with_prefixes(":a :p " + "( [ :q ( 1 ) ] () [] ( 2 3 ) ), " * 1100 + "0 .")
    assert cli.convert("owl", text, "jsonschema").paths("annotation-dropped") == ["$"]


def test_nothing_is_fetched(cli):
    with unvisited_address() as address:
        text = rdf_xml(f'<owl:Ontology rdf:about=""><owl:imports rdf:resource="{address}"/></owl:Ontology>', f'<!DOCTYPE rdf:RDF SYSTEM "{address}">')
        assert "import-dropped" in cli.convert("owl", text, "jsonschema").codes()


def test_an_external_entity_is_not_opened(cli):
    cli.write("private.txt", "hidden words")
    doctype = f'<!DOCTYPE rdf:RDF [<!ENTITY e SYSTEM "{cli.folder}/private.txt">]>'
    message = refusal(cli, "a.rdf", rdf_xml('<owl:Class rdf:about="A"><rdfs:comment>&e;</rdfs:comment></owl:Class>', doctype))
    assert message.startswith("a.rdf:3:40") and "external entity is never opened" in message


def test_entities_expand_only_so_far(cli):
    entities = '<!ENTITY e0 "text">' + "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(12))
    assert "amplification" in refusal(cli, "a.rdf", rdf_xml('<owl:Class rdfs:label="&e12;"/>', f"<!DOCTYPE rdf:RDF [{entities}]>"))
