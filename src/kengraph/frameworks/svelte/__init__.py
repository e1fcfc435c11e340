"""Svelte and SvelteKit: components, stores and `$lib`."""

from dataclasses import replace

from kengraph.code.framework import Framework
from kengraph.code.languages.typescript import COMPONENT, config_names


def _as_code(component: str) -> str:
    from kengraph.frameworks.svelte.template import as_code

    return as_code(component)


FRAMEWORK = Framework(
    package=__name__,
    families=("typescript",),
    known_by={"Svelte": ("svelte", "@sveltejs")},
    manifests=config_names("svelte"),
    languages=(replace(COMPONENT, name="svelte", suffixes=(".svelte",), embedded_code=_as_code),),
)
