"""Ruby."""

from kengraph.code.language import Language
from kengraph.code.languages.ruby.respelling import respelled
from kengraph.code.lexicon import QUOTED, Lexicon, up_to

RUBY = Language(
    name="ruby",
    package=__name__,
    suffixes=(".rb", ".rake", ".gemspec", ".ru"),
    grammar="tree_sitter_ruby:language",
    lexicon=Lexicon(
        comments=r"#(?!\{).*|(?m:^)=begin" + up_to(r"\n=end"),
        strings=rf"{QUOTED}|<<[~-]?[\"']?(?P<end>[A-Z_][A-Z_\d]*+)(?![a-z])" + up_to(r"\n[ \t]*+(?P=end)\b"),
        interpolation=r".*#\{[^}]*",
    ),
    rule_files=("definitions.tsg", "expressions.tsg", "entities.tsg"),
    name_nodes=frozenset({"identifier", "constant", "instance_variable", "class_variable"}),
    string_nodes={
        **dict.fromkeys(("string", "interpolation", "chained_string", "binary"), "joined"),
        "string_content": "text",
    },
    literal_nodes={
        "string": "String",
        "chained_string": "String",
        "heredoc_beginning": "String",
        "simple_symbol": "Symbol",
        "integer": "Integer",
        "float": "Float",
        "regex": "Regexp",
        "range": "Range",
        "array": "Array",
        "string_array": "Array",
        "symbol_array": "Array",
        "hash": "Hash",
        "nil": None,
        "false": None,
    },
    wrapper_nodes=frozenset({"parenthesized_statements", "pattern", "in"}),
    respelled=respelled,
    respelled_for_version_1=lambda source, parser: source,
    hoists=False,
    class_bodies_run=True,
    types_from_callers=True,
    constructor_spellings=frozenset({"initialize", "new"}),
)
LANGUAGES = (RUBY,)
