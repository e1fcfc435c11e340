"""RSpec, and Minitest's spec style, which has the same words."""

from kengraph.code.framework import Framework

FRAMEWORK = Framework(package=__name__, families=("ruby",))
