"""Flask, FastAPI and Django, for the routes that entities.tsg finds."""

from __future__ import annotations

from kengraph.code.resolve.entities.frameworks import Framework


def _joined_patterns(prefix: str, pattern: str) -> str:
    return prefix + pattern.removeprefix("^").removesuffix("$").removesuffix(r"\Z")


FRAMEWORKS = (
    Framework(
        routers=r"flask\.(\w+\.)*(Flask|Blueprint)",
        prefix_keyword="url_prefix",
        default_method="GET",
        view_maker="as_view",
        plain_views=r"flask\.views\.(Method)?View",
        handler_method="dispatch_request",
    ),
    Framework(routers=r"fastapi\.(\w+\.)*(FastAPI|APIRouter)", prefix_keyword="prefix", default_method="GET"),
    Framework(
        declarers=r"django\.urls\.(conf\.)?(re_)?path|django\.conf\.urls\.(url|re_path)",
        joined=_joined_patterns,
        view_maker="as_view",
        plain_views=r"django\.views\.(\w+\.)*View|rest_framework\.views\.APIView|django\.contrib\.auth\.mixins\.\w+",
    ),
)
