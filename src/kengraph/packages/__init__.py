"""Manifests: the packages, services and settings that they declare, and the tables that say where imports lead.

Invariant: what is extracted from a manifest depends on its path and its text alone.
"""
