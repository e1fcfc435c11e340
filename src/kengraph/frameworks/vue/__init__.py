"""Vue: the script blocks of components."""

from dataclasses import replace

from kengraph.code.framework import Framework
from kengraph.code.languages.typescript import TSX
from kengraph.code.languages.typescript.components import script_blocks

FRAMEWORK = Framework(
    package=__name__,
    families=("typescript",),
    languages=(replace(TSX, name="vue", suffixes=(".vue",), embedded_code=script_blocks),),
)
