import re
import subprocess
import sys
import textwrap

from kengraph import Project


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
        return {node.path for node in self.project.export().nodes if node.path}

    def git(self, *arguments):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
        subprocess.run(["git", *identity, *arguments], cwd=self.root, check=True, capture_output=True)

    def commit(self):
        self.git("add", "--all")
        self.git("commit", "-m", "Edit")

    def kg(self, *arguments, **options):
        """Run the real command."""
        command = [sys.executable, "-m", "kengraph", *map(str, arguments)]
        options = {"cwd": self.root, "capture_output": True, "encoding": "utf-8", "timeout": 120, **options}
        return subprocess.run(command, **options)
