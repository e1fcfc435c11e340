"""Gin: routes, groups, middleware and redirects."""

from kengraph.code.framework import Framework

FRAMEWORK = Framework(
    package=__name__,
    families=("go",),
    known_by={"Gin": ("github.com/gin-gonic/gin",)},
    rule_patterns={
        "ROUTER_TYPES": r"gin\.(?:Engine|RouterGroup|IRoute[rs])",
        "ROUTER_MAKERS": r"gin\.(?:Default|New)|\.\s*(?:Group|Use)",
        "ROUTER_METHODS": "Group|Use|GET|POST|PUT|PATCH|DELETE",
    },
)
