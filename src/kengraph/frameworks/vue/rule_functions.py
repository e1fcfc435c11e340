"""Functions for Vue's rules."""

from kengraph.frameworks.vue.template import component_name

FUNCTIONS = {"component-name": component_name}
