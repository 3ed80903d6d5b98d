"""Several inputs as one model, and a folder of hints."""

import json
import re

from support.oracles import compile_proto, parse_avro
from support.product import avro_record, proto, record


def tables(run):
    assert run.status == 0, run.stderr
    return sorted(re.findall(r'CREATE TABLE "(\w+)"', run.stdout))


def write_protos(cli):
    cli.write("in/common/party.proto", proto("package common; message Party { sint32 rank = 5; }"))
    for name in ("Order", "Invoice"):
        cli.write(
            f"in/{name}.proto",
            proto(f'package shop; import "common/party.proto"; message {name} {{ common.Party buyer = 2; }}'),
        )


def test_an_imported_type_stands_once(cli, postgres):
    write_protos(cli)
    run = cli("transform", "in", "--to", "sql")
    assert tables(run) == ["Invoice", "Order", "Party"]
    postgres.load(run.stdout)
    assert tables(cli("transform", "in/Order.proto", "in/Invoice.proto", "in/Order.proto", "--to", "sql")) == [
        "Invoice",
        "Order",
        "Party",
    ]
    whole = cli("transform", "in", "--to", "protobuf").stdout
    compile_proto(whole)
    assert whole.count("sint32 rank = 5;") == 1


def test_the_output_may_lie_among_the_inputs(cli):
    write_protos(cli)
    command = ["transform", "in", "--to", "sql", "-o", "in/model.sql"]
    assert [cli(*command).status, cli(*command).status, cli(*command, "--check").status] == [0, 0, 0]
    (cli.folder / "in/Invoice.proto").unlink()
    assert cli(*command, "--check").status == 1


def test_namesakes_are_one_type_only_if_they_agree(cli):
    for name, amount in [("A", "long"), ("B", "long"), ("C", "string")]:
        cli.write(
            f"in/{name}.avsc", avro_record(name, price=avro_record("Money", amount=avro_record("Amount", value=amount)))
        )
    assert tables(cli("transform", "in/A.avsc", "in/B.avsc", "--to", "sql")) == ["A", "Amount", "B", "Money"]
    assert tables(cli("transform", "in", "--to", "sql")) == ["A", "Amount", "Amount_2", "B", "C", "Money", "Money_2"]
    parse_avro(json.loads(cli("transform", "in", "--to", "avro").stdout))


def test_a_file_that_another_refers_to_stands_once_beside_other_formats(cli):
    cli.write("in/party.schema.json", record("Party", name={"type": "string"}))
    cli.write("in/order.schema.json", record("Order", buyer={"$ref": "party.schema.json"}))
    cli.write("in/note.avsc", avro_record("Note", text="string"))
    assert tables(cli("transform", "in", "--to", "sql")) == ["Note", "Order", "Party"]


def test_a_key_may_refer_to_a_table_of_another_script(cli, postgres):
    cli.write("a.sql", "CREATE TABLE post (author integer REFERENCES person (id), tags text[]);")
    cli.write("b.sql", "CREATE TABLE person (id integer PRIMARY KEY);")
    postgres.load(cli("transform", "a.sql", "b.sql", "--to", "sql").stdout)
    assert not postgres.accepts("post", author=1)


def test_a_script_runs_after_those_that_make_what_it_names(cli, postgres):
    cli.write("db/alter.sql", "ALTER TABLE public.person ADD COLUMN nick text;")
    cli.write(
        "db/person.sql",
        """DROP TABLE IF EXISTS person;
        CREATE TABLE person (id integer DEFAULT nextval('public.counter'), mood "Mood");""",
    )
    cli.write("db/sequences.sql", "CREATE SEQUENCE IF NOT EXISTS counter START 7;")
    cli.write("db/types.sql", """CREATE TYPE public."Mood" AS ENUM ('calm');""")
    postgres.load(cli("transform", "db", "--to", "sql").stdout)
    assert postgres.query("INSERT INTO person (mood, nick) VALUES ('calm', 'a') RETURNING id") == [(7,)]
    assert '"calm"' in cli("transform", "db", "--to", "jsonschema").stdout


def test_scripts_that_make_one_table_twice_or_differ_in_dialect_are_read_apart(cli):
    cli.write("a.sql", "CREATE TABLE person (id integer, tags text[]);")
    cli.write("b.sql", "CREATE TABLE person (name text);")
    cli.write("c.sql", "CREATE TABLE `post` (`rank` tinyint unsigned) ENGINE=InnoDB;")
    assert tables(cli("transform", "a.sql", "b.sql", "--to", "sql")) == ["person", "person_2"]
    assert tables(cli("transform", "a.sql", "c.sql", "--to", "sql")) == ["person", "post"]


def test_a_record_names_its_file_and_a_bad_file_stops_the_model(cli):
    write_protos(cli)
    ledger = cli("transform", "in", "--to", "avro", "--format", "json").json["lossiness"]
    assert [loss["file"] for loss in ledger if loss["path"] == "Party.rank" and loss["code"] == "number-dropped"] == [
        "in/common/party.proto"
    ]
    cli.write("in/bad.proto", "message {")
    run = cli("transform", "in", "--to", "sql", "-o", "model.sql")
    assert run.status == 2 and "bad.proto:1" in run.stderr and not (cli.folder / "model.sql").exists()


def test_a_folder_is_its_own_hint_from_the_first_run_on(cli):
    command = ["transform", "in", "--to", "protobuf", "-o", "gen", "--hint", "gen"]
    cli.write("in/billing/invoice.avsc", avro_record("Invoice", payer="string"))
    assert cli(*command).status == 0
    cli.write("in/billing/invoice.avsc", avro_record("Invoice", currency="string", payer="string"))
    cli.write("in/refund.avsc", avro_record("Refund", amount="int"))
    assert [cli(*command, "--check").status, cli(*command).status, cli(*command, "--check").status] == [1, 0, 0]
    assert "string payer = 1;" in (cli.folder / "gen/billing/invoice.proto").read_text()
    (cli.folder / "in/refund.avsc").unlink()
    run = cli(*command, "--check")
    assert run.status == 1 and "refund.proto is out of date: its source is gone" in run.stderr
