"""React: components, hooks and their types."""

from kengraph.code.framework import Framework

FRAMEWORK = Framework(
    package=__name__,
    families=("typescript",),
    known_by={"React": ("react",)},
    rule_patterns={
        "DEFINITION_WRAPPERS": r"^(React\.)?(memo|forwardRef)$",
        "CALLBACK_WRAPPERS": r"^(React\.)?useCallback$",
    },
)
