"""Time the MCP server on Django, through the SDK's client over stdio: `python -m benchmarks.mcp`. Linux only."""

import os
import random
import re
import statistics
import subprocess
import sys
import time
from pathlib import Path

import anyio
from mcp import Client, StdioServerParameters

from benchmarks.corpora import DJANGO, copy_of
from benchmarks.timing import SETTLE_SECONDS, machine, prepare
from kengraph import Project

CALLS, EDITS = 5_000, 200
EDITED, IN_BODY = "django/db/models/query.py", "        clone = self._chain()\n"


def megabytes(root):
    """Resident, in the server and its workers."""
    folders = [link.parent for link in Path("/proc").glob("[0-9]*/cwd") if os.path.realpath(link) == str(root)]
    return sum(int(re.search(r"VmRSS:\s*(\d+)", (folder / "status").read_text())[1]) for folder in folders) / 1e3


async def timed_call(client, tool, **arguments):
    started = time.perf_counter()
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    return time.perf_counter() - started, result.content[0].text


async def measure(root):
    server = StdioServerParameters(
        command=sys.executable, args=["-m", "kengraph", "mcp"], cwd=root, env=dict(os.environ)
    )
    times = {"Handshake and list of tools, with no index yet": []}
    for _ in range(5):
        started = time.perf_counter()
        async with Client(server) as client:
            await client.list_tools()
            times["Handshake and list of tools, with no index yet"].append(time.perf_counter() - started)
    with Project.open(root) as project:
        functions = project.list("function", limit=0).nodes
    names = [node.id for node in functions if (node.path or "").startswith("django/")]
    generator, file, memory = random.Random(0), root / EDITED, []
    original, calls, edits = file.read_text(), [], []
    async with Client(server) as client:
        await timed_call(client, "callers", name=names[0])
        for number in range(CALLS):
            calls.append((await timed_call(client, "callers", name=generator.choice(names)))[0])
            if number % (CALLS // EDITS) == 0:
                file.write_text(original.replace(IN_BODY, f"        self.none({number})\n{IN_BODY}", 1))
                seconds, answer = await timed_call(client, "callers", name="QuerySet.none")
                assert f"self.none({number})" in answer
                edits.append(seconds)
            if (number + 1) % (CALLS // 5) == 0:
                memory.append(megabytes(root))
    times |= {"Warm `callers` of a random function": calls, "`callers` right after an edit to `query.py`": edits}
    print(f"{machine()}\n\n| Django 5.2.7 | Median | 95th percentile |\n| --- | --: | --: |")
    for name, seconds in times.items():
        median, slow = statistics.median(seconds), sorted(seconds)[int(len(seconds) * 0.95)]
        print(f"| {name} | {median * 1e3:,.1f} ms | {slow * 1e3:,.1f} ms |")
    print(f"\nMB after each {CALLS // 5:,} calls and {EDITS // 5} edits: {', '.join(f'{size:.0f}' for size in memory)}")


def main():
    prepare()
    with copy_of(DJANGO) as root:
        for command in (["init", "-q"], ["add", "."]):
            subprocess.run(["git", *command], cwd=root, check=True, capture_output=True)
        time.sleep(SETTLE_SECONDS)
        anyio.run(measure, root)


if __name__ == "__main__":
    main()
