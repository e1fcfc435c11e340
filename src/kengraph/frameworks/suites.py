"""How test runners find tests by their names, and which files set up a folder of them."""

from __future__ import annotations

import re
from collections.abc import Callable

from kengraph.frameworks.pytest.settings import PytestSettings
from kengraph.model import paths

_FOLDER_SET_UP = ("conftest.", "Pest.php", "spec_helper.rb", "rails_helper.rb", "test_helper.rb")
_NAMED_AFTER = re.compile(r"(?:tests?_(.+)|(.+?)[._]?(?:[Tt]ests?|[Ss]pec))\.\w+")


class NamingRules:
    """The usual names of tests, and those that the project's settings add."""

    def __init__(self, lines_of: Callable[[str], list[str]]) -> None:
        self._pytest = PytestSettings(lines_of)

    def is_test_file(self, path: str) -> bool:
        return paths.is_test(path) or self._pytest.of(path).has_file(path)

    def is_test_function(self, path: str, name: str) -> bool:
        return name.startswith("test") or self._pytest.of(path).has_function(name)


def sets_up_folder(path: str) -> bool:
    return paths.base_name(path).startswith(_FOLDER_SET_UP)


def subject_of(path: str) -> str | None:
    """The name that a test file is named after: `cart` for `test_cart.py` or `cart.spec.ts`."""
    named = _NAMED_AFTER.fullmatch(paths.base_name(path))
    return (named[1] or named[2]) if named else None
