"""Ignore patterns mean what they mean to git, and none of them can hang a command."""

import subprocess
from collections import Counter

import pytest
from hypothesis import strategies as st
from property_support import joined, scenarios, several

from kengraph.sources.patterns import matcher


def paths_of(pieces, *whole_names):
    names = joined(pieces, 1, 4).map(lambda name: name.replace("**", "*a"))
    return several(st.one_of(names, *map(st.just, whole_names)), 1, 5).map("/".join)


PATTERNS = paths_of(["a", "b", "*", "*", "?", "[!a]", "[]a]", r"\["], "**", "*a*")
PATHS = paths_of("aaabb[", "a")


def test_random_patterns_ignore_what_git_ignores(folder):
    folder.git("init")
    counts = Counter()

    @scenarios(8)
    def _(draw):
        patterns = draw(st.lists(PATTERNS, min_size=40, max_size=40))
        paths = draw(st.lists(PATHS, min_size=60, max_size=60))
        for number, pattern in enumerate(patterns):
            folder.write(f"{number}/.gitignore", pattern)
        asked = [f"{number}/{path}" for number in range(len(patterns)) for path in paths]
        command = ["git", "check-ignore", "--stdin"]
        by_git = subprocess.run(command, cwd=folder.root, input="\n".join(asked), text=True, capture_output=True)
        assert by_git.returncode in (0, 1), by_git.stderr  # 1 if it ignores none
        ours = [f"{n}/{path}" for n, text in enumerate(patterns) for path in filter(matcher([text]).match_file, paths)]
        assert ours == by_git.stdout.split()
        counts.update(asked=len(asked), ignored=len(ours))

    assert counts["asked"] / 20 < counts["ignored"] < counts["asked"] / 2


@pytest.mark.parametrize(
    ("pattern", "path"),
    [
        ("*a" * 40 + "*b", "a" * 250),
        ("**/a/" * 40 + "b", "a/" * 100),
        ("**/*a*a*a*/" * 30 + "b", "aaaaaaaa/" * 100),
        ("*[!b][!b][!b]*/" * 30 + "b", "aaa/" * 30),
    ],
    ids=["stars", "globstars", "both", "classes"],
)
def test_a_pattern_that_would_backtrack_for_years_is_answered(pattern, path):
    assert [matcher([pattern]).match_file(path + end) for end in "bc"] == [True, False]


def test_the_last_pattern_decides_and_a_malformed_one_is_passed_over():
    spec = matcher(["# a comment", "*.g*n.*", "[z-a]", "a\\", "!*keep*.*"])
    paths = ["new\nline/\udcff.gen.py", "keep.gen.py", "other.py"]
    assert [spec.check_file(path).include for path in paths] == [True, False, None]
