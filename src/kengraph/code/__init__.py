"""From source code to nodes and edges: `extract` reads one file, `resolve` links its names to other files.

Invariant: nothing outside `languages/` names a language.
"""
