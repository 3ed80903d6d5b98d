"""The binary, with less memory or disk than it might want."""

import os
import resource
import signal
import subprocess

from support.product import BINARY, Run

GIGABYTE = 1 << 30
IS_SANITIZED = "COREMODELS_SANITIZED" in os.environ


def run_capped(cli, *arguments, memory=None, file_size=None):
    def cap():
        if memory and not IS_SANITIZED:  # AddressSanitizer reserves terabytes of addresses
            resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
        if file_size:
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)  # a write then fails, as on a full disk
            resource.setrlimit(resource.RLIMIT_FSIZE, (file_size, file_size))

    done = subprocess.run([BINARY, *arguments], cwd=cli.folder, env=cli.environment(), preexec_fn=cap, capture_output=True, text=True, timeout=120)
    return Run(done.returncode, done.stdout, done.stderr)
