#!/usr/bin/env python3
"""Times `diff` of two manifests of 5,000 models of 40 columns beside `jq empty` on both, which only parses them."""

import os
import sys
import tempfile
from pathlib import Path

import inputs
from measure import in_turns, measure, ours


def main(rounds: int) -> None:
    Path("old.json").write_text(inputs.project(5_000))
    Path("new.json").write_text(inputs.project(5_000, dropped=True))
    diff, jq = in_turns(
        rounds,
        lambda: measure(ours("diff old.json new.json --fail-on never"), 1),
        lambda: measure("jq empty old.json new.json", 1),
    )
    print("| Manifests | `diff` | `jq empty` | Our time over its |\n|---|---|---|---|")
    print(f"| 2 of {Path('new.json').stat().st_size / 1e6:.0f} MB | {diff} | {jq} | {diff.seconds / jq.seconds:.2f} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        main(int(sys.argv[1]) if sys.argv[1:] else 5)
