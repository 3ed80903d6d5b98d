"""AsyncAPI: what the application sends may only narrow, and what it receives only widen."""

import pytest

from support.apis import TEXT, broken, diff, edited, enum, record, verdicts
from support.oracles import parse_avro
from support.product import avro_record, proto

INFO = {"title": "Library", "version": "1"}
AVRO = "application/vnd.apache.avro;version=1.9.0"


def version_2(verb, message):
    return {"asyncapi": "2.6.0", "info": INFO, "channels": {"loans.{branch}": {verb: {"message": message}}}}


def version_3(action, **messages):
    operations = {"tell": {"action": action, "channel": {"$ref": "#/channels/loans"}}}
    channels = {"loans": {"address": "loans.{id}", "messages": messages}}
    return {"asyncapi": "3.0.0", "info": INFO, "channels": channels, "operations": operations}


def states(*values):
    return {"payload": record(state=enum(*values))}


@pytest.mark.parametrize(
    ("verb", "action", "way"), [("subscribe", "send", "response"), ("publish", "receive", "request")]
)
def test_both_versions_say_who_sends(cli, verb, action, way):
    narrow, wide = version_2(verb, states("a")), version_3(action, loan=states("a", "b"))
    safe, breaking = ((wide, narrow), (narrow, wide)) if action == "send" else ((narrow, wide), (wide, narrow))
    assert verdicts(cli, *safe) == []
    (finding,) = diff(cli, *breaking)
    assert finding["direction"] == way and finding["uses"][0].startswith(f"{action.upper()} loans.")


def test_a_message_is_known_by_its_payload_and_not_its_key(cli):
    out, back = {"payload": record(due=TEXT)}, {"payload": record(fee={"type": "number"})}
    assert verdicts(cli, version_3("send", a=out, b=back), version_3("send", c=back, d=out)) == []
    assert broken(cli, version_3("send", a=out), version_3("send", a=out, b=back)) == {"response"}
    assert broken(cli, version_3("receive", a=out), version_3("receive", a=out, b=back)) == set()
    assert broken(cli, version_3("receive", a=out, b=back), version_3("receive", b=back)) == {"request"}


def test_headers_traits_replies_and_addresses_count(cli):
    old = version_3("receive", loan=states("a") | {"traits": [{"headers": record(trace=TEXT)}]})
    assert broken(cli, old, edited(old, "channels loans messages loan traits #0 headers required", ["trace"])) == {
        "request"
    }
    moved = edited(old, "channels loans address", "lendings")
    assert verdicts(cli, old, moved) == [("Error", "operation-removed", "RECEIVE loans.{id}")]
    asked = edited(old, "operations tell reply", {"messages": [states("a")]})
    assert broken(cli, asked, edited(asked, "operations tell reply messages", [states("a", "b")])) == {"response"}


def test_an_avro_payload_is_read_as_avro(cli):
    def with_fields(*more):
        loan = avro_record("Loan", isbn="string")
        return version_3(
            "receive", loan={"payload": {"schemaFormat": AVRO, "schema": loan | {"fields": [*loan["fields"], *more]}}}
        )

    assert verdicts(cli, with_fields(), with_fields({"name": "days", "type": "int", "default": 7})) == []
    assert verdicts(cli, with_fields(), with_fields({"name": "days", "type": "int"})) == [
        ("Error", "field-added", "Loan.days")
    ]
    run = cli("transform", "new.json", "--to", "avro")
    assert [field.name for field in parse_avro(run.json).fields] == ["isbn", "days"]


def test_a_payload_may_be_protobuf_or_a_file(cli):
    def with_fields(fields):
        payload = proto(f"message Loan {{ {fields} }}")
        return version_2("subscribe", {"schemaFormat": "application/vnd.google.protobuf;version=3", "payload": payload})

    old = with_fields("string isbn = 1;")
    assert verdicts(cli, old, with_fields("string isbn = 1; int32 days = 2;")) == []
    assert (
        broken(cli, old, with_fields("string isbn = 2;"))
        == broken(cli, old, with_fields("bool isbn = 1;"))
        == {"response"}
    )
    assert "In line 2 of the schema" in cli("diff", "old.json", cli.write("bad.json", with_fields("string"))).stderr
    cli.write("loan.avsc", avro_record("Loan", isbn="string"))
    inline, linked = (
        version_2("subscribe", {"schemaFormat": AVRO, "payload": payload})
        for payload in (avro_record("Loan", isbn="string"), {"$ref": "loan.avsc"})
    )
    assert verdicts(cli, inline, linked) == []


def test_a_payload_in_an_unread_language_is_not_green_when_it_changes(cli):
    old, new = (version_2("publish", {"schemaFormat": "application/raml+yaml", "payload": text}) for text in "ab")
    assert verdicts(cli, old, old) == []
    assert [code for _, code, _ in verdicts(cli, old, new)] == ["not-compared"]
