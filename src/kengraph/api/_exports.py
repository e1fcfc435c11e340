"""The names of the `kengraph` package. Each is a promise to the programs that use it."""

from kengraph.api._project import Project
from kengraph.model.errors import (
    AmbiguousNameError,
    KenGraphError,
    NoProjectError,
    RevisionError,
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
from kengraph.model.snapshots import ContextFreshness, ContextSnapshot, Pruned, Setup, Snapshots, VcsSnapshot
from kengraph.model.version import VERSION

__version__ = VERSION
__all__ = [
    "AmbiguousNameError",
    "Backlinks",
    "Calls",
    "Configuration",
    "ContextFreshness",
    "ContextSnapshot",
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
    "Pruned",
    "RevisionError",
    "RuleError",
    "Setting",
    "SettingsError",
    "Setup",
    "Site",
    "SkippedFile",
    "Snapshots",
    "Stats",
    "Status",
    "StorageError",
    "Subgraph",
    "UnknownNameError",
    "UnresolvedCall",
    "UsageError",
    "VcsSnapshot",
    "__version__",
]
