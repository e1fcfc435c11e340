"""One module for each format that can hold secrets, to strip them from it. `sources.secrets` chooses the module."""
