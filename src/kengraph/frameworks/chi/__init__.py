"""chi: routes, subrouters and middleware."""

from kengraph.code.framework import Framework

FRAMEWORK = Framework(
    package=__name__,
    families=("go",),
    known_by={"chi": ("github.com/go-chi/chi",)},
    rule_patterns={
        "ROUTER_TYPES": r"chi\.(?:Router|Mux)",
        "ROUTER_MAKERS": r"New(?:Router|Mux)|\.\s*(?:Group|With|Route)",
        "ROUTER_METHODS": "Group|Use|Route|Mount",
    },
)
