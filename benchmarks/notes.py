"""Time a generated vault of 10,000 notes and 20 MB, and one a tenth of that: `python -m benchmarks.notes`."""

import argparse
import random
import statistics
import tempfile
import time
from itertools import accumulate
from pathlib import Path

from benchmarks.timing import SETTLE_SECONDS, kg, machine, prepare, timed
from kengraph import Project

NOTES = 10_000
NOTE_BYTES = 2_000


def write_vault(root, count):
    """Words and links follow Zipf's law, as real ones do. A note has about eight links, two tags and four headings."""
    generator = random.Random(count)
    syllables = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
    words = ["".join(generator.choices(syllables, k=generator.randint(1, 4))) for _ in range(20_000)] + ["café"]
    generator.shuffle(words)
    titles = [f"{generator.choice(words).title()} {generator.choice(words)} {number}" for number in range(count)]
    word_weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))
    title_weights = list(accumulate(1 / rank for rank in range(20, count + 20)))

    def prose(length):
        return " ".join(generator.choices(words, cum_weights=word_weights, k=length))

    def link():
        (title,) = generator.choices(titles, cum_weights=title_weights)
        forms = [
            f"[[{title}]]",
            f"[[{title}|{prose(2)}]]",
            f"[[{title}#Summary]]",
            f"![[{title}#^key]]",
            f"[[{prose(2)}]]",
        ]
        return generator.choices(forms, [70, 15, 6, 3, 6])[0]

    (root / ".obsidian").mkdir(parents=True)
    (root / ".obsidian/app.json").write_text("{}")
    for number, title in enumerate(titles):
        text = f"---\ntags: [{generator.choice(words[:200])}]\naliases: [{prose(3)}]\n---\n# {title}\n\n"
        text += f"## Summary\n\n{prose(30)} {link()} {prose(10)} #{generator.choice(words[:200])} ^key\n\n"
        text += f"## {prose(2)}\n\n" + "".join(f"- {prose(6)} {link()}\n" for _ in range(4))
        text += (
            f"\n```\n{prose(8)}\n```\n\n## {prose(3)}\n\n{prose(20)} {link()}, *{prose(3)}* {link()} and {link()}.\n"
        )
        while len(text) < NOTE_BYTES - 100:
            text += f"\n{prose(30)}.\n"
        file = root / f"area{number % 10}" / f"topic{number % 97}" / f"{title}.md"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, encoding="utf-8")


def measure(count, runs):
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        write_vault(root, count)
        files = sorted(root.rglob("*.md"))
        time.sleep(SETTLE_SECONDS)
        times = {"Cold index, whole process": [kg(root, "index", ".", "--rebuild") for _ in runs]}

        def first_graph():
            with Project.open(root) as project:
                return timed(project.notes.get_global_graph)

        times["Global graph, first call, with its look at the files"] = [first_graph() for _ in runs]
        with Project.open(root) as project:
            graph, notes = project.notes.get_global_graph(), project.notes
            centers = [file.relative_to(root).as_posix() for file in random.Random(0).sample(files, 50)]
            notes.get_local_graph(centers[0])
            times["Global graph, warm"] = [timed(notes.get_global_graph) for _ in runs]
            for depth in (1, 2, 3):
                times[f"Local graph, warm, depth {depth}"] = [timed(notes.get_local_graph, c, depth) for c in centers]
            sizes = statistics.median(notes.get_local_graph(center).node_count for center in centers)
            times["`backlinks`, with mentions"] = [timed(project.backlinks, center) for center in centers[:3]]
        times["`kg index` after one edit"] = []
        for run in runs:
            with files[run].open("a") as file:
                file.write("\nMore.\n")
            times["`kg index` after one edit"].append(kg(root, "index"))
        megabytes = sum(file.stat().st_size for file in files) / 1e6
        print(
            f"{count:,} notes, {megabytes:.1f} MB: {graph.node_count:,} nodes and {graph.link_count:,} links; ", end=""
        )
        print(f"{sizes:,.0f} nodes within depth 3")
        return {name: statistics.median(seconds) for name, seconds in times.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5)
    runs = range(parser.parse_args().runs)
    prepare()
    small, large = measure(NOTES // 10, runs), measure(NOTES, runs)
    print(f"{machine()}\n\n| Median | {NOTES // 10:,} notes | {NOTES:,} notes | Ratio |\n| --- | --: | --: | --: |")
    for name, seconds in large.items():
        print(f"| {name} | {small[name] * 1e3:,.1f} ms | {seconds * 1e3:,.1f} ms | {seconds / small[name]:.1f} |")


if __name__ == "__main__":
    main()
