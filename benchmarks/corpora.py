"""Real projects at pinned versions, downloaded once into the user's cache with pip, npm, apt or git."""

import os
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
from contextlib import contextmanager
from pathlib import Path

CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "kengraph-benchmarks"
GIT_URL = os.environ.get("KG_GIT_URL", "https://github.com/{owner}/{name}")  # or the same pattern for a mirror
DJANGO = {"from": "sdist", "name": "django", "version": "5.2.7"}
FLASK = {"from": "sdist", "name": "flask", "version": "3.1.2"}


@contextmanager
def copy_of(source):
    """A throwaway copy. `source` has `from` (sdist, npm, deb, deb-src, git), `name` and `version`.

    It may have `subdir` and `drop`.
    """
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder).resolve() / "project"
        copy_to(root, source)
        yield root


def copy_to(folder, source):
    shutil.copytree(_cached(source) / source.get("subdir", "."), folder, symlinks=True)


def _cached(source):
    target = CACHE / re.sub(r"[^\w.+-]", "_", f"{source['name']}-{source['version']}")
    if not target.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as folder:
            unpacked = _download(source, Path(folder))
            for unwanted in source.get("drop", []):
                shutil.rmtree(unpacked / unwanted)
            unpacked.rename(target)
    return target


def _download(source, folder):
    def run(*command):
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        if done.returncode:
            sys.exit(f"{done.stderr}\ncould not download {name} {version}")

    name, version, kind = source["name"], source["version"], source["from"]
    if kind == "git":
        owner, repository = name.split("/")
        run("git", "clone", "-q", GIT_URL.format(owner=owner, name=repository), "out")
        run("git", "-C", "out", "checkout", "-q", version)
        shutil.rmtree(folder / "out/.git")
        return folder / "out"
    if kind == "sdist":
        run(sys.executable, "-m", "pip", "download", "--no-deps", "--no-binary", name, f"{name}=={version}")
    elif kind == "npm":
        run("npm", "pack", f"{name}@{version}")
    else:
        apt = ["apt-get", *_private_apt(folder)]
        run(*apt, "update")
        if kind == "deb":
            run(*apt, "download", f"{name}={version}")
            run("dpkg", "-x", next(folder.glob("*.deb")).name, "out")
            return folder / "out"
        run(*apt, "source", "--download-only", f"{name}={version}")
    archive = next(path for path in sorted(folder.iterdir()) if re.search(r"(?<!debian)\.(tar\.\w+|tgz)$", path.name))
    with tarfile.open(archive) as tar:
        tar.extractall(folder / "out", filter="data")
    return next((folder / "out").iterdir())


def _private_apt(folder):
    """Options for an apt state of our own with source packages on, leaving the system's as it is."""
    (folder / "lists/partial").mkdir(parents=True)
    (folder / "sources").mkdir()
    for listing in [*Path("/etc/apt").glob("sources.list"), *Path("/etc/apt/sources.list.d").glob("debian*")]:
        text = re.sub(r"(?m)^Types: deb$", "Types: deb deb-src", listing.read_text())
        (folder / "sources" / listing.name).write_text(re.sub(r"(?m)^deb (.*)$", r"deb \1\ndeb-src \1", text))
    options = {
        "Dir::State::Lists": folder / "lists",
        "Dir::Etc::SourceParts": folder / "sources",
        "Dir::Etc::SourceList": os.devnull,
        "Dir::Cache": folder,
    }
    return [f"-o{key}={value}" for key, value in options.items()]
