import pytest
from support.mapping import BOOLEAN, INTEGER, PERSON, STRING, convert, element_pairs, refusal
from support.product import record


def meaning(iri):
    return STRING | {"x-maps-to": {"schema": f"https://schema.org/{iri}"}}


def test_the_output_has_the_hints_shape_and_the_ledger_what_either_side_has_over(cli):
    hint = record("Client", ["ID"], ID=STRING, First=STRING | {"maxLength": 9}, age=INTEGER)
    result = convert(cli, hint=hint)
    assert result.schema["title"] == "Client" and result.schema["properties"] == {"ID": STRING, "First": STRING | {"maxLength": 9}}
    assert element_pairs(result) == [("PersonId", "ClientID", "Inferred"), ("PersonFirst", "ClientFirst", "Inferred")]
    assert result.paths("field-dropped") == ["Person.last", "Person.nick", "Person.active"]
    assert result.paths("target-unmatched") == ["Client.age"]
    assert "field-transformed" in result.codes("Person.id")
    assert sorted(result.codes("Person.first")) == ["constraint-added", "name-changed", "required-not-enforced"]


def test_a_meaning_comes_before_a_label(cli):
    source = record("T", name=meaning("familyName"), other=STRING)
    result = convert(cli, source, hint=record("T", name=meaning("givenName"), surname=meaning("familyName")))
    assert element_pairs(result) == [("TName", "TSurname", "Inferred")]


def test_case_matters_only_when_asked(cli):
    source, hint = record("T", a=STRING, shipTo=STRING), record("T", a=STRING, SHIP_TO=STRING)
    assert list(convert(cli, source, hint=hint).schema["properties"]) == ["a", "SHIP_TO"]
    assert list(convert(cli, source, "--case-sensitive", hint=hint).schema["properties"]) == ["a"]


def test_an_ambiguous_match_is_never_guessed(cli):
    result = convert(cli, record("T", a=STRING, code=STRING), hint=record("T", a=STRING, Code=STRING, CODE=STRING))
    assert list(result.schema["properties"]) == ["a"] and result.paths("target-unmatched") == ["T.Code", "T.CODE"]
    assert "ambiguous" in next(loss["explanation"] for loss in result.ledger if loss["path"] == "T.code")


def test_nested_records_and_enums_follow_their_fields(cli):
    source = record("T", home=record("A", city=STRING, zip=STRING), state={"enum": ["new", "gone"]})
    result = convert(cli, source, hint=record("T", home=record("B", CITY=STRING), state={"enum": ["NEW", "OLD"]}))
    assert "CITY" in str(result.schema) and result.schema["properties"]["state"]["enum"] == ["NEW", "OLD"]
    assert {"field-dropped", "enum-value-dropped", "enum-respelled", "type-widened"} <= set(result.codes())


@pytest.mark.parametrize("bound, codes", [(5, []), (9, ["constraint-added"]), (1, ["bound-dropped"])])
def test_a_bound_is_weighed_against_the_hints(cli, bound, codes):
    source = record("T", a=INTEGER | {"minimum": 5, "description": "kept"})
    result = convert(cli, source, hint=record("T", a=INTEGER | {"minimum": bound}))
    assert result.codes() == codes and result.schema["properties"]["a"] == INTEGER | {"minimum": bound, "description": "kept"}


def test_types_that_do_not_connect_stay_unmatched(cli):
    result = convert(cli, record("T", a=STRING, b=BOOLEAN), hint=record("T", a=STRING, b={"type": "array"}))
    assert result.codes("T.b") == ["field-dropped", "target-unmatched"]


def test_the_source_as_its_own_hint_is_a_straight_conversion(cli):
    assert convert(cli, hint=PERSON) == convert(cli)


def test_what_cannot_be_inferred_is_refused(cli):
    assert "The required target 'Person.age' has no source" in refusal(cli, hint=record("Person", ["age"], id=INTEGER, age=INTEGER))
    assert refusal(cli, PERSON, "--mapping", "inferred").endswith(
        "Could not produce a mapping plan: inference: The inference resolver requires a target IR to match against."
    )
    assert refusal(cli, PERSON, "--mapping", "x").endswith("Unknown mappingKind 'x'. Use: inferred | explicit | ai.")
    assert refusal(cli, hint="{").startswith("hint.json:1:2: ")
