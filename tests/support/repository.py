"""A git repository in a test's folder."""

import os
import subprocess

from support.product import BINARY

ENVIRONMENT = {
    "PATH": f"{BINARY.parent}:{os.environ['PATH']}",
    "GIT_CONFIG_GLOBAL": os.devnull,
    **{f"GIT_{role}_{key}": value for role in ("AUTHOR", "COMMITTER") for key, value in (("NAME", "test"), ("EMAIL", "test@example.org"))},
}


def shell(folder, script):
    return subprocess.run(["bash", "-ec", script], cwd=folder, env=ENVIRONMENT, capture_output=True, text=True, timeout=60)


class Repository:
    def __init__(self, cli):
        self.folder = cli.folder
        self.git("init --initial-branch main")

    def git(self, arguments):
        done = shell(self.folder, "git " + arguments)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def commit(self, paths="."):
        self.git(f"add {paths}")
        self.git("commit --message change")
