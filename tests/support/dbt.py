"""The real dbt on a project in a folder. It connects nowhere."""

import json
import os
import subprocess
from pathlib import Path

from support import outside

SETTINGS = {
    "PYTHONPATH": str(Path(__file__).parent / "dbt_adapter"),
    "PYTHONDONTWRITEBYTECODE": "1",
    "DBT_SEND_ANONYMOUS_USAGE_STATS": "false",
    "DO_NOT_TRACK": "1",
    "DBT_VERSION_CHECK": "false",
    "DBT_POPULATE_CACHE": "false",
    "DBT_USE_COLORS": "false",
}


def run_dbt(folder, files, *command):
    """Writes the project `shop` with these files, runs the command, and returns the manifest. A warning fails it."""
    program = outside.folder("COREMODELS_DBT_BIN") / "dbt"
    project = {
        "dbt_project.yml": "{name: shop, profile: shop}",
        "profiles.yml": "shop: {target: dev, outputs: {dev: {type: offline, database: dw, schema: dev}}}",
    }
    for name, text in (project | files).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    done = subprocess.run(
        [program, *command, "--warn-error", "--profiles-dir", "."], cwd=folder, env=os.environ | SETTINGS, capture_output=True, text=True, timeout=300
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return json.loads((folder / "target/manifest.json").read_text())
