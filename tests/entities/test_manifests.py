"""Packages and services, each edge at its line."""

import pytest

PYPROJECT = '''\
[project]
description = """
name = "decoy"
"""
name = "My_Shop"
dependencies = [
  # "decoy",
  "Flask[async] >= 3 ; python_version > '3'",
  'zope.interface', "click",
]
optional-dependencies.all = ["my-shop[test]", "rich @ https://example.invalid/rich.whl"]
[dependency-groups]
dev = [{include-group = "test"},
  "pytest"]
[tool.poetry.dependencies]
python = "^3.11"
"PyYAML" = { version = "6", extras = ["a"] }
[tool.poetry.group.docs.dependencies.sphinx]
version = "8"
'''
REQUIREMENTS = """\
-r base.txt
Django==5.2 \\
    --hash=sha256:abc
# decoy
-e git+https://example.invalid/a.git#egg=from_git
./local
wheel-1.0.whl
requests  # why
-e .
"""
PACKAGE = """\
{"scripts": {"react": "a # b"}, "name":
  "@shop/web",
  "dependencies": {
    "react": "19", "old": "npm:@types/node@20"},
  "devDependencies": {"vite": "7"}}
"""
GO_MOD = """\
module example.com/shop // ours
require example.com/one v1.0.0
require (
\t"example.com/two/v2" v2.0.0
\texample.com/decoy v1.0.0 // indirect
)
replace (
\texample.com/decoy => ../decoy
)
"""
CARGO = """\
[package]
name = "shop"
[dependencies]
serde_json.workspace = true
old = { package = "rand", version = "0.7" }
[target.'cfg(unix)'.dev-dependencies]
libc = "0.2"
"""
POM = """\
<project xmlns="urn:pom">
  <parent><groupId>org.shop</groupId><artifactId>parent</artifactId></parent>
  <artifactId>web</artifactId><name>Bj&oslash;rn</name>
  <properties><scala>2.13</scala></properties>
  <dependencyManagement><dependencies><dependency><groupId>a</groupId><artifactId>decoy</artifactId></dependency>
  </dependencies></dependencyManagement>
  <dependencies><dependency><groupId>${project.groupId}</groupId>
    <artifactId>core_${scala}</artifactId>
    <exclusions><exclusion><groupId>a</groupId><artifactId>decoy</artifactId></exclusion></exclusions>
  </dependency><dependency><groupId>${elsewhere}</groupId><artifactId>decoy</artifactId></dependency></dependencies>
</project>
"""
COMPOSE = """\
x-base: &base
  depends_on: [db]
  environment:
    - MODE=secret
services:
  web:
    <<: *base
    image: shop:${TAG:-secret}
  worker:
    <<: [*base]
    depends_on:
      cache: {condition: service_healthy}
    environment: !reset {MODE: secret}
"""
CASES = {
    "pyproject.toml": (
        PYPROJECT,
        "5 FILE contains package:my-shop",
        *(f"{at} package:my-shop depends_on package:{name}" for at, name in [(8, "flask"), (9, "zope-interface")]),
        *(f"{at} package:my-shop depends_on package:{name}" for at, name in [(9, "click"), (11, "rich")]),
        *(f"{at} package:my-shop depends_on package:{name}" for at, name in [(14, "pytest"), (17, "pyyaml")]),
        "18 package:my-shop depends_on package:sphinx",
    ),
    "requirements/dev.txt": (
        REQUIREMENTS,
        "2 FILE depends_on package:django",
        "5 FILE depends_on package:from-git",
        "8 FILE depends_on package:requests",
    ),
    "web/package.json": (
        PACKAGE,
        "1 FILE contains package:@shop/web",
        "4 package:@shop/web depends_on package:react",
        "4 package:@shop/web depends_on package:@types/node",
        "5 package:@shop/web depends_on package:vite",
    ),
    "go.mod": (
        GO_MOD,
        "1 FILE contains package:example.com/shop",
        "2 package:example.com/shop depends_on package:example.com/one",
        "4 package:example.com/shop depends_on package:example.com/two/v2",
    ),
    "Cargo.toml": (
        CARGO,
        "2 FILE contains package:shop",
        "4 package:shop depends_on package:serde_json",
        "5 package:shop depends_on package:rand",
        "7 package:shop depends_on package:libc",
    ),
    "pom.xml": (
        POM,
        "3 FILE contains package:org.shop:web",
        "8 package:org.shop:web depends_on package:org.shop:core_2.13",
    ),
    "compose.override.yaml": (
        COMPOSE,
        "6 FILE contains service:web",
        "2 service:web depends_on service:db",
        "4 service:web configures config_key:MODE",
        "8 config_key:TAG configures service:web",
        "9 FILE contains service:worker",
        "12 service:worker depends_on service:cache",
    ),
}
LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
DAMAGED = [
    ("pyproject.toml", "[project]\nname = \n", 2),
    ("Cargo.toml", "a = " + "[" * 5_000, 1),
    ("package.json", '{\n"name": "a",\n,}', 3),
    ("package.json", "[" * 100_000, 1),
    ("go.mod", "module a\nrequire (\n b v1\n", 2),
    ("pom.xml", "<project>\n<a></project>", 2),
    ("pom.xml", f'<!DOCTYPE p [<!ENTITY e0 "ha">{LAUGHS}]><project>&e12;</project>', 1),
    ("compose.yaml", "services:\n  a: b: c\n", 2),
    ("compose.yaml", "[" * 200, 1),
    ("compose.yaml", "a: b\n" * 60_000, 1),
    ("compose.yaml", "x: &a " + "${A}" * 9_000 + "\nservices: {" + "".join(f"s{n}: *a, " for n in range(500)) + "}", 1),
    ("pyproject.toml", "\n" + "a." * 400_000 + "a = 1", 2),
    ("pyproject.toml", "a = " + "1" * 9_000, 1),
    ("package.json", "\n" + "[" * 100 + "]" * 100, 2),
    ("requirements.txt", "a\n" * 500_001, 1),
    ("pom.xml", "<a>" * 100 + "</a>" * 100, 1),
    ("pom.xml", '<!DOCTYPE p [<!ATTLIST a b CDATA "given to every a">]><project><a/></project>', 1),
]


@pytest.mark.parametrize("path", CASES)
def test_what_a_manifest_declares(folder, path):
    text, *expected = CASES[path]
    edges = folder.write(path, text).export().edges
    assert {f"{e.line} {e.source} {e.kind} {e.target}".replace(f" {path} ", " FILE ") for e in edges} == set(expected)
    assert {edge.path for edge in edges} == {path}
    assert folder.nodes()[path].kind == "file"


@pytest.mark.parametrize(("path", "text", "line"), DAMAGED, ids=range(len(DAMAGED)))
def test_a_damaged_manifest_costs_one_warning(folder, path, text, line):
    folder.write("a.py", "def f(): ...")
    [warning] = folder.write(path, text).status().warnings
    assert warning.startswith(f"{path}:{line}: ")
    assert set(folder.nodes()) == {path, "a.py", "a.py::f"}


def test_a_maven_name_is_whole_or_left_out(folder):
    dependency = f"<dependency><groupId>{'g' * 100}:{'g' * 300}</groupId></dependency>"
    folder.write("pom.xml", f"<project><dependencies>{dependency}</dependencies></project>")
    assert set(folder.nodes()) == {"pom.xml"}


def test_aliases_are_not_expanded(folder):
    doubling = "".join(f"x-{n + 1}: &a{n + 1} {{<<: [*a{n}, *a{n}], k: [*a{n}, *a{n}]}}\n" for n in range(50))
    folder.write("compose.yaml", f"x-0: &a0 {{depends_on: [db]}}\n{doubling}services: {{web: *a50}}\n")
    assert folder.edges("depends_on") == {("service:web", "depends_on", "service:db")}


def test_a_package_lasts_while_a_manifest_names_it(folder):
    folder.write("README.md", "[needs](requirements.txt)")
    folder.write("requirements.txt", "flask\nrich\n")
    folder.write("pyproject.toml", '[project]\ndependencies = ["flask"]\n')
    assert {"package:flask", "package:rich"} <= set(folder.nodes())
    (folder.root / "requirements.txt").unlink()
    assert folder.edges("depends_on") == {("pyproject.toml", "depends_on", "package:flask")}
    folder.write("pyproject.toml", "[project")
    updated = folder.project.export()
    assert not [node for node in updated.nodes if node.kind == "package"]
    folder.project.index(rebuild=True)
    assert folder.project.export() == updated


def test_a_dependency_that_a_workspace_renames_has_its_real_name(folder):
    folder.write("Cargo.toml", '[workspace.dependencies]\nold.package = "rand"\n[dependencies]\nold.workspace = true\n')
    assert folder.edges("depends_on") == {("Cargo.toml", "depends_on", "package:rand")}


def test_a_member_follows_its_workspace_in_what_it_inherits(folder):
    folder.write("c/Cargo.toml", '[package]\nname = "c"\n[dependencies]\nold.workspace = true\n')
    renaming = '[workspace.dependencies]\nold.package = "{}"\n'.format
    for root, name in [(renaming("rand"), "rand"), ("[", "old"), (renaming("log"), "log"), (None, "old")]:
        if root:
            folder.write("Cargo.toml", root)
        else:
            (folder.root / "Cargo.toml").unlink()
        updated = folder.project.export()
        assert {node.name for node in updated.nodes if node.kind == "package"} == {"c", name}
        folder.project.index(rebuild=True)
        assert folder.project.export() == updated
