"""Snapshots, and graphs of past states, which are built by running the usual indexing on another Source."""
