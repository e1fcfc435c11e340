"""Go's net/http: routes, handlers and requests, and the rules for routers that the frameworks built on it share."""

from kengraph.code.framework import Framework

FRAMEWORK = Framework(
    package=__name__,
    families=("go",),
    known_by={"net/http": ("net/http",)},
    rule_patterns={
        "ROUTER_TYPES": r"http\.ServeMux",
        "ROUTER_MAKERS": r"NewServeMux",
        "ROUTER_METHODS": "Handle|HandleFunc",
    },
)
