"""Rails: Active Record, callbacks, jobs, mailers, views and FactoryBot."""

from kengraph.code.framework import Framework
from kengraph.frameworks.rails.erb import ERB

FRAMEWORK = Framework(
    package=__name__,
    families=("ruby",),
    languages=(ERB,),
    rule_patterns={"INCLUDER_BODIES": "^(included|prepended)$", "INCLUDER_SINGLETONS": "^class_methods$"},
)
