"""The Python API.

The public API is the names that `kengraph` exports, plus the modules `code`, `entities` and `notes`. The other modules
without a leading underscore are for kg's own front ends, and may change with them.
"""
