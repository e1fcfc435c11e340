"""Endpoints and settings: the entities that code declares, and that take other files to name."""
