"""The progress bar. The input is a named pipe, so the work lasts until the test has seen what it looks for."""

import os
import pty
import select
import subprocess

from support.product import BINARY, proto

SCHEMA = proto("message T { int32 a = 1; }")
WIPE = b"\r\x1b[K"


def watch(cli, *arguments, until, patience):
    """What the terminal showed while the command waited, and what it showed after."""
    os.mkfifo(cli.folder / "slow.proto")
    screen, terminal = pty.openpty()
    with subprocess.Popen([BINARY, "transform", *arguments, "--to", "avro"], cwd=cli.folder, stdin=subprocess.DEVNULL, stdout=terminal, stderr=terminal):
        waiting = b""
        while until not in waiting and select.select([screen], [], [], patience)[0]:
            waiting += os.read(screen, 4096)
        (cli.folder / "slow.proto").write_text(SCHEMA)
    after = os.read(screen, 65536)
    os.close(screen), os.close(terminal)
    return waiting, after


def test_it_is_wiped_before_the_result(cli):
    waiting, after = watch(cli, "slow.proto", until=b" s", patience=30)
    assert waiting.startswith(b"\rtransform [") and b"<=>" in waiting
    assert after.split(WIPE)[1].startswith(b"{")


def test_it_counts_files(cli):
    waiting, _ = watch(cli, cli.write("quick.proto", SCHEMA), "slow.proto", "-o", "out/", until=b"1/2", patience=30)
    assert b"[============            ] 1/2" in waiting


def test_quiet_has_none(cli):
    waiting, after = watch(cli, "slow.proto", "--quiet", until=b" s", patience=1.5)
    assert waiting == b"" and after.startswith(b"{")
