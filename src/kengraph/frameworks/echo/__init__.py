"""Echo: routes, groups, middleware and redirects."""

from kengraph.code.framework import Framework

FRAMEWORK = Framework(
    package=__name__,
    families=("go",),
    known_by={"Echo": ("github.com/labstack/echo",)},
    rule_patterns={
        "ROUTER_TYPES": r"echo\.(?:Echo|Group)",
        "ROUTER_MAKERS": r"echo\.New|\.\s*Group",
        "ROUTER_METHODS": "Group|Use|GET|POST|PUT|PATCH|DELETE",
    },
)
