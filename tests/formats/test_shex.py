"""ShEx, in its compact syntax."""

import json

import pytest
from support.generate import Generator
from support.graphs import BASE, definitions, parse_shex, refusal, unvisited_address, with_prefixes
from support.oracles import validator
from support.product import proto, record

SHOP = with_prefixes("""
start = @:Order
ABSTRACT :Entity { :id xsd:string /^[A-Z]+$/ MAXLENGTH 4 // rdfs:comment "Its number." }
:Order EXTENDS @:Entity CLOSED {
  a [schema:Order] ;
  :line @:Line {1,2} ;
  :state [:open :shut] ? ;  # How far it has come
  ( :card xsd:string | :iban xsd:string ) ;
  :note xsd:string OR xsd:integer *
}
:Line { :count xsd:int MININCLUSIVE 1 ; :size [1 2 3] ? }
""")
ORDER = {"id": "AB", "line": [{"count": 1}], "card": "1"}
UNCOMMON = [
    ":S EXTRA a { a [:A :B] ; ^:owner @:S * ; :p . {0} }",
    ':S { :p [:a~ - :ab - :ac~] ; :q [@en @fr~] ; :r [. - "x"] ; :s ["a"@en 1.0 true "1"^^:unit] }',
    ":S { $:pair ( :a . ; :b . ) {2,3} } :T { &:pair ; :c IRI @:S }",
    ":S NOT @:T OR ( @:T AND NONLITERAL ) :T { :p { :q BNODE } + } :U EXTERNAL",
    ':S { :p xsd:decimal TOTALDIGITS 5 FRACTIONDIGITS 2 ; :q LITERAL /a\\/b\\u0041/i LENGTH 3 // :unit "m" %:log{ \\% x %} }',
    "start = { :p xsd:positiveInteger | :q . ; :r . } _:b { :p @_:b ? }",
]


def ask(cli, source, content, *options):
    return cli.convert(source, content, "shex", *options)


def parts(value):
    if isinstance(value, dict):
        yield value
    for inner in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from parts(inner)


@pytest.mark.parametrize(
    "change, fits",
    [({}, True), ({"state": "open", "note": ["a", 1]}, True), ({"id": "ab"}, False), ({"id": "ABCDE"}, False), ({"line": []}, False),
     ({"line": [{"count": 1}] * 3}, False), ({"line": [{"count": 0}]}, False), ({"line": [{"count": 1, "size": 4}]}, False),
     ({"state": "lost"}, False), ({"iban": "2"}, False), ({"note": [True]}, False), ({"other": 1}, False)],
)  # fmt: skip
def test_shapes_are_read_with_their_constraints(cli, change, fits):
    assert validator(cli.convert("shex", SHOP, "jsonschema").schema).is_valid(ORDER | change) == fits


def test_predicates_classes_annotations_and_comments_give_meaning(cli):
    order = cli.convert("shex", SHOP, "jsonschema").schema
    assert order["x-maps-to"] == {"schema": "https://schema.org/Order"}
    assert list(order["properties"]["id"]["x-maps-to"].values()) == ["https://example.org/t/id"]
    assert [order["properties"][name]["description"] for name in ("id", "state")] == ["Its number.", "How far it has come"]


def test_predicates_of_one_name_stay_apart(cli):
    text = with_prefixes(":S { :name xsd:string ; schema:name xsd:integer ; :part @:S ; :part @:T ; ^:part . } :T {}")
    assert list(definitions(cli, "shex", text, "--root", "S")["S"]["properties"]) == ["name", "schema_name", "part_S", "part_T", "inverse_part"]


def test_a_stem_is_no_enum(cli):
    result = cli.convert("shex", with_prefixes(":S { :p [:a :b~] }"), "jsonschema")
    assert "enum" not in json.dumps(result.schema) and result.codes("S.p") == ["edge-value", "constraint-dropped"]


def test_a_schema_comes_back_as_it_was(cli):
    texts = [SHOP, *map(with_prefixes, UNCOMMON)]
    results = [ask(cli, "shex", text) for text in texts]
    assert [result.ledger for result in results] == [[]] * len(texts)
    assert parse_shex([result.schema for result in results]) == parse_shex(texts)


def test_how_a_file_is_saved_or_typed_makes_no_difference(cli):
    typed = SHOP.replace("CLOSED", "closed").replace("PREFIX", "prefix").replace("  :line", "\u00a0\t:line").replace("\n", "\r\n")
    assert ask(cli, "shex", "\ufeff" + typed).schema == ask(cli, "shex", SHOP).schema


def test_imports_are_found_beside_the_file_and_may_form_a_cycle(cli):
    cli.write("lib/line.shex", with_prefixes("IMPORT <../input> :Line { :count xsd:int ; :of @:Order ? }"))
    text = with_prefixes("IMPORT <lib/line> :Order { :line @:Line }")
    assert list(definitions(cli, "shex", text, "--root", "Order")["Line"]["properties"]) == ["count", "of"]
    assert "IMPORT <lib/line>" in ask(cli, "shex", text).schema


def test_no_import_is_fetched(cli):
    with unvisited_address() as address:
        result = cli.convert("shex", with_prefixes(f"IMPORT <{address}line> :Order {{ :line @:Line }}"), "jsonschema")
    assert result.codes("imports") == ["import-dropped"] and result.codes("Order.line") == ["type-unresolved"]


def test_a_record_is_a_closed_shape(cli):
    tags = {"type": "array", "items": {"enum": ["a", "b"]}, "minItems": 1, "maxItems": 3, "uniqueItems": True}
    result = ask(cli, "jsonschema", record("T", ["tags"], id={"type": "string", "pattern": "^\\d/$"}, tags=tags))
    shape = parse_shex([result.schema])[0]["shapes"][0]["shapeExpr"]
    id_, tags = shape["expression"]["expressions"]
    assert shape["closed"] and result.ledger == []
    assert (id_["predicate"], id_["min"], id_["max"], id_["valueExpr"]["pattern"]) == (BASE + "id", 0, 1, "^[0-9]/$")
    assert (tags["min"], tags["max"], tags["valueExpr"]["values"]) == (1, 3, [{"value": "a"}, {"value": "b"}])


def test_a_oneof_is_a_choice_and_a_map_a_set_of_entries(cli):
    result = ask(cli, "protobuf", proto("message M { oneof pay { string card = 1; string iban = 2; } map<string, int32> stock = 3; }"))
    assert "reshaped" in result.codes("M.stock")
    check = validator(cli.convert("shex", result.schema, "jsonschema", "--root", "M").schema)
    assert check.is_valid({"card": "1", "stock": [{"key": "a", "value": 1}]}) and not check.is_valid({"card": "1", "iban": "2"})


def test_an_unnamed_type_that_heirs_copy_gets_a_label(cli):
    text = """{id: "https://example.org/t", name: t, imports: ["linkml:types"], default_range: string, classes: {
      Note: {attributes: {tag: {key: true}, text: {}, notes: {range: Note, multivalued: true, inlined: true}}}}}"""
    assert parse_shex([ask(cli, "linkml", text).schema])[0]["shapes"]


def test_generated_schemas_parse_define_each_shape_and_read_back(cli):
    texts = [ask(cli, "jsonschema", Generator(seed).document()).schema for seed in range(20)]
    parsed = parse_shex(texts)
    for schema in parsed:
        used = {part["valueExpr"] for part in parts(schema) if isinstance(part.get("valueExpr"), str)}
        assert used <= {shape["id"] for shape in schema["shapes"]}
    assert parse_shex([ask(cli, "shex", text).schema for text in texts]) == parsed


@pytest.mark.parametrize(
    "body, place, cause",
    [
        (":S { :a . :b . }", "2:11", "Expected ';' or '}'"),
        (":S { foaf:name . }", "2:6", "PREFIX foaf: <http://xmlns.com/foaf/0.1/>"),
        (":S {} :S {}", "2:7", "defined twice"),
        (':S { :a ["open }', "2:10", "not closed"),
        (":S { :a xsd:string MININCLUSIVE 1 }", "2:20", "numeric datatype"),
        (':S { :a [:b~ - "c"] }', "2:16", "all IRIs"),
        (":S { $:e ( :a . ; &:e ) }", "2:19", "includes itself"),
        (":S " + "{ :p " * 5000, "2:", "limit of 1000 levels"),
    ],
    ids=lambda value: value[-12:],
)
def test_a_malformed_schema(cli, body, place, cause):
    message = refusal(cli, "bad.shex", with_prefixes(body))
    assert message.startswith(f"bad.shex:{place}") and cause in message


def test_shexj_is_refused_by_name(cli):
    assert "ShExJ" in refusal(cli, "a.shex", {"type": "Schema", "shapes": []})


def test_inclusions_multiply_only_so_far(cli):
    body = ":S0 { $:e0 :p . }" + "".join(f" :S{n + 1} {{ $:e{n + 1} ( &:e{n} ; &:e{n} ) }}" for n in range(40))
    assert "2000000 nodes" in refusal(cli, "a.shex", with_prefixes(":Top { &:e40 } " + body))


def test_shapes_that_hold_each_other_in_place_let_a_validator_end(cli):
    shapes = with_prefixes("""start = @:Agent
        :Agent { :name xsd:string } AND (@:Person OR @:Group)
        :Person { :age xsd:integer } AND @:Agent
        :Group { :size xsd:integer }""")
    result = cli.convert("shex", shapes, "jsonschema")
    is_valid = validator(result.schema).is_valid
    assert is_valid({"name": "a", "age": 1}) and not is_valid({"name": "a"})
    assert "leads back to it" in json.dumps(result.ledger)
