#!/usr/bin/python3
"""Loads `coremodels serve` with audits of the demo catalog, and prints what it sustained."""

import statistics
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from support.load import CLIENTS, audit_while_importing
from support.product import Cli
from support.team import Served, Team

REQUESTS = 20_000

with tempfile.TemporaryDirectory() as folder, Served(Team(Cli(Path(folder)))) as served:
    figures = audit_while_importing(served, REQUESTS)
percentiles = statistics.quantiles(figures.latencies, n=100)
memory = figures.resident_kilobytes
print(f"{REQUESTS:,} audits by {CLIENTS} clients beside {len(memory)} imports: {REQUESTS / figures.seconds:,.0f} a second")
print(f"Median {percentiles[49] * 1000:.0f} ms, 99th percentile {percentiles[98] * 1000:.0f} ms")
print("Memory after each quarter:", ", ".join(f"{memory[len(memory) * quarter // 4 - 1] / 1024:.0f} MB" for quarter in (1, 2, 3, 4)))
