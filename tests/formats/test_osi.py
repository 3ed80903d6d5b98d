"""OSI as a source and as a target."""

import json
import subprocess

import pytest
from support import outside
from support.contracts import by_name, faults_of, load
from support.generate import Generator
from support.product import avro_record, proto, record


def sql(text, dialect="ANSI_SQL"):
    return {"dialects": [{"dialect": dialect, "expression": text}]}


def field(name, expression=None, **more):
    return {"name": name, "expression": sql(expression or name), **more}


def dataset(name, *fields, **more):
    return {"name": name, "source": f"mart.{name}", "fields": list(fields), **more}


def link(source, target, columns, keys):
    return {"name": f"{source}_{target}", "from": source, "to": target, "from_columns": columns, "to_columns": keys}


SHOP = {
    "name": "shop",
    "ai_context": "Count in euros.",
    "datasets": [
        dataset("sale", field("buyer", "BUYER_ID", datatype="Integer"), field("at", datatype="DateTimeTz"),
                field("net", "gross - tax", datatype="Decimal", ai_context={"synonyms": ["takings"], "tone": 1}), primary_key=["sale_no"]),
        dataset("buyer", field("id", datatype="Integer"), field("mail", datatype="String"), primary_key=["id"], unique_keys=[["mail"]],
                custom_extensions=[{"vendor_name": "ACME", "data": "{}"}, {"vendor_name": "DBT", "data": "{}"}]),
    ],
    "relationships": [link("sale", "buyer", ["buyer_id"], ["ID"])],
    "metrics": [
        {"name": "total", "datatype": "Decimal", "expression": {"dialects": sql("SUM(sale.net)")["dialects"] + sql("x", "BIGQUERY")["dialects"]}},
        {"name": "only", "expression": sql("COUNT(buyer.id)", "BIGQUERY")},
    ],
}  # fmt: skip
WRAPPED = {"version": "0.2.0.dev0", "semantic_model": [SHOP]}
FLAT = {"version": "0.2.0.dev0", **SHOP}
UNTYPED = {"version": "0.1.1", "semantic_model": [{"name": name, "datasets": [dataset("t", field("a"))]} for name in ("one", "two")]}


def model_of(cli, source, content, *options):
    return cli.convert(source, content, "osi-json", *options).schema["semantic_model"][0]


@pytest.mark.parametrize("document", [WRAPPED, FLAT, UNTYPED], ids=["wrapped", "flat", "two models"])
def test_a_model_comes_back_as_it_was_through_yaml(cli, document):
    there = cli.convert("osi-json", document, "osi")
    back = cli.convert("osi", there.schema, "osi-json")
    assert json.dumps(load(there.schema)) == json.dumps(back.schema) == json.dumps(document)
    assert there.ledger == back.ledger == []


@pytest.mark.parametrize("document", [WRAPPED, FLAT], ids=["wrapped", "flat"])
def test_keys_name_fields_or_the_columns_behind_them_or_neither(cli, postgres, document):
    result = cli.convert("osi-json", document, "postgres")
    postgres.load(result.schema)
    assert all(text in result.schema for text in ('"sale_no" TEXT', 'REFERENCES "buyer" ("id")', "UNIQUE", '"at" TIMESTAMPTZ'))
    assert "buyer_id" not in result.schema.lower().split("constraint")[0]
    assert all(word in json.dumps(result.ledger) for word in ("gross - tax", "total", "mart.sale"))


def test_a_field_with_no_datatype_takes_any_value_or_is_reported(cli):
    one = {"version": "0.1.1", "semantic_model": UNTYPED["semantic_model"][:1]}
    assert cli.convert("osi-json", one, "jsonschema").schema["properties"] == {"a": {}}
    assert cli.convert("osi-json", one, "avro").codes("t.a") == ["untyped-narrowed"]


def test_0_1_1_keeps_what_it_has_a_place_for(cli):
    result = cli.convert("osi-json", FLAT, "osi-json", "--target-version", "0.1.1")
    model = result.schema["semantic_model"][0]
    assert model["metrics"] == [{"name": "total", "expression": sql("SUM(sale.net)")}]
    assert model["datasets"][1]["custom_extensions"] == [{"vendor_name": "DBT", "data": "{}"}]
    assert model["datasets"][0]["fields"][1] == field("at", dimension={"is_time": True})
    assert all(word in json.dumps(result.ledger) for word in ("ACME", "BIGQUERY", "only")) and result.codes("sale.at") == ["type-approximated"]


def test_an_early_version_becomes_one_that_validates_and_is_reported(cli):
    result = cli.convert("osi-json", UNTYPED | {"version": "1.0"}, "osi-json")
    assert result.schema == UNTYPED and result.codes("$") == ["annotation-dropped"]


def test_an_excerpt_names_no_dataset_that_it_lacks(cli):
    model = model_of(cli, "osi-json", WRAPPED, "--root", "buyer")
    assert (list(by_name(model["datasets"])), list(by_name(model["metrics"])), model.get("relationships")) == (["buyer"], ["only"], None)
    assert model_of(cli, "osi-json", WRAPPED, "--root", "sale")["relationships"] == SHOP["relationships"]


SCRIPT = """
CREATE TABLE mart.port (code text, land text, PRIMARY KEY (land, code));
CREATE TABLE trip (id bigint PRIMARY KEY, "order" date NOT NULL, a text, b text, c text, UNIQUE (a, b),
  FOREIGN KEY (a, b) REFERENCES mart.port, FOREIGN KEY (a, c) REFERENCES mart.port);
"""


def test_tables_become_datasets_with_keys_and_relationships(cli):
    result = cli.convert("postgres", SCRIPT, "osi-json", "--target-version", "0.2")
    model = result.schema["semantic_model"][0]
    port, trip = model["datasets"]
    assert (port["source"], port["primary_key"], trip["unique_keys"]) == ("mart.port", ["land", "code"], [["a", "b"]])
    assert trip["fields"][1] == field("order", '"order"', datatype="Date", dimension={"is_time": True})
    assert [(one["from_columns"], one["to_columns"]) for one in by_name(model["relationships"]).values()] == [
        (["a", "b"], ["land", "code"]),
        (["a", "c"], ["land", "code"]),
    ]
    assert result.codes("trip.order") == ["required-not-enforced"]


def test_0_1_1_is_the_default_and_reports_each_type(cli):
    result = cli.convert("avro", avro_record("T", a=["null", "int"]), "osi-json")
    assert result.schema["version"] == "0.1.1" and result.codes() == ["type-approximated"]


def test_nested_records_become_related_datasets(cli):
    point = record("Point", x={"type": "number"})
    model = model_of(cli, "jsonschema", record("Path", start=point, stops={"type": "array", "items": record("Stop", name={"type": "string"})}))
    names = list(by_name(model["datasets"]))
    assert len(names) == 3 and {one[end] for one in model["relationships"] for end in ("from", "to")} == set(names)


def test_descriptions_and_mappings_read_back(cli):
    source = record("T", a={"type": ["string", "null"], "title": "Ay", "description": "First.", "x-maps-to": {"schema": "https://schema.org/name"}})
    text = cli.convert("jsonschema", source, "osi", "--target-version", "0.2").schema
    assert cli.convert("osi", text, "jsonschema").schema["properties"] == source["properties"]


def test_names_that_yaml_would_rewrite_stay_text(cli):
    source = "version: 0.1.1\nsemantic_model: [{name: on, datasets: [{name: NO, source: s, primary_key: [007], fields: [{name: 007}, {name: 1.10}]}]}]"
    model = load(cli.convert("osi", source, "osi").schema)["semantic_model"][0]
    (only,) = model["datasets"]
    assert (model["name"], only["name"], only["primary_key"], list(by_name(only["fields"]))) == ("on", "NO", ["007"], ["007", "1.10"])


def test_a_source_with_no_types_is_an_empty_list_of_models(cli):
    assert load(cli.convert("protobuf", proto(""), "osi").schema) == {"version": "0.1.1", "semantic_model": []}


def test_the_official_schemas_take_each_output(cli):
    sources = [("osi-json", WRAPPED), ("osi-json", UNTYPED), ("postgres", SCRIPT), *(("jsonschema", Generator(seed).document()) for seed in range(40))]
    documents = [load(cli.convert(*source, "osi", "--target-version", version).schema) for source in sources for version in ("0.1.1", "0.2")]
    for model in (model for document in documents for model in document["semantic_model"]):  # what OSI's validator adds
        links = model.get("relationships", [])
        assert all(len(by_name(named)) == len(named) for named in (model["datasets"], links, *(one.get("fields", []) for one in model["datasets"])))
        assert {one[end] for one in links for end in ("from", "to")} <= set(by_name(model["datasets"]))
    assert [at for at, _ in faults_of([WRAPPED | {"version": "0.1.1"}, *documents])] == [0]


# OSI's validator parses each expression with sqlglot.
KEYWORDS = "from sqlglot import Tokenizer; print(*(word.lower() for word in Tokenizer.KEYWORDS if word.isidentifier()))"
NO_COLUMNS = """
import json, logging, sys, sqlglot
logging.disable(logging.CRITICAL)
def column(text):
    try:
        tree = sqlglot.parse_one(text)
    except sqlglot.errors.SqlglotError:
        return None
    return tree.name if isinstance(tree, sqlglot.exp.Column) else None
print(*(name for name, text in json.load(sys.stdin).items() if column(text) != name))
"""


def test_each_expression_parses_as_its_column(cli):
    def python(program, text=""):
        return subprocess.run([outside.folder("COREMODELS_TOOLS_BIN") / "python", "-c", program], input=text, stdout=subprocess.PIPE, text=True, check=True).stdout.split()

    source = record("T") | {"properties": {name: {} for name in [*python(KEYWORDS), 'a"b', "a.b", "1st", "é"]}}
    fields = model_of(cli, "jsonschema", source)["datasets"][0]["fields"]
    assert len(fields) > 200
    assert python(NO_COLUMNS, json.dumps({one["name"]: one["expression"]["dialects"][0]["expression"] for one in fields})) == []


@pytest.mark.parametrize(
    "text, place, cause",
    [
        ("version: 0.1.1\n", "1:1", "needs the key 'semantic_model'"),
        ("name: o\nontology: []\n", "2:11", "Only semantic models are read"),
        ("semantic_model:\n- name: m\n", "2:3", "needs the key 'datasets'"),
        ("name: m\ndatasets:\n- name: a\n- name: a\n", "4:9", "The dataset 'a' is declared twice"),
        ("name: m\ndatasets:\n- name: a\n  fields: [{name: f}, {name: f}]\n", "4:30", "The field 'f' is declared twice"),
        ("name: m\ndatasets:\n- name: a\n  unique_keys: [f]\n", "4:17", "A unique key is a list of columns"),
        ("name: m\ndatasets: []\nrelationships:\n- from: a\n", "4:3", "needs the key 'to'"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_malformed_model(cli, text, place, cause):
    run = cli("transform", cli.write("a.yaml", text), "--from", "osi", "--to", "avro")
    assert (run.status, run.stdout) == (2, "") and run.stderr.startswith(f"a.yaml:{place}: ") and cause in run.stderr
