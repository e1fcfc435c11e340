"""Endpoints and settings: the entities that code declares, and whose names can depend on other files."""
