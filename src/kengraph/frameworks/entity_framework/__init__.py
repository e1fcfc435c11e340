"""Entity Framework Core: sets, queries and the model's configuration."""

from kengraph.code.framework import Framework

FRAMEWORK = Framework(
    package=__name__, families=("csharp",), known_by={"Entity Framework": ("Microsoft.EntityFrameworkCore",)}
)
