"""The Python API.

Public are the names that `kengraph` exports, and the modules `code`, `entities` and `notes`. The other modules whose
names have no underscore are for kg's own front ends, and may change with them.
"""
