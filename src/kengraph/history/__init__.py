"""Snapshots, and the graphs of the past: the same pipeline, run on another Source."""
