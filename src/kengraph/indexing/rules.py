"""Group a project's own rule files by language."""

from __future__ import annotations

from kengraph.frameworks import reader_for
from kengraph.frameworks.file_types import all_languages
from kengraph.model.errors import RuleError
from kengraph.sources.decoding import decode
from kengraph.sources.source import RULES_FOLDER


def user_rules(files: dict[str, bytes]) -> dict[str, dict[str, str]]:
    """Return each rule file's text, by language and then by path."""
    rules: dict[str, dict[str, str]] = {}
    for path, content in files.items():
        language = path.removeprefix(RULES_FOLDER + "/").partition("/")[0]
        if not _runs_rules(language):
            names = sorted(filter(_runs_rules, {each.name for each in all_languages()}))
            raise RuleError(
                f"{path}:1:1: rules belong in a folder named for their language. "
                f"Move it to {RULES_FOLDER}/LANGUAGE/, one of: {', '.join(names)}."
            )
        rules.setdefault(language, {})[path] = decode(content)
    return rules


def _runs_rules(name: str) -> bool:
    """A language with a reader of its own has no syntax tree."""
    return any(language.name == name and not reader_for(language) for language in all_languages())
