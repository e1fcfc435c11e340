"""What holds for any note."""

import itertools
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from property_support import below, examples, joined, pick

from kengraph.api.notes import ReferenceScanner
from kengraph.notes import facts
from kengraph.notes.dialects import DIALECTS
from kengraph.notes.extract import extract
from kengraph.notes.parsed import Form
from kengraph.notes.vaults import Vault, Vaults
from kengraph.sources.decoding import decode

WORDS = ["tide", "Größe", "潮汐", "😀", "e\u0301", "*so*", "**it**", "a_b", "&amp;", "x\u00a0y", "x\u2028y", "1.5", "İ"]
SOUP = [
    *("\n", "\n\n", "    ", "\t", "- ", "> ", "# ", "## é", "===", "---", "+++", "```", "$$", "`", "``", "[", "]"),
    *("[[", "]]", "(", ")", "((", "))", "!", "#", "|", "\\", "^id", " ", "a", "b.md", "😀", "{", "}", "İ", "§", "~2"),
    *('{: id="x"}', "id:: y", "<!--", "-->", "<a href='b'>", "tags:: ", "tags: ", "tags: [a, a, a]", "---\n", "{#"),
    *("::", ".. ", "_x:", ":doc:", "toctree", "class", ">>> ", "\0", "!!! ", "<b>", "\x0c", "\u2028", "\ufeff", "1. "),
]
# Many short texts to an example, since making an example costs more than reading a text.
SOUPS = joined([*["<next>"] * 4, *SOUP], 0, 500).map(lambda text: text.split("<next>"))


class Writer:
    """Writes notes of which it knows the links and the headings. Each has a name that nothing else in the note has."""

    def __init__(self, draw):
        self.draw, self.numbers = draw, itertools.count(1000)
        self.links, self.headings = {}, []  # each link's spelling, with its form, target and whether it embeds

    def pick(self, options):
        return pick(self.draw, options)

    def name(self):
        return f"{self.pick(['n', 'é', '潮'])}{next(self.numbers)}"

    def words(self):
        return " ".join(self.pick(WORDS) for _ in range(self.pick([1, 2, 3])))

    def link(self, is_real=True):
        name = self.name()
        written, *meaning = self.pick(self.spellings(name, f"b-{name[1:]}"))
        self.links |= {written: tuple(meaning)} if is_real else {}
        return written

    def line(self):
        hidden = self.pick(self.INLINE_CODE).format
        kinds = [self.words, self.link, lambda: hidden(self.link(is_real=False))]
        return " ".join([self.words(), *(self.pick(kinds)() for _ in range(3)), "end"])

    def heading(self):
        self.headings.append(f"{self.name()} Title")
        return self.headings[-1]

    def note(self):
        return "\n\n".join(self.block() for _ in range(self.pick(range(1, 7)))) + self.pick(["", "\n"])


class MarkdownWriter(Writer):
    INLINE_CODE = ("`a {}`", "`` ` {} ``", "$x {} y$", "<!-- {} -->", "<code>{}</code>")

    def __init__(self, draw, dialect):
        super().__init__(draw)
        self.dialect = dialect

    def spellings(self, name, block):
        labelled = f"[[ü|{name}]]" if self.dialect.label_comes_first else f"[[{name}|ü]]"
        return [
            (f"[ü]({name}.md)", Form.PATH, f"{name}.md", False),
            (f'[*ü*](<{name} a.md> "title")', Form.PATH, f"{name} a.md", False),
            (f"![]({name}%20a.png)", Form.PATH, f"{name} a.png", True),
            (labelled, Form.NAME, name, False),
            (f"![[{name}]]", Form.NAME, name, True),
            (f"(({block}))", Form.BLOCK, block, False),
            (f'!(({block} "ü"))', Form.BLOCK, block, True),
            (f"#{name}#" if self.dialect.tags_are_closed else f"#{name}", Form.TAG, name, False),
        ]

    def block(self):
        def code(opening, closing, indent=""):
            lines = [opening, f"a {self.link(is_real=False)}", "", f"# a {self.link(is_real=False)}", closing]
            return f"\n{indent}".join(lines)

        kinds = [
            lambda: f"{self.line()}\n{self.line()}",
            lambda: f"{'#' * self.pick(range(1, 7))} {self.heading()}",
            lambda: f"{self.heading()}\n===",
            lambda: f"- {self.line()}\n\t- {self.line()}\n\t  {self.line()} ^{next(self.numbers)}",
            lambda: f"> {self.line()}\n> > {self.line()}",
            lambda: code(*self.pick([("```py", "```"), ("~~~~", "~~~~"), ("$$", "$$"), ("<!--", "-->")])),
            lambda: "1. " + code("```", "```", "   "),
            lambda: "> " + code("```", "```", "> "),
        ]
        kinds += [lambda: f"a\n\n    a {self.link(is_real=False)}"] * self.dialect.has_indented_code
        kinds += [lambda: f'!!! note "ü"\n\n    {self.line()}'] * self.dialect.has_admonitions
        kinds += [lambda: f"<Tab>\n    {self.line()}\n</Tab>"] * self.dialect.has_jsx
        return self.pick(kinds)()

    def note(self):
        return self.pick(["", "---\ntitle: ü\n---\n", "+++\ntitle = 'ü'\n+++\n"]) + super().note()


class RstWriter(Writer):
    INLINE_CODE = ("``a {} b``",)

    def spellings(self, name, _):
        return [
            (f":doc:`{name}`", Form.PATH, name, False),
            (f":ref:`ü <{name}>`", Form.LABEL, name, False),
            (f":py:func:`~a.{name}`", Form.CODE, f"a.{name}", False),
            (f"`ü <{name}.rst>`_", Form.PATH, f"{name}.rst", False),
        ]

    def block(self):
        def code(opening):
            indent = self.pick(["  ", "    ", "\t"])
            return f"{opening}\n\n{indent}{self.link(is_real=False)}\n\n{indent}.. image:: a.png\n\nback"

        def file(spelling, is_embed):
            name = self.name()
            self.links[name] = Form.PATH, name, is_embed
            return spelling.format(name)

        adornment = self.pick("=-~^") * 12
        kinds = [
            lambda: f"{self.line()}\n{self.line()}",
            lambda: f"{self.heading()}\n{adornment}",
            lambda: f"{adornment}\n {self.heading()}\n{adornment}",
            lambda: f"- {self.line()}\n\n  #. {self.line()}",
            lambda: f".. note::\n\n   {self.line()}",
            lambda: code(self.pick(["So::", ".. code-block:: rst", ".. a comment", ".. math::"])),
            lambda: f">>> a {self.link(is_real=False)}",
            lambda: file(".. toctree::\n   :hidden:\n\n   {}", False),
            lambda: file(".. include:: {}", True),
        ]
        return self.pick(kinds)()


class SiyuanWriter(Writer):
    def inline(self):
        name = self.name()
        mark = {"Type": "NodeTextMark", "TextMarkTextContent": "ü"}
        written, meaning, node = self.pick(
            [
                (f"(({name} ", Form.BLOCK, mark | {"TextMarkType": "strong block-ref", "TextMarkBlockRefID": name}),
                (f"[ü]({name})", Form.PATH, mark | {"TextMarkType": "a", "TextMarkAHref": name}),
                (f"#{name}#", Form.TAG, mark | {"TextMarkType": "tag", "TextMarkTextContent": name}),
                ("", None, mark | {"TextMarkType": "code", "TextMarkTextContent": f"a (({name}))"}),
                ("", None, {"Type": "NodeText", "Data": f"{self.words()}\u200b\n[[{name}]]"}),
            ]
        )
        self.links |= {written: (meaning, name, False)} if written else {}
        return node

    def block(self, depth=2):
        kind = self.pick(["Paragraph", "Heading", "CodeBlock", *["List", "ListItem", "Blockquote"] * depth])
        children = {
            "Paragraph": lambda: [self.inline(), self.inline()],
            "Heading": lambda: [{"Type": "NodeText", "Data": self.heading()}],
            "CodeBlock": lambda: [{"Type": "NodeCodeBlockCode", "Data": "((a)) #b#"}],
        }.get(kind, lambda: [self.block(depth - 1), self.block(depth - 1)])
        return {"Type": f"Node{kind}", "ID": self.name(), "HeadingLevel": 2, "Children": children()}

    def note(self):
        root = {"ID": self.name(), "Children": [self.block(), self.block()]}
        return json.dumps(root, indent=self.pick([None, 1]), ensure_ascii=self.pick([False, True]))


@st.composite
def notes(draw, kind):
    """A note's text, with the links and the headings that it has."""
    other = {"rst": RstWriter, "sy": SiyuanWriter}.get(kind)
    writer = other(draw) if other else MarkdownWriter(draw, DIALECTS[kind])
    return writer.note(), writer.links, writer.headings


@st.composite
def siyuan_trees_with_odd_values(draw):
    odd = [None, True, 1.0, 9, "", "\ud800", "\n", "§", "\0", [], [[]], {}, {"\ud800": 1}]
    keys = ["ID", "Type", "Data", "Children", "Properties", "HeadingLevel", "TextMarkTextContent", "TextMarkType"]

    def spoiled(node):
        return node | {pick(draw, keys): pick(draw, odd)} if pick(draw, [False, False, True]) else node

    return json.dumps(json.loads(draw(notes("sy"))[0], object_hook=spoiled))


def checked(path, text, dialect):
    """The facts of a note, after all that is true of any note has been asserted."""
    note = extract(path, text, Vaults([Vault(dialect)]))
    ids, lines = [node.local_id for node in note.nodes], note.text.split("\n")
    assert len(set(ids)) == len(ids) and not any("§" in id_[1:] for id_ in ids), text
    assert all(node.first_line <= node.line <= node.end_line <= len(lines) for node in note.nodes), text
    assert {*note.interface.anchors.values(), *note.interface.published.values()} <= set(ids), text
    for link in note.references.links:
        assert link.source in ids and link.column <= len(lines[link.line - 1]) + 1, text
    containers = {member: container for container, member, _, _ in note.references.contents}
    assert sorted(containers) == sorted(ids[1:]) and set(containers.values()) <= set(ids), text
    assert facts.decode_references(facts.encode(note.references)) == note.references, text
    assert facts.decode_interface(facts.encode(note.interface)) == note.interface, text
    assert not note.warning or note.warning.partition(":")[2].partition(":")[0].isdigit(), text
    return note


def place_of(part, text):
    before = text[: text.index(part)]
    return before.count("\n") + 1, len(before.rpartition("\n")[2]) + 1


@pytest.mark.parametrize("kind", [*DIALECTS, "rst", "sy"])
@examples(120)
@given(data=st.data(), encoding=st.sampled_from(["utf-8-sig", "utf-16"]), line_end=st.sampled_from(["\r\n", "\r"]))
def test_just_the_links_and_headings_written_outside_code_are_found_each_at_its_text(kind, data, encoding, line_end):
    path, dialect = ("a.md", kind) if kind in DIALECTS else (f"a.{kind}", "github")
    text, written_links, titles = data.draw(notes(kind))
    note = checked(path, text, dialect)
    links = [link for link in note.references.links if link.form != Form.SPAN]
    assert sorted(((x.line, x.column), x.form, x.target, x.is_embed) for x in links) == sorted(
        (place_of(written, note.text), *meaning) for written, meaning in written_links.items()
    ), text
    headings = [(node.name, (node.line, node.column)) for node in note.nodes if node.kind == "heading"]
    assert headings == [(title, place_of(title, note.text)) for title in titles], text
    assert checked(path, decode(text.replace("\n", line_end).encode(encoding)), dialect) == note, text


@examples(100)
@given(notes("github"))
def test_the_scanner_gives_the_same_for_a_windows_editors_text(note):
    text, links, _ = note
    wanted = [(place_of(written, text)[0], target) for written, (_, target, _) in links.items()]
    found = ReferenceScanner().scan("a.md", "\ufeff" + text.replace("\n", "\r\n"))
    assert sorted((x.line_number, x.target_id) for x in found) == sorted(x for x in wanted if ".png" not in x[1])


@pytest.mark.parametrize("dialect", DIALECTS)
@examples(75)
@given(texts=SOUPS, path=st.sampled_from(["a.md", "a.md", "a.mdx", "a.rst", "adr/1-a.md"]))
def test_any_text_gives_nodes_and_links_that_lie_within_it(dialect, texts, path):
    for text in texts:
        checked(path, text, dialect)


@examples(300)
@given(siyuan_trees_with_odd_values(), st.data())
def test_a_siyuan_tree_with_values_of_any_type_is_read_or_named_as_damaged(text, data):
    assert checked("a.sy", text, "github").warning is None
    assert checked("a.sy", text[: data.draw(below(len(text)))], "github").warning
