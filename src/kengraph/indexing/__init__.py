"""Bring an index up to date with a source.

Invariant: an update equals a rebuild. Nothing in the result depends on what the index held before.
"""

EXTRACTING = f"{__name__}.extracting"  # the module that workers run to parse files
