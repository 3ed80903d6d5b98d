"""Whole runs of a program: the median time and the peak memory."""

import os
import shlex
import statistics
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
BINARY = os.environ.get("COREMODELS_BINARY", str(ROOT / "build/coremodels"))


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds * 1000:,.{0 if self.seconds > 0.01 else 1}f} ms, {self.megabytes:,.0f} MB"


def ours(arguments: str) -> str:
    return f"{shlex.quote(BINARY)} {arguments} --quiet"


def measure(command: str, times: int, stdin: bytes = b"", fresh: str = "") -> Cost:
    """Memory comes from a first run under GNU time, as a child starts with its parent's peak. `fresh` is removed before each."""

    def run(words: list[str]) -> float:
        if fresh:
            Path(fresh).unlink(missing_ok=True)
        started = time.perf_counter()
        subprocess.run(words, input=stdin, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
        return time.perf_counter() - started

    words = shlex.split(command)
    first = run(["/usr/bin/time", "-f", "%M", "-o", "peak", *words])
    return Cost(statistics.median([run(words) for _ in range(times)] or [first]), int(Path("peak").read_text()) / 1024)


def in_turns(rounds: int, *sides: Callable[[], Cost]) -> list[Cost]:
    """The median of each side. They take turns, so that a slow spell of the machine falls on all."""
    turns = [[side() for side in sides] for _ in range(rounds)]
    return [sorted(costs)[rounds // 2] for costs in zip(*turns)]
