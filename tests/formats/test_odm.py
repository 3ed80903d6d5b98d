"""CDISC ODM-XML and MACH Open Data Model Markdown."""

import pytest
from support.graphs import definitions, refusal
from support.oracles import validator


def odm(metadata, version="1.3", data=""):
    return f"""<?xml version="1.0"?>
<ODM xmlns="http://www.cdisc.org/ns/odm/v{version}" xmlns:redcap="https://projectredcap.org">
<Study OID="S"><MetaDataVersion OID="V1" Name="Trial">{metadata}</MetaDataVersion></Study>{data}</ODM>"""


def said(tag, **texts):
    return f"<{tag}>" + "".join(f'<TranslatedText xml:lang="{key}">{text}</TranslatedText>' for key, text in texts.items()) + f"</{tag}>"


def check(comparator, value, strength="Hard"):
    return f'<RangeCheck Comparator="{comparator}" SoftHard="{strength}"><CheckValue>{value}</CheckValue></RangeCheck>'


VITALS = f"""
<FormDef OID="F" Name="Visit" Repeating="No"><ItemGroupRef ItemGroupOID="G" Mandatory="Yes"/></FormDef>
<ItemGroupDef OID="G" Name="Vitals" Repeating="Yes">
  <ItemRef ItemOID="I.pulse" OrderNumber="2" Mandatory="No"/><ItemRef ItemOID="I.code" OrderNumber="1" Mandatory="Yes" KeySequence="1"/>
  <ItemRef ItemOID="I.arm" OrderNumber="3" Mandatory="No"/><ItemRef ItemOID="I.pain" OrderNumber="4" Mandatory="No"/>
</ItemGroupDef>
<ItemDef OID="I.code" Name="code" DataType="text" Length="3"/>
<ItemDef OID="I.pulse" Name="pulse" DataType="integer">{said("Question", de="Puls für heute", en="Pulse")}
  {check("GT", "0")}{check("LE", "+0300")}{check("LE", "200", "Soft")}<Alias Context="loinc" Name="http://loinc.org/8867-4"/></ItemDef>
<ItemDef OID="I.arm" Name="arm" DataType="text"><CodeListRef CodeListOID="C.side"/></ItemDef>
<ItemDef OID="I.pain" Name="pain" DataType="integer"><CodeListRef CodeListOID="C.pain"/></ItemDef>
<CodeList OID="C.side" Name="Side" DataType="text">
  <CodeListItem CodedValue="L">{said("Decode", en="Left")}</CodeListItem><CodeListItem CodedValue="R">{said("Decode", en="Right")}</CodeListItem>
</CodeList>
<CodeList OID="C.pain" Name="Pain" DataType="integer"><EnumeratedItem CodedValue="0"/><EnumeratedItem CodedValue="1"/></CodeList>"""
SUBJECTS = """<AdminData><User OID="Zelda"><FullName>Zelda</FullName></User></AdminData>
<ClinicalData StudyOID="S"><SubjectData SubjectKey="Zelda"><ItemData ItemOID="I.code" Value="Zelda"/></SubjectData></ClinicalData>"""
CART = """# MACH Alliance, Open Data Model Entity: `Cart`

## Entity purpose
What a customer **means** to buy.

## Object: Cart

| Field | Description | Practice |
|-------|-------------|----------|
| `id` | Its [key](keys.md). | **MUST** |
| `state` | `open` \\| `shut` | SHOULD |
| `lines` | What is in it. | COULD |
"""
CART_SCHEMAS = """
## YAML Schema Definition

```yaml
Cart:
  type: object
  required: [id]
  properties:
    id: {type: string}
    lines: {type: array, items: {$ref: "#/components/schemas/Line"}}
```

```yaml
Line: {type: object, properties: {count: {type: integer, nullable: true}, price: {$ref: "#/components/schemas/Money"}}}
```
"""


@pytest.mark.parametrize(
    "change, fits",
    [({}, True), ({"pulse": 300, "arm": "L", "pain": 1}, True), ({"code": "ABCD"}, False), ({"pulse": 0}, False), ({"pulse": 301}, False),
     ({"arm": "Left"}, False), ({"pain": 2}, False), ({"pain": "1"}, False)],
)  # fmt: skip
def test_forms_groups_and_items_are_read_with_their_checks(cli, change, fits):
    visit = validator(cli.convert("odm", odm(VITALS), "jsonschema").schema)
    assert visit.is_valid({"Vitals": [{"code": "A"} | change]}) == fits and not visit.is_valid({"Vitals": []})


def test_order_texts_aliases_and_keys(cli):
    result = cli.convert("odm", odm(VITALS), "jsonschema", "--root", "Vitals")
    pulse = result.schema["properties"]["pulse"]
    assert list(result.schema["properties"]) == ["code", "pulse", "arm", "pain"]
    assert (pulse["description"], pulse["x-maps-to"]) == ("Pulse", {"loinc": "http://loinc.org/8867-4"})
    assert any("only warns" in record["explanation"] for record in result.ledger)
    assert 'PRIMARY KEY ("code")' in cli.convert("odm", odm(VITALS), "postgres", "--root", "Vitals").schema


def test_groups_nest_in_version_2(cli):
    metadata = """<ItemGroupDef OID="F" Name="Form" Type="Form"><ItemGroupRef ItemGroupOID="G" Mandatory="No"/></ItemGroupDef>
      <ItemGroupDef OID="G" Name="Dose" Repeating="Simple" RepeatingLimit="2"><ItemRef ItemOID="I"/><ItemRef ItemOID="gone"/></ItemGroupDef>
      <ItemDef OID="I" Name="mg" DataType="decimal"><Coding System="http://snomed.info/id" SystemName="SNOMED" Code="1"/></ItemDef>
      <ItemDef OID="J" Name="spare" DataType="date"/>"""
    types = definitions(cli, "odm", odm(metadata, "2.0"))
    assert types["Form"]["properties"]["Dose"]["maxItems"] == 2 and list(types["UngroupedItems"]["properties"]) == ["spare"]
    assert types["Dose"]["properties"]["mg"]["x-maps-to"] == {"snomed": "http://snomed.info/id/1"}
    assert cli.convert("odm", odm(metadata, "2.0"), "jsonschema").paths("type-unresolved") == ["Dose.gone"]


def test_a_redcap_export_is_read_past_its_departures_from_the_standard(cli):
    metadata = """<ItemGroupDef OID="intake.mail" Name=""><ItemRef ItemOID="mail"/><ItemRef ItemOID="race___1"/></ItemGroupDef>
      <ItemDef OID="mail" Name="mail" DataType="text" Length="999" redcap:Variable="mail" redcap:TextValidationType="email"/>
      <ItemDef OID="race___1" Name="race___1" DataType="boolean" redcap:Variable="race"><CodeListRef CodeListOID="c"/></ItemDef>
      <CodeList OID="c" Name="c" DataType="boolean"><CodeListItem CodedValue="1"/><CodeListItem CodedValue="0"/></CodeList>"""
    schema = cli.convert("odm", odm(metadata), "jsonschema").schema
    assert (schema["title"], schema["properties"]["mail"]) == ("intake.mail", {"type": "string", "format": "email"})
    assert validator(schema).is_valid({"race___1": True})


def test_a_version_has_the_definitions_that_it_includes(cli):
    later = '</MetaDataVersion><MetaDataVersion OID="V2"><Include StudyOID="S" MetaDataVersionOID="V1"/><ItemDef OID="I.code" Name="code" DataType="date"/>'
    fields = cli.convert("odm", odm(VITALS + later), "jsonschema", "--root", "V2.Vitals").schema["properties"]
    assert len(fields) == 4 and fields["code"]["format"] == "date"


@pytest.mark.parametrize("target", ["jsonschema", "linkml", "owl", "sql"])
def test_subject_data_is_never_read(cli, target):
    run = cli("transform", cli.write("study.xml", odm(VITALS, data=SUBJECTS)), "--to", target, "--format", "json")
    assert run.status == 0 and "Zelda" not in run.stdout + run.stderr
    assert sum("is never read" in record["explanation"] for record in run.json["lossiness"]) == 2


def test_the_declared_encoding_is_followed(cli):
    saved = odm(VITALS).replace("?>", ' encoding = "windows-1252"?>').replace("\n", "\r\n").encode("cp1252")
    assert cli.convert("odm", saved, "owl").schema == cli.convert("odm", odm(VITALS), "owl").schema


def test_a_table_gives_fields_and_only_must_is_required(cli):
    result = cli.convert("odm", CART, "jsonschema")
    assert (result.schema["description"], result.schema["required"]) == ("What a customer means to buy.", ["id"])
    assert {name: field["description"] for name, field in result.schema["properties"].items()} == {
        "id": "Its key.", "state": "`open` | `shut`", "lines": "What is in it."}  # fmt: skip
    assert result.paths("annotation-dropped") == ["Cart.state"]


@pytest.mark.parametrize(
    "typed",
    ["\ufeff" + CART.replace("\n", "\r\n"), CART.replace("| Field | Description | Practice", "| FIELD | **description** | practice"),
     CART.replace("\n| `state`", "\n\n|||\n| `state`"), "---\nlayout: page\n---\n" + CART, '<p align="center">Logo</p>\n\n' + CART],
    ids=["crlf", "case", "empty rows", "front matter", "html"],
)  # fmt: skip
def test_how_a_document_is_typed_makes_no_difference(cli, typed):
    cli.write("in/cart.md", typed)
    assert cli("transform", "in", "--to", "avro", "-o", "out").status == 0
    assert (cli.folder / "out/cart.avsc").read_text() == cli("transform", cli.write("cart.md", CART), "--to", "avro").stdout


def test_yaml_schemas_give_types_and_the_table_adds_to_them(cli):
    result = cli.convert("odm", CART + CART_SCHEMAS, "jsonschema")
    assert list(result.schema["properties"]) == ["id", "lines", "state"] and result.paths("type-unresolved") == ["Line.price"]
    assert [validator(result.schema).is_valid({"id": "1", "lines": [{"count": count}]}) for count in (1, None, "x")] == [True, True, False]


@pytest.mark.parametrize(
    "name, text, place, cause",
    [
        ("a.xml", odm("\n<ItemDef>"), "4:", "not valid XML"),
        ("a.xml", "\n<project/>", "2:1", "starts with <project>"),
        ("a.xml", '<!DOCTYPE ODM [<!ENTITY e SYSTEM "a.xml">]>\n<ODM>&e;</ODM>', "2:6", "external entity"),
        ("a.xml", "<ODM>" + "<a>" * 5000, "1:", "limit of 1000 levels"),
        ("a.md", "# Notes\n", "1:1", "Field, Description and Practice"),
        ("a.md", CART + CART_SCHEMAS.replace("  type: object", "\ttype: object"), "18:", "YAML"),
    ],
    ids=lambda value: value[-12:],
)
def test_a_malformed_file(cli, name, text, place, cause):
    message = refusal(cli, name, text, "--from", "odm")
    assert message.startswith(f"{name}:{place}") and cause in message


def test_odm_is_no_target(cli):
    run = cli("transform", cli.write("cart.md", CART), "--to", "odm")
    assert run.status == 2 and "'odm' cannot be a target" in run.stderr
    assert set(run.stderr.split("Use: ")[1].rstrip(".\n").split(" | ")) == set(
        "jsonschema shex avro jsonld sql osi osi-json owl linkml protobuf odcs synapse openapi bigquery-schema".split())  # fmt: skip
