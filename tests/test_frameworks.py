"""A framework is one folder, and all that is in the folder is used."""

import pytest

from kengraph.frameworks import all_frameworks
from kengraph.frameworks.file_types import all_languages


@pytest.mark.parametrize("framework", all_frameworks(), ids=lambda framework: framework.folder.name)
def test_each_rule_and_stub_file_belongs_to_one_of_the_frameworks_languages(framework):
    languages = [language for language in all_languages() if language.family in framework.families]
    assert {language.family for language in languages} == set(framework.families)
    used = {file for language in languages for file in framework.rule_files(language) + framework.stub_files(language)}
    assert used == {file for file in framework.folder.rglob("*") if file.suffix in (".tsg", ".stub")}
