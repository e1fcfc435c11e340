"""Compare a repository of about 30,000 source files with Django alone: `python -m benchmarks.scale`."""

import statistics
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.corpora import DJANGO, copy_to
from benchmarks.timing import SETTLE_SECONDS, commit_all, kg, machine, megabytes_on_disk, peak_megabytes, prepare, timed
from kengraph import Project
from kengraph.store.local import local_folder

RUST = {"from": "deb", "name": "rust-src", "version": "1.63.0+dfsg1-2"}
RUST_PARTS = ("compiler", "library", "src/tools")
OTHERS = {
    "go": {"from": "deb", "name": "golang-1.19-src", "version": "1.19.8-2", "subdir": "usr/share/go-1.19"},
    "spring": {"from": "deb-src", "name": "libspring-java", "version": "4.3.30-2"},
    "guava": {"from": "deb-src", "name": "guava-libraries", "version": "31.1-1"},
    **{f"rust/{part}": RUST | {"subdir": f"usr/src/rustc-1.63.0/{part}"} for part in RUST_PARTS},
    "effect": {"from": "npm", "name": "effect", "version": "3.10.0", "subdir": "src"},
    "date-fns": {"from": "npm", "name": "date-fns", "version": "2.30.0", "subdir": "esm"},
}
EDITED, IN_BODY = "django/django/db/models/query.py", "        clone = self._chain()\n"
ASKED = "django.shortcuts.get_object_or_404"
RUNS = 7


def write_repository(root, parts):
    for folder, source in parts.items():
        copy_to(root / folder, source)
    commit_all(root)
    time.sleep(SETTLE_SECONDS)


def after_edit(root):
    file = root / EDITED
    file.write_text(file.read_text().replace(IN_BODY, "        len(self)\n" + IN_BODY, 1))
    return kg(root, "index")


def measure(parts):
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder).resolve()
        write_repository(root, parts)
        started = time.perf_counter()
        memory = peak_megabytes([sys.executable, "-m", "kengraph", "index", "."], cwd=root)
        cold = time.perf_counter() - started
        with Project.open(root, sync=False) as project:
            files = [node.path for kind in ("module", "document") for node in project.list(kind, limit=0).nodes]
            size = sum((root / path).stat().st_size for path in files if path) / 1e6
            warm = {
                f"Warm `{question.__name__}`, ms": statistics.median(timed(question, ASKED) for _ in range(50)) * 1e3
                for question in (project.callers, project.show)
            }
        return {
            "Files of code and notes": sum(map(bool, files)),
            "Their size, MB": size,
            "Cold index, s": cold,
            "Seconds for each MB": cold / size,
            "Peak memory, MB": memory,
            "Memory for each MB": memory / size,
            "Index on disk, MB": megabytes_on_disk(local_folder(root)),
            "Update with nothing changed, s": statistics.median(kg(root, "index") for _ in range(RUNS)),
            "Update after editing one function's body, s": statistics.median(after_edit(root) for _ in range(RUNS)),
        } | warm


def main():
    prepare()
    small, large = measure({"django": DJANGO}), measure({"django": DJANGO} | OTHERS)
    print(machine(), end="\n\n")
    print("| | Django | All | Ratio |\n| --- | --: | --: | --: |")
    for name in small:
        shown = [f"{value:,.{0 if value >= 20 else 2}f}" for value in (small[name], large[name])]
        print(f"| {name} | {' | '.join(shown)} | {large[name] / small[name]:.2f} |")


if __name__ == "__main__":
    main()
