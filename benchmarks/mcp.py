"""Time the MCP server on Django, through the SDK's client over stdio: `python -m benchmarks.mcp`. Linux only."""

import os
import random
import statistics
import sys
import time

import anyio
from mcp import Client, StdioServerParameters

from benchmarks.corpora import DJANGO, copy_of
from benchmarks.timing import SETTLE_SECONDS, children_megabytes, commit_all, machine, prepare
from kengraph import Project

CALLS, EDITS = 1_000, 40
EDITED, IN_BODY = "django/db/models/query.py", "        clone = self._chain()\n"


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
                memory.append(children_megabytes(os.getpid()))  # the server and its workers
    times |= {"Warm `callers` of a random function": calls, "`callers` right after an edit to `query.py`": edits}
    print(f"{machine()}\n\n| Django 5.2.7 | Median | 95th percentile |\n| --- | --: | --: |")
    for name, seconds in times.items():
        median, slow = statistics.median(seconds), sorted(seconds)[int(len(seconds) * 0.95)]
        print(f"| {name} | {median * 1e3:,.1f} ms | {slow * 1e3:,.1f} ms |")
    print(f"\nMB after each {CALLS // 5:,} calls and {EDITS // 5} edits: {', '.join(f'{size:.0f}' for size in memory)}")


def main():
    prepare()
    with copy_of(DJANGO) as root:
        commit_all(root)
        time.sleep(SETTLE_SECONDS)
        anyio.run(measure, root)


if __name__ == "__main__":
    main()
