"""Svelte: the script blocks of components."""

from dataclasses import replace

from kengraph.code.framework import Framework
from kengraph.code.languages.typescript import TYPESCRIPT
from kengraph.code.languages.typescript.components import script_blocks

FRAMEWORK = Framework(
    package=__name__,
    families=("typescript",),
    languages=(replace(TYPESCRIPT, name="svelte", suffixes=(".svelte",), embedded_code=script_blocks),),
)
