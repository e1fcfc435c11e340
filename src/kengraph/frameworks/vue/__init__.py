"""Vue: single-file components, the options API and refs."""

from dataclasses import replace

from kengraph.code.framework import Framework
from kengraph.code.languages.typescript import JSX_COMPONENT


def _as_code(component: str) -> str:
    from kengraph.frameworks.vue.template import as_code

    return as_code(component)


FRAMEWORK = Framework(
    package=__name__,
    families=("typescript",),
    known_by={"Vue": ("vue",), "Pinia": ("pinia",)},
    languages=(replace(JSX_COMPONENT, name="vue", suffixes=(".vue",), embedded_code=_as_code),),
)
