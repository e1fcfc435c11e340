"""Compiled rules are cached, and nothing that happens to the cache changes what they do."""

import errno
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import tree_sitter_python
from support import sections
from tree_sitter import Language, Parser
from trusted_rules import TrustedRules

from kengraph.code.extract.extractor import Extractor
from kengraph.frameworks import frameworks_for, reader_for
from kengraph.frameworks.file_types import all_languages, language_of
from kengraph.store import rule_cache
from kengraph.store.local import user_folder
from kengraph.store.rule_cache import RuleCache
from kengraph.tsg import TsgError, caching, program
from kengraph.tsg.runtime import ValueSet

GRAMMAR = Language(tree_sitter_python.language())
RULES = """global PREFIX = "x"
(identifier) @name {
  node first
  scan (source-text @name) { "(?<head>[a-z])" { attr (first) letter = (shout $1), all = {PREFIX} } }
  edge first -> (node)
}"""


def letters(rules=RULES, code=b"a"):
    compiled = TrustedRules(GRAMMAR, {"a.tsg": rules}, {"shout": lambda text: text.upper()}, RuleCache())
    graph = compiled.run(Parser(GRAMMAR).parse(code).root_node, {})
    return [(dict(node), str(node.origin)) for node in graph.nodes], len(graph.edges)


def entries():
    return list((user_folder() / "rules").glob("*.rules"))


@pytest.fixture
def parsed(monkeypatch):
    names, parse = [], program.parse
    monkeypatch.setattr(program, "parse", lambda name, text: names.append(name) or parse(name, text))
    return names


def test_cached_rules_give_the_same_graph_and_the_same_errors(parsed):
    assert letters() == letters()
    assert letters()[0][0][0] == {"letter": "A", "all": ValueSet(["x"])}
    with pytest.raises(TsgError, match=r"a\.tsg:4:\d+: the attribute `letter` already has another value"):
        letters(code=b"ab")
    assert parsed == ["a.tsg"]


def test_other_rules_and_another_compiler_have_entries_of_their_own(parsed, monkeypatch):
    assert letters() != letters(RULES.replace('"x"', '"y"'))
    monkeypatch.setattr(caching, "_own_digest", lambda: "later")
    letters()
    assert len(parsed) == len(entries()) == 3


@pytest.mark.parametrize("damage", [lambda _: b"", lambda old: old[:-9], lambda old: old.replace(b"letter", b"litter")])
def test_a_damaged_entry_is_replaced(parsed, damage):
    expected = letters()
    [entry] = entries()
    entry.write_bytes(damage(entry.read_bytes()))
    assert [letters(), letters()] == [expected] * 2
    assert len(parsed) == 2


@pytest.mark.parametrize("has_seal", [True, False])
def test_a_cache_that_was_brought_along_is_not_read(tmp_path, monkeypatch, has_seal):
    RuleCache().put(b"key", b"planted")
    assert RuleCache().get(b"key") == b"planted"
    sealed_at = (user_folder() / "rules/seal").stat().st_ctime_ns
    brought = shutil.copytree(user_folder(), tmp_path / "repository/cache")
    while (brought / "rules/seal").stat().st_ctime_ns == sealed_at:
        (brought / "rules/seal").touch()
    if not has_seal:
        (brought / "rules/seal").unlink()
    monkeypatch.setenv("KG_CACHE_DIR", str(brought))
    assert RuleCache().get(b"key") is None


def test_nothing_is_written_through_a_link(tmp_path):
    (outside := tmp_path / "outside").mkdir()
    user_folder().mkdir(parents=True)
    (user_folder() / "rules").symlink_to(outside)
    assert letters()[1] == 1
    assert not list(outside.iterdir())


@pytest.mark.parametrize(
    ("method", "code"), [("mkdir", errno.EROFS), ("touch", errno.EROFS), ("replace", errno.ENOSPC)]
)
def test_a_disk_that_is_read_only_or_full_only_costs_time(monkeypatch, method, code):
    def refuse(*_, **__):
        raise OSError(code, "refused")

    monkeypatch.setattr(Path, method, refuse)
    assert letters()[1] == 1
    assert not list(user_folder().glob("rules/*.rules*"))


def test_writers_at_once_never_show_half_an_entry_and_old_entries_go(monkeypatch):
    monkeypatch.setattr(rule_cache, "_MAX_ENTRIES", 3)

    def use(number):
        key = b"%d" % (number % 6)
        RuleCache().put(key, key * 100_000)
        return RuleCache().get(key) in (None, key * 100_000)

    with ThreadPoolExecutor(4) as threads:
        assert all(threads.map(use, range(60)))
    use(0)
    assert len(entries()) <= 3


def test_each_language_gives_the_same_facts_from_its_cached_rules(parsed):
    files = [
        (language, path, text)
        for project in sorted(Path(__file__).with_name("projects").glob("*.txt"))
        for path, text in sections("---", project.read_text("utf-8")).items()
        if (language := language_of(path)) and not reader_for(language)
    ]
    languages = {language for language, *_ in files}
    assert len(languages) > len(all_languages()) // 3

    def facts():
        extractors = {each: Extractor(each, frameworks_for(each), {}, RuleCache()) for each in languages}
        return [extractors[language].extract(path, text) for language, path, text in files]

    compiled = facts()
    parsed.clear()
    assert facts() == compiled
    assert not parsed
