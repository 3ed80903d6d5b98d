import re
import sqlite3
import time
from datetime import datetime, timedelta


def test_a_token_is_printed_once_and_stored_hashed(cli):
    run = cli("token", "create", "ci")
    assert re.fullmatch(r"cm_[0-9a-f]{64}\n", run.stdout)
    secret = run.stdout.strip()[3:]
    assert secret.encode() not in (cli.folder / "coremodels.db").read_bytes() and secret not in cli("token", "list").stdout


def test_a_token_is_revoked_by_id_text_or_subject(cli):
    made = [cli("token", "create", subject, "--format", "json").json for subject in ("ci", "ci", "ci", "ci", "nightly")]
    for which, left in ((made[0]["id"], made[1:]), (made[1]["token"], made[2:]), ("ci", made[4:])):
        assert cli("token", "revoke", which).status == 0
        assert [token["id"] for token in cli("token", "list", "--format", "json").json["tokens"]] == [token["id"] for token in left]
    again = cli("token", "revoke", made[1]["token"])
    assert again.status == 2 and made[1]["token"] not in again.stderr


def test_a_token_can_expire(cli, team, served):
    short, long = (team.run("token", "create", "viewer", "--expires", lifetime) for lifetime in ("1s", "90d"))
    time.sleep(1.1)
    assert [served.rpc("ping", who=token["token"]).status for token in (short, long)] == [401, 200]
    listed = team.run("token", "list")["tokens"][-1]
    assert datetime.fromisoformat(listed["expiresAt"]) - datetime.fromisoformat(listed["createdAt"]) == timedelta(days=90)
    team.run("token", "revoke", long["id"])
    assert served.rpc("ping", who=long["token"]).status == 401
    assert [cli("token", "create", "ci", f"--expires={text}").status for text in ("soon", "0d", "-1d", "5", "4000000000d")] == [2] * 5


def test_a_graph_from_before_expiry_keeps_its_tokens(cli):
    first = cli("token", "create", "ci", "--format", "json").json
    sqlite3.connect(cli.folder / "coremodels.db").executescript("DROP TABLE expiring_tokens")
    assert [token["id"] for token in cli("token", "list", "--format", "json").json["tokens"]] == [first["id"]]
    assert cli("token", "create", "ci", "--expires", "1h").status == cli("token", "revoke", first["id"]).status == 0


def test_members_belong_to_a_project(cli):
    assert (cli("member", "list").stdout, cli("token", "list").stdout, list(cli.folder.iterdir())) == ("There are no members.\n", "There are no tokens.\n", [])
    cli("project", "create", "finance")
    assert cli("member", "list").stdout == "There are no members.\n"
    for command in (("ci",), ("bot", "--role", "admin"), ("ci", "--role", "Editor"), ("auditor", "--project", "finance")):
        assert cli("member", "add", *command).status == 0
    assert cli("member", "list", "--format", "json").json["members"] == [{"subject": "bot", "role": "admin"}, {"subject": "ci", "role": "editor"}]
    for command in (("remove", "auditor"), ("add", "ci", "--role", "owner"), ("add", " "), ("add", "ci", "--project", "fnance")):
        assert cli("member", *command).status == 2


def test_the_text_form_holds_neither(cli, team):
    assert cli("graph", "copy", "team.db", "copy.jsonl").status == 0
    before = team.text("copy.jsonl")
    assert "stranger" not in before
    for command in (("member", "add", "ci"), ("token", "create", "ci"), ("serve", "--port", "0")):
        run = cli(*command, "--graph", "copy.jsonl")
        assert (run.status, run.stdout) == (2, "") and "graph copy" in run.stderr
    assert team.text("copy.jsonl") == before


def test_a_served_graph_is_refreshed_from_git_and_keeps_its_team(cli, team, served):
    assert cli("import", "schema", "order.proto").status == cli("graph", "copy", "baseline.jsonl", "team.db").status == 0
    assert served.send("GET", served.path("status", "schema")).json["imported"] is True
