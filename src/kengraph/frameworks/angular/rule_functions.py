"""Functions for Angular's rules."""

from kengraph.frameworks.angular.template import selector_name
from kengraph.model import paths

FUNCTIONS = {
    "selector-name": selector_name,
    "path-beside": lambda file, relative: paths.within(paths.parent(file), relative),
}
