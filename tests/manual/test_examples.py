"""The commands in the README and in ci-examples/ do what they say."""

import re
import shutil
import subprocess

from support import outside
from support.product import ROOT
from support.repository import Repository, shell

EXAMPLES = ROOT / "ci-examples"


def run_as_written(page, folder, heading=None):
    """The output of each command, which exits 0 unless its comment says otherwise."""
    text = page.read_text().split(f"## {heading}\n")[1].split("\n## ")[0] if heading else page.read_text()
    commands = [line for block in re.findall(r"```sh\n(.*?)```", text, re.S) for line in block.splitlines()]
    outputs = []
    for command in (line for line in commands if line and not line.startswith("scripts/test")):
        done = shell(folder, command.replace("scripts/run", "coremodels"))
        assert done.returncode == (1 if command.endswith("# exits 1") else 0), command + "\n" + done.stdout + done.stderr
        outputs.append(done.stdout + done.stderr)
    return "".join(outputs)


def test_the_readme(tmp_path):
    shutil.copytree(EXAMPLES, tmp_path / "ci-examples")
    output = run_as_written(ROOT / "README.md", tmp_path)
    shown = re.findall(r"```text\n(.*?)```", (ROOT / "README.md").read_text(), re.S)
    assert shown and all(line in output for block in shown for line in block.splitlines() if line != "...")


def test_the_walk_through_one_pull_request(tmp_path):
    shutil.copytree(EXAMPLES / "estate", tmp_path, dirs_exist_ok=True)
    output = run_as_written(EXAMPLES / "README.md", tmp_path, "One pull request")
    output += run_as_written(EXAMPLES / "README.md", tmp_path, "A dbt pull request, with no graph")
    assert "| field-removed | public.customers.email (airbyte) |" in output and "send_newsletter<br>airflow" in output
    shown = re.findall(r"```text\n(.*?)```", (EXAMPLES / "README.md").read_text(), re.S)
    assert shown and all(line in output for block in shown for line in block.splitlines() if line != "...")
    assert re.search(r'^\+.*"reason":"Consent now lives in the CRM"', output, re.M)
    assert "0 new, 0 removed" in shell(tmp_path, "coremodels reconcile snowflake dbt").stdout


def test_the_walk_through_a_migration(tmp_path):
    shutil.copytree(EXAMPLES / "migrations", tmp_path, dirs_exist_ok=True)
    assert "| field-removed | customers.fax | The field is gone. Possibly renamed to 'phone'. | V3__phone.sql:2 |" in run_as_written(EXAMPLES / "README.md", tmp_path, "A migration").replace("\\", "")


def test_the_hook_refuses_a_breaking_commit(cli):
    repository = Repository(cli)
    shutil.copy(EXAMPLES / "pipelines/pre-commit", cli.folder / ".git/hooks")
    first = (EXAMPLES / "schemas/order.proto").read_text()
    for text in (first, first + "message Refund {}\n"):
        cli.write("schemas/order.proto", text)
        repository.commit()
    cli.write("schemas/order.proto", first)
    refused = shell(cli.folder, "git commit --all --message break")
    assert refused.returncode == 1 and "dataset-removed" in refused.stderr


def test_the_workflow_passes_actionlint():
    done = subprocess.run([outside.folder("COREMODELS_ACTIONLINT_BIN") / "actionlint", *(EXAMPLES / "pipelines").glob("github-*.yml")], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")
