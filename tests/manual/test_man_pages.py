"""The pages in man/ say what the product does."""

import json
import re
import subprocess

from support.product import ROOT


def rendered(page):
    command = [
        "groff",
        "-man",
        "-ww",
        "-Tascii",
        "-P-cbou",
        "-rLL=200n",
        ROOT / "man" / page,
    ]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert done.stderr == ""
    return done.stdout


def test_the_command_s_page_is_up_to_date(cli):
    assert (ROOT / "man/coremodels.1").read_text() == cli("man").stdout, "run: coremodels man -o man/coremodels.1"


def test_the_command_s_page_has_each_option(cli):
    page = rendered("coremodels.1")
    options = set(
        re.findall(
            r"--[a-z-]+",
            cli("transform", "--help").stdout + cli("serve", "--help").stdout,
        )
    ) - {"--help"}
    assert len(options) > 30 and [option for option in options if option not in page] == []


def test_the_configuration_s_page_has_each_key(cli):
    page = rendered("coremodels.yaml.5")
    schema = json.loads((ROOT / "docs/coremodels.schema.json").read_text())
    parts = (schema, schema["$defs"]["estate"], schema["$defs"]["waiver"])
    keys = {key for part in parts for key in part["properties"]} - {"$schema"}
    assert [key for key in keys if not re.search(rf"^ +{key}\b", page, re.MULTILINE)] == []
    cli.write("coremodels.yaml", page.split("EXAMPLE")[1].split("SEE ALSO")[0])
    assert cli("project", "create", "default").status == 0 and (cli.folder / "baseline.jsonl").exists()
