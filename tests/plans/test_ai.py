import json

import pytest
from support.anthropic import error, message, mock_api
from support.mapping import PERSON, STRING, mapping, options
from support.product import record

KEY = "sk-test-not-a-real-key"
GOOD = {"operations": [{"kind": "ElementMapping", "origin": "Explicit"} | mapping("PersonFirst PersonLast", "ClientFull", "concat")]}
BAD = {"operations": [{"kind": "ElementMapping"} | mapping("PersonName", "ClientFull")]}


def ask(cli, *replies, key=KEY):
    given = options(cli, hint=record("Client", ["full"], full=STRING), guide="Join the names.")
    with mock_api(replies) as (url, requests):
        command = ["transform", cli.write("t.json", PERSON), "--to", "avro", "--format", "json", "--mapping", "ai", *given, "--save-plan", "plan.json"]
        run = cli(*command, ANTHROPIC_API_KEY=key, ANTHROPIC_BASE_URL=url, no_proxy="*")
    assert KEY not in run.stdout + run.stderr
    assert (cli.folder / "plan.json").exists() == (run.status == 0)
    return run, requests


def test_a_proposal_is_gated_marked_and_replayed_with_no_call(cli):
    run, [request] = ask(cli, message(f"Here it is:\n```json\n{json.dumps(GOOD)}\n```"))
    assert run.status == 0 and "leaves this machine" in run.stderr
    assert [(step["kind"], step["origin"]) for step in run.json["plan"]["operations"][:2]] == [("TypeMapping", "Ai"), ("ElementMapping", "Ai")]
    assert (request["path"], request["headers"]["authorization"]) == ("/v1/messages", f"Bearer {KEY}")
    assert all(text in request["body"]["messages"][0]["content"] for text in ("PersonFirst", "ClientFull", "Join the names."))
    assert cli("transform", "t.json", "--to", "avro", "--format", "json", "--plan", "plan.json").stdout == run.stdout


@pytest.mark.parametrize("first", [message(BAD), message("I cannot tell."), message(GOOD, "schema_enforcement_failed")])
def test_a_bad_proposal_is_repaired_once(cli, first):
    run, requests = ask(cli, first, message(GOOD))
    assert run.status == 0 and len(requests) == 2
    _, echoed, complaint = requests[1]["body"]["messages"]
    assert echoed["content"] == first[2]["content"] and "The plan was refused" in complaint["content"]


def test_a_second_bad_proposal_is_a_refusal(cli):
    run, requests = ask(cli, message(BAD), message(BAD), message(GOOD))
    assert (run.status, len(requests)) == (2, 2) and "so was its repair: $.operations[0]: Unknown id" in run.stderr


@pytest.mark.parametrize("reason", ["max_tokens", "model_context_window_exceeded", "refusal", "tool_use", "something_new"])
def test_an_unfinished_answer_is_never_used(cli, reason):
    run, requests = ask(cli, message(GOOD, reason))
    assert (run.status, len(requests)) == (2, 1) and reason in run.stderr


def test_a_paused_answer_is_continued(cli):
    text = json.dumps(GOOD)
    run, requests = ask(cli, message(text[:20], "pause_turn"), message(text[20:], "stop_sequence"))
    assert run.status == 0 and requests[1]["body"]["messages"][-1]["role"] == "assistant"


@pytest.mark.parametrize(
    "failures, status, calls",
    [([error(429, retry_after_ms="1"), error(529, retry_after="0")], 0, 3), ([error(500, retry_after_ms="1")] * 3, 2, 3), ([None], 0, 2),
     ([error(400, x_should_retry="true", retry_after_ms="1")], 0, 2), ([error(500, x_should_retry="false")], 2, 1),
     ([error(401, f"bad key {KEY}")], 2, 1), ([error(307, location="/elsewhere")], 2, 1)],
)  # fmt: skip
def test_what_is_retried(cli, failures, status, calls):
    run, requests = ask(cli, *failures, message(GOOD))
    assert (run.status, len(requests)) == (status, calls)


def test_with_no_key_nothing_is_sent(cli):
    run, requests = ask(cli, key="")
    assert (run.status, requests) == (2, [])
    assert run.json["errors"][0]["message"] == (
        "mappingKind=ai requires a server-configured Anthropic API key (Transform:Anthropic:ApiKey or ANTHROPIC_API_KEY). "
        "Use 'explicit' or 'inferred' instead."
    )
