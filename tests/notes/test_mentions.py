import random

from kengraph.notes.mentions import MentionFinder, _is_boundary, spellings

PIECES = ["a", "b", "a", " ", " ", " ", ".", "+", "_", "1", "é", "e\u0301", "я", "潮", "汐"]


def by_trying_every_offset(names, text):
    position = 0
    for start in range(len(text)):
        fitting = [name for name in names if text.startswith(name, start) and _is_boundary(text, start + len(name))]
        if fitting and start >= position and _is_boundary(text, start):
            position = start + max(map(len, fitting))
            yield start, text[start:position]


def test_the_first_and_longest_name_is_found_in_any_script_and_punctuation():
    generator, total = random.Random(0), 0
    for _ in range(200):
        text = "".join(generator.choices(PIECES, k=80))
        starts = generator.choices(range(len(text)), k=12)
        names = set().union(*(spellings(text[start : start + generator.choice([2, 3, 4, 6, 30])]) for start in starts))
        found = list(MentionFinder(names).find(text))
        assert found == list(by_trying_every_offset(names, text))
        total += len(found)
    assert total > 200
