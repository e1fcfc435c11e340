"""Imports that manifests decide. Their edges are in cases/packages.txt."""

from pathlib import Path

import pytest
from support import sections

CASES = sections("===", (Path(__file__).parent.parent / "cases/packages.txt").read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    ("case", "manifest"),
    [
        ("npm-members-of-a-workspace", "package.json"),
        ("npm-members-of-a-workspace", "apps/old/package.json"),
        ("npm-aliases-and-overrides", "pnpm-workspace.yaml"),
        ("tsconfig-config-dir-in-a-shared-base", "packages/typescript-config/base.json"),
        ("tsconfig-the-reference-that-owns-the-file", "configs/tsconfig.base.json"),
        ("python-a-project-named-like-a-dependency", "services/cache/setup.py"),
        ("python-packages-in-folders-of-other-names", "b/setup.cfg"),
        ("go-a-module-named-like-a-dependency", "app/go.work"),
    ],
)
def test_an_update_follows_a_manifest(folder, case, manifest):
    whole, calls = folder.fill(CASES[case]).export(), folder.edges("calls")
    text = (folder.root / manifest).read_bytes()
    updated = folder.write(manifest, "{}").export()
    assert folder.edges("calls") != calls
    folder.project.index(rebuild=True)
    assert folder.project.export() == updated
    assert folder.write(manifest, text).export() == whole


def test_a_package_in_a_folder_of_another_name_gives_its_modules_their_names(folder):
    folder.fill(CASES["python-packages-in-folders-of-other-names"])
    names = {node.fqn for node in folder.nodes().values() if node.kind == "function" and node.path}
    assert {"alpha.m.in_alpha", "alpha.extra.in_extra", "gamma.in_gamma", "epsilon.tools.m.in_epsilon"} <= names


def test_an_alias_of_express_has_its_endpoints(folder):
    folder.write("package.json", '{"dependencies": {"web": "npm:express@5"}}')
    folder.write("app.js", 'const app = require("web")();\napp.get("/health", () => {});\n')
    assert "api_endpoint:GET /health" in folder.nodes()


@pytest.mark.parametrize("text", ["packages: " + "[" * 50_000, "- " * 20_000, "a: b: c", "packages: *a"], ids=range(4))
def test_a_damaged_workspace_file_lists_no_members(folder, text):
    folder.fill(CASES["npm-aliases-and-overrides"])
    folder.write("pnpm-workspace.yaml", text)
    called = {target.rpartition("::")[2] for _, _, target in folder.edges("calls")}
    assert "core" in called and "forced" not in called
