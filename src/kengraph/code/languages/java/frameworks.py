"""Spring, for the routes that entities.tsg finds."""

from __future__ import annotations

from kengraph.code.resolve.entities.frameworks import Framework

SPRING = Framework(declarers=r"org\.springframework\.web\.bind\.annotation\.(Request|Get|Post|Put|Patch|Delete)Mapping")
