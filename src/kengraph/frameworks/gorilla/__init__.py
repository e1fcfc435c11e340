"""gorilla/mux: routes, subrouters and middleware."""

from kengraph.code.framework import Framework

FRAMEWORK = Framework(
    package=__name__,
    families=("go",),
    known_by={"gorilla/mux": ("github.com/gorilla/mux",)},
    rule_patterns={
        "ROUTER_TYPES": r"mux\.Router",
        "ROUTER_MAKERS": r"NewRouter|\.\s*Subrouter",
        "ROUTER_METHODS": "Use|PathPrefix",
    },
)
