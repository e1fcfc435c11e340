"""Templates written out as code keep their lines and columns."""

from kengraph.code.canvas import Canvas


def test_expressions_stay_in_place():
    template = "<p>\n  {{ a(\n1) }} é {{ b }}"
    canvas = Canvas(template)
    canvas.keep(template.index("a"), template.index(" }}"), before="(", after=");")
    canvas.keep(template.index("b"), template.index("b") + 1)
    assert str(canvas) == "\n    (a(\n1));       b"


def test_crowded_expressions_stay_on_their_line():
    canvas = Canvas("{a}{b}\n{c}")
    for start in (1, 4, 8):
        canvas.keep(start, start + 1, before="f(", after=");")
    assert str(canvas) == "f(a);f(b);\nf(c);"
