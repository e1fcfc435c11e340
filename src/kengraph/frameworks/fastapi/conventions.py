"""How FastAPI routes a request."""

from kengraph.code.resolve.conventions import Conventions
from kengraph.code.resolve.entities.routing import Routing

CONVENTIONS = Conventions(
    routing=Routing(routers=r"fastapi\.(\w+\.)*(FastAPI|APIRouter)", prefix_keyword="prefix", default_method="GET")
)
