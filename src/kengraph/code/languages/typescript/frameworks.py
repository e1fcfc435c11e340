"""Express, for the routes that entities.tsg finds."""

from __future__ import annotations

from kengraph.code.resolve.entities.frameworks import Framework, with_one_slash

EXPRESS = Framework(
    routers=r"express(-serve-static-core)?(\.default)?(\.(I?Router|Express|Application))?|express-promise-router",
    chaining=frozenset({"use", "all", "get", "post", "put", "patch", "delete", "head", "options", "param", "set"}),
    branching="route",
    joined=lambda prefix, path: with_one_slash(prefix, path.rstrip("/")),  # it ignores a slash at the end
)
