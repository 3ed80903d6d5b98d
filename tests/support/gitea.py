"""A throw-away Gitea on loopback: a real server that publishes its own OpenAPI description."""

import contextlib
import json
import os
import pwd
import shutil
import socket
import subprocess
import tempfile
import time
import urllib.request
from pathlib import Path

SETTINGS = """
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = OFF
[security]
INSTALL_LOCK = true
[indexer]
ISSUE_INDEXER_TYPE = db
[cron.update_checker]
ENABLED = false
[actions]
ENABLED = false
[log]
LEVEL = warn
"""


class Gitea:
    def __init__(self, port, token):
        self.url, self.token = f"http://127.0.0.1:{port}", token

    def send(self, path, body=None):
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        request = urllib.request.Request(self.url + path, body and json.dumps(body).encode(), headers)
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=60) as reply:
            return json.load(reply)

    def wait_for(self, process):
        while process.poll() is None:
            with contextlib.suppress(OSError):
                return self.send("/api/v1/version")
            time.sleep(0.05)
        raise AssertionError("Gitea ended as it started")


@contextlib.contextmanager
def gitea_server(programs):
    """With one user, `tester`, whose token it has."""
    with tempfile.TemporaryDirectory() as name, socket.socket() as reserved:
        folder = Path(name)
        reserved.bind(("127.0.0.1", 0))
        port = reserved.getsockname()[1]
        (folder / "app.ini").write_text(SETTINGS.format(port=port))
        program, user, owner = programs / "gitea", pwd.getpwuid(os.geteuid()), {}
        if user.pw_uid == 0:  # it refuses to run as root, and no other user may read root's folders
            program, user = shutil.copy(program, folder), pwd.getpwnam("nobody")
            owner = {"user": user.pw_uid, "group": user.pw_gid, "extra_groups": []}
            for path in (folder, folder / "app.ini"):
                os.chown(path, user.pw_uid, user.pw_gid)
        command = [program, "--work-path", folder, "--config", folder / "app.ini"]
        options = owner | {
            "cwd": folder,
            "env": {"HOME": name, "USER": user.pw_name, "PATH": "/usr/bin:/bin"},
            "text": True,
        }

        def run(*arguments):
            return subprocess.run([*command, *arguments], check=True, stdout=subprocess.PIPE, **options).stdout

        run("migrate")
        account = "--username tester --email tester@example.org --random-password --must-change-password=false"
        created = run("admin", "user", "create", *account.split(), "--access-token", "--access-token-scopes", "all")
        gitea = Gitea(port, next(line for line in created.splitlines() if line.startswith("Access token")).split()[-1])
        reserved.close()
        with subprocess.Popen([*command, "web"], **options) as process:
            try:
                gitea.wait_for(process)
                yield gitea
            finally:
                process.kill()
