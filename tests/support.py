import io
import re
import subprocess
import sys
import textwrap
from contextlib import chdir, redirect_stderr, redirect_stdout

from kengraph import Project
from kengraph.cli.running import run


def sections(marker, text):
    parts = re.split(rf"(?m)^{marker} (.+)\n", text)
    return dict(zip(parts[1::2], parts[2::2], strict=True))


class Folder:
    """A scratch project."""

    def __init__(self, root):
        root.mkdir(parents=True)
        self.root = root
        self.project = Project.create(root)

    def reopen(self, **options):
        self.project.close()
        self.project = Project.open(self.root, **options)
        return self.project

    def write(self, path, content):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else textwrap.dedent(content).encode())
        return self.project

    def fill(self, text):
        """Write the files of a text in which `--- path` starts each."""
        for path, content in sections("---", textwrap.dedent(text)).items():
            self.write(path, content)
        return self.project

    def nodes(self):
        return {node.id: node for node in self.project.export().nodes}

    def edges(self, *kinds):
        return {(edge.source, edge.kind, edge.target) for edge in self.project.export().edges if edge.kind in kinds}

    def paths(self):
        return {node.path for node in self.project.export().nodes if node.path and node.kind != "text"}

    def git(self, *arguments):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
        subprocess.run(["git", *identity, *arguments], cwd=self.root, check=True, capture_output=True)

    def commit(self):
        self.git("add", "--all")
        self.git("commit", "-m", "Edit")

    def kg(self, *arguments, **options):
        return self.kg_process(*arguments, **options)

    def kg_process(self, *arguments, **options):
        """Run the command in a process of its own. The options are those of `subprocess.run`."""
        command = [sys.executable, "-m", "kengraph", *map(str, arguments)]
        options = {"cwd": self.root, "capture_output": True, "encoding": "utf-8", "timeout": 120, **options}
        return subprocess.run(command, **options)


class InProcessFolder(Folder):
    """Runs commands in this process, since starting Python and a worker is nearly all of a small command's time."""

    def kg(self, *arguments, cwd=None, **options):
        if options:  # an environment or a limit needs a process
            return self.kg_process(*arguments, cwd=cwd or self.root, **options)
        words = list(map(str, arguments))
        with chdir(cwd or self.root), redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
            status = run(words)
        return subprocess.CompletedProcess(words, status, out.getvalue(), err.getvalue())
