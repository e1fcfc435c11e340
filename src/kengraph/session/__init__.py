"""An open project: its index, its past, the watching of its files, and writes to its records and settings."""
