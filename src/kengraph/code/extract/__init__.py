"""Turn one file into its nodes and its still-unresolved references.

Invariant: the result depends only on the file's path, its text and the rules. Nothing here opens another file or the
database, so results can be cached and computed in parallel.
"""
