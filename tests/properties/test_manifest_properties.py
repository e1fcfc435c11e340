"""What holds for any manifest, and for any file with secrets. `KG_TEST_SEEDS=500` makes these a long run."""

import itertools
import json
import os
import random
import re
import shlex

import pytest
import tomlkit
import yaml

from kengraph.packages.extract import extract
from kengraph.sources.decoding import decode
from kengraph.sources.secrets import without_secrets

pytestmark = pytest.mark.parametrize("seed", range(int(os.environ.get("KG_TEST_SEEDS", "2"))))

SECRET = "hunter2"
AROUND_SECRETS = [*" \t\n\"'`\\#=:,[]{}&*!|>%@é😀", "\n\n", ": ", "- ", "$$", "<<", "ENV ", "export ", '"""', "'''"]


class Writer:
    """Each method writes a file that declares `self.names`. Where a library writes the format, it is used."""

    def __init__(self, seed):
        self.chance, self.numbers, self.names = random.Random(seed), itertools.count(1000), []

    def name(self):
        self.names.append(f"n{next(self.numbers)}")
        return self.names[-1]

    def several(self, make):
        return [make() for _ in range(self.chance.randint(1, 4))]

    def either(self, *choices):
        return self.chance.choice(choices)

    def secret(self, without="\0"):
        pieces = [piece for piece in AROUND_SECRETS if not set(piece) & set(without)]
        return "".join(self.several(lambda: f"{self.chance.choice(pieces)}{SECRET}{self.either('', '=', '=a')}"))

    def package_json(self):
        document = {self.secret(): [{"dependencies": {"decoy": 1}}, self.secret()], "dependencies": {}}
        document["dependencies"] |= dict(self.several(lambda: (self.name(), self.secret())))
        return json.dumps(document, indent=self.either(None, 0, "\t"), ensure_ascii=self.either(True, False))

    def toml_text(self):
        return tomlkit.string(self.secret(), multiline=self.either(True, False))

    def pyproject(self):
        listed = tomlkit.item(self.several(lambda: self.name() + self.either("", ">=1", "[a] ; b == 'c'")))
        project = {self.secret(): self.toml_text(), "dependencies": listed.multiline(self.either(True, False))}
        return tomlkit.dumps({"project": project, "tool": {"a": [{"b": self.toml_text()}]}})

    def cargo(self):
        table = self.either(tomlkit.table, tomlkit.inline_table)()
        table.update(self.several(lambda: (self.name(), self.either(self.toml_text(), {"a": [1.5, self.secret()]}))))
        return tomlkit.dumps({"target": {self.secret(): {"dependencies": table}}})

    def requirements(self):
        forms = ["{}", " {}==1 \\\n  --hash=a", "{}[a]>=1  # decoy", "# decoy\n{} @ file:a", "-e ./a#egg={}"]
        return "\n".join(self.several(lambda: self.either(*forms).format(self.name())))

    def go_mod(self):
        forms = ["require {} v1", 'require (\n\t"{}" v1 // é\n\tdecoy v1 // indirect\n)', "go 1\n\nrequire\t{} v1"]
        return "\n".join(self.several(lambda: self.either(*forms).format(self.name())))

    def pom(self):
        def dependency():
            gap = self.either("", "\n\t", "<!-- <artifactId> é😀 -->", "<a><![CDATA[<b>\n]]></a>")
            return f"<dependency><groupId>g</groupId>{gap}<artifactId>{self.name()}</artifactId></dependency>"

        return f"<project><dependencies>{''.join(self.several(dependency))}</dependencies></project>"

    def env(self):
        def line():
            value = self.either(
                '"' + re.sub(r'["\\`]', r"\\\g<0>", self.secret()) + '"',
                shlex.quote(self.secret(without="\\")),
                f"a{self.secret(without=chr(10) + chr(34) + chr(39) + '`<')}",
                f"-----BEGIN A-----\n{self.secret()}\n-----END A-----",
            )
            comment = self.either("", f" # {self.secret(without=chr(10))}")
            return f"{self.either('', '  ', 'export ')}{self.name()}{self.either('=', ' = ')}{value}{comment}"

        return "\n".join(self.several(line))

    def dockerfile(self):
        escape = self.either("\\", "`")

        def pair():
            text = self.secret(without="\n")
            in_quotes = "".join(escape * (c in f'"{escape}') + c for c in text)
            bare = "".join(escape * (not c.isalnum()) + c for c in text)
            return f"{self.name()}={self.either(chr(34) + in_quotes + chr(34), bare)}"

        def instruction():
            other = self.either(f"ARG a={SECRET}", f"RUN a <<END\n{self.secret()}\nENV {SECRET}=a\nEND", "")
            gap = self.either(" ", f" {escape}\n  ", f" {escape}\n# {SECRET}=a\n\n")
            return f"{other}\n{self.either('ENV', 'env', 'ONBUILD ENV')} {gap.join(self.several(pair))}"

        return f"# escape={escape}\nFROM a\n" + "\n".join(self.several(instruction))

    def compose(self):
        def service():
            name, pairs = self.name(), self.several(lambda: (self.name(), self.secret()))
            environment = self.either(dict(pairs), [f"{key}={value}" for key, value in pairs])
            return name, {"command": shared, "image": self.secret(), "environment": environment}

        shared = [self.secret()]
        return yaml.dump(
            {"services": dict(self.several(service))},
            default_flow_style=self.either(True, False, None),
            default_style=self.either(None, '"', "'", "|", ">"),
            width=self.either(10, 200),
            allow_unicode=self.either(True, False),
        )


WITH_SECRETS = {".env": Writer.env, "Dockerfile": Writer.dockerfile, "compose.yaml": Writer.compose}
WRITERS = WITH_SECRETS | {
    "package.json": Writer.package_json,
    "pyproject.toml": Writer.pyproject,
    "Cargo.toml": Writer.cargo,
    "requirements.txt": Writer.requirements,
    "go.mod": Writer.go_mod,
    "pom.xml": Writer.pom,
}


def read(path, content):
    text = decode(without_secrets(path, content))
    return text, extract(path, text)


@pytest.mark.parametrize("path", WRITERS)
def test_just_what_is_declared_is_found_each_at_its_name(seed, path):
    writer = Writer(seed)
    for _ in range(25):
        writer.names.clear()
        written = WRITERS[path](writer)
        text, manifest = read(path, written.encode())
        assert manifest.warning is None, written
        places = {target.rpartition(":")[2]: (line, column) for _, (_, target), _, line, column, *_ in manifest.edges}
        assert sorted(places) == writer.names, written
        for name, (line, column) in places.items():
            there = "\n".join(written.split("\n")[line - 1 :])[column - 1 :]
            assert re.match(rf"""(<artifactId>|["']|[|>]\S*\s+)?{name}""", there), written
        for encoding in ("utf-8-sig", "utf-16"):
            assert read(path, written.replace("\n", "\r\n").encode(encoding)) == (text, manifest), written


@pytest.mark.parametrize("path", WITH_SECRETS)
def test_no_value_survives_and_reducing_twice_is_reducing_once(seed, path):
    writer = Writer(seed)
    for _ in range(40):
        written = WRITERS[path](writer).encode()
        assert SECRET.encode() in written
        once = without_secrets(path, written)
        assert b"hunter" not in once and without_secrets(path, once) == once, written.decode()


@pytest.mark.parametrize("path", WRITERS)
def test_any_edit_yields_edges_or_a_warning_with_a_place_in_the_file(seed, path):
    writer = Writer(seed)
    for _ in range(50):
        written = WRITERS[path](writer)
        start = writer.chance.randrange(len(written))
        put = writer.either("", "\0", "\x85", "\ufeff", *AROUND_SECRETS)
        written = written[:start] + put + written[start + writer.chance.randrange(12) :]
        text, manifest = read(path, written.encode())
        lines = text.split("\n")
        assert len(lines) <= written.count("\n") + 2, written
        assert all(column <= len(lines[line - 1]) for _, _, _, line, column, *_ in manifest.edges), written
        if manifest.warning:
            assert not manifest.edges and 1 <= int(manifest.warning.split(":")[1]) <= len(lines), written
