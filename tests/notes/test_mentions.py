from hypothesis import strategies as st
from property_support import below, for_all, joined, pick

from kengraph.notes.mentions import MentionFinder, _is_boundary, spellings

PIECES = ["a", "b", "a", " ", " ", " ", ".", "+", "_", "1", "é", "e\u0301", "я", "潮", "汐"]


def by_trying_every_offset(names, text):
    position = 0
    for start in range(len(text)):
        fitting = [name for name in names if text.startswith(name, start) and _is_boundary(text, start + len(name))]
        if fitting and start >= position and _is_boundary(text, start):
            position = start + max(map(len, fitting))
            yield start, text[start:position]


@st.composite
def texts_with_names(draw):
    text = draw(joined(PIECES, 1, 160))
    starts = [draw(below(len(text))) for _ in range(12)]
    return text, set().union(*(spellings(text[start : start + pick(draw, [2, 3, 4, 6, 30])]) for start in starts))


def test_the_first_and_longest_name_is_found_in_any_script_and_punctuation():
    mentions = set()

    @for_all(400, example=texts_with_names())
    def _(example):
        text, names = example
        found = list(MentionFinder(names).find(text))
        assert found == list(by_trying_every_offset(names, text))
        mentions.update((text, mention) for mention in found)

    assert len(mentions) > 200
