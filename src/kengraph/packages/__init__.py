"""Packages, services and settings, from the files that declare them.

Invariant: what a manifest yields depends on its path and its text alone. It names other things only by ids that have
no file, so it never needs linking.
"""
