"""Link a file's references to definitions, by scope and by type.

Invariant: other files are seen only through a `Workspace`, which records every look-up as a dependency, even a failed
one. The dependencies say when a file must be linked again. No edge is ever made because a name happens to be unique.
"""
