"""Each shell loads its script, and offers what belongs at the cursor."""

import shlex
import subprocess

import pytest

CASES = [
    ("tra", {"transform"}),
    ("project ", {"list", "create"}),
    ("token re", {"revoke"}),
    ("transform a.proto --fail", {"--fail-on-loss"}),
    ("transform a.proto --to o", {"odcs", "openapi", "osi", "osi-json", "owl"}),
    ("transform a.proto --from od", {"odcs", "odm"}),
    ("transform a.proto --to sql --vendor my", {"mysql"}),
    ("--graph g.db audit air", {"airbyte", "airflow"}),
    ("member add ci --role e", {"editor"}),
]


def offered(cli, shell, line):
    script = cli.write("./script", cli("completion", shell).stdout)
    words = shlex.join(["coremodels", *line.split(" ")])
    program = {
        "bash": f'source {script}; COMP_WORDS=({words}); COMP_CWORD={line.count(" ") + 1}; _coremodels; printf "%s\\n" "${{COMPREPLY[@]}}"',
        # compadd works only within the line editor, so this one filters and prints.
        "zsh": f"compdef() {{ :; }}; compadd() {{ shift; print -l -- ${{(M)@:#$words[-1]*}}; }}; source {script}; words=({words}); CURRENT=$#words; _coremodels",
        "fish": f"source {script}; complete -C {shlex.quote('coremodels ' + line)}",
    }[shell]
    done = subprocess.run([shell, "-c", program], cwd=cli.folder, env=cli.environment(), capture_output=True, text=True, timeout=60)
    assert done.stderr == ""
    return {row.split("\t")[0] for row in done.stdout.splitlines() if row and row.startswith(line.split(" ")[-1])}


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
@pytest.mark.parametrize("line, expected", CASES)
def test_what_is_offered(cli, shell, line, expected):
    assert offered(cli, shell, line) == expected


def test_bash_leaves_an_artifact_to_its_completion_of_files(cli):
    assert offered(cli, "bash", "audit airbyte ") == set()
