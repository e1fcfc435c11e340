"""The variants of a file that show its `#elif` and `#else` branches."""

from kengraph.code.languages.csharp.directives import later_branches

VARIANTS = later_branches
