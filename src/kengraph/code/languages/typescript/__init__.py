"""TypeScript and JavaScript, with JSX.

JavaScript is read with the TSX grammar, which accepts all of it, so one set of rules serves them all.
"""

from __future__ import annotations

from dataclasses import replace

from kengraph.code.language import Language
from kengraph.code.languages.typescript.respelling import respelled, respelled_for_version_1
from kengraph.code.lexicon import BACKTICKED, QUOTED, Lexicon

_COMMON_RULES = tuple(
    f"{name}.tsg"
    for name in ("expressions", "flow", "types", "definitions", "modules", "names", "context", "documentation")
)
# A monorepo's shared base config can have any name. Other JSON files may hold secrets, so only these folders are read.
_SHARED_CONFIG = r"(?:(?<=tsconfig/)|(?<=tsconfigs/)|(?<=typescript-config/)|(?<=config-typescript/))[\w.-]+\.json"
CONFIG_SUFFIXES = ("js", "mjs", "cjs", "ts", "mts", "cts")


def config_names(*tools: str) -> str:
    """A pattern for the config files of tools such as Vite, for `Framework.manifests`."""
    return rf"(?:{'|'.join(tools)})\.config\.(?:{'|'.join(CONFIG_SUFFIXES)})"


TYPESCRIPT = Language(
    name="typescript",
    package=__name__,
    suffixes=(".ts", ".mts", ".cts"),
    grammar="tree_sitter_typescript:language_typescript",
    lexicon=Lexicon(strings=f"{QUOTED}|{BACKTICKED}", interpolation=r"`.*\$\{[^}]*"),
    has_shorthand_keys=True,
    rule_files=(*_COMMON_RULES, "casts.tsg", "entities.tsg"),
    manifests=rf"package\.json|lerna\.json|pnpm-workspace\.yaml|(?:[\w.-]+\.)?[tj]sconfig[\w.-]*\.json|{_SHARED_CONFIG}",
    name_nodes=frozenset(
        {"identifier", "property_identifier", "private_property_identifier"}
        | {"shorthand_property_identifier", "shorthand_property_identifier_pattern"}
    ),
    string_nodes={
        **dict.fromkeys(("string", "template_string", "template_substitution", "binary_expression"), "joined"),
        **dict.fromkeys(("string_fragment", "escape_sequence"), "text"),
    },
    literal_nodes={
        "string": "String",
        "template_string": "String",
        "number": "Number",
        "true": "Boolean",
        "false": "Boolean",
        "regex": "RegExp",
        "null": None,
        "undefined": None,
    },
    wrapper_nodes=frozenset(
        {"parenthesized_expression", "non_null_expression", "satisfies_expression", "instantiation_expression"}
        | {"type_annotation", "type_predicate_annotation", "parenthesized_type", "readonly_type", "optional_type"}
        | {"constraint", "asserts_annotation", "asserts"}
    ),
    constructor_spellings=frozenset({"constructor", "super"}),
    generator_class="Generator",
    respelled=respelled,
    respelled_for_version_1=respelled_for_version_1,
)
TSX = replace(
    TYPESCRIPT,
    suffixes=(".tsx",),
    grammar="tree_sitter_typescript:language_tsx",
    rule_files=(*_COMMON_RULES, "jsx.tsg", "entities.tsg"),
)

# What a framework's components and templates are based on. `templates.py` turns their markup into code.
COMPONENT = replace(TYPESCRIPT, rule_files=(*TYPESCRIPT.rule_files, "templates.tsg"))
JSX_COMPONENT = replace(TSX, rule_files=(*TSX.rule_files, "templates.tsg"))

LANGUAGES = (
    TYPESCRIPT,
    TSX,
    replace(TSX, name="javascript", suffixes=(".js", ".jsx", ".mjs", ".cjs"), types_from_callers=True),
)
