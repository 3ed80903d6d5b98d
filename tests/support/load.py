"""Many clients that audit the demo catalog while one imports it, again and again, under new names."""

import asyncio
import json
import re
import time
from dataclasses import dataclass, field
from pathlib import Path

CLIENTS = 50
AUDITS_BETWEEN_IMPORTS = 200


@dataclass
class Figures:
    latencies: list = field(default_factory=list)
    resident_kilobytes: list = field(default_factory=list)  # at each import
    governed: set = field(default_factory=set)  # each pair of the metrics for datasets and fields that was seen
    seconds: float = 0


async def post(streams, path, token, body):
    reader, writer = streams
    writer.write(f"POST {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer {token}\r\nContent-Length: {len(body)}\r\n\r\n".encode() + body)
    head = await reader.readuntil(b"\r\n\r\n")
    text = await reader.readexactly(int(re.search(rb"Content-Length: (\d+)", head)[1]))
    assert head.startswith(b"HTTP/1.1 200"), head + text
    return json.loads(text)


async def run_all(served, requests):
    figures, tokens = Figures(), served.team.tokens
    body = json.dumps({"artifacts": {"catalog": served.team.text("catalog.json")}}).encode()
    numbers, due = iter(range(requests)), asyncio.Queue()

    async def audit():
        streams = await asyncio.open_connection("127.0.0.1", served.port)
        for number in numbers:
            round_, step = divmod(number, AUDITS_BETWEEN_IMPORTS)
            if step == 0:
                due.put_nowait(round_)
            started = time.perf_counter()
            estate = f"round{round_}" if number % 2 else "airbyte-connection"
            metrics = (await post(streams, f"{served.path('audit')}?projectName={estate}", tokens["viewer"], body))["metrics"]
            figures.latencies.append(time.perf_counter() - started)
            figures.governed.add((metrics["Datasets governed"], metrics["Fields governed"]))
        streams[1].close()

    async def import_each():
        streams = await asyncio.open_connection("127.0.0.1", served.port)
        for _ in range(requests // AUDITS_BETWEEN_IMPORTS):
            result = await post(streams, f"{served.path('import')}?projectName=round{await due.get()}", tokens["admin"], body)
            assert result["datasetsAdded"] > 0
            figures.resident_kilobytes.append(int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{served.process.pid}/status").read_text())[1]))
        streams[1].close()

    started = time.perf_counter()
    await asyncio.gather(import_each(), *(audit() for _ in range(CLIENTS)))
    figures.seconds = time.perf_counter() - started
    return figures


def audit_while_importing(served, requests):
    """Fails on any status but 200, and on an estate that is neither whole nor absent."""
    figures = asyncio.run(run_all(served, requests))
    shares = {tuple(int(part) / int(whole) for part, whole in (metric.split(" / ") for metric in pair)) for pair in figures.governed}
    assert shares <= {(0, 0), (1, 1)}, figures.governed
    return figures
