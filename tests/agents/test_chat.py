import json
import signal
import subprocess

from support.anthropic import error, message, mock_api, tool_use
from support.product import BINARY


def api(url):
    return {"ANTHROPIC_API_KEY": "key-for-a-test", "ANTHROPIC_BASE_URL": url, "no_proxy": "*"}


def chat(cli, replies, *arguments, stdin=""):
    with mock_api(replies) as (url, requests):
        return cli("chat", *arguments, stdin=stdin, **api(url)), [request["body"] for request in requests]


def test_a_conversation_with_two_tools(cli, demo):
    replies = [tool_use(search_nodes={"query": "email"}), tool_use(get_lineage={"subject": "public.customers"}), message("The newsletter.")]
    run, requests = chat(cli, replies, "What uses email?")
    assert (run.status, run.stdout) == (0, "The newsletter.\n") and "→ search_nodes" in run.stderr and "→ get_lineage" in run.stderr
    tools = {tool["name"] for tool in requests[0]["tools"]}
    assert requests[0]["model"] == "claude-opus-4-6" and {"airbyte__execute", "dbt__execute"} < tools and "import_vendor_project" not in tools
    turns = requests[2]["messages"]
    assert [turn["role"] for turn in turns] == ["user", "assistant", "user", "assistant", "user"] and turns[1]["content"] == replies[0][2]["content"]
    (result,) = turns[4]["content"]
    assert result["tool_use_id"] == "use_get_lineage" and json.loads(result["content"]) == cli("lineage", "public.customers", "--format", "json").json


def test_failed_and_forbidden_tools_are_told_to_the_model(cli):
    run, requests = chat(cli, [tool_use(search_nodes={}, import_vendor_project={"vendor": "dbt"}), message("No.")], "Go", "--quiet", "-m", "other")
    assert (run.stdout, run.stderr, requests[0]["model"]) == ("No.\n", "", "other")
    assert [result["is_error"] for result in requests[1]["messages"][2]["content"]] == [True, True]


def test_the_repl_remembers_all_but_a_failed_turn(cli):
    replies = [message("Hello, Ann."), tool_use(current_datetime={}), error(400, "overdrawn"), message("Ann.")]
    run, requests = chat(cli, replies, stdin="I am Ann.\r\n\nWhat time is it?\nWho am I?\nQuit\nNever sent\n")
    assert (run.status, run.stdout, len(requests)) == (2, "Hello, Ann.\nAnn.\n", 4) and "overdrawn" in run.stderr
    assert [turn["content"] for turn in requests[3]["messages"]] == ["I am Ann.", replies[0][2]["content"], "Who am I?"]


def test_ctrl_c_ends_the_repl(cli):
    with mock_api([message("Hello.")]) as (url, _):
        with subprocess.Popen([BINARY, "chat", "-q"], cwd=cli.folder, env=cli.environment(**api(url)), stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
            process.stdin.write(b"Hi\n")
            process.stdin.flush()
            assert process.stdout.readline() == b"Hello.\n"
            process.send_signal(signal.SIGINT)
            assert process.wait(30) == 0


def test_an_answer_stays_text(cli):
    run, _ = chat(cli, [message("a\tb\x1b[2J\n::error::x")], "Go")
    assert run.stdout == "a\tb\\u001b[2J\n\\::error::x\n"


def test_what_ends_it_with_no_answer(cli):
    assert "ANTHROPIC_API_KEY" in cli("chat", "Go").stderr
    endless, requests = chat(cli, [tool_use(current_datetime={})] * 30, "Go")
    assert (endless.status, endless.stdout, len(requests)) == (2, "", 26)
    status, headers, cut = tool_use(current_datetime={})
    run, requests = chat(cli, [(status, headers, cut | {"stop_reason": "max_tokens"})], "Go")
    assert (run.status, len(requests)) == (2, 1) and "cut short" in run.stderr and "→" not in run.stderr
    run, requests = chat(cli, [], "Go", "--graph", "typo.db")
    assert (run.status, requests) == (2, [])
