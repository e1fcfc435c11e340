"""The names of the `kengraph` package. Each is a promise to the programs that use it."""

from kengraph.api._project import Project
from kengraph.model.errors import (
    AmbiguousNameError,
    KenGraphError,
    NoProjectError,
    RuleError,
    SettingsError,
    StorageError,
    UnknownNameError,
    UsageError,
)
from kengraph.model.graph import Edge, Node
from kengraph.model.results import (
    Backlinks,
    Calls,
    Configuration,
    Details,
    IndexReport,
    LanguageStatus,
    Link,
    LinkStatus,
    Setting,
    Site,
    SkippedFile,
    Stats,
    Status,
    Subgraph,
    UnresolvedCall,
)
from kengraph.model.version import VERSION

__version__ = VERSION
__all__ = [
    "AmbiguousNameError",
    "Backlinks",
    "Calls",
    "Configuration",
    "Details",
    "Edge",
    "IndexReport",
    "KenGraphError",
    "LanguageStatus",
    "Link",
    "LinkStatus",
    "NoProjectError",
    "Node",
    "Project",
    "RuleError",
    "Setting",
    "SettingsError",
    "Site",
    "SkippedFile",
    "Stats",
    "Status",
    "StorageError",
    "Subgraph",
    "UnknownNameError",
    "UnresolvedCall",
    "UsageError",
    "__version__",
]
