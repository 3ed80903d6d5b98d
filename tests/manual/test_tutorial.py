"""The tutorial's commands print exactly what it shows."""

import re
import shutil

from support.product import ROOT
from support.repository import shell

STEP = re.compile(r"^```sh\n(.*?)^```\n(?:\n```text\n(.*?)^```\n)?", re.S | re.M)


def test_the_tutorial(tmp_path):
    shutil.copytree(ROOT / "ci-examples/shop", tmp_path, dirs_exist_ok=True)
    statuses = []
    for commands, shown in STEP.findall((ROOT / "docs/tutorial.md").read_text()):
        done = shell(tmp_path, commands)
        # A fence of the report is shown with tildes, so that it does not close the page's own.
        assert (done.stdout + done.stderr).replace("```", "~~~") == shown, commands
        assert done.returncode == commands.endswith("# exits 1\n"), commands
        statuses += [done.returncode] * ("coremodels diff" in commands)
    assert statuses == [0, 1, 0]
