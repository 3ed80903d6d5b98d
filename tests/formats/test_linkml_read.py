"""LinkML as a source."""

import re

import pytest
import yaml
from support.oracles import compile_proto, parse_avro, validator

HEADER = """id: https://example.org/t
name: t
prefixes: {linkml: "https://w3id.org/linkml/", t: "https://example.org/t/"}
default_prefix: t
imports: [linkml:types]
"""


def convert(cli, body, target="jsonschema", *options):
    return cli.convert("linkml", HEADER + body, target, *options)


def accepted(cli, body, root, *instances):
    check = validator(convert(cli, body, "jsonschema", "--root", root).schema)
    return [check.is_valid(instance) for instance in instances]


def properties(cli, body, root):
    return convert(cli, body, "jsonschema", "--root", root).schema["properties"]


def test_enum_values_that_yaml_1_1_would_rewrite_stay_text(cli):
    body = """
classes: {Lamp: {attributes: {state: {range: State}}}}
enums:
  State:
    permissible_values:
      NO:
      on:
      007:
      1.10:
      null:
"""
    values = ["NO", "on", "007", "1.10", "null"]
    assert convert(cli, body).schema["$defs"]["State"]["enum"] == values
    assert "IN ('NO', 'on', '007', '1.10', 'null')" in convert(cli, body, "postgres").schema
    assert list(yaml.safe_load(convert(cli, body, "linkml").schema)["enums"]["State"]["permissible_values"]) == values
    state = yaml.safe_load(convert(cli, body, "odcs").schema)["schema"][0]["properties"][0]
    assert state["quality"][0]["arguments"]["validValues"] == values
    assert convert(cli, body, "synapse").schema["properties"]["state"]["enum"] == values


def test_the_default_range_is_no_branch_of_a_union(cli):
    body = "default_range: string\nclasses: {Gauge: {attributes: {v: {any_of: [{range: integer}, {range: boolean}]}}}}"
    assert accepted(cli, body, "Gauge", {"v": 3}, {"v": True}, {"v": "x"}) == [True, True, False]
    assert convert(cli, body, "postgres").codes("Gauge.v")


def test_a_slot_with_no_range_has_the_default_and_else_is_text(cli):
    body = "classes: {Memo: {attributes: {text: {}}}}\n"
    assert properties(cli, body, "Memo") == {"text": {"type": "string"}}
    assert properties(cli, body + "default_range: integer", "Memo") == {"text": {"type": "integer"}}


def test_an_attribute_inherits_from_its_parent_slot_but_not_its_description(cli):
    body = "slots: {marks: {multivalued: true, range: integer, description: d}}\nclasses: {Crate: {attributes: {codes: {is_a: marks}}}}"
    assert properties(cli, body, "Crate") == {"codes": {"type": "array", "items": {"type": "integer"}}}


USAGES = """
slots: {code: {}, size: {range: integer, minimum_value: 2, maximum_value: 50}}
classes:
  Base: {slots: [code, size], slot_usage: {code: {pattern: "^P"}}}
  MixA: {mixin: true, slots: [code], slot_usage: {code: {pattern: "^A"}}}
  MixB: {mixin: true, slots: [code], slot_usage: {code: {pattern: "^B"}}}
  One: {is_a: Base, mixins: MixA}
  Two: {is_a: Base, mixins: [MixA, MixB]}
  Small: {is_a: Base, slot_usage: {size: {minimum_value: 0, maximum_value: 1_0, required: yes}}}
  Other: {slots: [code]}
"""


@pytest.mark.parametrize("name, pattern", [("One", "^A"), ("Two", "^A"), ("Small", "^P"), ("Other", None)])
def test_mixins_rank_in_order_and_above_the_parent(cli, name, pattern):
    assert properties(cli, USAGES, name)["code"].get("pattern") == pattern


def test_a_usage_only_tightens_bounds(cli):
    assert accepted(cli, USAGES, "Small", {}, {"size": 1}, {"size": 2}, {"size": 10}, {"size": 11}) == [False, False, True, True, False]


def test_a_class_has_the_slots_of_its_mixins_parent(cli):
    body = """
classes:
  Dated: {mixin: true, attributes: {created: {range: datetime}}}
  Edited: {mixin: true, is_a: Dated, attributes: {editor: {}}}
  Tagged: {apply_to: Page, attributes: {tag: {}}}
  Page: {mixins: [Edited]}
"""
    assert set(properties(cli, body, "Page")) == {"created", "editor", "tag"}


def test_an_heir_declares_only_what_it_changes(cli):
    operations = convert(cli, USAGES).plan["operations"]
    elements = {operation["sourceElementIds"][0] for operation in operations if operation["kind"] == "ElementMapping"}
    assert {name for name in elements if name.startswith(("Small", "One"))} == {"SmallSize", "OneCode"}


DOOR = """
classes:
  Door: {attributes: {id: {identifier: true}, state: {range: State}, width: {range: integer}}}
enums:
  State: {permissible_values: {ajar: {meaning: "t:Ajar"}, shut: {meaning: "t:Shut"}}}
  Size: {permissible_values: {small: {}, "extra large": {}}}
"""


def test_protobuf_compiles_and_a_renamed_value_is_reported(cli):
    result = convert(cli, DOOR, "protobuf")
    assert "EXTRA_LARGE" in compile_proto(result.schema).upper()
    assert "Size.extra large" in result.paths("name-changed")


def test_shex_has_the_meanings_of_an_enum_as_a_value_set(cli):
    text = convert(cli, DOOR, "shex").schema
    assert text.startswith("BASE <https://example.org/t/>") and "@<State>" in text
    assert "<State> [ <Ajar> <Shut> ]" in " ".join(re.sub(r"# .*", "", text).split())


def test_attributes_of_one_name_in_two_classes_stay_apart(cli):
    body = """
classes:
  Bill: {attributes: {total: {range: decimal, slot_uri: "t:amount"}}}
  Poll: {attributes: {total: {range: integer, multivalued: true, slot_uri: "t:count"}}}
"""
    bill, poll = (properties(cli, body, name)["total"] for name in ("Bill", "Poll"))
    assert (bill["type"], bill["x-maps-to"]) == ("number", {"t": "https://example.org/t/amount"})
    assert (poll["items"], poll["x-maps-to"]) == ({"type": "integer"}, {"t": "https://example.org/t/count"})
    for target in "owl", "jsonld":
        output = convert(cli, body, target).schema
        amount, count = (cli.convert(target, output, "jsonschema", "--root", name).schema["properties"] for name in ("Bill", "Poll"))
        assert all(word in str(amount) for word in ("number", "t/amount")) and all(word in str(count) for word in ("integer", "t/count"))


def test_an_exact_match_is_not_taken_for_the_slots_own_iri(cli):
    body = "classes: {Bill: {attributes: {total: {exact_mappings: [skos:note]}}}}"
    assert list(properties(cli, body, "Bill")["total"]["x-maps-to"].values()) == [
        "https://example.org/t/total",
        "http://www.w3.org/2004/02/skos/core#note",
    ]


def test_imports_are_found_beside_the_file_that_names_them(cli):
    main = HEADER.replace("linkml:types", "linkml:types, lib/a") + "classes: {Top: {is_a: Mid}}"
    cli.write("deep/lib/a.yaml", "id: a\nimports: [b]\nclasses: {Mid: {is_a: Low}, Idle: {}}")
    cli.write("deep/lib/b.yaml", """
id: b
imports: [a, ../main]
prefixes: {geo: "https://example.org/geo/"}
classes: {Low: {attributes: {lat: {range: float, slot_uri: "geo:lat"}}}}
""")  # fmt: skip
    result = cli("transform", cli.write("deep/main.yaml", main), "--to", "jsonschema", "--format", "json").json
    assert result["schema"]["properties"]["lat"]["x-maps-to"] == {"geo": "https://example.org/geo/lat"}
    assert "Idle" not in str(result) and "import" not in str(result["lossiness"])

    alone = cli.convert("linkml", main, "jsonschema")
    assert [(record["code"], "'lib/a'" in record["explanation"]) for record in alone.ledger if record["path"] == "imports"] == [
        ("import-dropped", True)
    ]
    assert alone.codes("Top") == ["type-unresolved"]


def test_a_file_that_only_gathers_imports_has_all_of_them(cli):
    cli.write("part.yaml", "id: part\nclasses: {A: {}, B: {}}")
    assert len(cli.convert("linkml", "id: all\nimports: [part]", "avro").schema) == 2


def test_a_reference_is_a_foreign_key_of_the_identifiers_type(cli, postgres):
    body = """
classes:
  Thing: {abstract: true}
  Rack: {is_a: Thing, attributes: {code: {identifier: true, range: integer}}}
  Tool: {is_a: Thing, attributes: {rack: {range: Rack}}}
"""
    postgres.load(convert(cli, body, "postgres").schema + 'INSERT INTO "Rack" VALUES (1);')
    assert [postgres.accepts("Tool", rack=rack) for rack in (1, 2)] == [True, False]


def test_a_unique_key_over_a_nested_record_is_on_its_column(cli, postgres):
    body = """
classes:
  Post:
    attributes: {author: {range: Author}, links: {range: Link, multivalued: true}}
    unique_keys: {a: {unique_key_slots: [author]}, b: {unique_key_slots: [links]}}
  Author: {attributes: {nick: {}}}
  Link: {attributes: {url: {}}}
"""
    result = convert(cli, body, "postgres")
    postgres.load(result.schema)
    assert 'UNIQUE ("author_id")' in result.schema and result.codes("Post").count("key-dropped") == 1
    result = convert(cli, body, "osi-json")
    assert result.schema["semantic_model"][0]["datasets"][0]["unique_keys"] == [["author_id"]] and "key-dropped" in result.codes("Post")


INLINING = """
classes:
  Pet: {attributes: {id: {identifier: true}, age: {range: integer}, kind: {}}}
  Home:
    attributes:
      named: {range: Pet, multivalued: true}
      listed: {range: Pet, multivalued: true, inlined_as_list: true}
      keyed: {range: Pet, multivalued: true, inlined: true}
"""


@pytest.mark.parametrize("slot, fitting", [("named", 0), ("listed", 1), ("keyed", 2)])
def test_objects_are_named_listed_or_keyed(cli, slot, fitting):
    forms = [["rex"], [{"id": "rex", "age": 3}], {"rex": {"age": 3}}]
    assert accepted(cli, INLINING, "Home", *({slot: form} for form in forms)) == [at == fitting for at in range(3)]


def test_enums_inherit_include_and_subtract(cli):
    body = """
enums:
  Warm: {permissible_values: [red, orange]}
  Paint: {inherits: [Warm], include: [{permissible_values: {teal: }}], minus: {permissible_values: [orange]}, permissible_values: {grey: dull}}
  Cell: {reachable_from: {source_nodes: ["CL:1"]}, permissible_values: {neuron: }}
"""
    assert convert(cli, body, "jsonschema", "--root", "Paint").schema["enum"] == ["red", "teal", "grey"]
    cell = convert(cli, body, "jsonschema", "--root", "Cell")
    assert "enum" not in cell.schema and "constraint-dropped" in cell.codes("Cell")


def test_types_chain_to_a_builtin_and_keep_each_links_constraints(cli):
    body = """
settings: {digit: "[0-9]"}
types:
  Count: {typeof: integer, minimum_value: 0}
  Dozen: {typeof: Count, maximum_value: 12}
  Short: {uri: "xsd:short", base: int}
  Pin: {typeof: string, structured_pattern: {syntax: "{digit}{4}", interpolated: true}}
classes: {Box: {attributes: {eggs: {range: Dozen}, mass: {range: Short}, pin: {range: Pin}}}}
"""
    good, bad = [{"eggs": 12}, {"mass": -5}, {"pin": "1234"}], [{"eggs": -1}, {"eggs": 13}, {"mass": 40_000}, {"pin": "12345"}]
    assert accepted(cli, body, "Box", *good, *bad) == [True] * 3 + [False] * 4


def test_defaults_take_the_slots_type(cli):
    body = """
classes:
  Job:
    attributes:
      tries: {range: integer, ifabsent: int(3)}
      label: {ifabsent: "string(a (b))"}
      fast: {range: boolean, ifabsent: "True"}
      state: {range: State, ifabsent: State(idle)}
      kind: {ifabsent: class_curie}
enums: {State: {permissible_values: {idle: , busy: }}}
"""
    result = convert(cli, body)
    assert [slot.get("default") for slot in result.schema["properties"].values()] == [3, "a (b)", True, "idle", None]
    assert result.codes("Job.kind") == ["annotation-dropped"]


def test_a_slot_that_no_class_uses_is_reported(cli):
    result = convert(cli, "slots: {a: {}, spare: {}}\nclasses: {T: {slots: [a]}}", "avro")
    parse_avro(result.schema)
    assert result.paths("field-dropped") == ["slots.spare"]


def test_an_undefined_range_is_any_value_and_reported(cli):
    result = convert(cli, "classes: {Pet: {attributes: {mate: {range: Pte}}}}")
    assert [record["explanation"].endswith("Did you mean 'Pet'?") for record in result.ledger if record["path"] == "Pet.mate"] == [True]


def test_a_definition_that_is_bare_text_is_passed_over_and_reported(cli):
    result = convert(cli, "classes: {Pet: {attributes: {age: integer}}}")
    assert result.schema["properties"] == {"age": {"type": "string"}}
    assert any("'age' takes a mapping" in record["explanation"] and record["line"] == 6 for record in result.ledger)


def test_a_unique_key_over_a_list_is_an_array_key_or_reported(cli, database):
    body = "classes: {Post: {attributes: {tags: {multivalued: true}}, unique_keys: {b: {unique_key_slots: [tags]}}}}"
    result = convert(cli, body, database.vendor)
    database.load(result.schema)
    assert ("UNIQUE" in result.schema) != ("key-dropped" in result.codes("Post"))


@pytest.mark.parametrize("body", [USAGES.replace("yes", "true").replace("1_0", "10"), DOOR, INLINING, "x-team: {size: [1]}\nslots: {a: {x-b: 2}}"])
def test_a_schema_comes_back_as_it_was(cli, body):
    result = convert(cli, body, "linkml")
    assert repr(yaml.safe_load(result.schema)) == repr(yaml.safe_load(HEADER + body))
    assert result.ledger == []


def test_an_excerpt_stands_alone_and_means_the_same(cli):
    for body, root in (USAGES, "Two"), (USAGES, "Small"), (INLINING, "Home"):
        excerpt = convert(cli, body, "linkml", "--root", root).schema
        assert "slots" not in yaml.safe_load(excerpt)
        assert cli.convert("linkml", excerpt, "jsonschema", "--root", root).schema == convert(cli, body, "jsonschema", "--root", root).schema


@pytest.mark.parametrize(
    "text, place, cause",
    [
        ("id: [a\n", "2:1", "The document is not valid YAML: "),
        ("title: x\n", "1:1", "The document is valid YAML but is not a LinkML schema (none of id, name, prefixes, classes, slots, or enums is present)."),
        ("classes: Pet\n", "1:10", "'classes' takes a mapping of names to definitions"),
        ("classes:\n  Pet: 3\n", "2:8", "'Pet' takes a mapping"),
        ("slots:\n  a: {required: maybe}\n", "2:17", "'required' takes true or false"),
        ("slots:\n  a: {range: [x, y]}\n", "2:14", "'range' takes one name"),
        ("classes:\n  A: {is_a: B}\n  B: {mixins: [A]}\n", "2:3", "The class 'A' inherits from itself."),
        ("id: t\ntypes:\n  A: {typeof: B}\n  B: {typeof: A}\n", "3:3", "never comes to a base type"),
        ("classes:\n" + "".join(f"  C{n}: {{is_a: C{n + 1}}}\n" for n in range(1500)), "1002:3", "limit of 1000 levels"),
    ],
    ids=lambda value: value[:30],
)  # fmt: skip
def test_a_malformed_schema(cli, text, place, cause):
    run = cli("transform", cli.write("a.yaml", text), "--from", "linkml", "--to", "avro")
    assert run.status == 2 and run.stderr.startswith(f"a.yaml:{place}: ") and cause in run.stderr
