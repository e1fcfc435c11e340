"""Ignore patterns mean what they mean to git, and none of them can hang a command."""

import random
import subprocess

import pytest

from kengraph.sources.patterns import matcher


def test_random_patterns_ignore_what_git_ignores(folder):
    generator = random.Random(0)

    def path_of(pieces, *whole_names):
        names = ("".join(generator.choices(pieces, k=generator.randint(1, 4))) for _ in range(generator.randint(1, 5)))
        return "/".join(generator.choice([name.replace("**", "*a"), *whole_names]) for name in names)

    patterns = [path_of(["a", "b", "*", "*", "?", "[!a]", "[]a]", r"\["], "**", "*a*") for _ in range(300)]
    paths = [path_of("aaabb[", "a") for _ in range(60)]
    for number, pattern in enumerate(patterns):
        folder.write(f"{number}/.gitignore", pattern)
    folder.git("init")
    asked = [f"{number}/{path}" for number in range(len(patterns)) for path in paths]
    command = ["git", "check-ignore", "--stdin"]
    by_git = subprocess.check_output(command, cwd=folder.root, input="\n".join(asked), text=True).split()
    ours = [f"{n}/{path}" for n, text in enumerate(patterns) for path in filter(matcher([text]).match_file, paths)]
    assert ours == by_git
    assert len(asked) / 20 < len(ours) < len(asked) / 2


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
