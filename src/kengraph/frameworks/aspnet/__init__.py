"""ASP.NET Core: the host, dependency injection, options and Identity."""

from kengraph.code.framework import Framework

FRAMEWORK = Framework(package=__name__, families=("csharp",), known_by={"ASP.NET Core": ("Microsoft.AspNetCore",)})
