"""The aliases under `resolve.alias`."""

from kengraph.code.languages.typescript.config_aliases import aliases_in, config_text
from kengraph.code.resolve.conventions import Conventions
from kengraph.code.resolve.workspace import Workspace


def _aliases(workspace: Workspace, package: str) -> dict[str, str]:
    return aliases_in("\n".join(config_text(workspace, package, tool) or "" for tool in ("vitest", "vite")), package)


CONVENTIONS = Conventions(import_aliases=_aliases)
