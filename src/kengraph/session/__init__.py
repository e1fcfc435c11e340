"""An open project: its index, its past revisions, file watching, and writes to its records and settings."""
