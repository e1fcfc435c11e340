"""Time the browser view in headless Chromium, on Django and on a generated vault: `python -m benchmarks.viewer`."""

import argparse
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.corpora import DJANGO, copy_of
from benchmarks.notes import NOTES, write_vault
from benchmarks.timing import SETTLE_SECONDS, kg, machine, prepare

# The gaps between frames, from the first picture until the layout ends: an input waits at most that long.
WATCH = """
    window.timing = new Promise((resolve) => {
        let first, last;
        const gaps = [];
        requestAnimationFrame(function frame() {
            const stage = document.getElementById("stage"), now = performance.now();
            if (first) gaps.push(now - last);
            else if (stage?.stage?.network.items.length) first = now;
            last = now;
            if (gaps.length && stage.dataset.layout === "done") resolve({ first, last, gaps });
            else requestAnimationFrame(frame);
        });
    });
"""


@contextmanager
def served(root):
    command = [sys.executable, "-m", "kengraph", "serve", "--no-open", "--port", "0"]
    with subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http\S+", server.stdout.readline())[0]
        finally:
            server.terminate()


def report(browser, name, root, runs):
    time.sleep(SETTLE_SECONDS)
    kg(root, "index", ".")
    rows = []
    for _ in range(runs):
        with served(root) as address, browser.new_page(viewport={"width": 1440, "height": 860}) as page:
            page.add_init_script(WATCH)
            page.goto(address)
            found = page.evaluate("window.timing")
        rows.append((found["first"], found["last"], statistics.median(found["gaps"]), max(found["gaps"])))
    print(f"| {name} |", *(f"{statistics.median(column):,.0f} ms |" for column in zip(*rows, strict=True)), flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--notes", type=int, default=NOTES)
    parser.add_argument("--only", choices=["django", "vault"])
    options = parser.parse_args()
    chromium = shutil.which("chromium") or sys.exit("Chromium is not on the PATH.")
    prepare()
    print(f"{machine()}; each run has a new server on a current index\n")
    print("| Project | First picture | Laid out | Median frame | Longest frame |\n| --- | --: | --: | --: | --: |")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--enable-unsafe-swiftshader"])
        if options.only != "vault":
            with copy_of(DJANGO) as root:
                report(browser, "Django 5.2.7", root, options.runs)
        if options.only != "django":
            with tempfile.TemporaryDirectory() as folder:
                write_vault(Path(folder), options.notes)
                report(browser, f"{options.notes:,} notes", folder, options.runs)


if __name__ == "__main__":
    main()
